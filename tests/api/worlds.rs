use std::sync::atomic::{AtomicU64, Ordering};

use moirai::api::{Session, SessionOptions};
use serde_json::json;

use crate::{Client, HOUSE, each, story};

#[test]
fn an_opened_world_tells_what_its_story_offers() {
    let opened = Client::new().ok("open", json!({ "files": story(HOUSE) }));
    assert_eq!(opened["tags"], json!(["birth", "secret"]));
    assert_eq!(opened["rules"], json!(["birth", "founding", "mourning", "tourney", "year"]));
    assert_eq!(each(&opened["params"], "/default"), json!(["'Mercia'"]));
    assert_eq!(opened["types"][1]["properties"][3]["values"], json!(["Foot Soldier", "Captain"]));
    assert_eq!([&opened["status"]["year"], &opened["status"]["records"]], [100, 3]);
}

#[test]
fn seeds_and_numbers_keep_all_their_bits() {
    let text = "@start\nevent only { record('{random(1000000000)}') }";
    let mut client = Client::new();
    let [a, b] = [(1, "18446744073709551615"), (2, "18446744073709551614")].map(|(world, seed)| {
        assert_eq!(client.ok("open", json!({ "files": story(text), "seed": seed }))["seed"], seed);
        client.ok("records", json!({ "world": world }))
    });
    assert_ne!(a, b);
    assert_eq!(client.read("query", json!({ "query": "9007199254740993" }))["value"]["text"], "9007199254740993");
}

#[test]
fn a_run_in_slices_makes_the_same_history() {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    let mut sliced = Client(Session::new(SessionOptions::new(|| TICKS.fetch_add(20_000_000, Ordering::Relaxed))));
    let valley = include_str!("../../benches/worlds/valley.moi");
    sliced.ok("open", json!({ "files": story(valley) }));
    for years in (3..=60).step_by(3) {
        assert_eq!(sliced.read("run", json!({ "years": 60 }))["years"], years);
        // What is read between slices must not be remembered past them.
        sliced.read("records", json!({ "limit": 1000 }));
    }
    let all = json!({ "limit": 1000 });
    assert_eq!(sliced.read("records", all.clone()), Client::of(valley, 60).read("records", all));
}

#[test]
fn a_broken_edit_keeps_the_last_good_world() {
    let mut client = Client::of(HOUSE, 5);
    for _ in 0..10 {
        let error = client.refuses("open", json!({ "files": story("event a {\n  set $x.y = 1 }") }), "story", "$x");
        assert_eq!(error["diagnostics"][0]["place"]["line"], 2);
    }
    assert_eq!(client.read("records", json!({}))["total"], 7);
}

#[test]
fn a_fault_or_an_endless_year_ends_the_run_and_leaves_its_history() {
    for (body, code) in
        [("record('{1 / ($y - 2)}')", "division"), ("repeat(($y - 1) * 1000000000) { debug(1) }", "limit")]
    {
        let mut options = SessionOptions::new(|| 0);
        options.limits.steps = 10_000;
        let mut client = Client(Session::new(options));
        let text = format!("@frequency(1, EveryXYear, 1)\nevent a {{\nvar $y: #Time.year\nrecord('on')\n{body}\n}}");
        client.ok("open", json!({ "files": story(&text) }));
        let status = client.read("run", json!({ "years": 9 }));
        assert!(status["fault"]["code"].as_str().unwrap().contains(code), "{status:#}");
        assert_eq!(client.read("run", json!({ "years": 9 })), status);
        assert_eq!(client.read("records", json!({ "newestFirst": true }))["items"][0]["year"], 2);
    }
}

#[test]
fn the_least_recently_used_world_gives_way() {
    let mut client = Client::of(HOUSE, 1);
    for _ in 2..=5 {
        client.read("rules", json!({}));
        client.ok("open", json!({ "files": story(HOUSE) }));
    }
    client.refuses("rules", json!({ "world": 2 }), "noWorld", "world 2");
    client.read("close", json!({}));
    client.refuses("rules", json!({ "world": 1 }), "noWorld", "world 1");
    client.ok("rules", json!({ "world": 3 }));
}

#[test]
fn wrong_requests_say_what_is_wrong() {
    let mut client = Client::of(HOUSE, 5);
    assert!(client.0.handle("[").contains("badRequest"));
    for (method, mut params, code, phrase) in [
        ("fly", json!({}), "badRequest", "`fly`"),
        ("records", json!({ "filter": { "tag": "x" } }), "badRequest", "`tag`"),
        ("records", json!({ "offset": -1 }), "badRequest", "-1"),
        ("entity", json!({ "entity": "Person:6" }), "notFound", "Person:6"),
        ("entity", json!({ "entity": "Person:1", "year": 99 }), "notFound", "100 to 105"),
        ("entities", json!({ "typeName": "Person", "sort": { "column": "x" } }), "notFound", "`x`"),
        ("firing", json!({ "id": 4000000000u32 }), "notFound", "firing"),
        ("why", json!({ "record": 0 }), "notFound", "record 0"),
        ("why", json!({}), "badRequest", "give a record"),
        ("query", json!({ "query": "count Persn $p" }), "story", "Persn"),
        ("series", json!({ "measures": [{ "query": "realm" }] }), "story", "does not give a number"),
        ("series", json!({ "measures": vec![json!({ "query": "1" }); 17] }), "badRequest", "16 measures"),
    ] {
        params["world"] = 1.into();
        client.refuses(method, params, code, phrase);
    }
}

#[test]
fn rules_show_what_never_completed_and_with_a_profile_why() {
    let mut client = Client::new();
    client.ok("open", json!({ "files": story(HOUSE), "profile": true }));
    client.read("run", json!({ "years": 5 }));
    let report = client.read("rules", json!({}));
    let tourney = &report["rules"][4];
    assert_eq!([&tourney["firings"], &tourney["completed"]], [5, 0]);
    assert!(tourney["cost"].is_object());
    assert_eq!(tourney["stoppedAt"]["code"], "pick Person $p: (alive, coin > 1000)");
    assert_eq!(report["picks"][0]["clause"]["column"], 29);
}

#[test]
fn charts_sample_years_evenly_up_to_the_last() {
    let mut client = Client::of(HOUSE, 5);
    let of = |property: &str| json!({ "typeName": "Person", "property": property, "aggregate": "sum" });
    let all = json!({ "typeName": "Person", "living": false });
    let measures = json!([{ "typeName": "Person" }, all, of("coin"), of("rank"), of("friends"), of("parent1")]);
    let chart = client.read("series", json!({ "measures": measures, "points": 4 }));
    assert_eq!(chart["years"], json!([101, 103, 105]));
    let values = [[3., 5., 4.], [3., 5., 5.], [10., 30., 50.], [0.; 3], [1.; 3], [0., 1., 1.], [1., 2., 2.]];
    assert_eq!(each(&chart["series"], "/values"), json!(values));
    assert_eq!(chart["series"][3]["label"], "Foot Soldier");
    assert_eq!(client.read("series", json!({ "measures": [], "from": 104, "to": 999 }))["years"], json!([104, 105]));
    assert_eq!(client.read("series", json!({ "measures": measures, "from": 200 }))["years"], json!([]));
}

#[test]
fn a_client_may_number_its_world() {
    let (mut client, open) = (Client::new(), |id| json!({ "files": story(HOUSE), "id": id }));
    assert_eq!(client.ok("open", open(json!(1)))["status"]["world"], 1);
    client.refuses("open", open(json!(1)), "badRequest", "open already");
    assert_eq!(client.ok("open", open(json!(null)))["status"]["world"], 2);
}

#[test]
fn an_export_keeps_secrets_unless_they_are_asked_for() {
    let mut client = Client::of(HOUSE, 5);
    for format in ["html", "vault", "markdown", "json", "gedcom", "dot"] {
        let files = client.read("export", json!({ "format": format, "title": "Mercia" })).to_string();
        assert!(files.contains("Cara") && !files.contains("poisoned"), "{format}");
    }
    let files = client.read("export", json!({ "format": "markdown", "title": "Mercia", "secrets": true }));
    assert!(files[0]["path"] == "chronicle.md" && files.to_string().contains("poisoned"));
}
