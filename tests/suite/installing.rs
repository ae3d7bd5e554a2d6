//! What `sunda plugin install`, and an installation of another release, say.

use crate::cli::{failure, program, program_at};
use crate::support::*;

#[test]
fn jars_of_another_release_say_so() {
    let (installation, plugins) = (new_folder(), new_folder());
    let manifest = "Sunda-Plugin-Api-Version: 1.0\nSunda-Release: 0.0.9\n";
    deploy(&plugins, "old", &[]);
    pack(&plugins.join("old/old.jar"), manifest, &jar("probe").with_extension(""));
    let error = sunda_with(&[("jni_plugin_dir", &text(&plugins))]).load_plugin("old").unwrap_err();
    assert_says(error, &["plugin old failed to load: it is of Sunda 0.0.9", "sunda plugin install"]);

    deploy(&installation, "lib/jni/spi", &[home().join("lib/jni/spi/sunda-spi.jar")]);
    pack(&installation.join("lib/jni/spi/sunda-bootstrap.jar"), manifest, &new_folder());
    let error = failure(program_at(&installation).args(["plugin", "list", "--load"]));
    assert_says(error, &["sunda-bootstrap.jar is of Sunda 0.0.9, and the program of", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn installing_names_the_shipped_plugins_and_what_it_needs() {
    assert_says(
        failure(program().args(["plugin", "install", "jbdc"])),
        &["no plugin \"jbdc\"", "java-udf, java-writer, jdbc"],
    );
    assert_says(failure(program().args(["plugin", "install", "jdbc"]).env("PATH", "/absent")), &["apt install maven"]);
    // Maven's own complaint names the cause.
    let without_java = failure(program().args(["plugin", "install", "jdbc"]).env("JAVA_HOME", new_folder()));
    assert_says(without_java, &["JAVA_HOME", "mvn ended with"]);
}
