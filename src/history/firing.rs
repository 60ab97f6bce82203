//! One run of an event, a trigger or a schedule block, as the history holds it.

use super::{Cause, History, Record, RuleKind};
use crate::diagnostic::Span;
use crate::program::RuleId;
use crate::world::ledger::{Origin, Raw};

/// One run of an event, a trigger or a schedule block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Firing<'a> {
    /// The id of its entry in [`History::history`].
    pub id: u32,
    /// The year in which it began.
    pub year: i64,
    /// Its event or trigger, or for a schedule block the one that scheduled it.
    pub rule: &'a str,
    /// The `///` lines above that rule.
    pub doc: Option<&'a str>,
    /// Which of the three it is.
    pub kind: RuleKind,
    /// The rule's name, or a block's body. In a story with over 4,096 rules and blocks it may be the name for both.
    pub span: Span,
    /// Whether a secret decided that it ran, or its rule or a caller is tagged `secret`.
    pub secret: bool,
    /// Why it ran.
    pub cause: Cause,
    pub(super) rule_id: RuleId,
    /// The schedule block that ran, if one did and it is known.
    pub(super) block: Option<Span>,
}

impl History {
    /// The firing that the entry with this id is, or belongs to.
    pub fn firing(&self, entry: u32) -> Option<Firing<'_>> {
        let (position, _) = self.entry(entry).filter(|(_, entry)| !matches!(entry, Raw::Year(_)))?;
        let (position, entry) = self.entry(position.firing)?;
        let Raw::Firing { rule: rule_id, block, secret, origin, cause, .. } = entry else { return None };
        let (story, rule) = (&self.story.0, &self.story.0.code.heads[rule_id.index()]);
        let block = block.map(|unit| story.program.routines[story.code.units[unit as usize].routine.index()].body.span);
        let (block, kind) = match (origin, rule.is_trigger) {
            (Origin::Schedule, _) => (block.or(rule.block), RuleKind::Block),
            (_, true) => (None, RuleKind::Trigger),
            (_, false) => (None, RuleKind::Event),
        };
        Some(Firing {
            id: position.offset,
            year: position.year,
            rule: &rule.name,
            doc: rule.doc.as_deref(),
            kind,
            span: block.unwrap_or(rule.span),
            secret,
            cause: Cause::new(origin, cause),
            rule_id,
            block,
        })
    }

    /// The firing that made a record of this world, if the history is kept.
    pub fn firing_of(&self, record: &Record) -> Option<Firing<'_>> {
        self.firing(self.record_entry(record.id)?.0.firing)
    }
}
