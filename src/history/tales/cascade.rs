//! One cascade of a ledger, read into the tree of its firings.

use crate::program::RuleId;
use crate::world::ledger::{Arguments, Ledger, Offset, Origin, Raw};

/// Where a cascade begins, with what holds there.
#[derive(Clone, Copy, Default)]
pub(super) struct Start {
    pub offset: Offset,
    /// How many records lie before it.
    pub records: u32,
    pub year: i64,
}

pub(super) struct Node<'a> {
    pub offset: Offset,
    /// Past the start of the last entry that is its own. What it called lies before that, and its triggers after.
    pub end: Offset,
    /// The year of that entry.
    pub year: i64,
    pub rule: RuleId,
    pub origin: Origin,
    /// For a schedule block, the firing that scheduled it.
    pub cause: Offset,
    pub secret: bool,
    pub arguments: Arguments<'a>,
    /// The place of the firing that called it or set it off. The root is its own.
    pub parent: u32,
    /// Whether it or its cascade created, changed or recorded anything.
    pub wrote: bool,
}

#[derive(Default)]
pub(super) struct Cascade<'a> {
    pub start: Start,
    /// In the order of their beginning.
    pub nodes: Vec<Node<'a>>,
    /// Its creations, changes and records, each with the place of its firing.
    pub deeds: Vec<(u32, Raw<'a>)>,
    /// Where each stretch of entries begins, and the place of its firing.
    stretches: Vec<(Offset, u32)>,
}

impl Start {
    pub(super) fn of(ledger: &Ledger) -> Start {
        Start { records: ledger.forgotten as u32, ..Start::default() }
    }
}

impl<'a> Cascade<'a> {
    /// Reads the first cascade from there on, unless there is none or it is paused, and gives the place after it.
    pub(super) fn read(&mut self, ledger: &'a Ledger, from: Start) -> Option<Start> {
        self.nodes.clear();
        self.deeds.clear();
        self.stretches.clear();
        // A year that is the last entry may yet be written over, so it is read again.
        let (mut next, mut running) = (Start { offset: ledger.before_year(ledger.end()), ..from }, 0);
        let mut is_whole = ledger.idle.is_none();
        for (offset, entry) in ledger.entries_from(from.offset) {
            match entry {
                Raw::Year(year) => {
                    next.year = year;
                    continue;
                }
                Raw::Firing { origin: Origin::Calendar | Origin::Schedule, .. } if !self.nodes.is_empty() => {
                    (next.offset, is_whole) = (offset, true);
                    break;
                }
                Raw::Firing { rule, secret, origin, cause, arguments, .. } => {
                    if self.nodes.is_empty() {
                        self.start = Start { offset, ..next };
                    }
                    let (parent, wrote) = (self.owner(cause), false);
                    running = self.nodes.len() as u32;
                    self.nodes.push(Node {
                        offset,
                        end: 0,
                        year: 0,
                        rule,
                        origin,
                        cause,
                        secret,
                        arguments,
                        parent,
                        wrote,
                    });
                    self.stretches.push((offset, running));
                }
                _ if self.nodes.is_empty() => continue,
                Raw::Resume(firing) => {
                    running = self.owner(firing);
                    self.stretches.push((offset, running));
                }
                deed => {
                    next.records += u32::from(matches!(deed, Raw::Record { .. }));
                    self.nodes[running as usize].wrote = true;
                    self.deeds.push((running, deed));
                }
            }
            let node = &mut self.nodes[running as usize];
            (node.end, node.year) = (offset + 1, next.year);
        }
        for at in (1..self.nodes.len()).rev() {
            let Node { parent, wrote, .. } = self.nodes[at];
            self.nodes[parent as usize].wrote |= wrote;
        }
        (is_whole && !self.nodes.is_empty()).then_some(next)
    }

    /// The place of the firing that an entry is, or belongs to.
    #[inline]
    pub(super) fn owner(&self, offset: Offset) -> u32 {
        let after = self.stretches.partition_point(|&(start, _)| start <= offset);
        after.checked_sub(1).map_or(0, |at| self.stretches[at].1)
    }

    /// Numbers the firings so that each one's cascade has the numbers that follow its own, and gives those ranges.
    pub(super) fn subtrees(&self, ranges: &mut Vec<(u32, u32)>) {
        ranges.clear();
        ranges.resize(self.nodes.len(), (0, 1));
        for (at, node) in self.nodes.iter().enumerate().skip(1).rev() {
            let (parent, size) = (node.parent as usize, ranges[at].1);
            // Until the second pass: how far after its parent it comes, and its size.
            ranges[at].0 = ranges[parent].1;
            ranges[parent].1 += size;
        }
        for (at, node) in self.nodes.iter().enumerate().skip(1) {
            let first = ranges[node.parent as usize].0 + ranges[at].0;
            ranges[at] = (first, first + ranges[at].1);
        }
    }
}
