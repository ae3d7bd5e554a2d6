package sunda.hive;

/** Which outcomes a condition can have among the rows of one partition. With neither, it is always NULL. */
record Truth(boolean canBeTrue, boolean canBeFalse) {
    static final Truth TRUE = new Truth(true, false);
    static final Truth FALSE = new Truth(false, true);
    static final Truth NULL = new Truth(false, false);
    static final Truth ANY = new Truth(true, true);

    static Truth of(boolean holds) {
        return holds ? TRUE : FALSE;
    }

    Truth not() {
        return new Truth(canBeFalse, canBeTrue);
    }

    Truth and(Truth other) {
        return new Truth(canBeTrue && other.canBeTrue, canBeFalse || other.canBeFalse);
    }

    Truth or(Truth other) {
        return new Truth(canBeTrue || other.canBeTrue, canBeFalse && other.canBeFalse);
    }
}
