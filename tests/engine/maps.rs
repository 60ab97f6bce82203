//! Generated land, and the questions that are asked of places.

use crate::support::{assert_same, ledger, lines, load, load_with, run};
use moirai::words::Rng;
use moirai::{LoadOptions, Value, World};

const QUESTIONS: &str = include_str!("maps.moi");

/// Users keep the seeds that they love, so these lands must never change.
#[test]
fn golden_lands() {
    let lands = [("2000", 42), ("777, Islands", 1), ("500, Inland", u64::MAX), ("10", 0), ("12000", 7)];
    let summaries = lands.map(|(map, seed)| {
        let world = run(&load(&format!("@map({map}) entity Land {{}}")), seed, 0);
        let land = world.story().entity_type("Land").unwrap();
        let cell = |cell| Vec::from_iter(land.properties().map(|it| format!("{:?}", world.get(&cell, it)))).join(" ");
        let cells: Vec<_> = world.entities(land).map(cell).collect();
        let dry = world.entities(land).filter(|cell| world.property(cell, "water") == Some(Value::Bool(false)));
        format!("@map({map}), seed {seed}: {} dry, hash {:016x}", dry.count(), Rng::label(&cells.join("\n")))
    });
    insta::assert_snapshot!(summaries.join("\n"));
}

#[test]
fn the_land_follows_from_the_seed_alone() {
    let sites = |text: &str, seed| {
        let text =
            format!("{text} @start event tell {{ each Land $l {{ record('{{$l.x}} {{$l.height}} {{$l.biome}}') }} }}");
        lines(&run(&load(&text), seed, 0))
    };
    let plain = sites("@map(50) entity Land {}", 1);
    assert_same(&plain, &sites("@start event dice { debug(random(6)) } @map(50) entity Land { prop a: bool }", 1));
    assert_ne!(plain, sites("@map(50) entity Land {}", 2));
}

#[test]
fn the_planner_answers_as_a_plain_scan_and_a_fresh_search_do() {
    for (seed, spread) in [(1, "1.0"), (2, "0.001"), (3, "100000.0")] {
        let history = |plain_scans| {
            let params = vec![("spread".into(), spread.into())];
            ledger(&run(&load_with(QUESTIONS, &LoadOptions { plain_scans, params, ..Default::default() }), seed, 20))
        };
        assert_same(&history(true), &history(false));
    }
}

/// Runs a question a hundred times on 5,000 cells, in a year of this many steps.
fn fits_in(steps: u64, question: &str) -> bool {
    let text = format!(
        "@map(5000, Inland) entity Land {{}}
         @place(site) entity Town {{ prop site: Land }}
         function miles($a: Land, $b: Land): float {{ distance($a, $b) }}
         @start event begin {{ each Land $l: (id % 2 = 0) {{ create Town $t {{ site := $l }} }} }}
         @frequency(1, EveryXYear, 1) event ask {{ pick Land $home\n repeat(100) {{ pick Land $l\n {question} }} }}"
    );
    let mut options = LoadOptions::default();
    options.limits.steps = steps;
    World::new(&load_with(&text, &options), 1, Default::default()).run(3, &mut ()).is_ok()
}

#[test]
fn near_things_are_found_without_a_scan_and_one_search_serves_many_ways() {
    assert!(!fits_in(60_000, "debug(count Land $o: (distance($o, $l) + 0 < 20))"));
    for question in [
        "debug(count Land $o: (distance($o, $l) < 20))",
        "debug(count Town $o: (distance($l, $o) <= 20))",
        "pick Town $o by -distance($o, $l)",
        "debug(min Land $o: (not water, $o != $l, distance($o, $l)))",
        "debug(travel($home, $l, neighbours, miles))",
        "debug(travel($l, $home, neighbours, miles))",
        "debug(toward($l, $home, neighbours))",
    ] {
        assert!(fits_in(60_000, question), "{question}");
    }
    let plans = load(QUESTIONS).explain();
    assert!(plans.iter().any(|plan| plan.source == "an index of Ship (filtered on `afloat`; placed by `x`, `y`)"));
}
