//! A story's files in a save, with where each `import` led, so that loading them again needs no loader of the host's.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Save;
use crate::load::Loader;
use crate::maps::Map;
use crate::source::Source;
use crate::syntax::slice;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub name: String,
    /// By the path that an `import` writes: the place of the file in the save.
    imports: BTreeMap<String, usize>,
    pub text: String,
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

/// The files of a story, without the queries and calls that have joined its source.
pub(super) fn of(source: &Source, imports: &[Import]) -> Vec<File> {
    let count = 1 + imports.iter().map(|import| import.file).max().unwrap_or(0);
    let file = |(name, span): (&str, _)| File {
        name: name.to_owned(),
        imports: BTreeMap::new(),
        text: slice(source.text(), span).to_owned(),
    };
    let mut files: Vec<_> = source.files().take(count).map(file).collect();
    for import in imports {
        files[import.importer].imports.insert(import.path.clone(), import.file);
    }
    files
}

/// A save gives its own files, and no others.
impl Loader for Save {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let files = &self.0.files;
        let place = files.iter().find(|file| file.name == importer).and_then(|file| file.imports.get(path));
        let file = place.and_then(|&place| files.get(place)).ok_or("the save holds no such file")?;
        // Decoding takes one mark off, and this text has been decoded before.
        let mark = if file.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        Ok((file.name.clone(), [mark, &file.text].concat().into_bytes()))
    }
}
