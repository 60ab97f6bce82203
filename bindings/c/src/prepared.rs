//! Calls, queries and draws that are checked once, and then given values.

use std::ffi::c_char;

use moirai::{Called, LoadError, PreparedCall, PreparedDraw, PreparedQuery, Story};

use crate::arguments::{free, handle, pairs, result, string};
use crate::data::{Arena, MoiraiEntity, MoiraiText, MoiraiValue};
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::story::MoiraiStory;
use crate::values::list;
use crate::world::{MoiraiWorld, State, lend, lock};

/// A call, a query or a draw that is ready for any world of its story. Threads may share it.
pub enum MoiraiPrepared {
    Call(PreparedCall),
    Query(PreparedQuery),
    Draw(PreparedDraw),
}

/// What a call or an edit did.
#[repr(C)]
pub struct MoiraiCalled {
    /// False if the event stopped, at a `pick` with no match and no `else` or at a write through `null`.
    pub completed: bool,
    /// With all that it set off: by type, and oldest first within one. Each `type_name` lasts as long as the world.
    pub created: *const MoiraiEntity,
    pub created_count: usize,
}

impl MoiraiCalled {
    pub(crate) fn new(done: &Called, state: &State, arena: &mut Arena) -> MoiraiCalled {
        let created = done.created.iter().map(|it| state.records.type_names.entity(it)).collect();
        let (created, created_count) = arena.array(created);
        MoiraiCalled { completed: done.completed, created, created_count }
    }
}

/// Each pointer is null or valid.
unsafe fn prepare(
    story: *const MoiraiStory,
    (text, name): (*const c_char, &str),
    (variables, count): (*const *const c_char, usize),
    prepared: *mut *mut MoiraiPrepared,
    make: impl FnOnce(&Story, &str, &[(&str, &str)]) -> Result<MoiraiPrepared, Box<LoadError>>,
) -> MoiraiStatus {
    // SAFETY: each is null or valid.
    guard(|| unsafe {
        let (prepared, story) = (result(prepared, "prepared")?, &handle(story, "story")?.story);
        *prepared = Box::into_raw(Box::new(make(story, string(text, name)?, &pairs(variables, count, "variables")?)?));
        Ok(())
    })
}

/// Prepares calls of an event, for `moirai_world_call_with`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_prepare_call(
    story: *const MoiraiStory,
    event: *const c_char,
    prepared: *mut *mut MoiraiPrepared,
) -> MoiraiStatus {
    let make = |story: &Story, event: &str, _: &[(&str, &str)]| story.prepare_call(event).map(MoiraiPrepared::Call);
    // SAFETY: the header's rules for pointers.
    unsafe { prepare(story, (event, "event"), (std::ptr::null(), 0), prepared, make) }
}

/// Prepares a query, for `moirai_world_ask_with`. Each of `variables` is a name and a type, as in `home=Town`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_prepare_query(
    story: *const MoiraiStory,
    query: *const c_char,
    variables: *const *const c_char,
    variable_count: usize,
    prepared: *mut *mut MoiraiPrepared,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    unsafe {
        prepare(story, (query, "query"), (variables, variable_count), prepared, |story, query, variables| {
            story.prepare_query(query, variables).map(MoiraiPrepared::Query)
        })
    }
}

/// Prepares draws from a table, for `moirai_world_draw_with`. The `variables` are as for a query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_prepare_draw(
    story: *const MoiraiStory,
    table: *const c_char,
    variables: *const *const c_char,
    variable_count: usize,
    prepared: *mut *mut MoiraiPrepared,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    unsafe {
        prepare(story, (table, "table"), (variables, variable_count), prepared, |story, table, variables| {
            story.prepare_draw(table, variables).map(MoiraiPrepared::Draw)
        })
    }
}

/// Frees what was prepared. It may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_prepared_free(prepared: *mut MoiraiPrepared) {
    // SAFETY: the header's rules for pointers.
    unsafe { free(prepared) }
}

fn other_kind(wanted: &str) -> Failure {
    Failure::argument(format!("`prepared` is no {wanted}"))
}

/// Runs a prepared event now. A value's text needs no NUL after it. Text stays text, whatever it holds, but that it
/// may name the value of an enum. A number serves for a float or a percentage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_call_with(
    world: *mut MoiraiWorld,
    prepared: *const MoiraiPrepared,
    values: *const MoiraiValue,
    count: usize,
    called: *mut MoiraiCalled,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let called = result(called, "called")?;
        let MoiraiPrepared::Call(call) = handle(prepared, "prepared")? else { return Err(other_kind("call")) };
        *called = lend(&mut *lock(world)?, "call_with", |state, arena| {
            let values = list(state.world.story(), (values, count), false)?;
            let done = state.act(|world, host| Ok(world.call_with(call, &values, host)?))?;
            Ok(MoiraiCalled::new(&done, state, arena))
        })?;
        Ok(())
    })
}

/// Answers a prepared query. The `values` are as for a call, and `value` may not be one of them. If the answer is an
/// entity, its `text` lasts as long as the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_ask_with(
    world: *mut MoiraiWorld,
    prepared: *const MoiraiPrepared,
    values: *const MoiraiValue,
    count: usize,
    value: *mut MoiraiValue,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let value = result(value, "value")?;
        let MoiraiPrepared::Query(query) = handle(prepared, "prepared")? else { return Err(other_kind("query")) };
        *value = lend(&mut *lock(world)?, "ask_with", |state, arena| {
            let values = list(state.world.story(), (values, count), false)?;
            let answer = state.world.ask_with(query, &values, &mut state.records.unread)?;
            Ok(state.records.type_names.value(&answer.value(), arena))
        })?;
        Ok(())
    })
}

/// Makes a prepared draw. The `values` are as for a call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_draw_with(
    world: *mut MoiraiWorld,
    prepared: *const MoiraiPrepared,
    values: *const MoiraiValue,
    count: usize,
    text: *mut MoiraiText,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let text = result(text, "text")?;
        let MoiraiPrepared::Draw(draw) = handle(prepared, "prepared")? else { return Err(other_kind("draw")) };
        *text = lend(&mut *lock(world)?, "draw_with", |state, arena| {
            let values = list(state.world.story(), (values, count), false)?;
            Ok(arena.text(&state.act(|world, host| Ok(world.draw_with(draw, &values, host)?))?))
        })?;
        Ok(())
    })
}
