<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>layer.1</name><value>core-site</value></property>
  <property><name>layer.2</name><value>core-site</value></property>
  <property><name>layer.3</name><value>core-site</value></property>
  <property><name>layer.4</name><value>core-site</value></property>
  <property><name>layer.5</name><value>core-site</value></property>
</configuration>
