use serde_json::{Value, json};

use crate::{CLASHES, KIN, SKERRIES, Tale, awkward, list, texts};

/// What Graphviz draws.
#[track_caller]
fn drawn(tale: &Tale, arguments: &str) -> Value {
    tale.export("dot", arguments).reader("dot", &["-Tsvg", "-oout.svg", "out"]);
    tale.python("svg", "out.svg")
}

#[test]
#[ignore = "needs Graphviz and Python"]
fn parents_meet_in_a_point_that_leads_to_their_children() {
    let graph = drawn(&Tale::new(KIN), "--entity Dorcas");
    assert_eq!(graph["nodes"]["Person:1"], json!(["Ada", "-44 to 7"]));
    let wanted = "F1->Person:4 F2->Person:7 Person:1->F1 Person:2->F1 Person:4->F2 Person:7->F3 Person:8->F3";
    assert_eq!(texts(&graph["edges"]).join(" "), wanted);
}

#[test]
#[ignore = "needs Graphviz and Python"]
fn everyone_is_drawn_even_their_own_ancestor() {
    for story in [KIN, SKERRIES] {
        let tale = Tale::new(story);
        let (world, graph) = (tale.json(""), drawn(&tale, ""));
        for person in list(&world["entities"]).iter().filter(|entity| entity["type"] == "Person") {
            assert_eq!(graph["nodes"][person["key"].as_str().unwrap()][0], person["name"]);
        }
    }
}

#[test]
#[ignore = "needs Graphviz and Python"]
fn a_world_with_no_families_is_drawn_by_its_references() {
    let graph = drawn(&Tale::new(CLASHES), "");
    assert_eq!(graph["nodes"].as_object().unwrap().len(), 9);
    assert_eq!(graph["edges"], json!(["Records:1->Records:1", "Records:1->sqlite_master:1"]));
}

#[test]
#[ignore = "needs Graphviz and Python"]
fn text_stays_text() {
    let graph = drawn(&awkward::tale(), "--title \"];\\");
    for (at, name) in awkward::names().iter().enumerate().filter(|(_, name)| (1..100).contains(&name.len())) {
        assert_eq!(graph["nodes"][format!("Person:{}", at + 1)], json!([awkward::on_one_line(name), "b. 0"]));
    }
}
