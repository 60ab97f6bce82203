//! Each kind of edit to the story of a saved world.

use super::*;

const TALE: &str = "
param gift = 3
enum Rank { Serf, Knight, Lord }
entity Person {
    prop rank: Rank
    prop coin: number
    prop share: float
    prop heir: Person
}
entity Wolf {}
singleton Realm { prop age: number }
@start
event dawn {
    create Person $a: 'Ada' { rank := Rank.Lord, coin := 7, share := 0.5 }
    create Person $b: 'Bram' { rank := Rank.Serf }
    create Wolf $w
    set $a.heir = $b
    record('{$a}, {$a.rank|a}, meets {$w}')
}
@frequency(1, EveryXYear, 1)
event year {
    var $sum = #Time.year * gift
    set #Realm.age = #Realm.age + 1
    pick Person $p: (name = 'Ada')
    set $p.rank = Rank.Knight
    set $p.share = 2.0
    schedule($p, #Time.year + 2) { record('{$self} gets {$sum}') }
    schedule(#Realm, #Time.year + 9) { record('The realm is {$self.age}') }
}";

fn saved() -> Save {
    go_on(&load(TALE), 1, 3)
}

fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(TALE.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "`{from}` is not in the story");
        text.replace(from, to)
    })
}

/// The world two years on under the edited story.
fn after(edits: &[(&str, &str)]) -> World {
    open(&go_on(&revise(&saved(), &edited(edits)).unwrap_or_else(|error| panic!("{error}")), 1, 2))
}

const NO_SHARE: [(&str, &str); 3] = [("prop share: float", ""), (", share := 0.5", ""), ("set $p.share = 2.0", "")];

#[test]
fn an_edit_that_would_lose_something_says_what_to_write() {
    let refused: &[&[(&str, &str)]] = &[
        &[("Serf, ", ""), ("rank := Rank.Serf", "")],
        &[("prop share: float", "prop share: number"), ("0.5", "1"), ("2.0", "2")],
        &[("prop coin: number", "prop coin: string"), ("coin := 7", "coin := '7'")],
        &[("prop heir: Person", "prop heir: Wolf"), ("heir = $b", "heir = $w")],
        &[("entity Person", "singleton Person")],
        &[("event dawn", "event morning")],
        &[("event year", "event season")],
        &[("gets {$sum}", "is given {$sum}"), ("The realm is", "The land is")],
        &[("gets {$sum}", "gets {$more}"), ("var $sum", "var $more")],
        &[("schedule($p, #Time.year + 2) { record('{$self} gets {$sum}') }", "")],
        &[("var $sum = #Time.year * gift", "var $sum = $_x()"), ("$_x()", "'much'")],
    ];
    let reports = refused.iter().map(|edits| revise(&saved(), &edited(edits)).expect_err(edits[0].0).to_string());
    insta::assert_snapshot!(String::from_iter(reports));
}

#[test]
fn every_edit_is_reported() {
    let text = edited(&[
        ("Knight, Lord", "Page, Knight"),
        ("Rank.Lord", "Rank.Page"),
        ("prop coin: number", "@was('coin') prop gold: float\nprop pet: string"),
        ("coin :=", "gold :="),
        ("entity Wolf {}", "table Beast { 'wolf' }\n@start event second { record('{Beast}') }"),
        ("create Wolf $w", ""),
        ("{$w}", "nobody"),
        ("gets {$sum}", "is given {$sum}"),
        ("@frequency(1, EveryXYear, 1)\nevent year", "@was('year') @frequency(2, EveryXYear, 1)\nevent season"),
    ]);
    let story = revise(&saved(), &text).unwrap_or_else(|error| panic!("{error}"));
    let lines = story.adjustments().iter().map(|it| format!("{} {} {}: {it}\n", it.change, it.kind, it.name));
    insta::assert_snapshot!(String::from_iter(lines));
    assert_eq!(revise(&saved(), &format!("// A comment.\n{TALE}").replace("    ", "\t")).unwrap().adjustments(), []);
}

#[test]
fn what_is_gone_shows_in_the_past_and_returns_with_its_values() {
    let gone = [
        &NO_SHARE[..],
        &[("entity Wolf {}", ""), ("create Wolf $w", ""), ("{$w}", "it"), (", Lord", ""), ("Rank.Lord", "null")],
    ];
    let world = after(&gone.concat());
    assert_eq!(chronicle(&world)[0], "0: Ada, a Lord, meets Wolf 1");
    let mut then = world.as_of(0).unwrap();
    assert_eq!(ask(&mut then, "'{Person:1.share} {count Wolf $w} {count Person $p: (rank = Rank.Lord)}'"), "0.5 1 1");
    let shows_share =
        |it: &moirai::History| it.properties(it.story().entity_type("Person").unwrap()).any(|it| it.name() == "share");
    assert!(shows_share(&world.as_of(3).unwrap()) && !shows_share(&world));

    let mut back = open(&go_on(&revise(&world.keep().unwrap(), TALE).unwrap(), 1, 0));
    assert_eq!(ask(&mut back, "'{Person:1.share} {Wolf:1}'"), "2 Wolf 1");
}

#[test]
fn a_property_converts_in_the_present_and_in_the_past() {
    let mut world = after(&[
        ("prop coin: number", "prop coin: percentage"),
        ("prop heir: Person", "prop heir: [Person]"),
        ("set $a.heir = $b", ""),
        ("prop rank: Rank", "prop rank: string"),
        ("Rank.Lord", "'Lord'"),
        ("Rank.Serf", "'Serf'"),
        ("set $p.rank = Rank.Knight", ""),
        ("singleton Realm", "entity Realm"),
        ("    set #Realm.age", "    pick Realm $r\n    set #Realm.age"),
        ("#Realm", "$r"),
    ]);
    let query = "'{Person:1.coin} {count(Person:1.heir)} {Person:1.rank} {Realm:1} {Realm:1.age}'";
    assert_eq!(ask(&mut world.as_of(0).unwrap(), query), "7% 1 Lord Realm 0");
    assert_eq!(ask(&mut world, query), "7% 1 Knight Realm 5");
}

#[test]
fn pending_blocks_run_their_new_code_wherever_it_has_moved() {
    let block = "schedule($p, #Time.year + 2) { record('{$self} gets {$sum}') }";
    let function = format!("function promise($p: Person, $sum: number) {{ {block} }}\n@start");
    let last = |edits: &[(&str, &str)]| chronicle(&after(edits)).pop().unwrap();
    assert_eq!(last(&[("gets", "is given")]), "5: Ada is given 9");
    assert_eq!(
        last(&[(block, "promise($p, $sum)"), ("@start", &function), ("The realm", "The land")]),
        "5: Ada gets 9"
    );
    assert_eq!(last(&[(block, &format!("if false {{ {block} }}"))]), "5: Ada gets 9");
    assert_eq!(last(&[("* gift", "* 0.5")]), "5: Ada gets 9");
}

#[test]
fn only_the_blocks_that_do_not_fit_are_dropped_and_a_rewind_drops_them_again() {
    let text = edited(&[("schedule($p, #Time.year + 2) { record('{$self} gets {$sum}') }", "")]);
    let options = LoadOptions { drop_pending: vec!["year".into()], ..LoadOptions::default() };
    let story = saved().revise(Source::new("tale.moi", text), &options).unwrap();
    assert!(story.adjustments().iter().any(|it| it.message == "2 pending blocks of `year` will never run"));
    let rewound = go_on(&story, 1, 9).rewind(10, moirai::Limits::default(), &mut ()).unwrap();
    assert_eq!(chronicle(&open(&rewound))[1..], ["3: Ada gets 3", "10: The realm is 9"]);
}

#[test]
fn a_new_start_runs_once_and_a_param_holds_until_it_is_set_again() {
    let text = format!("{TALE}\n@start event plague {{ record('Plague, times {{gift}}') }}");
    let options = LoadOptions { params: vec![("gift".into(), "5".into())], ..LoadOptions::default() };
    let mut save = go_on(&saved().revise(Source::new("tale.moi", &*text), &options).unwrap(), 1, 1);
    for text in [TALE, &text] {
        save = go_on(&revise(&save, text).unwrap(), 1, 2);
    }
    let records = chronicle(&open(&save));
    assert_eq!(Vec::from_iter(records.iter().filter(|it| it.contains("Plague"))), ["3: Plague, times 5"]);
    assert_eq!(records.last().unwrap(), "8: Ada gets 30");
}

#[test]
fn new_luck_keeps_dates_the_count_of_a_window_and_what_is_drawn_once() {
    let story = load(
        "table Word { 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h' }
        @start event dawn { repeat(4) { schedule(#Time, 8) { record('due {random(1000000)}') } } }
        @frequency(5, EveryXYear, 10) event fair { record('fair {Word|once}') }",
    );
    let save = go_on(&story, 0, 4);
    let futures = (0..20).map(|seed| chronicle(&open(&go_on(&save.story(&LoadOptions::default()).unwrap(), seed, 16))));
    let (futures, straight) = (Vec::from_iter(futures), chronicle(&open(&go_on(&story, 0, 20))));
    let fair = straight.iter().find_map(|it| it.split_once("fair")).unwrap().1;
    let dues = |records: &[String]| Vec::from_iter(records.iter().filter(|it| it.starts_with("8: due")).cloned());
    assert_eq!(futures[0], straight);
    for future in &futures[1..] {
        let years = future
            .iter()
            .filter(|it| it.ends_with(&format!("fair{fair}")))
            .map(|it| it.split_once(':').unwrap().0.parse().unwrap());
        assert!(years.map(|year: i64| (year - 1) / 10).eq([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]), "{future:?}");
        assert!(dues(future).len() == 4 && dues(future) != dues(&straight));
    }
}

#[test]
fn why_quotes_a_rule_as_it_was_then() {
    let world = after(&[
        ("gets", "is given"),
        ("event year", "@was('year')\nevent season"),
        ("prop rank", "prop pet: Wolf\nprop rank"),
    ]);
    let ada = world.entity("Person:1").unwrap();
    let rank = world.type_of(&ada).unwrap().property("rank").unwrap();
    insta::assert_snapshot!(format!(
        "{}\n{}",
        world.why_record(3, 12).unwrap(),
        world.why_property(&ada, rank, 12).unwrap()
    ));
}

#[test]
fn an_edit_neither_gives_away_nor_takes_back_what_the_past_told() {
    let secret = edited(&[("entity Wolf", "@secret entity Wolf")]);
    let is_secret = |first: &str, then: &str| {
        let (world, mut batch);
        let story = revise(&go_on(&load(first), 1, 0), then).unwrap();
        batch = Batch::new(&story);
        world = World::restore(&story, KEPT, &mut batch).unwrap();
        [world.record(1).unwrap().is_secret(), batch.records().next().unwrap().is_secret()]
    };
    assert_eq!((is_secret(&secret, TALE), is_secret(TALE, &secret)), ([true; 2], [false; 2]));
}
