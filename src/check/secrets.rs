//! Follows the values of secret properties through variables and calls, so that text which prints one is secret too.
//!
//! A pass notes where each value flows. If a secret reaches anything new, the story is checked again with that known.

use std::ops::Range;

use super::{Checker, Map};
use crate::diagnostic::Span;
use crate::maps::Set;
use crate::program::Part;

/// What can hold a secret, a variable or a function's result, by the place of its name.
type Holder = Span;

/// A moment in the checking of a routine. What is read after it goes into the value being checked.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    reads: usize,
    secrets: usize,
}

#[derive(Default)]
pub(super) struct Secrets {
    /// Whether the story has a secret type or property. If not, nothing is noted.
    pub exist: bool,
    /// The holders that an earlier pass found to be secret.
    pub known: Set<Holder>,
    /// Each read of a holder or, as `None`, of a secret property.
    reads: Vec<Option<Holder>>,
    /// How many of those are known to be secret.
    secrets: usize,
    flows: Vec<(Holder, Range<usize>)>,
}

impl Secrets {
    pub(super) fn knowing(known: Set<Holder>) -> Secrets {
        Secrets { known, ..Secrets::default() }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { reads: self.reads.len(), secrets: self.secrets }
    }

    pub(super) fn read_property(&mut self) {
        self.reads.push(None);
        self.secrets += 1;
    }

    pub(super) fn read(&mut self, holder: Holder) {
        if self.exist {
            self.reads.push(Some(holder));
            self.secrets += usize::from(self.known.contains(&holder));
        }
    }

    /// Notes that all that has been read since the mark flows into the holder.
    pub(super) fn flow(&mut self, since: Mark, holder: Holder) {
        if since.reads < self.reads.len() {
            self.flows.push((holder, since.reads..self.reads.len()));
        }
    }

    /// Adds to `known` every holder that a secret reaches, and tells whether any is new.
    pub(super) fn spread(&mut self) -> bool {
        let mut targets: Map<Option<Holder>, Vec<Holder>> = Map::default();
        for (holder, reads) in self.flows.drain(..) {
            self.reads[reads].iter().for_each(|&source| targets.entry(source).or_default().push(holder));
        }
        let before = self.known.len();
        let mut pending = targets.swap_remove(&None).unwrap_or_default();
        while let Some(holder) = pending.pop() {
            self.known.insert(holder);
            pending.extend(targets.swap_remove(&Some(holder)).unwrap_or_default());
        }
        self.known.len() > before
    }
}

impl Checker<'_> {
    /// Makes the parts secret if a secret has been read since the mark.
    pub(super) fn mark_secret(&self, since: Mark, parts: &mut Vec<Part>) {
        if self.secrets.secrets != since.secrets && !matches!(parts.last(), Some(Part::Secret)) {
            parts.push(Part::Secret);
        }
    }

    /// Notes that what has been read since the mark is the result of the function being checked.
    pub(super) fn flow_to_result(&mut self, since: Mark) {
        if let Some(signature) = self.frame.routine.and_then(|routine| self.signatures.get(routine.index())) {
            self.secrets.flow(since, signature.definition.name.span);
        }
    }
}
