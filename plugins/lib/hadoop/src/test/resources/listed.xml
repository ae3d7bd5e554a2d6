<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property><name>layer.4</name><value>listed</value><final>true</final></property>
  <property><name>layer.5</name><value>listed</value><final>true</final></property>
</configuration>
