//! What is secret reaches no export.

use serde_json::json;

use crate::{FORMATS, SECRETS, Tale, column};

fn tells(tale: &Tale) -> bool {
    let text = |(path, bytes): (String, Vec<u8>)| (path + &String::from_utf8_lossy(&bytes)).to_lowercase();
    tale.files("out").into_iter().map(text).any(|text| text.contains("hush"))
}

#[test]
fn no_secret_word_is_written_unless_asked_for() {
    let tale = Tale::new(SECRETS);
    for format in FORMATS {
        assert!(!tells(tale.export(format, "--years 3")), "{format}");
        assert!(!tells(tale.export(format, "--years 3 --entity HushCult:1")), "{format}");
        // A family tree holds no such word. The next test covers it.
        assert!(tells(tale.export(format, "--years 3 --secrets")) || format == "dot", "{format}");
    }
}

/// This covers all that no word would betray: ids, counts, families, dates, rankings and the order of things.
#[test]
fn a_world_with_secrets_gives_the_same_bytes_as_one_without() {
    let tale = Tale::new(SECRETS);
    for format in FORMATS {
        for (arguments, same) in [("", true), ("--entity Bram", true), ("--secrets", false)] {
            let with = |plots| tale.export(format, &format!("--years 3 --set plots={plots} {arguments}")).files("out");
            assert_eq!(with(3) == with(0), same, "{format} {arguments}");
        }
    }
}

#[test]
fn a_list_whose_format_is_secret_shows_names() {
    let tale = Tale::new(
        "@display(Spy, 'Contacts', $other != $self, 'alias {$other.alias}')
        entity Spy { @secret prop alias: string }
        @start event all { repeat(2) { create Spy $s { alias := 'Hush' } } }",
    );
    let note = |arguments| tale.export("vault", arguments).read("out/Spy/Spy 1.md");
    assert!(note("").contains("## Contacts\n\n- [[Spy/Spy 2|Spy 2]]") && !tells(&tale));
    assert!(note("--secrets").contains("[[Spy/Spy 2|alias Hush]]"));
}

#[test]
fn the_game_masters_chronicle_marks_what_is_secret() {
    let text = Tale::new(SECRETS).export("markdown", "--years 1 --secrets").read("out");
    assert!(text.contains("Bram says hush. (secret)") && !text.contains("coins. (secret)"), "{text}");
}

#[test]
fn a_notice_says_what_was_left_out() {
    let tale = Tale::new(SECRETS);
    let errors = tale.ends(0, "--format json --out a --years 1 --set plots=1");
    assert!(
        errors.ends_with("Left out as secret: 8 records, 2 types, 9 properties. --secrets includes them.\n"),
        "{errors}"
    );
    assert!(!tale.ends(0, "--format json --out b --secrets").contains("Left out"));
    assert!(!Tale::new(crate::KIN).ends(0, "--format json --out a").contains("Left out"));
}

#[test]
fn what_a_secret_rule_does_in_the_open_stays_without_the_rule() {
    let tale = Tale::new(
        "entity King { prop alive: bool }
        @start event crowning { create King $k { alive := true } }
        @tag('secret') @frequency(1, EveryXYear, 1) event hush { pick King $k\n set $k.alive = false }
        trigger mourning { when King $k: (not alive)\n record('{$k} is dead') }",
    );
    let world = tale.json("--years 1");
    assert!(!tells(&tale));
    assert_eq!(column(&world["changes"], "firing"), json!([1, 1, null]));
    assert_eq!(column(&world["firings"], "cause_firing"), json!([null, null]));
    assert_eq!(column(&world["records"], "firing"), json!([2]));
}

#[test]
fn a_secret_death_is_not_told_by_dates_or_by_the_end_of_a_marriage() {
    let tale = Tale::new(
        "param end = 2
        entity Person { @secret prop alive: bool, @secret prop birthdate: number, prop partner: Person }
        @start event wedding {
            create Person $a { alive := true, birthdate := end }
            create Person $b { alive := true, partner := $a }
            schedule($a, end) { set $a.alive = false }
        }",
    );
    for format in FORMATS {
        let with = |end| tale.export(format, &format!("--set end={end}")).files("out");
        assert!(with(2) == with(500), "{format}");
    }
}

#[test]
fn an_export_for_players_clears_away_the_game_masters() {
    for format in FORMATS {
        let tale = Tale::new(SECRETS);
        tale.export(format, "--years 3 --secrets").ends(0, &format!("--format {format} --out out --years 3 --force"));
        assert!(!tells(&tale) && !tale.path("out/HushCult").exists(), "{format}");
    }
}

const LAIRS: &str = "
entity Witch { prop alive: bool, prop parent1: Witch, prop partner: Witch, prop home: Lair }
entity Lair { prop pet: Witch }
entity Age { prop start_year: number, prop end_year: number }
@start event dawn {
    create Witch $w: 'Ada' { alive := true }
    dig($w)
    create Lair $open
    record('{$open} is built', 2)
}
@tag('secret') event dig($w: Witch) {
    create Lair $never: 'Hush Hole'
    create Age $age: 'Hush Age' { start_year := 0 }
    create Witch $heir: 'Hush Child' { parent1 := $w, partner := $w }
    create Witch $cat: 'Cat'
    create Lair $late { pet := $heir }
    set $late.pet = $cat
    schedule($w, 2) { set $self.home = $late }
}
@frequency(1, EveryXYear, 1) event visit {
    pick Witch $w: (home != null)
    if $w.home.name != '' { record('{$w} goes to {$w.home}, and stays') }
}";

#[test]
fn an_entity_made_in_secret_is_unknown_until_it_is_named() {
    let tale = Tale::new(LAIRS);
    for format in FORMATS {
        assert!(!tells(tale.export(format, "--years 2")), "{format}");
        assert!(tells(tale.export(format, "--years 2 --secrets")), "{format}");
    }
    let names = |arguments| column(&tale.json(arguments)["entities"], "name");
    assert_eq!(names("--years 1"), json!(["Time", "Ada", "Lair 1"]));
    assert_eq!(names("--years 2"), json!(["Time", "Ada", "Cat", "Lair 1", "Lair 2"]));
    let shown = |name| tale.command(env!("CARGO_BIN_EXE_moirai")).args(["show", "tale.moi", name]).output().unwrap();
    let is_marked = |name| String::from_utf8(shown(name).stdout).unwrap().lines().next().unwrap().contains("(secret)");
    assert_eq!(["Hush Hole", "Cat"].map(is_marked), [true, false]);
    assert!(tale.ends(0, "--format json --out a --years 1").contains("Left out as secret: 5 entities."));
}

#[test]
fn players_number_entities_in_the_order_of_learning_of_them() {
    let tale = Tale::new(LAIRS);
    let world = tale.json("--years 2");
    assert_eq!(column(&world["entities"], "key"), json!(["Time:1", "Witch:1", "Witch:2", "Lair:1", "Lair:2"]));
    assert_eq!(world["entities"][4]["properties"]["pet"], "Witch:2");
    assert_eq!(column(&world["records"], "text"), json!(["Lair 1 is built", "Ada goes to Lair 2, and stays"]));
    assert!(!world["changes"].to_string().contains("Lair 3"));
    assert_eq!(
        tale.run("--years 2 --no-secrets --format csv"),
        "id,year,text,weight,rule,tags,entities\n1,0,Lair 1 is built,2,,,Lair:1\n\
         2,2,\"Ada goes to Lair 2, and stays\",1,,,Witch:1;Lair:2\n"
    );
    let site = tale.export("html", "--years 2").files("out");
    assert!(site.contains_key("Lair/2.html") && !site.contains_key("Lair/3.html"));
}

const COVER: &str = "
entity King { prop alive: bool, @secret prop doomed: bool }
@start event crowning { create King $k: 'Odo' { alive := true }\n record('{$k} is crowned', 1, 'crown') }
@frequency(1, EveryXYear, 1) event hush_plot {
    pick King $k: (#Time.year = 2)
    set $k.doomed = true
    record('hush', 1, 'secret')
}
@tag('hush', 'public') trigger hush_poisoning {
    when King $k: (doomed)
    record('{$k} dies of a cold', 1, 'hush_murder')
    set $k.alive = false
}";

#[test]
fn players_get_no_rule_no_seed_and_no_tag_of_a_cover_story() {
    let (tale, arguments) = (Tale::new(COVER), "--years 3 --seed 987654321");
    for format in FORMATS {
        let files = tale.export(format, arguments).files("out");
        let has = |word| files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(word));
        assert!(!tells(&tale) && !has("987654321") && !has("crowning"), "{format}");
        assert!(has("dies of a cold") || ["dot", "gazetteer"].contains(&format), "{format}");
    }
    let world = tale.json(arguments);
    assert_eq!(world.get("seed"), Some(&json!(null)));
    // The trigger's entity would tell whom the secret is about.
    assert_eq!(column(&world["firings"], "cause"), json!(["calendar"]));
    assert_eq!(
        tale.run("--years 3 --no-secrets --format jsonl"),
        r#"{"id":1,"year":0,"text":"Odo is crowned","weight":1,"rule":null,"tags":["crown"],"entities":["King:1"],"date":"0","arguments":null}
{"id":2,"year":2,"text":"Odo dies of a cold","weight":1,"rule":null,"tags":[],"entities":["King:1"],"date":"2","arguments":null}
"#
    );
}

#[test]
fn with_to_the_world_is_as_of_that_year() {
    let tale = Tale::new(COVER);
    for format in FORMATS {
        let with = |arguments| tale.export(format, arguments).files("out");
        assert!(with("--years 9 --to 1") == with("--years 1"), "{format}");
        assert!(with("--years 9 --to 2") != with("--years 1"), "{format}");
        assert!(with("--years 3 --to 500") == with("--years 3"), "{format}");
    }
    assert_eq!(tale.json("--to -5")["entities"][1]["died"], json!(null));
}

#[test]
fn a_save_keeps_every_secret() {
    for story in [LAIRS, COVER, SECRETS] {
        let tale = Tale::new(story);
        let (whole, lines) = (tale.json("--years 3"), tale.run("--years 3 --no-secrets --format jsonl"));
        tale.run("--years 1 --save saved");
        let from_save = |arguments: &str| {
            let output = tale.command(env!("CARGO_BIN_EXE_moirai")).args(arguments.split(' ')).output().unwrap();
            String::from_utf8(output.stdout).unwrap()
        };
        let resumed = from_save("export saved --years 2 --format json --out -");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&resumed).unwrap(), whole);
        assert_eq!(from_save("run saved --years 2 --no-secrets --format jsonl"), lines);
    }
}

#[test]
fn a_tag_that_is_nearly_secret_or_public_is_a_warning() {
    let warns = |tag: &str| {
        let story = format!("@start @tag('{tag}') event e {{ record('x', 1, '{tag}') }}");
        Tale::new(&story).ends(0, "--format json --out out").matches("near-tag").count()
    };
    assert_eq!(["secrets", "Secert", "secretly", "pubilc", "pubic"].map(warns), [2; 5]);
    assert_eq!(["SECRET", "Public", "secretary", "republic", "sect"].map(warns), [0; 5]);
}

#[test]
fn the_flagship_keeps_its_cover_stories_and_its_revelations() {
    let run = |flags: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_moirai"));
        let output = command.args(["run", &crate::in_project("stories/realm.moi"), "--years", "500"]).args(flags);
        String::from_utf8(output.output().unwrap().stdout).unwrap()
    };
    let (whole, told) = (run(&[]), run(&["--no-secrets"]));
    assert!(whole.contains("In secret") && told.contains(" was poisoned by "));
    assert!(whole.lines().filter(|line| !line.contains("In secret")).eq(told.lines()));
}
