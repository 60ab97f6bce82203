//! Saves. A save holds what decides a world and nothing of how the engine stores it: the story's files, the params,
//! the seed, the years and what the host did. Restoring runs those again, and checks that the same world came out.

mod deeds;
mod digest;
mod envelope;
mod files;
mod replay;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::World;
use crate::limits::Limits;
use crate::source::Source;
use crate::story::{LoadOptions, Story};
pub(crate) use deeds::{Deed, Variable};
pub(crate) use files::{Import, Recorder};
pub(crate) use replay::Journal;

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
#[derive(Clone, Debug)]
pub struct Save(Arc<Contents>);

/// Why a world was not saved, or a save not read. The code is `cannot-save`, `not-a-save`, `save-truncated`,
/// `save-damaged` or `save-newer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SaveError(pub Box<Diagnostic>);

impl SaveError {
    fn new(code: &'static str, message: impl Into<String>, help: &'static str) -> SaveError {
        SaveError(Diagnostic::error(code, Span::NOWHERE, message).help(help).into())
    }

    fn damaged(why: impl std::fmt::Display) -> SaveError {
        SaveError::new("save-damaged", format!("this save is damaged: {why}"), "use another copy of it")
    }
}

impl std::fmt::Display for SaveError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for SaveError {}

/// Version 1 of the format. Every later release must read it, so no field may change its name or its meaning.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    /// The release that wrote it.
    release: String,
    seed: u64,
    /// None if not even the start had run.
    years: Option<u64>,
    params: Vec<(String, String)>,
    /// Those that were not the defaults.
    limits: BTreeMap<String, u64>,
    digest: digest::Digest,
    deeds: Vec<Deed>,
    /// By table: how often the host has drawn from it.
    draws: BTreeMap<String, u64>,
    /// The dated calls that are still to come.
    planned: Vec<String>,
    /// The story's own first.
    files: Vec<files::File>,
}

impl Save {
    /// The version of the format that this release writes. It reads this one and all before.
    pub const VERSION: u32 = 1;

    /// Whether bytes that start like this are meant as a save, even a damaged one. No story starts so.
    pub fn is_save(start: &[u8]) -> bool {
        envelope::is_save(start)
    }

    /// Reads what [`World::save`] gave.
    ///
    /// # Errors
    ///
    /// If the bytes are no save, or one that is truncated, damaged or from a newer release.
    pub fn read(bytes: &[u8]) -> Result<Save, SaveError> {
        let contents: Contents = serde_json::from_slice(envelope::open(bytes)?).map_err(SaveError::damaged)?;
        if contents.files.is_empty() {
            return Err(SaveError::damaged("it holds no story"));
        } else if contents.years.is_none() && !contents.deeds.is_empty() {
            return Err(SaveError::damaged("it holds calls or draws, and no start"));
        }
        Ok(Save(Arc::new(contents)))
    }

    /// The seed of the world.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// How many years the world had run.
    pub fn years(&self) -> u64 {
        self.0.years.unwrap_or(0)
    }

    /// The names and values that overrode the story's params.
    pub fn params(&self) -> &[(String, String)] {
        &self.0.params
    }

    /// The story's own file. Its name is only a label: no file of a save is ever looked for on a disk.
    pub fn source(&self) -> Source {
        Source::new(&*self.0.files[0].name, &*self.0.files[0].text)
    }

    /// Loads the story as it was saved, for [`World::restore`]. See [`LoadOptions::save`] for what the options do.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the options, or with the story under their limits.
    pub fn story(&self, options: &LoadOptions) -> Result<Story, Box<LoadError>> {
        Story::load(self.source(), &LoadOptions { save: Some(self), ..options.clone() })
    }

    /// Whether it has a file of this name and, but for line ends, this text.
    pub(crate) fn holds(&self, name: &str, text: &str) -> bool {
        self.0.files.iter().any(|file| file.name == name && file.text.lines().eq(text.lines()))
    }

    pub(crate) fn plans(&self, call: &str) -> bool {
        self.0.planned.iter().any(|planned| planned == call)
    }

    /// The options under which its story is loaded.
    pub(crate) fn options<'a>(&'a self, given: &LoadOptions<'a>) -> Result<LoadOptions<'a>, Box<LoadError>> {
        if !given.params.is_empty() {
            let error = Diagnostic::error("bad-override", Span::NOWHERE, "a save's params cannot be changed");
            let diagnostics = vec![error.help("other params make another world: start it from the story")];
            return Err(Box::new(LoadError { source: self.source(), diagnostics }));
        }
        // A save may come from anyone, so it can lower a limit and never raise one.
        let mut limits = given.limits;
        for ((name, own, set), (_, default, _)) in named(given.limits).into_iter().zip(named(Limits::default())) {
            if let Some(&saved) = self.0.limits.get(name).filter(|&&saved| own == default && saved < own) {
                set(&mut limits, saved);
            }
        }
        let calls = self.0.planned.iter().chain(&given.calls).cloned().collect();
        Ok(LoadOptions { params: self.0.params.clone(), limits, loader: Some(self), calls, ..*given })
    }
}

/// A limit's name in a save, its value, and how to lower it.
type Limit = (&'static str, u64, fn(&mut Limits, u64));

/// The limits of a run. Those of a load have done their work by the time that there is a world.
fn named(limits: Limits) -> [Limit; 5] {
    [
        ("call_depth", limits.call_depth as u64, |limits, to| limits.call_depth = to as usize),
        ("cascade_depth", limits.cascade_depth.into(), |limits, to| limits.cascade_depth = to as u32),
        ("steps", limits.steps, |limits, to| limits.steps = to),
        ("text_bytes", limits.text_bytes as u64, |limits, to| limits.text_bytes = to as usize),
        ("memory_bytes", limits.memory_bytes, |limits, to| limits.memory_bytes = to),
    ]
}

impl Story {
    /// The save that it was loaded from.
    pub fn saved(&self) -> Option<&Save> {
        self.1.origin.save.as_ref()
    }
}

impl World {
    /// The world as bytes for [`Save::read`]. It takes one pass over the entities, and changes nothing.
    ///
    /// # Errors
    ///
    /// If a fault or the host has stopped the world, which leaves it in the middle of a year. Also if it is neither
    /// [`savable`](World::savable) nor keeps its history, or has not yet reached the end of the save that it replays.
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        let refuse =
            |why: &str, help| SaveError::new("cannot-save", format!("this world cannot be saved: {why}"), help);
        if self.is_halted() {
            return Err(refuse("it has stopped, and cannot go on", "restore its last save"));
        } else if self.journal.is_replaying() {
            return Err(refuse("it has not reached the year of its own save", "run it that far first"));
        }
        let unsavable = || refuse("it has kept no digest of its records", "make it with `World::savable`");
        let (story, journal) = (&*self.story.0, &self.journal);
        let changed = named(story.limits).into_iter().zip(named(Limits::default())).filter(|(a, b)| a.1 != b.1);
        let contents = Contents {
            release: env!("CARGO_PKG_VERSION").into(),
            seed: journal.seed,
            years: self.has_started().then_some(self.machine.years),
            params: self.story.1.origin.params.clone(),
            limits: changed.map(|((name, value, _), _)| (name.to_owned(), value)).collect(),
            digest: digest::Digest::of(self).ok_or_else(unsavable)?,
            deeds: journal.deeds.clone(),
            draws: journal.draws.clone(),
            planned: self.calls_to_come().collect(),
            files: files::of(&story.source, &self.story.1.origin.imports),
        };
        Ok(envelope::seal(&serde_json::to_vec(&contents).expect("every key is a string")))
    }
}
