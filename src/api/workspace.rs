//! The story's files: those on the host's disk, under the drafts that a request brings.
//!
//! A request must not choose what is read from disk. So an `import` reaches the disk only if the story there has had
//! that very import, or if it names a part that a request has made. A save that would add another is refused.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use super::types::{Draft, Failure, FailureCode, File, Files, FilesRequest, SaveRequest};
use super::{Answer, Session, lock};
use crate::{Limits, LoadOptions, Loader, Source, load};

const NOT_GRANTED: &str = "the explorer reads only what the story on disk imports; add this import there";

/// A host's story and the files around it.
pub trait Disk: Send {
    /// Reads the story as it is now, and calls `work` once with it and with options that find its imports.
    ///
    /// # Errors
    ///
    /// If the story's own file cannot be read.
    fn read(&self, work: &mut dyn FnMut(Source, LoadOptions)) -> Result<(), Failure>;

    /// Whether the story is the one inside a save, which keeps the language that it was saved in.
    fn is_saved(&self) -> bool {
        false
    }

    /// Rewrites the story or one of its imports, whole or not at all, if it still holds the text `old`.
    ///
    /// # Errors
    ///
    /// A conflict if it does not, or why it cannot be written.
    fn replace(&self, name: &str, old: &str, new: &str) -> Result<(), Failure>;

    /// Writes a new part, whose name is that of the story's folder followed by a path that only goes down.
    ///
    /// # Errors
    ///
    /// A conflict if something has that name, or why it cannot be written.
    fn create(&self, name: &str, _text: &str) -> Result<(), Failure> {
        Err(Failure::new(FailureCode::File, format!("{name} was not saved: this host makes no files")))
    }
}

/// Each as the importing file and the path that it writes.
type Imports = RefCell<BTreeSet<(String, String)>>;

pub(super) struct Workspace {
    disk: Option<Box<dyn Disk>>,
    limits: Limits,
    granted: Imports,
    /// The parts that requests have made, which hold nothing that those did not bring.
    made: BTreeSet<String>,
}

/// Passes every import on, and grants it.
struct Granter<'a>(&'a dyn Loader, &'a Imports);

impl Loader for Granter<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        self.1.borrow_mut().insert((importer.into(), path.into()));
        self.0.read(importer, path)
    }

    fn identity(&self, name: &str) -> String {
        self.0.identity(name)
    }
}

/// Passes on the granted imports, and puts drafts in place of files.
struct Gate<'a> {
    disk: Option<&'a dyn Loader>,
    granted: &'a Imports,
    made: &'a BTreeSet<String>,
    drafts: &'a [Draft],
    refused: RefCell<Option<String>>,
}

impl Loader for Gate<'_> {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let draft = |name: &str| self.drafts.iter().find(|it| it.name == name).map(|it| it.text.clone().into_bytes());
        let Some(disk) = self.disk else {
            let name = joined(importer, path);
            return draft(&name).map(|bytes| (name, bytes)).ok_or_else(|| "there is no such file".into());
        };
        let below = descends(path).then(|| [folder(importer), path].concat());
        let is_made = below.as_ref().is_some_and(|name| self.made.contains(name));
        let is_granted = is_made || self.granted.borrow().contains(&(importer.into(), path.into()));
        let read = if is_granted { disk.read(importer, path) } else { Err(NOT_GRANTED.into()) };
        let read = read.map(|(name, bytes)| (draft(&name).unwrap_or(bytes), name));
        // A part that is not saved yet is only its draft.
        let read = read.or_else(|why| below.and_then(|name| Some((draft(&name)?, name))).ok_or(why));
        if read.is_err() && !is_granted {
            self.refused.replace(Some(path.into()));
        }
        read.map(|(bytes, name)| (name, bytes))
    }

    fn identity(&self, name: &str) -> String {
        self.disk.map_or_else(|| name.into(), |disk| disk.identity(name))
    }
}

/// A file's name up to its last separator.
fn folder(name: &str) -> &str {
    name.trim_end_matches(|letter| !std::path::is_separator(letter))
}

/// Whether a path names a story's file in or under a folder, and nothing hidden, on every system.
fn descends(path: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    path.ends_with(".moi") && path.split('/').all(is_plain)
}

/// The name that a path has from the folder of another file.
fn joined(importer: &str, path: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

fn version(of: impl std::hash::Hash) -> String {
    format!("{:016x}", foldhash::quality::FixedState::default().hash_one(of))
}

impl Workspace {
    pub(super) fn new(disk: Option<Box<dyn Disk>>, limits: Limits) -> Workspace {
        Workspace { disk, limits, granted: Imports::default(), made: BTreeSet::new() }
    }

    /// Whether the host has a story that is not a save's own.
    pub(super) fn has_story(&self) -> bool {
        self.disk.as_ref().is_some_and(|disk| !disk.is_saved())
    }

    fn with_disk<T>(&self, disk: &dyn Disk, work: impl FnOnce(Source, LoadOptions) -> T) -> Answer<T> {
        let (mut work, mut result) = (Some(work), None);
        disk.read(&mut |source, options| result = work.take().map(|work| work(source, options)))?;
        Ok(result.expect("a disk that can read calls back"))
    }

    fn follow_imports(&self, mut source: Source, loader: Option<&dyn Loader>) -> Source {
        load::read(&mut source, loader, self.limits.source_bytes, self.limits.nesting);
        source
    }

    /// The names and the texts of the files on disk, whose imports are granted from now on.
    fn on_disk(&self) -> Answer<Vec<(String, String)>> {
        let Some(disk) = &self.disk else { return Ok(vec![]) };
        let source = self.with_disk(&**disk, |source, options| {
            let granter = options.loader.map(|loader| Granter(loader, &self.granted));
            self.follow_imports(source, granter.as_ref().map(|it| it as _))
        })?;
        let text = |span| crate::syntax::slice(source.text(), span).to_owned();
        Ok(source.files().map(|(name, span)| (name.to_owned(), text(span))).collect())
    }

    /// Calls `work` with the story that some drafts make. Also gives an import that was refused.
    fn gated<T>(&self, drafts: &[Draft], work: impl FnOnce(Source, LoadOptions) -> T) -> Answer<(T, Option<String>)> {
        let run = |source: Source, options: LoadOptions| {
            let (granted, made) = (&self.granted, &self.made);
            let gate = Gate { disk: options.loader, granted, made, drafts, refused: None.into() };
            let result = work(source, LoadOptions { loader: Some(&gate), limits: self.limits, ..options });
            (result, gate.refused.into_inner())
        };
        let draft = drafts.first().map(|story| Source::new(&story.name, &story.text));
        match &self.disk {
            Some(disk) => self.with_disk(&**disk, |source, options| run(draft.unwrap_or(source), options)),
            None => Ok(run(draft.ok_or_else(|| Failure::bad_request("`files` has no story"))?, LoadOptions::default())),
        }
    }

    /// Calls `work` with the story that some drafts make, and with options that find its imports.
    pub(super) fn load<T>(&self, drafts: &[Draft], work: impl FnOnce(Source, LoadOptions) -> T) -> Answer<T> {
        self.on_disk()?;
        Ok(self.gated(drafts, work)?.0)
    }
}

impl Session {
    pub(super) fn files(&mut self, request: FilesRequest) -> Answer<Files> {
        let files = lock(&self.workspace).on_disk()?;
        let all = version(&files);
        let file = |(name, text): (_, String)| File { name, version: version(&text), text: text.replace("\r\n", "\n") };
        let files = (request.known.as_ref() != Some(&all)).then(|| files.into_iter().map(file).collect());
        Ok(Files { version: all, files, settings: self.settings.clone(), save: self.save_file() })
    }

    pub(super) fn save(&mut self, SaveRequest { name, mut text, version: edited }: SaveRequest) -> Answer<Files> {
        let mut workspace = lock(&self.workspace);
        let files = workspace.on_disk()?;
        let old =
            if edited.is_some() { files.iter().find(|file| file.0 == name).map(|file| &*file.1) } else { Some("") };
        let (Some(disk), Some(old), Some((story, _))) = (&workspace.disk, old, files.first()) else {
            return Err(Failure::missing(format_args!("file `{name}` in this story")));
        };
        let refusal = |code, why: &str| Err(Failure::new(code, format!("{name} was not saved: {why}")));
        match &edited {
            Some(edited) if version(old) != *edited => return refusal(FailureCode::Conflict, "it has changed on disk"),
            None if !name.strip_prefix(folder(story)).is_some_and(descends) => {
                return refusal(FailureCode::File, "a new part is a .moi file in or under the story's folder");
            }
            _ => {}
        }
        if old.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        // What is checked is what the next read will make of these bytes.
        let read_back = Source::decode(&name, text.as_bytes()).map(|source| source.text().to_owned());
        let size = files.iter().map(|file| file.1.len()).sum::<usize>() - old.len() + text.len();
        let (Ok(read_back), true) = (read_back, size <= workspace.limits.source_bytes) else {
            return refusal(FailureCode::File, "it is past the limit on source size, or is not text");
        };
        let mut drafts: Vec<_> = files.iter().cloned().map(|(name, text)| Draft { name, text }).collect();
        drafts.iter_mut().filter(|draft| draft.name == name).for_each(|draft| draft.text.clone_from(&read_back));
        // A new part is checked as a story of its own, since any path may come to lead to it.
        drafts.splice(..0, edited.is_none().then(|| Draft { name: name.clone(), text: read_back }));
        let follow = |source, options: LoadOptions| workspace.follow_imports(source, options.loader);
        if let (_, Some(path)) = workspace.gated(&drafts, follow)? {
            return refusal(FailureCode::File, &format!("it imports '{path}', and {NOT_GRANTED}"));
        }
        if edited.is_none() {
            disk.create(&name, &text)?;
            workspace.made.insert(name);
        } else if old != text {
            disk.replace(&name, old, &text)?;
        }
        drop(workspace);
        self.files(FilesRequest { known: None })
    }
}
