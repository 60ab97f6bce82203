use serde_json::{Value, json};

use crate::{CLASHES, KIN, Tale, awkward, in_project, list, texts};

/// Exports, and has Chromium visit every page from disk and try the searches.
#[track_caller]
fn browse(tale: &Tale, arguments: &str, queries: &[&str]) -> Value {
    let files = tale.export("html", arguments).files("out");
    let script = in_project("site/test/built/browse.mjs");
    let site: Value = serde_json::from_str(&tale.reader("node", &[&[&*script, "out"], queries].concat())).unwrap();
    assert_eq!(site["problems"], json!([]));
    let pages = site["pages"].as_object().unwrap();
    assert_eq!(pages.len(), files.keys().filter(|path| path.ends_with(".html")).count(), "links lead to every page");
    let ours = "a article aside b dd div dl dt h1 h2 header li nav ol p section small span ul";
    for (path, page) in pages {
        assert!(texts(&page["elements"]).iter().all(|element| ours.split(' ').any(|ours| ours == *element)), "{path}");
        assert_eq!(page["overflows"], false, "{path} is too wide for a phone");
    }
    site
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn the_search_finds_entities_and_then_records() {
    let site = browse(&Tale::new(KIN), "", &["COL", "marries fenna", "nobody"]);
    let wanted = json!([
        {"found": ["Col", "Col is born", "Ada marries Col"], "opened": "Col"},
        {"found": ["Fenna marries Gideon"], "opened": "Years 0 to 9"},
        {"found": [], "opened": null},
    ]);
    assert_eq!(site["searches"], wanted);
    let ada = site["pages"]["Person/1.html"]["text"].as_str().unwrap();
    assert!(
        ["-44 to 7", "Bram together -44 to -20", "Late b. -20", "Ada dies"].iter().all(|it| ada.contains(it)),
        "{ada}"
    );
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn the_search_opens_the_closest_name_and_knows_former_ones() {
    let tale = Tale::new(
        "entity Person {}
        @start event begin {
            create Person $a: 'King Duarte III'
            create Person $b: 'King Duarte I'
            create Person $c: 'Prince Osric'
            create Person $d: 'Tové d’Or'
            set $c.name = 'King Osric'
            record('{$a} mourns {link($d, 'Tove the Wise')}', 5)
        }",
    );
    let site = browse(&tale, "", &["King Duarte I", "Prince Osric", "Tove the Wise", "tove d'or"]);
    let opened = crate::column(&site["searches"], "opened");
    assert_eq!(opened, json!(["King Duarte I", "King Osric", "Tové d’Or", "Tové d’Or"]));
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn the_search_reaches_the_last_page_of_a_long_history() {
    let tale = Tale::new("@start event all { repeat(10100) { record('Rain') }\nrecord('Sun') }");
    let site = browse(&tale, "", &["sun", "rain"]);
    assert_eq!(site["searches"][0]["found"], json!(["Sun"]));
    assert_eq!(list(&site["searches"][1]["found"]).len(), 100);
    assert!(site["pages"]["chronicle/1-21.html"]["text"].as_str().unwrap().contains("Sun"));
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn text_stays_text() {
    let site = browse(&awkward::tale(), "--title </title><i>", &["</script>", "<img", "ake"]);
    for (at, name) in awkward::names().iter().enumerate().filter(|(_, name)| !name.is_empty()) {
        assert_eq!(site["pages"][format!("Person/{}.html", at + 1)]["heading"], *name);
    }
    let opened = crate::column(&site["searches"], "opened");
    assert_eq!(opened, json!(["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "Åke"]));
}

#[test]
#[ignore = "needs Chromium and Node.js"]
fn types_may_be_named_like_the_sites_own_folders() {
    assert_eq!(browse(&Tale::new(CLASHES), "", &["search 1"])["searches"][0]["opened"], "search 1");
}
