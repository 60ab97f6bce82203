//! How each query is answered, and which indexes that may take.
//!
//! A predicate is split into what a filter can test without the evaluator, and a rest. The filter's clauses also give
//! a ladder of [`Way`]s, from the most special index down to a scan. A run starts at the bottom, and climbs as the
//! indexes prove worth their keep.

mod explain;
pub(crate) mod facts;
pub(crate) mod inline;
mod joins;
mod ladder;
mod nearness;
mod terms;

pub use explain::QueryPlan;
pub(crate) use joins::{Joined, Kinship};
pub(crate) use nearness::{Circle, measured_from};

use crate::maps::Set;
use crate::program::{Comparison, Deeds, Expr, ExprKind, Local, Program, PropId, Query, Type, TypeId};
use crate::world::filter::Test;
use crate::world::index::{IndexId, IndexSpec};
use crate::world::table::{Column, Layout};
use crate::world::texts::Texts;
use ladder::Wanted;
use terms::{Signed, Term};

/// In [`Planner::plans`].
pub(crate) type PlanId = u32;

/// A value that is the same for every candidate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Const(u64),
    /// One of [`Planned::inputs`].
    Input(u32),
}

impl Operand {
    #[inline(always)]
    pub(crate) fn value(self, inputs: &[u64]) -> u64 {
        match self {
            Operand::Const(value) => value,
            Operand::Input(at) => inputs[at as usize],
        }
    }
}

/// A [`Test`] that may wait for its value.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub column: Column,
    pub comparison: Comparison,
    pub value: Operand,
    pub or_next: bool,
}

impl Check {
    #[inline(always)]
    pub(crate) fn bind(&self, inputs: &[u64]) -> Test {
        Test::new(self.column, self.comparison, self.value.value(inputs), self.or_next)
    }
}

/// What is left to test of the rows that a source gives.
#[derive(Default)]
pub(crate) struct Filter {
    pub near: Vec<Check>,
    /// Checks of the entity at the end of some references.
    pub far: Vec<(Vec<Column>, Check)>,
    /// A row to leave out.
    pub except: Option<Operand>,
    pub circle: Option<Circle>,
}

impl Filter {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.near.is_empty() && self.far.is_empty() && self.except.is_none() && self.circle.is_none()
    }
}

/// Where candidates come from.
pub(crate) enum Source {
    Scan,
    Members(IndexId),
    Group(IndexId, Vec<Operand>),
    Range(IndexId, Vec<(Comparison, Operand)>),
    /// The rows in the squares around a circle.
    Near(IndexId, Circle),
    /// The groups of the entities that another plan finds.
    Through(IndexId, PlanId),
    One(Operand),
    /// The members of an entity's set.
    Set(PropId, Operand),
    /// The entities whose set holds a value.
    Holders(PropId, Operand),
    Union(Vec<Source>),
    Joined(Box<Joined>),
    Kin(Box<Kinship>),
}

pub(crate) struct Way {
    pub source: Source,
    pub filter: Filter,
    /// All must be awake.
    pub indexes: Vec<IndexId>,
    /// Whether its index holds the answer to the query's [`Goal`]: a sum, weights, or rows in the order of the value.
    pub serves_goal: bool,
}

pub(crate) struct Plan {
    pub ty: TypeId,
    /// If this is false, nothing matches, and the other inputs were not evaluated.
    pub gate: Option<Operand>,
    /// What [`Aim::Closest`] is to.
    pub target: Option<Operand>,
    /// Whether some way rules out rows that the filter passes. The others then waste all that they list.
    pub outruns_filter: bool,
    /// How many of the ways, at their start, are taken only when they give the fewest rows.
    pub rivals: usize,
    /// After the rivals, best first. The last is a scan, whose filter is the whole one.
    pub ways: Vec<Way>,
}

impl Plan {
    #[inline(always)]
    pub(crate) fn whole_filter(&self) -> &Filter {
        &self.ways[self.ways.len() - 1].filter
    }
}

/// What a query wants of its matches.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'e> {
    Rows,
    Sum(PropId),
    /// A row in proportion to a property.
    Weight(PropId),
    /// The rows with the best value of a property, and for [`Aim::Closest`] what that is to.
    Best(PropId, Aim, Option<&'e Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Highest,
    Lowest,
    Closest { float: bool },
}

impl<'e> Goal<'e> {
    pub(crate) fn sum(value: &Expr, var: Local) -> Goal<'e> {
        terms::own(value, var).map_or(Goal::Rows, Goal::Sum)
    }

    pub(crate) fn weight(value: &Expr, var: Local) -> Goal<'e> {
        terms::own(value, var).map_or(Goal::Rows, Goal::Weight)
    }

    pub(crate) fn extreme(value: &'e Expr, var: Local, highest: bool) -> Goal<'e> {
        let (core, rises) = terms::monotone(value, var);
        match (terms::own(core, var), terms::gap(core, var)) {
            (Some(prop), _) => Goal::Best(prop, if rises == highest { Aim::Highest } else { Aim::Lowest }, None),
            (_, Some((prop, target))) if rises != highest => {
                Goal::Best(prop, Aim::Closest { float: core.ty.is_float() }, Some(target))
            }
            _ => Goal::Rows,
        }
    }
}

/// A plan, with what the evaluator must do for it.
pub(crate) struct Planned<'e> {
    pub plan: PlanId,
    /// Evaluated once, before any candidate. Text is needed as a stored string. A gate comes first.
    pub inputs: Vec<Expr>,
    /// Tested for each candidate that passes the filter, in written order.
    pub rest: Vec<Expr>,
    /// The goal that was asked for, if the plan can serve it.
    pub goal: Goal<'e>,
}

pub(crate) struct Planner<'a> {
    program: &'a Program,
    pub layout: &'a Layout,
    pub read_counts: &'a [u32],
    pub texts: &'a mut Texts,
    indexes: &'a mut Set<IndexSpec>,
    /// Whether the queries being planned are a host's.
    pub for_host: bool,
    pub plans: Vec<Plan>,
    /// The set properties that the plans read from member to owner.
    pub reversed: Vec<PropId>,
    /// Those of the query being planned.
    inputs: Vec<Expr>,
    /// Those of the joins being planned, the innermost last.
    bindings: Vec<joins::Binding>,
}

impl<'a> Planner<'a> {
    /// It adds the strings and the indexes that its plans name to those given: a story's, or for a host one world's.
    pub(crate) fn new(
        program: &'a Program,
        (layout, read_counts): (&'a Layout, &'a [u32]),
        (texts, indexes): (&'a mut Texts, &'a mut Set<IndexSpec>),
        for_host: bool,
    ) -> Self {
        let (plans, reversed, inputs, bindings) = Default::default();
        Planner { program, layout, read_counts, texts, indexes, for_host, plans, reversed, inputs, bindings }
    }

    pub(crate) fn plan<'e>(&mut self, query: &Query, goal: Goal<'e>) -> Planned<'e> {
        let (mut wanted, mut gates, mut rest) = (Wanted::default(), vec![], vec![]);
        for conjunct in conjuncts(&query.clauses) {
            let mut exact = true;
            for choice in conjunct.choices(query.var) {
                match &choice[..] {
                    [Term::Invariant(gate)] => gates.push(gate.clone()),
                    _ => exact &= wanted.add(choice),
                }
            }
            rest.extend((!exact).then(|| conjunct.to_expr()));
        }
        // Going from the best row down could pass by most of a type, where a lead would give the few that match.
        let serves = rest.is_empty() || matches!(goal, Goal::Best(..)) && !wanted.outruns_filter;
        let goal = if serves { goal } else { Goal::Rows };
        let gate = (!gates.is_empty()).then_some(Expr { kind: ExprKind::And(gates), ty: Type::Bool, span: query.span });
        let gate = gate.map(|gate| self.operand(&gate));
        let plan = self.ladder(query.ty, &wanted, goal, gate);
        Planned { plan, inputs: std::mem::take(&mut self.inputs), rest, goal }
    }

    /// The plain scan, which leaves every clause to the evaluator.
    pub(crate) fn scan(&mut self, query: &Query) -> Planned<'static> {
        let plan = self.ladder(query.ty, &Wanted::default(), Goal::Rows, None);
        Planned { plan, inputs: vec![], rest: query.clauses.clone(), goal: Goal::Rows }
    }

    /// Splits a trigger's predicate into tests of constants, and the rest.
    pub(crate) fn prefilter(&mut self, clauses: &[Expr], var: Local) -> (Vec<Test>, Vec<Expr>) {
        let (mut tests, mut rest) = (vec![], vec![]);
        for conjunct in conjuncts(clauses) {
            let mut wanted = Wanted::default();
            let exact = conjunct.choices(var).into_iter().all(|choice| wanted.add(choice));
            match wanted.only_constants().filter(|_| exact) {
                Some(constants) => tests.extend(self.tests(constants)),
                None => rest.push(conjunct.to_expr()),
            }
        }
        (tests, rest)
    }

    fn operand(&mut self, value: &Expr) -> Operand {
        if let Some(value) = self.fixed(value) {
            return Operand::Const(value);
        }
        if let Some(input) = self.bound(value) {
            return input;
        }
        let known = self.inputs.iter().position(|input| input == value);
        Operand::Input(known.unwrap_or_else(|| {
            self.inputs.push(value.clone());
            self.inputs.len() - 1
        }) as u32)
    }

    /// The value of a constant or a string with no holes.
    pub(crate) fn fixed(&mut self, value: &Expr) -> Option<u64> {
        match &value.kind {
            ExprKind::Literal(text) => Some(self.texts.intern(text).into()),
            _ => facts::constant(value),
        }
    }
}

/// For a query that leaves out a few rows, such as one entity or its friends: the query without that clause, and the
/// one that gives just those rows. Its count is the difference of theirs.
pub(crate) fn complement(query: &Query) -> Option<[Query; 2]> {
    const MOST: usize = 2;
    let mut all = conjuncts(&query.clauses);
    let leaves_out_few = |&Signed(e, holds): &Signed| match &Signed(e, !holds).choices(query.var)[..] {
        [only] => matches!(&only[..], [term] if term.needs_no_index() || term.roams()),
        _ => false,
    };
    let at = all.iter().rposition(leaves_out_few)?;
    // The clauses after it will be tested on the rows that it kept from them.
    if all[at + 1..].iter().any(|it| it.0.may(Deeds::FAULT))
        || all.iter().filter(|it| leaves_out_few(it)).count() > MOST
    {
        return None;
    }
    let of = |all: &[Signed]| Query { clauses: all.iter().map(|it| it.to_expr()).collect(), ..query.clone() };
    all[at].1 ^= true;
    let few = of(&all);
    all.remove(at);
    Some([of(&all), few])
}

fn conjuncts(clauses: &[Expr]) -> Vec<Signed<'_>> {
    let mut conjuncts = vec![];
    clauses.iter().for_each(|clause| Signed(clause, true).conjuncts(&mut conjuncts));
    conjuncts
}
