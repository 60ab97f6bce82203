//! Predicates, `pick`, `count` and the folds.

use super::Checker;
use super::effects::Deed;
use super::operators::clauses;
use super::scope::Role;
use super::types::{Ty, Typed, node};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Choosing, Expr, ExprKind, Fold, Query, Schema, Type};
use crate::syntax::ast::{self, FoldOp};

impl<'a> Checker<'a> {
    /// The clauses of a predicate whose candidate is the newest variable.
    pub(super) fn predicate(&mut self, predicate: Option<&'a ast::Expr>, place: &'static str) -> Vec<Expr> {
        let Some(predicate) = predicate else { return vec![] };
        let outer = self.frame.candidate.replace(self.scope.len() - 1);
        let condition = self.pure(place, |this| this.condition(predicate));
        self.frame.candidate = outer;
        clauses(condition)
    }

    /// Checks a query, and leaves its variable in scope.
    pub(super) fn query(&mut self, query: &'a ast::Query, keyword: &str) -> Box<Query> {
        let id = self.entity_type(&query.ty, keyword);
        let ty = id.map_or(Ty::Error, |id| Ty::Is(Type::Entity(id)));
        let var = self.declare_variable(&query.variable.text, query.variable.span, ty, Role::Bound);
        let clauses = self.predicate(query.predicate.as_ref(), "a predicate");
        Box::new(Query { ty: id.unwrap_or(Schema::TIME), var, clauses, by: None, limit: None, span: query.span })
    }

    /// The query of an `each`. It leaves the variable in scope.
    pub(super) fn listing(&mut self, listing: &'a ast::Listing) -> Box<Query> {
        let limit = self.limit(listing);
        let query = self.query(&listing.query, "`each`");
        Box::new(Query { by: self.ranking(listing.by.as_ref(), false), limit, ..*query })
    }

    pub(super) fn limit(&mut self, listing: &'a ast::Listing) -> Option<Expr> {
        Some(self.value_as(listing.limit.as_ref()?, Ty::NUMBER, format_args!("a limit is")))
    }

    /// The value after `by` or `weighted`.
    pub(super) fn ranking(&mut self, value: Option<&'a ast::Expr>, weighted: bool) -> Option<Expr> {
        let (place, word) = if weighted { ("a pick's weight", "`weighted`") } else { ("the value of `by`", "`by`") };
        let value = self.candidate_value(value?, place);
        self.numeric(value, word)
    }

    /// The value of a fold, `by` or `weighted`, in which bare names read the nearest variable, and so the candidate first.
    fn candidate_value(&mut self, value: &'a ast::Expr, place: &'static str) -> Typed {
        let outer = self.frame.candidate.take();
        let value = self.pure(place, |this| this.value(value));
        self.frame.candidate = outer;
        value
    }

    /// Whether there is a match. It leaves the variable in scope.
    pub(super) fn pick(&mut self, pick: &'a ast::Pick) -> Expr {
        self.deed(Deed::Draw, pick.span, "picks an entity");
        let query = self.query(&pick.query, "`pick`");
        let choose = if pick.weighted { Choosing::Weighted } else { Choosing::Highest };
        let choosing = self.ranking(pick.by.as_ref(), pick.weighted).map_or(Choosing::Any, |it| choose(it.into()));
        node(ExprKind::Pick(query, choosing), Type::Bool, pick.span)
    }

    pub(super) fn count(&mut self, query: &'a ast::Query, span: Span) -> Typed {
        let scope = self.scope.len();
        let query = self.query(query, "`count`");
        self.leave(scope);
        node(ExprKind::Count(query), Type::Number, span).into()
    }

    pub(super) fn fold(&mut self, op: FoldOp, query: &'a ast::Query, value: &'a ast::Expr, span: Span) -> Typed {
        let (fold, name) = match op {
            FoldOp::Sum => (Fold::Sum, "`sum`"),
            FoldOp::Avg => (Fold::Avg, "`avg`"),
            FoldOp::Min => (Fold::Min, "`min`"),
            FoldOp::Max => (Fold::Max, "`max`"),
        };
        let scope = self.scope.len();
        let query = self.query(query, name);
        let value = self.candidate_value(value, "the value of a fold");
        self.leave(scope);
        if value.ty == Ty::BOOL {
            self.report(
                Diagnostic::error("type-mismatch", value.span(), format!("{name} needs a number, but this is a bool"))
                    .help("the value comes last, after any predicate: `(alive, coin)`. To count matches, use `count`"),
            );
            return Typed::error(span);
        }
        let keeps_enum = value.ty.is_enum() && matches!(fold, Fold::Min | Fold::Max);
        let Some(value) = (if keeps_enum { Some(value.expr) } else { self.numeric(value, name) }) else {
            return Typed::error(span);
        };
        let ty = match (fold, value.ty) {
            (Fold::Sum, Type::Percentage) | (Fold::Avg, Type::Number) => Type::Float,
            (_, ty) => ty,
        };
        node(ExprKind::Fold(fold, query, Box::new(value)), ty, span).into()
    }
}
