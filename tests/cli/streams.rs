//! Pipes, full disks, and the order of the two streams.

use std::process::Stdio;

use crate::{DICE, FIXED, Folder, Ran, Running, at_start};

const FOR_EVER: &str = "--years 1000000000000";

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    for format in ["text", "jsonl", "csv"] {
        let folder = Folder::of(DICE);
        let mut command = folder.command(&format!("run tale.moi {FOR_EVER} --stats --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        Ran::from(child.wait_with_output().unwrap()).clean();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_exits_with_1() {
    use std::fs::File;
    let folder = Folder::of(FIXED);
    folder.write("grammar.json", r#"{"origin": "a"}"#);
    folder.write("names.moi", "table Name { 'Ada' }");
    for arguments in [
        "run tale.moi",
        "run tale.moi --watch",
        "run tale.moi --format jsonl",
        "run tale.moi --format csv",
        "check tale.moi --explain",
        "check tale.moi --format json",
        "import-tracery grammar.json",
        "words names.moi Name",
        "fmt -",
        "new -",
        "completions bash",
        "--help",
    ] {
        let (input, full) = (File::open(folder.path("tale.moi")).unwrap(), File::create("/dev/full").unwrap());
        let output = folder.command(arguments).stdin(input).stdout(full).output().unwrap();
        Ran::from(output).refuses(1, &["cannot write to standard output: no space left"]);
    }
}

#[test]
fn records_come_out_while_the_run_goes_on() {
    for format in ["text", "jsonl", "csv"] {
        let folder = Folder::of(FIXED);
        Running::start(folder.command(&format!("run tale.moi {FOR_EVER} --format {format}"))).wait_for("It rains");
    }
}

#[test]
fn debug_lines_and_faults_come_after_the_records_before_them() {
    let folder = Folder::of(at_start("record('one')\ndebug('two')\nrecord('three')\nassert(#Time.year = 1)"));
    assert_eq!(Running::start(folder.command("run tale.moi")).wait_for("error"), ["0: one", "two", "0: three"]);
}
