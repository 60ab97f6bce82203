//! `moirai import-map`, on small exports of the generator's shape.

use serde_json::{Value, json};

use crate::Folder;

const COLUMNS: usize = 14;
const ROWS: usize = 8;

/// An island of square cells, with two states, a lake, a river that leaves the map, and the quirks of real files.
pub(super) fn pack() -> Value {
    let vertex =
        |at: usize| json!({ "i": at, "p": [at % (COLUMNS + 1) * 30, at / (COLUMNS + 1) * 30], "c": [at, 9999] });
    let cell = |at: usize| {
        let (x, y) = (at % COLUMNS, at / COLUMNS);
        let (corner, is_land) = (y * (COLUMNS + 1) + x, x > 0 && y > 0 && y < ROWS - 1 && at != 45);
        let beside = [
            (x > 0, at.wrapping_sub(1)),
            (x + 1 < COLUMNS, at + 1),
            (y > 0, at.wrapping_sub(COLUMNS)),
            (y + 1 < ROWS, at + COLUMNS),
        ];
        let side = if !is_land {
            0
        } else if x < 7 {
            1
        } else {
            3
        };
        json!({
            "i": at, "p": [x * 30 + 15, y * 30 + 15], "v": [corner, corner, corner + COLUMNS + 1, corner + COLUMNS + 2, corner + 1],
            "c": Vec::from_iter(beside.iter().filter(|it| it.0).map(|it| it.1)), "h": if is_land { 20 + x * 4 } else { 10 },
            "f": if at == 45 { 2 } else { 1 }, "pop": if is_land { 2.5 } else { 0.0 }, "r": if [40, 41].contains(&at) { 7 } else { 0 },
            "fl": 50, "biome": 1, "state": side, "religion": side, "culture": u8::from(is_land), "province": 0,
        })
    };
    let burg = |(cell, i): (usize, usize)| {
        let name = ["Ash", "Ash", "=1+1, \"Ré\"\n{x}"].get(i - 2).map_or(format!("Burg {i}"), |&name| name.into());
        json!({ "i": i, "cell": cell, "x": cell % COLUMNS * 30 + 12, "y": (cell / COLUMNS * 30) as f64 + 12.125, "name": name, "population": 1.2, "culture": 1, "port": 0 })
    };
    let burgs = [16, 26, 19, 22, 47, 50, 72, 75, 78, 81, 53].into_iter().zip(2..).map(burg);
    let state = |i, name, capital| json!({ "i": i, "name": name, "capital": capital, "culture": 1, "color": "#66c2a5", "expansionism": 2.3 });
    let faith = |i, name, zeal| json!({ "i": i, "name": name, "expansionism": zeal });
    json!({
        "cells": Vec::from_iter((0..COLUMNS * ROWS).map(cell)),
        "vertices": Vec::from_iter((0..(COLUMNS + 1) * (ROWS + 1)).map(vertex)),
        "features": [0, { "i": 1, "type": "ocean" }, { "i": 2, "type": "lake" }],
        "burgs": Vec::from_iter([json!({}), json!({ "i": 1, "removed": true })].into_iter().chain(burgs)),
        "states": [{ "i": 0, "name": "Neutrals" }, state(1, "West", 2), { "i": 2, "removed": true }, state(3, "East", 3)],
        "cultures": [{ "i": 0, "name": "Wildlands" }, { "i": 1, "name": "Folk", "base": 0 }],
        "religions": [{ "i": 0 }, faith(1, "Sun", 5), { "removed": true }, faith(3, "Moon", 0)],
        "provinces": [0],
        "rivers": [{ "i": 7, "name": "Esk", "source": 40, "mouth": 41, "cells": [40, 41, -1] }],
        "routes": [{ "i": 0, "group": "roads", "points": [[0, 0, 16], [0, 0, 17], [0, 0, 17], [0, 0, 18]] }],
    })
}

pub(super) fn full(pack: Value) -> Value {
    let words = ["Al", "Bran", "Cor", "Dun", "El", "Far"]
        .iter()
        .flat_map(|start| ["den", "mere", "ton", "wick", "ford"].map(|end| format!("{start}{end}")));
    json!({
        "info": { "version": "1.99" },
        "settings": { "populationRate": "500", "urbanization": 2, "options": { "year": 812 } },
        "pack": pack,
        "biomesData": { "name": ["Marine", "Taiga"] },
        "nameBases": [{ "name": "Old 'Tongue'", "b": Vec::from_iter(words).join(",") }],
    })
}

fn imported(export: &Value) -> Folder {
    let folder = Folder::new();
    folder.write("map.json", export.to_string());
    folder.moirai("import-map map.json --out worlds/isle").says(0, &["112 cells, 2 realms and 11 towns"]);
    folder.moirai("check worlds/isle/isle.moi").clean();
    folder
}

fn ask(folder: &Folder, years: u32, question: &str) -> String {
    folder
        .moirai(&format!("query worlds/isle/isle.moi --years {years} {}", question.replace(' ', "~")))
        .clean()
        .trim()
        .into()
}

#[test]
fn the_story_starts_as_the_map_stands() {
    let folder = imported(&full(pack()));
    folder.moirai("fmt --check worlds/isle/isle.moi worlds/isle/rules.moi").clean();
    let told = "\"{#Time.year} {Realm:'East'.capital.population} {Town:4.site.biome} {Land:46.biome} {Land:41.downstream.stream} \
                {Land:42.downstream} {count(Land:18.road)} {count(Land:18.neighbours)} {Land:17.population} {Town:3.y}\"";
    assert_eq!(ask(&folder, 0, told), "812 1200 Taiga Lake Esk unknown 2 4 1250 42.12");
    assert_eq!(ask(&folder, 0, "count Land $l: (owner = Realm:'West', town.realm = owner)"), "35");
    assert_eq!(ask(&folder, 0, "Town:3.name"), "=1+1, \"Ré\" {x}");
    assert!(folder.read("worlds/isle/towns.csv").contains("\" =1+1"));
}

#[test]
fn borders_move_and_towns_and_faiths_change_in_every_kind_of_export() {
    let mut old = pack();
    old.as_object_mut().unwrap().remove("routes");
    for export in [full(old), json!({ "info": {}, "cells": pack() })] {
        let folder = imported(&export);
        let history = folder.moirai("run worlds/isle/isle.moi --years 500").clean();
        for event in ["goes to war", "Settlers from", "abandoned", "Preachers"] {
            assert!(history.contains(event) && !history.contains("unknown"), "{event}");
        }
        let west = "count Land $l: (owner = Realm:'West')";
        assert_ne!(ask(&folder, 0, west), ask(&folder, 500, west));
        assert_eq!(ask(&folder, 500, "count Land $l: (town != null, owner != town.realm)"), "0");
        assert!(folder.moirai("export worlds/isle/isle.moi --years 0 --format map --out -").clean().contains(">WEST<"));
    }
}

#[test]
fn another_kind_of_file_is_told_which_export_to_make() {
    let (folder, mut minimal, mut broken) = (Folder::new(), pack(), pack());
    minimal.as_object_mut().unwrap().remove("cells");
    broken["vertices"].as_array_mut().unwrap().truncate(50);
    for (text, words) in [
        (full(minimal).to_string(), ["Minimal", "Full"]),
        ("1.99|File can be loaded in azgaar.github.io|2024".into(), [".map", "Full"]),
        (r#"{"type": "FeatureCollection", "features": []}"#.into(), ["GeoJSON", "Full"]),
        (full(broken).to_string(), ["cell 32", "1.93.12"]),
        (full(pack()).to_string()[..900].into(), ["broken", "column 900"]),
    ] {
        folder.write("map.json", text);
        folder.moirai("import-map map.json --out isle").refuses(1, &words);
    }
    assert_eq!(folder.names(), ["map.json"]);
}

#[test]
fn edits_are_overwritten_only_by_force() {
    let folder = imported(&full(pack()));
    folder.write("worlds/isle/rules.moi", "// mine");
    folder.moirai("import-map map.json --out worlds/isle").refuses(1, &["--force"]);
    assert_eq!(folder.read("worlds/isle/rules.moi"), "// mine");
    folder.moirai("import-map map.json --out worlds/isle --force").says(0, &["isle.moi"]);
    assert!(folder.read("worlds/isle/rules.moi").contains("event war"));
}
