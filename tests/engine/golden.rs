//! Users keep the seeds that they love, so these histories must never change.

use crate::support::{bench, lines, load, run, stream};
use moirai::words::Rng;

#[test]
fn a_world_with_every_kind_of_draw() {
    let story = load(include_str!("harbour.moi"));
    let history = |seed, years| format!("seed {seed}\n{}\n", lines(&run(&story, seed, years)).join("\n"));
    insta::assert_snapshot!("harbour", [history(42, 40), history(u64::MAX, 10)].join("\n"));
}

#[test]
fn long_runs() {
    let worlds = [
        ("harbour", include_str!("harbour.moi").into(), 3000),
        ("valley", bench("valley"), 600),
        ("market", bench("market"), 60),
        ("continent", bench("continent"), 20),
    ];
    let summaries = worlds.map(|(name, text, years): (_, String, _)| {
        let records = stream(&load(&text), 42, years, |record| record.to_string());
        format!("{name}, {years} years: {} records, hash {:016x}", records.len(), Rng::label(&records.join("\n")))
    });
    insta::assert_snapshot!("long_runs", summaries.join("\n"));
}

#[test]
fn every_benchmark_loads() {
    for file in std::fs::read_dir(crate::support::project("benches/worlds")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|it| it == "moi") {
            crate::support::load(&std::fs::read_to_string(path).unwrap());
        }
    }
}

#[test]
fn lands() {
    let lands = [("2000", 42), ("777, Islands", 1), ("500, Inland", u64::MAX), ("10", 0), ("12000", 7)];
    let summaries = lands.map(|(map, seed)| {
        let world = run(&load(&format!("@map({map}) entity Land {{}}")), seed, 0);
        let land = world.story().entity_type("Land").unwrap();
        let cell = |cell| Vec::from_iter(land.properties().map(|it| format!("{:?}", world.get(&cell, it)))).join(" ");
        let cells: Vec<_> = world.entities(land).map(cell).collect();
        let dry = world.entities(land).filter(|cell| world.property(cell, "water") == Some(moirai::Value::Bool(false)));
        format!("@map({map}), seed {seed}: {} dry, hash {:016x}", dry.count(), Rng::label(&cells.join("\n")))
    });
    insta::assert_snapshot!("lands", summaries.join("\n"));
}
