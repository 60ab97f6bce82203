//! `words`.

use std::collections::BTreeSet;

use crate::{FIXED, Folder};

const NAMES: &str = r"
table First { 'Ada', 'Bram', 'Cleo' }
table Last { 'Stone', 'Vale' }
table Name { '{First} {Last}' }
table Echo { 'ho', 'HO', '{Ho}' }
table Die { '{random(1, 7)}' }
table Ho { 'Ho' }
table Verse { 'one\ntwo' }
";

#[test]
fn a_seed_gives_the_same_results_however_many_are_drawn() {
    let folder = Folder::of(NAMES);
    let draw = |options: &str| folder.moirai(&format!("words tale.moi Name {options}")).clean();
    let many = draw("-n 20000");
    assert_eq!((many.lines().count(), many.lines().collect::<BTreeSet<_>>().len()), (20000, 6));
    assert_eq!((draw("").lines().count(), &*draw("-n 0")), (1, ""));
    assert!(many.starts_with(&draw("-n 30 --seed 42")) && !many.starts_with(&draw("-n 30 --seed other")));
}

#[test]
fn distinct_can_give_everything_and_no_more() {
    let folder = Folder::of(NAMES);
    assert_eq!(folder.moirai("words tale.moi Name --capacity").clean(), "6\n");
    assert_eq!(folder.moirai("words tale.moi Name -n 6 --distinct").clean().lines().collect::<BTreeSet<_>>().len(), 6);
    folder.moirai("words tale.moi Name -n 7 --distinct").refuses(1, &["`Name`", "capacity is 6"]);
    assert_eq!(folder.moirai("words tale.moi Die -n 3 --distinct").clean().lines().collect::<BTreeSet<_>>().len(), 3);
    assert_eq!(folder.moirai("words tale.moi Echo -n 2 --distinct").says(1, &["`Echo`"]).out.to_lowercase(), "ho\n");
}

#[test]
fn a_result_is_one_line() {
    assert_eq!(Folder::of(NAMES).moirai("words tale.moi Verse").clean(), "one two\n");
}

#[test]
fn an_unknown_table_gets_a_suggestion() {
    for arguments in ["words tale.moi Nmae", "words tale.moi Nmae --capacity"] {
        Folder::of(NAMES).moirai(arguments).refuses(2, &["no table `Nmae`", "`Name`"]);
    }
}

#[test]
fn with_gives_text_which_stays_text() {
    let folder = Folder::of("table Hail { 'Hail, {$who|cap}' }");
    assert_eq!(folder.moirai("words tale.moi Hail --with who=ada~{Hail}").clean(), "Hail, Ada {Hail}\n");
    assert_eq!(folder.moirai("words tale.moi Hail --capacity").says(0, &[]).out.lines().count(), 1);
    assert!(folder.moirai("words tale.moi Hail").err.contains("--with"));
}

#[test]
fn with_gives_an_entity_of_the_world_after_its_years() {
    let table = "/// A greeting.\ntable Hail { '{$p.name} of {realm}' if $p.crowned, '{$p.name}' if not $p.crowned }";
    let folder = Folder::of(format!("{FIXED}{table}"));
    let hail = |options: &str| folder.moirai(&format!("words tale.moi Hail {options}"));
    assert_eq!(hail("--with p=Person:1 --years 1").clean(), "Ada\n");
    assert_eq!(hail("--with p=Ada --set realm=Kent").clean(), "Queen Ada of Kent\n");
    hail("--with p=Person:3").refuses(2, &["Person:3"]);
}

#[test]
fn an_imported_grammar_can_be_piped_in() {
    let folder = Folder::new();
    let story = folder.piping(r##"{"origin": "#pet.a.capitalize#!", "pet": "owl"}"##, "import-tracery -").clean();
    assert_eq!(folder.piping(story, "words - origin -n 2").clean(), "An owl!\nAn owl!\n");
}

#[test]
fn a_table_that_no_rule_uses_is_drawn_without_a_warning() {
    let folder = Folder::of("table Cry { 'Ho' }\n@start\nevent dawn { record('Dawn') }");
    assert_eq!(folder.moirai("words tale.moi Cry").clean(), "Ho\n");
}

#[test]
fn jsonl_keeps_a_result_whole() {
    let folder = Folder::of(r#"table Verse { 'one\n"two"\u{2028}\u{7f}é' }"#);
    let line = r#"{"text":"one\n\"two\"\u2028\u007fé"}"#;
    assert_eq!(folder.moirai("words tale.moi Verse -n 2 --format jsonl").clean(), format!("{line}\n{line}\n"));
}

#[test]
fn a_parameter_reads_its_value_as_its_own_type() {
    let folder = Folder::of(
        "entity Person {}\nenum Job { Smith, Foot_Soldier }\n@start event e { create Person $p: 'Odo' }
        table Line($p: Person, $t: string, $n: number, $job: Job, $b: bool, $x: float) {
            '{$p} {$t} {$n + 1} {$job} {not $b} {$x / 2}'
        }",
    );
    let draw = |with: &str| folder.moirai(&format!("words tale.moi Line {}", with.replace('+', " --with ")));
    let rest = "+job=Foot_Soldier+b=true+x=1";
    assert_eq!(draw(&format!("+p=Odo+t=Odo+n=-3{rest}")).clean(), "Odo Odo -2 Foot Soldier false 0.5\n");
    draw(&format!("+p=Odo+t=a+n=few{rest}")).refuses(2, &["whole number"]);
    draw(&format!("+p=Nobody+t=a+n=1{rest}")).refuses(2, &["`$p`", "Person:12"]);
    draw(&format!("+p=Odo+n=1{rest}")).refuses(2, &["--with t=VALUE"]);
}
