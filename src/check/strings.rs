//! Strings in rules, and how a value becomes part of one with its links and participants.

use super::Checker;
use super::arguments::Drawn;
use super::builtins::set_of;
use super::constants::literal_text;
use super::expressions::Want;
use super::slots::{Applied, Binding, Modifiers, Slot};
use super::types::{Ty, Typed, bind, node, sequence, truth};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Part, PropId, Schema, Type};
use crate::syntax::ast::{self, ExprKind as Ast, Name, Piece};
use crate::words::{Fix, PoolId};

pub(super) fn text(parts: Vec<Part>, span: Span) -> Expr {
    node(ExprKind::Text(parts), Type::Text, span)
}

/// Whether it makes no difference which stream an expression would draw from, and it has no effect.
fn is_plain(mut expr: &Expr) -> bool {
    loop {
        match &expr.kind {
            ExprKind::Get(entity, _) => expr = entity,
            ExprKind::OrElse(left, right) if is_plain(right) => expr = left,
            kind => {
                return matches!(
                    kind,
                    ExprKind::Const(_)
                        | ExprKind::Literal(_)
                        | ExprKind::Local(_)
                        | ExprKind::Text(_)
                        | ExprKind::Draw(_)
                );
            }
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn string(&mut self, pieces: &'a [Piece], span: Span) -> Typed {
        let bindings = self.holes.binding_count();
        let string = self.open_string(pieces, span);
        self.holes.end_bindings(bindings);
        string
    }

    /// A string whose bindings last until the caller ends them.
    pub(super) fn open_string(&mut self, pieces: &'a [Piece], span: Span) -> Typed {
        for piece in pieces {
            if let Piece::Text(text) = piece {
                self.warn_of_missing_hole(text, span);
            }
        }
        let mut parts = Vec::new();
        match pieces {
            [] => return literal_text("", span).into(),
            [Piece::Text(only)] => return literal_text(only, span).into(),
            _ => parts.reserve(pieces.len()),
        }
        for piece in pieces {
            match piece {
                Piece::Text(literal) => parts.push(Part::Literal(literal.as_str().into())),
                Piece::Hole(hole) => self.in_hole(|this| this.hole(hole, &mut parts)),
            }
        }
        text(parts, span).into()
    }

    pub(super) fn in_hole<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.holes.depth += 1;
        let result = self.prose("a hole in a string", check);
        self.holes.depth -= 1;
        result
    }

    fn hole(&mut self, hole: &'a ast::Hole, parts: &mut Vec<Part>) {
        let slot = self.slot(hole);
        let modifiers = self.modifiers(hole, slot);
        let start = match slot {
            Slot::Draw { drawn, binding } => self.draw_slot(drawn, binding, &modifiers, hole.span, parts),
            _ => {
                let start = parts.len();
                self.expression_hole(hole, &modifiers, parts);
                start
            }
        };
        for &(applied, written) in &modifiers.applied {
            let mut subject = parts.split_off(start);
            parts.push(match applied {
                Applied::Own(routine) => self.modify_by(routine, text(subject, hole.span), written.span),
                Applied::BuiltIn(modifier) => {
                    let count = written.argument.as_ref().map(|count| self.modifier_count(count));
                    let (subject, mut earlier) = match &mut subject[..] {
                        [Part::Modified(inner, earlier)] => (std::mem::take(inner), std::mem::take(earlier)),
                        _ => (subject, vec![]),
                    };
                    earlier.push((modifier, count));
                    Part::Modified(subject, earlier)
                }
            });
        }
        if modifiers.hide {
            parts.truncate(start);
        }
    }

    pub(super) fn modifier_count(&mut self, count: &'a ast::Expr) -> Expr {
        self.value_as(count, Ty::FLOAT, format_args!("the count of a plural is"))
    }

    /// Adds a draw to the parts, and tells where those that print it start.
    fn draw_slot(
        &mut self,
        drawn: Option<Drawn<'a>>,
        binding: Option<&'a Name>,
        modifiers: &Modifiers,
        span: Span,
        parts: &mut Vec<Part>,
    ) -> usize {
        let table = drawn.map(|drawn| drawn.table);
        let mut drawn = drawn.map_or(literal_text("", span), |drawn| self.draw(drawn, modifiers.fix, Type::Text, span));
        if binding.is_some() || modifiers.hide {
            let local = self.frame.local(Type::Text);
            parts.push(Part::Value(bind(local, drawn)));
            drawn = node(ExprKind::Local(local), Type::Text, span);
            if let Some(name) = binding {
                self.holes.bind(&name.text, Binding { table, local: Some(local), span: name.span });
            }
        }
        let start = parts.len();
        parts.extend((!modifiers.hide).then_some(Part::Value(drawn)));
        start
    }

    /// Adds the parts of a hole that is no draw, before its modifiers.
    pub(super) fn expression_hole(&mut self, hole: &'a ast::Hole, modifiers: &Modifiers, parts: &mut Vec<Part>) {
        let value = self.expr(&hole.value, Want::ANY);
        self.check_modified(value.ty, modifiers);
        let start = parts.len();
        self.print(value, parts);
        if let Ast::Path { base, name } = &hole.value.kind
            && let Some(old) = self.old_variable(base)
        {
            let entity = self.read_variable(old, base.span).expr;
            if name.text == "name" {
                let old_name = parts.split_off(start);
                parts.push(Part::Link(entity.clone(), old_name));
            }
            self.mention(entity, parts);
        }
    }

    /// The text of a binding or of one of its forms, if there is a binding of this name.
    pub(super) fn recall(&mut self, name: &Name, form: Option<&Name>) -> Option<Typed> {
        let (bound, binding @ Binding { table, local, .. }) = self.holes.named_binding(&name.text)?;
        self.index_binding(name, form);
        let span = name.span.to(form.unwrap_or(name).span);
        let Some(mut local) = local else { return Some(self.borrow(bound, binding, form, span)) };
        if let Some(form) = form {
            let Some((form, table)) = self.form(form).zip(table) else { return Some(Typed::error(span)) };
            self.tables.recalls.push((table, form, span));
            let (bound, pool) = (local, PoolId(form as u32));
            let known = self.frame.forms.get(&bound).and_then(|forms| forms.get(&pool)).copied();
            local = known.unwrap_or_else(|| self.frame.local(Type::Text));
            self.frame.forms.entry(bound).or_default().insert(pool, local);
        }
        Some(node(ExprKind::Local(local), Type::Text, span).into())
    }

    /// Within a hole's expression, the name of a table of strings draws from it: `{$p.title ?? Title}`.
    pub(super) fn table_in_hole(&mut self, name: &Name) -> Option<Typed> {
        let Some(table) = self.holes.is_open().then(|| self.names.tables.find(&name.text))?? else {
            return Some(Typed::error(name.span));
        };
        self.index_drawn(name);
        (self.tables.all[table].ty == Ty::TEXT)
            .then(|| self.draw(Drawn::bare(table), Fix::Fresh, Type::Text, name.span).into())
    }

    /// Adds the parts that print a value or a set.
    pub(super) fn print(&mut self, value: Typed, parts: &mut Vec<Part>) {
        let is_set = matches!(value.ty, Ty::Set(_));
        let value = if is_set { value } else { self.require_value(value) };
        let mut expr = if is_set || matches!(value.ty, Ty::Is(_)) { value.expr } else { self.convert(value, Ty::TEXT) };
        match expr.kind {
            ExprKind::Literal(literal) => return parts.push(Part::Literal(literal)),
            ExprKind::Text(inner) => return parts.extend(inner),
            ExprKind::Get(entity, prop) if self.is_name(prop) => return parts.push(Part::Value(*entity)),
            ExprKind::Get(ref mut entity, _) => self.mention_in_place(entity, parts),
            ExprKind::Convert(ref mut entity) if expr.ty == Type::Number => self.mention_in_place(entity, parts),
            ExprKind::Call { ref mut args, method: true, .. } => self.mention_in_place(&mut args[0], parts),
            _ => self.keep_links(&mut expr),
        }
        parts.push(if is_set { Part::Set(set_of(expr)) } else { Part::Value(expr) });
    }

    fn is_name(&self, prop: PropId) -> bool {
        self.schema.types[self.schema.props[prop.index()].owner.index()].name_prop == prop
    }

    /// Makes an entity a participant, and leaves in its place what reads it again. The clock takes part in nothing.
    fn mention(&mut self, entity: Expr, parts: &mut Vec<Part>) -> Expr {
        if !matches!(entity.ty, Type::Entity(id) if id != Schema::TIME) {
            return entity;
        }
        let mut first = vec![];
        let entity = self.reusable(entity, &mut first);
        parts.extend(first.into_iter().map(Part::Value).chain([Part::Mention(entity.clone())]));
        entity
    }

    fn mention_in_place(&mut self, entity: &mut Expr, parts: &mut Vec<Part>) {
        *entity = self.mention(take(entity), parts);
    }

    /// Turns each `$e.name` that an expression may give into a link, which is still `null` if `$e` is.
    pub(super) fn keep_links(&mut self, root: &mut Expr) {
        let mut pending =
            Vec::from_iter((root.ty == Type::Text && !matches!(root.kind, ExprKind::Local(_))).then_some(root));
        while let Some(expr) = pending.pop() {
            if let ExprKind::Get(entity, prop) = &mut expr.kind
                && self.is_name(*prop)
            {
                let (span, mut first) = (expr.span, vec![]);
                let entity = self.reusable(take(entity), &mut first);
                let arm = (truth(entity.clone().into()), text(vec![Part::Value(entity)], span));
                *expr = sequence(first, node(ExprKind::If(vec![arm], None), Type::Text, span), span);
                continue;
            }
            match &mut expr.kind {
                ExprKind::OrElse(left, right) => pending.extend([&mut **left, right]),
                ExprKind::Block(steps) => pending.extend(steps.last_mut()),
                ExprKind::If(arms, otherwise) | ExprKind::Weighted(_, arms, otherwise) => {
                    pending.extend(arms.iter_mut().map(|arm| &mut arm.1).chain(otherwise.as_deref_mut()));
                }
                _ => {}
            }
        }
    }

    /// `+` on strings. Its operands are no holes: unless the whole is prose, one that may draw or have an effect is
    /// computed first, and so is all that stands before it.
    pub(super) fn join(&mut self, left: Typed, right: Typed, span: Span) -> Typed {
        let [mut left, right] =
            [left, right].map(|side| self.coerce(side, Ty::TEXT, format_args!("`+` joins a string to")));
        let mut first = vec![];
        if let ExprKind::Block(steps) = &mut left.kind
            && let Some(last) = steps.pop()
        {
            (first, left) = (std::mem::take(steps), last);
        }
        let is_free = !self.frame.restrictions.any();
        let early = [is_free && !(is_plain(&left) && is_plain(&right)), is_free && !is_plain(&right)];
        let mut parts = vec![];
        if !is_free {
            parts.extend(first.drain(..).map(Part::Value));
        }
        for (mut side, early) in [left, right].into_iter().zip(early) {
            if early && !matches!(side.kind, ExprKind::Literal(_)) {
                self.keep_links(&mut side);
                side = self.temporary(side, &mut first);
            }
            match side.kind {
                ExprKind::Text(inner) if parts.is_empty() => parts = inner,
                _ => self.print(side.into(), &mut parts),
            }
        }
        sequence(first, text(parts, span), span).into()
    }
}

fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, super::types::nothing(expr.span))
}
