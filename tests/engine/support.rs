//! Loading and running stories, for all the tests here.

use moirai::{Entry, Halt, Host, LoadOptions, Loader, Record, Source, Story, World, WorldOptions};
use std::ops::ControlFlow;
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

/// Files to import, each with its name.
#[derive(Default)]
pub(crate) struct Files(pub Vec<(String, String)>);

impl Files {
    pub(crate) fn of(files: &[(&str, &str)]) -> Files {
        Files(files.iter().map(|&(name, text)| (name.into(), text.into())).collect())
    }
}

impl Loader for Files {
    fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let (name, text) = self.0.iter().find(|file| file.0 == path).ok_or("there is no such file")?;
        Ok((name.clone(), text.clone().into()))
    }
}

pub(crate) fn load(text: &str) -> Story {
    load_with(text, &LoadOptions::default())
}

/// The text of one of `benches/worlds`.
pub(crate) fn bench(name: &str) -> String {
    std::fs::read_to_string(project(&format!("benches/worlds/{name}.moi"))).unwrap().replace("\r\n", "\n")
}

/// Replaces a passage, which must be there.
pub(crate) fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "`{from}` is not in the story");
    text.replace(from, to)
}

/// A world that has run, and kept its history.
pub(crate) fn run(story: &Story, seed: u64, years: u64) -> World {
    let mut world = World::new(story, seed, KEEP);
    world.run(years, &mut ()).unwrap_or_else(|halt| panic!("{}", explain(story, &halt)));
    world
}

/// A host that keeps what it reads from each record.
pub(crate) struct Listener<T>(pub fn(&Record) -> T, pub Vec<T>);

impl<T> Host for Listener<T> {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.1.push(self.0(record));
        ControlFlow::Continue(())
    }
}

/// Something of each record, as a run that keeps no history makes it.
pub(crate) fn stream<T>(story: &Story, seed: u64, years: u64, read: fn(&Record) -> T) -> Vec<T> {
    let mut listener = Listener(read, vec![]);
    let ended = World::new(story, seed, WorldOptions::default()).run(years, &mut listener);
    ended.unwrap_or_else(|halt| panic!("{}", explain(story, &halt)));
    listener.1
}

pub(crate) fn lines(world: &World) -> Vec<String> {
    world.records().map(|record| record.to_string()).collect()
}

/// All that a record tells.
pub(crate) fn describe(record: &Record) -> String {
    let (tags, links, entities): (Vec<_>, _, _) = (record.tags().collect(), record.links(), record.entities());
    let (id, rule, weight, secret) = (record.id(), record.rule(), record.weight(), record.is_secret());
    format!("{id} {record} {rule} {weight} {secret} {tags:?} {links:?} {entities:?}")
}

#[track_caller]
pub(crate) fn assert_same(a: &[String], b: &[String]) {
    assert!(!a.is_empty(), "there is nothing to compare");
    if let Some(difference) = difference(a, b) {
        panic!("the histories part {difference}");
    }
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
