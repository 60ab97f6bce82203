//! `--format map` and `--format geojson`, and the maps of a site and a vault.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{Tale, list};

/// Two realms share the land, until the first takes it all in the year 60. A cult holds it in secret.
const BORDERS: &str = "
@map(400)
@territory(owner)
entity Land { prop owner: Realm, @secret prop cult: Realm }
entity Realm { prop capital: Town }
@place(site)
@roads(roads)
entity Town { prop site: Land, prop size: number, prop roads: [Town] }
@secret
@place(site)
entity Lair { prop site: Land }
@start
event begin {
    create Realm $west: 'Wessex'
    create Realm $east: '<b>&\\u{1}'
    each Land $l: (not water) { set $l.owner = if $l.x < 500 { $west } else { $east } }
    pick Land $l: (not water) by -$l.x
    pick Land $m: (not water) by $m.x
    create Town $a: 'Ashby' { site := $l, size := 9 }
    create Town $b: '</text><script>' { site := $m }
    add($a.roads, $b)
    add($b.roads, $a)
    set $west.capital = $a
    record('{$a} is founded')
}
@start
@tag('secret')
event plot {
    pick Land $l: (not water, x > 400, x < 500)
    pick Land $m: (not water, x > 550, x < 650)
    create Lair $lair: 'Wormhole' { site := $l }
    create Town $camp: 'Hideaway' { site := $m }
    create Realm $cult: 'Umbra'
    each Land $held: (not water) { set $held.cult = $cult }
}
@frequency(1, EveryXYear, 1)
event conquest {
    if #Time.year = 60 {
        pick Realm $west: (capital != null)
        each Land $l: (not water) { set $l.owner = $west }
        record('{$west} wins', 3)
    }
}";

fn map(tale: &Tale, arguments: &str) -> String {
    tale.export("map", arguments).read("out")
}

#[test]
fn a_map_names_what_there_is_in_its_year_as_text() {
    let tale = Tale::new(BORDERS);
    let (early, late) = (map(&tale, "--years 10"), map(&tale, "--years 70"));
    for name in [">WESSEX<", ">Ashby<", ">&lt;/text&gt;&lt;script&gt;<", ">&lt;B&gt;&amp;", "in the year 10"] {
        assert!(early.contains(name), "{name}");
    }
    assert!(!early.contains("<script") && !early.contains('\u{1}') && !late.contains("&lt;B&gt;"));
    assert_eq!(early, map(&tale, "--years 10"));
}

#[test]
fn powers_of_one_time_differ_in_colour_and_each_keeps_its_own() {
    let tale = Tale::new(include_str!("../../stories/marches.moi"));
    let colours = |years: u32| {
        let out = tale.export("geojson", &format!("--set cells=700 --years {years}")).read("out");
        let json: Value = serde_json::from_str(&out).unwrap();
        let pair =
            |it: &Value| Some((it["properties"]["owner"].to_string(), it["properties"]["fill"].as_str()?.to_owned()));
        BTreeMap::from_iter(list(&json["features"]).iter().filter_map(pair))
    };
    let (early, late) = (colours(200), colours(400));
    assert_eq!(BTreeSet::from_iter(late.values()).len(), late.len());
    let lasting: Vec<_> = early.keys().filter(|realm| late.contains_key(*realm)).collect();
    assert!(!lasting.is_empty() && lasting.len() < late.len() && lasting.iter().all(|&it| early[it] == late[it]));
}

#[test]
fn secrets_stay_off_every_map() {
    let tale = Tale::new(BORDERS);
    for format in ["map", "geojson", "html", "vault"] {
        let has = |arguments: &str, name: &str| {
            let files = tale.export(format, arguments).files("out");
            let maps = files.iter().filter(|(path, _)| path.is_empty() || path.ends_with(".svg"));
            maps.into_iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(name))
        };
        assert!(["Wormhole", "Hideaway", "Umbra"].iter().all(|name| has("--secrets --colour cult", name)), "{format}");
        assert!(has("", "Ashby") && !["Wormhole", "Hideaway", "Umbra", "cult"].iter().any(|name| has("", name)));
    }
    assert!(tale.ends(2, "--format map --out - --colour cult").contains("secret"));
    let hidden = Tale::new(&BORDERS.replace("@territory(owner)", "@territory(cult)"));
    assert!(!map(&hidden, "").contains("id=\"area"));
}

#[test]
fn a_map_is_not_written_under_the_name_of_a_bitmap() {
    assert!(Tale::new(BORDERS).ends(2, "--format map --out map.PNG").contains(".svg"));
}

#[test]
fn other_colourings_get_a_legend_or_an_error() {
    let tale = Tale::new(BORDERS);
    for (colour, row) in
        [("biome", ">Grassland<"), ("rain", ">80 to 100%<"), ("Town.size", ">8 to 9<"), ("coast", ">yes<")]
    {
        assert!(map(&tale, &format!("--colour {colour}")).contains(row), "{colour}");
    }
    assert!(map(&tale, "--colour owner.capital").contains(">ASHBY<"));
    assert!(tale.ends(2, "--format map --out - --colour bioem").contains("biome"));
    assert!(tale.ends(2, "--format map --out - --colour neighbours").contains("a set"));
    assert!(tale.ends(2, "--format json --out - --colour biome").contains("no map"));
    assert!(Tale::new("entity Town {}").ends(2, "--format geojson --out -").contains("@map"));
}

#[test]
fn geojson_has_closed_rings_that_turn_left_within_the_globe() {
    let json: Value = serde_json::from_str(&Tale::new(BORDERS).export("geojson", "").read("out")).unwrap();
    let of = |kind: &'static str| list(&json["features"]).iter().filter(move |it| it["geometry"]["type"] == kind);
    assert_eq!(["Polygon", "Point", "LineString"].map(|kind| of(kind).count()), [400, 2, 1]);
    for cell in of("Polygon") {
        let ring: Vec<[f64; 2]> = serde_json::from_value(cell["geometry"]["coordinates"][0].clone()).unwrap();
        assert!(
            ring.len() >= 4
                && ring.first() == ring.last()
                && ring.iter().all(|at| at[0].abs() <= 20.0 && at[1].abs() <= 14.0)
        );
        assert!(ring.windows(2).map(|side| side[0][0] * side[1][1] - side[0][1] * side[1][0]).sum::<f64>() > 0.0);
    }
    let town = of("Point").next().unwrap();
    let site = of("Polygon").find(|cell| cell["id"] == town["properties"]["site"]).unwrap();
    assert_eq!([&town["properties"]["name"], &site["properties"]["@area"]], ["Ashby", "Wessex"]);
}

#[test]
fn each_chapter_has_the_map_of_its_last_year_and_plain_cells_have_no_pages() {
    let tale = Tale::new(BORDERS);
    let site = tale.export("html", "").files("out");
    let text = |path: &str| String::from_utf8_lossy(&site[path]).into_owned();
    assert!(
        text("index.html").contains("src=\"map.svg\"")
            && text("chronicle/1.html").contains("src=\"../chronicle/1.svg\"")
    );
    assert!(text("chronicle/1.svg").contains("&lt;B&gt;") && !text("chronicle/2.svg").contains("&lt;B&gt;"));
    assert!(!site.keys().any(|path| path.starts_with("Land/")) && !text("Town/1.html").contains("Land/"));
    let vault = tale.export("vault", "").files("out");
    assert!(String::from_utf8_lossy(&vault["Tale.md"]).contains("![[Tale.svg]]"));
    assert_eq!(vault["Tale.svg"], site["map.svg"]);
    assert_eq!(vault.keys().filter(|path| path.ends_with(".svg")).count(), 3);
}

#[test]
fn things_with_only_an_x_and_a_y_are_drawn_at_any_scale() {
    for far in ["0", "0.001", "90", "9000000000000000000"] {
        let tale = Tale::new(&format!(
            "entity Star {{ prop x: float, prop y: number }}
             @start event sky {{ create Star $a: 'Vega'\n create Star $b: 'Deneb' {{ x := {far} }} }}"
        ));
        let svg = map(&tale, "");
        assert!(svg.contains(">Vega<") && svg.contains(">Deneb<") == (far != "0") && !svg.contains("NaN"), "{far}");
    }
}

#[test]
fn a_site_has_no_map_if_positions_are_secret() {
    let tale = Tale::new(
        "entity Star { @secret prop x: float, prop y: float }
         @start event sky { repeat(3) { create Star $s { x := random(9) } } }",
    );
    assert!(
        !tale.export("html", "").files("out").contains_key("map.svg") && !tale.read("out/index.html").contains("<img")
    );
    assert!(tale.export("html", "--secrets").files("out").contains_key("map.svg"));
}
