/**
 * Raw access to batches and the care of class loaders, for the bootstrap and our own plugins. Nothing here is checked
 * as the SPI is, and nothing here carries a compatibility promise.
 */
package sunda.spi.internal;
