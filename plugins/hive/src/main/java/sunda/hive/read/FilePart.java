package sunda.hive.read;

/** A range of bytes in a file, whose size and time are as they were listed. A row belongs to exactly one part. */
record FilePart(String path, long fileLength, long modificationTime, long start, long length) {
    boolean isWhole() {
        return length == fileLength;
    }
}
