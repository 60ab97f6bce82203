//! The stories that come with Moirai.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::Ran;

/// Runs the binary at the top of the repository.
pub(super) fn moirai(arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split_whitespace()).output().unwrap().into()
}

/// The stories in a folder of the repository, without those in its subfolders.
pub(super) fn stories_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display()));
    paths.filter(|path| path.ends_with(".moi")).collect()
}

#[test]
fn every_story_is_tidy_and_sound_and_completes_every_rule() {
    let stories = stories_in("stories");
    assert!(stories.len() >= 5);
    moirai(&format!("fmt --check {} {}", stories.join(" "), stories_in("stories/realm").join(" "))).clean();
    for story in stories {
        moirai(&format!("check {story}")).clean();
        let years = if story.ends_with("realm.moi") { 2000 } else { 300 };
        let summary = moirai(&format!("sweep {story} --seeds 1..4 --years {years}")).clean();
        assert!(summary.contains("completed in worlds") && !summary.contains("never"), "{story}: {summary}");
        let history = moirai(&format!("run {story} --years {years}")).clean();
        assert_eq!(history.lines().find(|line| line.contains("unknown")), None, "{story}");
    }
}

/// A sentence without its names, numbers and pronouns, or the small words that come and go with a name.
fn frame(text: &str) -> Vec<&str> {
    const LEFT_OUT: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand \
        he she him her his himself herself the of a an and s";
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| word.starts_with(char::is_lowercase) && !LEFT_OUT.split(' ').any(|it| it == *word)).collect()
}

#[test]
fn the_flagship_seldom_repeats_a_weighty_sentence() {
    let repeats = |story: &str, seed: u32| {
        let history = moirai(&format!("run {story} --seed {seed} --years 300 --min-weight 2")).clean();
        let frames = Vec::from_iter(history.lines().map(frame));
        1.0 - BTreeSet::from_iter(&frames).len() as f64 / frames.len() as f64
    };
    for seed in [1, 2, 3, 4, 5, 42] {
        let share = repeats("stories/realm.moi", seed);
        assert!(share <= 0.08, "seed {seed}: {share}");
    }
    assert!(repeats("tests/stories/ilmarch.moi", 42) > 0.08, "the measure must see a story that repeats itself");
}

#[test]
fn why_traces_a_usurper_back_to_a_death() {
    let history = moirai("run tests/stories/ilmarch.moi").clean();
    let id = history.lines().position(|line| line.contains("The victor is crowned")).unwrap() + 1;
    let chain = moirai(&format!("why tests/stories/ilmarch.moi {id}")).clean();
    let steps = ["`usurpation`", "`campaign`", "`dispute`", "`succession`", "`lifespan`"];
    assert!(steps.map(|rule| chain.find(&format!("{rule} ran because")).expect(rule)).is_sorted(), "{chain}");
}

#[test]
fn the_canon_of_oss_holds_under_any_seed() {
    for seed in 1..=10 {
        let holds =
            |year, query: &str| moirai(&format!("query stories/oss.moi {query} --seed {seed} --at {year}")).clean();
        assert_eq!([411, 412].map(|year| holds(year, "Realm:'Oss'.standing")), ["true\n", "false\n"]);
        assert_eq!([440, 445].map(|year| holds(year, "Person:'Ysolde'.alive")), ["true\n", "false\n"]);
    }
}

#[test]
fn the_nation_keeps_to_the_size_that_it_is_given() {
    for people in [500.0, 10_000.0] {
        let living = moirai(&format!("query stories/nation.moi population() --set people={people}")).clean();
        assert!((0.6..1.4).contains(&(living.trim().parse::<f64>().unwrap() / people)), "{living}");
    }
}

/// Builds the story block by block, and runs each command on what a reader would have by then.
#[test]
fn the_skerries_neither_empty_nor_fill() {
    for seed in 1..=5 {
        let history = moirai(&format!("run stories/skerries.moi --seed {seed} --years 1000 --tag census")).clean();
        let counts: Vec<u32> = history.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!(counts.len() == 20 && counts.iter().all(|count| (15..=40).contains(count)), "{history}");
    }
}
