//! Stories to ask about. In the tests' own, `‸` marks the cursor.

use std::fs;
use std::path::{Path, PathBuf};

use moirai::ide::Analysis;
use moirai::{Fix, LoadOptions, Source};

pub(crate) const WORLD: &str = "
enum Job { Smith, Bard }
/// Someone who *lives* here.
entity Person {
    /// Until death.
    prop alive: bool
    prop job: Job
    prop home: Town
    function age(): number { 3 }
}
entity Town { prop size: number }
singleton Realm { prop motto: string }
param founders = 4
table First { 'Ada', 'Bram' }
table Last { 'Stone', 'Vale', 'Marsh' }
table Full { '{First} {Last}' }
function worth($who: Person, $bonus: number): number { $who.age() + $bonus }
";

pub(crate) fn analyse(text: &str) -> Analysis {
    Analysis::new(Source::new("story.moi", text), &LoadOptions::default())
}

/// The world and then this text, and the cursor's offset.
pub(crate) fn marked(text: &str) -> (Analysis, u32) {
    let text = [WORLD, text].concat();
    (analyse(&text.replace('‸', "")), text.find('‸').unwrap() as u32)
}

/// The edits are in written order.
pub(crate) fn edited(text: &str, edits: &[Fix]) -> String {
    let mut text = text.to_owned();
    edits
        .iter()
        .rev()
        .for_each(|edit| text.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.text));
    text
}

pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The name and text of every story in the project: its files, its cases and the examples in its manual.
pub(crate) fn all_stories() -> Vec<(String, String)> {
    let (mut stories, mut pending) = (vec![], ["stories", "benches", "tests", "docs", "src"].map(project).to_vec());
    while let Some(path) = pending.pop() {
        let read = || fs::read_to_string(&path).unwrap();
        let parts = |text: &str, mark: &str| -> Vec<_> {
            let parts = text.split(mark).skip(1).filter_map(|part| part.split_once('\n'));
            parts
                .map(|(name, text)| (format!("{} {name}", path.display()), text.split("```").next().unwrap().into()))
                .collect()
        };
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.is_dir() => pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path())),
            Some("moi" | "sg") => stories.push((path.display().to_string(), read())),
            Some("cases") => stories.extend(parts(&read(), "=== ")),
            Some("md") => stories.extend(parts(&read(), "```moi")),
            _ => {}
        }
    }
    stories.sort();
    stories
}
