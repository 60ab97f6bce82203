//! Values from a host, as the machine takes them.

use super::Loose;
use crate::compile::Loaded;
use crate::handles::Value;
use crate::program::Type;
use crate::program::value::{from_float, to_float};
use crate::world::Store;

/// A value that does not fit: what it is instead, and any help.
pub(crate) struct Unfit {
    pub given: String,
    pub help: String,
}

fn unfit(given: String, help: String) -> Unfit {
    Unfit { given, help }
}

/// Whether bits from a save are a value that this world can hold. The only such text is `null`.
pub(crate) fn is_value(story: &Loaded, store: &Store, ty: Type, bits: u64) -> bool {
    match ty {
        Type::Number => true,
        Type::Float => to_float(bits).is_finite() && from_float(to_float(bits)) == bits,
        Type::Percentage => bits <= from_float(100.0),
        Type::Bool => bits <= 1,
        Type::Enum(id) => bits <= story.program.schema.enums[id.index()].values.len() as u64,
        Type::Entity(id) => bits <= store.tables[id.index()].count().into(),
        Type::Text | Type::Void | Type::OldSet(_) => bits == 0,
    }
}

#[inline]
pub(crate) fn loose(story: &Loaded, store: &Store, ty: Type, value: &Value) -> Result<Loose, Unfit> {
    let (schema, longest) = (&story.program.schema, story.limits.text_bytes);
    let real = |real: f64| match ty {
        Type::Percentage if !(0.0..=100.0).contains(&real) => {
            Err(unfit(real.to_string(), "it lies from 0 to 100".into()))
        }
        _ if !real.is_finite() => Err(unfit(real.to_string(), String::new())),
        _ => Ok(from_float(real)),
    };
    Ok(Loose::Bits(match (ty, value) {
        (Type::Text | Type::Enum(_) | Type::Entity(_), Value::Null) => 0,
        (Type::Bool, &Value::Bool(truth)) => truth.into(),
        (Type::Number, &Value::Number(number)) => number as u64,
        (Type::Float | Type::Percentage, &Value::Number(number)) => real(number as f64)?,
        (Type::Float | Type::Percentage, &(Value::Float(number) | Value::Percentage(number))) => real(number)?,
        (Type::Text, Value::Text(text)) if text.len() > longest => {
            return Err(unfit(format!("longer than the limit of {longest} bytes"), String::new()));
        }
        (Type::Text, Value::Text(text)) if text.contains('\0') => {
            return Err(unfit("a text with a NUL".into(), String::new()));
        }
        (Type::Text, &Value::Text(text)) => return Ok(Loose::Text(text.into())),
        (Type::Enum(id), Value::Enum(name) | Value::Text(name)) => {
            let declared = &schema.enums[id.index()];
            let values = &declared.values[..declared.values.len() - declared.gone_values];
            let spelt = || name.bytes().map(|byte| if byte == b'_' { b' ' } else { byte });
            let place = values.iter().position(|value| value.bytes().eq(spelt()));
            1 + place.ok_or_else(|| unfit(format!("`{name}`"), format!("its values are {}", values.join(", "))))? as u64
        }
        (Type::Entity(id), Value::Entity(entity)) if entity.type_name() == &*story.type_names[id.index()] => {
            if !(1..=store.tables[id.index()].count()).contains(&entity.row) {
                return Err(unfit(format!("{entity}, which this world does not hold"), String::new()));
            }
            entity.row.into()
        }
        (Type::Entity(_), Value::Text(_)) => {
            return Err(unfit(
                "text".into(),
                "text is never taken for an entity: find the entity, and pass that".into(),
            ));
        }
        (_, given) => return Err(unfit(described(given), String::new())),
    }))
}

fn described(value: &Value) -> String {
    match value {
        Value::Null => "`null`".into(),
        Value::Bool(truth) => format!("`{truth}`"),
        Value::Number(number) => format!("the number {number}"),
        Value::Float(number) | Value::Percentage(number) => format!("the float {number:?}"),
        Value::Text(_) => "text".into(),
        Value::Enum(name) => format!("the enum value `{name}`"),
        Value::Entity(entity) => entity.to_string(),
        Value::Set(_) => "a list".into(),
    }
}
