//! The ledger, the records and the present state tell one story, whether or not the history is kept.

use crate::support::*;
use moirai::{Cause, Entity, Entry, Value, World, WorldOptions};
use std::collections::BTreeMap;

/// Writes values of every width, from callers, callees, triggers and blocks, and makes ever-new strings.
const CHURN: &str = "
    enum Hue { Red, Green }
    entity Box {
        prop n: number, prop f: float, prop p: percentage, prop h: Hue, prop s: string, prop pal: Box
        prop words: [string], prop reals: [float], prop pals: [Box]
    }
    table Word { 'w{random(1000000000)}, and some more to make it long: {random(1000000000)}', 'same' }
    @start
    event make { repeat(80) { create Box $b } }
    event scramble($b: Box) {
        set $b.n = random_weighted { 1 => random(-9, 9), 1 => random(-9223372036854775807, 9223372036854775807) }
        set $b.f = random(-99, 99) / 8
        set $b.p = random(120)
        set $b.h = random(3)
        set $b.s = roll(Word)
    }
    @frequency(2, PerXYear, 1)
    event churn {
        pick Box $b
        pick Box $c
        set $b.n = 1
        remove($b.words, $b.s)
        scramble($b)
        chance(50%) { set $b.n = 2 }
        chance(5%) { set $c.name = '{Word}' }
        set $b.pal = $c
        add($b.words, $b.s)
        chance(2%) { add($b.words, roll(Word)) }
        add($b.reals, $c.f)
        remove($b.reals, $b.f)
        if chance(60%) { add($b.pals, $c) } else { remove($b.pals, $c) }
        var $stored = $c.s
        var $made = '{$c} and {Word}'
        schedule($b, #Time.year + random(900)) {
            record('{$stored}; {$made}; {$self.words}; {count Box $x: (s = $stored)}', $self.f)
            record('{count Box $x: (contains(words, $stored))} {count Box $x: (s = 'same')}')
        }
    }
    trigger renamed {
        when Box $b: (s != $old.s, h = Hue.Red)
        schedule($b, #Time.year + 500) { record('{$old.s} {$old.words} {$old.name} {$self}') }
        set $b.pal.n = 3
    }";

fn worlds() -> impl Iterator<Item = World> {
    let stories = [(CHURN.into(), 700), (include_str!("harbour.moi").into(), 300), (bench("valley"), 120)];
    stories.into_iter().map(|(text, years): (String, _)| run(&load(&text), 3, years))
}

#[test]
fn a_run_that_forgets_its_strings_streams_the_records_of_one_that_keeps_them() {
    let story = load(CHURN);
    let (kept, mut plain) = (run(&story, 9, 9000), World::new(&story, 9, WorldOptions::default()));
    let mut heard = Listener(describe, vec![]);
    plain.run(9000, &mut heard).unwrap();
    assert_same(&heard.1, &kept.records().map(|record| describe(&record)).collect::<Vec<_>>());
    assert_eq!(plain.history().count(), 0);
    let [kept, plain] = [kept, plain].map(|world| world.stats());
    assert_eq!((kept.records, kept.firings, kept.changes), (plain.records, plain.firings, plain.changes));
    assert!(plain.bytes < kept.bytes - kept.history_bytes, "no string was forgotten");
}

#[test]
fn records_read_later_as_they_did_when_they_were_made() {
    for text in [include_str!("harbour.moi").into(), bench("valley")] {
        let (mut world, mut heard) = (World::new(&load(&text), 4, KEEP), Listener(describe, vec![]));
        world.run(150, &mut heard).unwrap();
        assert_same(&heard.1, &world.records().map(|record| describe(&record)).collect::<Vec<_>>());
    }
}

fn is_unset(value: &Value) -> bool {
    use Value::*;
    [Null, Bool(false), Number(0), Float(0.0), Percentage(0.0), Set(vec![])].contains(value)
}

#[test]
fn replaying_the_history_gives_every_property() {
    for world in worlds() {
        let (mut entities, mut state) = (Vec::<Entity>::new(), BTreeMap::new());
        for (_, entry) in world.history() {
            let is_added = matches!(entry, Entry::Added(..));
            match entry {
                Entry::Created(entity) => entities.push(entity),
                Entry::Changed(entity, prop, value) => {
                    assert_ne!(state.insert((entity, prop), value.clone()), Some(value))
                }
                Entry::Added(entity, prop, member) | Entry::Removed(entity, prop, member) => {
                    let Value::Set(members) = state.entry((entity, prop)).or_insert(Value::Set(vec![])) else {
                        panic!()
                    };
                    assert_ne!(members.contains(&member), is_added);
                    members.retain(|held| *held != member);
                    members.extend(is_added.then_some(member));
                }
                _ => {}
            }
        }
        for (ty, count) in world.stats().entities {
            assert_eq!(entities.iter().filter(|entity| entity.type_name() == ty).count() as u64, count);
        }
        let props: std::collections::BTreeSet<_> = state.keys().map(|&(_, prop)| prop).collect();
        assert!(props.len() > 5);
        for (entity, &prop) in entities.iter().flat_map(|entity| props.iter().map(move |prop| (entity, prop))) {
            let now = world.property(entity, prop);
            match state.get(&(entity.clone(), prop)) {
                Some(replayed) => assert_eq!(now.as_ref(), Some(replayed), "{entity}.{prop}"),
                None => assert!(prop == "name" || now.as_ref().is_none_or(is_unset), "{entity}.{prop} is {now:?}"),
            }
        }
    }
}

#[test]
fn every_cause_is_an_earlier_entry_of_the_right_kind() {
    for world in worlds() {
        let mut earlier = BTreeMap::new();
        for (id, entry) in world.history() {
            match entry {
                Entry::Firing { cause: Cause::Call(at) | Cause::Schedule(at), .. } | Entry::Resume(at) => {
                    assert!(matches!(earlier[&at], Entry::Firing { .. }));
                }
                Entry::Firing { cause: Cause::Change(at), .. } => {
                    use Entry::*;
                    assert!(matches!(earlier[&at], Created(_) | Changed(..) | Added(..) | Removed(..)));
                }
                _ => {}
            }
            assert!(earlier.last_key_value().is_none_or(|(&last, _)| last < id));
            earlier.insert(id, entry);
        }
    }
}

#[test]
fn a_write_belongs_to_the_firing_that_made_it() {
    let story = load(
        "entity Box { prop n: number }
        @start
        event outer {
            create Box $b { n := 1 }
            idle()
            inner($b)
            set $b.n = 4
            schedule($b, 1) { set $self.n = 5 }
        }
        event idle { }
        event inner($b: Box) { set $b.n = 2 }
        trigger two { when Box $b: (n = 2)
            set $b.n = 3 }",
    );
    let (world, mut names, mut running, mut told) = (run(&story, 1, 1), BTreeMap::new(), 0, vec![]);
    for (id, entry) in world.history() {
        match entry {
            Entry::Firing { rule, cause } => {
                let name = match cause {
                    Cause::Calendar | Cause::Host(_) => rule.to_owned(),
                    Cause::Call(at) => format!("{rule}, called by {}", names[&at]),
                    Cause::Schedule(at) => format!("a block of {}", names[&at]),
                    Cause::Change(at) => format!("{rule}, after {}", names[&at]),
                };
                names.insert(id, name);
                running = id;
            }
            Entry::Resume(firing) => running = firing,
            Entry::Changed(_, _, Value::Number(n)) => {
                told.push(format!("{n} by {}", names[&running]));
                names.insert(id, n.to_string());
            }
            _ => {}
        }
    }
    assert_eq!(
        told,
        ["1 by outer", "2 by inner, called by outer", "3 by two, after 2", "4 by outer", "5 by a block of outer"]
    );
}
