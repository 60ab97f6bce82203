//! No command leaves a draft behind, or writes its output over a story.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::{FIXED, Folder, Ran};

/// `$0` is the binary.
fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(folder.path("")).args(["-c", script, env!("CARGO_BIN_EXE_moirai")]);
    command
}

#[test]
fn no_output_replaces_a_story_by_any_path() {
    let folder = Folder::of(format!("import 'parts/words.txt'\n{FIXED}"));
    let others = ["parts/words.txt", "other.moi", "old.SG", "plain"];
    others.iter().for_each(|name| folder.write(name, "// mine"));
    for (to, link) in [("other.moi", "soft"), ("plain", "soft.moi"), ("parts", "alias")] {
        symlink(to, folder.path(link)).unwrap();
    }
    fs::hard_link(folder.path("parts/words.txt"), folder.path("hard")).unwrap();
    folder.moirai("run tale.moi -q --save world").clean();
    for path in ["other.moi", "old.SG", "soft", "soft.moi", "hard", "alias/words.txt", "parts/../tale.moi"] {
        for command in ["run tale.moi --save", "run world --save", "export tale.moi --format json --out"] {
            for force in ["", "--force"] {
                folder.moirai(&format!("{command} {path} {force}")).refuses(1, &["story", "never replaced"]);
            }
        }
    }
    folder.moirai("export tale.moi --format sqlite --out new/../other.moi --force").refuses(1, &["never replaced"]);
    folder.moirai("export world --format dot --out world --force").refuses(1, &["never replaced"]);
    Ran::from(shell(&folder, "\"$0\" run - --save plain --force < plain").output().unwrap()).refuses(1, &["never"]);
    assert_eq!(others.map(|name| folder.read(name)), ["// mine"; 4]);
    folder.moirai("run world -q --save world --force").clean();
}

#[test]
fn a_limit_on_file_size_is_an_error_that_leaves_all_as_it_was() {
    let story = format!("{}param   a=1\n", "// A line of some length\n".repeat(400));
    let folder = Folder::of(&story);
    folder.write("old.moisave", "old");
    folder.write("mine/notes", "");
    for command in [
        "fmt tale.moi",
        "new tale --force",
        "new realm --example flagship",
        "new mine --example flagship --force",
        "run tale.moi --save old.moisave --force",
    ] {
        let output = shell(&folder, &format!("ulimit -f 0; exec \"$0\" {command}")).output().unwrap();
        Ran::from(output).refuses(1, &["error: cannot write ", "file too large"]);
        assert_eq!(folder.names(), ["mine", "old.moisave", "tale.moi"], "{command}");
        assert_eq!(fs::read_dir(folder.path("mine")).unwrap().count(), 1);
        assert!(folder.read("tale.moi") == story && folder.read("old.moisave") == "old");
    }
}

/// Gives how an export ends that gets the signal while it has a draft.
fn signalled(folder: &Folder, prelude: &str, format: &str, signal: &str) -> std::process::Output {
    let script = format!("ulimit -c 0; {prelude} exec \"$0\" export tale.moi --format {format} --out out");
    let mut child = shell(folder, &script).stderr(Stdio::piped()).spawn().unwrap();
    while folder.names().len() == 1 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(shell(folder, &format!("kill -{signal} {}", child.id())).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[test]
fn a_signal_leaves_no_draft_and_one_that_is_ignored_changes_nothing() {
    let folder = Folder::of("entity Person {}\n@start event all { repeat(50000) { create Person $p } }");
    for (format, signal) in [("json", "HUP"), ("vault", "HUP"), ("sqlite", "USR1"), ("html", "XCPU")] {
        let output = signalled(&folder, "", format, signal);
        assert!(output.status.signal().is_some() && folder.names() == ["tale.moi"], "{format}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("error: stopped by SIG{signal}")));
    }
    assert!(signalled(&folder, "trap '' HUP;", "json", "HUP").status.success());
    assert_eq!(folder.names(), ["out", "tale.moi"]);
}
