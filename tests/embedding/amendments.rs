//! Changing how a past reads.

use moirai::{Amendment, Limits};

use super::*;

const TALE: &str = "
entity Person { @secret prop guilty: bool }
entity Wolf {}
@start
event dawn {
    create Person $a: 'Rose'
    create Person $b: 'Rosemary' { guilty := true }
    create Wolf $w
    var $name = $a.name
    record('{$a} and {$b} meet {$w} by a Rose bush')
    record('{$a|upper}! They cry {$name}')
    record('{$b} is guilty: {$b.guilty}')
    var $tale = 'the end of {$a}'
    schedule($a, 3) { record('{$self} hears of {$tale}') }
}
@frequency(1, EveryXYear, 1)
event year { record('A apple falls on {count Person $p: (name = \"Rose\")}') }";

fn amended(amendments: &[Amendment]) -> Save {
    Save::read(&go_on(&load(TALE), 1, 2).amend(amendments, Limits::default()).unwrap().to_bytes()).unwrap()
}

fn rename(entity: &str, name: &str) -> Amendment {
    Amendment::Rename { entity: entity.into(), name: name.into() }
}

#[test]
fn a_renamed_entity_has_always_had_its_name_and_nothing_else_changes() {
    let save = amended(&[rename("Rose", "Ivy"), rename("Wolf:1", "Fang"), rename("Ivy", "Éowyn")]);
    let save = go_on(&save.story(&LoadOptions::default()).unwrap(), 1, 1);
    let wanted = [
        "0: Éowyn and Rosemary meet Fang by a Rose bush",
        "0: ÉOWYN! They cry Éowyn",
        "0: Rosemary is guilty: true",
        "1: A apple falls on 1",
        "2: A apple falls on 1",
        "3: Éowyn hears of the end of Éowyn",
        "3: A apple falls on 0",
    ];
    let world = open(&save);
    assert_eq!(chronicle(&world), wanted);
    assert_eq!(ask(&mut world.as_of(0).unwrap(), "'{Person:1} {Wolf:1}'"), "Éowyn Fang");
    assert!(world.entities_named("Rose").is_empty());
    assert!(world.record(1).unwrap().links().into_iter().map(|link| link.range).eq([0..6, 11..19, 25..29]));
    let mut rewound = open(&save.rewind(1, Limits::default(), &mut ()).unwrap());
    assert_eq!(
        (chronicle(&rewound), ask(&mut rewound, "Person:1")),
        (wanted[..4].iter().map(|it| it.to_string()).collect(), "Éowyn".into())
    );
}

#[test]
fn a_reworded_record_keeps_its_people_and_a_replacement_reaches_only_the_past() {
    let reword = Amendment::Reword { record: 1, text: "Rosemary {alone} meets Rose".into() };
    let save = amended(&[reword, Amendment::Replace { old: "A apple".into(), new: "An apple".into() }]);
    let world = open(&go_on(&save.story(&LoadOptions::default()).unwrap(), 1, 1));
    let (first, records) = (world.record(1).unwrap(), chronicle(&world));
    assert_eq!(
        (&*records[0], &*records[4], &*records[6]),
        ("0: Rosemary {alone} meets Rose", "2: An apple falls on 1", "3: A apple falls on 1")
    );
    assert!(first.links().into_iter().map(|it| (it.range, it.entity.id())).eq([(0..8, 2), (23..27, 1)]));
    assert_eq!(first.entities().len(), 3);
}

#[test]
fn a_record_is_hidden_or_revealed_for_every_reader() {
    let story = amended(&[Amendment::Reveal(3), Amendment::Hide(3), Amendment::Reveal(3), Amendment::Hide(4)]);
    let story = story.story(&LoadOptions::default()).unwrap();
    let mut batch = Batch::new(&story);
    let world = World::restore(&story, KEPT, &mut batch).unwrap();
    let wanted = [false, false, false, true, false];
    assert!(world.records().map(|it| it.is_secret()).eq(wanted) && batch.records().map(|it| it.is_secret()).eq(wanted));
}

#[test]
fn an_amendment_of_what_is_not_there_is_refused() {
    let save = go_on(&load(TALE), 1, 2);
    let replace = |old: &str| Amendment::Replace { old: old.into(), new: "x".into() };
    for amendment in [
        rename("Nobody", "x"),
        rename("Person:9", "x"),
        rename("Rose", " "),
        Amendment::Hide(0),
        Amendment::Reveal(6),
        replace("pear"),
        replace(""),
    ] {
        let error = save.amend(std::slice::from_ref(&amendment), Limits::default()).unwrap_err();
        assert_eq!(error.diagnostics[0].code, "bad-amendment", "{amendment:?}");
    }
}

#[test]
fn a_save_without_an_amendment_does_not_carry_on_one_that_has_it() {
    let (plain, hidden) = (go_on(&load(TALE), 1, 5), amended(&[Amendment::Hide(1)]));
    assert!(
        !plain.carries_on(&hidden) && go_on(&hidden.story(&LoadOptions::default()).unwrap(), 7, 1).carries_on(&hidden)
    );
}
