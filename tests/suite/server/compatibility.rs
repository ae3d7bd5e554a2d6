//! What was written against each release, in `tests/compatibility`. Those files are never changed.

use super::*;

#[test]
fn the_plugin_and_the_stored_definitions_of_the_first_release_work() {
    let (release, installation, plugins) = (root().join("tests/compatibility/0.1.0"), new_home(), plugin_root());
    let (source, classes) = (release.join("plugin"), new_folder());
    let mut javac = Command::new(java_home().join("bin/javac"));
    javac.args(["-Xlint:all", "-Werror", "-cp"]).arg(home().join("lib/jni/spi/sunda-spi.jar")).arg("-d").arg(&classes);
    stdout(javac.arg(source.join("src/com/acme/LinesPlugin.java")));
    stdout(Command::new("cp").arg("-r").args([&source.join("resources/META-INF"), &classes]));
    deploy(&plugins, "lines", &[]);
    pack(&plugins.join("lines/lines.jar"), &std::fs::read_to_string(source.join("manifest.txt")).unwrap(), &classes);

    std::fs::create_dir(installation.join("data")).unwrap();
    let files = [
        (release.join("definitions.toml"), "data/definitions.toml"),
        (source.join("poem.txt"), "poem.txt"),
        (jar("udfs"), "udfs.jar"),
    ];
    files.iter().for_each(|(from, to)| assert!(std::fs::copy(from, installation.join(to)).is_ok(), "{to}"));
    let backend = Backend::start_in(installation, &[&format!("jni_plugin_dir={}", text(plugins))]);
    assert_eq!(backend.sql("SELECT * FROM v WHERE n = 3"), "n,d\n3,1\n");
}
