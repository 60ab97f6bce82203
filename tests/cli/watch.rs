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
