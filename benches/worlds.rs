//! Loading stories, and running the worlds in `worlds/` with their history kept and their records turned into text.

#[path = "support/long_story.rs"]
mod long_story;
#[path = "../tests/support/printer.rs"]
mod printer;

use criterion::{BenchmarkId, Criterion, Throughput};
use long_story::long_story;
use moirai::{LoadOptions, Loader, Source, Story, World, WorldOptions};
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

/// The text of any import.
struct Sheet(String);

impl Loader for Sheet {
    fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        Ok((path.into(), self.0.clone().into()))
    }
}

/// An element is a row that is read and created, or a weighted pick with a write by key.
fn data(criterion: &mut Criterion) {
    const STORY: &str = "import 'towns.csv' as Town
        entity Town { prop size: number, prop tax: float, prop port: bool, prop liege: Town }
        @key(of) entity Toll { prop of: Town, prop coin: number }
        @frequency(100000, EveryXYear, 1) event trade {
            pick Town $t: (port) weighted size
            set Toll[$t].coin = Toll[$t].coin + 1
        }";
    let mut group = criterion.benchmark_group("data");
    group.sample_size(10);
    for rows in [1000, 100_000_u64] {
        let row =
            |at| format!("Town {},{},0.{},{},Town {}\n", at * 7919 % rows, at % 977, at % 89, at % 3 == 0, at / 9);
        let sheet = Sheet(["name,size,tax,port,liege\n".into()].into_iter().chain((0..rows).map(row)).collect());
        let options = LoadOptions { loader: Some(&sheet), ..LoadOptions::default() };
        let load = || Story::load(Source::new("bench.moi", STORY), &options).unwrap_or_else(|error| panic!("{error}"));
        group.throughput(Throughput::Elements(rows));
        group.bench_function(BenchmarkId::new("import", rows), |bencher| bencher.iter(|| run(&load(), 0)));
        let mut world = World::new(&load(), 42, WorldOptions::default());
        group.throughput(Throughput::Elements(100_000));
        group
            .bench_function(BenchmarkId::new("trade", rows), |bencher| bencher.iter(|| world.run(1, &mut ()).unwrap()));
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    running(&mut criterion);
    loading(&mut criterion);
    data(&mut criterion);
    criterion.final_summary();
}
