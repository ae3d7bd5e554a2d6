/* Counts from 42, which shows whether two loaders share the library's state. */
int Java_probe_Answer_next(void) {
    static int answer = 42;
    return answer++;
}
