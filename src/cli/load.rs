//! From a path to a loaded story.

use std::path::Path;

use clap::Args;
use moirai::{LoadError, LoadOptions, Save, Source, Story};

use super::failure::{Failure, Outcome};
use super::imports::FileLoader;
use super::options::{LimitArgs, assignment};
use super::{console, files};

#[derive(Args)]
pub(super) struct LoadArgs {
    /// Give one of the story's params another value (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub(super) set: Vec<(String, String)>,
    /// Run an event at the end of a year, as in '50: slay(Person:12)' (repeatable)
    #[arg(long, value_name = "YEAR: EVENT(ARGS)", allow_hyphen_values = true)]
    pub(super) call: Vec<String>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

/// Why a file gave no story.
pub(super) enum Refusal {
    Unreadable(String),
    Faulty(Box<LoadError>),
}

/// Reports a faulty story's diagnostics.
impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Unreadable(message) => Failure::Error(message),
            Refusal::Faulty(error) => Failure::errors(&error.source, &error.diagnostics),
        }
    }
}

/// How many times larger than a story a save may be, with its calls.
const SAVE_SIZE: usize = 16;

/// The text of one story, of at most `limit` bytes.
pub(super) fn source(path: &Path, limit: usize) -> Result<Source, Refusal> {
    match source_or_save(path, limit)? {
        (source, None) => Ok(source),
        _ => Err(Refusal::Unreadable(format!("{} is a save, which cannot be edited", files::name(path)))),
    }
}

/// A story's text, with the save that it is in, if it is in one.
pub(super) fn source_or_save(path: &Path, limit: usize) -> Result<(Source, Option<Save>), Refusal> {
    let limit = if Save::is_save(&files::peek(path)) { limit.saturating_mul(SAVE_SIZE) } else { limit };
    let bytes = files::read(path, limit).map_err(Refusal::Unreadable)?;
    let faulty = |source, diagnostic| Refusal::Faulty(Box::new(LoadError { source, diagnostics: vec![diagnostic] }));
    // Only its name tells a save that has lost all its bytes from an empty story.
    if !Save::is_save(&bytes) && path.extension().is_none_or(|extension| extension != "moisave") {
        return Ok((Source::decode(files::name(path), &bytes).map_err(|error| faulty(error.0, error.1))?, None));
    }
    let save = Save::read(&bytes).map_err(|mut error| {
        error.0.message = format!("cannot open {}: {error}", files::name(path));
        faulty(Source::new(files::name(path), ""), *error.0)
    })?;
    Ok((save.source(), Some(save)))
}

impl LoadArgs {
    /// Loads a story or a save, and shows its warnings.
    pub(super) fn story(&self, path: &Path) -> Outcome<Story> {
        let story = self.read(path, &|_| (), |source, options| Story::load(source, &options))?;
        console::warnings(&story);
        Ok(story)
    }

    /// Reads a story or a save for `load` to load, calling `before_read` with it and with each file that it imports.
    pub(super) fn read<T>(
        &self,
        path: &Path,
        before_read: &dyn Fn(&Path),
        load: impl FnOnce(Source, LoadOptions) -> Result<T, Box<LoadError>>,
    ) -> Result<T, Refusal> {
        before_read(path);
        let limits = self.limits.get();
        let loader = FileLoader::new(path, limits.source_bytes, before_read);
        let (params, calls) = (self.set.clone(), self.call.clone());
        let (source, save) = source_or_save(path, limits.source_bytes)?;
        let (loader, save) = (Some(&loader as _), save.as_ref());
        load(source, LoadOptions { params, calls, limits, loader, save, ..LoadOptions::default() })
            .map_err(Refusal::Faulty)
    }
}
