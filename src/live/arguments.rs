//! The values that a host passes to what it has prepared.

use std::fmt::Write;

use crate::check::counted;
use crate::compile::Loaded;
use crate::diagnostic::{Diagnostic, Span};
use crate::handles::{Value, ValueType};
use crate::history::History;
use crate::program::Type;
use crate::program::value::to_float;
use crate::run::{Loose, Unfit, loose};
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
        self.parameters.iter().map(move |(name, ty)| (&**name, ValueType::of(story, *ty)))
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
            loose(&story.0, &world.machine.store, *ty, value).map_err(|Unfit { given, help }| {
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
