//! Values from JavaScript, as `js/wire.ts` packs them.

use moirai::{Story, Value};

use crate::{Error, error};

/// What a double holds exactly.
pub(crate) const SAFE: u64 = (1 << 53) - 1;

fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (first, rest) = bytes.split_first_chunk().expect("JavaScript packs whole values");
    *bytes = rest;
    *first
}

fn text<'a>(bytes: &mut &'a [u8]) -> &'a str {
    let length = u32::from_le_bytes(take(bytes)) as usize;
    str::from_utf8(bytes.split_off(..length).expect("JavaScript packs whole values")).expect("JavaScript writes UTF-8")
}

pub(crate) fn value<'a>(story: &Story, bytes: &mut &'a [u8]) -> Result<Value<'a>, Error> {
    Ok(match take(bytes) {
        [0] => Value::Null,
        [tag @ (1 | 2)] => Value::Bool(tag == 2),
        [3] => match f64::from_le_bytes(take(bytes)) {
            whole if whole as i64 as f64 == whole && whole.abs() <= SAFE as f64 => Value::Number(whole as i64),
            real => Value::Float(real),
        },
        [4] => Value::Number(i64::from_le_bytes(take(bytes))),
        [5] => Value::Text(text(bytes)),
        [6] => {
            let id = text(bytes);
            let entity = id.split_once(':').and_then(|(ty, id)| Some(story.entity_type(ty)?.entity(id.parse().ok()?)));
            Value::Entity(entity.ok_or_else(|| error("bad-argument", format!("there is no {id} in this world")))?)
        }
        _ => Value::Set((0..u32::from_le_bytes(take(bytes))).map(|_| value(story, bytes)).collect::<Result<_, _>>()?),
    })
}

pub(crate) fn values<'a>(story: &Story, mut bytes: &'a [u8]) -> Result<Vec<Value<'a>>, Error> {
    let mut all = Vec::with_capacity(bytes.len() / 9);
    while !bytes.is_empty() {
        all.push(value(story, &mut bytes)?);
    }
    Ok(all)
}
