//! Warns of a trigger that waits for the clock, or for another entity. Only a change to its own entity tests it.
//!
//! Both are fine beside a clause that says what the entity's own change is, as in `(not alive, $p.age() < 18)`. So the
//! warning is for a predicate with no such clause. Where that cannot be told, there is none.

use super::Checker;
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Set;
use crate::program::{Comparison, Expr, ExprKind, Local, PropId, Routine, RuleKind, Schema, SetRef, Trigger, Type};

/// How many calls are followed from one clause.
const MOST_CALLS: usize = 16;

/// How a story writes its properties.
#[derive(Default)]
struct Writes {
    /// On an entity that is not being created.
    changed: Set<PropId>,
    /// With a value that is worked out from the clock.
    dates: Set<PropId>,
    /// With this very year, on an entity that is not being created.
    stamped: Set<PropId>,
}

/// What a clause reads, also in the functions that it calls.
#[derive(Default)]
struct Reads {
    /// The properties of the trigger's entity, apart from those that only lead to another.
    own: Vec<PropId>,
    /// Those that do.
    steps: Vec<PropId>,
    entity: bool,
    clock: bool,
    /// Something of another entity that can change.
    other: bool,
}

fn is_clock(schema: &Schema, e: &Expr) -> bool {
    matches!(e.kind, ExprKind::Get(_, prop) if schema.is_clock(prop))
}

/// Whether a clause is like `crowned = #Time.year`.
fn equals_clock(schema: &Schema, clause: &Expr) -> bool {
    let ExprKind::Compare(Comparison::Eq, a, b) = &clause.kind else { return false };
    (is_clock(schema, a) || is_clock(schema, b)) && [a, b].iter().all(|side| matches!(side.kind, ExprKind::Get(..)))
}

/// The property that a clause tests for being set, or for not being so.
fn flag(clause: &Expr) -> Option<(PropId, bool)> {
    match &clause.kind {
        &ExprKind::Get(_, prop) => Some((prop, true)),
        ExprKind::Convert(inner) => flag(inner),
        ExprKind::Not(inner) => flag(inner).map(|(prop, set)| (prop, !set)),
        ExprKind::Compare(op @ (Comparison::Eq | Comparison::Ne), value, other) => match (&value.kind, &other.kind) {
            (&ExprKind::Get(_, prop), &ExprKind::Const(bits)) if bits == 0 || other.ty == Type::Bool => {
                Some((prop, (bits != 0) == (*op == Comparison::Eq)))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Writes {
    /// `fresh` are the variables that hold an entity that is being created.
    fn add(&mut self, schema: &Schema, routine: &Routine, mut fresh: Set<Local>) {
        routine.body.walk(&mut |e| match &e.kind {
            ExprKind::Create(_, local, ..) => _ = fresh.insert(*local),
            ExprKind::Set(entity, prop, value)
            | ExprKind::Add(entity, prop, value)
            | ExprKind::Remove(entity, prop, value) => {
                let is_change = !matches!(entity.kind, ExprKind::Local(local) if fresh.contains(&local));
                self.changed.extend(is_change.then_some(*prop));
                let is_clock = |e: &Expr| is_clock(schema, e);
                self.dates.extend(value.any(&is_clock).then_some(*prop));
                self.stamped.extend((is_change && is_clock(value)).then_some(*prop));
            }
            _ => {}
        });
    }
}

impl Checker<'_> {
    pub(super) fn warn_of_waits(&mut self) {
        let triggers = self.rules.iter().filter_map(|rule| match &rule.kind {
            RuleKind::Trigger(trigger) => Some((rule.routine, trigger)),
            RuleKind::Event { .. } => None,
        });
        let on_creation: Set<_> = triggers.clone().filter(|it| it.1.created).map(|it| it.0.index()).collect();
        let mut writes = Writes::default();
        for (at, routine) in self.routines.iter().enumerate() {
            writes.add(&self.schema, routine, on_creation.contains(&at).then_some(Local(0)).into_iter().collect());
        }
        let on_change = triggers.map(|it| it.1).filter(|trigger| !trigger.created && trigger.ty != Schema::TIME);
        let warnings: Vec<_> = on_change.filter_map(|trigger| self.wait_of(trigger, &writes)).collect();
        self.diagnostics.extend(warnings);
    }

    fn wait_of(&self, trigger: &Trigger, writes: &Writes) -> Option<Diagnostic> {
        let reads_old =
            |e: &Expr| matches!(e.kind, ExprKind::Local(it) if (1..=trigger.olds.len()).contains(&it.index()));
        if trigger.clauses.iter().any(|clause| clause.any(&reads_old)) {
            return None;
        }
        let clauses = trigger.clauses.iter().map(|clause| Some((clause, self.reads(trigger, clause, writes)?)));
        let clauses = clauses.collect::<Option<Vec<_>>>()?;
        // With no word on its entity, a predicate lets any change pass while it holds. Only one year is no such while.
        let is_gate = clauses.iter().all(|(_, reads)| !reads.entity);
        let is_moment = |clause: &Expr| matches!(clause.kind, ExprKind::Compare(Comparison::Eq, ..));
        let (awaited, reads) = clauses.iter().find(|(clause, reads)| match is_gate {
            true => reads.clock && is_moment(clause),
            false => reads.clock && reads.entity || reads.other,
        })?;
        let roles = self.schema.types[trigger.ty.index()].roles;
        let awaits_death = self.life_tested(awaited) == Some(false);
        let names_change = |(clause, own): &(&Expr, Reads)| {
            // In `(alive, lord != null, not lord.alive)` the first two only say whom the last is asked of.
            let leads_on = |(prop, set)| set && awaits_death && reads.steps.contains(&prop);
            let is_guard = self.life_tested(clause) == Some(true) || flag(clause).is_some_and(leads_on);
            let is_age = |prop: PropId| {
                let is_this_year = writes.stamped.contains(&prop) && equals_clock(&self.schema, clause);
                let is_role = [roles.born, roles.alive, roles.dead].contains(&Some(prop));
                own.clock && !is_this_year && (is_role || writes.dates.contains(&prop))
            };
            !is_guard && own.own.iter().any(|&prop| writes.changed.contains(&prop) && !is_age(prop))
        };
        (!clauses.iter().any(names_change)).then(|| self.wait_warning(trigger, awaited.span, reads))
    }

    /// Whether a clause asks that somebody is alive, or that they are not.
    fn life_tested(&self, clause: &Expr) -> Option<bool> {
        let (prop, set) = flag(clause)?;
        let roles = self.schema.types[self.schema.props[prop.index()].owner.index()].roles;
        (roles.alive == Some(prop)).then_some(set).or((roles.dead == Some(prop)).then_some(!set))
    }

    fn reads(&self, trigger: &Trigger, clause: &Expr, writes: &Writes) -> Option<Reads> {
        let (mut reads, mut calls) = (Reads::default(), 0);
        // Each with the variables that hold the trigger's entity.
        let mut pending = vec![(clause, Set::from_iter([Local(0)]))];
        while let Some((body, mut mine)) = pending.pop() {
            // The expressions whose value only leads to another entity.
            let mut steps: Set<*const Expr> = Set::default();
            body.walk(&mut |e| {
                let is_mine = |e: &Expr| match e.kind {
                    ExprKind::Local(local) => mine.contains(&local),
                    ExprKind::Const(1) => e.ty == Type::Entity(trigger.ty),
                    _ => false,
                };
                reads.entity |= is_mine(e);
                match &e.kind {
                    ExprKind::Get(_, prop) if self.schema.is_clock(*prop) => reads.clock = true,
                    ExprKind::Get(entity, prop)
                    | ExprKind::Size(SetRef::Prop(entity, prop))
                    | ExprKind::Contains(SetRef::Prop(entity, prop), _) => match is_mine(entity) {
                        true if steps.contains(&std::ptr::from_ref(e)) => reads.steps.push(*prop),
                        true => reads.own.push(*prop),
                        false => {
                            steps.insert(&raw const **entity);
                            reads.other |= writes.changed.contains(prop);
                        }
                    },
                    ExprKind::Count(_) | ExprKind::Fold(..) => reads.other = true,
                    ExprKind::Related(..) => reads.own.extend(&self.schema.types[trigger.ty.index()].parents),
                    ExprKind::Let(local, value) | ExprKind::Assign(local, value) if is_mine(value) => {
                        mine.insert(*local);
                    }
                    ExprKind::Call { routine, args, method } => {
                        steps.extend(args.first().filter(|_| *method).map(std::ptr::from_ref));
                        let given = (0..).map(Local).zip(args).filter(|(_, arg)| is_mine(arg));
                        pending.push((&self.routines[routine.index()].body, given.map(|it| it.0).collect()));
                        calls += 1;
                    }
                    _ => {}
                }
            });
            if calls > MOST_CALLS {
                return None;
            }
        }
        Some(reads)
    }

    fn wait_warning(&self, trigger: &Trigger, clause: Span, reads: &Reads) -> Diagnostic {
        let ty = self.type_name(trigger.ty);
        let (message, help) = match reads.steps.first().map(|&step| self.property_name(step)) {
            _ if reads.clock => (
                "this waits for the clock, and the passing of a year fires no trigger",
                "`schedule` a block for that year, or test this in an event with `@frequency(1, EveryXYear, 1)`".into(),
            ),
            step => (
                "this waits for another entity, whose changes do not fire this trigger",
                format!(
                    "put the trigger on the type that changes, and find the `{ty}` from there with `each`. If it is \
                     meant as it is, name the change to wait for, as in `{0} != $old.{0}`",
                    step.unwrap_or("home")
                ),
            ),
        };
        let tested = format!("it is tested only when the `{ty}` itself changes");
        Diagnostic::warning("waiting-trigger", clause, message).label(tested).help(help)
    }
}
