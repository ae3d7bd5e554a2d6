package sunda.bootstrap;

import java.lang.reflect.Method;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Readies a Hadoop on the system class path, which a host's libhdfs uses and no plugin sees. */
final class SystemHadoop {
    private SystemHadoop() {}

    static void prepare(String logFile) {
        ClassLoader system = ClassLoader.getSystemClassLoader();
        if (system.getResource("org/apache/hadoop/fs/FileSystem.class") == null) {
            return;
        }
        Thread.currentThread().setContextClassLoader(system);
        try {
            if (system.getResource("org/apache/log4j/RollingFileAppender.class") != null) {
                configureLog4j(system, logFile);
            }
            // Hadoop lists its file systems once, through the context loader of whichever thread comes first. Under a
            // plugin's loader it would find none of its own.
            Method load = Class.forName("org.apache.hadoop.fs.FileSystem", true, system)
                    .getDeclaredMethod("loadFileSystems");
            load.setAccessible(true);
            load.invoke(null);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            Logger.getLogger(SystemHadoop.class.getName())
                    .log(Level.SEVERE, "the Hadoop of java_class_path cannot start; add the jars that it lacks", e);
        }
    }

    /** Hadoop's own logger. When it logs through java.util.logging instead, Rust picks its lines out by name. */
    private static void configureLog4j(ClassLoader system, String logFile) throws ReflectiveOperationException {
        Properties settings = new Properties();
        settings.setProperty("log4j.rootLogger", "INFO, file");
        settings.setProperty("log4j.appender.file", "org.apache.log4j.RollingFileAppender");
        settings.setProperty("log4j.appender.file.File", logFile);
        settings.setProperty("log4j.appender.file.Encoding", "UTF-8");
        settings.setProperty("log4j.appender.file.MaxFileSize", "100MB");
        settings.setProperty("log4j.appender.file.MaxBackupIndex", "9");
        settings.setProperty("log4j.appender.file.layout", "org.apache.log4j.PatternLayout");
        settings.setProperty("log4j.appender.file.layout.ConversionPattern", "%d{ISO8601} %p %c: %m%n");
        Class.forName("org.apache.log4j.PropertyConfigurator", true, system)
                .getMethod("configure", Properties.class)
                .invoke(null, settings);
    }
}
