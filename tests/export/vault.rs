use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::markdown::holds_only_our_markup;
use crate::{CLASHES, CROWD, KIN, SECRETS, SKERRIES, Tale, awkward, texts};

/// Exports, has the notes parsed, and checks that links lead from the first note to all of them and nowhere else.
#[track_caller]
fn read(tale: &Tale, arguments: &str) -> Value {
    let notes = tale.export("vault", arguments).python("vault", "out");
    let (mut reached, mut pending) = (BTreeSet::from(["Tale.md"]), vec!["Tale.md"]);
    while let Some(path) = pending.pop() {
        holds_only_our_markup(notes.get(path).unwrap_or_else(|| panic!("a link to {path} is broken")));
        pending.extend(texts(&notes[path]["links"]).into_iter().filter(|link| reached.insert(link)));
    }
    assert_eq!(reached.len(), notes.as_object().unwrap().len());
    notes
}

#[test]
fn a_note_tells_of_a_life() {
    let tale = Tale::new(KIN);
    let notes = ["Tale.md", "Person/Ada.md", "House/Vale.md"];
    insta::assert_snapshot!(notes.map(|note| tale.export("vault", "").read(&format!("out/{note}"))).join("\n"));
}

#[test]
fn a_longer_history_keeps_each_note_for_the_same_entity() {
    let tale = Tale::new("entity Person {}\n@frequency(1, EveryXYear, 1) event birth { create Person $p: 'Ada' }");
    let [short, long] = ["--years 3", "--years 30"].map(|years| tale.export("vault", years).files("out/Person"));
    assert!(short.len() == 3 && short.iter().all(|(path, note)| long[path] == *note));
}

#[test]
fn a_display_replaces_the_list_that_it_repeats_and_its_fault_is_reported() {
    let tale = Tale::new(
        "@display(Ship, 'Fleet', $other.port = $self, '{$other.name}, {12 / (2 - $self.id)} guns')
        entity Port {}
        entity Ship { prop port: Port }
        @start event all { repeat(2) { create Port $p\n create Ship $s { port := $p } } }",
    );
    let errors = tale.ends(1, "--format vault --out out");
    assert!(errors.contains("`@display` failed") && errors.contains("zero"), "{errors}");
    assert!(tale.read("out/Port/Port 1.md").ends_with("*\n\n## Fleet\n\n- [[Ship/Ship 1|Ship 1, 12 guns]]\n"));
    assert!(tale.read("out/Port/Port 2.md").contains("## Port of"));
}

#[test]
fn a_former_name_is_an_alias() {
    let tale = Tale::new("entity Town {}\n@start event all { create Town $t: 'Ash'\nset $t.name = 'Elm' }");
    assert!(tale.export("vault", "").read("out/Town/Elm.md").contains("aliases:\n  - \"Ash\"\n"));
}

#[test]
#[ignore = "needs Python with markdown-it-py and PyYAML"]
fn every_link_resolves() {
    for (story, arguments) in
        [(SKERRIES, ""), (SKERRIES, "--tag none"), (SECRETS, ""), (SECRETS, "--secrets"), ("", "")]
    {
        read(&Tale::new(story), arguments);
    }
}

#[test]
#[ignore = "needs Python with markdown-it-py and PyYAML"]
fn long_lists_are_split_and_lose_nothing() {
    let notes = read(&Tale::new(CROWD), "");
    let town = notes.as_object().unwrap().iter().filter(|(path, _)| path.starts_with("Town/"));
    let pages: Vec<_> = town.map(|(_, note)| texts(&note["blocks"])).collect();
    assert!(pages.iter().all(|blocks| blocks.len() < 600));
    assert_eq!(pages.concat().iter().filter(|block| block.ends_with("comes to Ash.")).count(), 1200);
}

#[test]
#[ignore = "needs Python with markdown-it-py and PyYAML"]
fn text_stays_text() {
    let notes = read(&awkward::tale(), "");
    let all = || notes.as_object().unwrap().values();
    for (at, name) in awkward::names().iter().enumerate() {
        let note = all().find(|note| note["front"]["id"] == at + 1).unwrap();
        assert_eq!(note["front"]["motto"].as_str().unwrap().trim_start_matches('\u{2060}'), name);
        if (1..100).contains(&name.len()) {
            assert_eq!(note["blocks"][0], awkward::on_one_line(name));
            let index = texts(&notes["Person.md"]["blocks"]);
            assert!(index.contains(&&*format!("{} (b. 0)", awkward::on_one_line(name))), "{name}");
        }
    }
}

#[test]
#[ignore = "needs Python with markdown-it-py and PyYAML"]
fn front_matter_keeps_its_keys_apart_and_its_numbers_whole() {
    let wanted = json!({
        "type": "Records", "id": 1, "name": "Records 1", "select": i64::MAX, "order": i64::MIN, "Order_2": 1e21,
        "ID_2": "[[Records/Records 1|Records 1]]", "NAME_2": "007", "type_2": 12.5, "tags_2": ["b", "c"], "no": false,
        "rowid": "Very Calm", "größe": ["[[sqlite master/sqlite master 1|sqlite master 1]]"],
    });
    assert_eq!(read(&Tale::new(CLASHES), "")["Records/Records 1.md"]["front"], wanted);
}

#[test]
fn the_home_note_gives_way_to_a_type_and_a_chapter_starts_with_a_capital() {
    let tale = Tale::new(
        "entity Tale { prop start_year: number, prop end_year: number }
        @start event dawn { create Tale $t: 'the long night' { start_year := 0 }\n record('It begins') }",
    );
    let home = tale.export("vault", "").read("out/Tale (home).md");
    assert!(home.contains("[[Chronicle/01 The long night|The long night]]"), "{home}");
}
