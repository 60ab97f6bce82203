//! `import`, over files in memory.

use std::collections::BTreeMap;

use super::{Loaded, Loader};

struct Files(BTreeMap<String, Vec<u8>>);

impl Loader for Files {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let name = format!("{}{path}", importer.trim_end_matches(|c| c != '/'));
        let bytes = self.0.get(&self.identity(&name)).ok_or("there is no such file")?;
        Ok((name, bytes.clone()))
    }

    fn identity(&self, name: &str) -> String {
        name.replace("./", "")
    }
}

fn load_within(limit: usize, text: &str, files: &[(&str, &[u8])]) -> Loaded {
    let files = files.iter().copied().chain([("story.moi", text.as_bytes())]);
    Loaded::with(text, Some(&Files(files.map(|(name, bytes)| (name.into(), bytes.into())).collect())), limit, &[])
}

fn load(text: &str, files: &[(&str, &[u8])]) -> Loaded {
    load_within(usize::MAX, text, files)
}

#[test]
fn a_file_comes_in_once_at_its_first_import_even_in_a_cycle() {
    let loaded = load(
        "@start event first {}\nimport 'lib/a.moi'\n@start event last {}\nimport './lib/b.moi'\nimport './story.moi'",
        &[
            ("lib/a.moi", b"@start event a1 {}\nimport 'b.moi'\n@start event a2 {}"),
            ("lib/b.moi", b"import 'a.moi'\n@start event b {}"),
        ],
    );
    let rules: Vec<_> = loaded.program().rules.iter().map(|rule| &*rule.name).collect();
    assert_eq!(rules, ["first", "a1", "b", "a2", "last"]);
    assert_eq!(loaded.source.file_names().collect::<Vec<_>>(), ["story.moi", "lib/a.moi", "lib/b.moi"]);
}

#[test]
fn reports_name_the_right_file_and_line() {
    let loaded = load(
        "import 'a.moi'\r\nimport 'b.moi'\renum Job { Smith }\r",
        &[("a.moi", b"\xef\xbb\xbf\n\nenum Job { Bard }\nevent e {"), ("b.moi", b"event f { set $x = 1 }")],
    );
    insta::assert_snapshot!(loaded.reports());
    let json = serde_json::to_string_pretty(&loaded.diagnostics[0].located(&loaded.source)).unwrap();
    insta::assert_snapshot!("json", json);
}

#[test]
fn a_file_that_cannot_be_read_is_one_error_whatever_it_would_define() {
    let text = "import 'a.moi'\n@start event e { create Person $p: '{Name}' }";
    let missing = load(text, &[]);
    let undecodable = load(text, &[("a.moi", b"\ntable Name { 'Ren\xe9' }")]);
    let no_loader = Loaded::with(text, None, usize::MAX, &[]);
    let too_large = load_within(text.len() + 3, text, &[("a.moi", b"    ")]);
    let reports = [missing, undecodable, no_loader, too_large].map(|loaded| loaded.reports());
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_size_limit_is_exact() {
    assert_eq!(load_within(16, "import 'a.moi'", &[("a.moi", b"  ")]).codes(), [""; 0]);
    assert_eq!(load_within(13, "import 'a.moi'", &[("a.moi", b"")]).codes(), ["source-limit"]);
}

#[test]
fn a_long_chain_of_imports_takes_no_stack() {
    let file = |n: usize| (format!("{n}"), format!("import '{}'\n@start event e{n} {{}}", (n + 1) % 3000).into());
    let loaded = Loaded::with("import '0'", Some(&Files((0..3000).map(file).collect())), usize::MAX, &[]);
    assert_eq!(loaded.program().rules[0].name, "e2999");
}
