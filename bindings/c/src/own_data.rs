//! What a game brings to a world: answers for `@host` functions, and entities of its own.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use moirai::{Host, Story, Value};

use crate::arguments::{array, result, string, strings};
use crate::data::{Arena, MoiraiValue, TypeNames};
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::prepared::MoiraiCalled;
use crate::values::{entity_type, list, value};
use crate::world::{MoiraiWorld, lend, lock};

/// Gives the result of a `@host` function in `answer`, which starts as null, or returns false to let its body serve. The
/// `arguments` last until it returns, but the `text` of an entity as long as the world. Any text in the answer must last until just after. It is called on the thread
/// that runs the world, cannot use that world, and must return normally.
pub type MoiraiFunction = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        arguments: *const MoiraiValue,
        count: usize,
        answer: *mut MoiraiValue,
    ) -> bool,
>;

pub(crate) struct Functions {
    story: Story,
    by_name: BTreeMap<String, (MoiraiFunction, *mut c_void)>,
    /// An answer may be one of the arguments.
    lent: Arena,
    type_names: TypeNames,
}

impl Functions {
    pub(crate) fn new(story: &Story) -> Functions {
        Functions {
            story: story.clone(),
            by_name: BTreeMap::new(),
            lent: Arena::default(),
            type_names: TypeNames::new(story),
        }
    }
}

impl Host for Functions {
    fn answer<'a>(&'a mut self, function: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let (&(function, context), lent) = (self.by_name.get(function)?, self.lent.clear());
        let (arguments, mut answer) =
            (Vec::from_iter(arguments.iter().map(|it| self.type_names.value(it, lent))), MaybeUninit::zeroed());
        // SAFETY: the caller's function takes these, and leaves a valid answer.
        unsafe {
            let answers = function?(context, arguments.as_ptr(), arguments.len(), answer.as_mut_ptr());
            // No function gives a list, so this is the story's fault `bad-answer`.
            answers.then(|| value(&self.story, &answer, true).unwrap_or(Value::Set(vec![])))
        }
    }
}

/// Supplies the `@host` function of that name from now on, or with NULL no longer. A method goes by `Type.name`, and
/// `$self` is its first argument. `context` must last as long as the function is supplied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_supply(
    world: *mut MoiraiWorld,
    name: *const c_char,
    function: MoiraiFunction,
    context: *mut c_void,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (name, mut state) = (string(name, "name")?, lock(world)?);
        let functions = &mut state.functions;
        if !functions.story.host_functions().contains(name) {
            return Err(Failure::argument(format!("the story has no `@host` function `{name}`")));
        }
        functions.by_name.insert(name.into(), (function, context));
        Ok(())
    })
}

/// Creates `count` entities of a type. `values` has one for each of `properties` for the first entity, then for the
/// second, and so on. They are as for `moirai_world_call_with`, and a set takes a list. It is one firing in the history,
/// after which the triggers run. One that faults or breaks a fate is undone, and refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_create(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    count: usize,
    properties: *const *const c_char,
    property_count: usize,
    values: *const MoiraiValue,
    called: *mut MoiraiCalled,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (called, ty) = (result(called, "called")?, string(type_name, "type_name")?);
        let properties = strings(properties, property_count, "properties")?;
        *called = lend(&mut *lock(world)?, "create", |state, arena| {
            let values = list(state.world.story(), (values, count.saturating_mul(property_count)), false)?;
            let done = state.act(|world, host| Ok(world.create(ty, count, &properties, &values, host)?))?;
            Ok(MoiraiCalled::new(&done, state, arena))
        })?;
        Ok(())
    })
}

/// Sets properties of `count` entities of one type, as `moirai_world_create` does. A set gets just the members given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_set(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    ids: *const u32,
    count: usize,
    properties: *const *const c_char,
    property_count: usize,
    values: *const MoiraiValue,
    called: *mut MoiraiCalled,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (called, ty, ids) = (result(called, "called")?, string(type_name, "type_name")?, array(ids, count, "ids")?);
        let properties = strings(properties, property_count, "properties")?;
        *called = lend(&mut *lock(world)?, "set", |state, arena| {
            let ty = entity_type(state.world.story(), ty)?;
            let entities = Vec::from_iter(ids.iter().map(|&id| ty.entity(id)));
            let values = list(state.world.story(), (values, count.saturating_mul(property_count)), false)?;
            let done = state.act(|world, host| Ok(world.set(&entities, &properties, &values, host)?))?;
            Ok(MoiraiCalled::new(&done, state, arena))
        })?;
        Ok(())
    })
}
