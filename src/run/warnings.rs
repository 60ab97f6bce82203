//! What a run finds wrong with a story that is no fault.

use super::{Host, Machine};
use crate::compile::Loaded;
use crate::compile::op::Op;
use crate::diagnostic::Diagnostic;
use crate::program::RuleId;

impl Machine {
    /// For a story whose first year is known only once its start has run.
    pub(super) fn warn_of_past_dates(&self, story: &Loaded, host: &mut dyn Host) {
        for date in story.program.dates.iter().filter(|it| it.year <= self.year() && !it.is_reported) {
            host.warning(&date.is_past(&story.program.rules[date.rule.index()].name, self.year()), &story.source);
        }
    }

    /// Warns if a stop without an `else` has ended a `@start` event, which gets no second try.
    pub(super) fn warn_if_start_stopped(&self, story: &Loaded, rule: RuleId, host: &mut dyn Host) {
        let Some(stop) = self.coverage.units[rule.index()].stop else { return };
        let (cause, help) = match story.code.ops[stop as usize] {
            Op::Picked { .. } => (
                "this `pick` found nothing",
                "`@start` events run in written order, so create what it needs above it; or add `else { … }`",
            ),
            _ => ("this writes through `null`", "give it an entity first, or test for one with `if`"),
        };
        let event = &story.program.rules[rule.index()];
        let message = format!("the `@start` event `{}` stopped here, and the rest of it never ran", event.name);
        let warning = Diagnostic::warning("stopped-start", story.code.places[stop as usize].span, message);
        host.warning(&warning.label(cause).help(help), &story.source);
    }
}
