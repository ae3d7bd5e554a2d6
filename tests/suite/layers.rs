//! Imports run one way.

use std::path::Path;

use crate::support::*;

fn code_under(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code_under(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

#[test]
fn a_module_uses_only_those_that_are_declared_before_it() {
    let library = code_under(&root().join("src/lib.rs"));
    let layers: Vec<&str> = library.split("mod ").skip(1).map(first_word).collect();
    let exporter = |name: &str| {
        let mut exports = library.split("pub use ").skip(1);
        exports.find(|export| export.split(|c: char| !c.is_alphanumeric()).any(|word| word == name)).map(first_word)
    };
    assert_eq!((layers[0], exporter("Query")), ("error", Some("query")));
    for (position, layer) in layers.iter().enumerate() {
        let path = root().join("src").join(layer);
        let code = code_under(&path) + &code_under(&path.with_extension("rs"));
        for used in code.split("crate::").skip(1).map(first_word) {
            let module = if layers.contains(&used) { used } else { exporter(used).unwrap() };
            assert!(layers[..=position].contains(&module), "{layer} uses {used} of {module}, which comes after it");
        }
    }
}
