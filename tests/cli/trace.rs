//! `moirai trace`, the reads that `why` follows, and the variables of a fault.

use std::fs;
use std::path::Path;

use super::{Folder, at_start};

const FEUD: &str = "\
entity Person {
    prop alive: bool
    prop coin: number
    prop slayer: Person
    prop avenged: bool
    prop foes: [Person]
    function rich(): bool { coin > 5 }
}
@start
event people {
    create Person $a: 'Osstan' { alive := true }
    create Person $b: 'Brand' { alive := true }
    create Person $c: 'Cole' { alive := true }
}
@frequency(1, EveryXYear, 1)
event trade {
    each Person $p: (alive) { set $p.coin = $p.coin + 1 }
}
@at(3)
event murder {
    set Person:'Osstan'.slayer = Person:'Brand'
    set Person:'Osstan'.alive = false
    record('{Person:'Brand'} kills {Person:'Osstan'}', 3)
}
@at(2)
@at(20)
event vengeance {
    pick Person $dead: (not alive, slayer != null, not avenged)
    if $dead.rich() {
        record('The kin of {$dead} take the money')
    } else if $dead.slayer.rich() and chance(99.9%) {
        record('{$dead} is avenged')
        settle($dead, $dead.slayer)
    }
}
event settle($dead: Person, $killer: Person) {
    set $dead.avenged = true
    add($killer.foes, $dead)
    schedule($killer, #Time.year + 1) { set $self.alive = false }
}
trigger rest {
    when Person $p: (avenged, coin > 100)
    record('{$p} rests')
}
";

#[test]
fn a_trace_tells_each_statement_with_its_values() {
    let folder = Folder::of(FEUD);
    let questions = [
        "trace tale.moi 2",
        "trace tale.moi --rule vengeance --year 2",
        "trace tale.moi --rule vengeance --year 5",
        "trace tale.moi --rule settle --year 21",
        "trace tale.moi --rule rest --year 3",
        "trace tale.moi --rule trade --year 300 --turns 0",
        "trace tale.moi --rule people --year 0",
        "why tale.moi 2",
        "why tale.moi 2 --reads 0",
    ];
    insta::assert_snapshot!(questions.map(|it| format!("$ {it}\n{}", folder.moirai(it).clean())).join("\n"));
    assert!(folder.moirai("trace tale.moi 2 --all").clean().contains("coin > 5  ┊ coin = 2"));
}

#[test]
fn the_turn_that_wrote_a_record_is_kept_and_explains_it() {
    let folder = Folder::of(
        "entity Ewe { prop sick: bool }
        @start event flock { repeat(50) { create Ewe $e } }
        @at(1) event plague { each Ewe $e: (id > 30) { set $e.sick = true\n record('{$e} sickens') } }
        @at(2) event cull { each Ewe $e { if $e.sick { record('{$e} is culled') } } }",
    );
    let told = folder.moirai("trace tale.moi 35 --turns 1").clean();
    assert!(told.contains("turn 45: Ewe 45") && told.contains("50 turns, 48 not shown"), "{told}");
    let told = folder.moirai("why tale.moi 35").clean();
    assert!(told.contains("1: Ewe 45 sickens") && !told.contains("Ewe 44"), "{told}");
}

#[test]
fn a_weighted_pick_tells_its_odds() {
    let body = "create Town $a: 'Ely' { size := 3 }\ncreate Town $b: 'Rye' { size := -4 }\ncreate Town $c: 'Wem' { size := 3 }
        pick Town $x weighted size / 2\npick Town $y: (name != 'Wem') weighted size\npick Town $z: (size < 0) weighted size";
    let folder = Folder::of("entity Town { prop size: number }\n".to_owned() + &at_start(body));
    let told = folder.moirai("trace tale.moi --rule only --year 0").says(0, &[]).out;
    let odds = [
        "weighted size / 2  ┊ size = 3 → odds of 1.5 in 3\n",
        "weighted size  ┊ size = 3 → odds of 3 in 3\n",
        "weighted size  ┊ → none weighs more than 0\n",
    ];
    assert!(odds.iter().all(|line| told.contains(line)), "{told}");
}

#[test]
fn a_rule_that_does_not_run_in_a_year_is_told_of_by_when_it_last_did() {
    let folder = Folder::of(
        "singleton Sky { prop comets: number }
        @start event dawn { set #Time.year = 700 }
        @at(703) @at(710) event comet { set #Sky.comets = #Sky.comets + 1 }
        trigger omen { when Sky $s: (comets = 1)\n record('An omen') }",
    );
    let answers = [
        ("comet", 340, " The world begins in 700."),
        ("comet", 700, ""),
        ("comet", 702, " Nor has it run before."),
        ("comet", 709, " It last ran in 703."),
        ("comet", 800, " It last ran in 710."),
        ("omen", 800, " It last ran in 703."),
        ("dawn", 701, " It last ran in 700."),
    ];
    for (rule, year, hint) in answers {
        let told = folder.moirai(&format!("trace tale.moi --rule {rule} --year {year}")).clean();
        assert_eq!(told, format!("`{rule}` does not run in {year}.{hint}\n"));
    }
}

#[test]
fn what_is_secret_is_marked() {
    let folder = Folder::of(
        "singleton King { @secret prop poisoned: bool, prop dead: bool }
        @at(1) @tag('secret') event plot { set #King.poisoned = true\n record('{#King} is poisoned') }
        @at(2) @tag('public') event end { if #King.poisoned { record('{#King} dies') } }",
    );
    let why = folder.moirai("why tale.moi 2").clean();
    let marked = ["King dies\n", "by the event `plot` (secret)\n", "King is poisoned (record 1) (secret)\n"];
    assert!(marked.iter().all(|line| why.contains(line)), "{why}");
    assert!(folder.moirai("why tale.moi 1").clean().starts_with("Record 1, in 1: King is poisoned (secret)\n"));
    assert!(folder.moirai("why tale.moi #King.poisoned").clean().contains("poisoned is true (secret).\n"));
    assert!(folder.moirai("trace tale.moi 1").clean().contains("record 1: King is poisoned (secret)"));
    assert!(folder.moirai("trace tale.moi 2").clean().contains("record 2: King dies\n"));
}

#[test]
fn a_try_that_a_fate_undid_is_told() {
    let folder = Folder::of(
        "singleton Queen { prop dead: bool }
        fate lives { not #Queen.dead }
        @frequency(1, EveryXYear, 1) event plot { set #Queen.dead = true }",
    );
    let told = folder.moirai("trace tale.moi --rule plot --year 2").clean();
    assert_eq!(told.matches("All of that is undone.").count(), 8, "{told}");
}

#[test]
fn the_past_of_a_save_is_traced_under_the_story_of_its_time() {
    let folder = Folder::of(FEUD);
    folder.moirai("run tale.moi --years 10 --save a.moisave --call 7:~settle(Person:3,Person:3)").says(0, &[]);
    let edited = FEUD.replace("prop alive", "prop age: number\n    prop alive").replace("coin + 1", "coin + 7");
    folder.write("new.moi", edited.replace("event murder", "@was('murder')\nevent killing"));
    // Neither of these two adds a year.
    folder.moirai("run a.moisave --story new.moi --call 10:~trade() --save a.moisave").says(0, &[]);
    folder.moirai("amend a.moisave --rename Cole Colm").says(0, &[]);
    folder.moirai("run a.moisave --years 15 --seed 9 --save a.moisave").says(0, &[]);

    let trace = |what: &str| folder.moirai(&format!("trace a.moisave {what}")).says(0, &[]).out;
    for told in [trace("1"), trace("--rule killing --year 3")] {
        assert!(told.contains("the event `murder` runs (tale.moi (until 10):20)"), "{told}");
    }
    assert!(trace("--rule settle --year 7").contains("avenged of Cole (Person:3) goes from false to true"));
    let told = trace("--rule trade --year 10");
    assert!(told.contains("goes from 9 to 10") && told.contains("goes from 10 to 17"), "{told}");
    assert!(trace("--rule trade --year 11").contains("goes from 17 to 24"));
    assert!(trace("2").contains("$dead.slayer.rich() = true"));
    assert!(trace("--rule trade --year 30").contains("In 30, the event `trade` runs"));
    assert!(folder.moirai("why a.moisave 2").says(0, &[]).out.contains("3: Brand kills Osstan (record 1)"));
}

#[test]
fn a_fault_shows_the_variables_even_of_a_function_that_is_written_out() {
    let body = "create Town $t: 'Ely' { folk := 4 }\nvar $word = 'a{$t.folk}'\nvar $all = share(6, $t.folk) + share(1.5, $t.lords)\nrecord('{$word}{$all}')";
    let story = "entity Town { prop folk: number\nprop lords: number }\nfunction share($sum: float, $heads: number): float { $sum / $heads }\n";
    let folder = Folder::of(story.to_owned() + &at_start(body));
    let told = ["in `share`: $sum = 1.5, $heads = 0\n", "in `only`: $t = Ely (Town:1), $word = 'a4'\n"];
    folder.moirai("run tale.moi").says(1, &told);
    let traced = folder.moirai("trace tale.moi --rule only --year 0").says(1, &told).out;
    assert!(
        traced.ends_with("$sum / $heads  ┊ $sum = 1.5, $heads = 0\nIt ends in a fault: division by zero.\n"),
        "{traced}"
    );
    let folder = Folder::of(story.to_owned() + &at_start("record('{share(2.5 + count Town $t, #Time.year)}')"));
    folder.moirai("run tale.moi").says(1, &["in `share`: $sum = 2.5, $heads = 0\n"]);
}

#[test]
fn what_cannot_be_traced_is_a_wrong_call() {
    let folder = Folder::of(FEUD);
    folder.moirai("trace tale.moi 9").refuses(2, &["there is no record 9", "from 1 to 2"]);
    folder.moirai("trace tale.moi 0").refuses(2, &["start at 1"]);
    folder.moirai("trace tale.moi --rule vengance --year 3").refuses(2, &["no event or trigger", "`vengeance`"]);
    folder.moirai("trace tale.moi --rule trade").refuses(2, &["--year"]);
    folder.moirai("trace tale.moi").refuses(2, &["RECORD"]);
}

/// A copy of a story and its parts.
fn copy(folder: &str, name: &str) -> Folder {
    let (copy, stories) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    copy.write("realm.moi", fs::read(stories.join(format!("{name}.moi"))).unwrap());
    for part in fs::read_dir(stories.join(name)).unwrap().map(Result::unwrap) {
        copy.write(&format!("{name}/{}", part.file_name().display()), fs::read(part.path()).unwrap());
    }
    copy
}

#[test]
fn each_revenge_reaches_the_killing_in_a_few_lines() {
    let folder = copy("tests/stories", "ilmarch");
    let records = folder.moirai("run realm.moi --years 200 --format jsonl").clean();
    let records = records.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let revenges = Vec::from_iter(records.filter(|it| it["text"].as_str().unwrap().starts_with("To avenge")));
    assert!(revenges.len() >= 2);
    for revenge in revenges {
        let victim = revenge["text"].as_str().unwrap().split(',').next().unwrap().rsplit(' ').next().unwrap();
        let told = folder.moirai(&format!("why realm.moi {} --years 200", revenge["id"])).clean();
        let mut first = told.lines().skip(1).take(8);
        assert!(
            first.any(|line| line.contains(victim) && line.contains(" kills ") && line.contains("(record")),
            "{told}"
        );
    }
}

/// `editors/vscode/test/debugger.test.ts` finds the same bug with the debugger.
#[test]
fn a_bug_in_the_340th_year_of_the_flagship_is_found() {
    let folder = copy("stories", "realm");
    folder.write("realm.moi", folder.read("realm.moi") + "\nimport 'planted.moi'\n");
    folder.write("planted.moi", include_str!("../stories/planted.moi"));

    let fault = ["trigger `planted_levy`", "in `planted_share`: $folk = ", ", $towns = 0\n"];
    let report = folder.moirai("run realm.moi --years 400 --quiet").says(1, &fault).err;
    let year = report.split("in year ").nth(1).unwrap().split(|c: char| !c.is_ascii_digit()).next().unwrap();
    let trace = |rule| folder.moirai(&format!("trace realm.moi --rule {rule} --year {year}")).says(1, &fault).out;
    let levy = trace("planted_levy");
    assert!(levy.contains("$p.towns = 0") && levy.ends_with("a fault: division by zero.\n"), "{levy}");
    let why = folder.moirai("why realm.moi #Planted.towns --years 400").says(1, &[]).out;
    let blamed = [&format!("In {year}, the event `planted_survey` changed"), "to 0\n", "planted.moi:19: "];
    assert!(blamed.iter().all(|it| why.contains(it)), "{why}");
    let survey = trace("planted_survey");
    assert!(survey.contains("   12      if $age = 340 { return 0 }  ┊ $age = 340 → true"), "{survey}");
}
