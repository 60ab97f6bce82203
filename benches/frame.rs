//! What a game asks of a world within a frame, after 500 years of `realm` and of `nation` with 100,000 people.
#![allow(clippy::disallowed_methods, reason = "it reads the stories' files")]

use std::path::Path;
use std::time::Duration;

use criterion::Criterion;
use moirai::{Entity, LoadOptions, Loader, Source, Story, Value, World, WorldOptions};

/// The event and the query do next to nothing, so their times are the cost of asking.
const GAME: &str = "
entity Guest { prop gifts: number }
table Welcome { 'Welcome, {$who}, to {$g} and its {$g.gifts} gifts' }
event arrive($name: string) { create Guest $g: $name }
event give($g: Guest, $n: number) { set $g.gifts = $g.gifts + $n }
event visit($p: Person) { record('{$p} has a visitor') }
";

struct Disk;

impl Loader for Disk {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let path = Path::new(importer).with_file_name(path);
        Ok((path.display().to_string(), std::fs::read(&path).map_err(|error| error.to_string())?))
    }
}

fn frame(criterion: &mut Criterion, name: &str, params: &[(&str, &str)]) {
    let path = format!("{}/stories/{name}.moi", env!("CARGO_MANIFEST_DIR"));
    let source = Source::new(&*path, std::fs::read_to_string(&path).unwrap() + GAME);
    let params = params.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let story = Story::load(source, &LoadOptions { params, loader: Some(&Disk), ..Default::default() }).unwrap();
    let mut world = World::savable(&story, 42, WorldOptions::default());
    world.run(500, &mut ()).unwrap();
    world.call("arrive('Quentin Guest')", &mut ()).unwrap();

    let guest = Value::Entity(world.entity("Guest:1").unwrap());
    let [give, visit] = ["give", "visit"].map(|event| story.prepare_call(event).unwrap());
    let gifts = story.prepare_query("$g.gifts + $n", &[("g", "Guest"), ("n", "number")]).unwrap();
    let welcome = story.prepare_draw("Welcome", &[("g", "Guest"), ("who", "string")]).unwrap();
    let (gift, greeting) = ([guest.clone(), Value::Number(1)], [guest, Value::Text("Tom")]);
    let people: Vec<Entity> = world.entities(story.entity_type("Person").unwrap()).collect();
    let mut people = people.iter().rev().cycle();
    let mut deed = |world: &mut World| {
        let person = people.next().unwrap();
        world.call_with(&visit, &[Value::Entity(person.clone())], &mut ()).unwrap();
        person
    };

    let mut group = criterion.benchmark_group(name);
    let mut time = |name: &str, work: &mut dyn FnMut(&mut World)| {
        // An index is built when it is first asked, and that is no part of a steady frame.
        (0..6).for_each(|_| work(&mut world));
        group.bench_function(name, |bencher| bencher.iter(|| work(&mut world)));
    };
    time("records after a deed", &mut |world| {
        let person = deed(world);
        assert!(world.records_of(person).count() > 0);
    });
    let mut past = 0;
    time("causes after a deed", &mut |world| {
        deed(world);
        past = past % 100 + 1;
        assert!(world.why_record(past, 12).is_some());
    });
    time("prepared query", &mut |world| _ = world.ask_with(&gifts, &gift, &mut ()).unwrap());
    time("query as text", &mut |world| _ = world.query("Guest:1.gifts + 1").unwrap());
    time("call as text", &mut |world| world.call("give(Guest:1, 1)", &mut ()).unwrap());
    time("call as text, by name", &mut |world| world.call("give('Quentin Guest', 1)", &mut ()).unwrap());
    time("prepared call", &mut |world| _ = world.call_with(&give, &gift, &mut ()).unwrap());
    time("prepared draw after a call", &mut |world| {
        world.call_with(&give, &gift, &mut ()).unwrap();
        world.draw_with(&welcome, &greeting, &mut ()).unwrap();
    });
    time("draw as text after a call", &mut |world| {
        world.call_with(&give, &gift, &mut ()).unwrap();
        world.draw("Welcome", &[("g", "Guest:1"), ("who", "a stranger")], &mut ()).unwrap();
    });
    group.finish();
}

fn main() {
    // Every call stays in the history, so these are short.
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(50));
    let mut criterion = criterion.measurement_time(Duration::from_millis(300)).configure_from_args();
    frame(&mut criterion, "realm", &[]);
    frame(&mut criterion, "nation", &[("people", "100000")]);
    criterion.final_summary();
}
