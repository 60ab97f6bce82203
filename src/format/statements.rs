//! Statements, and the expressions that hold them.

use pretty::DocAllocator;

use super::expressions::is_logical;
use super::lists::{Item, Style, pattern_start};
use super::{Doc, INDENT, Printer};
use crate::syntax::ast::{
    Block, Branch, Condition, Expr, ExprKind, Initialiser, Listing, Pattern, Pick, Query, Stmt, StmtKind,
};

impl<'a> Printer<'a> {
    /// Statements in braces. In any style but [`Style::Lines`], a single one may stay on the line of its braces.
    pub(super) fn block(&mut self, block: &'a Block, style: Style) -> Doc<'a> {
        let statements: Vec<_> = block.statements.iter().map(Item::Statement).collect();
        let style = if statements.len() > 1 { Style::Lines } else { style };
        self.braces(block.span.start, style, &statements, block.span.end - 1)
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) -> Doc<'a> {
        let (head, body) = match &statement.kind {
            StmtKind::Each { listing, body } => (self.listing(listing), body),
            StmtKind::Pick { pick, otherwise: Some(body) } => (self.pick(pick) + " else", body),
            StmtKind::Chance { odds, body } => (self.block_call("chance", &[odds]), body),
            StmtKind::Repeat { count, body } => (self.block_call("repeat", &[count]), body),
            StmtKind::Schedule { entity, year, body } => (self.block_call("schedule", &[entity, year]), body),
            StmtKind::Expr(expr @ Expr { kind: ExprKind::Match { .. } | ExprKind::Weighted { .. }, .. }) => {
                return self.choice(expr, Style::Lines);
            }
            StmtKind::Expr(expr) => return self.expr(expr),
            _ => return self.simple_statement(statement),
        };
        (head + " " + self.block(body, Style::Fields)).group()
    }

    fn simple_statement(&mut self, statement: &'a Stmt) -> Doc<'a> {
        match &statement.kind {
            StmtKind::Var { name, value } => self.text("var ") + self.name(name) + " =" + self.value(value),
            StmtKind::Set { target, value } => self.text("set ") + self.expr(target) + " =" + self.value(value),
            StmtKind::Pick { pick, .. } => self.pick(pick),
            StmtKind::Return(value) => {
                self.text("return") + value.as_ref().map(|value| self.text(" ") + self.expr(value))
            }
            StmtKind::Create { ty, variable, name, initialisers } => {
                let mut doc = self.text("create ") + self.name(ty) + " " + self.name(variable);
                if let Some(name) = name {
                    doc = doc + ":" + self.value(entity_name(name));
                }
                if !initialisers.is_empty() {
                    let from = name.as_ref().map_or(variable.span, |name| name.span).end;
                    let items: Vec<_> = initialisers.iter().map(Item::Initialiser).collect();
                    doc = doc + " " + self.braces(from, Style::Fields, &items, statement.span.end - 1);
                }
                doc.group()
            }
            _ => unreachable!("a story with errors is not printed"),
        }
    }

    fn block_call(&mut self, word: &'a str, arguments: &[&'a Expr]) -> Doc<'a> {
        let close = self.find(arguments[arguments.len() - 1].span.end, |c| c == ')');
        let items: Vec<_> = arguments.iter().copied().map(Item::Expr).collect();
        self.text(word) + self.list(Style::Arguments, &items, close).group()
    }

    pub(super) fn initialiser(&mut self, initialiser: &'a Initialiser) -> Doc<'a> {
        self.name(&initialiser.property) + " :=" + self.value(&initialiser.value)
    }

    fn pick(&mut self, pick: &'a Pick) -> Doc<'a> {
        let word = if pick.weighted { "weighted " } else { "by " };
        self.inline_comments(pick.span.start) + "pick " + self.choosing(&pick.query, &[(word, &pick.by)])
    }

    pub(super) fn listing(&mut self, listing: &'a Listing) -> Doc<'a> {
        self.text("each ") + self.choosing(&listing.query, &[("by ", &listing.by), ("limit ", &listing.limit)])
    }

    /// A query and the parts after it, in one group, so that the predicate wraps before a call in one of them does.
    fn choosing(&mut self, query: &'a Query, parts: &[(&'a str, &'a Option<Expr>)]) -> Doc<'a> {
        let (subject, mut end) = (self.subject(query), query.span.end);
        let mut doc = self.loose_predicate(query.predicate.as_ref(), None, end);
        for (word, value) in parts.iter().filter_map(|&(word, value)| Some((word, value.as_ref()?))) {
            // On a line of its own, `by -size` would be a statement.
            let may_lead = !["(", "-", "if"].iter().any(|start| self.written(value.span).starts_with(start));
            doc = match may_lead.then(|| self.comment_break(self.next_token(end))).flatten() {
                Some(comments) => doc.group() + (comments + word + self.expr(value)).nest(INDENT),
                None => doc + " " + word + self.expr(value),
            };
            end = value.span.end;
        }
        subject + doc.group()
    }

    /// An `if`, all of whose blocks are spread if any is.
    pub(super) fn conditional(&mut self, branches: &'a [Branch], otherwise: Option<&'a Block>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, Branch { condition, body }) in branches.iter().enumerate() {
            doc = doc + "if " + self.condition(condition) + self.block(body, Style::Fields);
            if index + 1 < branches.len() || otherwise.is_some() {
                let comments = self.comment_break(self.next_token(body.span.end));
                doc = doc + comments.unwrap_or_else(|| self.text(" ")) + "else ";
            }
        }
        (doc + otherwise.map(|body| self.block(body, Style::Fields))).group()
    }

    /// A condition and the space after it. If it wraps, the `{` takes a line, to part it from the statements.
    fn condition(&mut self, condition: &'a Condition) -> Doc<'a> {
        match condition {
            Condition::Pick(pick) if pick.by.as_ref().is_some_and(|value| self.would_take_block(value)) => {
                self.pick(pick).parens() + " "
            }
            Condition::Pick(pick) => self.pick(pick) + " ",
            Condition::Expr(expr @ Expr { kind: ExprKind::Binary { op, .. }, .. }) if is_logical(*op) => {
                self.inline_comments(expr.span.start) + (self.chain(expr, INDENT) + self.arena.line()).group()
            }
            Condition::Expr(expr) => self.expr(expr) + " ",
        }
    }

    /// A `match` or a `random_weighted`.
    pub(super) fn choice(&mut self, expr: &'a Expr, style: Style) -> Doc<'a> {
        let (head, last, arms): (_, _, Vec<_>) = match &expr.kind {
            ExprKind::Match { subjects, arms } => {
                let mut head = self.text("match ") + self.expr(&subjects[0]);
                for subject in &subjects[1..] {
                    head = head + "," + self.value(subject);
                }
                (head, subjects.last(), arms.iter().map(Item::MatchArm).collect())
            }
            ExprKind::Weighted { total, arms } => {
                let head = self.text("random_weighted") + total.as_ref().map(|total| self.text(" ") + self.expr(total));
                (head, total.as_deref(), arms.iter().map(Item::WeightedArm).collect())
            }
            _ => unreachable!("the caller has looked at the kind"),
        };
        let from = last.map_or(expr.span.start, |last| last.span.end);
        (head + " " + self.braces(from, style, &arms, expr.span.end - 1)).group()
    }

    pub(super) fn arm(&mut self, patterns: &'a [Pattern], body: &'a Block) -> Doc<'a> {
        let mut doc = self.pattern(&patterns[0]);
        for pattern in &patterns[1..] {
            doc = doc + "," + self.after_sign(pattern_start(pattern), |printer| printer.pattern(pattern));
        }
        match &body.statements[..] {
            [only] if only.span == body.span => {
                let start = only.span.start;
                doc + " =>" + self.after_sign(start, |printer| printer.inline_comments(start) + printer.statement(only))
            }
            _ => doc + " => " + self.block(body, Style::Fields).group(),
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) -> Doc<'a> {
        match pattern {
            Pattern::Any(span) => self.inline_comments(span.start) + "_",
            Pattern::Value(value) => self.expr(value),
        }
    }
}

/// A new entity's name, without the parentheses that the original put around a string.
fn entity_name(name: &Expr) -> &Expr {
    match &name.kind {
        ExprKind::Paren(inner) if matches!(inner.kind, ExprKind::String(_)) => inner,
        _ => name,
    }
}
