//! Loading stories, and running the worlds in `worlds/` with their history kept and their records turned into text.

use criterion::{BenchmarkId, Criterion, Throughput};
use moirai::{Host, LoadOptions, Record, Source, Story, World, WorldOptions};
use std::hint::black_box;
use std::ops::ControlFlow;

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

struct Printer(Vec<u8>);

impl Host for Printer {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.clear();
        record.write_text(&mut self.0);
        black_box(&self.0);
        ControlFlow::Continue(())
    }
}

fn load(text: &str) -> Story {
    Story::load(Source::new("bench.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

fn run(story: &Story, years: u64) -> World {
    let mut world = World::new(story, 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(years, &mut Printer(vec![])).unwrap();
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

/// Copies of the valley, each with its own names for all that it defines.
fn long_story(lines: usize) -> String {
    let (_, valley, _) = WORLDS[0];
    let words = || valley.split(|c: char| !c.is_alphanumeric() && c != '_');
    let is_keyword = |word| ["entity", "enum", "table", "event", "trigger", "function"].contains(&word);
    let defined: Vec<_> =
        words().zip(words().skip(1)).filter(|&(word, _)| is_keyword(word)).map(|pair| pair.1).collect();
    let mut story = String::new();
    for copy in 0..lines.div_ceil(valley.lines().count()) {
        for piece in valley.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let suffix = if defined.contains(&word) { copy.to_string() } else { String::new() };
            story.extend([word, &suffix, &piece[word.len()..]]);
        }
    }
    story
}

/// An element is a line.
fn loading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    group.sample_size(10);
    for lines in [1000, 10_000, 100_000] {
        let text = long_story(lines);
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
