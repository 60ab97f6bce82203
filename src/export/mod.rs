//! A world in other programs' formats. Nothing here touches a file: a host gives a writer, a [`Folder`] or a database.
//!
//! ```
//! use moirai::export::{Export, ExportOptions};
//! use moirai::{LoadOptions, Source, Story, World, WorldOptions};
//!
//! let text = "@start event dawn { record('The sun rises')\n record('It is a forgery', 1, 'secret') }";
//! let story = Story::load(Source::new("dawn.moi", text), &LoadOptions::default())?;
//! let mut world = World::new(&story, 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
//! world.run(1, &mut ())?;
//! let export = Export::new(&world, ExportOptions::default(), |_| true);
//! let mut chronicle = vec![];
//! export.markdown(&mut chronicle)?;
//! let chronicle = String::from_utf8(chronicle)?;
//! assert!(chronicle.contains("The sun rises.") && !chronicle.contains("forgery"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annals;
mod blurbs;
mod dot;
mod families;
mod gazetteer;
mod gedcom;
mod html;
mod json;
mod ledger;
pub(crate) mod maps;
mod markdown;
mod names;
#[cfg(feature = "cli")]
mod sqlite;
mod tales;
mod text;
mod vault;
mod view;
mod wiki;

use std::cell::{OnceCell, RefCell};
use std::io;

pub use maps::check_map;
pub use names::fold as folded_path;
pub use view::Withheld;

use crate::chart::Colouring;
use crate::diagnostic::Diagnostic;
use crate::history::{Displays, Entity, History, Record, Roster};

/// The version of the JSON and SQLite schemas. It rises when a name is removed or changes its meaning.
pub const SCHEMA_VERSION: u32 = 1;

/// What to export.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// What the world is called. If it is empty, the story's `@title` says.
    pub title: String,
    /// The seed that made it, for whoever wants to make it again. It is given only with the secrets, which it tells.
    pub seed: u64,
    /// Includes what is secret, and the names of rules.
    pub secrets: bool,
    /// If there are any, family trees hold only their kin.
    pub focus: Vec<Entity>,
}

/// A world as its readers may see it. Each format is a method.
pub struct Export<'w> {
    world: &'w History,
    options: ExportOptions,
    /// By the index of the type. A hidden one has none.
    kinds: Vec<Option<view::Kind<'w>>>,
    roster: Roster,
    /// What its maps are coloured by.
    colouring: Option<Colouring>,
    /// By the id of the record, less 1.
    standings: Vec<view::Standing>,
    /// It holds a copy of the world, so it is made only if it is needed.
    displays: RefCell<Option<Displays>>,
    display_fault: OnceCell<Diagnostic>,
}

impl<'w> Export<'w> {
    /// Prepares to export a world that has kept its history, with the records that `keep` accepts.
    pub fn new(world: &'w History, options: ExportOptions, keep: impl FnMut(&Record) -> bool) -> Export<'w> {
        let kinds = world.story().types().map(|ty| view::Kind::new(ty, options.secrets)).collect();
        let standings = view::standings(world, options.secrets, keep);
        let roster = if options.secrets { Roster::default() } else { world.roster() };
        let colouring = Colouring::usual(&world.story.0.program.schema);
        let (displays, display_fault) = Default::default();
        let mut export = Export { world, options, kinds, roster, colouring, standings, displays, display_fault };
        if export.options.title.is_empty() {
            export.options.title = export.own_title().unwrap_or_default();
        }
        export
    }

    /// Gives the world that title, unless the options or the story have given it one.
    pub fn or_titled(mut self, title: String) -> Self {
        if self.options.title.is_empty() {
            self.options.title = title;
        }
        self
    }

    /// The first fault that a `@display`, a `@summary`, the `@title` or a tale has met. What was written does without it.
    pub fn display_fault(&self) -> Option<&Diagnostic> {
        self.display_fault.get()
    }
}

/// Where an export of many files goes.
pub trait Folder {
    /// Takes a whole file. The path is relative, has `/` between its parts, and is safe on every system. No two paths
    /// are the same, even where case is ignored.
    fn write(&mut self, path: &str, text: &str) -> io::Result<()>;

    /// Whether somebody else's file is at a path, by [`folded_path`]. A vault then gives its note another name.
    fn is_taken(&self, _path: &str) -> bool {
        false
    }
}
