//! `run`: seeds, years, params, faults and reports.

use crate::{DICE, FIXED, FIXED_HISTORY, Folder, at_start};

#[test]
fn a_history_is_a_line_for_each_record() {
    assert_eq!(Folder::of(FIXED).moirai("run tale.moi").clean(), FIXED_HISTORY);
    assert_eq!(Folder::new().piping(FIXED, "run -").clean(), FIXED_HISTORY);
}

#[test]
fn a_start_that_stops_is_warned_of_once_and_the_run_goes_on() {
    let folder = Folder::of(
        "entity Town { prop rival: Town }
        function any(): Town { pick Town $t }
        @start event early { var $_t = any() }
        @start event excused { pick Town $t else { } }
        @start event turns { repeat(2) { pick Town $t } }
        @start event found { create Town $t: 'Ash'\n set $t.rival.rival = $t }
        @frequency(1, EveryXYear, 1) event yearly { pick Town $t: (rival != null) }
        @start event late { record('end') }",
    );
    for command in ["run tale.moi", "run tale.moi --entity Ash", "show tale.moi Ash"] {
        let ran = folder.moirai(command);
        let warnings = Vec::from_iter(ran.err.split("warning[").skip(1));
        assert_eq!((ran.code, warnings.len()), (Some(0), 2), "{}", ran.err);
        assert!(["stopped-start", "`early`", "tale.moi:2:", "found nothing"].iter().all(|it| warnings[0].contains(it)));
        assert!(["`found`", "through `null`"].iter().all(|it| warnings[1].contains(it)));
    }
    assert_eq!(folder.moirai("run tale.moi").out, "0: end\n");
}

#[test]
fn namesakes_are_told_apart_by_their_years() {
    let folder = Folder::of(
        "entity Person { prop alive: bool }
        @frequency(1, EveryXYear, 1)
        event birth {
            each Person $old { set $old.alive = false }
            create Person $p: 'Ada' { alive := true }
        }",
    );
    let years = ["Person:1 (born 1, died 2), Person:2 (born 2)", "ambiguous-name"];
    folder.moirai("query tale.moi --years 2 Person:'Ada'").refuses(2, &years);
    folder.moirai("show tale.moi --years 2 Ada").refuses(2, &["Person:1  Ada (born 1, died 2)"]);
}

#[test]
fn the_defaults_are_seed_42_and_a_century() {
    let folder = Folder::of(DICE);
    let history = folder.moirai("run tale.moi").clean();
    assert_eq!(history.lines().count(), 100);
    assert!(history.starts_with(&folder.moirai("run tale.moi --seed 42 --years 7").clean()));
    assert_eq!(folder.moirai("run tale.moi --years 0").clean(), "");
}

#[test]
fn a_seed_is_any_number_or_word() {
    let folder = Folder::of(DICE);
    let history = |seed: &str| folder.moirai(&format!("run tale.moi --years 3 --seed {seed}")).clean();
    assert_eq!(history("-1"), history("18446744073709551615"));
    assert_eq!(history("dragon"), history(&moirai::words::Rng::label("dragon").to_string()));
    let seeds = ["0", "1", "-1", "-9223372036854775808", "18446744073709551616", "dragon", "Dragon", "два~слова"];
    assert_eq!(std::collections::BTreeSet::from(seeds.map(history)).len(), seeds.len());
}

#[test]
fn set_overrides_a_param() {
    let folder = Folder::of(FIXED);
    assert_eq!(folder.moirai("run tale.moi --set realm=a=b~c").clean(), FIXED_HISTORY.replace("Mercia", "a=b c"));
    folder.moirai("run tale.moi --set relm=Kent").refuses(2, &["no param `relm`", "`realm`"]);
}

#[test]
fn a_wrong_call_exits_with_2() {
    let folder = Folder::of(FIXED);
    for (arguments, phrase) in [
        ("--years -1", "a whole number"),
        ("--years 1.5", "a whole number"),
        ("--seed=", "a number or a word"),
        ("--set realm", "`=`"),
        ("--format xml", "jsonl"),
        ("--min-weight NaN", "write a number"),
        ("--max-memory lots", "4GiB"),
        ("--max-nesting 0", "1..="),
        ("--yaers 3", "--years"),
    ] {
        folder.moirai(&format!("run tale.moi {arguments}")).refuses(2, &[phrase]);
    }
    folder.moirai("").refuses(2, &["Usage"]);
}

#[test]
fn warnings_go_to_standard_error_and_the_story_runs() {
    let ran = Folder::of(at_start("var $idle = 1\nrecord('on')")).moirai("run tale.moi");
    assert_eq!(ran.says(0, &["warning", "tale.moi:3:", "$idle"]).out, "0: on\n");
}

#[test]
fn a_fault_keeps_the_history_in_every_format() {
    let folder = Folder::of("@frequency(1, EveryXYear, 1)\nevent fall {\n  record('{floor(6 / (3 - #Time.year))}')\n}");
    let fails =
        |format| folder.moirai(&format!("run tale.moi --format {format}")).says(1, &["tale.moi:3:", "zero"]).out;
    assert_eq!(fails("text"), "1: 3\n2: 6\n");
    assert_eq!(fails("jsonl").lines().count(), 2);
    assert_eq!(fails("csv").lines().count(), 3);
}

#[test]
fn quiet_prints_nothing_in_any_format() {
    assert_eq!(Folder::of(FIXED).moirai("run tale.moi --quiet --format csv").clean(), "");
}

#[test]
fn stats_count_the_history_and_do_not_change_it() {
    let ran = Folder::of(FIXED).moirai("run tale.moi --stats");
    assert_eq!(ran.says(0, &["year      100\n", "records   5\n", "Person 2", "memory", "time"]).out, FIXED_HISTORY);
}
