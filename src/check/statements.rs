//! Blocks and statements.

use super::constants::unwrapped;
use super::effects::Deed;
use super::expressions::Want;
use super::meanings::whole_literal;
use super::scope::Role;
use super::types::{Ty, Typed, bind, node, not, nothing, sequence, statement};
use super::{Checker, builtins};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, PropId, Schema, Type, Written};
use crate::syntax::ast::{self, BinaryOp, ExprKind as Ast, Name, StmtKind};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block, want: Want) -> Typed {
        let Some((last, first)) = block.statements.split_last() else {
            return if want == Want::Nothing { nothing(block.span).into() } else { self.missing_value(block.span) };
        };
        let scope = self.scope.len();
        let mut ends = true;
        let mut steps = Vec::with_capacity(if first.is_empty() { 0 } else { first.len() + 1 });
        for stmt in first {
            let step = self.statement(stmt);
            ends &= step.ty != Ty::Never;
            steps.push(step.expr);
        }
        let last =
            if want == Want::Nothing || !ends { self.last_statement(last, want) } else { self.last_value(last, want) };
        self.written.extend(steps.iter().chain([&last.expr]).map(|step| (step.span, Written::Statement)));
        self.leave(scope);
        let ty = match want {
            _ if !ends || last.ty == Ty::Never => Ty::Never,
            Want::Nothing => Ty::VOID,
            Want::Value(_) => last.ty,
        };
        if steps.is_empty() && last.expr.ty == ty.lowered() {
            return Typed { expr: last.expr, ty };
        }
        steps.push(last.expr);
        Typed::new(ExprKind::Block(steps), ty, block.span)
    }

    /// The last statement of a block whose value is not wanted, or is never reached.
    fn last_statement(&mut self, stmt: &'a ast::Stmt, want: Want) -> Typed {
        match &stmt.kind {
            StmtKind::Expr(expr) if want != Want::Nothing => self.expr(expr, want),
            _ => self.statement(stmt),
        }
    }

    /// The last statement of a block whose value is wanted. That of a `create` or a `pick` is its entity.
    fn last_value(&mut self, stmt: &'a ast::Stmt, want: Want) -> Typed {
        if let StmtKind::Expr(expr) = &stmt.kind {
            return self.value_for(expr, want);
        }
        let step = self.statement(stmt);
        match stmt.kind {
            StmtKind::Create { .. } | StmtKind::Pick { .. } => {
                let entity = self.read_variable(self.scope.len() - 1, stmt.span);
                Typed { expr: sequence(vec![step.expr], entity.expr, stmt.span), ty: entity.ty }
            }
            StmtKind::Return(_) | StmtKind::Error { .. } => step,
            _ => self.missing_value(stmt.span),
        }
    }

    fn missing_value(&mut self, span: Span) -> Typed {
        let signature = self.frame.routine.and_then(|routine| self.signatures.get(routine.index()));
        if signature.map_or(!self.broken, |it| !it.definition.incomplete && it.result != Ty::Error) {
            let error = Diagnostic::error("no-value", span, "this block must end with a value");
            self.report(error.label("this has none").help("add a last line with the value to give"));
        }
        Typed::error(span)
    }

    fn statement(&mut self, stmt: &'a ast::Stmt) -> Typed {
        let span = stmt.span;
        self.index_reach(span, Want::Nothing);
        let mut step: Typed = match &stmt.kind {
            StmtKind::Var { name, value } => self.var(name, value).into(),
            StmtKind::Set { target, value } => self.set(target, value, span).into(),
            StmtKind::Create { ty, variable, name, initialisers } => {
                self.create(ty, variable, name.as_ref(), initialisers).into()
            }
            StmtKind::Pick { pick, otherwise } => self.pick_or_stop(pick, otherwise.as_ref()).into(),
            StmtKind::Each { listing, body } => self.each(listing, body, span).into(),
            StmtKind::Chance { odds, body } => self.chance_block(odds, body).into(),
            StmtKind::Repeat { count, body } => self.repeat(count, span, |this| this.block(body, Want::Nothing)).into(),
            StmtKind::Schedule { entity, year, body } => self.schedule(entity, year, body),
            StmtKind::Return(value) => self.return_statement(value.as_ref(), span),
            StmtKind::Expr(expr) => return self.expression_statement(expr),
            StmtKind::Error { binds } => {
                self.broken = true;
                for name in binds {
                    self.declare_variable(&name.text, name.span, Ty::Error, Role::Bound);
                }
                Typed::error(span)
            }
        };
        step.expr.span = span;
        step
    }

    /// A variable that starts as `null` has the type of the first value that it is set to, found by an earlier pass.
    fn var(&mut self, name: &'a Name, value: &'a ast::Expr) -> Expr {
        let began_as = whole_literal(value);
        let value = self.value(value);
        let ty = match value.ty {
            Ty::Null | Ty::Never => self.null_variables.get(&name.span).map_or(Ty::Null, |&ty| Ty::Is(ty)),
            ty => ty,
        };
        let value = self.convert(value, ty);
        let local = self.declare_variable(&name.text, name.span, ty, Role::Declared);
        self.scope.newest().into_iter().for_each(|variable| variable.began_as = began_as);
        if ty == Ty::Null { value } else { bind(local, value) }
    }

    fn set(&mut self, target: &'a ast::Expr, value: &'a ast::Expr, span: Span) -> Expr {
        if let Ast::Variable(name) = &unwrapped(target).kind {
            return self.assign(name, value, span);
        }
        let place = self.place(target, "set");
        self.deed(Deed::Effect, span, "sets a property");
        let write = self.write(place, target.span, value);
        self.creating_by_key(write)
    }

    /// Stores a value in a property of an entity.
    fn write(&mut self, place: Option<(Expr, PropId)>, target: Span, value: &'a ast::Expr) -> Expr {
        let Some((entity, prop)) = place else {
            return self.value(value).expr;
        };
        self.refuse_key_change(prop, target);
        let ty = self.props[prop.index()].ty;
        let value = self.value_for(value, Want::Value(ty));
        let declared = &self.schema.props[prop.index()];
        if declared.is_set {
            let name = &declared.name;
            let error = Diagnostic::error("set-as-value", target, format!("`{name}` is a set, and is never replaced"));
            let help = format!("change it with `add($v.{name}, …)` and `remove($v.{name}, …)`");
            self.report(error.help(help));
            return value.expr;
        }
        let span = target.to(value.span());
        if declared.owner != Schema::TIME {
            self.frame.last_write = Some(span);
        }
        let name = self.property_name(prop);
        let value = self.coerce(value, ty, format_args!("`{name}` holds"));
        self.props[prop.index()].written = true;
        statement(ExprKind::Set(Box::new(entity), prop, Box::new(value)), span)
    }

    fn assign(&mut self, name: &'a Name, value: &'a ast::Expr, span: Span) -> Expr {
        let Some(index) = self.find_variable(name) else {
            return self.value(value).expr;
        };
        let variable = self.scope.get(index);
        let value = self.value_for(value, Want::Value(variable.ty));
        if matches!(variable.role, Role::Changed | Role::Old) {
            let message = format!("`${}` stands for the trigger's entity, and cannot be set", name.text);
            let error = Diagnostic::error("bad-target", name.span, message);
            self.report(error.help(format!("declare a variable of your own: `var $other = ${}`", name.text)));
            return value.expr;
        }
        let local = self.local_of(index);
        self.note_assignment(index, span);
        if variable.ty == Ty::Null && !value.ty.fits(Ty::Null) {
            if value.ty.is_nullable() {
                self.null_variables.entry(variable.span).or_insert(value.expr.ty);
            }
            let message = format!("`${}` starts as `null`, but this is {}", name.text, self.describe(value.ty));
            let error = Diagnostic::error("type-mismatch", value.span(), message);
            let error = error.related(variable.span, "declared here");
            self.report(error.help("start it with a value of the type that it will hold"));
            return value.expr;
        }
        if self.refuse_lost_fraction(variable, &value.expr) {
            return Typed::error(span).expr;
        }
        let value = self.coerce(value, variable.ty, format_args!("`${}` holds", name.text));
        if variable.ty == Ty::Null { value } else { statement(ExprKind::Assign(local, Box::new(value)), span) }
    }

    fn create(
        &mut self,
        ty: &'a Name,
        variable: &'a Name,
        name: Option<&'a ast::Expr>,
        initialisers: &'a [ast::Initialiser],
    ) -> Expr {
        let span = ty.span.to(variable.span);
        let id = self.entity_type(ty, "`create`");
        let mut name = name.map(|name| self.value_as(name, Ty::TEXT, format_args!("an entity's name is")));
        self.deed(Deed::Effect, span, "creates an entity");
        let (mut steps, mut initialisers) = (vec![], Vec::from_iter(initialisers));
        let key = id.map_or(vec![], |id| self.new_key(id, span, (&mut name, &mut initialisers), &mut steps));
        let ty = id.map_or(Ty::Error, |id| Ty::Is(Type::Entity(id)));
        let local = self.declare_variable(&variable.text, variable.span, ty, Role::Bound);
        steps.extend(id.into_iter().flat_map(|id| self.creation(id, local, name.take(), &key, span)));
        for ast::Initialiser { property, value } in initialisers {
            let entity = node(ExprKind::Local(local), ty.lowered(), property.span);
            let place = id.and_then(|id| self.writable_property(id, property)).map(|prop| (entity, prop));
            steps.push(self.write(place, property.span, value));
        }
        if let Some(id) = id.filter(|&id| id != Schema::TIME) {
            self.frame.created.insert(id, ());
            self.frame.last_write = Some(span);
        }
        statement(ExprKind::Block(steps), span)
    }

    fn pick_or_stop(&mut self, pick: &'a ast::Pick, otherwise: Option<&'a ast::Block>) -> Expr {
        let scope = self.scope.len();
        let found = self.pick(pick);
        let bound = self.scope.get(scope);
        self.leave(scope);
        let otherwise = otherwise.map(|block| self.aside(|this| this.block(block, Want::Nothing)));
        if otherwise.is_none() {
            self.warn_of_write_before(pick, bound.ty);
        }
        if otherwise.as_ref().is_none_or(|block| block.ty != Ty::Never) {
            self.deed(Deed::Stop, pick.span, "stops the rule if a `pick` finds nothing");
        }
        self.name_local(bound.name, bound.span, bound.ty, bound.role, bound.local);
        let steps = otherwise.map(|block| block.expr).into_iter().chain([statement(ExprKind::Stop, pick.span)]);
        let failed = statement(ExprKind::Block(steps.collect()), pick.span);
        statement(ExprKind::If(vec![(not(found), failed)], None), pick.span)
    }

    /// Checks code that may not run, so that its writes do not count as made before what follows.
    pub(super) fn aside<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let last_write = self.frame.last_write;
        let result = check(self);
        self.frame.last_write = last_write;
        result
    }

    fn loop_body(&mut self, body: impl FnOnce(&mut Self) -> Typed) -> Box<Expr> {
        self.frame.loops += 1;
        let body = self.aside(body);
        self.frame.loops -= 1;
        Box::new(body.expr)
    }

    fn each(&mut self, listing: &'a ast::Listing, body: &'a ast::Block, span: Span) -> Expr {
        let scope = self.scope.len();
        let query = self.listing(listing);
        let body = self.loop_body(|this| this.block(body, Want::Nothing));
        self.leave(scope);
        statement(ExprKind::Each(query, body), span)
    }

    pub(super) fn repeat(&mut self, count: &'a ast::Expr, span: Span, body: impl FnOnce(&mut Self) -> Typed) -> Expr {
        let count = self.value_as(count, Ty::NUMBER, format_args!("a count of times is"));
        statement(ExprKind::Repeat(Box::new(count), self.loop_body(body)), span)
    }

    fn chance_block(&mut self, odds: &'a ast::Expr, body: &'a ast::Block) -> Expr {
        let condition = self.chance(odds, odds.span);
        let body = self.aside(|this| this.block(body, Want::Nothing)).expr;
        statement(ExprKind::If(vec![(condition, body)], None), odds.span)
    }

    fn return_statement(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Typed {
        self.note_return(span);
        let name = self.frame.name;
        let value = match (value, self.frame.result) {
            (Some(value), Some(ty)) => Some(self.value_as(value, ty, format_args!("`{name}` gives"))),
            (None, None | Some(Ty::Error)) => None,
            (None, Some(ty)) => {
                let message = format!("`{name}` gives {}, but this `return` has no value", self.describe(ty));
                self.report(Diagnostic::error("no-value", span, message).help("write the value after `return`"));
                None
            }
            (Some(value), None) => {
                if self.value(value).ty != Ty::Error && !self.frame.restrictions.any() {
                    let error = Diagnostic::error("unwanted-value", value.span, "nothing takes this value");
                    self.report(error.help(self.result_help().unwrap_or_else(|| "write `return` alone".into())));
                }
                None
            }
        };
        Typed::new(ExprKind::Return(value.map(Box::new)), Ty::Never, span)
    }

    fn expression_statement(&mut self, expr: &'a ast::Expr) -> Typed {
        let expr = unwrapped(expr);
        let checked = self.expr(expr, Want::Nothing);
        let help = match &expr.kind {
            _ if checked.ty == Ty::Error => return checked,
            Ast::If { .. } | Ast::Match { .. } | Ast::Weighted { .. } | Ast::Method { .. } => return checked,
            Ast::Call { name, .. } if self.names.items.get(&name.text).is_some() => return checked,
            Ast::Call { name, .. } if builtins::find(&name.text).is_some_and(|it| it.is_statement) => return checked,
            Ast::Binary { op: BinaryOp::Equal, .. } => "`=` alone compares. To write, start the line with `set`".into(),
            Ast::Call { name, .. } if name.text == "chance" => "give it a block: `chance(…) { … }`".into(),
            kind => self.result_help().unwrap_or_else(|| match kind {
                Ast::String(_) => "to add it to the history, write `record(…)`".into(),
                _ => "keep it with `var $x = …`, or test it with `if`".into(),
            }),
        };
        let error = Diagnostic::error("unwanted-value", expr.span, "this expression does nothing");
        let error = error.label("its value is dropped").help(help);
        self.report(match &expr.kind {
            Ast::Binary { op: BinaryOp::Equal, .. } => error.fix(Span { end: expr.span.start, ..expr.span }, "set "),
            _ => error,
        });
        Typed::error(expr.span)
    }

    /// Help for a dropped value, if this is a function that may lack its result type.
    fn result_help(&self) -> Option<String> {
        let signature = self.signatures.get(self.frame.routine?.index())?;
        (signature.rule.is_none() && signature.result == Ty::VOID).then(|| {
            format!(
                "a function gives a value only if it has a result type, as in `function {}(…): number`",
                self.frame.name
            )
        })
    }
}
