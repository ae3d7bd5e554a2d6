package sunda.bench;

import java.util.List;
import sunda.spi.FunctionFactory;
import sunda.spi.Plugin;
import sunda.spi.PluginContext;

/**
 * Rewrites of the ways in which Doris and StarRocks run a scalar function: box whole columns, loop, unbox.
 *
 * <p>They are the techniques and not those systems' code. Each leaves out costs that its original pays around the loop
 * (Doris's string maps and second copy of the result, StarRocks's call from native code for each column), and keeps one
 * loader for all instances, so any error favours the baseline.
 */
public final class BaselinePlugin implements Plugin {
    private BaselineFactory.Technique technique;

    /** The name that it is deployed under chooses the technique. */
    @Override
    public void start(PluginContext context) {
        technique = context.directory().endsWith("doris") ? DorisFunction::new : StarRocksFunction::new;
    }

    @Override
    public List<FunctionFactory> functions() {
        return List.of(new BaselineFactory("scalar", technique), new BaselineFactory("aggregate", null));
    }
}
