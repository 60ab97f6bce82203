//! Runs `moirai export`, and has real readers check what it wrote.
//!
//! Tests that need a reader are ignored by default, and fail if it is missing. `CONTRIBUTING.md` says how to run them.
#![allow(clippy::disallowed_methods, reason = "these tests read files")]

mod awkward;
mod dates;
mod dot;
mod gazetteer;
mod gedcom;
mod html;
mod json;
mod maps;
mod markdown;
mod notes;
mod output;
mod pages;
mod pairs;
mod secrets;
mod sqlite;
mod vault;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const FORMATS: [&str; 8] = ["json", "sqlite", "gedcom", "dot", "markdown", "gazetteer", "vault", "html"];

const CAUSES: &str = include_str!("stories/causes.moi");
const CLASHES: &str = include_str!("stories/clashes.moi");
const KIN: &str = include_str!("stories/kin.moi");
const SECRETS: &str = include_str!("stories/secrets.moi");
const SKERRIES: &str = include_str!("../../stories/skerries.moi");

/// One town and one mother for a crowd, who are all named in one record.
const CROWD: &str = "
param size = 1200
entity Town { prop folk: [Person] }
entity Person { prop home: Town, prop parent1: Person }
@start
event throng {
    create Town $t: 'Ash'
    create Person $queen: 'Queen'
    repeat(size) {
        create Person $p { home := $t, parent1 := $queen }
        add($t.folk, $p)
        record('{$p} comes to {$t}')
    }
    record('{$t.folk} hold a feast', 2)
}";

/// A temporary folder that holds `tale.moi`, and in which programs run.
struct Tale(tempfile::TempDir);

impl Tale {
    fn new(story: &str) -> Tale {
        let tale = Tale(tempfile::tempdir().unwrap());
        tale.write("tale.moi", story);
        tale
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// `moirai export tale.moi`, with arguments that are separated by spaces.
    fn moirai(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_moirai"));
        command.args(["export", "tale.moi"]).args(arguments.split_whitespace());
        command
    }

    /// What `moirai run tale.moi` prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let mut command = self.command(env!("CARGO_BIN_EXE_moirai"));
        let output = command.args(["run", "tale.moi"]).args(arguments.split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Gives standard error.
    #[track_caller]
    fn ends(&self, code: i32, arguments: &str) -> String {
        let output = self.moirai(arguments).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments}: {errors}");
        errors
    }

    /// Exports to `out`, in place of what was there.
    #[track_caller]
    fn export(&self, format: &str, arguments: &str) -> &Tale {
        let _ = fs::remove_dir_all(self.path("out")).or_else(|_| fs::remove_file(self.path("out")));
        self.ends(0, &format!("--format {format} --out out {arguments}"));
        self
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.export("json", arguments).read("out")).unwrap()
    }

    /// Every file in a folder by its path there, or the one file.
    fn files(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let (root, mut files) = (self.path(name), BTreeMap::new());
        let mut pending = vec![root.clone()];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
                files.insert(name, fs::read(path).unwrap());
            }
        }
        files
    }

    /// The names and the texts of all the files of an export.
    #[track_caller]
    fn whole(&self, format: &str, arguments: &str) -> String {
        let files = self.export(format, arguments).files("out");
        files.iter().map(|(path, bytes)| format!("{path}\n{}", String::from_utf8_lossy(bytes))).collect()
    }

    /// The output of a reader, which must be installed and have no complaint.
    #[track_caller]
    fn reader(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program).args(arguments).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}. See CONTRIBUTING.md"));
        assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn python(&self, reader: &str, path: &str) -> Value {
        let script = in_project("tests/export/readers/read.py");
        serde_json::from_str(&self.reader("python3", &[&script, reader, path])).unwrap()
    }
}

fn in_project(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).to_str().unwrap().into()
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
fn texts(value: &Value) -> Vec<&str> {
    list(value).iter().map(|text| text.as_str().unwrap()).collect()
}

/// One key of each object in a list.
#[track_caller]
fn column(value: &Value, key: &str) -> Value {
    list(value).iter().map(|item| item[key].clone()).collect()
}
