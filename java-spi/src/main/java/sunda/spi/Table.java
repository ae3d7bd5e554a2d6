package sunda.spi;

import java.util.List;
import java.util.OptionalLong;

/** A table as one statement sees it. Many threads may use it at once. It is closed after its plans. */
public interface Table extends Resource {
    List<Field> columns() throws Exception;

    default OptionalLong estimatedRows() throws Exception {
        return OptionalLong.empty();
    }

    default OptionalLong estimatedBytes() throws Exception {
        return OptionalLong.empty();
    }

    /** Must be cheap, since the host may discard a plan unread: leave listing to {@link ScanPlan#nextSplits}. */
    ScanPlan plan(ScanRequest request) throws Exception;
}
