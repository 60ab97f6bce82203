//! Puts the entities in a story's terms.

use super::{Fitting, Target};
use crate::compile::Loaded;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Prop, PropId, Schema, Type};
use crate::run::{Limit, Rows, Trap, Values};
use crate::save::SaveError;
use crate::save::format::{ensure, item};
use crate::save::shape::PropShape;
use crate::save::state::Column;
use crate::save::values::convert;
use crate::syntax::ast::DefinitionKind;
use crate::words::Text;
use crate::world::prose::{Piece, Printer};
use crate::world::table::{Row, Table};
use crate::world::texts::Texts;

const DISAGREE: &str = "its entities do not agree with its types";

/// Where a story defines a type or an enum, or that type's property.
pub(super) fn place(story: &Loaded, name: &str, prop: Option<&str>) -> Span {
    let found = story.tree.borrow_owner().definitions.iter().find_map(|definition| match (&definition.kind, prop) {
        _ if definition.name.text != name => None,
        (DefinitionKind::Entity(entity), Some(prop)) => {
            entity.properties.iter().find(|it| it.name.text == prop).map(|it| it.name.span.to(it.ty.span))
        }
        (DefinitionKind::Entity(_) | DefinitionKind::Enum(_), None) => Some(definition.name.span),
        _ => None,
    });
    found.unwrap_or(Span::NOWHERE)
}

fn full_name(schema: &Schema, prop: &Prop) -> String {
    format!("{}.{}", schema.types[prop.owner.index()].name, prop.name)
}

fn spelled(schema: &Schema, ty: Type, is_set: bool) -> String {
    if is_set { format!("[{}]", schema.type_name(ty)) } else { schema.type_name(ty).into() }
}

/// The error for a value that its property's new type cannot hold: now, or in a year of the past.
pub(super) fn lossy(
    story: &Loaded,
    texts: &Texts,
    (prop, row): (PropId, Row),
    (from, bits): (Type, u64),
    year: Option<i64>,
) -> Diagnostic {
    let (schema, mut printed) = (&story.program.schema, Text::default());
    let (declared, owner) = (&schema.props[prop.index()], &schema.types[schema.props[prop.index()].owner.index()].name);
    let value = match from {
        Type::Entity(ty) => format!("{}:{bits}", schema.types[ty.index()].name),
        Type::Text => format!("'{}'", crate::lines::excerpt(texts.get(bits as u32), 40)),
        Type::Float => crate::program::value::to_float(bits).to_string(),
        _ => {
            Printer { schema, texts }.piece(Piece::Value(from), bits, &mut printed);
            printed.as_str().into()
        }
    };
    let (name, to) = (full_name(schema, declared), spelled(schema, declared.ty, declared.is_set));
    let holds = year.map_or(format!("holds {value}"), |year| format!("held {value} in the year {year}"));
    let message = format!("`{name}` cannot become `{to}` without losing what it holds in the save");
    Diagnostic::error("lossy-type", place(story, owner, Some(&declared.name)), message)
        .label(format!("{owner}:{row} {holds}"))
        .help("give it its old type back, or give the new property another name: the old one then stays in the past")
}

impl Fitting {
    pub(super) fn entities(&mut self, target: &mut Target) -> Result<(Vec<Rows>, Vec<Values>), SaveError> {
        let (contents, story, ids) = (self.contents.clone(), target.story, target.meaning.ids);
        let (shape, schema, columns) =
            (&contents.last().shape, &story.program.schema, std::mem::take(&mut self.state.props));
        ensure((self.state.types.len(), columns.len()) == (shape.types.len(), shape.props.len()), DISAGREE)?;
        let mut types: Vec<_> =
            schema.types.iter().map(|ty| Rows { count: ty.has_first.into(), ..Rows::default() }).collect();
        let mut bytes = 0;
        for (number, (then, id)) in shape.types.iter().zip(&ids.types).enumerate() {
            let (saved, now) = (&self.state.types[number], &schema.types[id.index()]);
            ensure(saved.count <= Table::MOST && saved.count >= then.has_first.into(), DISAGREE)?;
            let keeps_parents = then.parents.iter().map(|&it| ids.props[it as usize]).eq(now.parents.iter().copied());
            let (count, created) =
                (saved.count.max(now.has_first.into()), saved.created || !then.singleton && saved.count > 0);
            types[id.index()] =
                Rows { count, created: created && now.singleton, tangled: saved.tangled || !keeps_parents };
            bytes += u64::from(count) * now.props.len() as u64 * 4;
            if now.singleton && count > 1 {
                let message = format!("`{}` cannot become a singleton, since the save holds {count} of them", now.name);
                let error = Diagnostic::error("lossy-type", place(story, &now.name, None), message);
                self.refuse(error.help("keep it an `entity`, or give the singleton another name"));
            }
        }
        if bytes > story.limits.memory_bytes {
            return Err(SaveError(Trap::Limit(Limit::Memory).describe(story, Span::NOWHERE, None).into()));
        }
        let mut props = vec![Values::default(); schema.props.len()];
        for ((then, &id), column) in shape.props.iter().zip(&ids.props).zip(columns) {
            props[id.index()] = Values { writes: column.writes, words: self.column(target, then, id, column)? };
        }
        props[Schema::YEAR.index()].words = vec![self.last().year as u64];
        Ok((types, props))
    }

    fn column(
        &mut self,
        target: &mut Target,
        then: &PropShape,
        prop: PropId,
        column: Column,
    ) -> Result<Vec<u64>, SaveError> {
        let (Target { story, meaning, .. }, schema) = (&*target, &target.story.program.schema);
        let (now, from) = (&schema.props[prop.index()], meaning.ids.ty(then.kind)?);
        let (mut members, mut rows) = (0, 0);
        let words = column.values.into_iter().map(|saved| {
            rows += usize::from(members == 0);
            if then.is_set && members == 0 {
                members = saved as u64;
                return Ok(members);
            }
            members -= u64::from(then.is_set);
            meaning.value(then.kind, saved)
        });
        let mut words = words.collect::<Result<Vec<_>, _>>()?;
        ensure(members == 0 && rows == *item(&meaning.counts, then.owner)? as usize, DISAGREE)?;
        if (from, then.is_set) != (now.ty, now.is_set) {
            let (story, change) =
                (*story, [(from, then.is_set), (now.ty, now.is_set)].map(|it| spelled(schema, it.0, it.1)));
            self.report.note(
                "converted",
                "property",
                &full_name(schema, now),
                format_args!("was `{}`, and converts to `{}`", change[0], change[1]),
            );
            let mut converted = vec![];
            for (row, held) in (1..).zip(rows_of(&words, then.is_set)) {
                let held = if then.is_set || !now.is_set || held != [0] { held } else { &[] };
                converted.extend(now.is_set.then_some(held.len() as u64).or(held.is_empty().then_some(0)));
                for &bits in held {
                    let value =
                        convert(schema, target.texts, bits, from, now.ty).filter(|_| now.is_set || !then.is_set);
                    let Some(value) = value else {
                        self.refuse(lossy(story, target.texts, (prop, row), (from, bits), None));
                        return Ok(vec![]);
                    };
                    converted.push(value);
                }
            }
            words = converted;
        }
        self.refuse_gone_values(target.story, now, &words);
        Ok(words)
    }

    fn refuse_gone_values(&mut self, story: &Loaded, prop: &Prop, words: &[u64]) {
        let schema = &story.program.schema;
        let (Type::Enum(id), None) = (prop.ty, prop.gone) else { return };
        let (declared, owner) = (&schema.enums[id.index()], &schema.types[prop.owner.index()].name);
        for (value, name) in (1..).zip(&declared.values).skip(declared.written()) {
            let mut holders = (1..).zip(rows_of(words, prop.is_set)).filter(|(_, held)| held.contains(&value));
            let Some((row, _)): Option<(Row, _)> = holders.next() else { continue };
            let who = match holders.count() {
                0 => format!("{owner}:{row} holds it"),
                more => format!("{owner}:{row} and {more} more hold it"),
            };
            let name = name.replace(' ', "_");
            let message = format!("the value `{}.{name}` is gone, and is still in use in the save", declared.name);
            let error = Diagnostic::error("held-value", place(story, &declared.name, None), message);
            self.refuse(error.label(format!("{who}, in `{}`", prop.name)).help(format!(
                "put `{name}` back. To be rid of it, first resume with a `@start` event that gives them another value"
            )));
        }
    }
}

/// What each row holds.
fn rows_of(mut words: &[u64], is_set: bool) -> impl Iterator<Item = &[u64]> {
    std::iter::from_fn(move || {
        let count = if is_set { *words.split_off_first()? } else { 1 };
        words.split_off(..count as usize)
    })
}
