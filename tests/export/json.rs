use serde_json::{Value, json};

use crate::{CAUSES, CLASHES, KIN, SKERRIES, Tale, awkward, column, list};

#[test]
fn the_schema_is_as_documented() {
    let text = Tale::new(CAUSES).export("json", "--years 3 --secrets").read("out");
    let manual = include_str!("../../docs/exports.md");
    assert!(manual.contains(&format!("```json\n{text}```")), "{text}");
}

#[test]
fn records_are_those_of_a_run_with_the_same_filters() {
    let tale = Tale::new(SKERRIES);
    for filters in ["", "--tag sea --min-weight 2", "--entity Person:9", "--from 1420 --to 1440 --exclude-tag family"] {
        let run = tale.run(&format!("--no-secrets --format jsonl {filters}"));
        let wanted: Vec<Value> = serde_json::Deserializer::from_str(&run).into_iter().flatten().collect();
        let mut records = list(&tale.json(filters)["records"]).to_vec();
        records.iter_mut().for_each(|record| drop(record.as_object_mut().unwrap().remove("firing")));
        assert!(!wanted.is_empty() && records == wanted, "{filters}");
    }
}

#[test]
fn the_changes_add_up_to_the_entities() {
    let world = Tale::new(SKERRIES).json("");
    let mut state = json!({});
    for change in list(&world["changes"]).iter().filter(|change| change["action"] == "set") {
        state[change["entity"].as_str().unwrap()][change["property"].as_str().unwrap()] = change["value"].clone();
    }
    assert!(list(&world["entities"]).len() > 50);
    for entity in list(&world["entities"]).iter().filter(|entity| entity["type"] != "Time") {
        let replayed = &state[entity["key"].as_str().unwrap()];
        assert_eq!(replayed["name"], entity["name"]);
        for (name, value) in entity["properties"].as_object().unwrap() {
            let is_unset = [json!(null), json!(0), json!(false)].contains(value);
            assert!(replayed[name] == *value || replayed[name].is_null() && is_unset, "{entity}: {name}");
        }
    }
}

#[test]
fn text_is_exact() {
    let world = awkward::tale().json("");
    assert_eq!(list(&column(&world["entities"], "name"))[1..], awkward::names()[..]);
}

#[test]
fn numbers_keep_all_their_bits() {
    let world = Tale::new(CLASHES).json("--seed 18446744073709551615 --secrets");
    assert_eq!(world["seed"], "18446744073709551615");
    assert_eq!(world["records"][0]["year"], -9007199254740993_i64);
    let wanted = json!({
        "select": i64::MAX, "order": i64::MIN, "Order": 1e21, "ID": "Records:1", "NAME": "007", "type": 12.5,
        "tags": ["b", "c"], "no": false, "rowid": "Very Calm", "größe": ["sqlite_master:1"],
    });
    assert_eq!(world["entities"][1]["properties"], wanted);
}

#[test]
fn a_call_is_a_firing_of_the_host() {
    let world = Tale::new(CAUSES).json("--years 1 --call 1:growth(Town:1)");
    assert_eq!(column(&world["firings"], "cause"), json!(["calendar", "host", "change"]));
}

#[test]
fn a_life_has_its_years() {
    let ada = &Tale::new(KIN).json("")["entities"][2];
    assert_eq!([&ada["name"], &ada["born"], &ada["died"]], [&json!("Ada"), &json!(-44), &json!(7)]);
}
