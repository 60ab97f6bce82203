//! Imports go one way through `src`, as `docs/architecture.md` draws it.
#![allow(clippy::disallowed_methods, reason = "it reads the source")]

use std::fs;
use std::path::Path;

/// A module may use those of its own line, and those above.
const LAYERS: &[&str] = &[
    "maps lines edition",
    "words",
    "land",
    "source diagnostic",
    "sheet",
    "atlas",
    "syntax",
    "limits",
    "format tracery program",
    "check",
    "load",
    "world",
    "plan",
    "compile",
    "handles",
    "run",
    "save",
    "story",
    "history",
    "chart",
    "export",
    "live",
    "trace",
    "ide",
    "api",
    "allocator cli serve lsp dap main lib",
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|line| line.split(' ').any(|it| it == module))
}

/// The modules that the code at a path names, outside its comments and its tests.
fn uses(path: &Path, found: &mut Vec<(String, String)>) {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return;
    } else if path.is_dir() {
        return fs::read_dir(path).unwrap().for_each(|entry| uses(&entry.unwrap().path(), found));
    } else if path.extension().is_none_or(|extension| extension != "rs") {
        return;
    }
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let code = text
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
        found.push((path.display().to_string(), name.to_owned()));
    }
}

#[test]
fn no_module_uses_one_that_is_built_on_it() {
    let mut wrong = vec![];
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let (path, mut found) = (entry.unwrap().path(), vec![]);
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = layer(name).unwrap_or_else(|| panic!("give `{name}` a layer here"));
        uses(&path, &mut found);
        // What the crate's root exports may be from any layer up to that of a world.
        wrong.extend(found.into_iter().filter(|(_, used)| layer(used).or(layer("live")) > Some(own)));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
