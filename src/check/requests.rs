//! Queries, calls and draws that a host gives, and the probes of `@display`.

use std::sync::Arc;

use super::constants::bare_name;
use super::expressions::Want;
use super::names::{BASIC_TYPES, Item};
use super::scope::{Frame, Role};
use super::types::{Ty, Typed, node, nothing, statement};
use super::{Checker, Declared, builtins, in_passes};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{
    Deeds, Display, Expr, ExprKind, Gives, Local, PlannedCall, Probe, Program, Query, Reference, Routine, RoutineId,
    RuleId, RuleKind, SetRef, Type, TypeId,
};
use crate::syntax::ast::{self, ExprKind as Ast, Identity, Name, Request};
use crate::words::Fix;

/// The pure places that a host writes.
pub(super) const QUERY: &str = "a query";
pub(super) const ARGUMENT: &str = "an argument of a call";

/// What a run knows besides its entities is in no ledger, so no request may read it.
const UNREADABLE: [(Deeds, &str); 2] = [
    (Deeds::READ_MARKS, "`since_last` reads the marks of the rule that it is in, and this is in no rule"),
    (Deeds::READ_TABLES, "`exhausted` reads what tables have given, which only the story's rules can"),
];

/// A request that has passed every check.
pub(crate) enum Asked {
    Query(Arc<Probe>),
    Call(PlannedCall),
}

/// A draw that a host asks for.
#[derive(Clone, Copy)]
pub(crate) struct HostDraw<'a> {
    pub table: &'a str,
    /// Each variable's name, without `$`, and the name of its type.
    pub variables: &'a [(String, String)],
}

/// Each of these gives its result with its warnings, or else its errors.
impl<'a> Declared<'a> {
    /// `variables` are a query's, and as for a [`HostDraw`].
    pub(crate) fn request(
        &'a self,
        story: &'a Program,
        request: &'a Request,
        variables: &'a [(String, String)],
    ) -> (Option<Asked>, Vec<Diagnostic>) {
        self.check(story, |checker| match request {
            Request::Query(query) => Some(Asked::Query(checker.probe(QUERY, variables, |this| this.question(query)))),
            Request::Call { year, event, arguments, span } => {
                checker.host_call(*year, event, arguments, *span).map(Asked::Call)
            }
        })
    }

    /// An event, with the names of its parameters.
    pub(crate) fn event(
        &'a self,
        story: &'a Program,
        event: &'a Name,
    ) -> (Option<(RuleId, Vec<String>)>, Vec<Diagnostic>) {
        self.check(story, |checker| {
            let (routine, rule) = checker.host_event(event)?;
            let parameters = checker.signatures[routine.index()].parameters.iter();
            Some((rule, parameters.map(|(name, _)| name.text.clone()).collect()))
        })
    }

    /// A probe that takes the draw's variables, and whose body is that one draw, as text.
    pub(crate) fn draw(&'a self, story: &'a Program, draw: HostDraw<'a>) -> (Option<Arc<Probe>>, Vec<Diagnostic>) {
        self.check(story, |checker| checker.host_draw(draw))
    }

    fn check<T>(
        &'a self,
        story: &'a Program,
        check: impl Fn(&mut Checker<'a>) -> Option<T>,
    ) -> (Option<T>, Vec<Diagnostic>) {
        let (mut checker, result) = in_passes(|| Checker::against(story, self), check);
        checker.check_effects();
        (result.filter(|_| !checker.has_failed()), checker.take_diagnostics())
    }
}

pub(super) fn probe(locals: Vec<Type>, body: Expr, gives: Gives) -> Probe {
    let routine = Routine { name: String::new(), params: 0, locals, names: vec![], result: body.ty, body };
    Probe { routine, gives, references: vec![], contexts: vec![] }
}

impl<'a> Checker<'a> {
    fn probe(
        &mut self,
        place: &'static str,
        variables: &'a [(String, String)],
        check: impl FnOnce(&mut Self) -> (Expr, Gives),
    ) -> Arc<Probe> {
        self.begin(Frame::default());
        self.host_variables(variables, Span::NOWHERE, ("bad-value", Role::Context));
        self.references = Some(vec![]);
        let (body, gives) = self.pure(place, check);
        self.refuse_unreadable(&body);
        self.check_percentages_in(&body);
        let references = self.references.take().unwrap_or_default();
        let mut probe = Probe { references, ..probe(self.end().locals, body, gives) };
        probe.routine.params = variables.len() as u32;
        Arc::new(probe)
    }

    /// Declares them as the first locals.
    fn host_variables(&mut self, variables: &'a [(String, String)], span: Span, (code, role): (&'static str, Role)) {
        for (at, (name, type_name)) in variables.iter().enumerate() {
            let refusal = |message: String| Diagnostic::error(code, Span::NOWHERE, message);
            let basic = BASIC_TYPES.iter().find(|basic| basic.0 == type_name).map(|basic| Ty::Is(basic.1));
            let ty = basic.or_else(|| self.defined_type(type_name));
            if ty.is_none() {
                let known = self.names.types.names().chain(BASIC_TYPES.map(|basic| basic.0));
                let help = self.speller.suggest("", type_name, known);
                self.report(refusal(format!("the story has no type `{type_name}`, for `${name}`")).any_help(help));
            }
            // In a draw the last has always won.
            if role == Role::Context && variables[..at].iter().any(|(earlier, _)| earlier == name) {
                self.report(refusal(format!("`${name}` is declared twice")));
            }
            self.declare_variable(name, span, ty.unwrap_or(Ty::Error), role);
        }
    }

    fn question(&mut self, written: &'a ast::Expr) -> (Expr, Gives) {
        if let Ast::Each(each) = &written.kind {
            return listing(*self.listing(each));
        }
        let reported = self.diagnostics.len();
        let value = self.expr(written, Want::ANY);
        match value.ty {
            Ty::Set(_) => match builtins::set_of(value.expr) {
                SetRef::Prop(holder, prop) => (*holder, Gives::Members(prop)),
                SetRef::Old(_) => unreachable!("`$old` exists only in a trigger"),
            },
            // That it has an effect is the better error.
            Ty::VOID if self.diagnostics.len() > reported => (value.expr, Gives::Value),
            Ty::Null => (self.convert(value, Ty::TEXT), Gives::Value),
            _ => (self.require_value(value).expr, Gives::Value),
        }
    }

    fn host_event(&mut self, event: &'a Name) -> Option<(RoutineId, RuleId)> {
        let routine = match self.names.items.find(&event.text) {
            Some(Some(Item::Routine(routine))) => Some(routine),
            _ => None,
        };
        let Some((routine, rule)) = routine.and_then(|id| Some((id, self.signatures[id.index()].rule?))) else {
            let events = self.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Event { .. }));
            let help = match routine {
                Some(_) => Some("this is a function; write an event that calls it".into()),
                None => self.speller.suggest_or_list("", &event.text, "its events are", events.map(|it| &*it.name)),
            };
            let error = Diagnostic::error("bad-call", event.span, format!("the story has no event `{}`", event.text));
            self.report(error.any_help(help));
            return None;
        };
        Some((routine, rule))
    }

    fn host_call(
        &mut self,
        year: Option<(i64, Span)>,
        event: &'a Name,
        written: &'a [ast::Expr],
        span: Span,
    ) -> Option<PlannedCall> {
        let (routine, rule) = self.host_event(event)?;
        let parameters = self.signatures[routine.index()].parameters.clone();
        if parameters.len() != written.len() {
            self.wrong_count(routine, written.len(), span);
            return None;
        }
        let arguments = parameters.into_iter().zip(written).map(|((parameter, ty), argument)| {
            self.probe(ARGUMENT, &[], |this| {
                let value = match (ty, bare_name(argument)) {
                    (Ty::Is(Type::Entity(id)), Some(name)) if !this.is_param(&name.text) => {
                        this.reference(id, Identity::Name(name.text.clone()), name.span).expr
                    }
                    _ => this.value_as(argument, ty, format_args!("`${}` of `{}` is", parameter.text, event.text)),
                };
                (value, Gives::Value)
            })
        });
        Some(PlannedCall { year, rule, arguments: arguments.collect(), span })
    }

    fn host_draw(&mut self, draw: HostDraw<'a>) -> Option<Arc<Probe>> {
        let refusal = |message: String, help| Diagnostic::error("bad-draw", Span::NOWHERE, message).any_help(help);
        let Some(table) = self.drawable(draw.table) else {
            let help = self.speller.suggest_or_list("", draw.table, "its tables are", self.names.tables.names());
            self.report(refusal(format!("the story has no table `{}`", draw.table), help));
            return None;
        };
        let table = table?;
        let span = self.tables.all[table].span;
        self.begin(Frame::default());
        self.host_variables(draw.variables, span, ("bad-draw", Role::Bound));
        let reported = self.diagnostics.len();
        let arguments = self.host_arguments(table);
        let body =
            node(ExprKind::Draw(Box::new(self.lowered_draw(table, arguments, Fix::Fresh, span))), Type::Text, span);
        for error in self.diagnostics[reported..].iter_mut().filter(|error| error.code == "missing-context") {
            error.message = error.message.replace("which this place lacks", "which the draw is not given");
            (error.label, error.help) = (None, Some("give each a value, as in `--with name=VALUE`".into()));
        }
        let mut drawn = probe(self.end().locals, body, Gives::Value);
        self.check_contexts();
        (drawn.routine.params, drawn.contexts) =
            (draw.variables.len() as u32, std::mem::take(&mut self.contexts.typed));
        Some(Arc::new(drawn))
    }

    /// `Person:12` or `Person:'Ada'`
    pub(super) fn named_entity(&mut self, ty: &'a Name, identity: &'a Identity, span: Span) -> Typed {
        match (self.entity_type(ty, "naming an entity"), identity) {
            (None, _) => Typed::error(span),
            (Some(id), Identity::Name(name)) if self.references.is_none() => self.first_named(id, name, span),
            (Some(id), _) => self.reference(id, identity.clone(), span),
        }
    }

    /// In a request, plain text where an entity is wanted is its name.
    pub(super) fn name_as_entity(&mut self, value: Typed, wanted: Ty) -> Typed {
        match (&value.expr.kind, wanted) {
            (ExprKind::Literal(name), Ty::Is(Type::Entity(id))) if self.references.is_some() => {
                let number =
                    name.strip_prefix(self.type_name(id)).and_then(|rest| rest.strip_prefix(':')?.parse().ok());
                self.reference(id, number.map_or(Identity::Name(name.to_string()), Identity::Id), value.span())
            }
            _ => value,
        }
    }

    /// In a request, an unknown word with a capital is most likely an entity's name.
    pub(super) fn entity_name_help(&self, word: &str) -> Option<Help> {
        let is_likely = self.references.is_some() && word.starts_with(char::is_uppercase);
        is_likely.then(|| Help::write("an entity's name goes in quotes", format!("\"{word}\"")))
    }

    fn reference(&mut self, ty: TypeId, identity: Identity, span: Span) -> Typed {
        let local = self.frame.local(Type::Entity(ty));
        self.references.get_or_insert_default().push(Reference { local, ty, identity, span });
        node(ExprKind::Local(local), Type::Entity(ty), span).into()
    }

    /// Adds the probes of the `@display` that has just been checked, whose first two locals are its entities.
    pub(super) fn add_display(&mut self, owner: TypeId, label: String, query: Query, mut format: Option<Expr>) {
        debug_assert_eq!(query.var, Local(1));
        let locals = self.end().finish(&[], &mut format);
        let (body, gives) = listing(query);
        let list = Arc::new(probe(locals.clone(), body, gives));
        let format = format.map(|format| Arc::new(probe(locals, format, Gives::Value)));
        let display = Display { owner, label, list, format, secret_list: false, secret_format: false };
        self.displays.push(display);
    }

    /// Finds which `@display` lists read secrets, once every routine and context is summed up.
    pub(super) fn judge_displays(&mut self) {
        let is_secret = |probe: &Probe| self.effects.deeds(&self.schema, &probe.routine.body).any(Deeds::READ_SECRET);
        for display in &mut self.displays {
            (display.secret_list, display.secret_format) =
                (is_secret(&display.list), display.format.as_deref().is_some_and(is_secret));
        }
    }

    fn refuse_unreadable(&mut self, body: &Expr) {
        let traced = |(deeds, why)| Some((self.effects().trace(self.bodies(), body, deeds).pop()?.span, why));
        if let Some((read, why)) = UNREADABLE.into_iter().find_map(traced) {
            let error = Diagnostic::error("impure-query", body.span, why).help("have the story keep it in a property");
            self.report(if body.span.start > read.end { error.related(read, "it is read here") } else { error });
        }
    }
}

fn listing(query: Query) -> (Expr, Gives) {
    let (ty, span) = (query.ty, query.span);
    (statement(ExprKind::Each(Box::new(query), Box::new(nothing(span))), span), Gives::Matches(ty))
}
