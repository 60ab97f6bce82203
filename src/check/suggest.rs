//! Finds the name that an author probably meant.

use std::cell::Cell;
use std::ops::RangeInclusive;

use crate::diagnostic::Help;

/// How many names one load compares in all, so that a story full of unknown names still fails quickly.
const MAX_COMPARISONS: usize = 100_000;
/// Longer names are not compared.
const MAX_LENGTH: usize = 64;
/// Up to this many names are listed when none is near.
const MAX_LISTED: usize = 12;

#[derive(Default)]
pub(super) struct Speller {
    compared: Cell<usize>,
}

impl Speller {
    /// The nearest candidate, if it differs only by case or by a slip for every three letters.
    pub(super) fn nearest<'n>(&self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        if name.len() > MAX_LENGTH {
            return None;
        }
        let lower = name.to_lowercase();
        let length = lower.chars().count();
        let allowed = if length < 2 { 0 } else { (length / 3).max(1) };
        candidates
            .into_iter()
            .take(MAX_COMPARISONS - self.compared.get())
            .inspect(|_| self.compared.set(self.compared.get() + 1))
            .filter(|&other| other != name && other.len().abs_diff(name.len()) <= 2 * allowed)
            .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
            .filter(|&(distance, _)| distance <= allowed)
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, other)| other)
    }

    /// "did you mean …?", with `prefix` before the name.
    pub(super) fn suggest<'n>(
        &self,
        prefix: &str,
        name: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<Help> {
        let near = self.nearest(name, candidates)?;
        let case = if near.to_lowercase() == name.to_lowercase() { " Case matters" } else { "" };
        Some(Help::replacing(format!("did you mean `{prefix}{near}`?{case}"), format!("{prefix}{near}")))
    }

    /// A suggestion, or else a short list of all the candidates after the words `intro`.
    pub(super) fn suggest_or_list<'n>(
        &self,
        prefix: &str,
        name: &str,
        intro: &str,
        candidates: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<Help> {
        self.suggest(prefix, name, candidates.clone()).or_else(|| self.list(prefix, intro, candidates))
    }

    /// All the candidates after the words `intro`, if they are few.
    pub(super) fn list<'n>(
        &self,
        prefix: &str,
        intro: &str,
        candidates: impl Iterator<Item = &'n str>,
    ) -> Option<Help> {
        let all: Vec<_> = candidates.take(MAX_LISTED + 1).map(|other| format!("`{prefix}{other}`")).collect();
        (1..=MAX_LISTED).contains(&all.len()).then(|| format!("{intro} {}", all.join(", ")).into())
    }
}

/// "2 arguments", "1 or 2 arguments", "at least 1 argument".
pub(super) fn counted_range(range: &RangeInclusive<usize>, noun: &str) -> String {
    match (*range.start(), *range.end()) {
        (least, usize::MAX) => format!("at least {}", counted(least, noun)),
        (least, most) if least == most => counted(most, noun),
        (least, most) => format!("{least} {} {}", if most == least + 1 { "or" } else { "to" }, counted(most, noun)),
    }
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
