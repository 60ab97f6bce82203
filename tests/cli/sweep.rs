use super::{Folder, Running};

/// Its worlds take very different times, so that jobs finish out of order.
const WALK: &str = "
singleton Walk { prop at: number, prop fate: number }
@start
event setting_out {
    set #Walk.fate = random(8)
    repeat(if #Walk.fate = 7 { 20000 } else { 0 }) { set #Walk.at = 0 }
}
@frequency(1, PerXYear, 1)
event step {
    set #Walk.at = #Walk.at + random(-3, 4)
    record('A step')
}
param risk = 0
@frequency(1, EveryXYear, 1)
event fall { assert(#Walk.fate >= risk) }
";

const MEASURES: &str = "--years 20 --measure end=#Walk.at --lowest low=#Walk.at --highest high=#Walk.at";

fn sweep(arguments: &str) -> super::Ran {
    Folder::of(WALK).moirai(&format!("sweep tale.moi {arguments}"))
}

fn seeds_of(csv: &str) -> Vec<u64> {
    csv.lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn results_are_in_seed_order_whatever_the_jobs() {
    let swept = |format, jobs| sweep(&format!("--seeds 1..300 {MEASURES} --format {format} --jobs {jobs}")).clean();
    assert_eq!(seeds_of(&swept("csv", 7)), Vec::from_iter(1..=300));
    for format in ["csv", "text"] {
        assert_eq!(swept(format, 7), swept(format, 1));
    }
}

#[test]
fn a_row_holds_what_run_and_query_give_for_its_seed() {
    let folder = Folder::of(WALK);
    for row in sweep(&format!("--seeds 5..8 {MEASURES} --format jsonl")).clean().lines() {
        let seed = serde_json::from_str::<serde_json::Value>(row).unwrap()["seed"].clone();
        let with_seed = |command| folder.moirai(&format!("{command} --years 20 --seed {seed}")).clean();
        let years = with_seed("query tale.moi #Walk.at --by-year");
        let path: Vec<i64> = years.lines().map(|line| line.split_once(": ").unwrap().1.parse().unwrap()).collect();
        let (records, low, high) = (with_seed("run tale.moi").lines().count(), path.iter().min(), path.iter().max());
        let (end, low, high) = (path[20], low.unwrap(), high.unwrap());
        assert_eq!(row, format!(r#"{{"seed":{seed},"records":{records},"end":{end},"low":{low},"high":{high}}}"#));
    }
}

#[test]
fn ranges_concatenate() {
    for format in ["csv", "jsonl"] {
        let part = |seeds| sweep(&format!("--seeds {seeds} {MEASURES} --format {format}")).clean();
        assert_eq!(part("0..9") + &part("10..25 --no-header"), part("0..25"));
    }
    let last = sweep("--seeds 18446744073709551614..18446744073709551615 --format csv").clean();
    assert_eq!(seeds_of(&last), [u64::MAX - 1, u64::MAX]);
}

#[test]
fn a_seed_that_faults_is_listed_and_does_not_stop_the_rest() {
    let doomed = seeds_of(&sweep("--seeds 1..40 --where #Walk.fate~<~2 --format csv").clean());
    assert!((2..20).contains(&doomed.len()), "{doomed:?}");

    let ran = sweep("--seeds 1..40 --set risk=2 --format csv").says(1, &["an assertion failed", "tale.moi:15:"]);
    assert_eq!(seeds_of(&ran.out), Vec::from_iter((1..=40).filter(|seed| !doomed.contains(seed))));
    assert!(doomed.iter().all(|seed| ran.err.contains(&format!("seed {seed} faulted"))), "{ran:#?}");

    let summary = sweep("--seeds 1..40 --set risk=2").says(1, &[]).out;
    let listed = doomed.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    assert!(summary.ends_with(&format!("an assertion failed\n    {listed}\n")), "{summary}");
}

#[test]
fn the_summary() {
    let more = "--measure far=abs(#Walk.at)>9 --measure pace=#Walk.at/20 --where #Walk.fate>3 --set risk=1";
    insta::assert_snapshot!(sweep(&format!("--seeds 1..60 {MEASURES} {more}")).says(1, &[]).out);
}

#[test]
fn the_summary_tells_where_rules_stopped_and_which_seeds_printed_unknown() {
    let story = "entity Cat { prop toy: string }\n@start\nevent kitten {\ncreate Cat $c\n\
        if chance(50%) { set $c.toy = 'wool' }\nrecord('{$c.toy}')\npick Cat $other: (id = 2)\n}";
    let folder = Folder::of(story);
    let toyless = seeds_of(&folder.moirai("sweep tale.moi --seeds 1..20 --where Cat:1.toy=null --format csv").clean());
    let (summary, worlds, first) = (folder.moirai("sweep tale.moi --seeds 1..20").clean(), toyless.len(), toyless[0]);
    assert!(summary.contains("event kitten\n    stopped at tale.moi:7:"), "{summary}");
    assert!(summary.ends_with(&format!("$c.toy, in {worlds} worlds, first with the seed {first}\n")), "{summary}");
}

#[test]
fn an_extreme_begins_when_its_entity_exists() {
    let story = "entity Town { prop size: number }\n@frequency(1, EveryXYear, 1)\nevent year {\n\
        each Town $t { set $t.size = $t.size + 1 }\ncreate Town $t { size := 10 }\n}";
    let sweep =
        |id| Folder::of(story).moirai(&format!("sweep tale.moi --seeds 1..1 --lowest s=Town:{id}.size --format csv"));
    assert_eq!(sweep(3).clean(), "seed,records,s\n1,0,10\n");
    sweep(101).says(1, &["there is no Town:101"]);
}

#[test]
fn rows_stream_from_a_range_that_would_never_end() {
    let folder = Folder::of(WALK);
    let running = Running::start(folder.command("sweep tale.moi --seeds 0..18446744073709551615 --format jsonl"));
    assert_eq!(running.wait_for("\"seed\":50,").len(), 50);
}

#[test]
fn wrong_arguments_are_explained() {
    sweep("--seeds 9..1").refuses(2, &["the lower seed first"]);
    sweep("--seeds a..b").refuses(2, &["two whole numbers"]);
    sweep("--seeds 1..2 --jobs 0").refuses(2, &["--jobs"]);
    sweep("--seeds 1..2 --measure #Walk.at=3").refuses(2, &["write a name"]);
    sweep("--seeds 1..2 --measure a=1 --lowest a=2").refuses(2, &["already a column `a`"]);
    sweep("--seeds 1..2 --measure seed=1").refuses(2, &["already a column `seed`"]);
    sweep("--seeds 1..2 --lowest a=true").refuses(2, &["must be a number"]);
    sweep("--seeds 1..2 --measure a=#Walk.att").refuses(1, &["<a>:1:7", "no property `att`"]);
}
