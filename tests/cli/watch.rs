//! `run --watch`, with real saves.

use std::fs;

use crate::{Folder, Running, at_start};

fn saying(words: &str) -> String {
    at_start(&format!("record('{words}')"))
}

/// Waits for a run that prints the phrase, and for its end.
#[track_caller]
fn shows(running: &Running, phrase: &str) {
    running.wait_for(phrase);
    running.wait_for("Watching");
}

#[test]
fn it_runs_again_on_each_kind_of_save_and_outlives_errors() {
    let folder = Folder::of(saying("first"));
    let running = Running::start(folder.command("run tale.moi --watch"));
    shows(&running, "0: first");
    folder.write("tale.moi", saying("in place"));
    shows(&running, "0: in place");
    for words in ["renamed over", "and again"] {
        folder.write("draft", saying(words));
        fs::rename(folder.path("draft"), folder.path("tale.moi")).unwrap();
        shows(&running, words);
    }
    folder.write("tale.moi", saying("{Ghost}"));
    shows(&running, "error");
    fs::remove_file(folder.path("tale.moi")).unwrap();
    shows(&running, "cannot read");
    folder.write("tale.moi", saying("back"));
    shows(&running, "0: back");
}

#[test]
fn it_follows_imports_even_before_they_exist() {
    let folder = Folder::of("import 'parts/a.moi'");
    let running = Running::start(folder.command("run tale.moi --watch"));
    shows(&running, "cannot import");
    folder.write("parts/a.moi", saying("made"));
    shows(&running, "0: made");
    folder.write("parts/a.moi", saying("edited"));
    shows(&running, "0: edited");
}

#[cfg(unix)]
#[test]
fn it_follows_a_link_to_the_file_that_is_edited() {
    let folder = Folder::new();
    folder.write("real/tale.moi", saying("first"));
    std::os::unix::fs::symlink("real/tale.moi", folder.path("link.moi")).unwrap();
    let running = Running::start(folder.command("run link.moi --watch"));
    shows(&running, "0: first");
    folder.write("real/tale.moi", saying("second"));
    shows(&running, "0: second");
}

#[cfg(unix)]
#[test]
fn it_goes_on_when_a_folder_or_a_link_on_the_way_is_replaced() {
    let folder = Folder::of("import 'lib/parts/a.moi'");
    folder.write("lib/parts/a.moi", saying("first"));
    let running = Running::start(folder.command("run tale.moi --watch"));
    shows(&running, "0: first");
    let rename = |from: &str, to: &str| fs::rename(folder.path(from), folder.path(to)).unwrap();
    let link = |to: &str| std::os::unix::fs::symlink(to, folder.path("link")).unwrap();
    let ways: [&dyn Fn(); 5] = [
        &|| [("lib/parts", "old"), ("0/parts", "lib/parts")].into_iter().for_each(|(from, to)| rename(from, to)),
        &|| [("lib", "older"), ("1", "lib")].into_iter().for_each(|(from, to)| rename(from, to)),
        &|| _ = (fs::remove_dir_all(folder.path("lib")), rename("2", "lib")),
        &|| _ = (link("3"), rename("lib", "oldest"), rename("link", "lib")),
        &|| _ = (link("4"), rename("link", "lib")),
    ];
    for (at, replace) in ways.iter().enumerate() {
        folder.write(&format!("{at}/parts/a.moi"), saying(&format!("replaced {at}")));
        replace();
        shows(&running, &format!("0: replaced {at}"));
        folder.write("lib/parts/a.moi", saying(&format!("edited {at}")));
        shows(&running, &format!("0: edited {at}"));
    }
}

#[test]
fn a_save_cuts_a_long_run_short() {
    let folder = Folder::of(saying("first"));
    let running = Running::start(folder.command("run tale.moi --watch --years 1000000000000000"));
    running.wait_for("0: first");
    folder.write("tale.moi", saying("second"));
    running.wait_for("0: second");
}

#[cfg(target_os = "linux")]
#[test]
fn other_files_and_its_own_reading_start_no_run() {
    let folder = Folder::of(saying("first"));
    let running = Running::start(folder.command("run tale.moi --watch"));
    shows(&running, "0: first");
    folder.write("notes.txt", "nothing");
    assert!(running.lines.recv_timeout(std::time::Duration::from_millis(300)).is_err());
}

#[test]
fn it_needs_a_file() {
    Folder::new().moirai("run - --watch").refuses(2, &["--watch needs a file"]);
    Folder::new().moirai("run gone.moi --watch").refuses(1, &["cannot read gone.moi"]);
}
