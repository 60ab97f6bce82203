//! Tales: what their steps mean, their secrecy, their limits, and those that are found with none defined.

mod found;
mod oracle;
mod secrecy;
mod steps;

use moirai::{History, RecordSearch, TaleSearch};

/// Each as `title: record | record`.
fn told(world: &History, search: &TaleSearch) -> Vec<String> {
    let tales = world.tales(search).unwrap_or_else(|halt| panic!("{halt}")).into_iter();
    let text = |id: &u64| world.record(*id).unwrap().text();
    tales.map(|it| format!("{}: {}", it.title, Vec::from_iter(it.records.iter().map(text)).join(" | "))).collect()
}

fn ended(world: &History) -> Vec<String> {
    told(world, &TaleSearch::default())
}

fn open() -> TaleSearch {
    TaleSearch { open: true, ..TaleSearch::default() }
}

fn for_players() -> TaleSearch {
    TaleSearch { records: RecordSearch { public: true, ..RecordSearch::default() }, ..TaleSearch::default() }
}

/// Ada, Bo and Cy, and a story in which `; ` ends a line, and a name in angle brackets is that person.
fn story(text: &str) -> String {
    let people = "
        entity Person { prop alive: bool, prop rank: number, prop friends: [Person], prop lord: Person; @secret prop bane: Person }
        @start event people {
            create Person $a: 'Ada' { alive := true }; create Person $b: 'Bo' { alive := true }; create Person $c: 'Cy' { alive := true }
        }
        event slay($a: Person, $b: Person) { set $b.alive = false; record('{$a} slays {$b}') }
        event pardon($a: Person, $b: Person) { record('{$a} pardons {$b}') }\n";
    let named = |text: String, name: &str| text.replace(&format!("<{name}>"), &format!("Person:'{name}'"));
    ["Ada", "Bo", "Cy"].into_iter().fold(format!("{people}{text}").replace("; ", "\n"), named)
}

#[track_caller]
fn lived(text: &str) -> moirai::World {
    crate::lived(&story(text), 10)
}
