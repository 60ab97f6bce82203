//! The list that an exported folder keeps of its own files, by which a later export tells them from the user's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

pub(super) const NAME: &str = ".moirai-export";
const HEADER: &str = "The files that `moirai export` wrote here, with their checksums. It removes no others.";

/// Checksums by path. Paths are only ever looked up, so a damaged list cannot lead outside its folder.
#[derive(Default)]
pub(super) struct Manifest(BTreeMap<String, u32>);

#[derive(PartialEq)]
pub(super) enum Owner {
    Export,
    /// An export wrote it, and someone has changed it since.
    Both,
    User,
}

impl Manifest {
    /// A folder with no list that can be read has no files of ours.
    pub(super) fn of(folder: &Path) -> Manifest {
        let text = fs::read_to_string(folder.join(NAME)).unwrap_or_default();
        let entry = |line: &str| {
            let (sum, path) = line.split_once(' ')?;
            Some((path.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        };
        Manifest(text.lines().filter_map(entry).collect())
    }

    pub(super) fn add(&mut self, path: &str, bytes: &[u8]) {
        self.0.insert(path.to_owned(), crc32fast::hash(bytes));
    }

    pub(super) fn has_files_in(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.0.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    pub(super) fn owner(&self, folder: &Path, path: &str) -> Owner {
        match self.0.get(path) {
            None => Owner::User,
            Some(&sum) if fs::read(folder.join(path)).is_ok_and(|bytes| crc32fast::hash(&bytes) == sum) => {
                Owner::Export
            }
            Some(_) => Owner::Both,
        }
    }

    pub(super) fn text(&self) -> String {
        self.0.iter().fold(format!("{HEADER}\n"), |mut text, (path, sum)| {
            let _ = writeln!(text, "{sum:08x} {path}");
            text
        })
    }
}
