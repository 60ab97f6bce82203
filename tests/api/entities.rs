use serde_json::json;

use crate::{Client, HOUSE, each};

#[test]
fn an_entity_is_shown_as_of_any_year_in_any_order() {
    let mut client = Client::of(HOUSE, 5);
    for (year, name, children) in [(105, "Widow Ada", 2), (101, "Ada", 1), (103, "Ada", 2), (100, "Ada", 0)] {
        let ada = client.read("entity", json!({ "entity": "Person:1", "year": year }));
        assert_eq!(ada["entity"]["name"], name);
        assert_eq!(ada["properties"][2]["value"]["text"], ((year - 100) * 10).to_string());
        assert_eq!(ada["displays"][0]["total"], children);
    }
    let dov = client.read("entity", json!({ "entity": "Person:4", "year": 101 }));
    assert_eq!((&dov["exists"], &dov["life"]["died"]), (&json!(false), &json!(104)));
    let changes = client.read("changes", json!({ "entity": "Person:1", "property": "coin", "to": 102 }));
    assert_eq!(each(&changes["items"], "/new/text"), json!(["10", "20"]));
}

#[test]
fn lists_are_searched_sorted_and_paged() {
    let mut client = Client::of(HOUSE, 5);
    let mut names = |params| each(&client.read("entities", params)["rows"]["items"], "/entity/name");
    assert_eq!(names(json!({ "search": "RA" })), json!(["Bram", "Cara"]));
    let by = |column: &str, descending: bool| json!({ "column": column, "descending": descending });
    assert_eq!(
        names(json!({ "typeName": "Person", "sort": by("name", false), "offset": 3 })),
        json!(["Eli", "Widow Ada"])
    );
    assert_eq!(names(json!({ "typeName": "Person", "sort": by("parent2", true), "limit": 2 })), json!(["Eli", "Cara"]));
    assert_eq!(names(json!({ "typeName": "Person", "sort": by("id", true), "year": 100 })), json!(["Bram", "Ada"]));
    for (year, total) in [(103, 5), (104, 4)] {
        let found = client.read("query", json!({ "query": "each Person $p: (alive)", "year": year }));
        assert_eq!(found["table"]["rows"]["total"], total);
    }
}

#[test]
fn a_family_has_former_partners_and_each_child_under_its_couple() {
    let mut client = Client::of(HOUSE, 5);
    let family = client.read("family", json!({ "entity": "Person:3" }));
    assert_eq!(each(&family["people"], "/entity/name"), json!(["Cara", "Widow Ada", "Bram", "Eli", "Dov"]));
    assert_eq!(each(&family["people"], "/generation"), json!([0, -1, -1, 0, -1]));
    assert_eq!(family["people"][3]["parents"], json!(["Person:1", "Person:4"]));
    let unions = json!([
        { "from": 100, "to": 102, "endedByDeath": false },
        { "from": 102, "to": 104, "endedByDeath": true },
    ]);
    assert_eq!(each(&family["couples"], "/unions/0"), unions);
    let near = client.read("family", json!({ "entity": "Person:1", "down": 0 }));
    assert_eq!(each(&near["people"], "/moreChildren"), json!([true, true, true]));
}

#[test]
fn a_family_is_bounded_and_a_cycle_shows_each_once() {
    let body = "create Person $a\ncreate Person $b { parent1 := $a }\nset $a.parent1 = $b\ncreate Person $c\n\
        repeat(500) { create Person $p { parent1 := $c } }";
    let mut client =
        Client::of(&format!("entity Person {{ prop parent1: Person }}\n@start\nevent a {{\n{body}\n}}"), 0);
    let cycle = client.read("family", json!({ "entity": "Person:1", "up": u32::MAX, "down": u32::MAX }));
    assert_eq!(each(&cycle["people"], "/parents"), json!([["Person:2"], ["Person:1"]]));
    let large = client.read("family", json!({ "entity": "Person:3" }));
    assert_eq!((large["people"].as_array().unwrap().len(), &large["truncated"]), (400, &json!(true)));
}

#[test]
fn numbers_sort_by_value_and_texts_in_either_case() {
    let rows = ["'b' { n := 10, f := -0.5 }", "'C' { n := -3, f := 2.0 }", "'a' { n := 9, f := -7.0 }", "{ n := 9 }"];
    let body = String::from_iter(rows.map(|row| format!("if true {{ create T $t: {row} }}\n").replace(": {", " {")));
    let mut client =
        Client::of(&format!("entity T {{\nprop n: number\nprop f: float\n}}\n@start\nevent a {{\n{body}}}"), 0);
    for (column, names) in
        [("n", ["C", "a", "T 4", "b"]), ("f", ["a", "b", "T 4", "C"]), ("name", ["a", "b", "C", "T 4"])]
    {
        let table = client.read("entities", json!({ "typeName": "T", "sort": { "column": column } }));
        assert_eq!(each(&table["rows"]["items"], "/entity/name"), json!(names));
    }
}

#[test]
fn a_search_gives_the_closest_name_first_and_knows_former_ones() {
    let text = "entity Person {}
        entity House {}
        @start event begin {
            create Person $a: 'King Duarte III'
            create Person $b: 'Ada Grimsong'
            create Person $c: 'Prince Osric'
            create Person $d: 'Tové d’Or'
            create Person $e: 'Grimsongs'
            create Person $f: 'King Duarte I'
            create House $h: 'Grimsong'
        }
        @frequency(1, EveryXYear, 1) event crown {
            pick Person $c: (name = 'Prince Osric')
            set $c.name = 'King Osric'
            pick Person $d: (id = 4)
            record('{link($d, 'Tove the Wise')} dies')
        }";
    let mut client = Client::of(text, 2);
    let mut found = |params| {
        let rows = client.read("entities", params)["rows"]["items"].clone();
        json!([each(&rows, "/entity/name"), each(&rows, "/alias")])
    };
    for (search, wanted) in [
        ("grimsong", json!([["Grimsong", "Ada Grimsong", "Grimsongs"], [null, null, null]])),
        ("King Duarte I", json!([["King Duarte I", "King Duarte III"], [null, null]])),
        ("osric prince", json!([["King Osric"], ["Prince Osric"]])),
        ("Osric", json!([["King Osric"], [null]])),
        ("Tove the Wise", json!([["Tové d’Or"], ["Tove the Wise"]])),
        ("tove d'or", json!([["Tové d’Or"], [null]])),
    ] {
        assert_eq!(found(json!({ "search": search })), wanted, "{search}");
    }
    assert_eq!(found(json!({ "search": "the wise", "year": 0 })), json!([[], []]));
}

#[test]
fn entities_are_counted_as_of_a_year() {
    let mut client = Client::of(HOUSE, 5);
    assert_eq!(client.read("counts", json!({ "year": 101 }))["entities"]["Person"], 3);
    assert_eq!(client.read("counts", json!({}))["entities"]["Person"], 5);
}

#[test]
fn a_summary_reads_the_year_in_view_and_what_is_internal_is_not_found() {
    let story = HOUSE.replace("entity Person {", "@summary('{$self} has {coin}, and {partner}')\nentity Person {")
        + "@title('{realm} in {year}') singleton Time {}
        @internal entity Tally {}
        @start event tally { create Tally $t: 'Ada' }";
    let mut client = Client::of(&story, 3);
    assert_eq!(client.read("run", json!({ "years": 3 }))["title"], "Mercia in 103");
    let summary = &client.read("entity", json!({ "entity": "Person:1", "year": 101 }))["summary"]["text"];
    assert_eq!(each(summary, "/text"), json!(["Ada", " has 10, and ", "Bram"]));
    assert_eq!(each(summary, "/entity"), json!(["Person:1", null, "Person:2"]));
    let found = &client.read("entities", json!({ "search": "Ada", "summaries": true }))["rows"]["items"];
    assert_eq!((each(found, "/entity/id"), each(found, "/summary/text/2/text")), (json!(["Person:1"]), json!(["Dov"])));
    assert_eq!(client.read("entities", json!({ "search": "Ada", "typeName": "Tally" }))["rows"]["total"], 1);
}

#[test]
fn a_fault_in_a_summary_or_the_title_takes_nothing_else_with_it() {
    let fault = "('{1 / (#Time.year - 101)}')";
    let story = HOUSE.replace("entity Person {", &format!("@summary{fault}\nentity Person {{"));
    let mut client = Client::of(&format!("{story}@title{fault} singleton Time {{}}"), 1);
    let ada = client.read("entity", json!({ "entity": "Person:1" }));
    assert!(ada["summary"].is_null() && ada["fault"].is_object() && ada["displays"][0]["total"] == 1, "{ada}");
    assert!(client.read("run", json!({ "years": 1 }))["titleFault"].is_object());
    assert_eq!(client.read("run", json!({ "years": 2 }))["title"], "1");
}
