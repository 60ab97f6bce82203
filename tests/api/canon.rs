//! Keeping a past, and going on from it.

use super::*;

/// The years and the texts of a world's records.
fn told(client: &mut Client, mut open: Value, years: u32) -> Vec<String> {
    open["files"] = open.get("files").cloned().unwrap_or(story(HOUSE));
    let world = client.ok("open", open)["status"]["world"].clone();
    client.ok("run", json!({ "world": world, "years": years }));
    let line = |record: &Value| {
        let text: String = record["text"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap()).collect();
        format!("{}: {text}", record["year"])
    };
    client.ok("records", json!({ "world": world }))["items"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn an_edit_changes_only_what_follows_the_kept_year() {
    let mut client = Client::of(HOUSE, 5);
    let kept = client.read("keep", json!({ "year": 101 }));
    assert_eq!([&kept["year"], &kept["years"], &kept["records"]], [101, 1, 4]);
    let open = json!({ "files": story(&HOUSE.replace("is born", "arrives")), "save": kept["id"] });
    assert_eq!(told(&mut client, open.clone(), 2)[3..], ["101: Cara is born", "102: Dov arrives"]);
    let opened = client.ok("open", open);
    assert_eq!(each(&opened["adjustments"], "/message"), json!(["the event `birth` is edited"]));
    let world = &opened["status"]["world"];
    client.refuses("keep", json!({ "world": world, "year": 100 }), "badRequest", "kept already");
    client.refuses("keep", json!({ "world": world, "year": 102 }), "story", "102");
}

#[test]
fn a_deed_is_kept_and_one_that_fails_changes_nothing() {
    let mut client = Client::of(HOUSE, 3);
    let events = client.ok("open", json!({ "files": story(HOUSE) }))["events"].clone();
    assert_eq!(each(&events, "/name"), json!(["birth", "founding", "year", "tourney"]));
    assert_eq!(each(&events[0]["parameters"], "/typeName"), json!(["string", "Person", "Person"]));
    client.refuses(
        "keep",
        json!({ "world": 1, "year": 101, "call": "birth('Fay', Person:5, null)" }),
        "story",
        "Person:5",
    );
    let kept = client.read("keep", json!({ "call": "birth('Fay', Person:5, null)" }));
    assert_eq!(told(&mut client, json!({ "save": kept["id"] }), 3).last().unwrap(), "103: Fay is born");
    assert_eq!(client.read("records", json!({}))["total"], 6);

    let rename = json!([{ "kind": "rename", "entity": "Person:3", "name": "Cora" }]);
    let amended = client.ok("amend", json!({ "save": kept["id"], "amendments": rename }));
    let back = client.ok("rewind", json!({ "save": amended["id"], "year": 101 }));
    assert_eq!(told(&mut client, json!({ "save": back["id"] }), 1)[3..], ["101: Cora is born"]);
}

#[test]
fn the_years_before_a_fault_can_be_kept() {
    let mut client = Client::new();
    let text = "@frequency(1, EveryXYear, 1) event e { record('{6 / (3 - #Time.year)}') }";
    client.ok("open", json!({ "files": story(text) }));
    assert_eq!(client.read("run", json!({ "years": 9 }))["year"], 3);
    client.refuses("keep", json!({ "world": 1 }), "story", "zero");
    assert_eq!(client.read("keep", json!({ "year": 2 }))["records"], 2);
}

#[test]
fn params_that_are_given_are_all_that_are_set() {
    let rules = "@frequency(1, EveryXYear, 1) event e { record('{sky}') }";
    let (mut client, files) = (Client::new(), story(&format!("param sky = 'rain'\n{rules}")));
    told(&mut client, json!({ "files": files, "params": { "sky": "snow" } }), 1);
    let save = client.read("keep", json!({}))["id"].clone();
    assert_eq!(told(&mut client, json!({ "files": files, "save": save }), 2), ["1: snow", "2: snow"]);
    assert_eq!(told(&mut client, json!({ "files": files, "save": save, "params": {} }), 2), ["1: snow", "2: rain"]);
    let without = json!({ "files": story(&rules.replace("{sky}", "fog")), "save": save, "params": { "sky": "snow" } });
    assert_eq!(told(&mut client, without, 2), ["1: snow", "2: fog"]);
}

#[test]
fn a_save_comes_to_another_session_in_pieces() {
    let mut first = Client::of(HOUSE, 4);
    let (kept, mut client) = (first.read("keep", json!({})), Client::new());
    client.refuses("open", json!({ "files": story(HOUSE), "save": "s" }), "noSave", "upload");
    let data = kept["data"].as_str().unwrap();
    let piece = |from: usize, to| json!({ "save": "s", "data": data[from..to], "offset": from, "length": data.len() });
    client.refuses("upload", piece(50, 90), "noSave", "upload");
    for (from, to) in [(0, 50), (50, 90), (0, 50), (90, data.len()), (50, 90)] {
        client.ok("upload", piece(from, to));
    }
    assert_eq!(client.ok("download", json!({ "save": "s" })), kept);
    assert_eq!(told(&mut client, json!({ "save": "s" }), 4), told(&mut first, json!({}), 4));
    client.refuses("upload", json!({ "save": "t", "data": data[..200] }), "story", "cut short");
    client.refuses("write", json!({ "save": "s" }), "notFound", "file for a save");
}
