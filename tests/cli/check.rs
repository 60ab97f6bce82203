//! `check`.

use serde_json::Value;

use crate::{FIXED, Folder, at_start};

fn stories() -> Folder {
    let folder = Folder::of(FIXED);
    folder.write("slip.moi", at_start("var $idle = 1"));
    folder.write("wrong.moi", at_start("record('é {Ghost}')"));
    folder
}

#[test]
fn a_sound_story_gets_silence_and_is_not_run() {
    assert_eq!(Folder::of(at_start("assert(#Time.year = 1)")).moirai("check tale.moi").clean(), "");
}

#[test]
fn a_warning_is_no_failure() {
    stories().moirai("check slip.moi tale.moi").refuses(0, &["warning", "slip.moi:3:"]);
}

#[test]
fn every_story_is_checked_even_after_one_fails() {
    stories()
        .moirai("check gone.moi wrong.moi slip.moi tale.moi")
        .refuses(1, &["gone.moi", "wrong.moi:3:", "slip.moi:3:"]);
}

#[test]
fn json_is_one_array_for_all_the_stories() {
    let folder = stories();
    assert_eq!(folder.moirai("check tale.moi --format json").clean(), "[]\n");
    assert!(folder.moirai("check slip.moi --format json").clean().contains("\"warning\""));
    let ran = folder.moirai("check wrong.moi slip.moi gone.moi --format json").says(1, &[]);
    let found: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let summary =
        |found: &Value| format!("{} {}:{} {}", found["file"], found["line"], found["column"], found["severity"]);
    let wanted = [r#""wrong.moi" 3:12 "error""#, r#""slip.moi" 3:5 "warning""#, r#""gone.moi" 1:1 "error""#];
    assert_eq!((found.iter().map(summary).collect::<Vec<_>>(), &*ran.err), (wanted.map(String::from).into(), ""));
}

#[test]
fn explain_gives_a_line_for_each_query() {
    let folder = stories();
    let out = folder.moirai("check tale.moi --explain").clean();
    let places: Vec<_> = out.lines().map(|line| line.split(':').take(2).collect::<Vec<_>>().join(":")).collect();
    assert_eq!(places, ["tale.moi:13", "tale.moi:14"]);
    assert!(out.contains("Person"));
    folder.moirai("check tale.moi --explain --format json").refuses(2, &["--explain"]);
}
