//! The manual's pages, split into prose and fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub(super) fn project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(super) struct Page {
    /// From the top of the repository.
    pub name: String,
    text: String,
}

pub(super) struct Block<'a> {
    /// The prose since the last block.
    pub lead: &'a str,
    pub language: &'a str,
    pub text: &'a str,
}

impl Page {
    pub(super) fn read(name: &str) -> Page {
        Page { name: name.into(), text: fs::read_to_string(project(name)).unwrap().replace("\r\n", "\n") }
    }

    pub(super) fn all() -> Vec<Page> {
        let in_folder = |folder: &'static str| {
            let entries = fs::read_dir(project(folder)).unwrap();
            entries.map(move |entry| format!("{folder}{}", entry.unwrap().file_name().display()))
        };
        let names = in_folder("").chain(in_folder("docs/"));
        names.filter(|name| name.ends_with(".md")).map(|name| Page::read(&name)).collect()
    }

    pub(super) fn blocks(&self) -> Vec<Block<'_>> {
        let parts: Vec<_> = self.text.split("```").collect();
        let blocks = parts.chunks_exact(2).map(|pair| {
            let (head, text) = pair[1].split_once('\n').unwrap();
            Block { lead: pair[0], language: head.split(' ').next().unwrap(), text }
        });
        blocks.collect()
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2)
    }

    pub(super) fn links(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(|prose| prose.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
    }

    /// As GitHub makes them from the headings.
    pub(super) fn anchors(&self) -> impl Iterator<Item = String> {
        let headings = self.prose().flat_map(str::lines).filter(|line| line.starts_with('#'));
        headings.map(|line| {
            let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'), "")
        })
    }
}
