//! Data files: one world however a sheet is saved, and errors at their cells.

use crate::support::{Files, ledger, run};
use moirai::{LoadOptions, Source, Story};

const STORY: &str = "\
import 'places.csv' as Place
enum Rank { Free_City, Village }
entity Place {
    prop size: number
    prop tax_rate: float
    prop trust: percentage
    prop port: bool
    prop rank: Rank
    prop liege: Place
    prop goods: [string]
}
trigger arrival {
    when created Place $p
    record('{$p}: {size} {tax_rate} {trust} {port} {rank} {liege} {liege.size} [{goods}]')
}
";

const SHEET: &str = "\
name,size,tax_rate,trust,port,rank,liege,goods
\"Ash, the Elder\",1200,0.25,35%,true,Free_City,Éa,salt;wool
Éa,-7,1.5,0.5%,false,Village,,
";

const WORLD: [&str; 2] = [
    "Ash, the Elder: 1200 0.25 35% true Free City Éa -7 [salt and wool]",
    "Éa: -7 1.5 0.5% false Village unknown 0 []",
];

/// The story, or else the report of its errors.
fn load(story: &str, files: &[(&str, &str)]) -> Result<Story, String> {
    let options = LoadOptions { loader: Some(&Files::of(files)), ..LoadOptions::default() };
    Story::load(Source::new("story.moi", story), &options).map_err(|error| error.to_string())
}

fn sound(story: &str, files: &[(&str, &str)]) -> Story {
    load(story, files).unwrap_or_else(|report| panic!("{report}"))
}

fn records(story: &Story) -> Vec<String> {
    run(story, 1, 0).records().map(|record| record.to_string()["0: ".len()..].to_owned()).collect()
}

fn warnings(story: &Story) -> String {
    story.warnings().iter().map(|warning| warning.render(story.source(), false)).collect()
}

#[track_caller]
fn holds(report: &str, words: &[&str]) {
    words.iter().for_each(|word| assert!(report.contains(word), "`{word}` is not in\n{report}"));
}

#[test]
fn a_sheet_gives_one_world_however_it_is_saved() {
    let plain = sound(STORY, &[("places.csv", SHEET)]);
    assert_eq!(records(&plain), WORLD);
    for sheet in [
        "\u{feff}Name;Size;Tax Rate;Trust;Port;Rank;Liege;Goods\r\nÉa;-7;1,5;0,5 %;FALSCH;village;;\r\n;;;;;;;\r\n\
         Ash, the Elder;1.200;0,25;35,00\u{a0}%;WAHR;FREE CITY;éa;\"salt; wool;\"",
        "Rank\t\t\nPlaces, as of 412; all\n\n GOODS\tliege\trank\tport\ttrust\ttaxrate\tsize\tname\t\t\n\
         \t\tRank.Village\tno\t.5\t1.50\t−7\tÉa\t\t\nsalt;wool\tÉa\tFree City\tYes\t35\t2.5E-01\t1,200\tAsh, the Elder\n\n",
        "sep=,\r\"name\",\"size\",\"tax_rate\",\"trust\",\"port\",\"rank\",\"liege\",\"goods\"\r\
         \"Ash,\u{a0}the Elder\",\"1 200\",\"0,25\",\"35%\",1,\"Free_City\", Éa ,\"salt;wool\"\rÉa,-7.0,\"1,5\",\"0,5%\",,Village\r",
    ] {
        let story = sound(STORY, &[("places.csv", sheet)]);
        assert_eq!(ledger(&run(&story, 1, 0)), ledger(&run(&plain, 1, 0)), "{sheet}");
        assert_eq!(warnings(&story), "");
    }
}

#[test]
fn rows_go_by_their_ids_and_are_all_in_before_any_trigger_or_start() {
    let story = "\
        @start event first { record('start: {Realm:'Oss'.seat.id}') }
        entity Place { prop realm: Realm }
        entity Realm { prop seat: Place }
        import 'places.csv' as Place
        import 'realms.csv' as Realm
        import 'places.csv' as Place
        trigger arrival { when created Place $p\n record('{$p.id} {$p} {realm} {realm.seat.id}') }";
    let places = "id,name,realm\n10,Newton,Oss\nb,,\n009,Newton,\n";
    let story = sound(story, &[("places.csv", places), ("realms.csv", "name,seat\nOss,10\n")]);
    assert_eq!(records(&story), ["1 Newton unknown 0", "2 Newton Oss 2", "3 Place 3 unknown 0", "start: 2"]);
}

#[test]
fn rows_without_names_go_by_what_they_hold_and_answer_to_their_keys() {
    let story = "\
        import 'tolls.csv' as Toll
        @key(road, load) entity Toll { prop road: string, prop load: number, prop coin: number }
        @start event pay { each Toll $t { record('{road} {load} {Toll[road, load].coin}') } }";
    for rows in ["west,10,1\nwest,9,2\neast,10,3", "east,10,3\nwest,9,2\nwest,10,1"] {
        let story = sound(story, &[("tolls.csv", &format!("road,load,coin\n{rows}"))]);
        assert_eq!(records(&story), ["east 10 3", "west 9 2", "west 10 1"]);
    }
    let refusal = |sheet| load(story, &[("tolls.csv", sheet)]).unwrap_err();
    holds(&refusal("road,load,coin\nwest,1,2\nwest,1,3"), &["tolls.csv:3:1", "same key"]);
    holds(&refusal("road,load\n,1"), &["tolls.csv:2:", "no `road`"]);
    holds(&refusal("road,coin\nwest,1"), &["tolls.csv:1:1", "no column gives `load`"]);
}

#[test]
fn what_is_wrong_or_doubtful_is_an_error_at_its_cell() {
    let cases: [(&str, &[&str]); 16] = [
        ("name,size\nAsh,many", &["places.csv:2:5", "`size` holds a number, but this is `many`"]),
        ("name,size\n\"A\nsh\",1.5", &["places.csv:3:5", "whole number"]),
        ("name,size\nAsh,2.000", &["places.csv:2:5", "could be 2000 or 2:"]),
        ("name,tax_rate\nAsh,\"1,250\"", &["places.csv:2:5", "could be 1250 or 1.25"]),
        ("name;tax_rate\nAsh;1.250", &["places.csv:2:5", "could be 1250 or 1.25"]),
        ("name,trust\nAsh,120%", &["places.csv:2:5", "0% to 100%"]),
        ("name,port\nAsh,perhaps", &["places.csv:2:5", "`yes`"]),
        ("name,rank\nAsh,Vilage", &["places.csv:2:5", "did you mean `Village`"]),
        ("name,liege\nAldmere,Aldmer", &["places.csv:2:9", "did you mean `Aldmere`"]),
        ("name,liege\nAsh,\nAsh,\nElm,Ash", &["places.csv:4:5", "either of two rows", "`id` column"]),
        ("id,name\n1,Ash\n01,Elm", &["places.csv:3:1", "another row has this `id`"]),
        ("id,name\n,Ash", &["places.csv:2:", "no `id`"]),
        ("name,size\nAsh, the Elder,3", &["places.csv:2:16", "more cells than the header"]),
        ("name,size\n\"Ash,3\n\"Elm\",4", &["places.csv:2:1", "quote"]),
        ("name,size,Size\nAsh,1,2", &["places.csv:1:11", "two columns give `size`"]),
        ("Ash,3\nElm,4", &["places.csv:1:1", "no row that names a property"]),
    ];
    for (sheet, words) in cases {
        holds(&load(STORY, &[("places.csv", sheet)]).expect_err(sheet), words);
    }
}

#[test]
fn the_other_numbers_of_a_file_settle_a_doubt() {
    for (sheet, first) in
        [("name\ttax_rate\nA\t1,250\nB\t0,5", "A: 0 1.25"), ("name\ttax_rate\nA\t1,250\nB\t0.5", "A: 0 1250")]
    {
        assert!(records(&sound(STORY, &[("places.csv", sheet)]))[0].starts_with(&format!("{first} ")), "{sheet}");
    }
}

#[test]
fn what_is_left_out_or_seems_no_row_is_a_warning() {
    let story = sound(STORY, &[("places.csv", "Ash,1,\nname,sise,\nElm,2,note")]);
    let wanted =
        ["places.csv:1:1", "above the header", "places.csv:2:6", "did you mean `size`", "places.csv:3:7", "no header"];
    holds(&warnings(&story), &wanted);
    for sheet in ["name,size\nAsh,1\nElm,2\nTOTAL,3", "id,size\n1.0,1\n2,2\nfrom the census"] {
        holds(&warnings(&sound(STORY, &[("places.csv", sheet)])), &["footer-row", "places.csv:4:1"]);
    }
}

#[test]
fn a_list_gives_its_lines_as_text() {
    let story = "\
        @distinct import 'names.txt' as table Name
        entity Person {}
        @start event births {
            repeat(3) { create Person $p: '{Name}' }
            record('{exhausted(Name)} {Person:'{{Name}} $p.name'} {Person:'O\\'Neil, Jr'} {Person:'Ada'}')
        }";
    let story = sound(story, &[("names.txt", "\u{feff}{Name} $p.name\r\n\r\n  O'Neil, Jr \nAda")]);
    assert_eq!(records(&story), ["true {Name} $p.name O'Neil, Jr Ada"]);
    assert_eq!(warnings(&story), "");
}

#[test]
fn a_name_that_nothing_gives_is_a_warning() {
    let story = |name| format!("{STORY}@start event e {{ create Place $p: 'Fort {{1}}'\n debug(Place:'{name}') }}");
    let warned = |name| warnings(&sound(&story(name), &[("places.csv", SHEET)]));
    assert!(!warned("Éa").contains("never-named") && !warned("Fort 1").contains("never-named"));
    holds(&warned("Ash the Elder"), &["never-named", "did you mean `Ash, the Elder`"]);
}

#[test]
fn a_file_of_the_wrong_kind_says_what_to_do() {
    holds(&load("import 'places.csv'", &[("places.csv", SHEET)]).unwrap_err(), &["as Place"]);
    holds(&load("import 'names.txt' as Name", &[("names.txt", "Ada")]).unwrap_err(), &["write `table Name`"]);
    holds(&load("entity P {}\nimport 'places.xlsx' as P", &[]).unwrap_err(), &["save the sheet as CSV"]);
}

/// A collection of features, each given as its other members, its type and its coordinates.
fn features(all: &[(&str, &str, &str)]) -> String {
    let feature = |(members, kind, at): &(_, _, _)| {
        format!(r#"{{"type": "Feature", {members} "geometry": {{"type": "{kind}", "coordinates": {at}}}}}"#)
    };
    format!(
        "{{\"type\": \"FeatureCollection\", \"features\": [null,\n{}]}}",
        Vec::from_iter(all.iter().map(feature)).join(",\n")
    )
}

const LAND: &str = "\
    import 'land.geojson' as Land
    entity Land { prop rain: float, prop goods: [string] }
    @start event survey { each Land $l { record('{$l} {x} {y} {rain} [{goods}] [{neighbours}]') } }";

#[test]
fn features_are_rows_with_a_middle_and_the_neighbours_that_share_a_side() {
    let file = features(&[
        (
            r#""properties": {"Name": "West", "rain": 1.250, "goods": ["salt", "wool"], "x": 99},"#,
            "Polygon",
            "[[[0,0],[2,0],[2,2],[0,2],[0,0]]]",
        ),
        (
            r#""id": 1, "properties": {"Name": "East", "rain": null},"#,
            "MultiPolygon",
            "[[[[9,9],[9,10],[10,9]]], [[[2,0,5],[2,2,5],[6,2,5],[6,0,5]]]]",
        ),
        (
            r#""properties": {"Name": "Corner"},"#,
            "Polygon",
            "[[[6,2],[12,2],[12,8],[6,8]], [[8,4],[11,4],[11,6],[8,6]]]",
        ),
        (r#""properties": {"Name": "Well"},"#, "Point", "[-1.5, 2e1]"),
    ]);
    let story = sound(LAND, &[("land.geojson", &file)]);
    let wanted =
        ["Corner 7 5 0 [] []", "East 4 1 0 [] [West]", "Well -1.5 20 0 [] []", "West 1 1 1.25 [salt and wool] [East]"];
    assert_eq!((records(&story), warnings(&story)), (wanted.map(String::from).into(), String::new()));
}

#[test]
fn listed_neighbours_come_before_shared_sides() {
    let cell = "[[[0,0],[3,0],[0,3]]]";
    let file = features(&[
        (r#""id": 7, "properties": {"neighbors": [], "type": "sea"},"#, "Polygon", cell),
        (r#""id": 0, "properties": {"neighbors": [7]},"#, "Polygon", cell),
    ]);
    let story = sound(LAND, &[("land.geojson", &file)]);
    assert_eq!(records(&story), ["Land 1 1 1 0 [] [Land 2]", "Land 2 1 1 0 [] []"]);
    holds(&warnings(&story), &["land.geojson:2:", "no property `type`"]);
}

#[test]
fn broken_features_are_errors_at_their_places() {
    let story = "import 'land.geojson' as Land\nentity Land { prop rain: float }";
    let cases: [(String, &[&str]); 7] = [
        (features(&[("", "Polygon", "[[[0,0],[1,1]]]")]), &["land.geojson:2:34", "too few positions"]),
        (features(&[("", "Polygon", "[[0,0],[1,1]]")]), &["land.geojson:2:", "not GeoJSON"]),
        (features(&[("", "Point", "[1]")]), &["land.geojson:2:", "two numbers"]),
        (features(&[(r#""properties": {"rain": "wet"},"#, "Point", "[1,1]")]), &["land.geojson:2:44", "`wet`"]),
        (r#"{"type": "Feature", "geometry": null}"#.into(), &["land.geojson:1:1", "no geometry"]),
        (r#"{"type": "Topology"}"#.into(), &["no features"]),
        ("{\"type\": \"é\",\n\"features\": [".into(), &["land.geojson:2:", "not GeoJSON"]),
    ];
    for (file, words) in cases {
        holds(&load(story, &[("land.geojson", &file)]).expect_err(&file), words);
    }
}
