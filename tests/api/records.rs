use serde_json::{Value, json};

use crate::{Client, HOUSE, each};

#[test]
fn each_filter_narrows_the_records() {
    let mut client = Client::of(HOUSE, 5);
    for (filter, ids) in [
        (json!({}), json!([1, 2, 3, 4, 5, 6, 7])),
        (json!({ "tags": ["secret", "none"] }), json!([7])),
        (json!({ "excludeTags": ["birth"] }), json!([3, 7])),
        (json!({ "minWeight": 2, "secrets": false }), json!([3])),
        (json!({ "from": 101, "to": 102 }), json!([4, 5])),
        (json!({ "entity": "Person:4" }), json!([5, 7])),
        (json!({ "entity": "Person:4", "rule": "birth" }), json!([5])),
        (json!({ "text": "éLAN" }), json!([3])),
        (json!({ "text": "mercia  elan" }), json!([3])),
        (json!({ "text": "BORN RA" }), json!([2, 4])),
    ] {
        assert_eq!(each(&client.read("records", json!({ "filter": filter }))["items"], "/id"), ids, "{filter}");
    }
    let page = client.read("records", json!({ "newestFirst": true, "offset": 5, "limit": 4 }));
    assert_eq!((each(&page["items"], "/id"), &page["total"]), (json!([2, 1]), &json!(7)));
    let segments = json!([{ "text": "Ada", "entity": "Person:1" }, { "text": " is born", "entity": null }]);
    assert_eq!(page["items"][1]["text"], segments);
    assert_eq!(client.read("records", json!({ "offset": u32::MAX }))["items"], json!([]));
}

#[test]
fn a_search_by_years_finds_what_a_scan_would_when_the_start_moves_the_clock() {
    let start = "set #Time.year = 150\nrepeat(200) { record('a') }\nset #Time.year = 100\nrecord('b')";
    let text = format!("@start\nevent a {{\n{start}\n}}\n@frequency(3, EveryXYear, 1)\nevent b {{ record('c') }}");
    let mut client = Client::of(&text, 200);
    let all = client.read("records", json!({ "limit": 1000 }))["items"].as_array().unwrap().clone();
    for from in (95..305).step_by(5) {
        let wanted = all.iter().filter(|record| (from..=from + 6).contains(&record["year"].as_i64().unwrap()));
        let found = client.read("records", json!({ "filter": { "from": from, "to": from + 6 }, "limit": 1000 }));
        assert_eq!(found["items"], Value::from_iter(wanted.cloned()), "{from}");
    }
}

#[test]
fn a_date_that_reads_a_secret_is_hidden_with_the_secrets() {
    let story = "@date('era {era}') singleton Time { @secret prop era: number }\n@start event dawn { record('dawn') }";
    let mut client = Client::of(story, 0);
    for (secrets, date) in [(true, "era 0"), (false, "0")] {
        assert_eq!(client.read("records", json!({ "filter": { "secrets": secrets } }))["items"][0]["date"], date);
    }
}

#[test]
fn the_chronicle_can_keep_its_secrets() {
    let mut client = Client::of(HOUSE, 5);
    for (secrets, ids) in [(true, json!([3, 7])), (false, json!([3]))] {
        let chapters = client.read("chronicle", json!({ "secrets": secrets }));
        assert_eq!(each(&chapters["items"][0]["turningPoints"], "/id"), ids);
    }
}

#[test]
fn a_changeset_holds_what_the_firing_did_itself() {
    let mut client = Client::of(HOUSE, 5);
    let firings = client.read("firings", json!({ "filter": { "from": 102, "to": 102 } }))["items"].clone();
    assert_eq!(each(&firings, "/firing/rule"), json!(["year", "birth"]));
    assert_eq!(firings[1]["firing"]["parent"], firings[0]["firing"]["id"]);
    assert_eq!(each(&firings[1]["effects"], "/kind"), json!(["created", "changed", "changed", "recorded"]));
    assert_eq!(each(&firings[0]["effects"], "/change/old/text"), json!(["10", "Bram", null]));
    assert_eq!(each(&firings[0]["effects"], "/change/new/text"), json!(["20", "Dov", "Bram"]));
    let part = client.read("firing", json!({ "id": firings[0]["firing"]["id"], "offset": 1, "limit": 1 }));
    assert_eq!((each(&part["effects"], "/change/property"), &part["total"]), (json!(["partner"]), &json!(3)));
    let of_dov = client.read("firings", json!({ "filter": { "entity": "Person:4" } }));
    assert_eq!(each(&of_dov["items"], "/firing/rule"), json!(["birth", "year", "mourning"]));
    assert_eq!(client.read("firings", json!({ "filter": { "rule": "birth" } }))["total"], 5);
}

#[test]
fn why_leads_back_to_the_calendar() {
    let mut client = Client::of(HOUSE, 5);
    let why = client.read("why", json!({ "record": 7 }));
    assert_eq!(each(&why["steps"], "/firing/cause"), json!(["change", "calendar"]));
    assert_eq!(why["steps"][1]["deeds"][0]["places"][0]["code"], "set $dov.alive = false");
    let why = client.read("why", json!({ "entity": "Person:1", "property": "coin" }));
    assert_eq!(each(&why["earlier"], "/new/text"), json!(["10", "20", "30", "40"]));
}

#[test]
fn each_read_of_a_step_leads_further_back() {
    let mut client = Client::of(HOUSE, 5);
    let steps = client.read("reads", json!({ "entity": "Person:1", "property": "coin" }));
    let values = steps[0]["lines"].as_array().unwrap().iter().flat_map(|line| line["values"].as_array().unwrap());
    let read = values.clone().find(|it| it["value"] == "40").unwrap();
    assert_eq!(steps[0]["reads"][0]["id"], read["change"]);
    let before = client.read("why", json!({ "change": read["change"] }));
    assert_eq!((&before["property"], &before["value"]["text"]), (&json!("coin"), &json!("40")));
    assert_eq!(each(&before["earlier"], "/new/text"), json!(["10", "20", "30"]));
}
