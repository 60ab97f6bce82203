//! Chains of causes.

use super::{SKERRIES, VALLEY, lived};
use moirai::{Act, Cause, Edit, Explanation, Value, World};

fn of<'a>(world: &'a World, entity: &str, property: &str) -> Explanation<'a> {
    let entity = world.entity(entity).unwrap();
    world.why_property(&entity, world.type_of(&entity).unwrap().property(property).unwrap(), 12).unwrap()
}

/// Each deed of a step, with the lines that could have done it.
fn deeds(world: &World, explanation: &Explanation, step: usize) -> Vec<(String, Vec<usize>)> {
    let told = explanation.steps[step].deeds.iter().map(|deed| {
        let act = match &deed.act {
            Act::Changed(change) => world.describe_change(change),
            Act::Created(entity) => format!("created {entity}"),
            other => format!("{other:?}"),
        };
        (act, deed.places.iter().map(|span| world.story().source().line_column(span.start).0).collect())
    });
    told.collect()
}

#[test]
fn every_record_leads_back_to_the_calendar_by_lines_that_exist() {
    for world in [lived(SKERRIES, 250), lived(VALLEY, 120)] {
        let mut longest = 0;
        for record in world.records() {
            let explanation = world.why_record(record.id(), usize::MAX).unwrap();
            assert_eq!(explanation.steps.last().unwrap().firing.cause, Cause::Calendar);
            for step in &explanation.steps {
                assert!(!step.deeds.is_empty(), "{explanation}");
                let is_sound = |deed: &moirai::Deed| !deed.places.is_empty() && !matches!(deed.act, Act::SetClock);
                assert!(step.deeds.iter().all(is_sound), "{explanation}");
            }
            longest = longest.max(explanation.steps.len());
        }
        assert!(longest >= 4);
    }
}

#[test]
fn a_trigger_is_put_down_to_the_net_changes_that_it_watches() {
    let world = lived(
        "entity P { prop coin: number, prop fame: number, prop mood: number, prop tags: [number] }
        @start event make { create P $p { coin := 1 } }
        event aside($p: P) { set $p.fame = 7 }
        @frequency(1, EveryXYear, 1) event act {
            pick P $p
            set $p.mood = 1
            set $p.coin = 2
            aside($p)
            set $p.coin = 3
            set $p.fame = 8
            set $p.fame = 7
            add($p.tags, 4)
            add($p.tags, 5)
            remove($p.tags, 4)
        }
        trigger rich { when P $p: (coin = 3, fame > 0, count($p.tags) > 0)\n record('rich') }",
        1,
    );
    let expected = [("1: coin went from 1 to 3, by `act`", 9), ("1: tags gained 5, by `act`", 13)];
    let expected = expected.map(|(act, line)| (act.to_owned(), vec![line]));
    assert_eq!(deeds(&world, &world.why_record(1, 12).unwrap(), 1), expected);
}

#[test]
fn a_step_has_its_own_records_and_not_those_of_its_neighbours() {
    let world = lived(
        "entity P { prop n: number }
        event inner($p: P) { record('inner')\n set $p.n = 1 }
        @start event outer { create P $p\n record('before')\n inner($p)\n record('after') }
        trigger seen { when P $p: (n = 1)\n record('seen') }
        trigger made { when created P $p\n record('made') }
        @start event next { record('next') }",
        0,
    );
    let explanation = world.why_record(3, 12).unwrap();
    let told = |step: &moirai::Step| {
        format!("{} {:?}", step.firing.rule, step.records.iter().map(|it| it.text()).collect::<Vec<_>>())
    };
    let steps: Vec<_> = explanation.steps.iter().map(told).collect();
    assert_eq!(steps, ["seen []", "inner [\"inner\"]", "outer [\"before\", \"after\"]"]);
}

/// Two blocks that write the same value, one of them in a function.
const BLOCKS: &str = "entity P { prop done: bool }
    function later($p: P) {
        schedule($p, 2) { set $self.done = true }
    }
    @start event make {
        create P $a
        create P $b
        later($a)
        schedule($b, 3) { set $self.done = true }
    }\n";

#[test]
fn a_scheduled_firing_knows_its_block() {
    let world = lived(BLOCKS, 5);
    for (entity, year, line) in [("P:1", 2, 3), ("P:2", 3, 9)] {
        let explanation = of(&world, entity, "done");
        assert_eq!(
            deeds(&world, &explanation, 0),
            [(format!("{year}: done went from false to true, by `make`"), vec![line])]
        );
        assert_eq!(deeds(&world, &explanation, 1), [("Scheduled".into(), vec![line])]);
    }
}

#[test]
fn among_thousands_of_rules_every_block_of_the_rule_is_a_candidate() {
    let world =
        lived(&(0..4096).fold(BLOCKS.to_owned(), |story, n| story + &format!("/// Spare.\nevent e{n} {{ }}\n")), 5);
    let explanation = of(&world, "P:1", "done");
    assert_eq!(deeds(&world, &explanation, 0), [("2: done went from false to true, by `make`".into(), vec![3, 9])]);
    assert!(explanation.to_string().contains("the history does not tell which"));
}

#[test]
fn a_long_chain_keeps_its_ends() {
    let world = lived(
        "singleton Bell { prop rung: number }
        event ring { set #Bell.rung = #Bell.rung + 1 }
        trigger echo { when Bell $b: (rung > 0)\n schedule($b, 0) { ring() } }
        @start event first { ring() }",
        100_000,
    );
    let explanation = of(&world, "Bell:1", "rung");
    let gap = explanation.gap.as_ref().unwrap();
    assert_eq!((explanation.steps.len(), gap.after, gap.steps, gap.years), (12, 8, 300_002 - 12, (1, 99_997)));
    assert_eq!(gap.rules.iter().map(|rule| rule.1).sum::<usize>(), gap.steps);
    assert_eq!(explanation.steps[11].firing.rule, "first");
    let Act::Changed(change) = &explanation.steps[0].deeds[0].act else { panic!("{explanation}") };
    assert_eq!(change.edit, Edit::Set { old: Value::Number(100_000), new: Value::Number(100_001) });
    assert!(explanation.lines().len() < 100);
}

#[test]
fn setting_the_clock_and_creating_a_singleton_are_causes() {
    let world = lived(
        "singleton Realm { prop size: number }
        @start event begin {
            set #Time.year = 50
            set #Realm.size = 2
            create Realm $r
        }
        trigger dawn { when Time $t: (year > 0)\n record('dawn') }
        trigger founded { when created Realm $r\n record('founded') }",
        0,
    );
    assert_eq!(deeds(&world, &world.why_record(1, 12).unwrap(), 1), [("SetClock".into(), vec![3])]);
    assert_eq!(deeds(&world, &world.why_record(2, 12).unwrap(), 1), [("created Realm:1".into(), vec![5])]);
}
