//! `fmt`, and what it does to files.

use crate::Folder;

const UNTIDY: &str = "event dawn(){ record 'The sun rises' // again\n}";
const TIDY: &str = "event dawn {\n    record('The sun rises') // again\n}\n";

#[test]
fn it_formats_in_place_and_leaves_a_broken_story_alone() {
    let folder = Folder::of(UNTIDY);
    folder.write("broken.moi", "event  dawn {");
    folder.moirai("fmt broken.moi tale.moi").refuses(1, &["broken.moi:1:"]);
    assert_eq!([folder.read("broken.moi"), folder.read("tale.moi")], ["event  dawn {", TIDY]);
    assert_eq!(folder.names(), ["broken.moi", "tale.moi"]);
}

#[test]
fn check_only_tells() {
    let folder = Folder::of(UNTIDY);
    folder.moirai("fmt --check tale.moi").refuses(1, &["tale.moi is not formatted"]);
    assert_eq!(folder.read("tale.moi"), UNTIDY);
    assert_eq!(folder.piping(TIDY, "fmt --check -").clean(), "");
}

#[test]
fn a_dash_writes_to_standard_output() {
    assert_eq!([UNTIDY, TIDY].map(|story| Folder::new().piping(story, "fmt -").clean()), [TIDY, TIDY]);
    Folder::new().piping("event {", "fmt -").refuses(1, &["<stdin>:1:"]);
}

#[test]
fn windows_line_ends_are_kept() {
    let crlf = |text: &str| format!("/* a\n b */\n{text}").replace('\n', "\r\n");
    let folder = Folder::of(crlf(UNTIDY));
    folder.moirai("fmt tale.moi").clean();
    assert_eq!(folder.read("tale.moi"), crlf(TIDY));
    folder.moirai("fmt --check tale.moi").clean();
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    use super::*;

    #[test]
    fn links_and_permissions_are_kept() {
        let folder = Folder::of(UNTIDY);
        fs::set_permissions(folder.path("tale.moi"), Permissions::from_mode(0o640)).unwrap();
        symlink("tale.moi", folder.path("link.moi")).unwrap();
        folder.moirai("fmt link.moi").clean();
        assert!(folder.path("link.moi").is_symlink());
        let mode = folder.path("tale.moi").metadata().unwrap().mode();
        assert_eq!((&*folder.read("tale.moi"), mode & 0o777), (TIDY, 0o640));
    }

    #[test]
    fn a_read_only_story_is_refused_unless_it_needs_no_change() {
        for (story, code, phrases) in [(UNTIDY, 1, &["read-only"][..]), (TIDY, 0, &[])] {
            let folder = Folder::of(story);
            fs::set_permissions(folder.path("tale.moi"), Permissions::from_mode(0o444)).unwrap();
            folder.moirai("fmt tale.moi").refuses(code, phrases);
            assert_eq!(folder.read("tale.moi"), story);
        }
    }

    #[test]
    fn a_write_that_fails_half_way_leaves_the_story_as_it_was() {
        let story = format!("// {}\n{UNTIDY}", "x".repeat(5000));
        let folder = Folder::of(&story);
        let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" fmt tale.moi"#;
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_moirai")]).current_dir(folder.path("")).output();
        crate::Ran::from(output.unwrap()).refuses(1, &["cannot write tale.moi"]);
        assert_eq!((folder.read("tale.moi"), folder.names()), (story, vec!["tale.moi".to_owned()]));
    }
}
