package sunda.spi;

/** Makes scanners, for a split of a {@link ScanPlan} or directly from a user's properties. */
public interface ScannerFactory extends Factory {
    /** This cannot be cancelled, so leave slow work to the scanner's own methods. */
    Scanner open(ScanContext context) throws Exception;
}
