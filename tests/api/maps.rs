use serde_json::{Value, json};

use crate::{Client, HOUSE, each};

const ISLE: &str = include_str!("../../web/tests/stories/isle.moi");

fn named<'a>(list: &'a Value, pointer: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item.pointer(pointer).unwrap() == name).unwrap()
}

#[test]
fn a_map_has_the_powers_of_its_year_in_their_lasting_colours() {
    let mut client = Client::of(ISLE, 10);
    let [before, after] = [1002, 1003].map(|year| client.read("map", json!({ "year": year })));
    assert_eq!(each(&before["areas"], "/entity"), json!(["Realm:1", "Realm:2"]));
    assert_eq!(each(&after["areas"], "/name"), json!(["Orient"]));
    assert_eq!(after["areas"][0]["colour"], before["areas"][1]["colour"]);
    assert!(before["borders"] != "" && after["borders"] == "");
    assert_eq!(each(&before["marks"], "/entity/name"), json!(["Westby", "<b>Easton</b>", "Wyrmhole"]));
    for label in before["labels"].as_array().unwrap() {
        let name = match label["mark"].as_u64() {
            Some(mark) => before["marks"][mark as usize]["entity"]["name"].as_str().unwrap().to_owned(),
            None => before["areas"][label["area"].as_u64().unwrap() as usize]["name"].as_str().unwrap().to_uppercase(),
        };
        assert_eq!(label["lines"], json!([name]));
    }
    assert_eq!(before["labels"].as_array().unwrap().len(), 5);
}

#[test]
fn a_record_happens_at_what_is_placed_most_directly() {
    let mut client = Client::of(ISLE, 10);
    let map = client.read("map", json!({ "year": 1003 }));
    assert_eq!(each(&map["records"], "/at"), json!([named(&map["marks"], "/entity/name", "Westby")["at"], null]));
    let later = client.read("map", json!({ "year": 1004 }));
    assert_eq!((&later["total"], each(&later["earlier"], "/year")), (&json!(0), json!([1003, 1003])));
}

#[test]
fn the_digest_of_the_terrain_changes_only_with_the_land() {
    let mut client = Client::of(ISLE, 10);
    let [a, b, c, d] = [1000, 1006, 1005, 1010].map(|year| {
        (
            client.read("map", json!({ "year": year }))["terrain"].clone(),
            client.read("terrain", json!({ "year": year })),
        )
    });
    assert!(a == c && b == d && a.0 != b.0 && a.1["land"] != b.1["land"]);
}

#[test]
fn every_colouring_on_offer_can_be_drawn() {
    let mut client = Client::of(ISLE, 1);
    let offered = client.read("terrain", json!({}))["colourings"].as_array().unwrap().clone();
    assert!(["owner", "biome", "owner.capital", "Town.population"].iter().all(|by| offered.contains(&json!(by))));
    for by in offered {
        let map = client.read("map", json!({ "colour": by }));
        assert_eq!(map["colour"], by);
    }
    assert_eq!(
        each(&client.read("map", json!({ "colour": "owner.capital" }))["areas"], "/entity"),
        json!(["Town:1", "Town:2"])
    );
    assert_eq!(client.read("map", json!({ "colour": "" }))["areas"], json!([]));
}

#[test]
fn an_entity_is_found_at_its_place_and_a_point_leads_to_its_cell() {
    let mut client = Client::of(ISLE, 5);
    let mut find = |entity: &str, year| client.read("map", json!({ "entity": entity, "year": year }))["found"].clone();
    let (town, realm, fallen) = (find("Town:1", 1000), find("Realm:1", 1000), find("Realm:1", 1005));
    assert_eq!(find("Song:1", 1000), Value::Null);
    assert_eq!([&town["area"], &realm["area"], &fallen["area"]], [&Value::Null, &json!(0), &Value::Null]);
    assert!(realm["at"] == town["at"] && realm["bounds"][0].as_f64() < town["bounds"][0].as_f64());
    let site = client.read("query", json!({ "query": "Town:1.site" }))["value"]["entity"].clone();
    assert_eq!(client.read("cell", json!({ "at": town["at"] }))["id"], site);
    assert_eq!(client.read("cell", json!({ "at": [-5, 1e9] })), Value::Null);
}

#[test]
fn smaller_lettering_names_more_and_a_box_shows_what_a_crowded_map_leaves_out() {
    let story = "entity Well { prop x: number, prop y: number }
        @start event dig { repeat(900) { create Well $w { x := (count Well $o) % 30, y := (count Well $o) / 30 } } }";
    let mut client = Client::of(story, 0);
    let mut ask = |params| client.read("map", params);
    let (whole, close) = (ask(json!({})), ask(json!({ "lettering": 0.25 })));
    let count = |list: &Value| list.as_array().unwrap().len();
    assert!(whole["crowded"] == true && count(&whole["marks"]) == 600);
    assert!(count(&whole["labels"]) <= count(&whole["marks"]));
    assert!(count(&ask(json!({ "lettering": 1.7 }))["labels"]) < count(&close["labels"]));
    let marked = |map: &Value| each(&map["marks"], "/entity/id").as_array().unwrap().contains(&json!("Well:880"));
    assert!(!marked(&whole) && marked(&ask(json!({ "within": [0, 600, 1000, 1000] }))));
    assert!(count(&ask(json!({ "lettering": 3 }))["marks"]) <= 16);
}

#[test]
fn a_downloaded_map_is_of_its_year_and_keeps_secrets() {
    let mut client = Client::of(ISLE, 10);
    let mut svg = |year, secrets| {
        let params = json!({ "format": "map", "title": "Isle", "year": year, "secrets": secrets });
        client.read("export", params)[0]["text"].as_str().unwrap().to_owned()
    };
    let (early, late) = (svg(1001, false), svg(1010, true));
    assert!(early.contains("in the year 1001") && early.contains("OCCIDENT") && !early.contains("Wyrmhole"));
    assert!(!late.contains("OCCIDENT") && late.contains("Wyrmhole"));
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    Client::of(HOUSE, 1).refuses("map", json!({ "world": 1 }), "notFound", "this story has no map");
    let mut client = Client::of(ISLE, 1);
    client.refuses("map", json!({ "world": 1, "year": 5 }), "notFound", "no year 5");
    client.refuses("map", json!({ "world": 1, "colour": "ower" }), "badRequest", "no property `ower`");
    client.refuses("map", json!({ "world": 1, "lettering": 0 }), "badRequest", "from 0.05 to 8");
    client.refuses("map", json!({ "world": 1, "entity": "Town:9" }), "notFound", "Town:9");
}
