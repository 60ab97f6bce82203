//! A note's lines: the export's are brought up to date, and the user's keep their places among them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Base, mark};

/// One that is not blank.
pub(super) struct Line<'a> {
    /// The blank lines before it.
    space: &'a str,
    pub text: &'a str,
    pub mark: u32,
}

impl Line<'_> {
    fn is_heading(&self) -> bool {
        self.text.starts_with('#') && self.text.trim_start_matches('#').starts_with(' ')
    }

    /// With a heading's `#` as one, which is all that the titles of someone renamed may share.
    fn words(&self) -> BTreeSet<&str> {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '#').filter(|word| !word.is_empty()).collect()
    }
}

pub(super) fn lines(body: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut at) = (vec![], 0, 0);
    for line in body.split_inclusive('\n') {
        if !line.trim().is_empty() {
            lines.push(Line { space: &body[start..at], text: line.trim_end_matches('\n'), mark: mark(line) });
            start = at + line.len();
        }
        at += line.len();
    }
    lines
}

/// The places of a longest common subsequence.
fn common<T: Ord + std::hash::Hash>(a: &[T], b: &[T]) -> Vec<(usize, usize)> {
    let runs = capture_diff_slices(Algorithm::Myers, a, b).into_iter().filter_map(|step| match step {
        DiffOp::Equal { old_index, new_index, len } => Some((old_index..old_index + len).zip(new_index..)),
        _ => None,
    });
    runs.flatten().collect()
}

/// Which lines the export wrote. Of more equal lines than it wrote, those in their old order are its own.
fn exported(base: &Base, theirs: &[Line]) -> Vec<bool> {
    let (mut is_ours, mut left) = (vec![false; theirs.len()], BTreeMap::<_, usize>::new());
    base.marks.iter().for_each(|&mark| *left.entry(mark).or_default() += 1);
    let in_order = common(&Vec::from_iter(theirs.iter().map(|line| line.mark)), &base.marks);
    for at in in_order.into_iter().map(|(at, _)| at).chain(0..theirs.len()) {
        if let Some(count @ 1..) = left.get_mut(&theirs[at].mark).filter(|_| !is_ours[at]) {
            (*count, is_ours[at]) = (*count - 1, true);
        }
    }
    is_ours
}

/// Tells whether any of it is the user's.
pub(super) fn merge(base: &Base, theirs: &[Line], new: &[Line]) -> (String, bool) {
    let is_ours = exported(base, theirs);
    // The user's copy of a line is not to be taken for the line. One that the export has only now, it may be.
    let marks =
        theirs.iter().zip(&is_ours).map(|(it, &ours)| (ours || !base.set.contains(&it.mark)).then_some(it.mark));
    let same = common(&Vec::from_iter(marks), &Vec::from_iter(new.iter().map(|line| Some(line.mark))));
    let present = theirs.iter().map(|line| line.mark).collect();
    let mut weaver =
        Weaver { base, theirs, new, is_ours, present, out: String::new(), last: None, has_additions: false };
    let (mut their_start, mut new_start) = (0, 0);
    for (their_at, new_at) in same {
        weaver.changed(their_start..their_at, new_start..new_at);
        weaver.pair(their_at, new_at, new[new_at].text);
        (their_start, new_start) = (their_at + 1, new_at + 1);
    }
    weaver.changed(their_start..theirs.len(), new_start..new.len());
    (weaver.out, weaver.has_additions)
}

struct Weaver<'a> {
    base: &'a Base,
    theirs: &'a [Line<'a>],
    new: &'a [Line<'a>],
    /// For each of theirs.
    is_ours: Vec<bool>,
    /// The marks of theirs.
    present: BTreeSet<u32>,
    out: String,
    /// Where the last line written is in theirs and in the new note.
    last: Option<(Option<usize>, Option<usize>)>,
    has_additions: bool,
}

impl Weaver<'_> {
    /// Lines that were neighbours keep their spacing.
    fn push(&mut self, their_at: Option<usize>, new_at: Option<usize>, text: &str) {
        let (last_their, last_new) =
            self.last.map_or((Some(0), Some(0)), |(a, b)| (a.map(|a| a + 1), b.map(|b| b + 1)));
        let is_item = |text: &str| text.trim_start().starts_with("- ");
        let space = match (their_at, new_at) {
            (Some(at), _)
                if their_at == last_their && (new_at.is_none() || last_new.is_none() || new_at == last_new) =>
            {
                self.theirs[at].space
            }
            (_, Some(at)) if last_new.is_some() || self.out.lines().next_back().is_some_and(is_item) => {
                self.new[at].space
            }
            (Some(at), None) if is_item(text) => self.theirs[at].space,
            _ => "\n",
        };
        self.out.extend([space, text, "\n"]);
        self.last = Some((their_at, new_at));
    }

    fn pair(&mut self, their_at: usize, new_at: usize, text: &str) {
        self.push(Some(their_at), Some(new_at), text);
    }

    /// Between two lines that are the same in both. Lines that are alike give the user's more places to hold on to.
    fn changed(&mut self, mut theirs: Range<usize>, mut new: Range<usize>) {
        if self.is_ours[theirs.clone()].contains(&false) {
            let first = new.start;
            let words: Vec<_> = self.new[new.clone()].iter().map(Line::words).collect();
            for their_at in theirs.clone() {
                let own = self.theirs[their_at].words();
                let scores = new.clone().rev().map(|at| (self.likeness(their_at, &own, at, &words[at - first]), at));
                let Some((50.., new_at)) = scores.max_by_key(|it| it.0) else { continue };
                self.apart(theirs.start..their_at, new.start..new_at);
                let is_ours = self.is_ours[their_at];
                self.pair(their_at, new_at, if is_ours { self.new[new_at].text } else { self.theirs[their_at].text });
                self.has_additions |= !is_ours;
                (theirs.start, new.start) = (their_at + 1, new_at + 1);
            }
        }
        self.apart(theirs, new);
    }

    /// In percent: how much a line of ours has become the new one, or one of the user's is their version of it.
    fn likeness(&self, their_at: usize, their_words: &BTreeSet<&str>, new_at: usize, words: &BTreeSet<&str>) -> usize {
        let (their, new) = (&self.theirs[their_at], &self.new[new_at]);
        let shared = 100 * their_words.intersection(words).count();
        let was_edited = self.base.set.contains(&new.mark) && !self.present.contains(&new.mark);
        if their.is_heading() != new.is_heading() {
            0
        } else if self.is_ours[their_at] {
            let is_title = |line: &Line| line.text.starts_with("# ");
            if is_title(their) && is_title(new) { 100 } else { shared / their_words.len().max(words.len()).max(1) }
        } else if self.base.is_guess || new.is_heading() {
            100 * usize::from(was_edited && their.text.contains(new.text))
        } else {
            // All but a word or two, however much was added.
            (shared / words.len().max(1)).saturating_sub(20) * usize::from(was_edited)
        }
    }

    /// Of lines that have no partners, the export's old ones go. The user's come first if they hang on the line before.
    fn apart(&mut self, theirs: Range<usize>, new: Range<usize>) {
        let (their_lines, new_lines) = (self.theirs, self.new);
        let added: Vec<_> = theirs.clone().filter(|&at| !self.is_ours[at]).collect();
        let heading = added.iter().position(|&at| their_lines[at].is_heading());
        let is_fenced = added.iter().take(heading.unwrap_or(0)).any(|&at| their_lines[at].text.contains("```"));
        let attached = match added.first().map(|&at| (at, &their_lines[at])) {
            Some((0, _)) => added.len(),
            Some((at, line)) if line.space.is_empty() || their_lines[at - 1].is_heading() => match heading {
                None => added.len(),
                Some(heading) if line.text.starts_with([' ', '\t', '-']) && !is_fenced => heading,
                Some(_) => 0,
            },
            _ => 0,
        };
        // A list grows above a remark on it. A new section comes below that, but above the user's own at the foot.
        let is_foot = heading.is_some() && theirs.end == their_lines.len();
        let split = new.clone().find(|&at| !is_foot && new_lines[at].text.starts_with("## ")).unwrap_or(new.end);
        for (theirs, new) in [(&added[..attached], new.start..split), (&added[attached..], split..new.end)] {
            theirs.iter().for_each(|&at| self.push(Some(at), None, their_lines[at].text));
            new.for_each(|at| self.push(None, Some(at), new_lines[at].text));
        }
        self.has_additions |= !added.is_empty();
    }
}
