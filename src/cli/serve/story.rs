//! The explorer's story on disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use moirai::api::types::{Failure, FailureCode};
use moirai::api::{Disk, Vault};
use moirai::{Limits, LoadOptions, Loader, Source};

use super::vault::SaveOnDisk;
use crate::cli::failure::reason;
use crate::cli::files;
use crate::cli::imports::FileLoader;
use crate::cli::load::{self, Refusal};
use crate::cli::target::{self, Target};

pub(super) struct StoryFiles {
    pub path: PathBuf,
    pub limits: Limits,
    pub origin: Origin,
}

pub(super) enum Origin {
    File,
    /// A pipe gives its text only once.
    Pipe(Source),
    /// It gives the imports too.
    Save(SaveOnDisk),
}

pub(super) fn failure(refusal: Refusal) -> Failure {
    match refusal {
        Refusal::Unreadable(message) | Refusal::NoSave(_, message) => Failure::new(FailureCode::File, message),
        Refusal::Faulty(error) => error.into(),
    }
}

impl StoryFiles {
    fn source(&self, path: &Path) -> Result<Source, Failure> {
        load::source(path, self.limits.source_bytes).map_err(failure)
    }
}

impl Disk for StoryFiles {
    fn read(&self, work: &mut dyn FnMut(Source, LoadOptions)) -> Result<(), Failure> {
        let (files, save) = (FileLoader::new(&self.path, self.limits.source_bytes, &|_| {}), &mut None);
        let (source, loader): (_, &dyn Loader) = match &self.origin {
            Origin::File => (self.source(&self.path)?, &files),
            Origin::Pipe(source) => (source.clone(), &files),
            Origin::Save(vault) => {
                let save = &*save.insert(vault.read()?);
                (save.source(), save)
            }
        };
        work(source, LoadOptions { limits: self.limits, loader: Some(loader), ..LoadOptions::default() });
        Ok(())
    }

    fn is_saved(&self) -> bool {
        matches!(self.origin, Origin::Save(_))
    }

    fn create(&self, name: &str, text: &str) -> Result<(), Failure> {
        let refusal = |code, why: &str| Failure::new(code, format!("{name} was not saved: {why}"));
        if !matches!(self.origin, Origin::File) {
            return Err(refusal(FailureCode::File, "the story has no folder of its own"));
        }
        target::create_under(files::folder(&self.path), Path::new(name), text).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => refusal(FailureCode::Conflict, "a file of that name is there already"),
            _ => refusal(FailureCode::File, &reason(&error)),
        })
    }

    fn replace(&self, name: &str, old: &str, new: &str) -> Result<(), Failure> {
        let refusal = |code, why: &str| Failure::new(code, format!("{name} was not saved: {why}"));
        let path = match name == files::name(&self.path) {
            _ if self.is_saved() => return Err(refusal(FailureCode::File, "it is part of a saved world")),
            true if matches!(self.origin, Origin::Pipe(_)) => {
                return Err(refusal(FailureCode::File, "it is not a story's file"));
            }
            true => &self.path,
            false => Path::new(name),
        };
        // What could be read of a file that is not text is not all that it holds.
        self.source(path)?;
        let unwritten = |error| refusal(FailureCode::File, &reason(&error));
        // The slow part comes before the last look, so that an outside save has no time to slip between.
        let draft = Target::story(path, true).draft_of(new.as_bytes()).map_err(unwritten)?;
        if !self.source(path).is_ok_and(|source| source.text() == old) {
            return Err(refusal(FailureCode::Conflict, "it has changed on disk"));
        }
        draft.commit().map_err(unwritten)
    }
}
