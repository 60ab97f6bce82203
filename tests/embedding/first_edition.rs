//! A story from a version-1 save keeps the language that made it.
//!
//! Release 0.1.0 wrote the fixture, from a story that meets each correction since, and told these records.

use super::*;

const SAVE: &[u8] = include_bytes!("first-edition.moisave");

fn told(world: &World) -> Vec<String> {
    world.records().map(|record| record.to_string()).collect()
}

#[test]
fn its_world_goes_on_by_the_old_rules_and_also_once_it_is_saved_again() {
    let year = |year| {
        let texts = ["Ash End falls", "Ash End: 114 114 111 114 0 1000 3", "1", "Ash End falls"];
        texts.map(|text| format!("{year}: {text}")).to_vec()
    };
    let mut world = restore(&restore(SAVE, KEPT).save().unwrap(), KEPT);
    world.run(1, &mut ()).unwrap();
    assert_eq!(told(&world), [year(1), vec!["1: 114 to a b".into()], year(2)].concat());
}

#[test]
fn calls_and_queries_are_read_by_the_old_rules_too() {
    let mut world = restore(SAVE, KEPT);
    world.call("pay(sum Town $t: (100 * tax) + 0.99999999999, 'c\u{3000}d')", &mut ()).unwrap();
    assert_eq!(told(&world).last().unwrap(), "1: 1000 to c d");
    let asked = "floor(100 * 1.15) = 114 and sum Town $t: (100 * tax) = 1000 and '\u{3000}' = ' '";
    assert!(world.query(asked).unwrap().holds());
    let story = Story::load(Source::new("new.moi", "entity Town { prop tax: percentage }"), &LoadOptions::default());
    assert_eq!(story.unwrap().query(asked).unwrap_err().diagnostics[0].code, "percentage-factor");
}

#[test]
fn the_same_text_from_a_file_is_refused() {
    let text = restore(SAVE, KEPT).story().source().text().split("\n1: pay").next().unwrap().to_owned();
    let error = Story::load(Source::new("first.moi", text), &LoadOptions::default()).unwrap_err();
    let codes = Vec::from_iter(error.diagnostics.iter().map(|it| it.code));
    assert_eq!(codes[..5], ["two-meanings", "two-meanings", "lost-fraction", "percentage-factor", "lost-fraction"]);
}
