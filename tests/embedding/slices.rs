//! Running a little at a time, and what a paused world may be asked.

use std::ops::ControlFlow;

use moirai::{Cancel, Halt, Host, Record, Value};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::*;

/// It has days, a fate that undoes long cascades, faults, keys, ways, and tables that call back.
const BUSY: &str = "
entity Ant { prop food: number\n prop paths: [Ant]\n prop word: string }
@key(of, about) entity Bond { prop of: Ant\n prop about: Ant\n prop value: number }
singleton Nest { prop store: number }
fate fed { #Nest.store >= 0 }
function toll($a: Ant, $b: Ant): float { 1 + $b.food % 3 }
table Cry { '{$a} has {count Ant $b: (food > $a.food)} betters', '{Word} and {Word}' }
table Word { 'one', 'two', 'three' }
@deck table Card { 'ace', 'king', 'queen' }
@start event hatch { repeat(12) { create Ant $a { food := random(9) } } }
@frequency(4, PerXYear, 1)
event forage {
    each Ant $a: (food > 2) { feed($a, '{Word}') }
    set #Nest.store = #Nest.store + random(9) - 5
    record('The store is {#Nest.store}, by {12 / (#Nest.store % 5)}: {roll(Card)}')
}
event feed($a: Ant, $word: string) {
    repeat(3) { idle($word) }
    pick Ant $b: ($b != $a, (food + $a.food) % 2 = 0)
    add($a.paths, $b)
    set Bond[$a, $b].value = random(5)
    set $b.food = random(9)
    set $b.word = '{$word}{random(1000)}'
    chance(2%) { create Ant $new { food := 5 } }
}
event idle($_word: string) {}
trigger hungry {
    when Ant $a: (food = 0)
    pick Ant $far
    record('{Cry}, {travel($a, $far, paths, toll)} away')
    schedule($a, #Time.year + 2) { set $self.food = $self.food + 3 }
}
@at(3) event feast { each Ant $a { set $a.food = 4 } }
";

/// Runs what is queued. It is given what takes a watcher's news.
type Runner<'a> = &'a mut dyn FnMut(&mut World, &mut Batch, &mut dyn FnMut(&World));

fn look_around(world: &mut World) {
    for query in ["count Ant $a: (food % 2 = 0)", "count Bond $b: (Bond[of, about] = null)"] {
        let count = ask(world, query);
        assert!(!query.contains("Bond") || count == "0", "a key is whole wherever a world pauses");
    }
    if let Some(ant) = world.entity("Ant:2") {
        ask(world, "'{travel(Ant:1, Ant:2, paths, toll)} {Ant:2.word}'");
        _ = (world.records_of(&ant).count(), world.changes_of(&ant).count(), world.why_record(1, 5).is_some());
    }
}

#[test]
fn the_history_depends_neither_on_the_slices_nor_on_what_is_asked_between_them() {
    for seed in 0..12 {
        let has_days = seed % 2 == 1;
        let story = load(&format!("{BUSY}{}", if has_days { "@calendar(3) enum Moon { Wolf, Hare }" } else { "" }));
        let play = |run: Runner| {
            let (mut world, mut batch) =
                (World::new(&story, seed, [KEPT, UNKEPT][seed as usize / 8]), Batch::new(&story));
            let (mut watcher, mut news) = (world.watch(&["Ant"]).unwrap(), vec![]);
            world.survive_faults(true);
            for _ in 0..3 {
                world.queue_years(2);
                assert_eq!(world.queue_days(2).is_ok(), has_days);
                run(&mut world, &mut batch, &mut |world| {
                    news.extend(watcher.news(world).iter().map(|it| format!("{it:?}")))
                });
                world.call("feed(Ant:1, 'bread')", &mut batch).ok();
            }
            let ant = world.entity("Ant:2").unwrap();
            let past = Vec::from_iter(world.changes_of(&ant).map(|it| format!("{it:?} {:?}", world.firing(it.id))));
            let named = Vec::from_iter(world.records_of(&ant).map(|it| format!("{it:?}")));
            (lines(&batch), batch.logs().to_vec(), state(&world), news, past, named, world.save().ok())
        };
        let whole = play(&mut |world, batch, watch| (world.run(0, batch).unwrap(), watch(world)).0);
        let (mut rng, mut pauses) = (SmallRng::seed_from_u64(seed), 0);
        let sliced = play(&mut |world, batch, watch| {
            while !world.run_slice(rng.gen_range(0..[3, 40, 400][seed as usize % 3]), batch).unwrap() {
                pauses += 1;
                if rng.gen_ratio(1, 8) {
                    look_around(world);
                    watch(world);
                }
            }
            watch(world);
        });
        assert!(whole == sliced, "seed {seed}");
        assert!(pauses > 20 && whole.0.len() > 20, "seed {seed}: {pauses} pauses, {} records", whole.0.len());
    }
}

#[test]
fn a_limit_on_steps_is_passed_at_the_same_place() {
    let mut limits = moirai::Limits::default();
    limits.steps = 5000;
    let text = "@frequency(1, EveryXYear, 1) event talk { repeat(#Time.year * 900) { record('on') } }";
    let story = Story::load(Source::new("s", text), &LoadOptions { limits, ..LoadOptions::default() }).unwrap();
    let [mut whole, mut sliced] = [(); 2].map(|()| World::new(&story, 1, KEPT));
    sliced.queue_years(9);
    let fault = std::iter::repeat_with(|| sliced.run_slice(77, &mut ())).find_map(Result::err);
    assert_eq!((fault, sliced.records().count()), (whole.run(9, &mut ()).err(), whole.records().count()));
    assert!(sliced.is_halted() && !sliced.is_paused());
}

#[test]
fn quiet_years_are_sliced_too() {
    let mut world = World::new(&load(""), 1, UNKEPT);
    world.queue_years(u64::MAX);
    assert!(!world.run_slice(100, &mut ()).unwrap() && (50..200).contains(&world.year()), "{}", world.year());
}

#[test]
fn cancelling_ends_a_slice_and_not_the_world() {
    struct Deaf;
    impl Host for Deaf {
        fn record(&mut self, _: &Record<'_>) -> ControlFlow<()> {
            ControlFlow::Break(())
        }
    }
    let (mut world, mut cancel) = (World::new(&port(), 3, KEPT), Cancel::default());
    world.queue_years(1 << 40);
    cancel.cancel();
    assert_eq!(world.run_slice(u64::MAX, &mut cancel), Err(Halt::Cancelled));
    assert_eq!(world.run_slice(u64::MAX, &mut Deaf), Err(Halt::Cancelled));
    cancel.reset();
    assert_eq!(world.run_slice(5000, &mut cancel), Ok(false));
    world.clear_queue();
    assert!(world.is_paused() && !world.is_halted() && world.run_slice(1000, &mut cancel).unwrap());
    let years = world.year().abs_diff(700);
    assert!(years > 10 && world.save().unwrap() == go_on(&port(), 3, years).to_bytes(), "{years}");
}

#[test]
fn a_paused_world_is_read_and_not_changed() {
    let (story, mut world) = (port(), World::new(&port(), 3, KEPT));
    world.run(0, &mut ()).unwrap();
    world.queue_years(100);
    assert!(!world.run_slice(200, &mut ()).unwrap());
    let (sailor, paused) = (world.entity("Sailor:1").unwrap(), |code: &str| assert_eq!(code, "paused"));
    assert_eq!(ask(&mut world, "Sailor:1.name"), world.name(&sailor));
    assert!(world.draw("Sign", &[("town", "Hythe")], &mut ()).unwrap().ends_with(" of Hythe"));
    paused(world.draw("Name", &[], &mut ()).unwrap_err().diagnostics[0].code);
    paused(world.call("sign_on()", &mut ()).unwrap_err().diagnostics[0].code);
    paused(world.call_with(&story.prepare_call("sign_on").unwrap(), &[], &mut ()).unwrap_err().diagnostics[0].code);
    paused(world.set(&[sailor], &["fame"], &[Value::Number(1)], &mut ()).unwrap_err().diagnostics[0].code);
    paused(world.watch(&["Ship"]).err().unwrap().diagnostics[0].code);
    paused(world.save().unwrap_err().0.code);
    world.run(5, &mut ()).unwrap();
    assert_eq!(chronicle(&world), chronicle(&open(&go_on(&story, 3, 105))));
}

#[test]
fn indexes_that_catch_up_between_slices_give_the_same_answers() {
    let story = load(
        "entity Ant { prop food: number\n prop nest: number }
        @start event hatch { repeat(12000) { create Ant $a { nest := random(50) } } }
        @frequency(1, EveryXYear, 1) event forage { each Ant $a { set $a.food = random(1000) } }
        @frequency(60, EveryXYear, 1) event look {
            var $n = random(50)
            pick Ant $a: (food = $n)
            record('{$a} {count Ant $b: (food < $n)} {sum Ant $b: (nest = $n, food)}')
        }",
    );
    let [mut straight, mut sliced] = [(); 2].map(|()| World::savable(&story, 1, WorldOptions::default()));
    straight.run(5, &mut ()).unwrap();
    sliced.queue_years(5);
    while !sliced.run_slice(9000, &mut ()).unwrap() {}
    assert_eq!((chronicle(&sliced), sliced.records().count()), (chronicle(&straight), 300));
}
