//! Data files, keys and named entities, through saves and the other commands.

use crate::Folder;

const TALE: &str = "\
import 'places.csv' as Place
entity Place { prop size: number, prop liege: Place }
@key(of) entity Toll { prop of: Place, prop coin: number }
trigger arrival {
    when created Place $p
    record('{$p} under {liege}')
}
@frequency(1, EveryXYear, 1)
event market {
    pick Place $p weighted size
    set Place:'Ash'.name = 'Ash {#Time.year}'
    set Toll[$p].coin = Toll[$p].coin + 1
}
";

/// A folder with `two.moisave`, of the story's first two years.
fn saved() -> Folder {
    let folder = Folder::of(TALE);
    folder.write("places.csv", "name,size,liege\nElm,0,Ash\nAsh,5,\n");
    folder.moirai("run tale.moi --years 2 --save two.moisave").clean();
    folder
}

const PLACES: &str = "each~Place~$p --format csv";

#[test]
fn a_save_holds_its_data_its_keys_and_its_named_entities() {
    let folder = saved();
    let ask = |world: &str| {
        ["each~Place~$p", "each~Toll~$t"]
            .map(|query| folder.moirai(&format!("query {world} {query} --format csv")).clean())
    };
    let wanted = ask("tale.moi --years 5");
    assert!(wanted[0].contains("Ash 5") && wanted[1].ends_with(",5\n") && wanted[1].lines().count() == 2, "{wanted:?}");
    std::fs::remove_file(folder.path("places.csv")).unwrap();
    assert_eq!(ask("two.moisave --years 3"), wanted);
    assert_eq!(ask("two.moisave --rewind 1 --years 4"), wanted);
}

#[test]
fn a_new_row_is_created_once_and_the_others_are_left_alone() {
    let folder = saved();
    folder.write("places.csv", "id;name;size;liege\n1;Oak;0;Ash\n2;Ash;9;\n");
    let report = folder.moirai("check tale.moi --against two.moisave").clean();
    for words in ["`1` of `Place` is new", "`2` of `Place` is edited", "`Elm` of `Place` is gone"] {
        assert!(report.contains(words) && report.lines().count() == 3, "{report}");
    }
    let resumed = folder.moirai("run two.moisave --story tale.moi --years 1 --save three.moisave").clean();
    assert!(resumed.ends_with("0: Elm under Ash\n2: Oak under Ash 2\n"), "{resumed}");
    folder.write("places.csv", "id;name;size;liege\n1;Oak;0;Ash\n2;Ash;9;\n3;Elm;0;Ash");
    let places = folder.moirai(&format!("query three.moisave --story tale.moi --years 1 {PLACES}")).clean();
    assert_eq!(places, "id,name,size,liege\nPlace:1,Ash 4,5,\nPlace:2,Elm,0,Place:1\nPlace:3,Oak,0,Place:1\n");
}

#[test]
fn a_name_finds_its_first_bearer_in_an_amended_past() {
    let folder = saved();
    folder.moirai("amend two.moisave --rename Place:2 Yew").says(0, &[]);
    let later = "@start event later { record('{Place:'Ash 1'}, {Place:'Elm'}, {Place:'Yew'}') }";
    folder.write("tale.moi", format!("{TALE}{later}"));
    let ran = folder.moirai("run two.moisave --story tale.moi --years 0").says(0, &[]);
    assert!(ran.out.ends_with("2: Ash 2, Yew, Yew\n"), "{ran:#?}");
}

#[test]
fn a_key_that_a_saved_world_cannot_keep_is_refused() {
    let folder = saved();
    folder.write("tale.moi", format!("{TALE}import 'tolls.csv' as Toll"));
    folder.write("tolls.csv", "of,coin\nElm,1\nAsh,1");
    folder.moirai("check tale.moi --against two.moisave").refuses(1, &["tolls.csv:3:1", "Toll:1 has its key"]);
    folder.write("tale.moi", TALE.replace("entity Place {", "@key(era) entity Place { prop era: number,"));
    folder.write("places.csv", "name,era\nAsh,1\nElm,2");
    folder.moirai("check tale.moi --against two.moisave").refuses(1, &["Place:1 and Place:2 have the same key"]);
}

#[test]
fn why_quotes_the_row_and_a_query_keeps_its_order() {
    let folder = saved();
    let told = folder.moirai("why tale.moi Place:2.liege").clean();
    assert!(told.contains("the import of data files") && told.contains("places.csv:2: Elm,0,Ash"), "{told}");
    let smallest = folder.moirai("query two.moisave each~Place~$p~by~-size~limit~1 --format csv").clean();
    assert_eq!(smallest, "id,name,size,liege\nPlace:2,Elm,0,Place:1\n");
    assert_eq!(folder.moirai("query two.moisave Toll[Place:1].coin --at 1").clean(), "1\n");
}

#[test]
fn no_export_replaces_a_data_file() {
    let folder = saved();
    folder.moirai("export tale.moi --format json --out places.csv --force").refuses(1, &["places.csv"]);
    assert!(folder.read("places.csv").starts_with("name,size"));
}

#[test]
fn imported_polygons_are_the_cells_of_the_map_in_any_year() {
    let folder = Folder::of("import 'land.geojson' as Land\nentity Land {}");
    let ring = "[[10.0,50.0],[12.0,50.0],[12.0,51.0],[10.0,50.0]]";
    let feature = format!(r#"{{"type":"Feature","geometry":{{"type":"Polygon","coordinates":[{ring}]}}}}"#);
    folder.write("land.geojson", feature);
    let drawn = folder.moirai("export tale.moi --years 3 --to 1 --format geojson --out -").clean();
    let drawn: serde_json::Value = serde_json::from_str(&drawn).unwrap();
    let corners: Vec<[f64; 2]> =
        serde_json::from_value(drawn["features"][0]["geometry"]["coordinates"][0].clone()).unwrap();
    for [x, y] in [[10.0, 50.0], [12.0, 50.0], [12.0, 51.0]] {
        assert!(corners.iter().any(|corner| (corner[0] - x).abs() + (corner[1] - y).abs() < 0.001), "{corners:?}");
    }
}
