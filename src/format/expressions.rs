//! Expressions and queries.

use pretty::DocAllocator;

use super::comments::Before;
use super::lists::{Item, Style};
use super::{Doc, INDENT, Printer};
use crate::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind, FoldOp, Query, UnaryOp};
use crate::syntax::precedence;

impl<'a> Printer<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Doc<'a> {
        let comments = self.inline_comments(expr.span.start);
        let doc = match &expr.kind {
            ExprKind::Binary { .. } => self.chain(expr, INDENT).group(),
            ExprKind::Path { .. } | ExprKind::Method { .. } => self.path(expr),
            ExprKind::Unary { op, operand } => self.unary(*op, operand),
            ExprKind::String(pieces) => self.string(pieces, expr.span),
            ExprKind::Paren(inner) => self.list(Style::Group, &[Item::Enclosed(inner)], expr.span.end - 1).group(),
            ExprKind::All(clauses) => self.arguments(clauses, expr),
            ExprKind::Call { name, arguments } => self.name(name) + self.arguments(arguments, expr),
            ExprKind::If { branches, otherwise } => self.conditional(branches, otherwise.as_ref()),
            ExprKind::Match { .. } | ExprKind::Weighted { .. } => self.choice(expr, Style::Fields),
            ExprKind::Entity { ty, .. } => {
                let quote = self.find(ty.span.end, |c| matches!(c, '\'' | '"'));
                self.name(ty) + ":" + self.written(Span { start: quote, ..expr.span })
            }
            ExprKind::Keyed { ty, key } => {
                let start = self.name(ty) + "[" + self.expr(&key[0]);
                key[1..].iter().fold(start, |doc, value| doc + "," + self.value(value)) + "]"
            }
            ExprKind::Each(listing) => self.listing(listing),
            ExprKind::Count(query) => self.text("count ") + self.query(query),
            ExprKind::Fold { op, query, value } => self.fold(*op, query, value),
            ExprKind::Number(_) | ExprKind::Float(_) | ExprKind::Percentage(_) => self.numeral(expr),
            ExprKind::Null
            | ExprKind::Bool(_)
            | ExprKind::Variable(_)
            | ExprKind::Singleton(_)
            | ExprKind::Name(_)
            | ExprKind::Error => self.text(self.written(expr.span)),
        };
        comments + doc
    }

    /// The expression after a sign such as `=`.
    pub(super) fn value(&mut self, value: &'a Expr) -> Doc<'a> {
        self.after_sign(value.span.start, |printer| printer.expr(value))
    }

    /// An expression alone in parentheses, which set it off well enough for its lines to need no further indent.
    pub(super) fn enclosed(&mut self, expr: &'a Expr) -> Doc<'a> {
        match expr.kind {
            ExprKind::Binary { .. } => self.chain(expr, 0).group(),
            _ => self.expr(expr),
        }
    }

    /// The digits as written. Spaces and comments may stand between them and their `-`.
    fn numeral(&self, expr: &Expr) -> Doc<'a> {
        let written = self.written(expr.span);
        let sign = written.trim_end_matches(|c| matches!(c, '0'..='9' | '.' | '%'));
        self.text(if sign.is_empty() { "" } else { "-" }) + &written[sign.len()..]
    }

    fn arguments(&mut self, arguments: &'a [Expr], whole: &Expr) -> Doc<'a> {
        let items: Vec<_> = arguments.iter().map(Item::Expr).collect();
        self.list(Style::Arguments, &items, whole.span.end - 1).group()
    }

    fn unary(&mut self, op: UnaryOp, operand: &'a Expr) -> Doc<'a> {
        use ExprKind::{Call, Method, Name, Paren, Path, Variable};
        let (sign, operand) = match (op, &operand.kind) {
            (UnaryOp::Negate, _) => ("-", operand),
            // The original's `not(x)` was a call.
            (UnaryOp::Not, Paren(inner))
                if matches!(inner.kind, Name(_) | Variable(_) | Path { .. } | Call { .. } | Method { .. })
                    && !self.would_take_block(inner) =>
            {
                ("not ", &**inner)
            }
            (UnaryOp::Not, _) => ("not ", operand),
        };
        self.text(sign) + self.expr(operand)
    }

    /// Whether an expression ends in a name that would be a keyword but for the parenthesis after it.
    pub(super) fn would_take_block(&self, expr: &Expr) -> bool {
        self.written(expr.span).ends_with("random_weighted")
    }

    /// Paths may be hundreds long, so this does not recurse along them.
    fn path(&mut self, mut expr: &'a Expr) -> Doc<'a> {
        let mut steps = vec![];
        while let ExprKind::Path { base, name } | ExprKind::Method { base, name, .. } = &expr.kind {
            steps.push((name, expr));
            expr = base;
        }
        let mut doc = self.expr(expr);
        for (name, step) in steps.into_iter().rev() {
            doc = doc + "." + name.text.as_str();
            if let ExprKind::Method { arguments, .. } = &step.kind {
                doc += self.arguments(arguments, step);
            }
        }
        doc
    }

    /// A run of operators of one precedence. It wraps before `and` and `or`, and after the others, since only there
    /// does a line go on. The caller groups it.
    pub(super) fn chain(&mut self, mut expr: &'a Expr, indent: isize) -> Doc<'a> {
        let mut steps: Vec<(BinaryOp, &str, &Expr)> = vec![];
        while let ExprKind::Binary { op, op_span, left, right } = &expr.kind
            && steps.last().is_none_or(|&(outer, ..)| precedence(outer) == precedence(*op))
        {
            steps.push((*op, self.written(*op_span), right));
            expr = left;
        }
        let mut doc = self.expr(expr);
        if matches!(expr.kind, ExprKind::Binary { op: BinaryOp::And, .. }) {
            // Before an `or`, the deeper indent shows what binds first.
            doc = doc.nest(indent);
        }
        for (op, sign, operand) in steps.into_iter().rev() {
            doc += self.clinging_comments(operand.span.start, Before::Item);
            if precedence(op) == precedence(BinaryOp::Equal) {
                // A comparison reads best whole, so it wraps inside its operands.
                doc = doc + " " + sign + self.value(operand);
            } else {
                let step = (self.operator(op, sign, operand.span.start) + self.expr(operand)).nest(indent);
                // Terms take a line each, but factors stay together while they fit.
                doc += if precedence(op) == precedence(BinaryOp::Multiply) { step.group() } else { step };
            }
        }
        doc
    }

    fn operator(&mut self, op: BinaryOp, sign: &'a str, operand: u32) -> Doc<'a> {
        let line = self.comment_break(operand).unwrap_or_else(|| self.arena.line());
        if is_logical(op) { line + sign + " " } else { self.text(" ") + sign + line }
    }

    /// `T $v: (predicate)`
    fn query(&mut self, query: &'a Query) -> Doc<'a> {
        self.subject(query) + self.predicate(query.predicate.as_ref(), None, query.span.end)
    }

    fn fold(&mut self, op: FoldOp, query: &'a Query, value: &'a Expr) -> Doc<'a> {
        let word = match op {
            FoldOp::Sum => "sum ",
            FoldOp::Avg => "avg ",
            FoldOp::Min => "min ",
            FoldOp::Max => "max ",
        };
        self.text(word) + self.subject(query) + self.predicate(query.predicate.as_ref(), Some(value), query.span.end)
    }

    pub(super) fn subject(&mut self, query: &'a Query) -> Doc<'a> {
        self.name(&query.ty) + " " + self.name(&query.variable)
    }

    /// `: (clause, …)`, with a fold's value last, or nothing if that list would be empty.
    pub(super) fn predicate(&mut self, predicate: Option<&'a Expr>, value: Option<&'a Expr>, end: u32) -> Doc<'a> {
        self.loose_predicate(predicate, value, end).group()
    }

    /// The same, to wrap with the group around it.
    pub(super) fn loose_predicate(
        &mut self,
        predicate: Option<&'a Expr>,
        value: Option<&'a Expr>,
        end: u32,
    ) -> Doc<'a> {
        let mut items = clauses(predicate);
        items.extend(value.map(Item::Expr));
        if items.is_empty() {
            return self.arena.nil();
        }
        self.text(": ") + self.list(Style::Arguments, &items, end)
    }
}

pub(super) fn is_logical(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or)
}

/// The conditions that must all hold, in order, whether commas or `and` join them.
fn clauses(predicate: Option<&Expr>) -> Vec<Item<'_>> {
    let is_or = |expr: &Expr| matches!(expr.kind, ExprKind::Binary { op: BinaryOp::Or, .. });
    let (mut clauses, mut rest) = (vec![], Vec::from_iter(predicate));
    while let Some(expr) = rest.pop() {
        match &expr.kind {
            // An `or` among other clauses is clearer in the parentheses that its author gave it.
            ExprKind::Paren(inner) if is_or(inner) && !(clauses.is_empty() && rest.is_empty()) => {
                clauses.push(Item::Expr(expr));
            }
            ExprKind::Paren(inner) => rest.push(inner),
            ExprKind::All(parts) => rest.extend(parts.iter().rev()),
            ExprKind::Binary { op: BinaryOp::And, left, right, .. } => rest.extend([&**right, &**left]),
            _ => clauses.push(Item::Expr(expr)),
        }
    }
    clauses
}
