//! What a game asks of a world within a frame, after 500 years of `realm` and of `nation` with 100,000 people.
//!
//! It prints each world, work and time in microseconds. `bindings/frame` sets the other hosts' times beside them.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "it reads the stories' files, and a clock")]

use std::path::Path;

use moirai::{Batch, LoadOptions, Loader, Source, Story, Value, World, WorldOptions};

const STEPS: u64 = 2000;
const SIDE: i64 = 256;

struct Disk;

impl Loader for Disk {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let path = Path::new(importer).with_file_name(path);
        Ok((path.display().to_string(), std::fs::read(&path).map_err(|error| error.to_string())?))
    }
}

/// This thread's processor time, so that a slice is not charged for other programs.
#[cfg(unix)]
fn micros() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only that.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 * 1e6 + now.tv_nsec as f64 / 1e3
}

#[cfg(not(unix))]
fn micros() -> f64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1e6
}

fn frame(name: &str, params: &[(&str, &str)]) {
    let path = format!("{}/stories/{name}.moi", env!("CARGO_MANIFEST_DIR"));
    let source = Source::new(&*path, std::fs::read_to_string(&path).unwrap() + include_str!("frame.moi"));
    let params = params.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let story = Story::load(source, &LoadOptions { params, loader: Some(&Disk), ..Default::default() }).unwrap();
    let (mut world, mut batch) = (World::savable(&story, 42, WorldOptions::default()), Batch::new(&story));
    world.run(450, &mut batch).unwrap();
    world.queue_years(50);
    let mut slices = vec![];
    while world.is_paused() {
        let begun = micros();
        world.run_slice(STEPS, &mut batch).unwrap();
        slices.push(micros() - begun);
    }
    slices.sort_by(f64::total_cmp);
    println!("{name}\tslice, 99 in 100\t{:.2}", slices[slices.len() * 99 / 100]);
    println!("{name}\tslice, longest\t{:.2}", slices[slices.len() - 1]);
    world.call("arrive('Quentin Guest')", &mut ()).unwrap();

    let (guest, person) = (Value::Entity(world.entity("Guest:1").unwrap()), story.entity_type("Person").unwrap());
    let [give, visit] = ["give", "visit"].map(|event| story.prepare_call(event).unwrap());
    let gifts = story.prepare_query("$g.gifts + $n", &[("g", "Guest"), ("n", "number")]).unwrap();
    let welcome = story.prepare_draw("Welcome", &[("g", "Guest"), ("who", "string")]).unwrap();
    let (gift, greeting) = ([guest.clone(), Value::Number(1)], [guest, Value::Text("Tom")]);
    let (people, records) = (world.entities(person).len() as u64, batch.records().len() as u64);
    let deed = |world: &mut World, at: u64| {
        let person = person.entity((1 + at * 7919 % people) as u32);
        world.call_with(&visit, &[Value::Entity(person.clone())], &mut ()).unwrap();
        person
    };
    let tile = |at: i64| {
        [Value::Number(at % SIDE), Value::Number(at / SIDE), Value::Float(at as f64 / 7.0), Value::Bool(at % 3 == 0)]
    };
    let tiles = Vec::from_iter((0..SIDE * SIDE).flat_map(tile));

    // The first rounds build the indexes, which is no part of a steady frame. It gives the median of nine.
    let mut time = |work_name: &str, count: u64, work: &mut dyn FnMut(&mut World, u64)| {
        let mut rounds = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|round| {
            let begun = micros();
            (0..count).for_each(|at| work(&mut world, round * count + at));
            (micros() - begun) / count as f64
        });
        rounds.sort_by(f64::total_cmp);
        println!("{name}\t{work_name}\t{:.2}", rounds[4]);
    };
    time("records after a deed", 200, &mut |world, at| {
        let person = deed(world, at);
        assert!(world.records_of(&person).count() > 0);
    });
    time("causes after a deed", 200, &mut |world, at| {
        deed(world, at);
        assert!(!world.why_record(1 + at * 7919 % records, 12).unwrap().lines().is_empty());
    });
    time("prepared query", 10_000, &mut |world, _| _ = world.ask_with(&gifts, &gift, &mut ()).unwrap());
    time("prepared call", 10_000, &mut |world, _| _ = world.call_with(&give, &gift, &mut ()).unwrap());
    time("query as text", 500, &mut |world, _| _ = world.query("Guest:1.gifts + 1").unwrap());
    time("call as text", 500, &mut |world, _| world.call("give(Guest:1, 1)", &mut ()).unwrap());
    time("draw after a call", 5000, &mut |world, _| {
        world.call_with(&give, &gift, &mut ()).unwrap();
        world.draw_with(&welcome, &greeting, &mut ()).unwrap();
    });
    time("map of 256 by 256", 1, &mut |world, _| {
        world.create("Tile", (SIDE * SIDE) as usize, &["x", "y", "height", "wet"], &tiles, &mut ()).unwrap();
    });
}

fn main() {
    frame("realm", &[]);
    frame("nation", &[("people", "100000")]);
}
