//! Reading worlds through the library.

mod calls;
mod chronicle;
mod family;
mod index;
mod past;
mod query;
mod schema;
mod search;
mod tales;
mod why;

use moirai::{LoadOptions, Source, Story, World, WorldOptions};

const SKERRIES: &str = include_str!("../../stories/skerries.moi");
const VALLEY: &str = include_str!("../../benches/worlds/valley.moi");

#[track_caller]
fn load(text: &str) -> Story {
    Story::load(Source::new("tale.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// A world that has run, and kept its history.
#[track_caller]
fn lived(text: &str, years: u64) -> World {
    let mut world = World::new(&load(text), 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(years, &mut ()).unwrap();
    world
}
