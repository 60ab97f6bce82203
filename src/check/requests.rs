//! Queries and calls that a host gives, and the probes of `@display`.

use super::constants::bare_name;
use super::expressions::Want;
use super::names::Item;
use super::scope::Frame;
use super::types::{Ty, Typed, node, nothing, statement};
use super::{Checker, builtins};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::maps::Set;
use crate::order::Order;
use crate::program::{
    Asked, Display, Expr, ExprKind, Gives, Local, Part, PlannedCall, Probe, ProbeId, PropId, Query, Reference, Routine,
    RoutineId, RuleKind, SetRef, Type, TypeId,
};
use crate::syntax::ast::{self, ExprKind as Ast, Identity, Name, Request};

/// The pure places that a host writes.
pub(super) const QUERY: &str = "a query";
pub(super) const ARGUMENT: &str = "an argument of a call";

#[derive(Default)]
pub(super) struct Requests {
    pub asked: Asked,
    /// Whether `@display` is wanted as code. If not, it is only checked.
    pub displays: bool,
    /// Within a request, the entities that it has named so far.
    references: Option<Vec<Reference>>,
}

impl<'a> Checker<'a> {
    pub(super) fn check_requests(&mut self, requests: &'a [Request]) {
        for request in requests {
            match request {
                Request::Query(query) => {
                    let probe = self.probe(QUERY, |this| this.question(query));
                    self.requests.asked.queries.push(probe);
                }
                Request::Call { year, event, arguments, span } => self.host_call(*year, event, arguments, *span),
                Request::Displays => {}
            }
        }
        self.requests.asked.calls.order_by_key(|call| call.year.map(|(year, _)| year));
    }

    fn probe(&mut self, place: &'static str, check: impl FnOnce(&mut Self) -> (Expr, Gives)) -> ProbeId {
        self.begin(Frame::default());
        self.requests.references = Some(vec![]);
        let (body, gives) = self.pure(place, check);
        let (references, locals) = (self.requests.references.take().unwrap_or_default(), self.end().locals);
        self.add_probe(locals, body, gives, references)
    }

    fn add_probe(&mut self, locals: Vec<Type>, body: Expr, gives: Gives, references: Vec<Reference>) -> ProbeId {
        let routine = self.reserve_routine();
        self.routines[routine.index()] = Routine { name: String::new(), params: 0, locals, result: body.ty, body };
        self.requests.asked.probes.push(Probe { routine, gives, references });
        self.requests.asked.probes.len() - 1
    }

    fn question(&mut self, written: &'a ast::Expr) -> (Expr, Gives) {
        if let Ast::Each(query) = &written.kind {
            return listing(*self.query(query, "`each`"));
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

    fn host_call(&mut self, year: Option<(i64, Span)>, event: &'a Name, written: &'a [ast::Expr], span: Span) {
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
            return self.report(error.any_help(help));
        };
        let parameters = self.signatures[routine.index()].parameters.clone();
        if parameters.len() != written.len() {
            return self.wrong_count(routine, written.len(), span);
        }
        let arguments = parameters.into_iter().zip(written).map(|((parameter, ty), argument)| {
            self.probe(ARGUMENT, |this| {
                let value = match (ty, bare_name(argument)) {
                    (Ty::Is(Type::Entity(id)), Some(name)) if !this.is_param(&name.text) => {
                        this.reference(id, Identity::Name(name.text.clone()), name.span).expr
                    }
                    _ => this.value_as(argument, ty, format_args!("`${}` of `{}` is", parameter.text, event.text)),
                };
                (value, Gives::Value)
            })
        });
        let call = PlannedCall { year, rule, arguments: arguments.collect(), span };
        self.requests.asked.calls.push(call);
    }

    /// `Person:12`
    pub(super) fn named_entity(&mut self, ty: &'a Name, identity: &Identity, span: Span) -> Typed {
        self.entity_type(ty, "an entity's id")
            .map_or(Typed::error(span), |id| self.reference(id, identity.clone(), span))
    }

    /// In a request, plain text where an entity is wanted is its name.
    pub(super) fn name_as_entity(&mut self, value: Typed, wanted: Ty) -> Typed {
        match (&value.expr.kind, wanted) {
            (ExprKind::Literal(name), Ty::Is(Type::Entity(id))) if self.requests.references.is_some() => {
                let number =
                    name.strip_prefix(self.type_name(id)).and_then(|rest| rest.strip_prefix(':')?.parse().ok());
                self.reference(id, number.map_or(Identity::Name(name.to_string()), Identity::Id), value.span())
            }
            _ => value,
        }
    }

    /// In a request, an unknown word with a capital is most likely an entity's name.
    pub(super) fn entity_name_help(&self, word: &str) -> Option<Help> {
        let is_likely = self.requests.references.is_some() && word.starts_with(char::is_uppercase);
        is_likely.then(|| Help::write("an entity's name goes in quotes", format!("\"{word}\"")))
    }

    fn reference(&mut self, ty: TypeId, identity: Identity, span: Span) -> Typed {
        let local = self.frame.local(Type::Entity(ty));
        self.requests.references.get_or_insert_default().push(Reference { local, ty, identity, span });
        node(ExprKind::Local(local), Type::Entity(ty), span).into()
    }

    /// Adds the probes of the `@display` that has just been checked, whose first two locals are its entities.
    pub(super) fn add_display(&mut self, owner: TypeId, label: String, query: Query, mut format: Option<Expr>) {
        debug_assert_eq!(query.var, Local(1));
        let locals = self.end().finish(&[], &mut format);
        let (body, gives) = listing(query);
        let list = self.add_probe(locals.clone(), body, gives, vec![]);
        let format = format.map(|format| self.add_probe(locals, format, Gives::Value, vec![]));
        let display = Display { owner, label, list, format, secret_list: false, secret_format: false };
        self.requests.asked.displays.push(display);
    }

    /// Judges the probes by all that they can come to, once every routine and context is checked.
    pub(super) fn check_probes(&mut self) {
        let mut asked = std::mem::take(&mut self.requests.asked);
        let reach = |probe: ProbeId| self.reach(asked.probes[probe].routine);
        for display in &mut asked.displays {
            let is_secret = |probe| reach(probe).into_iter().any(|e| self.reads_secret(e));
            (display.secret_list, display.secret_format) =
                (is_secret(display.list), display.format.is_some_and(is_secret));
        }
        let requested = asked.queries.iter().chain(asked.calls.iter().flat_map(|call| &call.arguments));
        let errors: Vec<_> = (requested.filter_map(|&probe| {
            let (e, why) = reach(probe).into_iter().find_map(|e| Some((e, why_unreadable(e)?)))?;
            let whole = self.routines[asked.probes[probe].routine.index()].body.span;
            let error = Diagnostic::error("impure-query", whole, why).help("have the story keep it in a property");
            Some(if whole.start > e.span.end { error.related(e.span, "it is read here") } else { error })
        }))
        .collect();
        self.diagnostics.extend(errors);
        self.requests.asked = asked;
    }

    /// Every expression that a routine may evaluate, through calls and tables.
    fn reach(&self, routine: RoutineId) -> Vec<&Expr> {
        let (mut routines, mut contexts) = (Set::from_iter([routine]), Set::default());
        let (mut pending, mut all) = (vec![&self.routines[routine.index()].body], vec![]);
        while let Some(root) = pending.pop() {
            root.walk(&mut |e| {
                all.push(e);
                match &e.kind {
                    ExprKind::Call { routine, .. } if routines.insert(*routine) => {
                        pending.push(&self.routines[routine.index()].body);
                    }
                    ExprKind::Draw(draw) => {
                        let fresh = draw.context.iter().filter(|(id, _)| contexts.insert(*id));
                        let holes = fresh.flat_map(|(id, _)| &self.contexts.typed[id.index()].holes);
                        pending.extend(holes.map(|(_, hole)| hole));
                    }
                    _ => {}
                }
            });
        }
        all
    }

    fn reads_secret(&self, e: &Expr) -> bool {
        use ExprKind::*;
        let hidden = |ty: Type| matches!(ty, Type::Entity(id) if self.schema.types[id.index()].secret);
        let secret = |prop: &PropId| self.props[prop.index()].secret || hidden(self.schema.props[prop.index()].ty);
        hidden(e.ty)
            || match &e.kind {
                Get(_, prop) | Contains(SetRef::Prop(_, prop), _) | Size(SetRef::Prop(_, prop)) => secret(prop),
                Each(query, _) | Pick(query, _) | Count(query) | Fold(_, query, _) => hidden(Type::Entity(query.ty)),
                Related(of, ..) => self.schema.types[of.entity_type().index()].parents.iter().any(secret),
                Text(parts) => prints_set(parts, &secret),
                _ => false,
            }
    }
}

fn prints_set(parts: &[Part], which: &dyn Fn(&PropId) -> bool) -> bool {
    parts.iter().any(|part| match part {
        Part::Set(SetRef::Prop(_, prop)) => which(prop),
        Part::Link(_, parts) | Part::Modified(parts, _) => prints_set(parts, which),
        _ => false,
    })
}

fn listing(query: Query) -> (Expr, Gives) {
    let (ty, span) = (query.ty, query.span);
    (statement(ExprKind::Each(Box::new(query), Box::new(nothing(span))), span), Gives::Matches(ty))
}

/// What a run knows besides its entities is in no ledger, so no request may read it.
fn why_unreadable(e: &Expr) -> Option<&'static str> {
    match e.kind {
        ExprKind::SinceLast(_) => {
            Some("`since_last` reads the marks of the rule that it is in, and this is in no rule")
        }
        ExprKind::Exhausted(_) => Some("`exhausted` reads what tables have given, which only the story's rules can"),
        _ => None,
    }
}
