//! Keeps predicates pure and prose free of effects, through any depth of calls.

use std::collections::VecDeque;

use super::requests::{ARGUMENT, QUERY};
use super::{Checker, Lent};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::RoutineId;

/// How many calls of a chain an error points at.
const MAX_CHAIN_SHOWN: usize = 4;

/// The pure places that no statement stands before.
pub(super) const TRIGGER_PREDICATE: &str = "a trigger's predicate";
pub(super) const GUARD: &str = "a guard";

/// Something that code does besides giving a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Effect,
    /// A random choice, `pick` included.
    Draw,
    /// A stop that no loop of the same routine catches.
    Stop,
}

const DEEDS: [Deed; 3] = [Deed::Effect, Deed::Draw, Deed::Stop];

/// A place where some deeds are refused.
#[derive(Clone, Copy)]
struct Restriction {
    /// As the subject of a sentence: "a predicate".
    place: &'static str,
    /// Refuses draws too.
    pure: bool,
    /// The loops and variables that were there before it. Later ones are its own.
    loops: u32,
    variables: usize,
}

/// The innermost restriction of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Restrictions {
    pure: Option<Restriction>,
    prose: Option<Restriction>,
}

impl Restrictions {
    pub(super) fn any(&self) -> bool {
        self.pure.is_some() || self.prose.is_some()
    }

    pub(super) fn is_pure(&self) -> bool {
        self.pure.is_some()
    }

    fn refusing(&self, deed: Deed, loops: u32) -> Option<Restriction> {
        self.pure.or(self.prose.filter(|prose| deed == Deed::Effect || deed == Deed::Stop && prose.loops == loops))
    }
}

impl Restriction {
    fn error(self, deed: Deed, span: Span) -> Diagnostic {
        let is_request = [QUERY, ARGUMENT].contains(&self.place);
        let (forbidden, help) = match (deed, self.pure) {
            (Deed::Draw, _) if is_request => ("draw or pick", "it has no luck of its own; leave chance to an event"),
            (Deed::Effect, _) if is_request => ("change the world", "write an event that does, and call it"),
            (Deed::Draw, _) if self.place == TRIGGER_PREDICATE => {
                ("draw or pick", "draw below the `when` line, as in `chance(25%) { … }`")
            }
            (Deed::Draw, _) if self.place == GUARD => {
                ("draw or pick", "to make an entry rarer, give the others weights")
            }
            (Deed::Draw, _) => ("draw or pick", "draw before it, keep the result with `var $x = …`, and use `$x` here"),
            (Deed::Effect, true) => ("have an effect", "it is tested any number of times, so it may only read"),
            (Deed::Effect, false) => {
                ("have an effect", "text may only read the world: do this first with `var $x = …`, and use `$x` here")
            }
            (Deed::Stop, _) => ("stop the rule", "test for a match with `if pick …`, or do this before the text"),
        };
        let code = if is_request {
            "impure-query"
        } else if self.pure {
            "impure-predicate"
        } else {
            "effect-in-prose"
        };
        Diagnostic::error(code, span, format!("{} may not {forbidden}", self.place)).help(help)
    }
}

/// Why a routine does a deed.
#[derive(Clone, Copy)]
struct Cause {
    span: Span,
    /// What is done at the far end of the chain: "creates an entity".
    what: &'static str,
    /// The function called at `span`, unless the deed is done there.
    through: Option<RoutineId>,
}

#[derive(Clone)]
struct Call {
    caller: RoutineId,
    span: Span,
    /// The deeds of the callee that become the caller's.
    passes: [bool; DEEDS.len()],
}

#[derive(Clone, Default)]
pub(super) struct Summary {
    causes: [Option<Cause>; DEEDS.len()],
    callers: Vec<Call>,
}

#[derive(Default)]
pub(super) struct Effects<'a> {
    /// One for each signature.
    pub summaries: Lent<'a, Vec<Summary>>,
    /// Calls in restricted places, with what refuses each deed.
    restricted: Vec<(RoutineId, Span, [Option<Restriction>; DEEDS.len()])>,
}

impl Effects<'_> {
    pub(super) fn new(routines: usize) -> Self {
        Effects { summaries: Lent::new(vec![Summary::default(); routines]), restricted: vec![] }
    }

    /// Hands each deed from callees to callers, breadth first, so that every chain is a shortest one.
    pub(super) fn spread(&mut self) {
        for deed in DEEDS.map(|deed| deed as usize) {
            let known = self.summaries.iter().enumerate();
            let mut queue: VecDeque<_> = known.filter_map(|(at, it)| Some((at, it.causes[deed]?.what))).collect();
            while let Some((callee, what)) = queue.pop_front() {
                for call in 0..self.summaries[callee].callers.len() {
                    let Call { caller, span, passes } = self.summaries[callee].callers[call];
                    let cause = &mut self.summaries[caller.index()].causes[deed];
                    if passes[deed] && cause.is_none() {
                        *cause = Some(Cause { span, what, through: Some(RoutineId(callee as u32)) });
                        queue.push_back((caller.index(), what));
                    }
                }
            }
        }
    }
}

impl Checker<'_> {
    /// Checks code that may neither draw nor have an effect.
    pub(super) fn pure<T>(&mut self, place: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let pure = Some(self.restriction(place, true));
        self.restricted(Restrictions { pure, ..self.frame.restrictions }, check)
    }

    /// Checks code that draws from the prose stream, and may neither have an effect nor stop the rule.
    pub(super) fn prose<T>(&mut self, place: &'static str, check: impl FnOnce(&mut Self) -> T) -> T {
        let prose = Some(self.restriction(place, false));
        self.restricted(Restrictions { prose, ..self.frame.restrictions }, check)
    }

    fn restriction(&self, place: &'static str, pure: bool) -> Restriction {
        Restriction { place, pure, loops: self.frame.loops, variables: self.scope.len() }
    }

    fn restricted<T>(&mut self, restrictions: Restrictions, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.restrictions, restrictions);
        let result = check(self);
        self.frame.restrictions = outer;
        result
    }

    /// The routine being checked, if it is one that can be called.
    fn summarised(&self) -> Option<RoutineId> {
        self.frame.routine.filter(|routine| routine.index() < self.effects.summaries.len())
    }

    /// Notes that the code at `span` does `what`, and reports it if it may not.
    pub(super) fn deed(&mut self, deed: Deed, span: Span, what: &'static str) {
        if let Some(restriction) = self.frame.restrictions.refusing(deed, self.frame.loops) {
            self.report(restriction.error(deed, span).label(format!("this {what}")));
        } else if let Some(routine) = self.summarised().filter(|_| deed != Deed::Stop || self.frame.loops == 0) {
            let cause = Cause { span, what, through: None };
            self.effects.summaries[routine.index()].causes[deed as usize].get_or_insert(cause);
        }
    }

    /// Refuses a write to a variable that was declared outside a restricted place.
    pub(super) fn note_assignment(&mut self, variable: usize, span: Span) {
        let Restrictions { pure, prose } = self.frame.restrictions;
        if let Some(restriction) = pure.into_iter().chain(prose).find(|restriction| variable < restriction.variables) {
            self.report(restriction.error(Deed::Effect, span).label("this changes a variable from outside it"));
        }
    }

    /// Refuses a `return` out of a restricted place.
    pub(super) fn note_return(&mut self, span: Span) {
        if let Some(restriction) = self.frame.restrictions.pure.or(self.frame.restrictions.prose) {
            let error = restriction.error(Deed::Stop, span).label("this `return` would leave it half done");
            self.report(error.help("leave out `return`: an arm has the value of its last line"));
        }
    }

    pub(super) fn note_call(&mut self, callee: RoutineId, span: Span) {
        let refused = DEEDS.map(|deed| self.frame.restrictions.refusing(deed, self.frame.loops));
        if self.frame.restrictions.any() {
            self.effects.restricted.push((callee, span, refused));
        }
        if let Some(caller) = self.summarised() {
            let caught = |deed| deed == Deed::Stop && self.frame.loops > 0;
            let passes = DEEDS.map(|deed| refused[deed as usize].is_none() && !caught(deed));
            self.effects.summaries[callee.index()].callers.push(Call { caller, span, passes });
        }
    }

    /// Judges the calls in restricted places, once every routine is checked.
    pub(super) fn check_effects(&mut self) {
        for (callee, span, refused) in std::mem::take(&mut self.effects.restricted) {
            let causes = self.effects.summaries[callee.index()].causes;
            let offence = |deed: Deed| Some((deed, refused[deed as usize]?, causes[deed as usize]?));
            if let Some((deed, restriction, cause)) = DEEDS.into_iter().find_map(offence) {
                let label = format!("`{}` {}", self.routine_name(callee), cause.what);
                let error = self.with_chain(restriction.error(deed, span).label(label), callee, deed);
                self.report(error);
            }
        }
    }

    fn with_chain(&self, mut error: Diagnostic, mut routine: RoutineId, deed: Deed) -> Diagnostic {
        for _ in 0..MAX_CHAIN_SHOWN {
            let Some(cause) = self.effects.summaries[routine.index()].causes[deed as usize] else { break };
            let name = self.routine_name(routine);
            let Some(next) = cause.through else {
                return error.related(cause.span, format!("`{name}` {} here", cause.what));
            };
            error = error.related(cause.span, format!("`{name}` calls `{}`", self.routine_name(next)));
            routine = next;
        }
        error.note(format!("the chain of calls goes on in `{}`", self.routine_name(routine)))
    }

    fn routine_name(&self, routine: RoutineId) -> &str {
        &self.signatures[routine.index()].definition.name.text
    }
}
