//! From a path to a loaded story.

use std::path::{Path, PathBuf};

use clap::Args;
use moirai::{Limits, LoadError, LoadOptions, Save, Source, Story};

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
    pub(super) resume: ResumeArgs,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(Args)]
#[command(next_help_heading = "For a save")]
pub(super) struct ResumeArgs {
    /// Go on under this story from the saved year. The past stays as it is
    #[arg(long = "story", value_name = "FILE")]
    pub(super) revision: Option<PathBuf>,
    /// First go back to the end of this year, with the story, seed and params of that time
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    rewind: Option<i64>,
    /// Let go of this rule's pending blocks, if the story has no code for them (repeatable)
    #[arg(long, value_name = "RULE")]
    pub(super) drop_pending: Vec<String>,
}

/// Why a file gave no story.
pub(super) enum Refusal {
    Unreadable(String),
    Faulty(Box<LoadError>),
    /// This option needs a save.
    NoSave(&'static str, String),
}

impl From<Box<LoadError>> for Refusal {
    fn from(error: Box<LoadError>) -> Refusal {
        Refusal::Faulty(error)
    }
}

impl From<Box<LoadError>> for Failure {
    fn from(error: Box<LoadError>) -> Failure {
        Failure::errors(&error.source, &error.diagnostics)
    }
}

/// Reports a faulty story's diagnostics.
impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Unreadable(message) => Failure::Error(message),
            Refusal::Faulty(error) => error.into(),
            Refusal::NoSave(option, name) => Failure::WrongCall(format!("{option} needs a save, which {name} is not")),
        }
    }
}

/// The text of one story, of at most `limit` bytes.
pub(super) fn source(path: &Path, limit: usize) -> Result<Source, Refusal> {
    match source_or_save(path, limit)? {
        (source, None) => Ok(source),
        _ => Err(Refusal::Unreadable(format!("{} is a save, which cannot be edited", files::name(path)))),
    }
}

/// A story's text, with the save that it is in, if it is in one.
pub(super) fn source_or_save(path: &Path, limit: usize) -> Result<(Source, Option<Save>), Refusal> {
    // No world takes less memory than its save.
    let most = usize::try_from(Limits::default().memory_bytes).unwrap_or(usize::MAX);
    let limit = if Save::is_save(&files::peek(path)) { most.max(limit) } else { limit };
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

/// A file that must be a save, since this option is given.
pub(super) fn save(path: &Path, limits: Limits, option: &'static str) -> Result<Save, Refusal> {
    source_or_save(path, limits.source_bytes)?.1.ok_or_else(|| Refusal::NoSave(option, files::name(path)))
}

impl LoadArgs {
    /// Loads a story or a save, and shows its warnings.
    pub(super) fn story(&self, path: &Path) -> Outcome<Story> {
        let story = self.read(path, &|_| (), false)?;
        console::warnings(&story);
        Ok(story)
    }

    /// Loads a story or a save, calling `before_read` with each file that it takes.
    pub(super) fn read(&self, path: &Path, before_read: &dyn Fn(&Path), examine_picks: bool) -> Result<Story, Refusal> {
        before_read(path);
        let (source, save) = self.open(path)?;
        let revision = self.resume.revision.as_deref().inspect(|path| before_read(path));
        let options = |loader| LoadOptions { examine_picks, ..self.options(loader) };
        let loader = FileLoader::new(revision.unwrap_or(path), self.limits.get().source_bytes, before_read);
        let story = match (save, revision) {
            (None, _) => Story::load(source, &options(&loader))?,
            (Some(save), None) => save.story(&options(&loader)).map_err(|mut error| {
                for call in error.diagnostics.iter_mut().filter(|it| it.code == "bad-call") {
                    call.notes.push("a save runs the story that it holds; give an edited one with `--story`".into());
                }
                error
            })?,
            (Some(save), Some(path)) => {
                save.revise(self::source(path, self.limits.get().source_bytes)?, &options(&loader))?
            }
        };
        story
            .adjustments()
            .iter()
            .filter(|it| matches!(it.change, "dropped" | "missed"))
            .for_each(|it| console::warning(&it.message));
        Ok(story)
    }

    /// Loads a story for the world in a save.
    pub(super) fn against(&self, path: &Path, save: &Save) -> Result<Story, Refusal> {
        let limit = self.limits.get().source_bytes;
        Ok(save.revise(source(path, limit)?, &self.options(&FileLoader::new(path, limit, &|_| ())))?)
    }

    /// A story's text, or a save that has been rewound if that is asked for.
    pub(super) fn open(&self, path: &Path) -> Result<(Source, Option<Save>), Refusal> {
        let (limits, ResumeArgs { revision, rewind, drop_pending }) = (self.limits.get(), &self.resume);
        let given = [
            ("--story", revision.is_some()),
            ("--rewind", rewind.is_some()),
            ("--drop-pending", !drop_pending.is_empty()),
        ];
        let Some((option, _)) = given.into_iter().find(|(_, is_given)| *is_given) else {
            return source_or_save(path, limits.source_bytes);
        };
        let save = save(path, limits, option)?;
        let save = rewind.map_or(Ok(save.clone()), |year| save.rewind(year, limits, &mut ()))?;
        Ok((save.source(), Some(save)))
    }

    pub(super) fn options<'a>(&self, loader: &'a FileLoader) -> LoadOptions<'a> {
        let (params, calls, drop_pending) = (self.set.clone(), self.call.clone(), self.resume.drop_pending.clone());
        LoadOptions {
            params,
            calls,
            drop_pending,
            limits: self.limits.get(),
            loader: Some(loader),
            ..LoadOptions::default()
        }
    }
}

/// Loads a story or a save for a host that shows its errors itself.
pub(crate) fn load_quietly(path: &Path, params: Vec<(String, String)>) -> Result<Story, String> {
    let limit = Limits::default().source_bytes;
    let loader = FileLoader::new(path, limit, &|_| ());
    let options = LoadOptions { params, loader: Some(&loader), ..LoadOptions::default() };
    let loaded = source_or_save(path, limit).and_then(|(source, save)| {
        Ok(save.map_or_else(|| Story::load(source, &options), |save| save.story(&options))?)
    });
    loaded.map_err(|refusal| match refusal {
        Refusal::Faulty(error) => error.to_string(),
        Refusal::Unreadable(message) | Refusal::NoSave(_, message) => message,
    })
}
