//! A record's arguments, which are the same however the record is come by.

use std::ops::ControlFlow;

use moirai::{Batch, Host, Record, Value, World};

use crate::{KEPT, UNKEPT, go_on, load, open, revise};

const STORY: &str = "
enum Arm { Sword, Long_Bow }
entity Person { prop slain: bool }
fate calm { #Time.year < 9 }
@start event begin { create Person $a; create Person $b; record('begins') }
event cry($words: string) { record('cries') }
event slay($killer: Person, $victim: Person, $with: Arm, $odds: float) {
    cry('at {$victim}')
    set $victim.slain = true
    record('slays')
    schedule($victim, #Time.year + 1) { record('rots') }
}
trigger mourning { when Person $p: (slain); record('mourned') }
@at(1) event feud { pick Person $a: (id = 1); pick Person $b: (id = 2); slay($a, $b, Arm.Long_Bow, 0.5); record('ends') }
";

const TOLD: [&str; 7] = [
    "begins",
    "cries words=Text(\"at Person 2\")",
    "slays killer=Person:1 victim=Person:2 with=Enum(\"Long Bow\") odds=Float(0.5)",
    "mourned",
    "ends",
    "rots",
    "cries words=Text(\"alas\")",
];

fn story() -> String {
    STORY.replace("; ", "\n")
}

fn line<'a>(text: &str, arguments: impl Iterator<Item = (&'a str, Value<'a>)>) -> String {
    arguments.fold(text.into(), |line, (name, value)| match value {
        Value::Entity(entity) => format!("{line} {name}={entity}"),
        value => format!("{line} {name}={value:?}"),
    })
}

fn told<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<String> {
    records.map(|it| line(&it.text(), it.arguments())).collect()
}

struct Ear(Vec<String>);

impl Host for Ear {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.extend(told([*record].into_iter()));
        ControlFlow::Continue(())
    }
}

fn play(world: &mut World, host: &mut dyn Host) {
    world.run(2, host).unwrap();
    world.call("cry('alas')", host).unwrap();
}

#[test]
fn a_host_hears_them_with_no_history_kept() {
    let (story, mut ear) = (load(&story()), Ear(vec![]));
    play(&mut World::new(&story, 1, UNKEPT), &mut ear);
    assert_eq!(ear.0, TOLD);
    let mut batch = Batch::new(&story);
    play(&mut World::new(&story, 1, UNKEPT), &mut batch);
    assert_eq!(Vec::from_iter(batch.records().map(|it| line(it.text(), it.arguments()))), TOLD);
}

#[test]
fn a_history_and_its_save_keep_them() {
    let mut world = World::new(&load(&story()), 1, KEPT);
    play(&mut world, &mut ());
    for world in [open(&world.keep().unwrap()), world] {
        assert_eq!(told(world.records()), TOLD);
        assert_eq!(told((1..=7).filter_map(|id| world.record(id))), TOLD);
    }
}

#[test]
fn the_past_keeps_the_parameters_of_its_own_story() {
    let save = go_on(&load(&story()), 1, 2);
    let edited = story().replace("cry($words: string)", "cry($loud: bool)").replace("cry('at {$victim}')", "cry(true)");
    let world = open(&go_on(&revise(&save, &edited).unwrap(), 1, 1));
    assert_eq!(told(world.records()), TOLD[..6]);
}
