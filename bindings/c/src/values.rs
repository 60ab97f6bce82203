//! Values from C.

use std::ffi::c_uint;
use std::mem::MaybeUninit;

use moirai::{EntityType, Story, Value};

use crate::arguments::array;
use crate::data::{MoiraiKind, MoiraiText, MoiraiValue};
use crate::guard::{Failure, Outcome};

pub(crate) fn entity_type<'a>(story: &'a Story, name: &str) -> Outcome<EntityType<'a>> {
    story.entity_type(name).ok_or_else(|| Failure::argument(format!("the story has no type `{name}`")))
}

/// `given` is valid, but for its kind, which C may have set to any number.
#[inline]
pub(crate) unsafe fn value<'a>(story: &Story, given: &MaybeUninit<MoiraiValue>, is_member: bool) -> Outcome<Value<'a>> {
    // SAFETY: the kind is the first field, and is known to be one before anything refers to the whole.
    unsafe {
        let kind = given.as_ptr().cast::<c_uint>().read();
        if kind > MoiraiKind::List as _ {
            return Err(Failure::argument(format!("{kind} is no `MoiraiKind`")));
        }
        let &MoiraiValue { kind, number, real, text: MoiraiText { bytes, length }, items, count } =
            given.assume_init_ref();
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
                let ty = entity_type(story, text()?)?;
                let id =
                    number.try_into().map_err(|_| Failure::argument(format!("there is no {}:{number}", ty.name())))?;
                Value::Entity(ty.entity(id))
            }
            MoiraiKind::List if is_member => return Err(Failure::argument("a list cannot hold a list".into())),
            MoiraiKind::List => Value::Set(list(story, (items, count), true)?),
        })
    }
}

/// The array is null or valid.
pub(crate) unsafe fn list<'a>(
    story: &Story,
    (values, count): (*const MoiraiValue, usize),
    are_members: bool,
) -> Outcome<Vec<Value<'a>>> {
    // SAFETY: it is null or valid.
    unsafe {
        let given = array(values.cast(), count, if are_members { "items" } else { "values" })?;
        let mut all = Vec::with_capacity(given.len());
        for it in given {
            all.push(value(story, it, are_members)?);
        }
        Ok(all)
    }
}
