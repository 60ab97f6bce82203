//! Remembers what the host's loader answered, so that a story can be loaded again without it.

use std::cell::RefCell;

use crate::maps::Map;
use crate::{Loader, Source, Span, syntax};

#[derive(Default)]
pub(super) struct Imports {
    /// By importer and path: the name of the file, or why it could not be read.
    answers: Map<(String, String), Result<String, String>>,
    identities: Map<String, String>,
}

impl Imports {
    pub(super) fn record<T>(loader: Option<&dyn Loader>, load: impl FnOnce(Option<&dyn Loader>) -> T) -> (T, Imports) {
        let Some(loader) = loader else { return (load(None), Imports::default()) };
        let recorder = Recorder { loader, imports: RefCell::default() };
        (load(Some(&recorder)), recorder.imports.into_inner())
    }

    /// A loader that gives the same answers, with the texts that the files have in `source`.
    pub(super) fn replay<'a>(&'a self, source: &'a Source) -> impl Loader {
        let texts = source.files().map(|(name, span)| (self.identity(name), syntax::slice(source.text(), span)));
        Replay { imports: self, texts: texts.collect() }
    }

    /// Where in `source` the file is that an import brought in.
    pub(super) fn find(&self, source: &Source, importer: &str, path: &str) -> Option<Span> {
        let name = self.answers.get(&(importer.to_owned(), path.to_owned()))?.as_ref().ok()?;
        source.files().find(|file| self.identity(file.0) == self.identity(name)).map(|file| file.1)
    }

    fn identity<'a>(&'a self, name: &'a str) -> &'a str {
        self.identities.get(name).map_or(name, |identity| identity)
    }
}

/// Bytes that decode to just this text, even if it starts with a byte order mark.
pub(super) fn marked(text: &str) -> Vec<u8> {
    ["\u{feff}", text].concat().into()
}

struct Recorder<'a> {
    loader: &'a dyn Loader,
    imports: RefCell<Imports>,
}

impl Loader for Recorder<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let answer = self.loader.read(importer, path);
        let name = answer.as_ref().map(|(name, _)| name.clone()).map_err(String::clone);
        self.imports.borrow_mut().answers.insert((importer.to_owned(), path.to_owned()), name);
        answer
    }

    fn identity(&self, name: &str) -> String {
        let identity = self.loader.identity(name);
        self.imports.borrow_mut().identities.insert(name.to_owned(), identity.clone());
        identity
    }
}

struct Replay<'a> {
    imports: &'a Imports,
    /// By identity.
    texts: Map<&'a str, &'a str>,
}

impl Loader for Replay<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let unread = || "it has not been read".to_owned();
        let name = self.imports.answers.get(&(importer.to_owned(), path.to_owned())).ok_or_else(unread)?.clone()?;
        let bytes = marked(self.texts.get(self.imports.identity(&name)).ok_or_else(unread)?);
        Ok((name, bytes))
    }

    fn identity(&self, name: &str) -> String {
        self.imports.identity(name).to_owned()
    }
}
