//! Loading and running stories, for all the tests here.

use moirai::{Entry, Halt, LoadOptions, Source, Story, World, WorldOptions};
use std::path::{Path, PathBuf};

pub(crate) const KEEP: WorldOptions = WorldOptions { keep_history: true, profile: None };

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A number from the environment, with which a test runs longer.
pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

pub(crate) fn load_with(text: &str, options: &LoadOptions) -> Story {
    Story::load(Source::new("story.moi", text), options).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn explain(story: &Story, halt: &Halt) -> String {
    match halt {
        Halt::Fault(fault) => fault.render(story.source(), false),
        Halt::Cancelled => halt.to_string(),
    }
}

/// The whole history, an entry a line.
pub(crate) fn ledger(world: &World) -> Vec<String> {
    let line = |(id, entry)| match entry {
        Entry::Created(entity) => format!("{id} {entity}"),
        Entry::Changed(entity, prop, value) => format!("{id} {entity}.{prop} = {value:?}"),
        Entry::Record(record) => format!("{id} {record} {:?}", record.entities()),
        entry => format!("{id} {entry:?}"),
    };
    world.history().map(line).collect()
}

/// Where two histories part, if they do.
pub(crate) fn difference(a: &[String], b: &[String]) -> Option<String> {
    let at = (0..a.len().max(b.len())).find(|&at| a.get(at) != b.get(at))?;
    Some(format!("after {:#?}\none has   {:?}\nthe other {:?}", &a[at.saturating_sub(3)..at], a.get(at), b.get(at)))
}
