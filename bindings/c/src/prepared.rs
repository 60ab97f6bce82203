//! Calls, queries and draws that are checked once, and then given values.

use std::ffi::{c_char, c_uint};
use std::mem::MaybeUninit;

use moirai::{LoadError, PreparedCall, PreparedDraw, PreparedQuery, Story, Value, World};

use crate::arguments::{array, free, handle, pairs, result, string};
use crate::data::{MoiraiEntity, MoiraiKind, MoiraiText, MoiraiValue};
use crate::guard::{Failure, MoiraiStatus, Outcome, guard};
use crate::story::MoiraiStory;
use crate::world::{MoiraiWorld, State, lend, lock};

/// A call, a query or a draw that is ready for any world of its story. Threads may share it.
pub enum MoiraiPrepared {
    Call(PreparedCall),
    Query(PreparedQuery),
    Draw(PreparedDraw),
}

/// What a call did.
#[repr(C)]
pub struct MoiraiCalled {
    /// False if the event stopped, at a `pick` with no match and no `else` or at a write through `null`.
    pub completed: bool,
    /// With all that it set off: by type, and oldest first within one. Each `type_name` lasts as long as the world.
    pub created: *const MoiraiEntity,
    pub created_count: usize,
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

/// `given` is valid, but for its kind, which C may have set to any number.
unsafe fn value<'a>(world: &World, given: &'a MaybeUninit<MoiraiValue>) -> Outcome<Value<'a>> {
    // SAFETY: the kind is the first field, and is known to be one before anything refers to the whole.
    unsafe {
        let kind = given.as_ptr().cast::<c_uint>().read();
        if kind > MoiraiKind::List as _ {
            return Err(Failure::argument(format!("{kind} is no `MoiraiKind`")));
        }
        let &MoiraiValue { kind, number, real, text: MoiraiText { bytes, length }, .. } = given.assume_init_ref();
        let text = || {
            let bytes = array(bytes.cast::<u8>(), length, "text")?;
            str::from_utf8(bytes).map_err(|_| Failure::argument("a value's `text` is not UTF-8".into()))
        };
        Ok(match kind {
            MoiraiKind::Null => Value::Null,
            MoiraiKind::Bool => Value::Bool(number != 0),
            MoiraiKind::Number => Value::Number(number),
            MoiraiKind::Float => Value::Float(real),
            MoiraiKind::Percentage => Value::Percentage(real),
            MoiraiKind::Text => Value::Text(text()?),
            MoiraiKind::Enum => Value::Enum(text()?),
            MoiraiKind::Entity => {
                let ty = text()?;
                let entity = number.try_into().ok().and_then(|id| world.entity_of(ty, id));
                Value::Entity(entity.ok_or_else(|| Failure::argument(format!("there is no {ty}:{number}")))?)
            }
            MoiraiKind::List => Value::Set(vec![]),
        })
    }
}

/// `values` is null or valid.
unsafe fn all<'a>(world: &World, values: *const MoiraiValue, count: usize) -> Outcome<Vec<Value<'a>>> {
    // SAFETY: it is null or valid.
    unsafe { array(values.cast(), count, "values")?.iter().map(|given| value(world, given)).collect() }
}

/// The start may create what a value names.
fn start(state: &mut State) -> Outcome {
    state.act(|world, host| world.run(0, host).map_err(|halt| crate::world::halted(world.story(), halt)))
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
            start(state)?;
            let values = all(&state.world, values, count)?;
            let done = state.act(|world, host| Ok(world.call_with(call, &values, host)?))?;
            let created = done.created.iter().map(|it| state.records.entity(state.world.story(), it)).collect();
            let (created, created_count) = arena.array(created);
            Ok(MoiraiCalled { completed: done.completed, created, created_count })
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
            let values = all(&state.world, values, count)?;
            let answer = state.world.ask_with(query, &values, &mut state.records.unread)?;
            Ok(match answer.value() {
                Value::Entity(entity) => {
                    let MoiraiEntity { type_name, id } = state.records.entity(state.world.story(), &entity);
                    MoiraiValue { kind: MoiraiKind::Entity, text: type_name, ..arena.value(&Value::Number(id.into())) }
                }
                other => arena.value(&other),
            })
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
            start(state)?;
            let values = all(&state.world, values, count)?;
            Ok(arena.text(&state.act(|world, host| Ok(world.draw_with(draw, &values, host)?))?))
        })?;
        Ok(())
    })
}
