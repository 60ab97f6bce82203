//! Text, JSON lines and CSV, and a story's text staying text in each.

use serde_json::{Value, json};

use crate::{DICE, FIXED, Folder, at_start};

fn jsonl(folder: &Folder, arguments: &str) -> Vec<Value> {
    let out = folder.moirai(&format!("run tale.moi --format jsonl {arguments}")).clean();
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// With the header.
fn csv(folder: &Folder, arguments: &str) -> Vec<csv::StringRecord> {
    let out = folder.moirai(&format!("run tale.moi --format csv {arguments}")).clean();
    csv::ReaderBuilder::new().has_headers(false).from_reader(out.as_bytes()).records().map(Result::unwrap).collect()
}

#[test]
fn jsonl_has_an_object_for_each_record() {
    let records = jsonl(&Folder::of(FIXED), "");
    let meeting = json!({"id": 3, "year": 1, "text": "Ada meets Bram", "weight": 2, "rule": "years",
        "tags": ["love", "court"], "entities": ["Person:1", "Person:2"], "date": "1", "arguments": {}});
    let rain = json!({"id": 5, "year": 3, "text": "It rains", "weight": 1, "rule": "years", "tags": [], "entities": [],
        "date": "3", "arguments": {}});
    assert_eq!((records.len(), &records[0]["weight"], &records[2], &records[4]), (5, &json!(0.5), &meeting, &rain));
}

#[test]
fn csv_has_the_same_columns() {
    let rows = csv(&Folder::of(FIXED), "");
    assert_eq!(rows[0], vec!["id", "year", "text", "weight", "rule", "tags", "entities"]);
    assert_eq!(rows[1], vec!["1", "0", "Ada is born", "0.5", "births", "birth", "Person:1"]);
    assert_eq!(rows[3], vec!["3", "1", "Ada meets Bram", "2", "years", "love;court", "Person:1;Person:2"]);
    assert_eq!(rows[5], vec!["5", "3", "It rains", "1", "years", "", ""]);
}

#[test]
fn a_filter_leaves_ids_alone_and_the_header_in_place() {
    let folder = Folder::of(FIXED);
    assert_eq!(jsonl(&folder, "--from 3")[0]["id"], 5);
    assert_eq!(csv(&folder, "--from 9").len(), 1);
}

#[test]
fn the_formats_agree_over_many_buffers() {
    let (folder, years) = (Folder::of(DICE), "--years 20000");
    let text = folder.moirai(&format!("run tale.moi {years}")).clean();
    let objects = jsonl(&folder, years);
    let of_jsonl: String =
        objects.iter().map(|r| format!("{}: {}\n", r["year"], r["text"].as_str().unwrap())).collect();
    let of_csv: String = csv(&folder, years)[1..].iter().map(|row| format!("{}: {}\n", &row[1], &row[2])).collect();
    assert!(objects.len() == 20000 && text == of_jsonl && text == of_csv);
}

#[test]
fn the_longest_year_is_written_whole() {
    let folder = Folder::of(at_start("set #Time.year = -9223372036854775807\nrecord('dawn')"));
    assert_eq!(folder.moirai("run tale.moi --years 0").clean(), "-9223372036854775807: dawn\n");
}

const AWKWARD: &str = "a\nb\r\"c\",\t\u{1b}[2J\u{7}\u{9b}d\u{2028}\\ é—½";

fn echo() -> Folder {
    Folder::of(format!("param text = ''\n{}", at_start("record('first')\nrecord(text, 1, '=tag')\nrecord('last')")))
}

fn echoed(format: &str, text: &str) -> String {
    let folder = echo();
    let mut command = folder.command(&format!("run tale.moi --format {format} --set"));
    crate::Ran::from(command.arg(format!("text={text}")).output().unwrap()).clean()
}

fn echoed_row(text: &str) -> csv::StringRecord {
    csv::Reader::from_reader(echoed("csv", text).as_bytes()).records().nth(1).unwrap().unwrap()
}

#[test]
fn text_is_one_line_and_cannot_steer_a_terminal() {
    assert_eq!(echoed("text", AWKWARD), "0: first\n0: a b \"c\",\t\u{fffd}[2J\u{fffd}\u{fffd}d \\ é—½\n0: last\n");
    assert_eq!(echoed("text", "a\n1: b"), "0: first\n0: a 1: b\n0: last\n");
    let folder = Folder::of(at_start("debug('\u{1b}[2J')"));
    assert!(!folder.moirai("run tale.moi").says(0, &["[2J"]).err.contains('\u{1b}'));
}

#[test]
fn jsonl_and_csv_keep_the_text_exactly() {
    let record: Value = serde_json::from_str(echoed("jsonl", AWKWARD).lines().nth(1).unwrap()).unwrap();
    assert_eq!(record["text"], AWKWARD);
    assert_eq!(&echoed_row(AWKWARD)[2], AWKWARD);
}

#[test]
fn no_cell_is_a_formula() {
    for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1"] {
        let row = echoed_row(formula);
        assert_eq!((&row[2], &row[5]), (&*format!("'{formula}"), "'=tag"));
    }
    assert_eq!(&echoed_row("1+1=2")[2], "1+1=2");
}

#[test]
fn bom_marks_the_start_of_every_csv_and_changes_nothing_else() {
    let folder = Folder::of(FIXED);
    for command in [
        "run tale.moi --set realm=Åland",
        "query tale.moi realm",
        "query tale.moi realm --by-year",
        "query tale.moi each~Person~$p",
        "sweep tale.moi --seeds 1..3",
    ] {
        let plain = folder.moirai(&format!("{command} --format csv")).clean();
        assert!(plain.starts_with(char::is_alphanumeric), "{plain}");
        assert_eq!(folder.moirai(&format!("{command} --format csv --bom")).clean(), format!("\u{feff}{plain}"));
        folder.moirai(&format!("{command} --format jsonl --bom")).refuses(2, &["add --format csv"]);
    }
    assert_eq!(folder.moirai("sweep tale.moi --seeds 4 --format csv --bom --no-header").clean(), "4,5\n");
}
