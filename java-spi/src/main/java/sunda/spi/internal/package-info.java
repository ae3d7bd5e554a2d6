/**
 * Raw access to batches, for the bootstrap and for generated row loops. Nothing here is checked as the SPI is, and
 * nothing here carries a compatibility promise.
 */
package sunda.spi.internal;
