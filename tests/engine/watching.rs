//! Watching changes no history, and finds any firing again.

use crate::support::{KEEP, bench, difference, lines, load};
use moirai::trace::{Breakpoint, Ending, Go, Pilot, Stop, TraceOptions, debug};
use moirai::{Halt, Host, Record, Story, Value, World};
use std::ops::ControlFlow;

/// Lets every cascade run as watched code.
struct Onlooker(Vec<String>);

impl Host for Onlooker {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.push(record.to_string());
        ControlFlow::Continue(())
    }
}

impl Pilot for Onlooker {
    fn breakpoints(&self) -> &[Breakpoint] {
        &[]
    }

    fn interruption(&mut self) -> Option<Go> {
        None
    }

    fn stopped(&mut self, _: &mut Stop) -> Go {
        Go::On
    }
}

/// Runs a story in full under the debugger, and traces a few of its records and their causes.
pub(crate) fn compare(story: &Story, seed: u64, years: u64) -> Result<(), String> {
    let (mut world, mut onlooker) = (World::new(story, seed, KEEP), Onlooker(vec![]));
    world.expect_traces();
    let code = |ended: Result<(), Halt>| if let Err(Halt::Fault(fault)) = ended { fault.code } else { "no fault" };
    let own = code(world.run(years, &mut ()));
    if own == "limit" {
        return Ok(());
    }
    let watched = code(debug(story, seed, years, Go::On, &mut onlooker));
    if own != watched {
        return Err(format!("it ends with {own}, but watched with {watched}"));
    }
    difference(&lines(&world), &onlooker.0).map_or(Ok(()), |why| Err(format!("the watched run differs {why}")))?;
    let last = world.stats().records;
    for record in [last.div_ceil(2), last].into_iter().filter_map(|id| world.record(id)) {
        let traces = world.trace_record(record.id(), TraceOptions::default(), &mut ()).map_err(|it| it.to_string())?;
        let told =
            format!("record {}: {}{}", record.id(), record.text(), if record.is_secret() { " (secret)" } else { "" });
        if !traces.is_cut && !traces.firings[0].lines.iter().any(|line| line.outcomes.contains(&told)) {
            return Err(format!("`{told}` is not in {:#?}", traces.firings[0].tell(story.source(), true)));
        }
    }
    let mut explanation = world.why_record(last, 6);
    explanation.iter_mut().try_for_each(|it| world.follow_reads(it, 3, &mut ())).map_err(|error| error.to_string())
}

#[test]
fn a_watched_world_is_the_same_world() {
    compare(&load(&bench("valley")), 7, 60).unwrap();
}

#[test]
fn every_firing_of_a_history_is_found_again() {
    let story = load(
        "entity Cell { prop n: number }
        @start event sow { repeat(3) { create Cell $c } }
        event idle { }
        event bump($c: Cell) { if chance(60%) { set $c.n = $c.n + 1 }\n idle() }
        @frequency(3, PerXYear, 1) event round { idle()\n each Cell $c { chance(50%) { bump($c) } } }
        trigger even { when Cell $c: (n % 2 = 0)\n chance(50%) { schedule($c, #Time.year + 1) { bump($self) } } }
        fate small { count Cell $c: (n > 4) < 3 }",
    );
    let mut world = World::new(&story, 3, KEEP);
    world.run(8, &mut ()).unwrap();
    let ids = world.find_firings(&Default::default());
    assert!(ids.len() > 30, "{}", ids.len());
    for id in ids {
        let traces = world.trace(id, TraceOptions::default(), &mut ()).unwrap();
        let (trace, firing) = (&traces.firings[0], world.firing(id).unwrap());
        assert_eq!((trace.id, &*trace.rule, trace.kind, trace.year), (Some(id), firing.rule, firing.kind, firing.year));
        let writes = trace.lines.iter().flat_map(|line| &line.outcomes).filter(|it| it.contains(" goes from ")).count();
        let changed = world.changesets().effects(id, 0..9).0;
        assert_eq!(writes, changed.iter().filter(|it| matches!(it, moirai::Effect::Changed(_))).count());
    }
}

#[test]
fn a_fault_that_a_plan_passes_over_does_not_come_of_watching() {
    let story = load(
        "entity Farm { prop hands: number\n prop open: bool }
        @start event build { create Farm $a\n create Farm $b { hands := 2, open := true } }
        trigger thrive { when Farm $f: (10 / hands > 1, open)\n record('{$f} thrives') }
        @frequency(1, EveryXYear, 1) event work {
            each Farm $f { set $f.hands = 1 - $f.hands }
            pick Farm $f: (10 / hands < 99, open)
            record('{$f} works')
        }",
    );
    let mut world = World::new(&story, 1, KEEP);
    world.run(4, &mut ()).unwrap();
    compare(&story, 1, 4).unwrap();
    let traces = world.trace_rule("work", 2, TraceOptions::default(), &mut ()).unwrap();
    assert_eq!((traces.firings.len(), &traces.firings[0].ending), (1, &Ending::Completed));
}

struct Game;

impl Host for Game {
    fn answer<'a>(&'a mut self, _: &str, _: &[Value<'a>]) -> Option<Value<'a>> {
        Some(Value::Number(7))
    }
}

#[test]
fn what_a_game_answered_and_edited_is_traced_also_from_its_save() {
    let story = load(
        "singleton Town { prop gold: number }
        @host function luck(): number { 0 }
        trigger count_it { when Town $t: (gold > 0)\n record('{$t.gold + luck()}') }
        @frequency(50, EveryXYear, 1) event spend { set #Town.gold = #Town.gold - 1 }",
    );
    let mut world = World::savable(&story, 1, KEEP);
    world.run(2, &mut Game).unwrap();
    world.set(&[world.entity("Town:1").unwrap()], &["gold"], &[Value::Number(1)], &mut Game).unwrap();
    world.run(1, &mut Game).unwrap();
    let saved = world.keep().unwrap().story(&Default::default()).unwrap();
    for world in [&world, &World::new(&saved, 1, KEEP)] {
        let traces = world.trace_record(1, TraceOptions::default(), &mut ()).unwrap();
        let told = traces.firings[0].tell(world.story().source(), true).join("\n");
        assert!(told.contains("record 1: 8") && told.contains("the game answers 7"), "{told}");
        world.follow_reads(&mut world.why_record(1, 9).unwrap(), 3, &mut ()).unwrap();
    }
    world.keep_years(Some(1)).unwrap();
    world.run(200, &mut Game).unwrap();
    let refusal = world.trace_rule("spend", 203, TraceOptions::default(), &mut ()).unwrap_err();
    assert!(refusal.to_string().contains("has forgotten"));
}

/// A run polls its host in each year.
struct Polls(u64);

impl Host for Polls {
    fn poll(&mut self, _: u64) -> ControlFlow<()> {
        self.0 += 1;
        ControlFlow::Continue(())
    }
}

#[test]
fn a_world_that_expects_traces_gives_the_same_for_fewer_years() {
    let text = "entity Town { prop gold: number, prop motto: string, prop friends: [Town] }
        @deck table Luck { 'good', 'bad', 'odd' }
        @host function luck(): number { 0 }
        @start event found { repeat(3) { create Town $t } }
        event gift($t: Town) { set $t.gold = $t.gold + random(1, 9)\n record('{$t} has {$t.gold}') }
        fate modest { count Town $t: (gold % 10 = 7) < 2 }
        @frequency(6, PerXYear, 1) event trade {
            pick Town $t: (since_last($t) > 0) weighted gold + 1
            mark($t)
            set $t.motto = '{Luck} {#Time.year + luck()}'
            var $word = '{$t.motto}!'
            schedule($t, #Time.year + random(1, 40)) { record('{$word}')\n gift($self) }
        }";
    for calendar in ["", "@calendar(30) enum Moon { Wolf, Hare }"] {
        let story = load(&format!("{calendar}\n{text}"));
        let [plain, ready] = [false, true].map(|expects| {
            let mut world = World::savable(&story, 5, KEEP);
            if expects {
                world.expect_traces();
            }
            for _ in 0..30 {
                world.run(10, &mut Game).unwrap();
                let _may_be_refused = world.call("gift(Town:2)", &mut Game);
            }
            world
        });
        assert_eq!(difference(&lines(&plain), &lines(&ready)), None);
        let told = |world: &World, id: u64| {
            let mut polls = Polls(0);
            let traces = world.trace_record(id, TraceOptions::default(), &mut polls).unwrap();
            let mut why = world.why_record(id, 6).unwrap();
            world.follow_reads(&mut why, 3, &mut ()).unwrap();
            ([traces.firings[0].tell(story.source(), true), why.lines()], polls.0)
        };
        let last = plain.stats().records;
        (1..=8).for_each(|part| assert_eq!(told(&plain, last * part / 8).0, told(&ready, last * part / 8).0));
        let [all, few] = [&plain, &ready].map(|world| told(world, last).1);
        assert!(few * 2 < all, "{few} of {all}");
    }
}
