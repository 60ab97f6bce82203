//! A story's files in a save, with where each `import` led, so that loading them again needs no loader of the host's.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::SaveError;
use super::format::{ensure, packed_text};
use crate::edition::Edition;
use crate::load::Loader;
use crate::maps::Map;
use crate::source::Source;
use crate::syntax::slice;

/// All that a story is loaded from.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Written {
    pub edition: Edition,
    /// The names and values that override its params.
    pub params: Vec<(String, String)>,
    /// The story's own first.
    pub files: Vec<File>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct File {
    pub name: String,
    /// By the path that an `import` writes: the place of the file in the story.
    pub(super) imports: BTreeMap<String, u32>,
    /// Only in a save's bytes: the place of a file of the epoch before, whose text stands for this one's.
    pub(super) repeats: Option<u32>,
    #[serde(with = "packed_text")]
    pub text: Arc<str>,
}

/// An `import` and the file that it led to, by their places in the story's source.
pub(crate) struct Import {
    importer: usize,
    path: String,
    file: usize,
}

/// A host's loader, with a note of what it answered.
pub(crate) struct Recorder<'a> {
    loader: &'a dyn Loader,
    /// Each importer, path and name.
    reads: RefCell<Vec<[String; 3]>>,
    identities: RefCell<BTreeMap<String, String>>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(loader: &'a dyn Loader) -> Self {
        Recorder { loader, reads: RefCell::default(), identities: RefCell::default() }
    }

    /// `names` are those of the files that were brought in. One file may have been read under others too.
    pub(crate) fn imports<'n>(self, names: impl Iterator<Item = &'n str>) -> Vec<Import> {
        let identities = self.identities.into_inner();
        let places: Map<_, _> = names.zip(0..).map(|(name, place)| (identities.get(name), place)).collect();
        let place = |name: &str| places.get(&identities.get(name)).copied();
        let import = |[importer, path, name]: [String; 3]| {
            Some(Import { importer: place(&importer)?, path, file: place(&name)? })
        };
        self.reads.into_inner().into_iter().filter_map(import).collect()
    }
}

impl Loader for Recorder<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let read = self.loader.read(importer, path)?;
        self.reads.borrow_mut().push([importer, path, &read.0].map(str::to_owned));
        Ok(read)
    }

    fn identity(&self, name: &str) -> String {
        let identity = self.loader.identity(name);
        self.identities.borrow_mut().insert(name.to_owned(), identity.clone());
        identity
    }
}

impl Written {
    pub(crate) fn new(source: &Source, imports: Vec<Import>, edition: Edition, params: &[(String, String)]) -> Written {
        let file = |(name, span): (&str, _)| File {
            name: name.to_owned(),
            imports: BTreeMap::new(),
            repeats: None,
            text: slice(source.text(), span).into(),
        };
        let mut files: Vec<_> = source.files().map(file).collect();
        for import in imports {
            files[import.importer].imports.insert(import.path, import.file as u32);
        }
        let params = BTreeMap::from_iter(params.iter().cloned()).into_iter().collect();
        Written { edition, params, files }
    }

    /// The story's own file.
    pub(crate) fn source(&self) -> Source {
        Source::new(&*self.files[0].name, &*self.files[0].text)
    }

    /// Whether the two load alike, whatever their files are called.
    pub(crate) fn is_like(&self, other: &Written) -> bool {
        let is_alike = |(a, b): (&File, &File)| a.text == b.text && a.imports == b.imports;
        (self.edition, &self.params, self.files.len()) == (other.edition, &other.params, other.files.len())
            && self.files.iter().zip(&other.files).all(is_alike)
    }

    /// Leaves out each text that the story before holds too.
    pub(super) fn fold(&mut self, before: &Written) {
        let known: Map<&str, u32> = before.files.iter().map(|file| &*file.text).zip(0..).collect();
        for file in &mut self.files {
            file.repeats = known.get(&*file.text).copied();
            file.text = if file.repeats.is_some() { Arc::default() } else { file.text.clone() };
        }
    }

    pub(super) fn unfold(&mut self, before: Option<&Written>) -> Result<(), SaveError> {
        for file in &mut self.files {
            if let Some(place) = file.repeats.take() {
                file.text = super::format::item(before.map_or(&[][..], |it| &it.files), place)?.text.clone();
            }
        }
        ensure(!self.files.is_empty(), "it holds no story")
    }
}

/// A saved story gives its own files, and no others.
impl Loader for Written {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let place = self.files.iter().find(|file| file.name == importer).and_then(|file| file.imports.get(path));
        let file = place.and_then(|&place| self.files.get(place as usize)).ok_or("the save holds no such file")?;
        // Decoding takes one mark off, and this text has been decoded before.
        let mark = if file.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        Ok((file.name.clone(), [mark, &file.text].concat().into_bytes()))
    }
}
