package sunda.bench;

import java.util.List;
import sunda.spi.FunctionFactory;
import sunda.spi.Plugin;

/**
 * Rewrites of the ways in which Doris and StarRocks run a scalar function: box whole columns, loop, unbox.
 *
 * <p>They are the techniques and not those systems' code. Each leaves out costs that its original pays around the loop
 * (Doris's string maps and second copy of the result, StarRocks's call from native code for each column), and keeps one
 * loader for all instances, so any error favours the baseline.
 */
public final class BaselinePlugin implements Plugin {
    @Override
    public List<FunctionFactory> functions() {
        return List.of(
                new BaselineFactory("doris", DorisFunction::new),
                new BaselineFactory("starrocks", StarRocksFunction::new));
    }
}
