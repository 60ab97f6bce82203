//! The bodies of events, triggers, functions and schedule blocks.

use super::Checker;
use super::effects::{Deed, TRIGGER_PREDICATE};
use super::expressions::Want;
use super::scope::{Frame, Role};
use super::types::{Ty, Typed, node, nothing, statement};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Hosted, Local, PropId, Routine, RoutineId, RuleKind, Trigger, Type};
use crate::syntax::ast::{self, DefinitionKind};

/// The body of a `@host` function, which runs only if the game does not answer.
fn asking_first(hosted: Hosted, parameters: &[Type], body: Expr, span: Span) -> Expr {
    let (ty, whole) = (hosted.result, body.span);
    let arguments = (0..).map(Local).zip(parameters).map(|(local, &ty)| node(ExprKind::Local(local), ty, span));
    let ask = node(ExprKind::Ask(hosted.into(), arguments.collect()), Type::Bool, span);
    let answer = if ty == Type::Void { nothing(span) } else { node(ExprKind::Answer, ty, span) };
    node(ExprKind::If(vec![(ask, answer)], Some(body.into())), ty, whole)
}

impl<'a> Checker<'a> {
    /// Makes room for a routine whose body comes later.
    pub(super) fn reserve_routine(&mut self) -> RoutineId {
        let body = nothing(Span::default());
        self.routines.push(Routine {
            name: String::new(),
            params: 0,
            locals: vec![],
            names: vec![],
            body,
            result: Type::Void,
        });
        RoutineId(self.routines.len() as u32 - 1)
    }

    pub(super) fn check_routines(&mut self) {
        for index in 0..self.signatures.len() {
            let (id, definition) = (RoutineId(index as u32), self.signatures[index].definition);
            self.begin(Frame { routine: Some(id), name: &definition.name.text, ..Frame::default() });
            self.routines[index] = match &definition.kind {
                DefinitionKind::Trigger(trigger) => self.trigger(id, trigger),
                DefinitionKind::Event(function) | DefinitionKind::Function(function) => self.function(id, function),
                DefinitionKind::Fate(clauses) => self.fate(id, clauses),
                _ => continue,
            };
        }
    }

    fn function(&mut self, id: RoutineId, function: &'a ast::Function) -> Routine {
        let signature = &self.signatures[id.index()];
        let (name, result, receiver) = (&signature.definition.name, signature.result, signature.receiver);
        let parameters = signature.parameters.clone();
        let host = signature.definition.attributes.iter().find(|it| it.name.text == "host").map(|it| it.span);
        let host = host.filter(|_| signature.rule.is_none());
        self.frame.result = (result != Ty::VOID).then_some(result);
        if let Some(ty) = receiver {
            let span = Span { end: name.span.start, ..name.span };
            self.declare_variable("self", span, Ty::Is(Type::Entity(ty)), Role::Bound);
        }
        for (name, ty) in parameters {
            self.declare_variable(&name.text, name.span, ty, Role::Declared);
            self.scope.use_last(host.is_some());
        }
        let params = self.frame.locals.len() as u32;
        let mut body = if result == Ty::VOID {
            self.block(&function.body, Want::Nothing).expr
        } else {
            let mut body = self.block(&function.body, Want::Value(result));
            body.expr.span = function.body.statements.last().map_or(body.span(), |last| last.span);
            self.coerce(body, result, format_args!("`{}` gives", name.text))
        };
        let names = self.frame.names(&[]);
        let locals = self.end().finish(&[], [&mut body]);
        if let Some(span) = host {
            let owner = receiver.map_or(String::new(), |ty| format!("{}.", self.type_name(ty)));
            let hosted = Hosted { name: owner + &name.text, result: result.lowered() };
            body = asking_first(hosted, &locals[..params as usize], body, span);
        }
        Routine { name: name.text.clone(), params, locals, names, body, result: result.lowered() }
    }

    fn trigger(&mut self, id: RoutineId, trigger: &'a ast::Trigger) -> Routine {
        let when = &trigger.when;
        let entity = self.entity_type(&when.ty, "`when`");
        let ty = entity.map_or(Ty::Error, |id| Ty::Is(Type::Entity(id)));
        let changed = self.frame.local(ty.lowered());
        if !when.created {
            self.name_local("old", when.span, ty, Role::Old, changed);
        }
        self.name_local("new", when.span, ty, Role::Changed, changed);
        if let Some(name) = &when.variable {
            self.name_local(&name.text, name.span, ty, Role::Changed, changed);
        }
        let mut clauses = self.predicate(when.predicate.as_ref(), TRIGGER_PREDICATE);
        let mut body = self.block(&trigger.body, Want::Nothing).expr;

        let frame = self.end();
        let name = frame.name.to_owned();
        let (olds, late): (Vec<PropId>, Vec<Local>) = frame.olds.iter().unzip();
        let mut names = frame.names(&late);
        for (name, prop) in names[1..].iter_mut().zip(&olds) {
            *name = format!("$old.{}", self.schema.props[prop.index()].name);
        }
        let locals = frame.finish(&late, clauses.iter_mut().chain([&mut body]));
        if let (Some(ty), Some(rule)) = (entity, self.signatures[id.index()].rule) {
            let trigger = Trigger { span: when.span, ty, created: when.created, watched: vec![], olds, clauses };
            self.rules[rule.index()].kind = RuleKind::Trigger(trigger);
        }
        Routine { name, params: 1 + late.len() as u32, locals, names, body, result: Type::Void }
    }

    pub(super) fn schedule(&mut self, entity: &'a ast::Expr, year: &'a ast::Expr, body: &'a ast::Block) -> Typed {
        let span = entity.span.to(body.span);
        let entity = self.entity(entity, "`schedule`");
        let days = self.days_to_wait(year);
        let in_days = days.is_some();
        let year = days.map_or_else(|| self.value_for(year, Want::Value(Ty::NUMBER)), Typed::from);
        // The two in the wrong order are one mistake.
        let year = if entity.ty == Ty::Error && year.ty.is_entity() { Typed::error(year.span()) } else { year };
        let year = self.coerce(year, Ty::NUMBER, format_args!("the year of `schedule` is"));
        self.deed(Deed::Effect, entity.span().to(year.span), "schedules a block");

        let (block, name) = (self.reserve_routine(), self.frame.name);
        let inner = Frame { routine: Some(block), name, ..Frame::default() };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
        let scope = self.scope.len();
        self.declare_variable("self", entity.span(), entity.ty, Role::Bound);
        let mut body = self.block(body, Want::Nothing).expr;
        self.leave(scope);
        let inner = std::mem::replace(&mut self.frame, self.outer.pop().unwrap_or_default());

        let copy = |&local: &Local| node(ExprKind::Local(local), self.frame.locals[local.index()], span);
        let captures: Vec<Expr> = inner.captures.keys().map(copy).collect();
        let copied: Vec<_> = inner.captures.keys().map(|&local| self.name_of(local, self.outer.len())).collect();
        let late: Vec<Local> = inner.captures.values().copied().collect();
        let mut names = inner.names(&late);
        for (name, (local, copied)) in names[1..].iter_mut().zip(inner.captures.keys().zip(&copied)) {
            // A save knows a trigger's entity as `$new`, and the author by the name on its `when` line.
            let own = self.frame.named.iter().rfind(|(named, _)| named == local);
            *name = own.map_or_else(|| copied.clone(), |(_, own)| format!("${own}"));
        }
        self.captured.insert(body.span, copied);
        let locals = inner.finish(&late, [&mut body]);
        let params = 1 + late.len() as u32;
        self.routines[block.index()] =
            Routine { name: name.to_owned(), params, locals, names, body, result: Type::Void };
        let (entity, year) = (Box::new(entity.expr), Box::new(year));
        statement(ExprKind::Schedule { entity, year, in_days, block, captures }, span).into()
    }
}
