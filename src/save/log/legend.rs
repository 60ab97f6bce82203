//! The rules and templates that a log refers to. It carries them itself, so it reads the same under any story.

use serde::{Deserialize, Serialize};

use super::Log;
use crate::compile::Loaded;
use crate::compile::code::{Code, Head, UnitId};
use crate::diagnostic::Span;
use crate::maps::Map;
use crate::program::{RuleId, Type};
use crate::save::SaveError;
use crate::save::archive::Places;
use crate::save::blocks::Blocks;
use crate::save::format::{ensure, item};
use crate::save::shape::{Ids, Kind, Numbers};
use crate::world::prose::{Amends, Piece, Template};
use crate::world::texts::Texts;

/// Each list is in the order of first use.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub rules: Vec<SavedRule>,
    pub templates: Vec<SavedTemplate>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct SavedRule {
    name: String,
    doc: Option<String>,
    tags: Vec<String>,
    is_trigger: bool,
    parameters: Vec<(String, Kind)>,
    span: Span,
    /// The schedule block that ran, if one did and it is known.
    block: Option<Span>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct SavedTemplate {
    pub pieces: Vec<SavedPiece>,
    /// The bits of a float. If it is not fixed, it is each record's first value.
    pub weight: Option<u64>,
    tags: Vec<String>,
    span: Span,
    /// What `@date` prints. A record's values for it follow those of its text.
    date: Option<Vec<SavedPiece>>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum SavedPiece {
    Literal(String),
    /// An entity is followed by its name.
    Value(Kind),
    Mention(u32),
    Secret,
}

impl Saved {
    pub(super) fn starts_with(&self, other: &Saved) -> bool {
        self.rules.starts_with(&other.rules) && self.templates.starts_with(&other.templates)
    }
}

impl SavedRule {
    pub(super) fn new(story: &Loaded, rule: RuleId, block: Option<UnitId>, numbers: &Numbers) -> SavedRule {
        let Head { name, doc, tags, is_trigger, parameters, span, block: own, .. } =
            story.code.heads[rule.index()].clone();
        let parameters = parameters.into_iter().map(|(name, ty)| (name, numbers.kind(ty))).collect();
        let span_of = |unit| story.program.routines[story.code.units[unit as usize].routine.index()].body.span;
        SavedRule { name, doc, tags, is_trigger, parameters, span, block: block.map(span_of).or(own) }
    }
}

impl SavedTemplate {
    pub(super) fn new(template: &Template, texts: &Texts, numbers: &Numbers) -> SavedTemplate {
        let piece = |piece: &Piece| match *piece {
            Piece::Literal(id) => SavedPiece::Literal(texts.get(id).into()),
            Piece::Value(ty) => SavedPiece::Value(numbers.kind(ty)),
            Piece::Mention(ty) => SavedPiece::Mention(numbers.types[ty.index()]),
            Piece::Secret => SavedPiece::Secret,
        };
        let (pieces, weight) = (template.pieces.iter().map(piece).collect(), template.weight.map(f64::to_bits));
        let date = template.date.as_ref().map(|date| date.pieces.iter().map(piece).collect());
        SavedTemplate { pieces, weight, tags: template.tags.clone(), span: template.span, date }
    }
}

/// What the numbers in one log stand for in a story.
#[derive(Default)]
pub(crate) struct Legend {
    /// Each with the kinds of its arguments.
    pub(super) rules: Vec<(RuleId, Option<UnitId>, Vec<Kind>)>,
    /// Each with the kinds of its values, and of its date's.
    pub(super) templates: Vec<(u32, Vec<Hole>, Vec<Hole>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Hole {
    Value(Kind),
    /// An entity and its name.
    Named(u32),
}

/// What a story has of its own that a log of that same story may refer to.
pub(in crate::save) struct Own {
    rules: Map<(String, bool), RuleId>,
    blocks: Map<Span, UnitId>,
    templates: Map<SavedTemplate, u32>,
}

impl Own {
    pub(in crate::save) fn new(story: &Loaded, texts: &Texts, numbers: &Numbers) -> Own {
        let (code, blocks) = (&story.code, Blocks::new(story));
        let template = |it| SavedTemplate::new(it, texts, numbers);
        let units = story.program.rules.len() as UnitId..code.units.len() as UnitId;
        Own {
            rules: code.heads.iter().map(|it| (it.name.clone(), it.is_trigger)).zip((0..).map(RuleId)).collect(),
            blocks: units.map(|unit| (blocks.of_unit(unit).1.body.span, unit)).collect(),
            templates: code.templates.iter().map(template).zip(0..).collect(),
        }
    }

    fn rule(&self, saved: &SavedRule) -> Option<(RuleId, Option<UnitId>)> {
        let block = saved.block.map_or(Some(None), |span| self.blocks.get(&span).copied().map(Some))?;
        Some((*self.rules.get(&(saved.name.clone(), saved.is_trigger))?, block))
    }
}

impl Legend {
    /// Adds to a story's code each rule and template of a log that is not among its `own`.
    pub(in crate::save) fn new(
        (epoch, log, places): (usize, &Log, &Places),
        (code, texts): (&mut Code, &mut Texts),
        ids: &Ids,
        own: Option<&Own>,
    ) -> Result<Legend, SaveError> {
        let (saved, mut legend): (Saved, _) = (log.legend.value()?, Legend::default());
        for rule in saved.rules {
            let parameters = rule.parameters.iter().map(|(name, kind)| Ok((name.clone(), ids.ty(*kind)?)));
            let parameters = parameters.collect::<Result<Vec<_>, SaveError>>()?;
            let known = own.and_then(|own| own.rule(&rule));
            let known = known.filter(|(id, _)| code.heads[id.index()].parameters == parameters);
            let (id, block) = known.unwrap_or((RuleId(code.heads.len() as u32), None));
            legend.rules.push((id, block, rule.parameters.iter().map(|&(_, kind)| kind).collect()));
            if known.is_none() {
                let SavedRule { name, doc, tags, is_trigger, span, block, .. } = rule;
                let (span, block) = (places.find(span)?, block.map(|span| places.find(span)).transpose()?);
                code.heads.push(Head { name, doc, tags, is_trigger, parameters, span, block, epoch: Some(epoch) });
            }
        }
        for template in saved.templates {
            let known = own.and_then(|own| own.templates.get(&template).copied());
            let (mut holes, mut date_holes) =
                (Vec::from_iter(template.weight.is_none().then_some(Hole::Value(Kind::Float))), vec![]);
            let pieces = pieces_of(&template.pieces, texts, ids, &mut holes)?;
            let date = template.date.as_ref().map(|date| pieces_of(date, texts, ids, &mut date_holes)).transpose()?;
            let date = date.map(Template::of_date);
            legend.templates.push((known.unwrap_or(code.templates.len() as u32), holes, date_holes));
            if known.is_none() {
                let (weight, span) = (template.weight.map(f64::from_bits), places.find(template.span)?);
                ensure(weight.is_none_or(f64::is_finite), "a weight is out of range")?;
                code.templates.push(Template { pieces, weight, tags: template.tags, span, date });
            }
        }
        ensure(code.heads.len().max(code.templates.len()) <= Amends::TEMPLATES as usize, "it holds too many rules")?;
        Ok(legend)
    }
}

/// Adds to `holes` the kinds of the values that they take.
fn pieces_of(
    saved: &[SavedPiece],
    texts: &mut Texts,
    ids: &Ids,
    holes: &mut Vec<Hole>,
) -> Result<Vec<Piece>, SaveError> {
    let mut pieces = vec![];
    for piece in saved {
        pieces.push(match *piece {
            SavedPiece::Literal(ref text) => Piece::Literal(texts.intern(text)),
            SavedPiece::Value(kind) => {
                holes.push(if let Kind::Entity(ty) = kind { Hole::Named(ty) } else { Hole::Value(kind) });
                ids.ty(kind).map(|ty: Type| Piece::Value(ty))?
            }
            SavedPiece::Mention(ty) => {
                holes.push(Hole::Value(Kind::Entity(ty)));
                Piece::Mention(*item(&ids.types, ty)?)
            }
            SavedPiece::Secret => Piece::Secret,
        });
    }
    Ok(pieces)
}
