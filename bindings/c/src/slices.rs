//! Running a little in each frame, for as long as a game is played.

use moirai::Halt;

use crate::arguments::result;
use crate::data::MoiraiReport;
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::world::{MoiraiWorld, halted, lend, lock};

/// Adds years to the time that `moirai_world_run_slice` is to run, after the start if that has not run yet. Until all
/// of it has, the world is paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_queue_years(world: *mut MoiraiWorld, years: u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { lock(world) }.map(|mut state| state.world.queue_years(years)))
}

/// The same with days. It is refused if the story has no `@calendar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_queue_days(world: *mut MoiraiWorld, days: u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { lock(world) }?.act(|world, _| world.queue_days(days).map_err(|halt| halted(world.story(), halt))))
}

/// Drops the queued time, but for the rest of the day that is under way, or with no calendar of the year.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_clear_queue(world: *mut MoiraiWorld) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { lock(world) }.map(|mut state| state.world.clear_queue()))
}

/// Runs the queued time for about so many steps, and tells whether all of it has run. The history does not depend on
/// the slicing. A cancel ends only this slice, and so do unread records that pass the limit on memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_run_slice(world: *mut MoiraiWorld, steps: u64, done: *mut bool) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (done, mut state) = (result(done, "done")?, lock(world)?);
        let ran = state.act(|world, host| match world.run_slice(steps, host) {
            Err(Halt::Cancelled) if !world.is_halted() => Ok(None),
            ran => ran.map(Some).map_err(|halt| halted(world.story(), halt)),
        })?;
        *done = ran.ok_or_else(|| match state.records.overflow() {
            Some(overflow) => Failure { status: MoiraiStatus::Refused, ..overflow },
            None => halted(state.world.story(), Halt::Cancelled),
        })?;
        Ok(())
    })
}

/// Whether queued time is left to run. Such a world can be read and queried, and drawn from if that uses nothing up.
/// Calls, edits, watching anew and saving are refused, with the code `paused`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_is_paused(world: *mut MoiraiWorld, paused: *mut bool) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let paused = result(paused, "paused")?;
        *paused = lock(world)?.world.is_paused();
        Ok(())
    })
}

/// Chooses whether a firing that faults is undone with all that it set off, and the year goes on. A fault in the start,
/// and the limits on steps and memory, still stop the world. A save does not hold this choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_survive_faults(world: *mut MoiraiWorld, survives: bool) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { lock(world) }.map(|mut state| state.world.survive_faults(survives)))
}

/// The warnings that came with the records that were last taken, and as errors the faults that the world survived.
/// Their texts are among that batch's logs too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_warnings(world: *mut MoiraiWorld, warnings: *mut MoiraiReport) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let warnings = result(warnings, "warnings")?;
        *warnings = lend(&mut *lock(world)?, "warnings", |state, arena| {
            Ok(arena.report(state.world.story().source(), state.records.read.warnings()))
        })?;
        Ok(())
    })
}

/// From now on it keeps at least so many years of its history, and forgets older ones from time to time. `UINT64_MAX`
/// forgets no more. One that has kept no history first runs its years again. A save does not hold this choice, and
/// cannot be rewound once anything is forgotten.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_keep_years(world: *mut MoiraiWorld, years: u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let mut state = lock(world)?;
        state.recall()?;
        Ok(state.world.keep_years(Some(years).filter(|&years| years < u64::MAX))?)
    })
}
