//! Carries the days of a saved world over to a story's calendar, which may be new, changed or gone.

use super::Fitting;
use crate::program::{MOST_DAYS, RuleId, Schema, YEAR_END};
use crate::run::{Pending, Run};
use crate::save::SaveError;
use crate::save::format::{ensure, item};
use crate::save::state::months;

type Months = [(String, u32)];

fn length(months: &Months) -> u64 {
    months.iter().map(|&(_, length)| u64::from(length)).sum()
}

/// By each day of an old year, and 0 for none, the day of a new one: the same date if its month is still there, as
/// near as that month allows, and otherwise as far into the year.
fn carried(old: &Months, new: &Months) -> Vec<u32> {
    let (mut days, old_length, new_length) = (vec![0], length(old), length(new));
    for (name, count) in old {
        let month = new.iter().position(|it| it.0 == *name).map(|at| (length(&new[..at]) as u32, new[at].1));
        for day in 1..=*count {
            let as_far = (days.len() as u64 * new_length).div_ceil(old_length) as u32;
            days.push(month.map_or(as_far, |(before, count)| before + day.min(count)));
        }
    }
    days
}

impl Fitting {
    /// Gives the day on the clock, and the runs to come if a year is under way. It moves the blocks to their days.
    pub(super) fn days(
        &mut self,
        schema: &Schema,
        rules: &[Option<RuleId>],
        pending: &mut [Pending],
    ) -> Result<(u32, Option<Vec<Run>>), SaveError> {
        let (saved, new, (year, reached)) = (&self.state.days, months(schema), self.last().end());
        ensure(length(&saved.months) <= MOST_DAYS.into(), "its year has too many days")?;
        let (days, last) = (carried(&saved.months, &new), length(&new) as u32);
        let is_first_day = saved.today <= 1 && self.contents.start.is_some_and(|start| start.year == year);
        let today = match reached {
            YEAR_END if is_first_day => last.min(1),
            YEAR_END => last,
            // At least a day of the year is left.
            _ => (*item(&days, saved.today)?).min(last.saturating_sub(1)),
        };
        for block in pending {
            let earliest = if block.year == year && reached != YEAR_END { today + 1 } else { 0 };
            block.day = (*item(&days, block.day)?).max(earliest);
        }
        let mut runs = vec![];
        for run in &saved.runs {
            let (day, key, is_dated) = ((*item(&days, run.day)?).max(today + 1), run.key, run.is_dated);
            runs.extend(item(rules, run.rule)?.map(|rule| Run { rule, day, key, is_dated }));
        }
        let (change, what) = match (saved.months.is_empty(), new.is_empty()) {
            _ if saved.months == new => ("", ""),
            (true, _) => ("added", "is new. Each pending block falls on a day of its year"),
            (_, true) => ("removed", "is gone. Past records keep their dates, and pending blocks their years"),
            _ => (
                "edited",
                "is edited. What is pending keeps its date as nearly as it can, and `#Time.elapsed` counts anew",
            ),
        };
        if !change.is_empty() {
            self.report.say(change, "calendar", "@calendar", format!("the calendar {what}"));
        }
        Ok((today, (reached != YEAR_END).then_some(runs)))
    }
}
