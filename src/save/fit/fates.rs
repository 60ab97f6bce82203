//! Matches fates, and tells of the dates that come too late.

use super::Fitting;
use crate::compile::Loaded;
use crate::program::{RuleId, YEAR_END};
use crate::run::Standing;
use crate::syntax::fingerprint;

impl Fitting {
    /// One that is new or edited binds once it holds, and has undone nothing.
    pub(super) fn fates(&self, story: &Loaded, of_saved: &[Option<RuleId>]) -> Vec<Standing> {
        let present_name = |name: &str| {
            let saved = self.state.rules.iter().zip(of_saved).find(|(then, _)| then.names.name == name);
            saved.and_then(|(_, now)| *now).map_or(name, |rule| &story.program.rules[rule.index()].name).to_owned()
        };
        let fates = story.program.fates.iter().map(|fate| {
            let text = fingerprint(story.source.text(), fate.text);
            let then = &self.state.fates.iter().find(|it| it.name == fate.name && it.text == text)?.standing;
            let tolls = then.tolls.iter().map(|(rule, toll)| (present_name(rule), toll.clone())).collect();
            Some(Standing { binds: then.binds, tolls })
        });
        fates.map(Option::unwrap_or_default).collect()
    }

    pub(super) fn note_past_dates(&mut self, story: &Loaded, of_saved: &[Option<RuleId>]) {
        let (now, day) = self.last().end();
        for date in story.program.dates.iter().take_while(|date| date.year <= now) {
            let mut saved = self.state.rules.iter().zip(of_saved);
            let is_ahead =
                date.year == now && story.program.dating.of_date(date.rule, now).is_some_and(|it| it.nth(0) > day);
            if !is_ahead && !saved.any(|(then, rule)| *rule == Some(date.rule) && then.dates.contains(&date.year)) {
                let part = if day == YEAR_END { "at the end" } else { "in the middle" };
                let what = format_args!("will not run in {}, since the world is {part} of {now}", date.year);
                self.report.note("missed", "event", &story.program.rules[date.rule.index()].name, what);
            }
        }
    }
}
