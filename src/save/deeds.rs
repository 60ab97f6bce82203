//! What a host has done to a world. A deed holds values and no names to look up, which could fit another entity later.

use serde::{Deserialize, Serialize};

use super::format::Packed;
use crate::compile::Loaded;
use crate::program::value::{from_float, to_float};
use crate::program::{RuleId, RuleKind, Type, YEAR_END};
use crate::run::Loose;
use crate::world::Store;

/// Each was done at the end of that day of `year`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Deed<A = Argument> {
    /// `text` is the call as it was written.
    Call {
        year: i64,
        #[serde(default = "year_end")]
        day: u32,
        text: String,
        event: String,
        arguments: Vec<A>,
    },
    /// The host's draw of that `number` from the table, which used up results of a `@distinct` table.
    Draw {
        year: i64,
        #[serde(default = "year_end")]
        day: u32,
        table: String,
        number: u64,
        with: Vec<(String, Variable)>,
    },
    /// The host created entities or set properties, which `text` sums up. `cells` are as in `save/cells.rs`.
    Edit { year: i64, day: u32, text: String, cells: Packed },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Argument {
    /// A number, a bool, an entity's id, or the place of an enum's value from 1. 0 is `null`.
    Whole(i64),
    /// A string, or a float in the fewest digits that read back as it.
    Text(String),
}

/// What a draw's variable holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Variable {
    Text(String),
    /// As `Person:12`.
    Entity(String),
    /// The name of a type, and a value of it.
    Typed(String, Argument),
}

impl Variable {
    pub(crate) fn typed(story: &Loaded, ty: Type, value: &Loose) -> Variable {
        Variable::Typed(story.program.schema.type_name(ty).into(), Argument::new(value, ty))
    }

    pub(crate) fn type_name(&self) -> &str {
        match self {
            Variable::Text(_) => "string",
            Variable::Entity(id) => id.split_once(':').map_or(id, |(ty, _)| ty),
            Variable::Typed(ty, _) => ty,
        }
    }

    /// `ty` is the type of that name.
    pub(crate) fn value(&self, story: &Loaded, store: &Store, ty: Type) -> Option<Loose> {
        match self {
            Variable::Text(text) => Some(Loose::Text(text.clone())),
            Variable::Entity(id) => Argument::Whole(id.split_once(':')?.1.parse().ok()?).value(story, store, ty),
            Variable::Typed(_, value) => value.value(story, store, ty),
        }
    }
}

/// Version 1 had no days.
fn year_end() -> u32 {
    YEAR_END
}

fn parameters(story: &Loaded, rule: RuleId) -> &[Type] {
    let routine = &story.program.routines[story.program.rules[rule.index()].routine.index()];
    &routine.locals[..routine.params as usize]
}

impl Deed {
    pub(crate) fn call(story: &Loaded, (year, day): (i64, u32), text: &str, rule: RuleId, arguments: &[Loose]) -> Deed {
        let arguments =
            arguments.iter().zip(parameters(story, rule)).map(|(argument, &ty)| Argument::new(argument, ty));
        let event = story.program.rules[rule.index()].name.clone();
        Deed::Call { year, day, text: text.to_owned(), event, arguments: arguments.collect() }
    }

    pub(crate) fn when(&self) -> (i64, u32) {
        let (Deed::Call { year, day, .. } | Deed::Draw { year, day, .. } | Deed::Edit { year, day, .. }) = self;
        (*year, *day)
    }
}

/// A saved call as the machine takes it, unless the story has no such event or the world no such values.
pub(crate) fn resolve(
    story: &Loaded,
    store: &Store,
    event: &str,
    arguments: &[Argument],
) -> Option<(RuleId, Vec<Loose>)> {
    let mut rules = (0..).map(RuleId).zip(&story.program.rules);
    let (rule, _) = rules.find(|(_, rule)| rule.name == event && matches!(rule.kind, RuleKind::Event { .. }))?;
    let types = Some(parameters(story, rule)).filter(|types| types.len() == arguments.len())?;
    let values = arguments.iter().zip(types).map(|(argument, &ty)| argument.value(story, store, ty));
    Some((rule, values.collect::<Option<_>>()?))
}

impl Argument {
    fn new(value: &Loose, ty: Type) -> Argument {
        match value {
            Loose::Text(text) => Argument::Text(text.clone()),
            &Loose::Bits(bits) if ty.is_float() => Argument::Text(format!("{:?}", to_float(bits))),
            &Loose::Bits(bits) => Argument::Whole(bits as i64),
        }
    }

    /// None if the world has no such value.
    fn value(&self, story: &Loaded, store: &Store, ty: Type) -> Option<Loose> {
        let up_to = |whole: i64, most: usize| (whole as u64 <= most as u64).then_some(Loose::Bits(whole as u64));
        match (self, ty) {
            (Argument::Text(text), Type::Text) => Some(Loose::Text(text.clone())),
            (Argument::Text(digits), Type::Float | Type::Percentage) => {
                let range = if ty == Type::Float { f64::MIN..=f64::MAX } else { 0.0..=100.0 };
                digits.parse().ok().filter(|float| range.contains(float)).map(|float| Loose::Bits(from_float(float)))
            }
            (&Argument::Whole(whole), Type::Number) => Some(Loose::Bits(whole as u64)),
            (&Argument::Whole(whole), Type::Text) => up_to(whole, 0),
            (&Argument::Whole(whole), Type::Bool) => up_to(whole, 1),
            (&Argument::Whole(whole), Type::Enum(id)) => {
                up_to(whole, story.program.schema.enums[id.index()].values.len())
            }
            (&Argument::Whole(whole), Type::Entity(id)) => up_to(whole, store.tables[id.index()].count() as usize),
            _ => None,
        }
    }
}
