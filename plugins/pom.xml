<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sunda</groupId>
    <artifactId>sunda-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sunda-plugins</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>lib/spelling</module>
    <module>lib/hadoop</module>
    <module>lib/metastore</module>
    <module>lib/hive-functions</module>
    <module>lib/jars</module>
    <module>iceberg</module>
    <module>hudi</module>
    <module>java-udf</module>
    <module>java-writer</module>
    <module>jdbc</module>
    <module>paimon</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>sunda</groupId>
      <artifactId>sunda-spi</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>sunda</groupId>
      <artifactId>sunda-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- Each plugin's folder is assembled in its target/plugin, which bin/build installs whole. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/plugin</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>bundle</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/plugin</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
