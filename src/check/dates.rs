//! `@at`: events that run in a given year.

use super::Checker;
use super::types::Ty;
use crate::diagnostic::Diagnostic;
use crate::program::{Date, ExprKind, RuleId, Schema};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn date(&mut self, attribute: &'a ast::Attribute, rule: RuleId) {
        self.refuse_parameters(attribute, rule);
        let (written, span) = (&attribute.arguments[0], attribute.span);
        let value = self.constant(written, "a year");
        let year = match (value.ty, &value.expr.kind) {
            (Ty::NUMBER, &ExprKind::Const(year)) => year as i64,
            (Ty::Error, _) => return,
            _ => {
                let error = Diagnostic::error("bad-attribute", written.span, "a year must be a whole number");
                return self.report(error.help("`@at(412)` runs the event when the story's clock comes to 412"));
            }
        };
        if let Some(first) = self.dates.iter().find(|it| (it.rule, it.year) == (rule, year)) {
            let error = Diagnostic::error("bad-attribute", span, format!("this event runs in {year} already"));
            let error = error.related(first.span, "this says so");
            return self.report(error.help("to run it twice in a year, call it twice from another event"));
        }
        self.almanac.at.extend((attribute.arguments.len() > 1).then_some((rule, year, attribute)));
        self.dates.push(Date { year, rule, span, is_reported: false });
    }

    /// Sorts the dates, and warns of those that are past however the start goes. The run finds any others.
    pub(super) fn settle_dates(&mut self) {
        if self.dates.is_empty() {
            return;
        }
        self.dates.sort_by_key(|it| (it.year, it.rule));
        let mut starts = vec![];
        for routine in &self.routines {
            routine.body.walk(&mut |e| {
                if let ExprKind::Set(_, Schema::YEAR, year) = &e.kind {
                    starts.push(if let ExprKind::Const(year) = year.kind { Some(year as i64) } else { None });
                }
            });
        }
        let Some(start) = starts.into_iter().min().unwrap_or(Some(0)) else { return };
        for date in self.dates.iter_mut().take_while(|it| it.year <= start) {
            date.is_reported = true;
            self.diagnostics.push(date.is_past(&self.rules[date.rule.index()].name, start));
        }
    }
}
