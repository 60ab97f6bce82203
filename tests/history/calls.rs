//! Events that a host calls.

use moirai::{Cause, Entry, LoadOptions, Source, Story, World, WorldOptions};

use super::past::state;

const GAME: &str = "
enum Fate { Exile, Death }
entity Person { prop gone: bool, prop epitaph: string }
@start event dawn {
    set #Time.year = 100
    create Person $a: 'Ada of Tarn'
    create Person $b: 'Bram'
}
@frequency(3, PerXYear, 1) event weather { record('weather {random(1000000)}') }
event omen { record('omen {random(1000000)}') }
event doom($p: Person, $fate: Fate, $why: string, $odds: percentage) {
    set $p.gone = true
    set $p.epitaph = $why
    record('{$p}: {$fate} for {$why}, {$odds}')
    schedule($p, 0) { record('{$self} is missed for {$why}') }
}
event crash { assert(false) }
trigger mourning {
    when Person $p: (gone)
    record('{$p} is mourned')
}";

fn world(calls: &[impl ToString]) -> World {
    let options = LoadOptions { calls: calls.iter().map(ToString::to_string).collect(), ..LoadOptions::default() };
    let story = Story::load(Source::new("game.moi", GAME), &options).unwrap_or_else(|error| panic!("{error}"));
    World::new(&story, 7, WorldOptions { keep_history: true, profile: None })
}

fn played(calls: &[&str]) -> World {
    let mut world = world(calls);
    world.run_to_end(5, &mut ()).unwrap();
    world
}

fn lines(world: &World, keep: impl Fn(&str) -> bool) -> Vec<String> {
    world.records().filter(|record| keep(record.rule())).map(|record| record.to_string()).collect()
}

#[test]
fn a_call_runs_at_the_end_of_its_year_with_all_that_follows_from_it() {
    let world = played(&["102: doom(Ada of Tarn, Fate.Exile, 'theft of ' + Person:2.name, 20 + 5)"]);
    let expected = [
        "102: Ada of Tarn: Exile for theft of Bram, 25%",
        "102: Ada of Tarn is mourned",
        "103: Ada of Tarn is missed for theft of Bram",
    ];
    assert_eq!(lines(&world, |rule| rule != "weather"), expected);
    let all = lines(&world, |_| true);
    assert!(all.windows(3).any(|three| three == expected), "{all:?}");
    let gone = |year| world.print(&world.as_of(year).unwrap().query("Person:1.gone").unwrap().value());
    assert_eq!([101, 102].map(gone), ["false", "true"]);
}

#[test]
fn calls_run_by_year_from_the_start_to_the_end_and_have_a_cause_of_their_own() {
    let world = played(&["105: omen", "100: omen()", "100: doom(Bram, Fate.Death, null, 1)"]);
    let made: Vec<_> = world.calls().iter().map(ToString::to_string).collect();
    assert_eq!(made, ["100: omen()", "100: doom(Bram, Fate.Death, null, 1)", "105: omen"]);
    let called = world.history().filter_map(|(_, entry)| match entry {
        Entry::Firing { rule, cause: Cause::Host(call) } => Some((rule, call)),
        _ => None,
    });
    assert!(called.eq([("omen", 0), ("doom", 1), ("omen", 2)]));
    assert_eq!(world.print(&world.as_of(100).unwrap().query("Person:2.gone").unwrap().value()), "true");
}

#[test]
fn a_call_moves_no_other_luck() {
    let busy = played(&["101: omen", "102: doom(Bram, Fate.Death, 'x', 1)", "102: omen", "102: omen"]);
    assert_eq!(lines(&busy, |rule| rule == "weather"), lines(&played(&[]), |_| true));
    let omens = lines(&busy, |rule| rule == "omen");
    assert_eq!(omens[1..2], lines(&played(&["102: omen"]), |rule| rule == "omen"));
    assert_ne!(omens[1], omens[2]);
}

#[test]
fn calls_on_a_live_world_replay_from_their_list() {
    let mut live = world(&["102: omen"]);
    live.call("omen", &mut ()).unwrap();
    live.run(2, &mut ()).unwrap();
    assert!(live.call("doom(Zed, Fate.Exile, 'x', 1)", &mut ()).is_err());
    live.call("omen", &mut ()).unwrap();
    live.call("doom('Bram', Fate.Exile, 'year {#Time.year}', count Person $p)", &mut ()).unwrap();
    live.run(3, &mut ()).unwrap();

    let mut replayed = world(live.calls());
    replayed.run_to_end(5, &mut ()).unwrap();
    assert_eq!(replayed.calls().len(), 4);
    assert_eq!((lines(&replayed, |_| true), state(&replayed)), (lines(&live, |_| true), state(&live)));
}

#[test]
fn a_world_goes_on_after_a_call_that_faults() {
    let mut world = played(&[]);
    assert_eq!(world.call("crash", &mut ()).unwrap_err().diagnostics[0].code, "assertion");
    assert_eq!(world.run(1, &mut ()), Ok(()));
}

#[test]
fn a_year_that_the_history_lacks_is_a_fault() {
    let fault = |call| world(&[call]).run_to_end(5, &mut ()).unwrap_err().to_string();
    assert_eq!(fault("99: omen"), "the history starts in 100, after this call");
    assert_eq!(fault("106: omen"), "the history ends in 105, before this call");
}
