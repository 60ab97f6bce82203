//! The index over a history gives what reading the history through gives.

use super::{SKERRIES, VALLEY, lived, load};
use moirai::{Cause, Edit, Entity, Entry, RuleKind, Value, World, WorldOptions};
use std::collections::BTreeMap;

#[test]
fn the_index_agrees_with_a_plain_reading() {
    for world in [lived(SKERRIES, 300), lived(VALLEY, 200)] {
        let (mut year, mut firing) = (0, 0);
        let mut records = BTreeMap::<Entity, Vec<_>>::new();
        let mut changes = BTreeMap::<Entity, Vec<_>>::new();
        for (id, entry) in world.history() {
            match entry {
                Entry::Year(now) => year = now,
                Entry::Firing { rule, cause } => {
                    firing = id;
                    let found = world.firing(id).unwrap();
                    assert_eq!((found.id, found.year, found.rule, found.cause), (id, year, rule, cause));
                    assert_eq!(found.kind == RuleKind::Block, matches!(cause, Cause::Schedule(_)));
                }
                Entry::Resume(resumed) => firing = resumed,
                Entry::Created(entity) => assert_eq!(world.life(&entity).created, Some(year)),
                Entry::Changed(entity, name, value)
                | Entry::Added(entity, name, value)
                | Entry::Removed(entity, name, value) => {
                    changes.entry(entity).or_default().push((id, year, firing, name, value));
                }
                Entry::Record(record) => {
                    let found = world.record(record.id()).unwrap();
                    assert_eq!((found.to_string(), found.rule()), (record.to_string(), record.rule()));
                    assert_eq!(world.firing_of(&record).unwrap().id, firing);
                    record
                        .entities()
                        .into_iter()
                        .for_each(|entity| records.entry(entity).or_default().push(record.id()));
                }
            }
        }
        assert!(records.len() > 100 && changes.len() > 100);
        for entity in world.story().types().flat_map(|ty| world.entities(ty)) {
            let ids: Vec<_> = world.records_of(&entity).map(|record| record.id()).collect();
            assert_eq!(ids, records.remove(&entity).unwrap_or_default());
            let mut values = BTreeMap::new();
            let found = world.changes_of(&entity).map(|it| {
                let (Edit::Set { new: value, .. } | Edit::Added(value) | Edit::Removed(value)) = it.edit.clone();
                if let (Edit::Set { old, .. }, Some(before)) =
                    (it.edit, values.insert(it.property.index(), value.clone()))
                {
                    assert_eq!(old, before);
                }
                (it.id, it.year, it.firing, it.property.name(), value)
            });
            assert_eq!(found.collect::<Vec<_>>(), changes.remove(&entity).unwrap_or_default());
        }
        assert!(world.record(0).is_none() && world.record(world.stats().records + 1).is_none());
        assert!(world.firing(u32::MAX).is_none());
    }
}

const COUNTER: &str = "singleton Tally { prop count: number }
    @frequency(1, EveryXYear, 1)
    event tick { set #Tally.count = #Tally.count + 1\n record('{#Tally} ticks') }";

#[test]
fn the_index_follows_a_world_that_runs_on() {
    let mut world = lived(COUNTER, 0);
    let tally = world.entity("Tally:1").unwrap();
    for year in 1..10 {
        world.run(1, &mut ()).unwrap();
        assert_eq!(world.records_of(&tally).count(), year as usize);
        let edit = Edit::Set { old: Value::Number(year - 1), new: Value::Number(year) };
        assert_eq!(world.changes_of(&tally).last().unwrap().edit, edit);
    }
}

#[test]
fn a_world_that_keeps_no_history_has_no_past() {
    let mut world = World::new(&load(COUNTER), 1, WorldOptions::default());
    world.run(5000, &mut ()).unwrap();
    let tally = world.entity("Tally:1").unwrap();
    assert_eq!((world.records_of(&tally).count(), world.changes_of(&tally).count()), (0, 0));
    assert!(world.record(1).is_none() && world.firing(2).is_none() && world.why_entity(&tally, 9).is_none());
    assert!(world.life(&tally).created.is_none() && world.chronicle(true, |_| true).is_empty());
}

#[test]
fn a_life_takes_its_years_from_properties_and_else_from_the_history() {
    let world = lived(
        "entity Plain { prop alive: bool }
        entity Dated { prop alive: bool, prop birthdate: number, prop deathdate: number }
        @dead(gone) entity Ghost { prop gone: bool, prop birthdate: number }
        entity Fated { prop deathdate: number }
        entity Rock { }
        @start event begin {
            set #Time.year = 100
            create Plain $a { alive := true }
            create Plain $back { alive := true }
            create Plain $never
            create Dated $b { alive := true, birthdate := 80 }
            create Dated $undated { alive := true, birthdate := 90 }
            create Ghost $c
            create Fated $soon { deathdate := 104 }
            create Fated $late { deathdate := 200 }
            create Rock $r
            schedule($a, 103) {
                set $a.alive = false\n set $back.alive = false\n set $undated.alive = false\n set $c.gone = true
                set $b.alive = false\n set $b.deathdate = 102
            }
            schedule($back, 105) { set $back.alive = true }
        }",
        10,
    );
    let life =
        |id| Some(world.life(&world.entity(id).unwrap())).map(|it| (it.born.unwrap(), it.died, it.alive)).unwrap();
    assert_eq!(life("Plain:1"), (100, Some(103), Some(false)));
    assert_eq!(life("Plain:2"), (100, None, Some(true)));
    assert_eq!(life("Plain:3"), (100, None, Some(false)));
    assert_eq!(life("Dated:1"), (80, Some(102), Some(false)));
    assert_eq!(life("Dated:2"), (90, Some(103), Some(false)));
    assert_eq!(life("Ghost:1"), (100, Some(103), Some(false)));
    assert_eq!([life("Fated:1"), life("Fated:2")], [(100, Some(104), Some(false)), (100, None, Some(true))]);
    assert_eq!(life("Rock:1"), (100, None, None));
}
