//! Links, participants, tags and secrecy.

use crate::support::{load, run};
use moirai::{Entity, Record};

const WORLD: &str = "
    entity Town { prop size: number, prop folk: [Person], prop motto: string }
    entity Person {
        prop home: Town
        prop age: number
        @secret
        prop plot: string
        @secret
        prop gold: number
        @secret
        prop allies: [Person]
        function title(): string { 'Old {$self}' }
    }
    @secret
    entity Cult { prop size: number }
    table Hail { 'hail, {$p}' }
    table Twice { '{h=Hail|cap}! {h|upper}!' }
    table Purse { '{$p.gold} coins' }
    table Outer { 'a purse of {Purse}' }
    function echo($s: string): string { $s }
    function wealth($p: Person): number { $p.gold * 2 }
    event tell($s: string) { record($s) }
    @start
    event all {
        create Town $t: 'éast end' { size := 3 }
        create Person $p: 'wolf' { home := $t, age := 8, plot := 'treason', gold := 5 }
        create Person $q
        create Cult $c: 'Veil'
        add($t.folk, $q)
        add($t.folk, $p)
        add($p.allies, $q)
        STATEMENTS
    }";

/// Checks what `view` makes of the one record of each statement.
#[track_caller]
fn check(view: fn(&Record) -> String, all: &[(&str, &str)]) {
    let statements: Vec<_> = all.iter().map(|(statement, _)| *statement).collect();
    let world = run(&load(&WORLD.replace("STATEMENTS", &statements.join("\n"))), 1, 1);
    let found: Vec<_> = statements.iter().zip(world.records()).map(|(statement, it)| (*statement, view(&it))).collect();
    let wrong: Vec<_> = found.iter().zip(all).filter(|(found, wanted)| found.1 != wanted.1).collect();
    assert!(wrong.is_empty() && world.records().count() == all.len(), "{wrong:#?}");
}

/// The text, each link, and the participants.
fn marked(record: &Record) -> String {
    let text = record.text();
    let links = record.links().into_iter().map(|link| format!(" [{}]({})", &text[link.range], link.entity));
    let entities: Vec<_> = record.entities().iter().map(Entity::to_string).collect();
    format!("{text}{} | {}", links.collect::<String>(), entities.join(" "))
}

#[test]
fn holes_make_links_and_participants() {
    check(
        marked,
        &[
            (
                "record('{$p} of {$p.home.name}')",
                "wolf of éast end [wolf](Person:1) [éast end](Town:1) | Person:1 Town:1",
            ),
            ("record('{$q.name}, {$q}')", "Person 2, Person 2 [Person 2](Person:2) [Person 2](Person:2) | Person:2"),
            ("record('{$p.age} {$p.home.size}')", "8 3 | Person:1 Town:1"),
            (
                "record('{$t.folk}')",
                "Person 2 and wolf [Person 2](Person:2) [wolf](Person:1) | Town:1 Person:2 Person:1",
            ),
            ("record('{$q.home} {$q.home.size}')", "unknown 0 | Person:2"),
            ("record('{link($p, 'he')} left')", "he left [he](Person:1) | "),
            ("record(link($t, 'home of {$p}'))", "home of wolf [home of wolf](Town:1) [wolf](Person:1) | Person:1"),
            ("record(link($q.home, 'nowhere'))", "nowhere | "),
            ("record($p.name)", "wolf [wolf](Person:1) | Person:1"),
            (
                "record('{if true { $p } else { $q }} {$q.home ?? $t}')",
                "wolf éast end [wolf](Person:1) [éast end](Town:1) | Person:1 Town:1",
            ),
        ],
    );
}

#[test]
fn text_keeps_its_links_until_it_is_stored() {
    check(
        marked,
        &[
            ("record('{$t|upper} {$t|title}')", "ÉAST END Éast End [ÉAST END](Town:1) [Éast End](Town:1) | Town:1"),
            ("record('{$p|s|the|cap}')", "The wolves [wolves](Person:1) | Person:1"),
            ("record('{$t|a|possessive}')", "an éast end's [éast end](Town:1) | Town:1"),
            ("record('{Twice}')", "Hail, wolf! HAIL, WOLF! [wolf](Person:1) [WOLF](Person:1) | Person:1"),
            ("record('{h=Hail|hide}nobody')", "nobody | "),
            ("record('so ' + echo(roll(Hail)))", "so hail, wolf [wolf](Person:1) | Person:1"),
            ("tell($p.title())", "Old wolf [wolf](Person:1) | Person:1"),
            ("var $s = '{$p.age}'\n record('{$s|spell}')", "eight | Person:1"),
            ("set $t.motto = '{$p}'\n record('{$t.motto}')", "wolf | Town:1"),
            (
                "var $s = '{$p}'\n set $p.name = 'x'\n schedule($t, 1) { record($s) }",
                "wolf [wolf](Person:1) | Person:1",
            ),
        ],
    );
}

#[test]
fn a_record_that_prints_a_secret_is_secret() {
    let (yes, no) = ("true", "false");
    check(
        |record| record.is_secret().to_string(),
        &[
            ("record('{$p} {$p.age} {$t.folk} {Twice}')", no),
            ("record('plain', 'secret')", yes),
            ("record('{$c}')", yes),
            ("record('{$c.size}')", yes),
            ("record('{link($c, 'they')}')", yes),
            ("record('{$p.plot|upper}')", yes),
            ("record($p.plot)", yes),
            ("record('{$p.allies}')", yes),
            ("record('{count($p.allies)}')", yes),
            ("record('{$p.gold + 1}')", yes),
            ("record('{wealth($p)}')", yes),
            ("record('{sum Person $x: (gold)}')", yes),
            ("record('{Outer|cap}')", yes),
            ("var $g = $p.gold\n record('{$g}')", yes),
            ("record('of ' + echo('{$p.plot}'))", yes),
            ("record('of ' + $p.plot)", yes),
            ("tell('{$c}')", yes),
            ("if $p.gold > 0 { record('{$p} smiles') }", yes),
            ("var $s = '{$p.gold}'\n schedule($t, 1) { record($s) }", yes),
            ("schedule($t, 1) { record('{$g}') }", yes),
        ],
    );
}

#[test]
fn tags_belong_to_the_rule_and_secrecy_passes_to_what_it_calls() {
    let story = load(
        "entity Box { }
        function note() { record('function', 0.5, 'own', 'plot') }
        @tag('war')
        event called($deep: bool) {
            record('called')
            if $deep { schedule(#Time, 1) { called(false) } }
        }
        @start
        @tag('secret', 'plot')
        event hidden {
            note()
            called(true)
            create Box $b
            schedule($b, 1) { note() }
        }
        @start
        event open { called(false) }
        @tag('news')
        trigger seen { when created Box $b
            record('trigger', -2) }",
    );
    let world = run(&story, 1, 1);
    let line = |it: Record| format!("{it}, {}, {}, {:?}", it.rule(), it.weight(), it.tags().collect::<Vec<_>>());
    let wanted = [
        r#"0: function, hidden, 0.5, ["secret", "plot", "own"]"#,
        r#"0: called, called, 1, ["war", "secret"]"#,
        r#"0: trigger, seen, -2, ["news"]"#,
        r#"0: called, called, 1, ["war"]"#,
        r#"1: called, called, 1, ["war", "secret"]"#,
        r#"1: function, hidden, 0.5, ["secret", "plot", "own"]"#,
    ];
    assert_eq!(world.records().map(line).collect::<Vec<_>>(), wanted);
}
