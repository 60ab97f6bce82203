use serde_json::json;

use crate::{Client, HOUSE, story};

#[test]
fn columns_and_offsets_count_utf16_units() {
    let text = "entity Town { prop size: number }\n@start\nevent a { create Town $t: '🐉é' { si := 1 } }";
    let units = |text: &str| text.encode_utf16().count();
    let (mut client, before) = (Client::new(), &text[..text.rfind("si").unwrap()]);
    let checked = client.ok("check", json!({ "files": story(text) }));
    assert_eq!(checked["diagnostics"][0]["place"]["column"], 1 + units(before.lines().last().unwrap()));
    let found = client.ok("complete", json!({ "files": story(text), "offset": units(before) + 1 }));
    assert_eq!([&found["from"], &found["to"]], [units(before), units(before) + 2]);
    assert!(found["items"].as_array().unwrap().iter().any(|item| item["label"] == "size"));
}

#[test]
fn a_query_has_completion_and_hover() {
    let mut client = Client::new();
    let at = json!({ "files": story(HOUSE), "query": "count Person $p: ($p.coin > 1)", "offset": 23 });
    assert_eq!(client.ok("complete", at.clone())["from"], 21);
    assert_eq!(client.ok("hover", at)["code"], "prop Person.coin: number");
}

#[test]
fn with_no_disk_imports_come_from_the_request() {
    let mut files = json!([
        { "name": "tale.moi", "text": "import './lib/a.moi'\n@start\nevent a { record('{Far}') }" },
        { "name": "lib/a.moi", "text": "import '../b.moi'" },
        { "name": "b.moi", "text": "table Far { 'away' }" },
    ]);
    let mut client = Client::new();
    client.ok("open", json!({ "files": files }));
    assert_eq!(client.read("records", json!({}))["items"][0]["text"][0]["text"], "away");
    assert_eq!(client.ok("hover", json!({ "files": files, "file": "b.moi", "offset": 7 }))["from"], 6);
    files[2]["name"] = "c.moi".into();
    client.refuses("open", json!({ "files": files }), "story", "b.moi");
    client.refuses("save", json!({ "name": "tale.moi", "text": "", "version": "" }), "notFound", "tale.moi");
}

#[test]
fn format_gives_the_text_or_its_errors() {
    let mut client = Client::new();
    assert_eq!(client.ok("format", json!({ "text": "param  a=1" }))["text"], "param a = 1\n");
    client.refuses("format", json!({ "text": "param a" }), "story", "=");
}
