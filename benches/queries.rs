//! Looking at a world of a million people that already exists.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use moirai::{LoadOptions, Source, Story, World, WorldOptions};

const LIVING: &str = "count Person $p: (alive)";

fn queries(criterion: &mut Criterion) {
    let text = include_str!("worlds/continent.moi").replacen("\n    100\n", "\n    10000\n", 1);
    let story = Story::load(Source::new("continent.moi", text), &LoadOptions::default()).unwrap();
    let mut world = World::new(&story, 42, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(20, &mut ()).unwrap();
    assert!(world.entities(story.entity_type("Person").unwrap()).len() >= 1_000_000);
    let living = [story.query(LIVING).unwrap()];

    let mut group = criterion.benchmark_group("queries");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("once", |bencher| bencher.iter(|| world.query(LIVING).unwrap()));
    group.bench_function("as_of", |bencher| bencher.iter(|| world.as_of(world.year()).unwrap()));
    group.bench_function("by_year", |bencher| bencher.iter(|| world.by_year(&living).unwrap().flatten().count()));
}

criterion_group!(benches, queries);
criterion_main!(benches);
