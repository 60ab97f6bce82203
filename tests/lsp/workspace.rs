//! Stories in several files, some of them unsaved.

use serde_json::{Value, json};

use crate::client::{Client, range};

const NAMES: &str = "lib/deep/my namés.moi";
const FILES: [(&str, &str); 3] = [
    ("a.moi", "import 'lib/deep/my namés.moi'\nenum Job { Smith }\n@start event a { var $p = 1\n record('{Given}') }"),
    (
        "sub/b.sg",
        "import '../lib/deep/my namés.moi'\nenum Job { Bard }\n@start event b { var $p = 2\n debug(roll(Given)) }",
    ),
    (NAMES, "table Given { '{Job} {$p}' }"),
];

/// Each place as `file line:column-column`.
fn places(client: &Client, edit: &Value) -> Vec<String> {
    let files = edit["changes"].as_object().unwrap().iter();
    let name = |uri: &String| uri.strip_prefix(&client.uri("")).unwrap().to_owned();
    let mut all: Vec<_> = files
        .flat_map(|(uri, edits)| {
            edits.as_array().unwrap().iter().map(move |it| format!("{} {}", name(uri), range(&it["range"])))
        })
        .collect();
    all.sort();
    all
}

#[test]
fn an_imported_file_is_checked_within_its_stories_as_it_is_typed() {
    let mut client = Client::new(&FILES);
    client.open(NAMES, FILES[2].1);
    assert_eq!(client.diagnostics(NAMES), [""; 0]);
    client.change(NAMES, json!({ "text": "\u{feff}table Gven { '{Jbo}' }" }));
    assert_eq!(client.diagnostics(NAMES), ["unknown-name 0:16-19"]);
    assert_eq!(client.diagnostics("a.moi"), ["unknown-name 3:10-15"]);
    assert_eq!(client.diagnostics("sub/b.sg"), ["unknown-table 3:12-17"]);
    client.close(NAMES);
    assert_eq!([NAMES, "a.moi", "sub/b.sg"].map(|name| client.diagnostics(name).len()), [0; 3]);
}

#[test]
fn an_import_is_found_once_it_is_open_or_on_disk() {
    let mut client = Client::new(&[]);
    client.open("a.moi", "import 'new.moi'\n@start event a { record('{T}') }");
    assert_eq!(client.diagnostics("a.moi"), ["bad-import 0:7-16"]);
    client.open("new.moi", "table T { 'a' }");
    assert_eq!(client.diagnostics("a.moi"), [""; 0]);
    assert_eq!(client.ask("definition", "a.moi", (0, 10))[0]["uri"], client.uri("new.moi"));
    client.close("new.moi");
    assert_eq!(client.diagnostics("a.moi").len(), 1);
    client.write("new.moi", "table T { 'a' }");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.diagnostics("a.moi"), [""; 0]);
}

#[test]
fn files_that_import_each_other_are_one_story() {
    let mut client = Client::new(&[("a.moi", "import 'b.moi'\ntable A { 'a' }")]);
    client.open("b.moi", "import 'a.moi'\ntable B { '{A} {C}' }");
    assert_eq!(client.diagnostics("b.moi"), ["unknown-name 1:16-17"]);
}

#[test]
fn references_and_renames_reach_every_story_that_shares_a_file() {
    let mut client = Client::new(&FILES);
    client.open("a.moi", FILES[0].1);
    assert_eq!(client.ask("definition", "a.moi", (3, 11))[0]["uri"], client.uri(NAMES));
    assert_eq!(client.ask("references", "a.moi", (3, 11)).as_array().unwrap().len(), 3);
    let variable = client.ask("rename", "a.moi", (2, 22));
    assert_eq!(
        places(&client, &variable),
        ["a.moi 2:22-23", "lib/deep/my%20nam%C3%A9s.moi 0:23-24", "sub/b.sg 2:22-23"]
    );
    assert_eq!(client.heard, [Value::Null; 0]);

    client.write("sub/b.sg", &format!("\n{}", FILES[1].1));
    let table = client.ask("rename", "a.moi", (3, 11));
    assert_eq!(places(&client, &table), ["a.moi 3:10-15", "lib/deep/my%20nam%C3%A9s.moi 0:6-11", "sub/b.sg 4:12-17"]);
}

#[test]
fn renaming_a_rule_says_that_its_luck_changes() {
    let mut client = Client::new(&FILES);
    client.open("a.moi", FILES[0].1);
    client.ask("rename", "a.moi", (2, 13));
    client.diagnostics("a.moi");
    assert_eq!(client.heard[0]["method"], "window/showMessage");
    assert!(client.heard[0]["params"]["message"].as_str().unwrap().contains("new luck"));
}

#[test]
fn a_rename_is_refused_if_another_story_would_break() {
    let mut client = Client::new(&FILES);
    client.write("sub/b.sg", &format!("{}\ntable renamed {{ 'a' }}", FILES[1].1));
    client.open("a.moi", FILES[0].1);
    let refusal = client.ask_fully("rename", "a.moi", (3, 11))["error"]["message"].to_string();
    assert!(refusal.contains("defined twice (b.sg, line 5)"), "{refusal}");
}

/// Helix 25.07 makes its addresses with the `url` crate.
#[cfg(unix)]
#[test]
fn an_address_may_have_marks_that_are_not_escaped() {
    let (tale, words) = ("[id] a^b|c/tale.moi", "[id] a^b|c/words.moi");
    let text = "import 'words.moi'\n@start event dawn { record('{Word} {Wrod}') }";
    let mut client = Client::spawn();
    client.write(words, "table Word { 'one' }");
    let root = client.uri("[id] a^b|c");
    let params = json!({ "capabilities": {}, "rootUri": root, "workspaceFolders": [{ "uri": root, "name": "id" }] });
    assert!(client.request("initialize", params)["result"].is_object());
    client.open(tale, text);
    assert_eq!(client.diagnostics(tale).len(), 1);
    let (own, closed) = (client.uri(tale), client.uri("%5Bid%5D a%5Eb%7Cc/words.moi"));
    assert!(client.ask("codeAction", tale, (1, 37))[0]["edit"]["changes"][&own].is_array());
    client.change(tale, json!({ "text": text.replace("Wrod", "Word") }));
    assert_eq!(client.diagnostics(tale), [""; 0]);
    assert_eq!(client.ask("definition", tale, (1, 30))[0]["uri"], closed);
    client.open(words, "table Word { 'one' }");
    let changes = client.ask("rename", tale, (1, 30))["changes"].take();
    assert_eq!(Vec::from_iter(changes.as_object().unwrap().keys()), [&own, &client.uri(words)]);
    client.close(tale);
    assert!(client.ask("hover", tale, (1, 30)).is_null() && client.heard.iter().all(|it| it["params"]["type"] != 1));
}

#[test]
fn news_of_a_folder_is_news_of_the_stories_in_it() {
    let mut client = Client::new(&[("parts/words.moi", "table Word { 'one' }")]);
    client.open("tale.moi", "import 'parts/words.moi'");
    let work = client.folder.path().join("work");
    for (from, to, kind, errors) in [("parts", "old", 3, 1), ("old", "parts", 1, 0)] {
        assert_eq!(client.diagnostics("tale.moi").len(), 1 - errors);
        std::fs::rename(work.join(from), work.join(to)).unwrap();
        let changes = json!({ "changes": [{ "uri": client.uri("parts"), "type": kind }] });
        client.notify("workspace/didChangeWatchedFiles", changes);
        assert_eq!(client.diagnostics("tale.moi").len(), errors);
    }
}
