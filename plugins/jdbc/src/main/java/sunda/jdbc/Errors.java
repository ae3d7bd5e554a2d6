package sunda.jdbc;

import java.util.List;
import sunda.spelling.Spelling;
import sunda.spi.ErrorKind;
import sunda.spi.PluginException;

/** A user's mistakes. */
final class Errors {
    private Errors() {}

    static PluginException invalid(String message) {
        return new PluginException(ErrorKind.INVALID_INPUT, message);
    }

    static PluginException notFound(String problem, String name, List<String> known) {
        return new PluginException(
                ErrorKind.NOT_FOUND,
                problem
                        + Spelling.nearest(name, known)
                                .map(nearest -> "; names match exactly, and the nearest is '" + nearest + "'")
                                .orElse(", nor any other; check 'jdbc_url'"));
    }
}
