//! The clock of a world that has a calendar.

use super::History;
use crate::program::YEAR_END;

/// The day that a world has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Today<'a> {
    /// `#Time.year`.
    pub year: i64,
    /// The place of `#Time.month` in the year, from 1.
    pub month: u32,
    /// That month, as it prints.
    pub month_name: &'a str,
    /// `#Time.day`: of the month, from 1.
    pub day: u32,
    /// From 1.
    pub day_of_year: u32,
    /// `#Time.elapsed`: the days since the first of year 0.
    pub elapsed: i64,
}

impl History {
    /// How many days a year has, if the story has a `@calendar`.
    pub fn days_in_year(&self) -> Option<u32> {
        self.story.0.program.schema.calendar.as_ref().map(|calendar| calendar.length())
    }

    /// The day on the clock, if the story has a `@calendar`.
    pub fn today(&self) -> Option<Today<'_>> {
        let (story, schema) = (&self.story.0, &self.story.0.program.schema);
        let calendar = schema.calendar.as_ref()?;
        let [month, day, elapsed] =
            calendar.props.map(|it| self.machine.store.get(1, story.blueprint.layout.column(it)));
        Some(Today {
            year: self.year(),
            month: month as u32,
            month_name: &schema.enums[calendar.months.index()].values[month as usize - 1],
            day: day as u32,
            day_of_year: calendar.days[month as usize - 1].start + day as u32 - 1,
            elapsed: elapsed as i64,
        })
    }

    /// The day that the clock showed last in a year. The start's year has only its first, unless a call was made in it.
    pub(super) fn last_day_of(&self, year: i64) -> u32 {
        match self.calls.first() {
            _ if year == self.year() => self.machine.today().max(1),
            _ if self.has_forgotten() => YEAR_END,
            first if year == self.first_year() && first.is_none_or(|call| call.year != year) => 1,
            _ => YEAR_END,
        }
    }
}
