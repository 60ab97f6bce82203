//! The list that an exported folder keeps of its own files, by which a later export tells them from the user's.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::notes;

pub(super) const NAME: &str = ".moirai-export";
const HEADER: &str = "What `moirai export` wrote here, as checksums. By these it tells its own work from yours.";

/// By path. Paths are only ever looked up, so a damaged list cannot lead outside its folder.
#[derive(Default)]
pub(super) struct Manifest(pub BTreeMap<String, Entry>);

/// A file as the export made it, without anything of the user's.
#[derive(Clone)]
pub(super) struct Entry {
    pub sum: u32,
    /// Of a note's properties and lines. Version 0.1 kept none.
    pub marks: Vec<u32>,
}

impl Entry {
    pub(super) fn of(path: &str, text: &str) -> Entry {
        let marks = if notes::is_note(path) { notes::marks(text) } else { vec![] };
        Entry { sum: crc32fast::hash(text.as_bytes()), marks }
    }
}

impl Manifest {
    /// A line is `SUM PATH`, or a tab and the marks of the file above it.
    pub(super) fn parse(text: &str) -> Manifest {
        let number = |digits: &[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let (mut entries, mut lines) = (vec![], text.lines().peekable());
        while let Some(line) = lines.next() {
            let marks = lines.next_if(|line| line.starts_with('\t')).unwrap_or_default().trim();
            let marks = marks.as_bytes().chunks(8).map(number).collect::<Option<_>>().unwrap_or_default();
            let Some((sum, path)) = line.split_once(' ') else { continue };
            entries.extend(number(sum.as_bytes()).map(|sum| (path.to_owned(), Entry { sum, marks })));
        }
        Manifest(entries.into_iter().collect())
    }

    pub(super) fn has_files_in(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.0.range(prefix.clone()..).next().is_some_and(|(path, _)| path.starts_with(&prefix))
    }

    pub(super) fn text(&self) -> String {
        let mut text = format!("{HEADER}\n");
        for (path, Entry { sum, marks }) in &self.0 {
            _ = writeln!(text, "{sum:08x} {path}");
            if !marks.is_empty() {
                text.push('\t');
                marks.iter().for_each(|mark| _ = write!(text, "{mark:08x}"));
                text.push('\n');
            }
        }
        text
    }
}
