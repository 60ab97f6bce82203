//! The stories that come with Moirai, and the manual's use of them.

use std::fs;
use std::process::Command;

use crate::{Folder, Ran};

/// Runs the binary at the top of the repository.
fn moirai(arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moirai"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split_whitespace()).output().unwrap().into()
}

/// The stories in a folder of the repository, without those in its subfolders.
fn stories_in(folder: &str) -> Vec<String> {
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

#[test]
fn why_traces_a_usurper_back_to_a_death() {
    let history = moirai("run stories/realm.moi").clean();
    let id = history.lines().position(|line| line.contains("The victor is crowned")).unwrap() + 1;
    let chain = moirai(&format!("why stories/realm.moi {id}")).clean();
    let steps = ["`usurpation`", "`campaign`", "`dispute`", "`succession`", "`lifespan`"];
    assert!(steps.map(|rule| chain.find(rule).expect(rule)).is_sorted(), "{chain}");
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
fn the_tutorial_builds_the_inn_and_shows_what_it_prints() {
    let (folder, mut story, mut commands) = (Folder::new(), String::new(), 0);
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("moi" | "story", text) => {
                story += &format!("{}{text}", if story.is_empty() { "" } else { "\n" });
                folder.write("inn.moi", &story);
            }
            ("console", text) => {
                for (command, shown) in text.split("$ moirai ").filter_map(|part| part.split_once('\n')) {
                    let parts = command.split('\'').enumerate();
                    let quoted = parts.map(|(at, part)| part.replace(' ', if at % 2 == 1 { "~" } else { " " }));
                    let printed = folder.moirai(&quoted.collect::<String>()).clean();
                    match shown.strip_suffix("…\n") {
                        Some(start) => assert!(printed.starts_with(start), "{command}\n{printed}"),
                        None => assert_eq!(printed, shown, "{command}"),
                    }
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    let code = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")).map(String::from).collect()
    };
    assert_eq!(code(&story), code(include_str!("../../stories/inn.moi")));
    assert!(commands >= 5);
}

#[test]
fn the_skerries_neither_empty_nor_fill() {
    for seed in 1..=5 {
        let history = moirai(&format!("run stories/skerries.moi --seed {seed} --years 1000 --tag census")).clean();
        let counts: Vec<u32> = history.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!(counts.len() == 20 && counts.iter().all(|count| (15..=40).contains(count)), "{history}");
    }
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let readme = include_str!("../../README.md");
    let (arguments, rest) = readme.split_once("cargo run --release -- ").unwrap().1.split_once('\n').unwrap();
    let sample = rest.split_once("```text\n").unwrap().1.split_once("```").unwrap().0.trim_end_matches("…\n");
    assert!(sample.lines().count() >= 5 && moirai(arguments).clean().starts_with(sample));
}

#[test]
fn the_manuals_examples_run() {
    let examples = include_str!("../../docs/commands.md").lines().filter(|line| line.contains(" stories/"));
    let outputs: Vec<_> = examples.map(|line| moirai(line.strip_prefix("moirai ").unwrap()).clean()).collect();
    assert!(!outputs.is_empty() && outputs.iter().all(|output| !output.is_empty()));
}
