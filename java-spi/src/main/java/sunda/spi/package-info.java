/**
 * The contract between Sunda and its plugins, and the only classes that plugins share.
 *
 * <p>Sunda makes the plugin's class loader the thread's context loader around every call, and restores the earlier one
 * afterwards. Unless a method says otherwise, arguments and results are never null, and the host closes what a plugin
 * returns, exactly once. Methods that later releases add have defaults.
 */
package sunda.spi;
