//! Loading stories, and running the worlds in `worlds/` with their history kept and their records turned into text.

#[path = "support/long_story.rs"]
mod long_story;
#[path = "../tests/support/printer.rs"]
mod printer;

use criterion::{BenchmarkId, Criterion, Throughput};
use long_story::long_story;
use moirai::{LoadOptions, Source, Story, World, WorldOptions};
use printer::Printer;

macro_rules! worlds {
    ($($name:literal $years:literal,)*) => { [$(($name, include_str!(concat!("worlds/", $name, ".moi")), $years)),*] };
}

/// Each with its text and its years.
const WORLDS: [(&str, &str, u64); 12] = worlds! {
    "valley" 1000,
    "market" 100,
    "continent" 100,
    "wide" 20_000,
    "ages" 100,
    "realms" 200,
    "guilds" 100,
    "census" 100,
    "graves" 1000,
    "duels" 1000,
    "annals" 1000,
    "beacons" 100,
};

fn load(text: &str) -> Story {
    Story::load(Source::new("bench.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn run(story: &Story, years: u64) -> World {
    let mut world = World::new(story, 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(years, &mut Printer::new()).unwrap();
    world
}

/// An element is a firing.
fn running(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    group.sample_size(10);
    for (name, text, years) in WORLDS {
        let story = load(text);
        group.throughput(Throughput::Elements(run(&story, years).stats().firings));
        group.bench_function(name, |bencher| bencher.iter(|| run(&story, years)));
    }
    group.finish();
}

/// An element is a line.
fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10);
    for lines in [1000, 10_000, 100_000] {
        let text = long_story(include_str!("worlds/valley.moi"), lines);
        group.throughput(Throughput::Elements(text.lines().count() as u64));
        group.bench_function(BenchmarkId::from_parameter(lines), |bencher| bencher.iter(|| load(&text)));
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    running(&mut criterion);
    loading(&mut criterion);
    criterion.final_summary();
}
