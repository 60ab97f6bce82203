//! Keeps the tables in the manual true to the code's own. `UPDATE_DOCS=1 cargo test --lib reference` rewrites them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::check::{ATTRIBUTES, BUILTINS};
use crate::diagnostic::DIAGNOSTIC_CODES;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn table(head: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows = rows.map(|cells| format!("| {} |\n", cells.join(" | ")));
    format!("| {} |\n|{}\n{}", head.join(" | "), " --- |".repeat(head.len()), rows.collect::<String>())
}

/// Compares what stands between `<!-- generated: NAME -->` and `<!-- end -->` in a page.
fn assert_generated(page: &str, tables: &[(&str, String)]) {
    let path = root().join(page);
    let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut fresh = written.clone();
    for (name, table) in tables {
        let opening = format!("<!-- generated: {name} -->\n");
        let start = fresh.find(&opening).unwrap() + opening.len();
        fresh.replace_range(start..start + fresh[start..].find("<!-- end -->").unwrap(), &format!("\n{table}\n"));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, fresh).unwrap();
    } else {
        assert!(written == fresh, "{page} is stale: run `UPDATE_DOCS=1 cargo test --lib reference`");
    }
}

#[test]
fn the_reference_lists_the_built_ins_and_attributes() {
    let builtins = BUILTINS.iter().map(|it| vec![format!("`{}`", it.signature), it.doc.into()]);
    let attributes =
        ATTRIBUTES.iter().map(|it| vec![format!("`{}`", it.signature), it.targets.join(", "), it.doc.into()]);
    let tables = [
        ("built-ins", table(&["built-in", "meaning"], builtins)),
        ("attributes", table(&["attribute", "before", "meaning"], attributes)),
    ];
    assert_generated("docs/language.md", &tables);
}

#[test]
fn the_reference_lists_the_codes() {
    let group = |(heading, codes): &(&str, &[(&str, &str)])| {
        let rows = codes.iter().map(|&(code, meaning)| vec![format!("`{code}`"), meaning.into()]);
        format!("### {heading}\n\n{}", table(&["code", "meaning"], rows))
    };
    assert_generated("docs/errors.md", &[("codes", DIAGNOSTIC_CODES.iter().map(group).collect::<Vec<_>>().join("\n"))]);
}

/// The path and the text, without its tests, of each file that could make a diagnostic.
fn sources() -> Vec<(PathBuf, String)> {
    let (mut pending, mut found) = (vec![root().join("src")], vec![]);
    while let Some(path) = pending.pop() {
        if path.file_stem().is_some_and(|stem| stem == "tests" || stem == "codes") {
            continue;
        } else if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            found.push((path, text.split("mod tests {").next().unwrap().to_owned()));
        }
    }
    found
}

#[test]
fn every_code_in_the_source_is_in_the_reference() {
    let listed: BTreeSet<_> = DIAGNOSTIC_CODES.iter().flat_map(|group| group.1).map(|code| code.0).collect();
    let mut found = 0;
    for (path, text) in sources() {
        // The front end hands codes around, so there any literal of that shape counts.
        let is_front_end = ["src/check", "src/syntax"].iter().any(|folder| path.starts_with(root().join(folder)));
        for (at, _) in text.match_indices('"') {
            let (before, rest) = (text[..at].trim_end(), &text[at + 1..]);
            let (code, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase() && c != '-').unwrap_or(0));
            let is_argument = before.ends_with("Diagnostic::error(") || before.ends_with("Diagnostic::warning(");
            if after.starts_with('"') && (is_argument || is_front_end && code.trim_matches('-').contains('-')) {
                assert!(listed.contains(code), "`{code}`, in {}, is not in src/diagnostic/codes.rs", path.display());
                found += 1;
            }
        }
    }
    assert!(found > listed.len(), "the search has lost track of how diagnostics are made");
}
