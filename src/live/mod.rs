//! The world that a host holds: running it, calling into it, hearing of it, saving it and taking it up again.

mod again;
mod amend;
mod arguments;
mod batch;
mod calls;
mod digest;
mod draw;
mod draws;
mod edits;
mod forget;
mod prepared;
mod replay;
mod resume;
mod saving;
mod slices;
mod watch;
mod waypoints;
mod world;

pub(crate) use again::Stretch;
pub use amend::Amendment;
pub use batch::{Batch, Cancel, Gathered, GatheredLink};
pub use draws::{DrawOptions, Draws};
pub use prepared::{Called, PreparedCall, PreparedDraw, PreparedQuery};
pub use watch::{News, Watcher};
pub use world::{World, WorldOptions};

use crate::story::Story;
use crate::syntax::push_escaped;
use crate::words::Rng;

/// The seed that a text stands for: a 64-bit number, or any word. Blank text is none.
///
/// ```
/// assert_eq!(moirai::seed("-1"), Some(u64::MAX));
/// assert_ne!(moirai::seed("dragon"), moirai::seed("Dragon"));
/// ```
pub fn seed(text: &str) -> Option<u64> {
    let text = Some(text.trim()).filter(|text| !text.is_empty())?;
    Some(text.parse().or_else(|_| text.parse().map(i64::cast_unsigned)).unwrap_or_else(|_| Rng::label(text)))
}

/// A text as a string in a call or a query, where it stays text whatever it holds. A carriage return becomes a
/// line feed.
///
/// ```
/// assert_eq!(moirai::quote("Ada's {hat}"), r"'Ada\'s {{hat}}'");
/// ```
pub fn quote(text: &str) -> String {
    let mut quoted = String::from("'");
    text.replace("\r\n", "\n").replace('\r', "\n").chars().for_each(|c| push_escaped(c, '\'', &mut quoted));
    quoted + "'"
}

// A game may share a story between threads, and move all else to the one that runs the world.
const _: fn() = || {
    fn moves<T: Send>() {}
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Story, crate::Query, crate::Save, Cancel)>();
    is_shared::<(PreparedCall, PreparedQuery, PreparedDraw)>();
    moves::<(World, Batch, Watcher)>();
};
