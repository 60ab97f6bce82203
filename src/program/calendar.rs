//! Months and days. A day of the year counts from 1, through all the months.

use std::ops::Range;

use super::{EnumId, PropId, RoutineId, RuleId, Schema};
use crate::maps::Map;

/// In place of a day: the year is over. It comes after every day.
pub(crate) const YEAR_END: u32 = u32::MAX;
/// The most days in a year. A day must fit 16 bits.
pub(crate) const MOST_DAYS: u32 = 10_000;

/// What `@calendar` gives to `Time`, each with a line on it.
pub(crate) const CLOCK_PROPERTIES: [(&str, &str); 3] = [
    ("month", "The month, which the calendar moves on."),
    ("day", "The day of the month, from 1."),
    ("elapsed", "The days since the first of year 0."),
];

#[derive(Clone)]
pub(crate) struct Calendar {
    pub months: EnumId,
    /// The days of each month, which has at least one.
    pub days: Vec<Range<u32>>,
    /// One for each of [`CLOCK_PROPERTIES`].
    pub props: [PropId; CLOCK_PROPERTIES.len()],
}

impl Calendar {
    pub(crate) fn length(&self) -> u32 {
        self.days.last().map_or(0, |last| last.end - 1)
    }
}

/// Some of a year's days, in order. There is at least one.
#[derive(Clone)]
pub(crate) struct Season(pub Vec<Range<u32>>);

impl Season {
    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.0.iter().map(|days| days.end - days.start).sum()
    }

    /// From 0, and below [`count`](Season::count).
    #[inline]
    pub(crate) fn nth(&self, mut nth: u32) -> u32 {
        for days in &self.0 {
            let Some(rest) = nth.checked_sub(days.end - days.start) else { return days.start + nth };
            nth = rest;
        }
        unreachable!("it has that many days")
    }

    pub(crate) fn contains(&self, day: u32) -> bool {
        self.0.iter().any(|days| days.contains(&day))
    }
}

/// What a story says of days besides its calendar.
#[derive(Default)]
pub(crate) struct Dating {
    /// The events with `@during`.
    pub during: Map<RuleId, Season>,
    /// Each `@at` that names a month or a day, by its event and its year.
    pub at: Map<(RuleId, i64), Season>,
    /// What `@date` prints. It takes `#Time`.
    pub date: Option<RoutineId>,
}

impl Dating {
    /// The days on which an event's `@at` for a year may fall, if not all.
    pub(crate) fn of_date(&self, rule: RuleId, year: i64) -> Option<&Season> {
        self.at.get(&(rule, year)).or(self.during.get(&rule))
    }
}

impl Schema {
    /// Whether the calendar moves a property on. That is no change, and so is in no ledger and fires no trigger.
    pub(crate) fn is_clock(&self, prop: PropId) -> bool {
        prop == Schema::YEAR || self.calendar.as_ref().is_some_and(|it| it.props.contains(&prop))
    }
}
