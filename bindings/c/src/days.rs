//! Running by days, the clock, and the dates of records.

use moirai::{Gathered, one_line};

use crate::arguments::result;
use crate::data::{Arena, MoiraiText};
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::world::{MoiraiWorld, halted, lend, lock};

/// The day that a world has come to.
#[repr(C)]
pub struct MoiraiToday {
    pub year: i64,
    /// The days since the first of year 0.
    pub elapsed: i64,
    /// These three count from 1.
    pub month: u32,
    pub day: u32,
    pub day_of_year: u32,
    pub days_in_year: u32,
    pub month_name: MoiraiText,
}

/// A record's date.
#[repr(C)]
pub struct MoiraiDate {
    /// As the story's `@date` printed it, or else the year.
    pub text: MoiraiText,
    /// That with no line breaks or control characters, as `moirai run` prints it.
    pub line: MoiraiText,
    /// For players: the year, if the `@date` reads a secret.
    pub public_text: MoiraiText,
}

impl MoiraiDate {
    pub(crate) fn of(record: &Gathered, arena: &mut Arena) -> MoiraiDate {
        let mut date = |secrets| match record.date_with_nul(secrets) {
            Some(date) => MoiraiText::lent(date),
            None => arena.text(&record.year().to_string()),
        };
        let (text, public_text, whole) = (date(true), date(false), record.date());
        let line = if whole.chars().all(|it| matches!(it, ' '..='~')) { text } else { arena.text(&one_line(&whole)) };
        MoiraiDate { text, line, public_text }
    }
}

/// Runs the start if it has not run yet, and then that many days. The history is the same wherever a game stops. It is
/// refused if the story has no `@calendar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_run_days(world: *mut MoiraiWorld, days: u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        lock(world)?.act(|world, host| world.run_days(days, host).map_err(|halt| halted(world.story(), halt)))
    })
}

/// The day on the story's clock. It is refused if the story has no `@calendar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_today(world: *mut MoiraiWorld, today: *mut MoiraiToday) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let today = result(today, "today")?;
        *today = lend(&mut *lock(world)?, "today", |state, arena| {
            let none =
                || Failure::plain(MoiraiStatus::Refused, "no-calendar", "the story has no calendar, and so no days");
            let (it, days_in_year) = state.world.today().zip(state.world.days_in_year()).ok_or_else(none)?;
            let moirai::Today { year, elapsed, month, day, day_of_year, .. } = it;
            Ok(MoiraiToday {
                year,
                elapsed,
                month,
                day,
                day_of_year,
                days_in_year,
                month_name: arena.text(it.month_name),
            })
        })?;
        Ok(())
    })
}

/// One date for each of the records that were last taken, which lasts as long as they do. If no `@date` has printed
/// any of them, `count` is 0, and each one's date is its year.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_dates(
    world: *mut MoiraiWorld,
    dates: *mut *const MoiraiDate,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (dates, count) = (result(dates, "dates")?, result(count, "count")?);
        let all = &lock(world)?.records.dates;
        (*dates, *count) = (all.as_ptr(), all.len());
        Ok(())
    })
}
