//! `if`, `match` and `random_weighted`, as statements and as expressions.

use super::Checker;
use super::effects::Deed;
use super::expressions::Want;
use super::operators::all_of;
use super::suggest::counted;
use super::types::{Ty, Typed, sequence};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Comparison, Expr, ExprKind, Written};
use crate::syntax::ast::{self, Condition, Pattern};

/// Whether an expression surely sets no variable.
fn is_inert(expr: &ast::Expr) -> bool {
    use ast::ExprKind::*;
    match &expr.kind {
        Null | Bool(_) | Number(_) | Float(_) | Percentage(_) | String(_) | Variable(_) | Singleton(_) | Name(_) => {
            true
        }
        Path { base: inner, .. } | Unary { operand: inner, .. } => is_inert(inner),
        _ => false,
    }
}

/// Arms with what selects each, and the arm for the rest.
#[derive(Default)]
struct Arms {
    tested: Vec<(Expr, Typed)>,
    otherwise: Option<Typed>,
}

type Lowered = (Vec<(Expr, Expr)>, Option<Box<Expr>>, Ty);

impl<'a> Checker<'a> {
    pub(super) fn if_chain(
        &mut self,
        branches: &'a [ast::Branch],
        otherwise: Option<&'a ast::Block>,
        want: Want,
        span: Span,
    ) -> Typed {
        let mut arms = Arms::default();
        for branch in branches {
            let scope = self.scope.len();
            let condition = match &branch.condition {
                Condition::Expr(condition) => self.condition(condition),
                Condition::Pick(pick) => self.pick(pick),
            };
            self.written.insert(condition.span, if arms.tested.is_empty() { Written::If } else { Written::ElseIf });
            arms.tested.push((condition, self.arm(&branch.body, want)));
            self.leave(scope);
        }
        arms.otherwise = otherwise.map(|block| self.arm(block, want));
        let (tested, otherwise, ty) = self.join_arms(arms, want);
        Typed::new(ExprKind::If(tested, otherwise), ty, span)
    }

    pub(super) fn match_arms(
        &mut self,
        subjects: &'a [ast::Expr],
        written: &'a [ast::MatchArm],
        want: Want,
        span: Span,
    ) -> Typed {
        let mut first = vec![];
        let mut values = vec![];
        let patterns = written.iter().flat_map(|arm| &arm.patterns);
        let values_of_arms = patterns.filter_map(|it| if let Pattern::Value(value) = it { Some(value) } else { None });
        let locals_hold = subjects.iter().skip(1).chain(values_of_arms).all(is_inert);
        for subject in subjects {
            let Typed { expr, ty } = self.value(subject);
            let expr = match expr.kind {
                ExprKind::Local(_) if !locals_hold => self.temporary(expr, &mut first),
                _ => self.reusable(expr, &mut first),
            };
            values.push(Typed { expr, ty });
        }
        let mut arms = Arms::default();
        for arm in written {
            let tests = self.patterns(&values, &arm.patterns);
            let body = self.arm(&arm.body, want);
            if arms.otherwise.is_some() {
                let warning = Diagnostic::warning("unreachable-arm", arm.body.span, "this arm is never taken");
                self.report(warning.help("`_` fits anything, so put its arm last"));
            } else if tests.is_empty() {
                arms.otherwise = Some(body);
            } else {
                arms.tested.push((all_of(tests, span), body));
            }
        }
        let (tested, otherwise, ty) = self.join_arms(arms, want);
        Typed { expr: sequence(first, Typed::new(ExprKind::If(tested, otherwise), ty, span).expr, span), ty }
    }

    /// The tests of one arm of a `match`. A lone `_` fits any number of subjects.
    fn patterns(&mut self, subjects: &[Typed], patterns: &'a [Pattern]) -> Vec<Expr> {
        let fits = patterns.len() == subjects.len();
        if let (false, [first, ..], [.., last]) = (fits || matches!(patterns, [Pattern::Any(_)]), patterns, patterns) {
            let (has, wants) = (counted(patterns.len(), "value"), counted(subjects.len(), "value"));
            let message = format!("this arm has {has}, but the `match` is on {wants}");
            let error = Diagnostic::error("arm-count", pattern_span(first).to(pattern_span(last)), message);
            self.report(error.help("give each arm one value or `_` for each, and each alternative an arm of its own"));
        }
        let mut tests = vec![];
        for (position, pattern) in patterns.iter().enumerate() {
            if let Pattern::Value(pattern) = pattern {
                let subject = if fits { subjects[position].clone() } else { Typed::error(pattern.span) };
                let value = self.value_for(pattern, Want::Value(subject.ty));
                tests.push(self.compare(Comparison::Eq, subject, value, pattern.span).expr);
            }
        }
        tests
    }

    pub(super) fn weighted(
        &mut self,
        total: Option<&'a ast::Expr>,
        written: &'a [ast::WeightedArm],
        want: Want,
        span: Span,
    ) -> Typed {
        let total = total.map(|total| self.value_as(total, Ty::FLOAT, format_args!("a total is")));
        let head = written.first().map_or(span, |arm| Span { end: pattern_span(&arm.weight).end, ..span });
        self.deed(Deed::Draw, head, "draws at random");
        let mut arms = Arms::default();
        let mut rest = None;
        for arm in written {
            match &arm.weight {
                Pattern::Value(weight) => {
                    let weight = self.value_as(weight, Ty::FLOAT, format_args!("a weight is"));
                    arms.tested.push((weight, self.arm(&arm.body, want)));
                }
                &Pattern::Any(span) => {
                    self.check_rest(span, rest.replace(span), total.is_some());
                    arms.otherwise = Some(self.arm(&arm.body, want));
                }
            }
        }
        self.warn_of_weights(total.as_ref(), arms.tested.iter().map(|arm| &arm.0), rest);
        let (tested, otherwise, ty) = self.join_arms(arms, want);
        Typed::new(ExprKind::Weighted(total.map(Box::new), tested, otherwise), ty, span)
    }

    fn check_rest(&mut self, span: Span, earlier: Option<Span>, has_total: bool) {
        if let Some(earlier) = earlier {
            let error = Diagnostic::error("bad-weight", span, "only one arm can take the rest");
            self.report(error.related(earlier, "this one takes it already").help("give one of them a weight"));
        } else if !has_total {
            let error = Diagnostic::error("bad-weight", span, "`_` takes the rest of a total, and there is none");
            self.report(error.help("write one, as in `random_weighted 100 { … }`, or give this arm a weight"));
        }
    }

    fn arm(&mut self, body: &'a ast::Block, want: Want) -> Typed {
        self.aside(|this| this.block(body, want))
    }

    /// Brings the arms to one type: the wanted one if they all fit it.
    fn join_arms(&mut self, arms: Arms, want: Want) -> Lowered {
        let bodies = || arms.tested.iter().map(|arm| &arm.1).chain(&arms.otherwise);
        let ends = arms.otherwise.is_none() || bodies().any(|body| body.ty != Ty::Never);
        let ty = match want {
            _ if !ends => Ty::Never,
            Want::Nothing => Ty::VOID,
            Want::Value(ty @ Ty::Is(_)) if bodies().all(|body| body.ty.fits(ty)) => ty,
            Want::Value(_) => self.common_type(bodies()),
        };
        // A constant is not cut at load, so that a variable that may not lose a fraction can tell.
        let convert = |body: Typed| match (body.span(), ty == Ty::NUMBER && body.ty.lowered().is_float()) {
            (span, true) => Typed::new(ExprKind::Convert(Box::new(body.expr)), ty, span).expr,
            _ => self.convert(body, ty),
        };
        let tested = arms.tested.into_iter().map(|(test, body)| (test, convert(body))).collect();
        (tested, arms.otherwise.map(|body| Box::new(convert(body))), ty)
    }

    fn common_type<'t>(&mut self, bodies: impl Iterator<Item = &'t Typed>) -> Ty {
        let (mut ty, mut first) = (Ty::Never, Span::default());
        for body in bodies {
            let Some(both) = ty.unify(body.ty) else {
                let (this, that) = (self.describe(body.ty), self.describe(ty));
                let message = format!("this arm gives {this}, but an earlier one gives {that}");
                let error = Diagnostic::error("type-mismatch", body.span(), message).label(this);
                self.report(error.related(first, that).help(self.conversion_help(body, ty)));
                return Ty::Error;
            };
            if both != ty {
                (ty, first) = (both, body.span());
            }
        }
        // With no arm taken the value is unset, and nothing tells of which type.
        if ty == Ty::Never { Ty::Null } else { ty }
    }
}

fn pattern_span(pattern: &Pattern) -> Span {
    match pattern {
        Pattern::Any(span) => *span,
        Pattern::Value(value) => value.span,
    }
}
