package sunda.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** An HDFS with simple authentication on the given port of 127.0.0.1. Its files go in the working folder. */
public final class Hdfs {
    private Hdfs() {}

    public static void main(String[] arguments) throws Exception {
        start(new HdfsConfiguration(), Integer.parseInt(arguments[0]));
        serve();
    }

    static MiniDFSCluster start(Configuration configuration, int port) throws IOException {
        // Tests write small files of many blocks.
        configuration.setLong("dfs.namenode.fs-limits.min-block-size", 0);
        configuration.setInt("dfs.datanode.scan.period.hours", -1);
        configuration.setBoolean("dfs.namenode.edits.noeditlogchannelflush", true);
        return new MiniDFSCluster.Builder(configuration, new File("data").getAbsoluteFile())
                .nameNodePort(port)
                .build();
    }

    /** Makes the file that bin/lake-servers waits for, and never returns. */
    static void serve() throws IOException, InterruptedException {
        Files.createFile(Path.of("ready"));
        Thread.currentThread().join();
    }
}
