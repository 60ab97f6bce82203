//! What a game does with a world: batches, watchers, draws and saves.

mod amendments;
mod arguments;
mod campaigns;
mod days;
mod edits;
mod endless;
mod first_edition;
mod growing;
mod hostile;
mod live;
mod own_data;
mod prepared;
mod recall;
mod refusals;
mod saves;
mod slices;

use moirai::{Batch, LoadOptions, Loader, Save, Source, Story, World, WorldOptions};

const KEPT: WorldOptions = WorldOptions { keep_history: true, profile: None };
const UNKEPT: WorldOptions = WorldOptions { keep_history: false, profile: None };

struct Names;

impl Loader for Names {
    fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        Ok((path.into(), include_bytes!("world/names.moi").into()))
    }
}

fn port_with(options: LoadOptions) -> Story {
    let source = Source::new("port.moi", include_str!("world/port.moi"));
    Story::load(source, &LoadOptions { loader: Some(&Names), ..options }).unwrap_or_else(|error| panic!("{error}"))
}

fn port() -> Story {
    port_with(LoadOptions::default())
}

fn lines(batch: &Batch) -> Vec<String> {
    batch.records().map(|record| format!("{} {record}", record.id())).collect()
}

/// Every property of every entity.
fn state(world: &World) -> Vec<String> {
    let entities = world.story().types().flat_map(|ty| world.entities(ty).map(move |entity| (ty, entity)));
    let values = |(ty, entity): (moirai::EntityType, _)| {
        format!("{entity} {:?}", Vec::from_iter(ty.properties().map(|property| world.get(&entity, property))))
    };
    entities.map(values).collect()
}

fn restore(bytes: &[u8], options: WorldOptions) -> World {
    let story = Save::read(bytes).unwrap().story(&LoadOptions::default()).unwrap();
    World::restore(&story, options, &mut ()).unwrap()
}

fn load(text: &str) -> Story {
    Story::load(Source::new("tale.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// A world after more years, by way of its bytes.
fn go_on(story: &Story, seed: u64, years: u64) -> Save {
    let mut world = World::savable(story, seed, KEPT);
    world.run(years, &mut ()).unwrap_or_else(|halt| panic!("{halt}"));
    Save::read(&world.save().unwrap()).unwrap()
}

fn revise(save: &Save, text: &str) -> Result<Story, Box<moirai::LoadError>> {
    save.revise(Source::new("tale.moi", text), &LoadOptions::default())
}

fn open(save: &Save) -> World {
    restore(&save.to_bytes(), KEPT)
}

fn chronicle(world: &moirai::History) -> Vec<String> {
    world.records().map(|record| record.to_string()).collect()
}

fn ask(world: &mut moirai::History, query: &str) -> String {
    let answer = world.query(query).unwrap_or_else(|error| panic!("{error}"));
    world.print(&answer.value())
}
