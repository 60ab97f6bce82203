//! `new`.

use crate::Folder;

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
