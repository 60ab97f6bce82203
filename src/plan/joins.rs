//! Planning for a candidate that is tied to other entities: to the matches of an inner query, or to its kin.
//!
//! Such a source gives every row that could match, and perhaps more. The evaluator still tests the clause.

use super::facts::{constant, unconverted};
use super::ladder::{Rung, Wanted};
use super::terms::{Choice, Signed, Term, path};
use super::{Goal, Operand, PlanId, Planner, Source, conjuncts};
use crate::program::value::Range;
use crate::program::{Comparison, Expr, ExprKind, Local, Type, TypeId};
use crate::world::index::IndexId;
use crate::world::table::Column;

/// The most queries in one join. Planning each may multiply the work for those inside it.
const MOST_QUERIES: usize = 4;

/// An inner query has a match, and that leads to the candidate.
#[derive(Clone)]
pub(super) struct Join {
    ty: TypeId,
    var: Local,
    /// What the inner query asks whatever the candidate, as terms about its own variable.
    inner: Vec<Choice>,
    /// Terms about the candidate, whose values are read from the inner match.
    link: Choice,
}

/// The rows that a source gives for each match of another plan.
pub(crate) struct Joined {
    pub inner: PlanId,
    /// The inputs that are read from that match, each with the way to its value.
    pub binds: Vec<(u32, Vec<Column>)>,
    /// How many inputs the source may read.
    pub inputs: usize,
    pub source: Source,
}

/// The rows within some steps of one, up to an ancestor and then down.
pub(crate) struct Kinship {
    pub of: Operand,
    pub reach: Operand,
    /// Each property that holds a parent, with the index of children by it.
    pub parents: Vec<(Column, IndexId)>,
    /// A plan that is never run, whose state holds how many kin were last found.
    pub tally: PlanId,
}

/// The variable of a join that is being planned, and the inputs that are read from it so far.
pub(super) type Binding = (Local, Vec<(u32, Vec<Column>)>);

impl Join {
    /// For a comparison of a count or a fold with a constant, if it fails where nothing matches.
    pub(super) fn new(subject: &Expr, comparison: Comparison, value: &Expr, candidate: Local) -> Option<Join> {
        let (ExprKind::Count(query) | ExprKind::Fold(_, query, _)) = &unconverted(subject).kind else { return None };
        let sign = (constant(value)? as i64).signum();
        if subject.queries() > MOST_QUERIES || Range::of(comparison, sign).is_none_or(|range| range.holds(0)) {
            return None;
        }
        let (var, mut inner, mut links) = (query.var, vec![], vec![]);
        for choice in conjuncts(&query.clauses).into_iter().flat_map(|conjunct| conjunct.choices(candidate)) {
            let invariant = |term: &Term| if let Term::Invariant(e) = term { Some(e.clone()) } else { None };
            match choice.iter().map(invariant).collect() {
                Some(any) => {
                    inner.extend(Signed(&subject.with(Type::Bool, ExprKind::Or(any)), true).choices(var));
                }
                None => links.extend(choice.into_iter().map(|term| term.read_from(var)).collect::<Option<Choice>>()),
            }
        }
        let link = links.into_iter().min_by_key(|link| link.iter().any(|term| matches!(term, Term::Atom(_))))?;
        Some(Join { ty: query.ty, var, inner, link })
    }
}

impl Term {
    fn any_value(&self, is: &dyn Fn(&Expr) -> bool) -> bool {
        match self {
            Term::Atom(atom) => is(&atom.value),
            Term::Is(value) | Term::IsNot(value) | Term::In(value, _) | Term::Holds(_, value) => is(value),
            Term::Kin(of, reach) => is(of) || is(reach),
            Term::Within(within) => is(&within.centre) || is(&within.radius),
            Term::Via(_, term) => term.any_value(is),
            Term::Join(join) => join.inner.iter().chain([&join.link]).flatten().any(|term| term.any_value(is)),
            Term::Invariant(_) | Term::Opaque => false,
        }
    }

    /// Whether its values take nothing from a variable but what its columns hold.
    fn only_reads(&self, var: Local) -> bool {
        !self.any_value(&|value| value.mentions(var) && path(value, var).is_none())
    }

    /// The term, if it can give the few rows that follow from one value of a variable.
    fn read_from(mut self, var: Local) -> Option<Term> {
        if let Term::Join(join) = &mut self {
            join.inner.retain(|choice| choice.iter().all(|term| term.only_reads(var)));
        }
        (self.can_lead() && self.only_reads(var) && self.any_value(&|value| value.mentions(var))).then_some(self)
    }
}

impl Planner<'_> {
    pub(super) fn joined(&mut self, rung: &Rung, join: &Join) -> Source {
        let mut wanted = Wanted::default();
        join.inner.iter().for_each(|choice| _ = wanted.add(choice.clone()));
        let inner = self.ladder(join.ty, &wanted, Goal::Rows, None);
        self.bindings.push((join.var, vec![]));
        let source = self.leads(rung, &join.link);
        let binds = self.bindings.pop().expect("it was just added").1;
        Source::Joined(Box::new(Joined { inner, binds, inputs: self.inputs.len(), source }))
    }

    /// The input for a value that is read from the match of a join, if it is one. The evaluator only makes room for it.
    pub(super) fn bound(&mut self, value: &Expr) -> Option<Operand> {
        let mut bindings = self.bindings.iter_mut();
        let (path, binds) = bindings.find_map(|(var, binds)| Some((path(value, *var)?, binds)))?;
        let input = self.inputs.len() as u32;
        binds.push((input, path.into_iter().map(|prop| self.layout.column(prop)).collect()));
        self.inputs.push(value.with(Type::Number, ExprKind::Const(0)));
        Some(Operand::Input(input))
    }

    pub(super) fn kinship(&mut self, ty: TypeId, of: &Expr, reach: &Expr) -> Source {
        // The way to a living cousin leads through the dead.
        let (nothing, program) = (Wanted::default(), self.program);
        let (everyone, props) = (Rung::whole(ty, &nothing), &program.schema.types[ty.index()].parents);
        let parents = props.iter().map(|&it| (self.layout.column(it), self.group_index(&everyone, vec![it], None)));
        let (parents, tally) = (parents.collect(), self.ladder(ty, &nothing, Goal::Rows, None));
        Source::Kin(Box::new(Kinship { of: self.operand(of), reach: self.operand(reach), parents, tally }))
    }
}
