use serde_json::{Value, json};

use crate::{CAUSES, CLASHES, KIN, SKERRIES, Tale, awkward, list, texts};

/// Exports, has ged4py read the file, and checks what the standard asks and ged4py forgives.
#[track_caller]
fn read(tale: &Tale, arguments: &str) -> Value {
    let text = tale.export("gedcom", arguments).read("out");
    assert!(text.lines().all(|line| line.len() < 255) && text.ends_with("\n0 TRLR\n"));
    for value in text.lines().filter_map(|line| line.split_once(" NAME ").or(line.split_once(" NOTE "))) {
        assert!(!value.1.replace("@@", "").contains('@'), "{value:?}");
    }
    let file = tale.python("gedcom", "out");
    assert_eq!(file["version"], "5.5.1");
    let links = |records: &str, key: &str| {
        let all = file[records].as_object().unwrap().iter();
        all.flat_map(|(id, record)| texts(&record[key]).into_iter().map(move |to| (id.as_str(), to)))
            .collect::<Vec<_>>()
    };
    for (up, down) in [("child_in", "children"), ("adult_in", "adults")] {
        let (up, down) = (links("people", up), links("families", down));
        assert!(up.len() == down.len() && up.iter().all(|&(person, family)| down.contains(&(family, person))));
    }
    file
}

fn person(file: &Value, number: usize) -> &Value {
    &file["people"][format!("@I{number}@")]
}

fn names(file: &Value, pointers: &Value) -> String {
    let names: Vec<_> = texts(pointers).iter().map(|id| file["people"][id]["name"].as_str().unwrap()).collect();
    names.join(" ")
}

#[test]
#[ignore = "needs Python with ged4py"]
fn tangled_families_come_back() {
    let file = read(&Tale::new(KIN), "");
    let families = file["families"].as_object().unwrap().values();
    let family =
        |it: &Value| format!("{} > {} {}", names(&file, &it["adults"]), names(&file, &it["children"]), it["events"]);
    let wanted = [
        r#"Bram Ada > Dorcas Eben Late [["MARR",-44],["DIV",-20]]"#,
        r#"Col Ada >  [["MARR",-20]]"#,
        "Dorcas > Fenna []",
        "Eben > Gideon []",
        r#"Gideon Fenna >  [["MARR","year 0"]]"#,
        "Loop > Knot []",
        "Loop Knot > Loop []",
    ];
    assert_eq!(families.map(family).collect::<Vec<_>>(), wanted);
    let ada = person(&file, 1);
    assert_eq!(json!([ada["sex"], ada["born"], ada["died"]]), json!(["F", -44, 7]));
    assert_eq!(ada["events"], json!(["Ada is born", "Ada marries Bram", "Ada marries Col", "Ada dies"]));
}

#[test]
#[ignore = "needs Python with ged4py"]
fn an_entity_narrows_the_tree() {
    for (entity, wanted) in
        [("Dorcas", "Ada Bram Dorcas Fenna Gideon"), ("Vale", "Dorcas Fenna"), ("Loop", "Loop Knot")]
    {
        let file = read(&Tale::new(KIN), &format!("--entity {entity}"));
        assert_eq!(names(&file, &file["people"].as_object().unwrap().keys().cloned().collect()), wanted);
    }
}

#[test]
#[ignore = "needs Python with ged4py"]
fn text_stays_text() {
    let file = read(&awkward::tale(), "");
    assert_eq!(file["people"].as_object().unwrap().len(), awkward::names().len());
    for (at, name) in awkward::names().iter().enumerate() {
        let (person, name) = (person(&file, at + 1), name.replace('\u{1b}', "\u{fffd}"));
        assert!(person["note"].as_str().unwrap().ends_with(&format!("Motto: {name}")), "{person}");
        if (1..100).contains(&name.len()) {
            assert_eq!(person["name"], awkward::on_one_line(&name).replace('/', "∕"));
        }
    }
}

#[test]
#[ignore = "needs Python with ged4py"]
fn a_whole_world_is_read() {
    let tale = Tale::new(SKERRIES);
    let people = list(&tale.json("")["entities"]).iter().filter(|entity| entity["type"] == "Person").count();
    assert_eq!(read(&tale, "")["people"].as_object().unwrap().len(), people);
    assert_eq!(read(&Tale::new(CLASHES), "")["people"], json!({}));
}

#[test]
fn a_world_with_no_people_gets_a_warning() {
    assert!(Tale::new(CAUSES).ends(0, "--format gedcom --out out").contains("no people"));
}

/// Gramps takes an `EVEN` whose `TYPE` is the name of one of its own events, such as `Birth`, for that event.
#[test]
fn no_record_passes_for_an_event_of_the_standard() {
    let tale = Tale::new(
        "entity Person { prop parent1: Person }
        @start event birth { create Person $a\n create Person $b { parent1 := $a }\n record('{$a} bears {$b}') }",
    );
    for (arguments, kind) in [("", "Chronicle"), ("--secrets", "Chronicle: Birth")] {
        let text = tale.export("gedcom", arguments).read("out");
        assert_eq!(text.matches(&format!("1 EVEN\n2 TYPE {kind}\n")).count(), 2, "{text}");
    }
}
