//! In these stories, `‸` marks the cursor.

mod complete;
mod hover;

use super::Analysis;
use crate::{LoadOptions, Source};

const WORLD: &str = "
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

fn analyse(text: &str) -> Analysis {
    Analysis::new(Source::new("story.moi", text), &LoadOptions::default())
}

/// The world and then this text, and the cursor's offset.
fn marked(text: &str) -> (Analysis, u32) {
    let text = [WORLD, text].concat();
    (analyse(&text.replace('‸', "")), text.find('‸').unwrap() as u32)
}
