//! Queries, and the lists of `@display`.

use moirai::{Halt, Limits, LoadOptions, Source, Story, Value, World, WorldOptions};

use super::past::state;
use super::{SKERRIES, lived, load};

const COURT: &str = "
@display(Person, 'Rivals', rival = $self)
@display('Elders', each Person $p: ($p.age > $self.age), '{$p.name}, {$p.age - $self.age} years older')
@display(Person, 'Plotters', $other.plots())
@display(Person, 'Purses', true, '{$other.hoard} {Metal}')
entity Person {
    prop age: number, prop rival: Person, prop friends: [Person]
    @secret prop hoard: number
    function plots(): bool {
        if $self.hoard > 5 { return true }
        false
    }
}
entity Town {}
@distinct table Metal { 'gold', 'tin', 'lead' }
function waited($p: Person): number { since_last($p) }
function wound($p: Person): bool {
    set $p.age = 0
    true
}
@start
event court {
    create Town $t: 'Bram'
    create Person $a: 'Ada' { age := 50, hoard := 9 }
    create Person $b: 'Bram' { age := 30, rival := $a }
    create Person $c: 'Cleo' { age := 20, rival := $a }
    create Person $d: 'Cleo'
    add($a.friends, $c)
    add($a.friends, $b)
    set $a.name = 'Queen Ada'
}";

#[track_caller]
fn printed(world: &mut World, query: &str) -> String {
    let answer = world.query(query).unwrap_or_else(|error| panic!("{error}"));
    world.print(&answer.value())
}

#[track_caller]
fn refusal(world: &mut World, query: &str) -> &'static str {
    let error = world.query(query).unwrap_err();
    assert!(error.diagnostics.len() == 1 && error.to_string().contains("<query>:1:"), "{error}");
    error.diagnostics[0].code
}

#[test]
fn any_expression_is_a_query() {
    let mut world = lived(COURT, 0);
    for (query, answer) in [
        ("count Person $p: (age > 25)", "2"),
        ("avg Person $p: ($p.age) / 3", "8.33"),
        ("each Person $p: (rival != null)", "Bram and Cleo"),
        ("Person:1.friends", "Cleo and Bram"),
        ("Person:2.rival.plots()", "true"),
        ("Person:1.rival", "unknown"),
        ("if Person:4.age > 0 { 'old' } else { '{Person:4|upper}' }", "CLEO"),
    ] {
        assert_eq!(printed(&mut world, query), answer, "{query}");
    }
}

#[test]
fn an_entity_is_named_by_id_or_by_a_name_that_it_has_or_had() {
    let mut world = lived(COURT, 0);
    for query in ["Person:1", "'Person:1'", "'Queen Ada'", "'Ada'", "Person:'Ada'", "Person:'Bram'.rival"] {
        assert_eq!(printed(&mut world, &format!("count Person $p: (rival = {query})")), "2", "{query}");
    }
    assert_eq!(printed(&mut world, "contains(Person:1.friends, 'Bram')"), "true");
    assert_eq!(refusal(&mut world, "Person:'Cleo'"), "ambiguous-name");
    assert!(
        world.query("Person:'Cleo'").unwrap_err().to_string().contains("Person:3 (created 0), Person:4 (created 0)")
    );
    for query in ["Person:0", "Person:5", "Person:4294967297", "Person:'Zed'", "Town:'Ada'"] {
        assert_eq!(refusal(&mut world, query), "no-entity", "{query}");
    }
}

#[test]
fn a_query_can_only_read() {
    let mut world = lived(COURT, 0);
    let deeds = ["set #Time.year = 1", "create Town $t", "court()", "wound(Person:1)", "record('x')", "mark(Person:1)"];
    let hidden = ["if true { create Town $t\n1 }", "add(Person:1.friends, Person:4)"];
    let draws = ["pick Person $p", "random(6)", "'{Metal}'", "if pick Person $p { 1 } else { 2 }"];
    let memories = ["since_last(Person:1)", "waited(Person:1)", "exhausted(Metal)"];
    for query in [&deeds[..], &hidden, &draws, &memories].concat() {
        assert_eq!(refusal(&mut world, query), "impure-query", "{query}");
    }
}

#[test]
fn any_text_is_answered_or_refused() {
    let (mut world, query) =
        (lived(COURT, 0), "each Person $p: (rival = Person:'Ada', '{Person:1.age|spell}' != '') // é");
    let cuts = query.char_indices().flat_map(|(at, _)| [&query[..at], &query[at..]]);
    let deep = "(".repeat(5000);
    let refused = cuts.chain([&*deep, "\0", "}", "1\n2"]).filter_map(|text| world.query(text).err());
    assert!(refused.filter(|error| error.to_string().starts_with("error[")).count() > 100);
}

#[test]
fn looking_changes_nothing() {
    let texts = [
        "count Person $p: ($p.free(), count Person $c: (parent1 = $p) > 0)",
        "'{Isle:1.keeper} {Person:1.partner.deed}'",
        "each Person $p: (related($p, Person:3, 4))",
        "1 / (#Time.year % 2)",
    ];
    let (story, queries) = load(SKERRIES).queries(&texts.map(|text| ("query", text))).unwrap();
    let mut worlds = [&story; 2].map(|story| World::new(story, 42, WorldOptions { keep_history: true, profile: None }));
    let mut faults = 0;
    for _ in 0..100 {
        worlds.iter_mut().for_each(|world| world.run(1, &mut ()).unwrap());
        faults += queries.iter().filter(|query| worlds[0].ask(query, &mut ()).is_err()).count();
    }
    assert_eq!(faults, 50);
    let [watched, alone] = worlds.each_ref().map(|world| {
        (format!("{:?} {:?}", world.history().collect::<Vec<_>>(), world.report()), state(world), world.stats().changes)
    });
    assert!(watched == alone);
    let texts = |world: &World| world.records().map(|record| record.to_string()).collect::<Vec<_>>();
    assert_eq!(texts(&worlds[0]), texts(&lived(SKERRIES, 100)));
}

#[test]
fn looking_neither_spends_nor_saves_the_steps_of_a_year() {
    let text = "entity Ant { prop red: bool }
        function reds(): number { return count Ant $a: (red) }
        @start event nest { create Ant $a { red := true } }
        @frequency(1, EveryXYear, 1) event breed { repeat(10) { create Ant $a } }
        @frequency(1, EveryXYear, 1) event census { if #Time.year = 200 { record('{reds()}') } }";
    let survives = |steps: u64, looks: bool| {
        let mut limits = Limits::default();
        limits.steps = steps;
        let story = Story::load(Source::new("ants.moi", text), &LoadOptions { limits, ..Default::default() }).unwrap();
        let query = story.query("reds()").unwrap();
        let mut world = World::new(query.story(), 1, WorldOptions::default());
        (0..200).all(|_| {
            let _ = looks.then(|| world.ask(&query, &mut ()));
            world.run(1, &mut ()).is_ok()
        })
    };
    let fewest = Vec::from_iter(0..2048).partition_point(|&steps| !survives(steps, false)) as u64;
    assert!((200..2048).contains(&fewest), "{fewest}");
    assert_eq!([fewest - 1, fewest].map(|steps| survives(steps, true)), [false, true]);
}

#[test]
fn a_query_is_for_its_own_story() {
    let query = load(SKERRIES).query("1").unwrap();
    assert!(matches!(lived(COURT, 0).ask(&query, &mut ()), Err(Halt::Fault(fault)) if fault.code == "bad-query"));
    assert_eq!(lived(COURT, 0).query("1").unwrap().value(), Value::Number(1));
}

#[test]
fn displays_list_their_matches_and_know_their_secrets() {
    let world = lived(COURT, 0);
    let mut displays = world.displays();
    let mut lists = |id: &str| displays.of(&world.entity(id).unwrap()).unwrap();
    let texts = |list: &moirai::DisplayList| list.items.iter().map(|(_, text)| text.clone()).collect::<Vec<_>>();
    let (ada, cleo) = (lists("Person:1"), lists("Person:3"));
    assert_eq!(texts(&ada[0]), ["Bram", "Cleo"]);
    assert_eq!(ada[0].items[1].0.to_string(), "Person:3");
    assert_eq!(texts(&cleo[1]), ["Queen Ada, 30 years older", "Bram, 10 years older"]);
    let secrets: Vec<_> = ada.iter().map(|list| (&*list.label, list.secret, list.secret_texts)).collect();
    let expected =
        [("Rivals", false, false), ("Elders", false, false), ("Plotters", true, false), ("Purses", false, true)];
    assert_eq!(secrets, expected);
    // More is drawn than the table holds, and the order of asking does not matter.
    assert_eq!(lists("Person:1"), ada);
    assert_eq!(lists("Town:1"), []);
}
