<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>sunda</groupId>
    <artifactId>sunda-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>sunda-testkit</artifactId>

  <dependencies>
    <dependency>
      <groupId>sunda</groupId>
      <artifactId>sunda-spi</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>sunda-testkit</finalName>
  </build>
</project>
