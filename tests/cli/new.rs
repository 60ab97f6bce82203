//! `new`.

use crate::Folder;
use crate::stories::{moirai as in_repository, stories_in};

#[test]
fn the_new_story_is_tidy_and_runs_without_a_warning() {
    let folder = Folder::new();
    folder.moirai("new tale").refuses(0, &["Wrote tale.moi"]);
    folder.moirai("fmt --check tale.moi").clean();
    let history = folder.moirai("run tale.moi --set village=Overcombe").clean();
    assert!(history.starts_with("1200: Overcombe is founded\n") && !history.contains("unknown"));
    assert!([" comes to ", " marries ", " aged ", " mourns "].iter().all(|words| history.contains(words)));
    assert_eq!(folder.moirai("new -").clean(), folder.read("tale.moi"));
}

#[test]
fn the_extension_is_added_where_it_is_missing() {
    let folder = Folder::new();
    for name in ["a.moi", "b.sg", "c.v2"] {
        folder.moirai(&format!("new {name}")).says(0, &[]);
    }
    assert_eq!(folder.names(), ["a.moi", "b.sg", "c.v2.moi"]);
}

#[test]
fn nothing_is_overwritten_without_force() {
    let folder = Folder::of("mine");
    folder.moirai("new tale").refuses(1, &["tale.moi exists", "--force"]);
    assert_eq!((&*folder.read("tale.moi"), folder.names().len()), ("mine", 1));
    folder.moirai("new tale --force").says(0, &[]);
    assert!(folder.read("tale.moi").contains("@start"));
}

#[test]
fn a_place_that_cannot_be_written_is_explained() {
    Folder::new().moirai("new gone/tale").refuses(1, &["cannot write gone/tale.moi"]);
    Folder::new().moirai("new shelf/").refuses(2, &["give the story a name"]);
}

#[test]
fn every_story_that_comes_with_moirai_can_be_copied_and_gives_the_same_history() {
    let stories = stories_in("stories");
    let named = stories.iter().map(|story| (&story["stories/".len()..story.len() - ".moi".len()], &**story));
    for (name, story) in named.chain([("flagship", "stories/realm.moi")]) {
        let (folder, history) = (Folder::new(), in_repository(&format!("run {story} --format jsonl")).clean());
        let next = if history.is_empty() { "moirai words" } else { "moirai run" };
        folder.moirai(&format!("new copy --example {name}")).refuses(0, &["Wrote copy.moi", next]);
        folder.moirai("fmt --check copy.moi").clean();
        assert_eq!(folder.moirai("run copy.moi --format jsonl").clean(), history, "{name}");
        let whole = folder.moirai(&format!("new - --example {name}"));
        if name == "oss" {
            whole.refuses(2, &["has data files"]);
            continue;
        }
        let whole = whole.clean();
        assert_eq!(Folder::new().piping(whole, "run - --format jsonl").clean(), history, "{name}");
    }
}

#[test]
fn an_unknown_example_lists_the_known_ones() {
    let folder = Folder::new();
    folder.moirai("new tale --example dragons").refuses(2, &["dragons", "flagship", "inn", "skerries"]);
    assert!(folder.names().is_empty());
}

#[cfg(unix)]
#[test]
fn the_imports_work_under_any_name() {
    let names = [
        ("shelf/my realm.sg", "shelf/my realm.sg", "shelf/my realm"),
        (r#"Ada's {"Ærø"} \n $1"#, r#"Ada's {"Ærø"} \n $1.moi"#, r#"Ada's {"Ærø"} \n $1"#),
        ("no\u{a0}break\r\n", "no\u{a0}break\r\n.moi", "no_break__"),
        ("...moi", "...moi", "__"),
    ];
    for (name, story, parts) in names {
        let folder = Folder::new();
        folder.write("shelf/other", "");
        let moirai = |arguments, name| crate::Ran::from(folder.command(arguments).arg(name).output().unwrap());
        moirai("new --example flagship", name).says(0, &[]);
        moirai("check", story).clean();
        assert!(folder.path(parts).join("wars.moi").is_file(), "{name}");
    }
}

#[test]
fn a_story_in_parts_overwrites_nothing_without_force() {
    for (mine, top) in [("tale.moi", "tale.moi"), ("tale/wars.moi", "tale")] {
        let folder = Folder::new();
        folder.write(mine, "mine");
        folder.moirai("new tale --example flagship").refuses(1, &[&format!("{top} exists"), "--force"]);
        assert!(folder.read(mine) == "mine" && folder.names() == [top]);
        folder.write("tale/notes.txt", "mine too");
        folder.moirai("new tale --example flagship --force").says(0, &["parts in tale"]);
        folder.moirai("check tale.moi").clean();
        assert_eq!(folder.read("tale/notes.txt"), "mine too");
    }
}

#[test]
fn a_story_that_cannot_be_written_leaves_no_parts() {
    for (mine, top) in [("tale.moi/inside", "tale.moi"), ("tale", "tale")] {
        let folder = Folder::new();
        folder.write(mine, "mine");
        folder.moirai("new tale --example flagship --force").refuses(1, &[&format!("cannot write {top}:")]);
        assert!(folder.read(mine) == "mine" && folder.names() == [top]);
    }
    Folder::new().moirai("new gone/tale --example flagship").refuses(1, &["cannot write gone/tale"]);
}
