package org.apache.hadoop.hive.ql.exec;

/** Stands for a class of a vendor's Hive. Functions compile against it, and their jar leaves it out. */
public class VendorUDF extends UDF {}
