//! Finds an export's lines in a note that has no marks: one that version 0.1 wrote, or whose manifest is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crc32fast::Hasher;

use super::body::{self, Line};
use super::front::{self, Property};
use super::plain;

/// In how many places additions are looked for.
const MOST_CUTS: usize = 6;
/// How many lines are summed in one search. This also bounds the chance that a wrong text has the right sum.
const MOST_STEPS: usize = 1 << 20;

/// The note as it was exported, if cutting out a few runs of lines gives a text with its checksum.
pub(super) fn original(theirs: &str, new: &str, sum: u32) -> Option<String> {
    let lines: Vec<_> = theirs.lines().map(|line| [line, "\n"].concat()).collect();
    let mut surplus = BTreeMap::<_, isize>::new();
    theirs.lines().for_each(|line| *surplus.entry(line).or_default() += 1);
    new.lines().for_each(|line| *surplus.entry(line).or_default() -= 1);
    let may_be_added = theirs.lines().map(|line| line.is_empty() || surplus[line] > 0).collect();
    let mut search = Search { lines, may_be_added, sum, steps: 0, cuts: vec![] };
    (0..=MOST_CUTS).find(|&cuts| search.finds(0, Hasher::new(), cuts))?;
    let kept = search.lines.iter().enumerate().filter(|(at, _)| !search.cuts.iter().any(|cut| cut.contains(at)));
    Some(kept.map(|(_, line)| line.as_str()).collect())
}

struct Search {
    lines: Vec<String>,
    may_be_added: Vec<bool>,
    sum: u32,
    steps: usize,
    cuts: Vec<Range<usize>>,
}

impl Search {
    /// With exactly so many more cuts, from a line on.
    fn finds(&mut self, from: usize, mut before: Hasher, cuts: usize) -> bool {
        for start in from..self.lines.len() {
            self.steps += 1;
            // No cut touches the last. One whose first line also follows it gives the same text as the next.
            let mut end = start;
            while cuts > 0 && (start > from || self.cuts.is_empty()) && self.may_be_added.get(end) == Some(&true) {
                end += 1;
                if self.lines.get(end) == Some(&self.lines[start]) {
                    continue;
                }
                self.cuts.push(start..end);
                if self.steps < MOST_STEPS && self.finds(end, before.clone(), cuts - 1) {
                    return true;
                }
                self.cuts.pop();
            }
            before.update(self.lines[start].as_bytes());
        }
        cuts == 0 && before.finalize() == self.sum
    }
}

/// The marks of the new note's lines, and of those in theirs that hardly anyone but an export would write.
pub(super) fn guess(front: &[Property], theirs: &[Line], new: &[Line]) -> Vec<u32> {
    let name = front.iter().find(|it| it.key == "name" || it.key == "title").and_then(|it| it.values.first());
    let named = name.and_then(|name| theirs.iter().position(|line| line.text.strip_prefix("# ") == Some(name)));
    let title = named.or_else(|| title(theirs));
    // Which records are in bold changes as a chapter grows.
    let unstressed = |line: &Line| line.text.starts_with("**").then(|| line.text.replace("**", ""));
    let annals: BTreeSet<_> = new.iter().filter_map(unstressed).collect();
    let mut left = BTreeMap::<_, usize>::new();
    new.iter().for_each(|line| *left.entry(line.mark).or_default() += 1);
    let mut marks = vec![];
    for (at, line) in theirs.iter().enumerate() {
        if let Some(count @ 1..) = left.get_mut(&line.mark) {
            *count -= 1;
            marks.push(line.mark);
        } else if title == Some(at)
            || is_subtitle(line.text) && line.text.ends_with('*')
            || is_dated_link(line.text)
            || unstressed(line).is_some_and(|it| annals.contains(&it))
        {
            marks.push(line.mark);
        }
    }
    marks.extend(left.into_iter().filter(|it| it.1 > 0).map(|it| it.0));
    marks
}

/// Whether a file that no manifest lists has an export's front matter, title and subtitle.
pub(in crate::cli::export) fn looks_exported(text: &str) -> bool {
    let (front, body) = front::extract(&plain(text));
    let has = |key| front::properties(&front).iter().any(|it| it.key == key);
    (has("title") || ["type", "id", "name"].into_iter().all(has)) && title(&body::lines(&body)).is_some()
}

fn title(lines: &[Line]) -> Option<usize> {
    lines.windows(2).position(|pair| pair[0].text.starts_with("# ") && is_subtitle(pair[1].text))
}

/// What follows the `[[target|label]]` that a text starts with.
fn after_link(text: &str) -> Option<&str> {
    text.strip_prefix("[[")?.split_once("]]").filter(|(link, _)| link.contains('|')).map(|(_, rest)| rest)
}

fn is_subtitle(line: &str) -> bool {
    let is_summary =
        ["*A chronicle of the year", "*Nothing is recorded by the year"].iter().any(|it| line.starts_with(it));
    is_summary || after_link(line).is_some_and(|rest| rest.is_empty() || rest.starts_with(" · *"))
}

/// As `- [[Person/Ada|Ada]] (b. 12)`.
fn is_dated_link(line: &str) -> bool {
    let dates = || after_link(line.strip_prefix("- ")?)?.strip_prefix(" (")?.strip_suffix(')');
    let is_date =
        |word: &str| word.parse::<i64>().is_ok() || ["b.", "d.", "to", "from", "since", "together"].contains(&word);
    dates().is_some_and(|dates| dates.split(' ').all(is_date))
}
