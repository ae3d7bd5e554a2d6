package sunda.hive;

class Metastore2Test extends MetastoreTables {
    Metastore2Test() {
        super(2);
    }
}
