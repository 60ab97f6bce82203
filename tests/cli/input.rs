//! Files as people save them, and files that cannot be read.

use crate::{FIXED, FIXED_HISTORY, Folder, saved_forms};

#[test]
fn every_way_of_saving_a_story_gives_the_same_history() {
    let story = FIXED.replace("Bram", "Bråm𝔸");
    let spaced =
        story.replace("    ", "\u{a0}\u{a0}").replace(" = ", "\u{a0}=\u{202f}").replace("event ", "event\u{a0}");
    for bytes in saved_forms(&story).into_iter().chain([spaced.into_bytes()]) {
        let wanted = FIXED_HISTORY.replace("Bram", "Bråm𝔸");
        assert_eq!(Folder::of(&bytes).moirai("run tale.moi").clean(), wanted);
        assert_eq!(Folder::new().piping(bytes, "run -").clean(), wanted);
    }
}

#[test]
fn every_command_explains_a_file_that_it_cannot_read() {
    let folder = Folder::of(b"table Drink {\n  'caf\xe9'\n}");
    folder.write("shelf/empty", "");
    for command in ["run @", "check @", "fmt @", "words @ Drink", "import-tracery @"] {
        let with = |path| folder.moirai(&command.replace('@', path));
        with("gone.moi").refuses(1, &["error: cannot read gone.moi: "]);
        with("shelf").refuses(1, &["error: cannot read shelf: "]);
        with("tale.moi").refuses(1, &["tale.moi:2:7", "not UTF-8"]);
        with("tale.moi --max-source 10").refuses(1, &["tale.moi", "10 B", "--max-source"]);
    }
}

#[test]
fn an_error_names_its_file_and_has_no_colour_in_a_pipe() {
    let ran = Folder::new().piping("event e {\n  pick Ghost $g\n}", "run -").says(1, &["<stdin>:2:8", "Ghost"]);
    assert!(ran.out.is_empty() && !ran.err.contains('\u{1b}'));
}

#[test]
fn an_empty_story_has_an_empty_history() {
    assert_eq!(Folder::of("").moirai("run tale.moi").clean(), "");
}

#[cfg(unix)]
#[test]
fn an_endless_input_is_refused() {
    let folder = Folder::new();
    folder.moirai("run /dev/zero --max-source 1MiB").refuses(1, &["1.0 MiB", "--max-source"]);
    let mut command = folder.command("run - --max-source 1MiB");
    let output = command.stdin(std::fs::File::open("/dev/zero").unwrap()).output().unwrap();
    crate::Ran::from(output).refuses(1, &["<stdin>", "--max-source"]);
}

#[test]
fn a_story_named_without_its_extension_is_suggested() {
    Folder::of(FIXED).moirai("run tale").refuses(1, &["cannot read tale", "did you mean tale.moi?"]);
}
