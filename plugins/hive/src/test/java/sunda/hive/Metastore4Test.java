package sunda.hive;

class Metastore4Test extends MetastoreTables {
    Metastore4Test() {
        super(4);
    }
}
