use serde_json::Value;

use crate::{KIN, SKERRIES, Tale, awkward, column, texts};

/// Fails if a parser saw any construct that we do not write ourselves.
#[track_caller]
pub(crate) fn holds_only_our_markup(document: &Value) {
    let ours =
        ["bullet_list", "em", "heading", "inline", "link", "list_item", "paragraph", "strong", "text", "wikilink"];
    assert!(texts(&document["kinds"]).iter().all(|kind| ours.contains(kind)), "{}", document["kinds"]);
}

#[test]
fn a_chronicle_has_turning_points_chapters_and_figures() {
    let periods = "
        entity Era { prop start_year: number, prop end_year: number }
        @start event eras { create Era $e: 'The Long Peace' { start_year := -25, end_year := 3 } }";
    insta::assert_snapshot!(Tale::new(&format!("{KIN}{periods}")).export("markdown", "").read("out"));
}

#[test]
fn a_quiet_chapter_has_no_turning_points_beside_a_stormy_one() {
    let tale = Tale::new(
        "@frequency(1, EveryXYear, 1) event year { if #Time.year < 70 { record('War', 5) } else { record('Fair', 2) } }",
    );
    let text = tale.export("markdown", "").read("out");
    assert!(text.contains("**War.**") && text.contains("· Fair.") && !text.contains("**Fair"));
}

#[test]
#[ignore = "needs Python with markdown-it-py"]
fn every_record_is_told_in_order() {
    let tale = Tale::new(SKERRIES);
    let records = column(&tale.json("")["records"], "text");
    let document = tale.export("markdown", "").python("markdown", "out");
    holds_only_our_markup(&document);
    let whole = texts(&document["blocks"]).join("\n");
    texts(&records).iter().fold(whole.as_str(), |rest, record| rest.split_once(record).expect(record).1);
}

#[test]
#[ignore = "needs Python with markdown-it-py"]
fn text_stays_text() {
    let document = awkward::tale().export("markdown", "--title <b>*#").python("markdown", "out");
    holds_only_our_markup(&document);
    assert!(texts(&document["links"]).is_empty() && document["blocks"][0] == "<b>*#");
    let whole = texts(&document["blocks"]).join("\n");
    for name in awkward::names() {
        assert!(whole.matches(&awkward::on_one_line(&name)).count() >= 2, "{name}");
    }
}
