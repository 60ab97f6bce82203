//! Saves: a world's state and log, to bytes and back, and fitted to any story. `docs/save-format.md` describes the format.

mod amended;
mod archive;
mod blocks;
mod cells;
mod deeds;
mod envelope;
mod files;
mod first;
pub(crate) mod fit;
mod format;
mod journal;
mod limits;
mod log;
mod retell;
mod rows;
mod shape;
mod state;
mod values;

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limits;
use crate::load::Loader;
use crate::source::Source;
pub(crate) use amended::{Amended, Rename};
pub(crate) use archive::Places;
pub(crate) use deeds::{Deed, Variable, resolve};
pub(crate) use files::{Recorder, Written};
pub(crate) use first::{Digest, First};
pub use fit::Adjustment;
pub(crate) use format::Contents;
pub(crate) use journal::Journal;
pub(crate) use log::Sequel;

/// A saved world, read and found whole. A clone shares it.
///
/// ```
/// use moirai::{LoadOptions, Save, Source, Story, World, WorldOptions};
///
/// let text = "entity Town {}\nevent found { create Town $t }";
/// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
/// let mut world = World::savable(&story, 42, WorldOptions::default());
/// world.run(10, &mut ())?;
/// world.call("found()", &mut ())?;
/// let bytes = world.save()?;
///
/// let story = Save::read(&bytes)?.story(&LoadOptions::default())?;
/// let world = World::restore(&story, WorldOptions::default(), &mut ())?;
/// assert!(world.year() == 10 && world.entity("Town:1").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Save(pub(crate) Stored);

#[derive(Clone)]
pub(crate) enum Stored {
    /// With its bytes.
    First(Arc<First>, Arc<[u8]>),
    Whole(Arc<Contents>),
}

/// Why a world was not saved, or a save not read. The code is `cannot-save`, `paused`, `not-a-save`, `save-truncated`,
/// `save-damaged` or `save-newer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError(pub Box<Diagnostic>);

impl SaveError {
    pub(crate) fn new(code: &'static str, message: impl Into<String>, help: &'static str) -> SaveError {
        SaveError(Diagnostic::error(code, Span::NOWHERE, message).help(help).into())
    }

    #[cold]
    pub(crate) fn damaged(why: impl std::fmt::Display) -> SaveError {
        SaveError::new("save-damaged", format!("this save is damaged: {why}"), "use another copy of it")
    }
}

impl std::fmt::Display for SaveError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for SaveError {}

impl Save {
    /// The version of the format that this release writes. It reads this one and all before.
    pub const VERSION: u32 = 2;

    /// Whether bytes that start like this are meant as a save, even a damaged one. No story starts so.
    pub fn is_save(start: &[u8]) -> bool {
        envelope::is_save(start)
    }

    /// Reads what [`World::save`](crate::World::save) gave.
    ///
    /// # Errors
    ///
    /// If the bytes are no save, or one that is truncated, damaged or from a newer release.
    pub fn read(bytes: &[u8]) -> Result<Save, SaveError> {
        Ok(Save(match envelope::open(bytes)? {
            (1, body) => Stored::First(Arc::new(First::decode(body)?), bytes.into()),
            (_, body) => Stored::Whole(Arc::new(Contents::decode(body)?)),
        }))
    }

    /// The bytes that [`read`](Save::read) takes.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Stored::First(_, bytes) => bytes.to_vec(),
            Stored::Whole(contents) => envelope::seal(contents.encode()),
        }
    }

    /// The seed that the world goes on with.
    pub fn seed(&self) -> u64 {
        match &self.0 {
            Stored::First(first, _) => first.seed,
            Stored::Whole(contents) => contents.last().seed,
        }
    }

    /// How many years the world had run.
    pub fn years(&self) -> u64 {
        match &self.0 {
            Stored::First(first, _) => first.years.unwrap_or(0),
            Stored::Whole(contents) => contents.start.map_or(0, |start| contents.last().year.abs_diff(start.year)),
        }
    }

    /// The names and values that override the story's params.
    pub fn params(&self) -> &[(String, String)] {
        &self.written().params
    }

    /// The latest story's own file. Its name is only a label: no file of a save is ever looked for on a disk.
    pub fn source(&self) -> Source {
        self.written().source()
    }

    /// The name and the text of each file of the latest story, its own first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.written().files.iter().map(|file| (&*file.name, &*file.text))
    }

    /// Whether it holds the whole past of another save, so that nothing is lost if it takes that one's place. A save of
    /// version 1 holds no past until it is [`replayed`](Save::replayed).
    pub fn carries_on(&self, older: &Save) -> bool {
        let (Stored::Whole(own), Stored::Whole(older)) = (&self.0, &older.0) else { return false };
        let telling = |it: &'_ Contents| Vec::from_iter((0..it.epochs.len()).filter(|&at| it.tells(at)));
        let (mine, theirs) = (telling(own), telling(older));
        let holds = |(&at, &other): (&usize, &usize)| {
            let (epoch, old) = (&own.epochs[at], &older.epochs[other]);
            let is_whole = match epoch.log.after(&old.log) {
                Ok(Sequel::Ends) => true,
                Ok(Sequel::GoesOn(year)) => year >= old.year,
                Ok(Sequel::Differs) | Err(_) => false,
            };
            let is_last = Some(&other) == theirs.last();
            is_whole
                && epoch.deeds.starts_with(&old.deeds)
                && epoch.amendments.starts_with(&old.amendments)
                && epoch.story.is_like(&old.story)
                && epoch.seed == old.seed
                && if is_last {
                    epoch.end() >= old.end()
                } else {
                    (epoch.end(), epoch.log.entries) == (old.end(), old.log.entries)
                }
        };
        older.start.is_none() || mine.len() >= theirs.len() && mine.iter().zip(&theirs).all(holds)
    }

    pub(crate) fn written(&self) -> &Written {
        match &self.0 {
            Stored::First(first, _) => &first.story,
            Stored::Whole(contents) => &contents.last().story,
        }
    }

    /// The dated calls that are still to come.
    pub(crate) fn planned(&self) -> &[String] {
        match &self.0 {
            Stored::First(first, _) => &first.planned,
            Stored::Whole(contents) => &contents.planned,
        }
    }

    /// The limits that its world runs under, given those of the host.
    pub(crate) fn limits(&self, given: Limits) -> Limits {
        match &self.0 {
            Stored::First(first, _) => limits::lowered(given, &first.limits),
            Stored::Whole(contents) => limits::lowered(given, &contents.limits),
        }
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Save").field(&self.written().files[0].name).field(&self.years()).finish()
    }
}

/// A save gives the files of its latest story, and no others.
impl Loader for Save {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        self.written().read(importer, path)
    }
}
