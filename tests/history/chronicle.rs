//! The history in chapters.

use super::{SKERRIES, lived};
use moirai::{Chapter, World};

/// A world with a record a year, whose start does this.
fn annals(start: &str, years: u64) -> World {
    let story = format!(
        "entity Age {{ prop start_year: number, prop end_year: number }}
        @secret entity Plot {{ prop start_year: number, prop end_year: number }}
        function age($name: string, $from: number, $to: number) {{
            create Age $a: $name {{ start_year := $from, end_year := $to }}
        }}
        @frequency(1, EveryXYear, 1) event year {{ record('a year passes') }}
        @start event begin {{\n{}\n}}",
        start.replace(';', "\n")
    );
    lived(&story, years)
}

fn contents(world: &World, secrets: bool) -> Vec<String> {
    let chapters = world.chronicle(secrets, |_| true);
    let ids = chapters.iter().flat_map(|chapter| chapter.records.iter().copied());
    assert!(ids.eq(world.records().filter(|it| secrets || !it.is_secret()).map(|it| it.id())));
    let told = |it: &Chapter| match (&it.period, it.continued) {
        (None, _) => it.title.clone(),
        (Some(_), continued) => format!("{}{} {}-{}", it.title, if continued { "+" } else { "" }, it.from, it.to),
    };
    chapters.iter().map(told).collect()
}

#[test]
fn with_no_periods_the_chapters_are_round_spans() {
    assert_eq!(contents(&annals("", 30), true), ["Years 0 to 9", "Years 10 to 19", "Years 20 to 30"]);
    assert_eq!(
        contents(&annals("set #Time.year = -15", 20), true),
        ["Years -15 to -11", "Years -10 to -1", "Years 0 to 5"]
    );
    assert_eq!(contents(&annals("record('dawn')", 0), true), ["Year 0"]);
    assert_eq!(contents(&annals("", 5000), true).len(), 10);
    assert_eq!(contents(&lived(SKERRIES, 200), true).len(), 8);
}

#[test]
fn the_period_that_began_last_has_the_year() {
    let world = annals(
        "age('Iron', 0, 30); age('War', 5, 8); age('Feast', 5, 5); age('Gold', 30, 0); age('Later', 90, 95); age('Wrong', 9, 2)",
        40,
    );
    assert_eq!(contents(&world, true), ["Iron 0-4", "Feast 5-5", "War 6-8", "Iron+ 9-29", "Gold 30-40"]);
}

#[test]
fn a_war_is_told_whole_across_a_change_of_age() {
    let war = "create Plot $p: 'War' { start_year := 18, end_year := 22 }";
    for change in [20, 22] {
        let world = annals(&format!("age('Iron', 0, {change}); age('Gold', {change}, 0); {war}"), 40);
        assert_eq!(contents(&world, true), ["Iron 0-17", "War 18-22", "Gold 23-40"]);
    }
}

#[test]
fn gaps_between_periods_are_chapters_too() {
    let world = annals("age('Old', -100, 3); age('New', 25, 27)", 28);
    assert_eq!(
        contents(&world, true),
        ["Old 0-3", "Years 4 to 9", "Years 10 to 19", "Years 20 to 24", "New 25-27", "Year 28"]
    );
}

#[test]
fn records_from_before_the_clock_was_set_are_kept() {
    let world = annals("record('dawn'); set #Time.year = 1000000000000", 5);
    assert_eq!(contents(&world, true), ["Before 1000000000000", "Years 1000000000000 to 1000000000005"]);
    let world = annals("record('dawn'); set #Time.year = -25", 30);
    let chapters = world.chronicle(true, |_| true);
    assert_eq!(chapters.iter().find(|chapter| chapter.from == 0).unwrap().records[0], 1);
    assert_eq!(contents(&annals("set #Time.year = 9223372036854775800", 7), true).len(), 1);
}

#[test]
fn a_secret_period_names_no_chapter_for_players() {
    let world =
        annals("create Plot $p: 'The Plot' { start_year := 2, end_year := 4 }; record('{$p} is hatched', 9)", 6);
    assert_eq!(contents(&world, true), ["Years 0 to 1", "The Plot 2-4", "Years 5 to 6"]);
    assert_eq!(contents(&world, false), ["Years 0 to 6"]);
    assert!(world.chronicle(false, |_| true)[0].turning_points.is_empty());
}

#[test]
fn turning_points_are_the_heaviest_and_then_the_rarest() {
    let world =
        annals("repeat(9) { record('wedding', 2) }; record('comet', 2); record('war', 3); record('noise', 0)", 3);
    let texts = |chapter: &Chapter| {
        chapter.turning_points.iter().map(|&id| world.record(id).unwrap().text()).collect::<Vec<_>>()
    };
    assert_eq!(texts(&world.chronicle(true, |_| true)[0]), ["wedding", "wedding", "wedding", "comet", "war"]);
    assert_eq!(texts(&world.chronicle(true, |record| record.text() != "wedding")[0]), ["comet", "war"]);
}
