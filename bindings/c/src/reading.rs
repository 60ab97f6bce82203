//! Reading a world: its entities, queries, and changes.

use std::ffi::c_char;

use moirai::{Edit, News, Value};

use crate::arguments::{result, string, strings};
use crate::data::{Arena, MoiraiEntity, MoiraiText, MoiraiValue};
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::values::entity_type;
use crate::world::{MoiraiWorld, halted, lend, lock};

/// What a `MoiraiChange` did.
#[repr(C)]
pub enum MoiraiEdit {
    /// The entity came to be. `property` is empty.
    Created,
    /// The property went from `before` to `after`.
    Set,
    /// The set gained `after`.
    Added,
    /// The set lost `before`.
    Removed,
}

/// Something that has happened to a watched type or property.
#[repr(C)]
pub struct MoiraiChange {
    pub edit: MoiraiEdit,
    pub year: i64,
    pub entity: MoiraiEntity,
    pub property: MoiraiText,
    pub before: MoiraiValue,
    pub after: MoiraiValue,
}

/// The year on the story's clock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_year(world: *mut MoiraiWorld, year: *mut i64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let year = result(year, "year")?;
        *year = lock(world)?.world.year();
        Ok(())
    })
}

/// The names of the story's types, as a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_types(world: *mut MoiraiWorld, names: *mut MoiraiValue) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let names = result(names, "names")?;
        *names = lend(&mut *lock(world)?, "types", |state, arena| {
            Ok(arena.value(&Value::Set(state.world.story().types().map(|ty| Value::Text(ty.name())).collect())))
        })?;
        Ok(())
    })
}

/// The names of a type's properties, as a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_properties(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    names: *mut MoiraiValue,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (names, type_name) = (result(names, "names")?, string(type_name, "type_name")?);
        *names = lend(&mut *lock(world)?, "properties", |state, arena| {
            let properties = entity_type(state.world.story(), type_name)?.properties();
            Ok(arena.value(&Value::Set(properties.map(|property| Value::Text(property.name())).collect())))
        })?;
        Ok(())
    })
}

/// How many entities a type has. Their ids run from 1 to that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_count(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    count: *mut u32,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (count, world) = (result(count, "count")?, &lock(world)?.world);
        *count = world.entities(entity_type(world.story(), string(type_name, "type_name")?)?).len() as u32;
        Ok(())
    })
}

/// A property of an entity. Its `name` is always text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_get(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    id: u32,
    property: *const c_char,
    value: *mut MoiraiValue,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (value, ty, name) =
            (result(value, "value")?, string(type_name, "type_name")?, string(property, "property")?);
        *value = lend(&mut *lock(world)?, "get", |state, arena| {
            let (world, lacks) = (&state.world, Failure::argument);
            let property = entity_type(world.story(), ty)?.property(name);
            let property = property.ok_or_else(|| lacks(format!("`{ty}` has no property `{name}`")))?;
            let id = format!("{ty}:{id}");
            let entity = world.entity(&id).ok_or_else(|| lacks(format!("there is no {id}")))?;
            Ok(match name {
                "name" => arena.value(&Value::Text(&world.name(&entity))),
                _ => arena.value(&world.get(&entity, property)),
            })
        })?;
        Ok(())
    })
}

/// Answers an expression, or lists the matches of an `each`. It changes nothing. A text that was among the `queries`
/// of the load is answered at once. Any other is compiled first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_query(
    world: *mut MoiraiWorld,
    query: *const c_char,
    value: *mut MoiraiValue,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (value, text) = (result(value, "value")?, string(query, "query")?);
        *value = lend(&mut *lock(world)?, "query", |state, arena| {
            let query = state.queries.get(text).cloned().map_or_else(|| state.world.story().query(text), Ok)?;
            let answer = state.world.ask(&query, &mut state.records.unread).map_err(|halt| {
                let mut failure = halted(query.story(), halt);
                failure.status = MoiraiStatus::Refused;
                failure
            })?;
            Ok(arena.value(&answer.value()))
        })?;
        Ok(())
    })
}

/// Watches these from now on, in place of what was watched. `Person` means that type's creations and all its
/// properties, and `Person.alive` one property. Changes gather until they are taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_watch(
    world: *mut MoiraiWorld,
    what: *const *const c_char,
    count: usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let mut state = lock(world)?;
        state.watcher = Some(state.world.watch(&strings(what, count, "what")?)?);
        Ok(())
    })
}

fn change(arena: &mut Arena, news: News) -> MoiraiChange {
    let (year, entity, property, (edit, before, after)) = match news {
        News::Created { year, entity } => (year, entity, "", (MoiraiEdit::Created, Value::Null, Value::Null)),
        News::Changed(change) => {
            let edit = match change.edit {
                Edit::Set { old, new } => (MoiraiEdit::Set, old, new),
                Edit::Added(member) => (MoiraiEdit::Added, Value::Null, member),
                Edit::Removed(member) => (MoiraiEdit::Removed, member, Value::Null),
            };
            (change.year, change.entity, change.property.name(), edit)
        }
    };
    let (entity, property) = (arena.entity(&entity), arena.text(property));
    MoiraiChange { edit, year, entity, property, before: arena.value(&before), after: arena.value(&after) }
}

/// Takes what has happened to the watched since the last time, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_changes(
    world: *mut MoiraiWorld,
    changes: *mut *const MoiraiChange,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (changes, count) = (result(changes, "changes")?, result(count, "count")?);
        (*changes, *count) = lend(&mut *lock(world)?, "changes", |state, arena| {
            let news = state.watcher.as_mut().map_or(vec![], |watcher| watcher.news(&state.world));
            let changes = news.into_iter().map(|news| change(arena, news)).collect();
            Ok(arena.array(changes))
        })?;
        Ok(())
    })
}
