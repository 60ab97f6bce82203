//! Making a world, and all that changes one.

use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, TryLockError};

use moirai::{Cancel, Halt, Host, Query, Story, TaleWatcher, Watcher, World, WorldOptions};

use crate::arguments::{free, handle, pairs, result, string};
use crate::data::{Arena, MoiraiText};
use crate::guard::{Failure, MoiraiStatus, Outcome, guard};
use crate::own_data::Functions;
use crate::records::Records;
use crate::story::MoiraiStory;

/// One history of a story.
pub struct MoiraiWorld(Mutex<State>);

/// A switch by which any thread cancels the worlds that were made with it.
pub struct MoiraiCancel(Cancel);

pub(crate) struct State {
    pub world: World,
    pub queries: BTreeMap<String, Query>,
    pub records: Records,
    pub functions: Functions,
    pub watcher: Option<Watcher>,
    pub tales: Option<TaleWatcher>,
    /// By function: what it last gave out.
    lent: BTreeMap<&'static str, Arena>,
}

/// Makes what a function gives out, and keeps it in the world in place of what that function gave before.
pub(crate) fn lend<T>(
    state: &mut State,
    function: &'static str,
    make: impl FnOnce(&mut State, &mut Arena) -> Outcome<T>,
) -> Outcome<T> {
    // The old one lives until now, since the arguments may point into it.
    let mut arena = Arena::default();
    let made = make(state, &mut arena)?;
    state.lent.insert(function, arena);
    Ok(made)
}

/// `world` is null or valid.
pub(crate) unsafe fn lock<'a>(world: *mut MoiraiWorld) -> Outcome<MutexGuard<'a, State>> {
    // SAFETY: it is null or valid.
    unsafe { handle(world, "world") }?.0.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            Failure::argument("`world` is in use on another thread, or is calling a function of yours".into())
        }
        TryLockError::Poisoned(_) => Failure::plain(MoiraiStatus::Panic, "panic", "this world has met a bug in Moirai"),
    })
}

pub(crate) fn halted(story: &Story, halt: Halt) -> Failure {
    match halt {
        Halt::Fault(fault) => Failure::new(MoiraiStatus::Fault, story.source().clone(), *fault),
        Halt::Cancelled => Failure::plain(MoiraiStatus::Cancelled, "cancelled", halt.to_string()),
    }
}

impl State {
    /// Does what may make records, and tells a failure that has stopped the world from one that has not.
    #[inline]
    pub(crate) fn act<T>(&mut self, work: impl FnOnce(&mut World, &mut dyn Host) -> Outcome<T>) -> Outcome<T> {
        work(&mut self.world, &mut (&mut self.records.unread, &mut self.functions)).map_err(|mut failure| {
            failure.status = match self.world.is_halted().then(|| self.world.run(0, &mut ())) {
                Some(Err(Halt::Cancelled)) => match self.records.overflow() {
                    Some(overflow) => return overflow,
                    None => MoiraiStatus::Cancelled,
                },
                Some(_) => MoiraiStatus::Fault,
                None => MoiraiStatus::Refused,
            };
            failure
        })
    }

    /// Makes it keep its history, if it does not.
    pub(crate) fn recall(&mut self) -> Outcome {
        self.world.recall(WorldOptions::default(), &mut self.records.cancel).map_err(|halt| {
            let status = if halt == Halt::Cancelled { MoiraiStatus::Cancelled } else { MoiraiStatus::Refused };
            Failure { status, ..halted(self.world.story(), halt) }
        })
    }
}

pub(crate) fn boxed(world: World, story: &MoiraiStory, records: Records) -> *mut MoiraiWorld {
    let (queries, functions) = (story.queries.clone(), Functions::new(&story.story));
    let state = State { world, queries, records, functions, watcher: None, tales: None, lent: BTreeMap::new() };
    Box::into_raw(Box::new(MoiraiWorld(Mutex::new(state))))
}

/// `cancel` is null or valid.
pub(crate) unsafe fn switch(cancel: *const MoiraiCancel) -> Cancel {
    // SAFETY: it is null or valid.
    unsafe { cancel.as_ref() }.map(|cancel| cancel.0.clone()).unwrap_or_default()
}

/// A world in which nothing has run yet. Without `keep_history` its memory follows its entities alone, but it knows
/// entities only by their present names, and is slow to save the first time. `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_new(
    story: *const MoiraiStory,
    seed: u64,
    keep_history: bool,
    cancel: *const MoiraiCancel,
    world: *mut *mut MoiraiWorld,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (world, story) = (result(world, "world")?, handle(story, "story")?);
        let options = WorldOptions { keep_history, ..WorldOptions::default() };
        *world = boxed(World::new(&story.story, seed, options), story, Records::new(&story.story, &switch(cancel)));
        Ok(())
    })
}

/// Frees a world, and all that it has given out. It may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_free(world: *mut MoiraiWorld) {
    // SAFETY: the header's rules for pointers.
    unsafe { free(world) }
}

/// Runs the start if it has not run yet, and then that many years. After a fault the records up to it can be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_run(world: *mut MoiraiWorld, years: u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        lock(world)?.act(|world, host| world.run(years, host).map_err(|halt| halted(world.story(), halt)))
    })
}

/// Runs an event now, given as `event(arguments)`: `slay(Person:12, 'a wolf')`. One that faults is undone, and refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_call(world: *mut MoiraiWorld, call: *const c_char) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let call = string(call, "call")?;
        lock(world)?.act(|world, host| Ok(world.call(call, host)?))
    })
}

/// Draws from a table. Each of `variables` is `name=value` for its guards and holes, where a value is an entity if it
/// is one's name or is like `Person:12`, and otherwise text. What a `@distinct` table gives is used up in this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_draw(
    world: *mut MoiraiWorld,
    table: *const c_char,
    variables: *const *const c_char,
    variable_count: usize,
    text: *mut MoiraiText,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (text, table) = (result(text, "text")?, string(table, "table")?);
        let variables = pairs(variables, variable_count, "variables")?;
        *text = lend(&mut *lock(world)?, "draw", |state, arena| {
            Ok(arena.text(&state.act(|world, host| Ok(world.draw(table, &variables, host)?))?))
        })?;
        Ok(())
    })
}

/// A switch that is not yet set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_cancel_new(cancel: *mut *mut MoiraiCancel) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let cancel = result(cancel, "cancel")?;
        *cancel = Box::into_raw(Box::new(MoiraiCancel(Cancel::default())));
        Ok(())
    })
}

/// Sets the switch. Its worlds stop within a few thousand steps, and do not run again unless that was in a slice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_cancel_set(cancel: *const MoiraiCancel) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { handle(cancel, "cancel") }.map(|cancel| cancel.0.cancel()))
}

/// Clears the switch, so that a world whose slice it has ended can go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_cancel_reset(cancel: *const MoiraiCancel) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { handle(cancel, "cancel") }.map(|cancel| cancel.0.reset()))
}

/// Frees a switch. It may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_cancel_free(cancel: *mut MoiraiCancel) {
    // SAFETY: the header's rules for pointers.
    unsafe { free(cancel) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::last_message;
    use crate::story::{moirai_story_free, moirai_story_load};
    use std::ptr::{null, null_mut};

    #[test]
    fn a_busy_world_is_refused_and_a_panic_leaves_a_message_and_spoils_only_its_world() {
        let (mut story, mut worlds) = (null_mut(), [null_mut(); 2]);
        // SAFETY: every pointer is valid, or null where that is allowed.
        unsafe {
            moirai_story_load(c"empty".as_ptr(), null(), 0, null(), &mut story);
            worlds.iter_mut().for_each(|world| _ = moirai_world_new(story, 1, false, null(), world));
            let status = guard(|| {
                let _held = lock(worlds[0])?;
                panic!("it was {:?}", moirai_world_run(worlds[0], 1))
            });
            assert_eq!(status, MoiraiStatus::Panic);
            assert!(last_message().contains("a bug of its own: it was BadArgument"), "{}", last_message());
            assert_eq!(worlds.map(|world| moirai_world_run(world, 1)), [MoiraiStatus::Panic, MoiraiStatus::Ok]);
            worlds.into_iter().for_each(|world| moirai_world_free(world));
            moirai_story_free(story);
        }
    }
}
