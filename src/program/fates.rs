//! Fates: what each reads, and which code could change that.

use super::{Body, Deeds, ExprKind, Program, PropId, Reads, RoutineId, RuleKind, TypeId};
use crate::diagnostic::Span;
use crate::maps::{Map, Set, dedup};

/// A fact that the simulation may not break.
pub(crate) struct Fate {
    pub name: String,
    /// The place of the name, and of all that follows it.
    pub span: Span,
    pub text: Span,
    /// It is pure, takes nothing and gives a `bool`.
    pub routine: RoutineId,
}

/// Something that a cascade may come to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Run(RoutineId),
    Write(PropId),
    Create(TypeId),
    /// Any write or creation that is not told apart here.
    Other,
}

impl Program {
    /// Each `Place:'Aldmere'` in a fate, or in what that calls.
    pub(crate) fn named_by(&self, fate: &Fate) -> Vec<(TypeId, &str)> {
        let (mut bodies, mut named) = (Set::from_iter([Body::Routine(fate.routine)]), vec![]);
        for at in 0.. {
            let Some(&body) = bodies.get_index(at) else { break };
            bodies.extend(self.effects.run_by(body));
            for root in self.bodies().roots(body) {
                root.walk(&mut |e| {
                    if let ExprKind::Named(ty, name) = &e.kind {
                        named.push((*ty, &**name));
                    }
                });
            }
        }
        named
    }

    /// All that a fate's verdict depends on, if a count is kept of every change to it.
    pub(crate) fn read_by(&self, fate: &Fate) -> Option<Reads> {
        let mut reads = self.effects.reads(&self.schema, &self.routines[fate.routine.index()].body)?;
        reads.props.extend(self.named_by(fate).iter().map(|(ty, _)| self.schema.types[ty.index()].name_prop));
        dedup(&mut reads.props);
        Some(reads)
    }

    /// By routine: whether running it, with all that it sets off, could change any of this. No other need be undoable.
    pub(crate) fn could_change<'r>(&self, read: impl Iterator<Item = &'r Reads>) -> Vec<bool> {
        let mut reached = Set::from_iter([Step::Other]);
        for Reads { props, types, .. } in read {
            reached.extend(props.iter().copied().map(Step::Write).chain(types.iter().copied().map(Step::Create)));
        }
        let causes = self.causes();
        for at in 0.. {
            let Some(step) = reached.get_index(at) else { break };
            let before = causes.get(step).into_iter().flatten();
            reached.extend(before);
        }
        (0..self.routines.len() as u32).map(|routine| reached.contains(&Step::Run(RoutineId(routine)))).collect()
    }

    /// For each step, those that lead straight to it. A schedule block is a cascade of its own.
    fn causes(&self) -> Map<Step, Vec<Step>> {
        let mut causes = Map::<Step, Vec<Step>>::default();
        for (id, routine) in (0..).map(RoutineId).zip(&self.routines) {
            let mut leads_to = |step| causes.entry(step).or_default().push(Step::Run(id));
            routine.body.walk(&mut |e| match e.kind {
                ExprKind::Call { routine, .. } | ExprKind::Fire(.., routine) => leads_to(Step::Run(routine)),
                ExprKind::Set(_, prop, _) | ExprKind::Add(_, prop, _) | ExprKind::Remove(_, prop, _) => {
                    leads_to(Step::Write(prop));
                }
                ExprKind::Create(ty, ..) => {
                    leads_to(Step::Create(ty));
                    leads_to(Step::Write(self.schema.types[ty.index()].name_prop));
                }
                ExprKind::Schedule { .. } => {}
                _ if e.own().deeds.any(Deeds::WRITE | Deeds::CREATE | Deeds::FIRE) => leads_to(Step::Other),
                _ => {}
            });
        }
        for rule in &self.rules {
            let RuleKind::Trigger(trigger) = &rule.kind else { continue };
            let firing = causes.entry(Step::Run(rule.routine)).or_default();
            let all = &self.schema.types[trigger.ty.index()].props;
            let watched = if trigger.watched.is_empty() { all } else { &trigger.watched };
            match trigger.created {
                true => firing.push(Step::Create(trigger.ty)),
                false => firing.extend(watched.iter().copied().map(Step::Write)),
            }
        }
        causes
    }
}
