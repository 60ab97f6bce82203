//! Where an export goes, and what it leaves alone.

use std::fs;

use crate::{CROWD, FORMATS, KIN, SKERRIES, Tale};

#[test]
fn the_same_seed_gives_the_same_bytes() {
    let tale = Tale::new(SKERRIES);
    for format in FORMATS {
        let [first, again, other] = [1, 1, 2].map(|seed| tale.export(format, &format!("--seed {seed}")).files("out"));
        assert!(first == again && first != other, "{format}");
    }
}

#[test]
fn size_grows_in_line_with_a_crowd() {
    let tale = Tale::new(CROWD);
    for format in FORMATS {
        let size = |size| tale.export(format, &format!("--set size={size}")).files("out").values().flatten().count();
        assert!(size(800) < size(200) * 5, "{format}");
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let tale = Tale::new(KIN);
    tale.write("file", "mine");
    tale.write("folder/mine.md", "mine");
    let before = tale.files("");
    for format in FORMATS {
        let [right, wrong] = if ["vault", "html"].contains(&format) { ["folder", "file"] } else { ["file", "folder"] };
        assert!(tale.ends(1, &format!("--format {format} --out {right}")).contains("--force"));
        assert!(tale.ends(1, &format!("--format {format} --out {wrong} --force")).contains("folder"));
    }
    assert!(tale.ends(1, "--format json --out ./tale.moi --force").contains("the story itself"));
    assert!(tale.files("") == before);
}

#[test]
fn folders_are_made_as_needed_and_an_empty_one_will_do() {
    let tale = Tale::new(KIN);
    fs::create_dir(tale.path("empty")).unwrap();
    for (format, out) in [("html", "empty"), ("html", "a/b/site/"), ("json", "c/d/world.json")] {
        tale.ends(0, &format!("--format {format} --out {out}"));
    }
    assert!(tale.files("empty") == tale.files("a/b/site") && tale.path("c/d/world.json").is_file());
}

#[test]
fn force_removes_only_what_an_export_wrote_and_nobody_edited() {
    let tale = Tale::new(KIN);
    let young = tale.export("vault", "--years 1").files("out");
    tale.export("vault", "");
    let mine = ["plans.md", "Person/My villain.md", ".obsidian/app.json", "Person/Loop.md"];
    mine.iter().for_each(|path| tale.write(&format!("out/{path}"), "mine"));
    let errors = tale.ends(0, "--format vault --out out --years 1 --force");
    assert!(errors.contains("were edited") && errors.ends_with(":\n  Person/Loop.md\n"), "{errors}");
    let mut wanted = young;
    // The list still has the edited note, in case its entity comes back.
    wanted.insert(".moirai-export".into(), tale.read("out/.moirai-export").into());
    wanted.extend(mine.map(|path| (path.into(), "mine".into())));
    assert!(tale.files("out") == wanted && tale.files("").len() == wanted.len() + 1);
}

#[test]
fn force_into_the_storys_own_folder_keeps_the_story() {
    let tale = Tale::new(KIN);
    tale.write("inner/tale.moi", KIN);
    for format in ["vault", "html"] {
        let mut command = tale.moirai(&format!("--format {format} --out . --force"));
        assert!(command.current_dir(tale.path("inner")).output().unwrap().status.success());
    }
    assert!(tale.read("inner/tale.moi") == KIN && tale.path("inner/index.html").exists());
    assert!(!tale.path("inner/Tale.md").exists());
}

#[test]
fn a_list_of_files_that_points_outside_is_harmless() {
    let tale = Tale::new(KIN);
    tale.write("empty", "");
    tale.write("out/.moirai-export", &format!("00000000 ../empty\n00000000 {}\n", tale.path("empty").display()));
    tale.ends(0, "--format html --out out --force");
    assert!(tale.path("empty").exists());
}

#[test]
fn a_database_with_a_journal_is_not_replaced() {
    let tale = Tale::new(KIN);
    tale.export("sqlite", "").write("out-wal", "pages");
    assert!(tale.ends(1, "--format sqlite --out out --force").contains("out-wal"));
}

#[test]
fn one_file_can_go_to_standard_output() {
    let tale = Tale::new(KIN);
    let printed = tale.moirai("--format markdown --out -").output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), tale.export("markdown", "").read("out"));
    for format in ["sqlite", "vault", "html"] {
        assert!(tale.ends(2, &format!("--format {format} --out -")).contains("standard output"));
    }
}

#[test]
fn the_history_up_to_a_fault_is_written() {
    let tale = Tale::new("@frequency(1, EveryXYear, 1) event toll { record('Toll {6 / (3 - #Time.year)}') }");
    let errors = tale.ends(1, "--format markdown --out out");
    assert!(
        errors.contains("ends early") && errors.contains("zero") && tale.read("out").contains("Toll 6."),
        "{errors}"
    );
}

#[test]
fn a_run_that_faults_replaces_no_earlier_export() {
    let tale = Tale::new(
        "param guns = 1
        @display(Ship, 'Fleet', $other.port = $self, '{12 / guns} guns')
        entity Port {}
        entity Ship { prop port: Port }
        @start event all { create Port $p\n create Ship $s { port := $p } }
        @frequency(1, EveryXYear, 1) event toll { record('Toll {6 / (3 - #Time.year)}') }",
    );
    for format in FORMATS {
        let before = tale.export(format, "--years 1").files("");
        let in_a_display = ["vault", "html"].contains(&format).then_some("out --years 2 --set guns=0");
        for arguments in ["out", "new/../out"].into_iter().chain(in_a_display) {
            let errors = tale.ends(1, &format!("--format {format} --force --out {arguments}"));
            assert!(errors.contains("zero") && errors.contains("out is left as it was"), "{errors}");
            assert!(tale.files("") == before, "{format}");
        }
    }
}

#[test]
fn a_wrong_call_writes_nothing() {
    let tale = Tale::new(KIN);
    assert!(tale.ends(2, "--format html --out new/out --entity Nobody").contains("Nobody"));
    assert!(!tale.path("new").exists());
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn links_in_the_folder_are_not_followed() {
        let tale = Tale::new(KIN);
        tale.write("elsewhere/index.html", "mine");
        fs::create_dir(tale.path("out")).unwrap();
        let link = |to, from| std::os::unix::fs::symlink(tale.path(to), tale.path(from)).unwrap();
        link("elsewhere/index.html", "out/index.html");
        link("elsewhere", "out/Person");
        assert!(tale.ends(1, "--format html --out out --force").contains("`Person`"));
        fs::remove_file(tale.path("out/Person")).unwrap();
        tale.ends(0, "--format html --out out --force");
        assert_eq!(tale.files("elsewhere"), [("index.html".into(), "mine".into())].into());
    }

    /// A limit on the size of files stands in for a full disk.
    #[test]
    fn a_failed_write_leaves_the_earlier_export_whole() {
        let tale = Tale::new(CROWD);
        for format in FORMATS {
            let before = tale.export(format, "--set size=3").files("");
            let script = format!("ulimit -f 16; exec \"$0\" export tale.moi --format {format} --out out --force");
            let output = tale.command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_moirai")]).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{format}");
            assert!(String::from_utf8_lossy(&output.stderr).contains("error: cannot write out: "));
            assert!(tale.files("") == before, "{format}");
        }
    }

    #[test]
    fn an_interrupt_leaves_the_earlier_export_whole_and_no_draft() {
        let tale = Tale::new(CROWD);
        let entries = || fs::read_dir(tale.path("")).unwrap().count();
        for format in ["json", "sqlite", "html"] {
            let before = tale.export(format, "--set size=3").files("");
            let mut command = tale.moirai(&format!("--format {format} --out out --force --set size=50000"));
            let mut child = command.stderr(std::process::Stdio::null()).spawn().unwrap();
            while entries() == 2 && child.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            tale.reader("sh", &["-c", &format!("kill -TERM {}", child.id())]);
            assert_eq!(child.wait().unwrap().signal(), Some(15), "{format}");
            assert!(entries() == 2 && tale.files("") == before, "{format}");
        }
    }
}
