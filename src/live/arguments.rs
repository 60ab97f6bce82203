//! The values that a host passes to what it has prepared.

use std::fmt::Write;

use crate::check::counted;
use crate::compile::Loaded;
use crate::diagnostic::{Diagnostic, Span};
use crate::handles::{EntityType, EnumType, Value, ValueType};
use crate::history::History;
use crate::program::Type;
use crate::program::value::{from_float, to_float};
use crate::run::Loose;
use crate::story::Story;
use crate::syntax::push_escaped;

/// What a prepared call, query or draw takes.
#[derive(Clone)]
pub(super) struct Signature {
    pub story: Story,
    /// What errors call it.
    pub title: String,
    /// Each name is without `$`.
    pub parameters: Vec<(String, Type)>,
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error("bad-value", Span::NOWHERE, message)
}

impl Signature {
    pub(super) fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, ValueType<'_>)> {
        let story = &*self.story.0;
        self.parameters.iter().map(move |(name, ty)| {
            let ty = match *ty {
                Type::Bool => ValueType::Bool,
                Type::Number => ValueType::Number,
                Type::Float => ValueType::Float,
                Type::Percentage => ValueType::Percentage,
                Type::Text => ValueType::Text,
                Type::Enum(id) => ValueType::Enum(EnumType { story, id }),
                Type::Entity(id) => ValueType::Entity(EntityType { story, id }),
                Type::Void | Type::OldSet(_) => unreachable!("no parameter has this type"),
            };
            (&**name, ty)
        })
    }

    /// The values as the machine takes them.
    pub(super) fn bind(&self, world: &History, values: &[Value]) -> Result<Vec<Loose>, Box<Diagnostic>> {
        let Signature { story, title, parameters } = self;
        if !world.story.is(story) {
            return Err(refusal(format!("{title} was prepared for another story")).into());
        }
        if values.len() != parameters.len() {
            let takes = counted(parameters.len(), "value");
            let mut error = refusal(format!("{title} takes {takes}, but is given {}", values.len()));
            if !parameters.is_empty() {
                let listed = Vec::from_iter(self.parameters().map(|(name, ty)| format!("${name}: {ty}")));
                error = error.help(format!("give `{}`", listed.join(", ")));
            }
            return Err(error.into());
        }
        let bind = |((name, ty), value): (&(String, Type), &Value)| {
            loose(world, *ty, value).map_err(|(given, help)| {
                let wanted = story.0.program.schema.type_name(*ty);
                let error = refusal(format!("`${name}: {wanted}` of {title} cannot be {given}"));
                Box::new(if help.is_empty() { error } else { error.help(help) })
            })
        };
        parameters.iter().zip(values).map(bind).collect()
    }

    /// Appends values as a story would write them.
    pub(super) fn write(&self, values: &[Loose], text: &mut String) {
        for (at, (value, &(_, ty))) in values.iter().zip(&self.parameters).enumerate() {
            text.push_str(if at > 0 { ", " } else { "" });
            write_value(&self.story.0, value, ty, text);
        }
    }
}

/// Gives what the value is instead, with any help.
fn loose(world: &History, ty: Type, value: &Value) -> Result<Loose, (String, String)> {
    let (schema, longest) = (&world.story.0.program.schema, world.story.0.limits.text_bytes);
    let real = |real: f64| match ty {
        Type::Percentage if !(0.0..=100.0).contains(&real) => Err((real.to_string(), "it lies from 0 to 100".into())),
        _ if !real.is_finite() => Err((real.to_string(), String::new())),
        _ => Ok(from_float(real)),
    };
    Ok(Loose::Bits(match (ty, value) {
        (Type::Text | Type::Enum(_) | Type::Entity(_), Value::Null) => 0,
        (Type::Bool, &Value::Bool(truth)) => truth.into(),
        (Type::Number, &Value::Number(number)) => number as u64,
        (Type::Float | Type::Percentage, &Value::Number(number)) => real(number as f64)?,
        (Type::Float | Type::Percentage, &(Value::Float(number) | Value::Percentage(number))) => real(number)?,
        (Type::Text, Value::Text(text)) if text.len() > longest => {
            return Err((format!("longer than the limit of {longest} bytes"), String::new()));
        }
        (Type::Text, Value::Text(text)) if text.contains('\0') => {
            return Err(("a text with a NUL".into(), String::new()));
        }
        (Type::Text, &Value::Text(text)) => return Ok(Loose::Text(text.into())),
        (Type::Enum(id), Value::Enum(name) | Value::Text(name)) => {
            let declared = &schema.enums[id.index()];
            let values = &declared.values[..declared.values.len() - declared.gone_values];
            let spelt = || name.bytes().map(|byte| if byte == b'_' { b' ' } else { byte });
            let place = values.iter().position(|value| value.bytes().eq(spelt()));
            1 + place.ok_or_else(|| (format!("`{name}`"), format!("its values are {}", values.join(", "))))? as u64
        }
        (Type::Entity(id), Value::Entity(entity)) if entity.type_name() == &*world.story.0.type_names[id.index()] => {
            if !(1..=world.machine.store.tables[id.index()].count()).contains(&entity.row) {
                return Err((format!("{entity}, which this world does not hold"), String::new()));
            }
            entity.row.into()
        }
        (Type::Entity(_), Value::Text(_)) => {
            return Err(("text".into(), "text is never taken for an entity: find the entity, and pass that".into()));
        }
        (_, given) => return Err((described(given), String::new())),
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

fn write_value(story: &Loaded, value: &Loose, ty: Type, text: &mut String) {
    let (schema, bits) = match value {
        &Loose::Bits(bits) => (&story.program.schema, bits),
        Loose::Text(words) => {
            text.push('\'');
            words.chars().for_each(|c| push_escaped(c, '\'', text));
            return text.push('\'');
        }
    };
    _ = match ty {
        Type::Bool => write!(text, "{}", bits != 0),
        Type::Number => write!(text, "{}", bits as i64),
        Type::Float | Type::Percentage => match to_float(bits) {
            whole if whole.fract() == 0.0 => write!(text, "{whole}.0"),
            real => write!(text, "{real}"),
        },
        _ if bits == 0 => text.write_str("null"),
        Type::Enum(id) => {
            let declared = &schema.enums[id.index()];
            write!(text, "{}.{}", declared.name, declared.values[bits as usize - 1].replace(' ', "_"))
        }
        _ => write!(text, "{}:{bits}", schema.type_name(ty)),
    };
}
