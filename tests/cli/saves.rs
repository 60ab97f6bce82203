//! `run --save`, and a save in place of a story.

use super::*;

const TALE: &str = "\
import 'parts/names.moi'
param realm = 'Mercia'
entity Person { prop fame: number }
@frequency(1, EveryXYear, 1)
event birth {
    create Person $p: '{Name} {#Time.year}' { fame := random(1000) }
    record('{$p} of {realm} has fame {$p.fame}')
}
/// For the players.
event praise($p: Person) {
    set $p.fame = 5000 / $p.fame
    record('{$p} is praised')
}
/// For `words`.
table Cry { 'For {$p}!' }
";
const WORLD: &str = "--seed dragon --set realm=Elmet --call 4:~praise(Person:2)";

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

/// A folder with `tale.moi`, and `ten.moisave` of its first ten years.
fn saved() -> Folder {
    let folder = Folder::of(TALE);
    folder.write("parts/names.moi", "table Name { 'Ada', 'Bram', 'Cole' }");
    folder.moirai(&format!("run tale.moi {WORLD} --years 10 --save ten.moisave")).clean();
    folder
}

#[test]
fn every_command_gives_for_a_save_what_it_gave_for_the_story_that_is_gone() {
    let folder = saved();
    let commands = [
        "run # --format jsonl",
        "run # --entity Person:2",
        "query # each~Person~$p",
        "query # Person:2.fame --at 3",
        "show # Person:2",
        "why # Person:2.fame",
        "words # Cry --with p=Person:9",
        "words # Name -n 9",
        "export # --format json --out - --title T",
    ];
    let outputs = |world: &str| commands.map(|command| folder.moirai(&command.replace('#', world)).clean());
    let wanted = [10, 15].map(|years| outputs(&format!("tale.moi {WORLD} --years {years}")));
    folder.write("tale.moi", "broken");
    fs::remove_dir_all(folder.path("parts")).unwrap();
    assert_eq!([outputs("ten.moisave"), outputs("ten.moisave --years 5")], wanted);
    assert_eq!(folder.piping(bytes(&folder, "ten.moisave"), "run - --format jsonl").clean(), wanted[0][0]);
    assert_eq!(folder.moirai("check ten.moisave").clean(), "");
    folder.moirai("fmt ten.moisave").refuses(1, &["is a save"]);
}

#[test]
fn a_save_is_run_on_with_calls_and_saved_again() {
    let folder = saved();
    let more = "--call 10:~praise(Person:3) --call 12:~praise(Person:11)";
    folder.moirai(&format!("run ten.moisave {more} --years 5 --save ten.moisave")).clean();
    folder.moirai(&format!("run tale.moi {WORLD} {more} --years 15 --save whole.moisave --quiet")).clean();
    assert_eq!(bytes(&folder, "ten.moisave"), bytes(&folder, "whole.moisave"));
}

#[test]
fn no_call_is_made_in_the_past_of_a_save() {
    let folder = saved();
    folder
        .moirai("run ten.moisave -q --call 9:~praise(Person:1)")
        .refuses(2, &["in the past of the save", "date it 10 or"]);
}

#[test]
fn a_call_that_a_save_cannot_make_is_told_the_option_that_it_needs() {
    let folder = saved();
    folder.moirai("run ten.moisave -q --call 12:~praise(Person:1)").refuses(2, &["`--years 2` to reach 12"]);
    folder.moirai("run ten.moisave -q --call 12:~praise(Person:1) --years 2").clean();
    folder.moirai("run ten.moisave -q --call 10:~slay(Person:1)").refuses(2, &["no event `slay`", "`--story`"]);
}

#[test]
fn a_spoilt_save_is_named_as_such() {
    let folder = saved();
    let whole = bytes(&folder, "ten.moisave");
    for (bytes, phrase) in [
        (whole[..whole.len() / 2].to_owned(), "is cut short"),
        (vec![], "is cut short"),
        ([&whole[..whole.len() - 1], &[!whole[whole.len() - 1]]].concat(), "is damaged"),
        ([b"moirai-save 3", &whole[13..]].concat(), "from a newer Moirai"),
    ] {
        folder.write("bad.moisave", bytes);
        folder.moirai("run bad.moisave").refuses(1, &["bad.moisave", phrase]);
    }
}

#[test]
fn saving_destroys_nothing() {
    let folder = saved();
    let before = bytes(&folder, "ten.moisave");
    folder.moirai("run tale.moi -q --save ten.moisave").refuses(1, &["exists already", "--force"]);
    folder.moirai("run ten.moisave -q --rewind 9 --save ten.moisave").refuses(1, &["exists already", "--force"]);
    folder.moirai("run tale.moi --save parts/names.moi --force").refuses(1, &["the story itself"]);
    folder.moirai("run tale.moi --save nowhere/x").refuses(1, &["cannot write nowhere/x"]);
    folder.moirai("run tale.moi --save -").refuses(2, &["standard output"]);
    folder.write("faulty.moi", at_start("assert(false)"));
    folder.moirai("run faulty.moi --save ten.moisave --force").refuses(1, &["assert", "ten.moisave is not written"]);
    assert_eq!(bytes(&folder, "ten.moisave"), before);
    assert_eq!(folder.names(), ["faulty.moi", "parts", "tale.moi", "ten.moisave"]);
}

#[test]
fn the_save_is_written_even_if_no_one_reads_the_history() {
    let (folder, (reader, writer)) = (Folder::of(DICE), std::io::pipe().unwrap());
    drop(reader);
    assert!(folder.command("run tale.moi --years 20000 --save s").stdout(writer).status().unwrap().success());
    assert_eq!(folder.moirai("query s #Time.year").clean(), "20000\n");
}

#[test]
fn the_export_of_a_save_is_named_for_its_story() {
    let folder = Folder::of(crate::FIXED);
    folder.moirai("run tale.moi --save tuesday.moisave").clean();
    assert!(folder.moirai("export tuesday.moisave --format markdown --out -").clean().starts_with("# Tale\n"));
}

#[test]
fn a_resumed_world_keeps_its_land_under_any_seed_and_takes_no_other() {
    let folder = Folder::of("@map(200)\nentity Land {}\nentity Isle {}\n@start\nevent first { create Isle $i }\n");
    folder.moirai("run tale.moi --seed 1 --years 5 --save w.moisave");
    let map = |arguments: &str| folder.moirai(&format!("export {arguments} --format geojson --out -")).out;
    let first = map("tale.moi --seed 1");
    assert!(first.contains("Land:200") && first != map("tale.moi --seed 2"));
    assert!(first == map("w.moisave --years 5") && first == map("w.moisave --years 5 --seed 2 --story tale.moi"));

    folder.write("larger.moi", folder.read("tale.moi").replace("200", "300"));
    folder.moirai("run w.moisave --story larger.moi").refuses(1, &["@map(200)"]);
    folder.write("plain.moi", folder.read("tale.moi").replace("@map(200)", ""));
    folder.moirai("run plain.moi --save plain.moisave");
    folder.write("late.moi", folder.read("plain.moi").replace("entity Isle", "@map(200)\nentity Isle"));
    folder.moirai("run plain.moisave --story late.moi").says(1, &["late-map"]);
}

#[test]
fn a_campaign_on_the_flagship_keeps_its_past_through_five_edits() {
    let folder = Folder::of("");
    folder.moirai("new realm --example flagship");
    let mut past = folder.moirai("run realm.moi --years 40 --save camp.moisave").clean();
    let first = past.clone();
    let additions = [
        "@frequency(1, EveryXYear, 2) event comet { record('A comet is seen') }",
        "/// For the players.\nevent honour($p: Person) { record('{$p} is honoured by strangers') }",
        "entity Inn { prop town: Town }\n@start event inns { each Town $t { create Inn $i { town := $t } } }",
        "@frequency(1, EveryXYear, 1) event brawl { pick Inn $i\nrecord('A brawl at {$i.town}') }",
        "trigger mourning { when Person $p: (not alive, $old.alive)\nrecord('{$p} is mourned') }",
    ];
    for (addition, session) in additions.iter().zip(0..) {
        folder.write("realm.moi", folder.read("realm.moi") + addition + "\n");
        assert!(folder.moirai("check realm.moi --against camp.moisave").clean().contains("is new"));
        let call = if session == 1 { "--call 751:~honour(Person:1)" } else { "" };
        let now =
            folder.moirai(&format!("run camp.moisave --story realm.moi {call} --years 10 --save camp.moisave")).clean();
        assert!(now.starts_with(&past) && now.len() > past.len());
        past = now;
    }
    assert!(
        ["comet", "honoured by strangers", "A brawl", "is mourned"]
            .iter()
            .all(|words| past[first.len()..].contains(words))
    );
    assert_eq!(folder.moirai("run camp.moisave --rewind 740").clean(), first);
    let [other, same] = ["otter", "42"]
        .map(|seed| folder.moirai(&format!("run camp.moisave --rewind 740 --seed {seed} --years 30")).clean());
    assert!(other.starts_with(&first) && other != same);
    for command in ["show # Person:1", "why # 5", "query # each~Town~$t"] {
        let [then, now] = ["--rewind 720", "--at 720"]
            .map(|when| folder.moirai(&command.replace('#', &format!("camp.moisave {when}"))).clean());
        assert_eq!(now.replace(" (until 740)", ""), then);
    }
    for format in ["json", "sqlite", "gedcom", "markdown", "vault", "html"] {
        folder.moirai(&format!("export camp.moisave --format {format} --out out.{format}")).says(0, &["Left out"]);
    }
}

#[test]
fn a_sweep_of_a_save_runs_its_futures() {
    let folder = saved();
    let swept = folder.moirai("sweep ten.moisave --seeds 1..3 --years 2 --format csv --measure old=Person:9.fame --measure new=Person:12.fame").clean();
    let rows = Vec::from_iter(swept.lines().skip(1).map(|row| Vec::from_iter(row.split(','))));
    let old = folder.moirai("query ten.moisave Person:9.fame").clean();
    assert!(rows.iter().all(|row| row[1] == "13" && row[2] == old.trim()) && rows[0][3] != rows[1][3], "{swept}");
}

#[test]
fn amend_changes_a_save_in_place_or_not_at_all() {
    let folder = saved();
    let before = bytes(&folder, "ten.moisave");
    folder.moirai("amend ten.moisave --rename Person:1 Kit --hide 99").refuses(2, &["there is no record 99"]);
    folder.moirai("amend ten.moisave --reword first x").refuses(2, &["a record's id"]);
    folder.moirai("amend tale.moi --hide 1").refuses(2, &["needs a save"]);
    assert_eq!(bytes(&folder, "ten.moisave"), before);
    folder
        .moirai("amend ten.moisave --rename Person:1 Kit --replace has~fame is~worth --hide 2 --reword 3 Nothing")
        .clean();
    let told = folder.moirai("run ten.moisave --no-secrets --to 3").clean();
    assert!(
        told.starts_with("1: Kit of Elmet is worth ") && told.ends_with("\n3: Nothing\n") && told.lines().count() == 2,
        "{told}"
    );
}

#[test]
fn a_revealed_record_gives_players_its_words_and_no_page_of_a_secret_type() {
    let folder =
        Folder::of("@secret entity Cult {}\n@start event plot { create Cult $c: 'The Eye'\nrecord('{$c} wakes') }");
    folder.moirai("run tale.moi --save s").clean();
    folder.moirai("amend s --reveal 1").clean();
    for command in
        ["run s --no-secrets --format jsonl", "export s --format json --out -", "export s --format markdown --out -"]
    {
        let told = folder.moirai(command).says(0, &[]).out;
        assert!(told.contains("The Eye wakes") && !told.contains("Cult"), "{told}");
    }
    for format in ["sqlite", "vault", "html"] {
        folder.moirai(&format!("export s --format {format} --out {format}")).says(0, &["1 type"]);
    }
}

#[test]
fn the_options_of_a_save_need_one_and_a_refused_edit_changes_nothing() {
    let folder = saved();
    let before = bytes(&folder, "ten.moisave");
    folder.moirai("run tale.moi --rewind 3").refuses(2, &["--rewind needs a save"]);
    folder.moirai("check tale.moi --against tale.moi").refuses(2, &["--against needs a save"]);
    folder.moirai("run ten.moisave --rewind 11").refuses(2, &["no year 11"]);
    folder.write("tale.moi", TALE.replace("fame: number", "fame: percentage").replace("5000 / $p.fame", "5%"));
    folder.moirai("run ten.moisave --story tale.moi --save ten.moisave").refuses(1, &["lossy-type", "Person.fame"]);
    assert_eq!(bytes(&folder, "ten.moisave"), before);
}
