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
    let sweep = |world: &str| folder.moirai(&format!("sweep {world} --seeds 1..3 --measure f=Person:2.fame")).clean();
    let wanted = [10, 15].map(|years| outputs(&format!("tale.moi {WORLD} --years {years}")));
    let swept = sweep("tale.moi --set realm=Elmet");
    folder.write("tale.moi", "broken");
    fs::remove_dir_all(folder.path("parts")).unwrap();
    assert_eq!([outputs("ten.moisave"), outputs("ten.moisave --years 5")], wanted);
    assert_eq!(sweep("ten.moisave"), swept);
    assert_eq!(folder.piping(folder.read("ten.moisave"), "run - --format jsonl").clean(), wanted[0][0]);
    assert_eq!(folder.moirai("check ten.moisave").clean(), "");
    folder.moirai("fmt ten.moisave").refuses(1, &["is a save"]);
}

#[test]
fn a_save_is_run_on_with_calls_and_saved_again() {
    let folder = saved();
    let more = "--call 10:~praise(Person:3) --call 12:~praise(Person:11)";
    folder.moirai(&format!("run ten.moisave {more} --years 5 --save ten.moisave --force")).clean();
    folder.moirai(&format!("run tale.moi {WORLD} {more} --years 15 --save whole.moisave --quiet")).clean();
    assert_eq!(folder.read("ten.moisave"), folder.read("whole.moisave"));
}

#[test]
fn the_seed_the_params_and_the_past_of_a_save_are_fixed() {
    let folder = saved();
    folder.moirai("run ten.moisave --seed 1").refuses(2, &["a save has its own seed"]);
    folder.moirai("run ten.moisave --set realm=Kent").refuses(2, &["params cannot be changed"]);
    folder.moirai("run ten.moisave -q --call 9:~praise(Person:1)").refuses(2, &["in the past of the save"]);
}

#[test]
fn a_spoilt_save_is_named_as_such() {
    let folder = saved();
    let whole = folder.read("ten.moisave");
    for (bytes, phrase) in [
        (whole[..whole.len() / 2].to_owned(), "is cut short"),
        (String::new(), "is cut short"),
        (whole.replace("Elmet", "Elmer"), "is damaged"),
        (whole.replace("moirai-save 1", "moirai-save 2"), "from a newer Moirai"),
    ] {
        folder.write("bad.moisave", bytes);
        folder.moirai("run bad.moisave").refuses(1, &["bad.moisave", phrase]);
    }
}

#[test]
fn saving_destroys_nothing() {
    let folder = saved();
    let before = folder.read("ten.moisave");
    folder.moirai("run tale.moi --save ten.moisave").refuses(1, &["exists already; --force"]);
    folder.moirai("run tale.moi --save parts/names.moi --force").refuses(1, &["the story itself"]);
    folder.moirai("run tale.moi --save nowhere/x").refuses(1, &["cannot write nowhere/x"]);
    folder.moirai("run tale.moi --save -").refuses(2, &["standard output"]);
    folder.write("faulty.moi", at_start("assert(false)"));
    folder.moirai("run faulty.moi --save ten.moisave --force").refuses(1, &["assert", "ten.moisave is not written"]);
    assert_eq!(folder.read("ten.moisave"), before);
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
