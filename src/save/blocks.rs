//! A story's schedule blocks as they are written. One may be compiled several times, for what is secret at each call.

use std::collections::{BTreeMap, BTreeSet};

use twox_hash::XxHash64;

use super::shape::Numbers;
use super::state::{Block, Variable};
use crate::compile::Loaded;
use crate::compile::code::UnitId;
use crate::diagnostic::Span;
use crate::program::{ExprKind, Routine, RuleId, Type};
use crate::syntax::fingerprint;

pub(super) struct Blocks<'a> {
    story: &'a Loaded,
    /// In written order, each with its units.
    all: Vec<(Span, Vec<UnitId>)>,
    /// By unit.
    guises: Vec<u64>,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(story: &'a Loaded) -> Self {
        let (program, mut all) = (&story.program, BTreeMap::<_, Vec<_>>::new());
        for (unit, id) in story.code.units.iter().zip(0..).skip(program.rules.len()) {
            all.entry(program.routines[unit.routine.index()].body.span).or_default().push(id);
        }
        let hash = |guise| XxHash64::oneshot(0, &postcard::to_allocvec(guise).expect("every length is known"));
        let guises = story.code.units.iter().map(|unit| program.secrecy.guise(unit.routine).map_or(0, hash)).collect();
        Blocks { story, all: all.into_iter().collect(), guises }
    }

    pub(super) fn place(&self, span: Span) -> Option<u32> {
        self.all.binary_search_by_key(&span, |(span, _)| *span).ok().map(|at| at as u32)
    }

    fn routine(&self, unit: UnitId) -> &'a Routine {
        &self.story.program.routines[self.story.code.units[unit as usize].routine.index()]
    }

    /// The place of a unit's block, and its routine.
    pub(super) fn of_unit(&self, unit: UnitId) -> (u32, &'a Routine) {
        let routine = self.routine(unit);
        (self.place(routine.body.span).expect("the unit is a block's"), routine)
    }

    pub(super) fn guise(&self, unit: UnitId) -> u64 {
        self.guises[unit as usize]
    }

    /// The unit of a block in that guise, or else the one that keeps the most secret.
    pub(super) fn unit(&self, place: u32, guise: u64) -> UnitId {
        let units = self.all[place as usize].1.iter().copied();
        let secrecy = |&unit: &UnitId| self.story.program.secrecy.guise(self.story.code.units[unit as usize].routine);
        let same = units.clone().find(|&unit| self.guise(unit) == guise);
        same.or_else(|| units.max_by_key(secrecy)).expect("a block has a unit")
    }

    /// The places of those that a rule can come to, through functions and other blocks.
    pub(super) fn within(&self, rule: RuleId) -> Vec<u32> {
        let program = &self.story.program;
        let mut found = BTreeSet::new();
        for statement in program.statements(program.rules[rule.index()].routine, true) {
            if let ExprKind::Schedule { block, .. } = statement.kind {
                found.extend(self.place(program.routines[block.index()].body.span));
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn described(&self, numbers: &Numbers) -> Vec<Block> {
        let program = &self.story.program;
        let variable = |(name, &ty): (&String, &Type)| {
            let member = if let Type::OldSet(prop) = ty { Some(program.schema.props[prop.index()].ty) } else { None };
            Variable { name: name.clone(), kind: numbers.kind(member.unwrap_or(ty)), is_set: member.is_some() }
        };
        let block = |&(span, ref units): &(Span, Vec<UnitId>)| {
            let Routine { name, locals, .. } = self.routine(units[0]);
            let Type::Entity(entity) = locals[0] else { unreachable!("a block takes an entity") };
            Block {
                home: name.clone(),
                text: fingerprint(self.story.source.text(), span),
                span,
                entity: numbers.types[entity.index()],
                variables: program.captured[&span].iter().zip(&locals[1..]).map(variable).collect(),
            }
        };
        self.all.iter().map(block).collect()
    }
}
