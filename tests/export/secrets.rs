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
