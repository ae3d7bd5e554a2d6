package sunda.hadoop;

import org.apache.hadoop.net.StandardSocketFactory;

/**
 * Hadoop keeps one RPC client for all equal socket factories, with the security settings and timeouts of whoever came
 * first. These factories are never equal, so each file system has a client of its own. Hadoop creates them by name.
 */
final class UnsharedSockets extends StandardSocketFactory {
    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
