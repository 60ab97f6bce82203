//! The state as of a year, and statistics by year.

use moirai::{Story, Value, World, WorldOptions};

use super::{SKERRIES, VALLEY, lived};

/// Every kind of property, written by callers and callees, with sets that grow past the size at which they are hashed.
pub(super) const CHURN: &str = "
enum Mood { Calm, Wild }
singleton Realm { prop motto: string, prop rolls: [number], prop words: [string], prop weights: [float] }
entity Beast {
    prop tame: bool, prop size: number, prop mass: float, prop fear: percentage, prop mood: Mood
    prop parent1: Beast, prop pack: [Beast], prop moods: [Mood]
}
@start
event dawn {
    set #Time.year = 900
    create Beast $b: 'First'
    set #Time.year = -20
    create Realm $r: 'Wold' { motto := 'Onward' }
    set #Time.year = -10
}
@frequency(2, PerXYear, 3)
event whelp {
    pick Beast $old
    create Beast $b { parent1 := $old, size := random(-9000000000000, 9000000000000), mass := random(99) / -7 }
    add($old.pack, $b)
    grow($b)
    set $b.fear = random(120)
}
event grow($b: Beast) {
    set $b.fear = 1
    set $b.mood = random(Mood)
    add($b.moods, random(Mood))
    schedule($b, #Time.year + random(9)) { set $self.tame = not $self.tame }
}
@frequency(2, PerXYear, 3)
event shuffle {
    repeat(random(30)) {
        add(#Realm.rolls, random(-30, 30))
        remove(#Realm.rolls, random(-30, 30))
    }
    var $n = random(5)
    add(#Realm.words, 'word {$n}')
    remove(#Realm.words, 'word {4 - $n}')
    add(#Realm.weights, $n / 3)
    pick Beast $b
    pick Beast $other
    remove($b.pack, $other)
    set $b.name = if $n < 2 { 'Fang {$n}' } else { null }
    chance(10%) { set $b.parent1 = $other }
}";

/// Far more changes than entities, so that past years are reached from snapshots, of which some lack later entities.
const RESTLESS: &str = "
singleton Court { prop mood: number }
entity Cat { prop naps: number, prop lap: Cat, prop cry: string, prop weight: float }
@frequency(1, EveryXYear, 9)
event stray { create Cat $c }
@frequency(3, PerXYear, 2)
event fidget {
    repeat(random(25)) {
        set #Court.mood = random(3)
        set #Court.name = 'Court {random(4)}'
        pick Cat $c
        pick Cat $other
        set $c.naps = random(5)
        set $c.lap = $other
        set $c.weight = random(9) / -4
        set $c.cry = 'mew {random(9)}'
        set $c.name = if $c.naps < 2 { 'Tom {$c.naps}' } else { null }
    }
}";

/// Every property of every entity.
pub(super) fn state(world: &moirai::History) -> Vec<String> {
    let entities = world.story().types().flat_map(|ty| world.entities(ty).map(move |entity| (ty, entity)));
    let described = entities.map(|(ty, entity)| {
        let values: Vec<_> = ty.properties().map(|property| world.get(&entity, property)).collect();
        format!("{entity} {} {values:?}", world.name(&entity))
    });
    described.collect()
}

fn unrun(story: &Story) -> World {
    World::new(story, 42, WorldOptions::default())
}

#[test]
fn the_state_as_of_a_year_is_that_of_a_run_stopped_there() {
    for (text, years) in [(CHURN, 80), (RESTLESS, 80), (SKERRIES, 60), (VALLEY, 25)] {
        let whole = lived(text, years);
        let mut stopped = unrun(whole.story());
        for passed in 0..=years {
            stopped.run(passed.min(1), &mut ()).unwrap();
            let past = whole.as_of(stopped.year()).unwrap();
            assert_eq!(past.year(), stopped.year());
            assert_eq!(state(&past), state(&stopped), "in {}", past.year());
        }
    }
}

#[test]
fn a_query_answers_alike_on_the_live_world_a_copy_and_the_past() {
    let texts = [
        "count Beast $b: (name = 'Beast 3' or name = 'Fang 1')",
        "each Beast $b: (contains($b.parent1.pack, $b), tame)",
        "count Beast $a: (count Beast $b: (related($a, $b, 3)) > 4)",
        "sum Beast $b: (mood = Mood.Wild, $b.mass + $b.fear)",
        "count Beast $b: (count Beast $of: (contains($of.pack, $b)) = 0)",
        "#Realm.rolls",
        "#Realm.words",
        "contains(#Realm.words, 'word 3')",
        "'{#Realm.name}: {#Realm.motto}, {Beast:1.pack} in {#Time.year}'",
    ];
    let whole = lived(CHURN, 60);
    let (story, queries) = whole.story().queries(&texts.map(|text| ("query", text))).unwrap();
    let (mut live, mut plain) = (unrun(&story), unrun(whole.story()));
    for (passed, replayed) in whole.by_year(&queries).unwrap().enumerate() {
        let (year, replayed) = replayed.unwrap();
        [&mut live, &mut plain].into_iter().for_each(|world| world.run(passed.min(1) as u64, &mut ()).unwrap());
        let mut past = whole.as_of(year).unwrap();
        for (query, replayed) in queries.iter().zip(replayed) {
            let answers = [&mut live, &mut plain, &mut past].map(|world| world.ask(query, &mut ()).unwrap());
            let expected = replayed.as_ref().unwrap().value();
            assert!(answers.iter().all(|answer| answer.value() == expected), "{answers:?} {expected:?} in {year}");
        }
    }
    assert_eq!(live.year(), 50);
}

#[test]
fn a_query_that_is_played_alone_and_skips_years_answers_as_the_live_world_did() {
    let texts = [
        "#Court.mood",
        "#Court.name",
        "sum Cat $c: ($c.lap.naps + $c.weight)",
        "count Cat $c: (naps = 1, cry != 'mew 3')",
        "each Cat $c: (name = 'Cat 2' or name = 'Tom 1')",
    ];
    for (text, stride) in texts.into_iter().flat_map(|text| [(text, 1), (text, 17)]) {
        let whole = lived(RESTLESS, 85);
        let query = [whole.story().query(text).unwrap()];
        let mut live = unrun(query[0].story());
        for (turn, replayed) in whole.by_year(&query).unwrap().step_by(stride).enumerate() {
            live.run((turn.min(1) * stride) as u64, &mut ()).unwrap();
            let ((year, replayed), wanted) = (replayed.unwrap(), live.ask(&query[0], &mut ()).unwrap());
            assert_eq!(replayed[0].as_ref().unwrap().value(), wanted.value(), "{text} in {year}");
            assert_eq!(whole.as_of(year).unwrap().query(text).unwrap().value(), wanted.value(), "{text} in {year}");
        }
        assert_eq!(live.year(), 85);
    }
}

#[test]
fn a_year_outside_the_history_is_refused() {
    let world = lived(CHURN, 5);
    for year in [-11, -4, 900] {
        let message = world.as_of(year).err().unwrap().message;
        assert_eq!(message, format!("this history has no year {year}: it runs from -10 to -5"));
    }
    let mut forgetful = unrun(world.story());
    forgetful.run(5, &mut ()).unwrap();
    assert!(forgetful.as_of(-7).err().unwrap().message.contains("kept no history"));
}

#[test]
fn statistics_begin_when_their_entities_exist() {
    let text = "entity Town { prop size: number }
        @frequency(1, EveryXYear, 1)
        event year {
            each Town $t { set $t.size = $t.size + 10 }
            create Town $new
            if #Time.year = 4 { set $new.name = 'Ely' }
        }";
    let mut world = lived(text, 6);
    let texts = [("a", "sum Town $t: ($t.size)"), ("b", "Town:'Ely'.size")];
    let (_, queries) = world.story().queries(&texts).unwrap();
    let rows = world.by_year(&queries).unwrap().step_by(3).map(Result::unwrap).map(|(year, answers)| {
        let number = |at: usize| answers[at].as_ref().map(|answer| world.print(&answer.value()));
        format!("{year} {:?} {:?}", number(0), number(1))
    });
    assert!(rows.eq([r#"0 Some("0") None"#, r#"3 Some("30") None"#, r#"6 Some("150") Some("20")"#]));
    assert_eq!(world.query("Town:2.size").unwrap().value(), Value::Number(40));
}
