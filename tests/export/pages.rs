//! `@summary`, `@title` and `@internal`, and how a page opens without them.

use crate::{FORMATS, KIN, Tale};

const PORTS: &str = "
@title('The {#Realm} Coast')
singleton Time {}
singleton Realm { @secret prop doom: string }
@summary('{$self} is a port of {$self.realm}, with {size} quays')
entity Port {
    prop realm: Realm
    prop size: number
    prop ledger: Abacus
    @internal prop fudge: number
    @internal prop rivals: [Port]
    @secret prop mole: string
}
@internal
entity Abacus { prop port: Port, prop start_year: number, prop end_year: number }
@start
event dawn {
    set #Realm.name = 'Amber'
    set #Realm.doom = 'Mordred'
    create Port $p: 'Ash' { realm := #Realm, size := 2, fudge := 77, mole := 'Mordred' }
    create Abacus $a: 'the beads' { port := $p, start_year := 1, end_year := 9 }
    set $p.ledger = $a
    add($p.rivals, $p)
    record('{$p} counts {$p.fudge} on {$a}', 2)
}
@frequency(1, EveryXYear, 1)
event growth { each Port $p { set $p.size = $p.size + 1 } }
";

const FOR_READERS: [&str; 4] = ["html", "vault", "markdown", "gazetteer"];

#[test]
fn a_page_opens_with_its_summary_as_of_the_last_year() {
    let tale = Tale::new(PORTS);
    let page = tale.export("html", "--years 3").read("out/Port/1.html");
    let lead = r#"<p class="lead">Ash is a port of <a href="../Realm/1.html">Amber</a>, with 5 quays.</p>"#;
    assert!([lead, "counts 77", "<dl>"].map(|it| page.find(it).expect(it)).is_sorted(), "{page}");
    let note = tale.export("vault", "--years 3 --to 1").read("out/Port/Ash.md");
    assert!(note.contains("\n\nAsh is a port of [[Realm/Amber|Amber]], with 3 quays.\n"), "{note}");
    assert!(tale.whole("gazetteer", "--years 3").contains("\n\nAsh is a port of Amber, with 5 quays.\n"));
}

#[test]
fn without_a_summary_a_page_opens_with_kin_and_keeps_properties_for_last() {
    let page = Tale::new(KIN).export("html", "").read("out/Person/1.html");
    assert!(
        ["Partner of <a", "Parent of <a", "Ada dies", "<dl>"].map(|it| page.find(it).expect(it)).is_sorted(),
        "{page}"
    );
}

#[test]
fn the_page_of_a_period_tells_of_its_years() {
    let tale = Tale::new(
        "entity Reign { prop start_year: number, prop end_year: number }
        @start event dawn { create Reign $r: 'Odo' { start_year := 2, end_year := 3 } }
        @frequency(1, EveryXYear, 1) event flood { record('Flood {#Time.year}', 2) }",
    );
    let note = tale.export("vault", "--years 5").read("out/Reign/Odo.md");
    let told =
        "## Turning points\n\n- **2** Flood 2.\n- **3** Flood 3.\n\n## Told in\n\n- [[Chronicle/02 Odo|Odo]] (2–3)\n";
    assert!(note.ends_with(told), "{note}");
}

#[test]
fn the_title_is_the_options_or_the_storys_or_the_files() {
    let tale = Tale::new(PORTS);
    for format in FORMATS {
        assert!(tale.whole(format, "--years 1").contains("The Amber Coast"), "{format}");
        let retitled = tale.whole(format, "--years 1 --title Elsewhere");
        assert!(retitled.contains("Elsewhere") && !retitled.contains("Coast"), "{format}");
    }
    assert_eq!(Tale::new(&PORTS.replace("'The {#Realm} Coast'", "' '")).json("--years 1")["title"], "Tale");
}

#[test]
fn what_is_internal_has_no_page_row_chapter_or_search_result_and_keeps_its_records() {
    let tale = Tale::new(PORTS);
    for format in FOR_READERS {
        for secrets in ["", "--secrets"] {
            let all = tale.whole(format, &format!("--years 3 {secrets}")).to_lowercase();
            assert!(all.contains(" counts 77 on the beads"), "{format}");
            for word in ["abacus", "fudge", "rivals", "port of</h2>", "# the beads", "<h1>the beads"] {
                assert!(!all.contains(word), "{format} has {word}");
            }
        }
    }
    assert!(!tale.whole("dot", "--years 3").contains("Abacus"));
    for format in ["json", "sqlite"] {
        let all = tale.whole(format, "--years 3");
        assert!(all.contains("Abacus") && all.contains("fudge"), "{format}");
    }
}

#[test]
fn a_summary_or_a_title_that_reads_a_secret_gives_way() {
    let more = "
        table Rumour { 'Mordred' if #Realm.doom != null }
        function doom(): string { #Realm.doom }
        entity Lair {}
        function newest(): Lair { var $last = null\n each Lair $l { set $last = $l }\n $last }
        @at(1) @tag('secret') event dig { create Lair $l: 'Mordred' }";
    for leak in
        ["{#Realm.doom}", "{doom()}", "{Rumour}", "{newest()}", "{if count Lair $l > 0 { 'Mordred' } else { '' }}"]
    {
        let tale = Tale::new(&(PORTS.replace("Coast", leak).replace("quays", leak) + more));
        for format in FORMATS {
            let all = tale.whole(format, "--years 3");
            assert!(!all.contains("Mordred") && !all.contains("is a port") && all.contains("Tale"), "{format}: {leak}");
        }
        let all = tale.whole("gazetteer", "--years 3 --secrets");
        assert!(all.contains("# The Amber Mordred\n") && all.contains("with 5 Mordred. (secret)"), "{all}");
    }
}

#[test]
fn a_summary_and_a_title_stay_text() {
    let tale = Tale::new(
        &PORTS.replace("'The {#Realm} Coast'", r"'../<i>\n[[x]]'").replace("'{$self} is", r"'- <i>\n# [[x]]"),
    );
    assert!(!tale.whole("html", "--years 1").contains("<i>"));
    for format in ["vault", "gazetteer"] {
        let all = tale.whole(format, "--years 1");
        assert!(all.contains(r"\- &lt;i\> \# \[\[x\]\] a port") && all.contains(r"# ../&lt;i\> \[\[x\]\]"), "{all}");
    }
}

#[test]
fn a_fault_in_a_summary_or_the_title_is_reported_and_replaces_nothing() {
    let formats = [("quays", &["html", "vault", "gazetteer"][..]), ("Coast", &FORMATS)];
    for (word, format) in formats.iter().flat_map(|&(word, all)| all.iter().map(move |format| (word, format))) {
        let tale = Tale::new(&PORTS.replace(word, "{1 / (#Time.year - 2)}"));
        let before = tale.export(format, "--years 1").files("out");
        let errors = tale.ends(1, &format!("--format {format} --years 2 --out out --force"));
        assert!(errors.contains("left as it was") && tale.files("out") == before, "{format}: {errors}");
        let errors = tale.ends(1, &format!("--format {format} --years 2 --out new"));
        assert!(errors.contains("written without it") && tale.path("new").exists(), "{format}: {errors}");
    }
}

#[test]
fn a_saved_world_reads_by_its_latest_story_and_a_counter_that_is_gone_stays_internal() {
    let tale = Tale::new(PORTS);
    tale.run("--years 2 --save camp.moisave");
    tale.write(
        "next.moi",
        "singleton Realm {}\n@summary('{$self} has silted up') entity Port {}\n@start event dawn {}",
    );
    let arguments = "export camp.moisave --story next.moi --years 1 --format html --out out";
    let output = tale.command(env!("CARGO_BIN_EXE_moirai")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let page = tale.read("out/Port/1.html");
    assert!(page.contains("Ash has silted up.") && page.contains("counts 77") && !page.contains("Fudge"), "{page}");
    assert!(!tale.path("out/Abacus").exists());
}

#[test]
fn a_long_chapter_is_whole_on_its_first_page_for_printing() {
    let tale = Tale::new("@start event all { repeat(1200) { record('Rain') }\nrecord('Sun') }");
    let page = tale.export("html", "--years 1").read("out/chronicle/1.html");
    let (shown, printed) = page.split_once(r#"<ol class="years rest">"#).unwrap();
    assert_eq!([shown, printed].map(|part| part.matches("Rain").count()), [500, 700]);
    assert!(printed.contains("Sun") && !printed.contains(" id="));
}

#[test]
fn players_of_the_shipped_stories_get_no_pages_of_counters() {
    let tale = Tale::new("");
    let story = crate::in_project("stories/realm.moi");
    let arguments = ["export", &story, "--years", "120", "--format", "html", "--out", "out"];
    assert!(tale.command(env!("CARGO_BIN_EXE_moirai")).args(arguments).output().unwrap().status.success());
    for (path, page) in tale.files("out").iter().filter(|(path, _)| path.ends_with(".html")) {
        let page = String::from_utf8_lossy(page);
        assert!(!path.starts_with("Tale/") && !path.starts_with("Holding/") && !page.contains("Fertile"), "{path}");
        let is_entity = path.contains('/') && !path.starts_with("chronicle") && !path.contains(['-', 'x']);
        let lead = page.split_once(r#"</header><p class="lead">"#).and_then(|(_, rest)| rest.split_once("</p>"));
        assert!(!is_entity || lead.is_some_and(|(lead, _)| !lead.contains("unknown")), "{path}: {lead:?}");
    }
}
