//! Reading a predicate as terms that an index or a filter can answer.

use super::facts::unconverted;
use super::joins::Join;
use super::nearness::Within;
use crate::program::value::compare_mixed;
use crate::program::{Binary, Comparison, Expr, ExprKind, Local, PropId, SetRef, Type, Unary};

/// A property of the candidate, or one reached through its references, compared with a value that does not depend
/// on the candidate.
#[derive(Clone)]
pub(super) struct Atom {
    pub path: Vec<PropId>,
    pub comparison: Comparison,
    pub value: Expr,
}

impl Atom {
    pub(super) fn is_near(&self) -> bool {
        self.path.len() == 1
    }

    pub(super) fn is_constant(&self) -> bool {
        matches!(self.value.kind, ExprKind::Const(_) | ExprKind::Literal(_))
    }
}

#[derive(Clone)]
pub(super) enum Term {
    Atom(Atom),
    /// The candidate is this entity.
    Is(Expr),
    IsNot(Expr),
    /// The candidate is in this entity's set.
    In(Expr, PropId),
    /// The candidate's set holds this value.
    Holds(PropId, Expr),
    Within(Within),
    /// The candidate is related to this entity, within that many steps.
    Kin(Expr, Expr),
    /// A term about what a reference of the candidate holds, which `null` never meets.
    Via(PropId, Box<Term>),
    Join(Box<Join>),
    /// It does not depend on the candidate.
    Invariant(Expr),
    Opaque,
}

/// The most references that are followed backward.
pub(super) const MOST_HOPS: usize = 8;

impl Term {
    pub(super) fn needs_no_index(&self) -> bool {
        matches!(self, Term::Is(_) | Term::In(..) | Term::Holds(..))
    }

    /// Whether it may give any number of rows, which is only known by trying.
    pub(super) fn roams(&self) -> bool {
        matches!(self, Term::Kin(..) | Term::Via(..) | Term::Join(_))
    }

    /// Whether it can give its own rows.
    pub(super) fn can_lead(&self) -> bool {
        match self {
            Term::Atom(it) => it.path.len() <= MOST_HOPS && (it.comparison == Comparison::Eq || it.is_constant()),
            _ => self.needs_no_index() || self.roams(),
        }
    }
}

/// Terms of which one must hold.
pub(super) type Choice = Vec<Term>;

/// The most choices that an `or` of `and`s is spread into.
const MOST_CHOICES: usize = 9;

/// An expression, or with `false` its negation.
#[derive(Clone, Copy)]
pub(super) struct Signed<'a>(pub &'a Expr, pub bool);

impl<'a> Signed<'a> {
    fn simplified(self) -> Signed<'a> {
        match &unconverted(self.0).kind {
            ExprKind::Not(inner) => Signed(inner, !self.1).simplified(),
            _ => Signed(unconverted(self.0), self.1),
        }
    }

    /// Adds the parts that must all hold, in written order.
    pub(super) fn conjuncts(self, out: &mut Vec<Signed<'a>>) {
        let simple = self.simplified();
        match (&simple.0.kind, simple.1) {
            (ExprKind::And(all), true) | (ExprKind::Or(all), false) => {
                all.iter().for_each(|part| Signed(part, simple.1).conjuncts(out));
            }
            _ => out.push(simple),
        }
    }

    pub(super) fn to_expr(self) -> Expr {
        if self.1 { self.0.clone() } else { self.0.with(Type::Bool, ExprKind::Not(Box::new(self.0.clone()))) }
    }

    /// Choices that together mean the same.
    pub(super) fn choices(self, var: Local) -> Vec<Choice> {
        let Signed(e, holds) = self.simplified();
        if !e.mentions(var) {
            return vec![vec![Term::Invariant(Signed(e, holds).to_expr())]];
        }
        match (&e.kind, holds) {
            (ExprKind::And(all), true) | (ExprKind::Or(all), false) => {
                all.iter().flat_map(|part| Signed(part, holds).choices(var)).collect()
            }
            (ExprKind::Or(any), true) | (ExprKind::And(any), false) => {
                let mut spread = vec![vec![]];
                for part in any {
                    let choices = Signed(part, holds).choices(var);
                    if let [only] = &choices[..] {
                        spread.iter_mut().for_each(|choice| choice.extend_from_slice(only));
                    } else if spread.len() * choices.len() <= MOST_CHOICES {
                        spread = spread.iter().flat_map(|a| choices.iter().map(|b| [&a[..], b].concat())).collect();
                    } else {
                        return vec![vec![Term::Opaque]];
                    }
                }
                spread
            }
            _ => [term(e, holds, var).unwrap_or(Term::Opaque)]
                .into_iter()
                .chain(band(e, holds, var).into_iter().flatten())
                .map(|term| vec![term])
                .collect(),
        }
    }
}

/// The properties that lead from the candidate to this value.
pub(super) fn path(e: &Expr, var: Local) -> Option<Vec<PropId>> {
    match &unconverted(e).kind {
        ExprKind::Local(local) if *local == var => Some(vec![]),
        ExprKind::Get(entity, prop) => path(entity, var).map(|mut path| {
            path.push(*prop);
            path
        }),
        _ => None,
    }
}

fn term(e: &Expr, holds: bool, var: Local) -> Option<Term> {
    let signed = |comparison: Comparison| if holds { comparison } else { comparison.negated() };
    let truth = |value: &Expr| compare(value, signed(Comparison::Ne), value.with(value.ty, ExprKind::Const(0)), var);
    match &e.kind {
        ExprKind::Get(..) => truth(e),
        ExprKind::Convert(value) => truth(value),
        ExprKind::Compare(comparison, a, b) if !b.mentions(var) => compare(a, signed(*comparison), (**b).clone(), var),
        ExprKind::Compare(comparison, a, b) if !a.mentions(var) => {
            compare(b, signed(comparison.mirrored()), (**a).clone(), var)
        }
        ExprKind::Contains(SetRef::Prop(owner, prop), member) if holds && !owner.mentions(var) => {
            via(member, Term::In((**owner).clone(), *prop), var)
        }
        ExprKind::Contains(SetRef::Prop(owner, prop), member) if holds && !member.mentions(var) => {
            let small = matches!(member.ty, Type::Entity(_) | Type::Enum(_) | Type::Text);
            via(owner, Term::Holds(*prop, (**member).clone()), var).filter(|_| small)
        }
        ExprKind::Related(a, b, reach) if holds && !reach.mentions(var) => {
            let (moving, fixed) = if b.mentions(var) { (b, a) } else { (a, b) };
            via(moving, Term::Kin((**fixed).clone(), (**reach).clone()), var).filter(|_| !fixed.mentions(var))
        }
        _ => None,
    }
}

/// The two bounds that follow from `abs(coin - $n) < $r`, on numbers.
fn band(e: &Expr, holds: bool, var: Local) -> Option<[Term; 2]> {
    let ExprKind::Compare(Comparison::Lt | Comparison::Le, distance, radius) = &e.kind else { return None };
    let is_plain = holds && [distance.ty, radius.ty] == [Type::Number; 2] && !radius.mentions(var);
    let (prop, centre) = gap(unconverted(distance), var).filter(|_| is_plain)?;
    Some([(Comparison::Ge, Binary::Sub), (Comparison::Le, Binary::Add)].map(|(comparison, op)| {
        Term::Atom(Atom { path: vec![prop], comparison, value: arithmetic(op, centre.clone(), (**radius).clone()) })
    }))
}

/// A term about the candidate, from one about an entity that its references lead to.
fn via(entity: &Expr, term: Term, var: Local) -> Option<Term> {
    let hops = path(entity, var).filter(|hops| hops.len() <= MOST_HOPS && matches!(entity.ty, Type::Entity(_)))?;
    Some(hops.into_iter().rfold(term, |term, hop| Term::Via(hop, Box::new(term))))
}

/// One step from a value toward the one property that it rises or falls with.
enum Shell<'a> {
    Plus(&'a Expr),
    Minus(&'a Expr),
    From(&'a Expr),
    Negated,
}

fn peel(e: &Expr, var: Local) -> Option<(&Expr, Shell<'_>)> {
    let e = unconverted(e);
    match &e.kind {
        ExprKind::Unary(Unary::Neg, inner) => Some((inner, Shell::Negated)),
        // Float sums round, so their terms cannot be moved.
        ExprKind::Binary(op, a, b) if e.ty == Type::Number => match (op, a.mentions(var), b.mentions(var)) {
            (Binary::Add, true, false) => Some((a, Shell::Plus(b))),
            (Binary::Add, false, true) => Some((b, Shell::Plus(a))),
            (Binary::Sub, true, false) => Some((a, Shell::Minus(b))),
            (Binary::Sub, false, true) => Some((b, Shell::From(a))),
            _ => None,
        },
        _ => None,
    }
}

/// The part of a value that it depends on alone, and whether it rises with that.
pub(super) fn monotone(e: &Expr, var: Local) -> (&Expr, bool) {
    let Some((inner, shell)) = peel(e, var) else { return (unconverted(e), true) };
    let (core, rises) = monotone(inner, var);
    (core, rises == matches!(shell, Shell::Plus(_) | Shell::Minus(_)))
}

/// The candidate's own property, if that is all that a value is.
pub(super) fn own(e: &Expr, var: Local) -> Option<PropId> {
    path(e, var).filter(|path| path.len() == 1).map(|path| path[0])
}

/// For how far the candidate's own property is from a value that does not depend on it: those two.
pub(super) fn gap(e: &Expr, var: Local) -> Option<(PropId, &Expr)> {
    let ExprKind::Unary(Unary::Abs, difference) = &e.kind else { return None };
    let ExprKind::Binary(Binary::Sub, a, b) = &unconverted(difference).kind else { return None };
    let (moving, fixed) = if b.mentions(var) { (b, a) } else { (a, b) };
    own(moving, var).filter(|_| !fixed.mentions(var)).map(|prop| (prop, &**fixed))
}

/// Solves `subject comparison value` for the candidate's property: `year - birthdate > 18` is `birthdate < year - 18`.
fn compare(mut subject: &Expr, mut comparison: Comparison, value: Expr, var: Local) -> Option<Term> {
    if let ExprKind::Distance(..) = unconverted(subject).kind {
        let is_bound = matches!(comparison, Comparison::Lt | Comparison::Le);
        return Within::new(subject, &value, var).filter(|_| is_bound).map(Term::Within);
    }
    if let Some(join) = Join::new(subject, comparison, &value, var) {
        return Some(Term::Join(Box::new(join)));
    }
    let mut value = same_kind(subject.ty, comparison, value)?;
    while let Some((inner, shell)) = peel(subject, var) {
        (value, comparison) = match shell {
            Shell::Plus(term) => (arithmetic(Binary::Sub, value, term.clone()), comparison),
            Shell::Minus(term) => (arithmetic(Binary::Add, value, term.clone()), comparison),
            Shell::From(term) => (arithmetic(Binary::Sub, term.clone(), value), comparison.mirrored()),
            Shell::Negated => {
                let zero = value.with(value.ty, ExprKind::Const(0));
                (arithmetic(Binary::Sub, zero, value), comparison.mirrored())
            }
        };
        subject = inner;
    }
    let path = path(subject, var)?;
    let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
    if let (Type::Bool, Comparison::Ne, ExprKind::Const(bit)) = (subject.ty, comparison, &mut value.kind) {
        // One spelling, so that `alive` and `alive = true` share an index.
        (comparison, *bit) = (Comparison::Eq, *bit ^ 1);
    }
    match comparison {
        Comparison::Eq if path.is_empty() => Some(Term::Is(value)),
        Comparison::Ne if path.is_empty() => Some(Term::IsNot(value)),
        _ if path.is_empty() || subject.ty == Type::Text && !is_equality => None,
        _ => Some(Term::Atom(Atom { path, comparison, value })),
    }
}

fn arithmetic(op: Binary, a: Expr, b: Expr) -> Expr {
    let ty = if a.ty.is_float() { Type::Float } else { Type::Number };
    let folded = match (&a.kind, &b.kind, op) {
        (&ExprKind::Const(a), &ExprKind::Const(b), Binary::Add) => (a as i64).checked_add(b as i64),
        (&ExprKind::Const(a), &ExprKind::Const(b), _) => (a as i64).checked_sub(b as i64),
        _ => None,
    };
    match folded.filter(|_| ty == Type::Number) {
        Some(value) => a.with(ty, ExprKind::Const(value as u64)),
        None => Expr { span: a.span, ty, kind: ExprKind::Binary(op, Box::new(a), Box::new(b)) },
    }
}

/// A number for a subject that is one, or a float for a float, that gives the same answers as `value`.
fn same_kind(subject: Type, comparison: Comparison, value: Expr) -> Option<Expr> {
    let boxed = || Box::new(value.clone());
    match (subject.is_float(), value.ty.is_float(), &value.kind) {
        (true, false, &ExprKind::Const(number)) => {
            let float = number as i64 as f64;
            compare_mixed(number as i64, float).is_eq().then(|| value.with(subject, ExprKind::Const(float.to_bits())))
        }
        (true, false, _) => {
            // A number that no float holds is a fault here, which hands the query to the plain scan.
            let float = value.with(Type::Float, ExprKind::Convert(boxed()));
            let exact = value.with(Type::Bool, ExprKind::Compare(Comparison::Eq, boxed(), Box::new(float.clone())));
            let fail = value.with(Type::Void, ExprKind::Fail(None));
            Some(value.with(Type::Float, ExprKind::If(vec![(exact, float)], Some(Box::new(fail)))))
        }
        (false, true, _) => {
            let rounding = match comparison {
                Comparison::Gt | Comparison::Le => Unary::ExactFloor,
                Comparison::Ge | Comparison::Lt => Unary::ExactCeiling,
                Comparison::Eq | Comparison::Ne => return None,
            };
            Some(value.with(Type::Number, ExprKind::Unary(rounding, boxed())))
        }
        _ => Some(value),
    }
}
