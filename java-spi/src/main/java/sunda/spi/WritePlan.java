package sunda.spi;

import java.util.Map;

/**
 * How rows are added to a table.
 *
 * @param writer the name of a writer factory of the same plugin
 * @param properties what that writer needs. Secrets go here, and are never shown.
 */
public record WritePlan(String writer, Map<String, String> properties) {
    @Override
    public String toString() {
        return "WritePlan[" + writer + "]" + properties.keySet();
    }
}
