//! Searches, chapters and sorted lists, against reading every record or entity.

use moirai::{Entity, Entry, FiringSearch, Record, RecordSearch, Value, World};

use super::past::CHURN;
use super::{SKERRIES, VALLEY, lived};

/// Records of one statement that differ in weight, rule and secrecy, with text of every kind, in years out of order.
const RUMOURS: &str = "
entity Spy { @secret prop cover: string }
@secret
entity Cabal {}
table Deed { 'Anna and ANNA', 'an ÉCLAIR', 'banana' }
function tell($s: Spy) {
    record('{$s} saw {roll(Deed)}{random(12)}', random(4))
}
@start
event dawn {
    set #Time.year = 20
    record('Later', 2)
    set #Time.year = 5
    create Cabal $c: 'Ban'
}
@frequency(2, PerXYear, 1)
@tag('open')
event hire {
    create Spy $s { cover := roll(Deed) }
    chance(50%) { set $s.name = 'Ann{random(3)}a' }
    gossip($s)
    tell($s)
    pick Cabal $c
    var $word = if random(3) = 0 { '{$c}' } else { 'nobody' }
    record('{$s} met {$word}', 2, 'meeting')
    chance(30%) { record('{$s} is {$s.cover}') }
}
@frequency(1, PerXYear, 2)
@tag('secret')
event plot {
    pick Spy $s
    gossip($s)
}
event gossip($s: Spy) { tell($s) }";

fn worlds() -> [World; 3] {
    [lived(RUMOURS, 60), lived(SKERRIES, 80), lived(VALLEY, 60)]
}

fn plain(text: &str) -> String {
    let bare =
        unicode_normalization::UnicodeNormalization::nfd(text).filter(|it| !('\u{300}'..='\u{36f}').contains(it));
    String::from_iter(bare).to_lowercase()
}

#[test]
fn a_search_finds_the_records_that_a_reading_would() {
    for world in worlds() {
        let (records, any) = (Vec::from_iter(world.records()), RecordSearch::default);
        let (some, year) = (&records[records.len() / 2], world.first_year());
        let mut searches = vec![any(), RecordSearch { public: true, ..any() }];
        searches.push(RecordSearch { from: Some(year + 10), to: Some(year + 20), ..any() });
        searches.extend([1.0, 2.0, 2.5].map(|least| RecordSearch { min_weight: Some(least), ..any() }));
        for tag in world.story().tags() {
            searches.push(RecordSearch { tags: vec![tag.into()], ..any() });
            searches.push(RecordSearch { exclude_tags: vec![tag.into()], min_weight: Some(2.0), ..any() });
        }
        searches.extend(world.story().rule_names().iter().map(|&it| RecordSearch { rule: Some(it.into()), ..any() }));
        let parts = ["", "A", "a saw an", "anana1", "éclair", "1a ", "spy 1", "åke", " is born", &some.text()];
        searches.extend(parts.map(|part| RecordSearch { text: Some(part.into()), ..any() }));

        let someone = records[records.len() / 3..].iter().find_map(|record| record.entities().pop());
        for (search, entity) in searches.iter().flat_map(|it| [(it, None), (it, someone.clone())]) {
            let fits = |record: &&Record| {
                search.admits(record)
                    && entity.as_ref().is_none_or(|entity| record.entities().contains(entity))
                    && search
                        .text
                        .iter()
                        .flat_map(|it| it.split_whitespace())
                        .all(|word| plain(&record.text()).contains(&plain(word)))
            };
            let wanted: Vec<_> = records.iter().filter(fits).map(|record| record.id() as u32).collect();
            let search = RecordSearch { entity, ..search.clone() };
            assert_eq!(world.find_records(&search), wanted, "{search:?}");
        }
    }
}

#[test]
fn the_chapters_hold_the_records_that_a_reading_would() {
    for (world, secrets) in worlds().iter().flat_map(|world| [(world, true), (world, false)]) {
        let told = |it: &Record| format!("{it:?} {} {:?}", it.weight(), Vec::from_iter(it.tags()));
        let mut offered = vec![];
        let chapters = world.chronicle(secrets, |record| {
            offered.push(told(record));
            true
        });
        let records: Vec<_> = world.records().filter(|record| secrets || !record.is_secret()).collect();
        assert_eq!(offered, Vec::from_iter(records.iter().map(told)));
        for chapter in chapters {
            let within = records.iter().filter(|record| (chapter.from..=chapter.to).contains(&record.year()));
            assert_eq!(chapter.records, Vec::from_iter(within.map(Record::id)));
        }
    }
}

#[test]
fn a_search_finds_the_firings_that_a_reading_would() {
    for world in worlds() {
        let (from, to) = (world.first_year() + 10, world.first_year() + 30);
        for wanted_rule in world.story().rule_names().into_iter().map(Some).chain([None]) {
            let (mut year, mut wanted) = (0, vec![]);
            for (id, entry) in world.history() {
                match entry {
                    Entry::Year(now) => year = now,
                    Entry::Firing { rule, .. } if wanted_rule.is_none_or(|it| it == rule) => {
                        wanted.extend((from..=to).contains(&year).then_some(id));
                    }
                    _ => {}
                }
            }
            let search =
                FiringSearch { rule: wanted_rule.map(Into::into), entity: None, from: Some(from), to: Some(to) };
            assert_eq!(world.find_firings(&search), wanted);
        }
    }
}

#[test]
fn entities_are_sorted_and_narrowed_by_what_they_print() {
    for world in [lived(CHURN, 90), lived(VALLEY, 40)] {
        for ty in world.story().types() {
            for part in ["", "beast 1", "NG", "å"] {
                let (mut found, mut wanted) = (Vec::from_iter(world.entities(ty)), Vec::from_iter(world.entities(ty)));
                world.retain_named(&mut found, part);
                wanted.retain(|entity| plain(&world.name(entity)).contains(&plain(part)));
                assert_eq!(found, wanted);
            }
            for (property, descending) in ty.properties().flat_map(|it| [(it, false), (it, true)]) {
                let key = |entity: &Entity| match (world.get(entity, property), property.value_type()) {
                    _ if property == ty.name_property() => (1.0, world.name(entity).to_lowercase()),
                    (Value::Null, _) => (-1.0, String::new()),
                    (Value::Set(members), _) => (members.len() as f64, String::new()),
                    (Value::Bool(truth), _) => (truth.into(), String::new()),
                    (Value::Number(number), _) => (number as f64, String::new()),
                    (Value::Float(number) | Value::Percentage(number), _) => (number, String::new()),
                    (Value::Enum(value), moirai::ValueType::Enum(ty)) => {
                        (ty.values().position(|it| it == value).unwrap() as f64, String::new())
                    }
                    (value, _) => (1.0, world.print(&value).to_lowercase()),
                };
                let (mut found, mut wanted) = (Vec::from_iter(world.entities(ty)), Vec::from_iter(world.entities(ty)));
                world.sort_entities(&mut found, property, descending);
                wanted.sort_by(|a, b| {
                    if descending { key(b).partial_cmp(&key(a)) } else { key(a).partial_cmp(&key(b)) }.unwrap()
                });
                assert_eq!(found, wanted, "{}", property.name());
            }
        }
    }
}
