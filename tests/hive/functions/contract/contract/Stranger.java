package contract;

/** Built on a Hive that has a class which neither runtime has. */
public final class Stranger extends org.apache.hadoop.hive.ql.exec.VendorUDF {
    public int evaluate() {
        return 1;
    }
}
