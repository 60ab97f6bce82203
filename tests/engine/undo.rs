//! Fates and faults as a host meets them: what it hears, what it is refused, and what a save keeps.

use crate::support::{KEEP, assert_same, bench, describe, edit, explain, ledger, lines, load, run};
use moirai::{Diagnostic, Host, Limits, LoadOptions, Record, Save, Source, Story, World, WorldOptions};
use std::ops::ControlFlow;

/// All that a host is told, in order.
#[derive(Default)]
struct Ear(Vec<String>);

impl Host for Ear {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.push(format!("{} {record}", record.id()));
        ControlFlow::Continue(())
    }

    fn debug(&mut self, text: &str) {
        self.0.push(format!("debug {text}"));
    }

    fn warning(&mut self, warning: &Diagnostic, _: &Source) {
        self.0.push(format!("{}: {}", warning.code, warning.message));
    }
}

fn hear(world: &mut World, years: u64) -> Vec<String> {
    let mut ear = Ear::default();
    world.run(years, &mut ear).unwrap_or_else(|halt| panic!("{}", explain(world.story(), &halt)));
    ear.0
}

fn resume(story: &Story) -> World {
    World::restore(story, WorldOptions::default(), &mut ()).unwrap()
}

fn revise(save: &Save, text: &str) -> Story {
    save.revise(Source::new("story.moi", text), &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

const COURT: &str = "
entity Person { prop alive: bool, prop coin: number }
@start
event court {
    create Person $q: 'Maud' { alive := true }
    schedule($q, 4) { set $q.alive = false }
}
fate the_queen_lives { Person:'Maud'.alive or #Time.year >= 20 }
@frequency(1, EveryXYear, 1)
event plot {
    if #Time.year > 10 { return }
    pick Person $p: (alive)
    record('{$p} is stabbed')
    set $p.alive = false
}
trigger burial {
    when Person $p: (not alive)
    record('{$p} is buried')
}
/// For a host.
event slay($p: Person) { set $p.alive = false }
/// For a host.
event share($among: number) {
    create Person $p { coin := 3 }
    record('{$p} comes')
    debug('sharing')
    divide($p, $among)
}
event divide($p: Person, $among: number) {
    each Person $other { record('{$other} gets {$p.coin / $among}') }
}
";

const SKIPPED: &str = "skipped-event: `plot` is skipped, since it broke the fate `the_queen_lives` in each of 8 tries";

#[test]
fn a_host_hears_one_warning_and_only_what_stands() {
    for options in [KEEP, WorldOptions::default()] {
        let mut world = World::new(&load(COURT), 1, options);
        assert_eq!(hear(&mut world, 30), [SKIPPED, "1 20: Maud is buried"]);
        let fate = &world.report().fates[0];
        let tolls = Vec::from_iter(fate.undid.iter().map(|it| (&*it.rule, it.tries, it.skipped, it.put_off)));
        assert_eq!(tolls, [("court", 16 * 8, 0, 16), ("plot", 10 * 8, 10, 0)]);
        assert_eq!((fate.binds, world.stats().records, world.stats().changes), (true, 1, 3));
    }
}

#[test]
fn why_tells_what_a_fate_undid() {
    let world = run(&load(COURT), 1, 30);
    let told = world.why_record(1, 10).unwrap().to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(told.contains("From 4 to 19 the fate `the_queen_lives` undid 128 other runs of `court`"), "{told}");
}

#[test]
fn a_call_that_breaks_a_fate_or_faults_changes_nothing() {
    let story = load(COURT);
    let [mut world, mut untouched] = [(); 2].map(|()| run(&story, 1, 12));
    let mut ear = Ear::default();
    assert_eq!(world.call("slay(Person:1)", &mut ear).unwrap_err().diagnostics[0].code, "broken-fate");
    assert_eq!(world.call("share(0)", &mut ear).unwrap_err().diagnostics[0].code, "division-by-zero");
    assert_eq!((ear.0, world.is_halted(), world.calls().len()), (vec!["debug sharing".to_owned()], false, 0));
    for world in [&mut world, &mut untouched] {
        let mut ear = Ear::default();
        world.call("share(3)", &mut ear).unwrap();
        assert_eq!(ear.0, ["1 12: Person 2 comes", "debug sharing", "2 12: Maud gets 1", "3 12: Person 2 gets 1"]);
        world.run(10, &mut ()).unwrap();
    }
    assert_same(&ledger(&world), &ledger(&untouched));
    world.keep().unwrap().rewind(15, Limits::default(), &mut ()).unwrap();
}

#[test]
fn a_save_keeps_what_a_fate_has_done() {
    let story = load(COURT);
    let whole = run(&story, 1, 30);
    let save = Save::read(&run(&story, 1, 6).save().unwrap()).unwrap();
    let rewound = whole.keep().unwrap().rewind(6, Limits::default(), &mut ()).unwrap();
    for save in [save, rewound] {
        let mut world = resume(&save.story(&LoadOptions::default()).unwrap());
        assert_eq!(hear(&mut world, 24), ["1 20: Maud is buried"]);
        assert_same(&ledger(&world), &ledger(&whole));
        assert_eq!(world.report().fates[0].undid, whole.report().fates[0].undid);
    }
}

#[test]
fn a_new_fate_is_reported_and_binds_from_the_saved_year() {
    let fate = "fate the_queen_lives { Person:'Maud'.alive or #Time.year >= 20 }";
    let save = run(&load(&edit(COURT, fate, "")), 1, 0).keep().unwrap();
    let story = revise(&save, &format!("{COURT}\n@at(0) @at(2) event omen {{}}"));
    let told = Vec::from_iter(story.adjustments().iter().map(|it| (it.change, &*it.name)));
    assert_eq!(told, [("added", "omen"), ("missed", "omen"), ("added", "the_queen_lives")]);
    assert_eq!(hear(&mut resume(&story), 30), [SKIPPED, "1 20: Maud is buried"]);

    let save = run(&load(COURT), 1, 6).keep().unwrap();
    let mut world = resume(&revise(&save, &edit(COURT, fate, "fate the_queen_lives { #Time.year > 99 }")));
    assert_eq!(hear(&mut world, 1), ["1 7: Maud is buried"]);
    let late = revise(&save, &format!("{COURT}\n@start event coup {{ slay(Person:'Maud') }}"));
    let halt = World::restore(&late, KEEP, &mut ()).err().unwrap();
    assert!(halt.to_string().contains("`coup` must run in 6, but it broke the fate"), "{halt}");
}

#[test]
fn a_past_date_is_warned_of_once() {
    let story = |year: &str| load(&format!("@start event dawn {{ set #Time.year = {year} }}\n@at(9) event omen {{}}"));
    let (known, unknown) = (story("9"), story("random(9, 10)"));
    assert_eq!(Vec::from_iter(known.warnings().iter().map(|it| it.code)), ["past-year"]);
    assert!(unknown.warnings().is_empty() && hear(&mut World::new(&known, 1, KEEP), 2).is_empty());
    let heard = hear(&mut World::new(&unknown, 1, KEEP), 2);
    assert_eq!(heard, ["past-year: the story starts in 9, so `omen` will not run in 9"]);
}

#[test]
fn a_world_can_survive_faults_and_be_rewound() {
    let text = "
        table Share($n: number) { '{6 / $n}' }
        singleton Realm { prop fallen: bool }
        fate the_fall { #Time.year < 3 or #Realm.fallen }
        event pay { repeat(1) { record('Paid {Share(2 - #Time.year)}') } }
        @frequency(1, EveryXYear, 1)
        event toll {
            record('Due')
            pay()
        }";
    let mut world = World::savable(&load(text), 1, WorldOptions::default());
    world.survive_faults(true);
    let heard = hear(&mut world, 4);
    let (fault, unkept) =
        ("division-by-zero: division by zero", "broken-fate: the fate `the_fall` is false at the end of 3");
    assert_eq!(
        heard,
        ["1 1: Due", "2 1: Paid 6", fault, "3 3: Due", "4 3: Paid -6", unkept, "5 4: Due", "6 4: Paid -3"]
    );
    let then = world.keep().unwrap().rewind(3, Limits::default(), &mut ()).unwrap();
    assert_same(&lines(&resume(&then.story(&LoadOptions::default()).unwrap())), &lines(&world)[..4]);
}

#[test]
fn an_endless_year_still_ends_the_run() {
    let text = "@frequency(1000000000, EveryXYear, 1) event spin { repeat(1000000) { assert(random(9) < 9) } }";
    let mut options = LoadOptions::default();
    options.limits.steps = 50_000;
    let mut world = World::new(&crate::support::load_with(text, &options), 1, KEEP);
    world.survive_faults(true);
    assert!(world.run(1, &mut ()).unwrap_err().to_string().contains("steps"));
}

#[test]
fn a_cascade_longer_than_the_ledger_holds_at_once_is_undone() {
    let text = "
        entity Stone { prop size: number }
        fate few { (count Stone $s) < 5000 }
        @frequency(1, EveryXYear, 1)
        event fall {
            repeat(if #Time.year = 2 { 9000 } else { 1500 }) {
                create Stone $s { size := 1 }
                record('{$s}')
            }
        }";
    let (story, plain) = (load(text), load(&edit(text, "9000", "0")));
    assert_same(&ledger(&run(&story, 1, 4)), &ledger(&run(&plain, 1, 4)));
    let heard = hear(&mut World::new(&story, 1, WorldOptions::default()), 4);
    assert_same(&[&heard[..1500], &heard[1501..]].concat(), &hear(&mut World::new(&plain, 1, KEEP), 4));
}

#[test]
fn a_fate_that_is_never_broken_moves_nothing() {
    let text = bench("valley");
    let [free, fated] = [text.clone(), text + "\nfate some_live { (count Person $p: (alive)) > 0 }"]
        .map(|text| crate::support::stream(&load(&text), 7, 150, describe));
    assert_same(&free, &fated);
}
