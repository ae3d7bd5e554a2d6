package sunda.spi;

/** Makes scanners, for a split of a {@link ScanPlan} or directly from a user's properties. */
public interface ScannerFactory extends Factory {
    /** Only {@link Cancellation} reaches this call; {@link Scanner#cancel} reaches the scanner's own. */
    Scanner open(ScanContext context) throws Exception;
}
