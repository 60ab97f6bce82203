//! The years that `@at` names.

use super::{Program, RuleId};
use crate::diagnostic::{Diagnostic, Span};

/// One `@at`.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    pub year: i64,
    pub rule: RuleId,
    pub span: Span,
    /// Whether loading has warned that it is past.
    pub is_reported: bool,
}

impl Date {
    pub(crate) fn is_past(&self, event: &str, start: i64) -> Diagnostic {
        let message = format!("the story starts in {start}, so `{event}` will not run in {}", self.year);
        let help = format!("the first year that runs is {}; `@start` runs an event before it", start.saturating_add(1));
        Diagnostic::warning("past-year", self.span, message).help(help)
    }
}

impl Program {
    /// In written order.
    #[inline]
    pub(crate) fn dates_in(&self, year: i64) -> &[Date] {
        let later = &self.dates[self.dates.partition_point(|it| it.year < year)..];
        &later[..later.partition_point(|it| it.year == year)]
    }
}
