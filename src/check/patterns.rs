//! One `when` or `unless` of a tale, and the split of its predicate into a join and the rest.

use std::sync::Arc;

use super::Checker;
use super::constants::bare_name;
use super::names::{Item, keyword};
use super::operators::{all_of, clauses};
use super::scope::Role;
use super::tales::{Cast, bad_tale, taking};
use super::types::{Ty, node};
use crate::diagnostic::{Diagnostic, Help};
use crate::program::{Awaited, Comparison, Expr, ExprKind, Join, Local, Pattern, Probe, RoutineId, Type};
use crate::syntax::ast::{ExprKind as Ast, Name, TaleStep};

pub(super) const STEP_PREDICATE: &str = "a step's predicate";

/// A pattern while it is being checked.
struct Draft<'c, 'a> {
    cast: &'c mut Cast<'a>,
    known: usize,
    /// How many values the firing gives.
    given: usize,
    binds: Vec<usize>,
    heeds: Vec<usize>,
    repeats: Vec<(usize, usize)>,
    joins: Vec<(usize, Join)>,
    clauses: Vec<Expr>,
}

impl<'a> Checker<'a> {
    /// Adds its new variables to the cast.
    pub(super) fn pattern(&mut self, step: &'a TaleStep, cast: &mut Cast<'a>) -> Option<Pattern> {
        let (known, (binds, heeds, repeats, joins, clauses)) = (cast.len(), Default::default());
        self.begin_with_cast(cast, known);
        let mut draft = Draft { cast, known, given: 0, binds, heeds, repeats, joins, clauses };
        let name = &step.when.ty.text;
        let (is_item, is_type) = (self.names.items.get(name).is_some(), self.names.types.get(name).is_some());
        let is_run = match (is_item, is_type || name == "Time") {
            _ if step.when.created => false,
            (true, true) => step.arguments.is_some(),
            (false, false) => step.arguments.is_some() || name.starts_with(char::is_lowercase),
            (is_item, _) => is_item,
        };
        let awaits = if is_run { self.run_pattern(step, &mut draft) } else { self.change_pattern(step, &mut draft) };

        let Draft { cast, given, binds, heeds, repeats, mut joins, mut clauses, .. } = draft;
        let places = (0..known).chain(binds.iter().map(|place| known + place));
        for ((.., is_used), local) in cast.values_mut().zip(places) {
            *is_used |= clauses.iter().any(|clause| clause.mentions(Local(local as u32)));
        }
        let frame = self.end();
        let olds = frame.olds.iter().map(|(&prop, &local)| (prop, local)).collect();
        let locals = frame.finish(&[], &mut clauses);
        let probe = |body: Expr| taking(known + given, locals.clone(), body);
        let (mut own, mut rest) = (vec![], vec![]);
        for clause in clauses {
            match join_of(&clause, known) {
                Some((role, &Expr { kind: ExprKind::Local(local), .. })) if local.index() < known + given => {
                    joins.push((role, Join::Given(local.index() - known)));
                }
                Some((role, value)) => joins.push((role, Join::Computed(probe(value.clone())))),
                None if reads_roles(&clause, known) => rest.push(clause),
                None => own.push(clause),
            }
        }
        let span = step.when.span;
        let test = |all: Vec<Expr>| -> Option<Arc<Probe>> { (!all.is_empty()).then(|| probe(all_of(all, span))) };
        Some(Pattern { span, awaits: awaits?, olds, binds, heeds, repeats, joins, own: test(own), rest: test(rest) })
    }

    /// `slay($killer, _)`
    fn run_pattern(&mut self, step: &'a TaleStep, draft: &mut Draft<'_, 'a>) -> Option<Awaited> {
        let (routine, name) = (self.awaited_event(&step.when.ty), &step.when.ty.text);
        let written = step.arguments.as_ref().map_or(&[][..], |(all, _)| all);
        let mut parameters = routine.map_or(vec![], |id| self.signatures[id.index()].parameters.clone());
        if let Some(variable) = &step.when.variable {
            let help = format!("put a variable or `_` for each parameter, as in `{name}(${})`", variable.text);
            self.report(bad_tale(variable.span, "an event's arguments go in parentheses", help));
            self.bind_role(variable, Ty::Error, Role::Bound, draft);
        } else if let Some(routine) = routine.filter(|_| parameters.len() != written.len()) {
            self.wrong_count(routine, written.len(), step.when.span);
            parameters.clear();
        }
        let types = parameters.iter().map(|&(_, ty)| ty).chain(std::iter::repeat(Ty::Error));
        let mut values = vec![];
        for (argument, ty) in written.iter().zip(types) {
            if let Ast::Variable(variable) = &argument.kind {
                self.index_reach(argument.span, super::expressions::Want::Value(ty));
                self.bind_role(variable, ty, Role::Bound, draft);
                continue;
            }
            let local = self.frame.local(ty.lowered());
            if bare_name(argument).is_none_or(|name| name.text != "_") {
                draft.heeds.push(draft.given);
                values.push((argument, ty, local));
            }
            draft.given += 1;
        }
        for (argument, ty, local) in values {
            let reported = self.diagnostics.len();
            let value =
                self.pure(STEP_PREDICATE, |this| this.value_as(argument, ty, format_args!("`{name}` takes here")));
            if let Some((word, error)) = bare_name(argument).zip(self.diagnostics.get_mut(reported)) {
                let help = Help::write("a variable starts with `$`", format!("${}", word.text));
                *error = if error.code == "unknown-name" { error.clone().help(help) } else { error.clone() };
            }
            let given = node(ExprKind::Local(local), ty.lowered(), argument.span);
            let equal = ExprKind::Compare(Comparison::Eq, given.into(), value.into());
            draft.clauses.push(node(equal, Type::Bool, argument.span));
        }
        if let Some(predicate) = &step.when.predicate {
            draft.clauses.extend(clauses(self.pure(STEP_PREDICATE, |this| this.condition(predicate))));
        }
        self.signatures[routine?.index()].rule.map(Awaited::Event)
    }

    /// Naming an event here does not run it, so it does not count as a use.
    fn awaited_event(&mut self, name: &'a Name) -> Option<RoutineId> {
        self.index_item(name);
        let is_event = |name: &&str| self.names.items.get(name).is_some_and(|it| keyword(it.definition) == "event");
        let help = match (self.names.items.get(&name.text).map(|it| it.meaning), self.definition_named(&name.text)) {
            (Some(None), _) => return None,
            (Some(Some(Item::Routine(id))), _) if self.signatures[id.index()].rule.is_some() => return Some(id),
            (_, Some(other)) if keyword(other) == "function" => {
                Some("a history keeps the runs of events, and not of functions: write `event` for `function`".into())
            }
            (_, Some(other)) if keyword(other) == "trigger" => {
                Some("write that trigger's `when` line here, or have the trigger call an event".into())
            }
            _ => self.speller.suggest_or_list(
                "",
                &name.text,
                "the events are",
                self.names.items.names().filter(is_event),
            ),
        };
        self.unknown("unknown-function", "event", name, help);
        None
    }

    /// `Person $p: (not alive)` and `created Person $p`
    fn change_pattern(&mut self, step: &'a TaleStep, draft: &mut Draft<'_, 'a>) -> Option<Awaited> {
        let (when, local) = (&step.when, Local(draft.known as u32));
        let entity = self.entity_type(&when.ty, "a step");
        let ty = entity.map_or(Ty::Error, |id| Ty::Is(Type::Entity(id)));
        if !when.created {
            self.name_local("old", when.span, ty, Role::Old, local);
        }
        self.name_local("new", when.span, ty, Role::Changed, local);
        match &when.variable {
            Some(variable) => self.bind_role(variable, ty, Role::Changed, draft),
            None => (_, draft.given) = (self.frame.local(ty.lowered()), 1),
        }
        // With no colon, a predicate reads as a list of arguments.
        for predicate in step.arguments.iter().flat_map(|(all, _)| all).chain(&when.predicate) {
            draft.clauses.extend(self.predicate(Some(predicate), STEP_PREDICATE));
        }
        Some(if when.created { Awaited::Created(entity?) } else { Awaited::Changed(entity?, vec![]) })
    }

    /// Names the next given value. Where a variable comes again it stands for that value, which is the same, so that
    /// a clause on it needs no waiting tale.
    fn bind_role(&mut self, variable: &'a Name, ty: Ty, role: Role, draft: &mut Draft<'_, 'a>) {
        let (place, local, name) = (draft.given, self.frame.local(ty.lowered()), &*variable.text);
        draft.given += 1;
        draft.heeds.push(place);
        let Some((at, _, (first, first_ty, is_used))) = draft.cast.get_full_mut(name) else {
            if matches!(name, "new" | "old") {
                let message = format!("`${name}` cannot last from one step to the next");
                self.report(bad_tale(variable.span, message, "give this variable another name"));
            }
            draft.cast.insert(name, (variable, ty, false));
            draft.binds.push(place);
            return self.name_local(name, variable.span, ty, role, local);
        };
        *is_used = true;
        if *first_ty != ty && ![*first_ty, ty].contains(&Ty::Error) {
            let message =
                format!("`${name}` is {}, and here it would be {}", self.describe(*first_ty), self.describe(ty));
            let error = Diagnostic::error("type-mismatch", variable.span, message).related(first.span, "bound here");
            self.report(error.help("a variable that comes again must be the same value: give this one another name"));
        }
        self.name_local(name, first.span, ty, role, local);
        self.index_variable(variable.span, self.scope.len() - 1);
        match at.checked_sub(draft.known) {
            None => draft.joins.push((at, Join::Given(place))),
            Some(fresh) => draft.repeats.push((draft.binds[fresh], place)),
        }
    }
}

fn reads_roles(e: &Expr, known: usize) -> bool {
    e.any(&|e| matches!(e.kind, ExprKind::Local(local) if local.index() < known))
}

/// For a clause like `father = $victim`: the role, and the side that reads no role.
fn join_of(clause: &Expr, known: usize) -> Option<(usize, &Expr)> {
    let ExprKind::Compare(Comparison::Eq, a, b) = &clause.kind else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(role, value)| match role.kind {
        ExprKind::Local(local) if local.index() < known && role.ty == value.ty && !reads_roles(value, known) => {
            Some((local.index(), &**value))
        }
        _ => None,
    })
}
