//! Generated land, and the questions that are asked of places.

use crate::support::{assert_same, ledger, lines, load, load_with, run};
use moirai::{LoadOptions, World};

const QUESTIONS: &str = include_str!("maps.moi");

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

#[test]
fn what_is_measured_by_a_secret_is_secret() {
    let story = load(
        "entity Town { prop x: number, prop y: number, prop roads: [Town], @secret prop tunnels: [Town], @secret prop bribe: number }
         @place(lair) entity Thief { @secret prop lair: Town }
         function bribe($a: Town, $b: Town): number { $b.bribe }
         @start event begin {
             create Town $a
             create Town $b
             create Thief $thief { lair := $a }
             add($a.roads, $b)
             add($a.tunnels, $b)
             record('{distance($a, $b)} {toward($a, $b, roads)}')
             record('{distance($thief, $b)}')
             record('{travel($a, $b, tunnels)}')
             record('{toward($a, $b, tunnels)}')
             record('{travel($a, $b, roads, bribe)}')
             record('{toward($thief, $b, roads)}')
             pick Town $near by -distance($near, $thief)
             record('{$near} is robbed')
         }",
    );
    let secret = Vec::from_iter(run(&story, 1, 0).records().map(|record| record.is_secret()));
    assert_eq!(secret, [false, true, true, true, true, true, true]);
}

/// Runs a question a hundred times on 5,000 cells, in a year of this many steps.
fn fits_in(steps: u64, question: &str) -> bool {
    let text = format!(
        "@map(5000, Inland) entity Land {{}}
         @place(site) entity Town {{ prop site: Land }}
         function miles($a: Land, $b: Land): float {{ distance($a, $b) }}
         @start event begin {{ each Land $l: (id % 2 = 0) {{ create Town $t {{ site := $l }} }} }}
         @frequency(1, EveryXYear, 1) event ask {{ pick Land $home\n pick Land $away\n repeat(100) {{ pick Land $l\n {question} }} }}"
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
        "debug(travel($home, $l, neighbours) < travel($away, $l, neighbours))",
        "debug(travel($l, $home, neighbours) < travel($l, $away, neighbours))",
    ] {
        assert!(fits_in(60_000, question), "{question}");
    }
    let plans = load(QUESTIONS).explain();
    assert!(plans.iter().any(|plan| plan.source == "an index of Ship (filtered on `afloat`; placed by `x`, `y`)"));
}
