//! From a path to a loaded story.

use std::path::Path;

use clap::Args;
use moirai::{LoadError, LoadOptions, Source};

use super::failure::Failure;
use super::files;
use super::imports::FileLoader;
use super::options::{LimitArgs, assignment};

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

/// The text of one file, of at most `limit` bytes.
pub(super) fn source(path: &Path, limit: usize) -> Result<Source, Refusal> {
    let bytes = files::read(path, limit).map_err(Refusal::Unreadable)?;
    Source::decode(files::name(path), &bytes).map_err(|error| {
        let (source, diagnostic) = *error;
        Refusal::Faulty(Box::new(LoadError { source, diagnostics: vec![diagnostic] }))
    })
}

impl LoadArgs {
    /// Reads a story's file for `load` to load, calling `before_read` with it and with each file that it imports.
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
        let options = LoadOptions { params, calls, limits, loader: Some(&loader), ..LoadOptions::default() };
        load(source(path, limits.source_bytes)?, options).map_err(Refusal::Faulty)
    }
}
