//! Keeps predicates pure and prose free of effects, through any depth of calls.

use super::Checker;
use super::patterns::STEP_PREDICATE;
use super::requests::{ARGUMENT, QUERY};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Set;
use crate::program::{Body, Deeds, Expr, ExprKind, RoutineId};

/// How many calls of a chain an error points at.
const MAX_CHAIN_SHOWN: usize = 4;
/// How many refused calls are followed to their deeds. No report has room for more.
const MAX_TRACED: usize = 256;

/// The pure places that no statement stands before.
pub(super) const TRIGGER_PREDICATE: &str = "a trigger's predicate";
pub(super) const FATE: &str = "a fate";
pub(super) const GUARD: &str = "a guard";

/// Something that code does besides giving a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Effect,
    /// A call of a `@host` function.
    Ask,
    /// A random choice, `pick` included.
    Draw,
    /// A stop that no loop of the same routine catches.
    Stop,
}

const DEEDS: [Deed; 4] = [Deed::Effect, Deed::Ask, Deed::Draw, Deed::Stop];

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
            (Deed::Ask, _) if is_request => ("call a `@host` function", "pass the game's value to it instead"),
            (Deed::Ask, _) => (
                "call a `@host` function",
                "the game is asked afresh each time. Keep its answer in a variable or a property, and use that here",
            ),
            (Deed::Draw, _) if is_request => ("draw or pick", "it has no luck of its own; leave chance to an event"),
            (Deed::Effect, _) if is_request => ("change the world", "write an event that does, and call it"),
            (Deed::Draw, _) if self.place == TRIGGER_PREDICATE => {
                ("draw or pick", "draw below the `when` line, as in `chance(25%) { … }`")
            }
            (Deed::Draw, _) if self.place == FATE => {
                ("draw or pick", "it must give the same answer each time. To ask whether there is one, use `count`")
            }
            (Deed::Draw, _) if self.place == STEP_PREDICATE => {
                ("draw or pick", "a tale only reads what happened. To ask whether there is one, use `count`")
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

impl Deed {
    fn deeds(self) -> Deeds {
        match self {
            Deed::Effect => Deeds::EFFECT,
            Deed::Ask => Deeds::ASK,
            Deed::Draw => Deeds::DRAW,
            Deed::Stop => Deeds::STOP,
        }
    }

    /// What the expression that does it is said to do.
    fn words(self, doer: &Expr) -> &'static str {
        match (&doer.kind, self) {
            (ExprKind::Set(..), _) => "sets a property",
            (ExprKind::Add(..) | ExprKind::Remove(..), _) => "changes a set",
            (ExprKind::Create(..), _) => "creates an entity",
            (ExprKind::Record { .. }, _) => "makes a record",
            (ExprKind::Fire(..), _) => "runs an event",
            (ExprKind::Schedule { .. }, _) => "schedules a block",
            (ExprKind::Mark(_), _) => "marks an entity",
            (ExprKind::Pick(..), _) => "picks an entity",
            (ExprKind::Draw(_), Deed::Effect) => "uses up a value of a table",
            (ExprKind::Draw(_), _) => "draws from a table",
            (_, Deed::Effect) => "has an effect",
            (_, Deed::Ask) => "asks the game",
            (_, Deed::Draw) => "draws at random",
            (_, Deed::Stop) => "stops the rule if a `pick` finds nothing",
        }
    }
}

#[derive(Default)]
pub(super) struct Purity {
    /// Calls in restricted places, with what refuses each deed.
    calls: Vec<(RoutineId, Span, [Option<Restriction>; DEEDS.len()])>,
    /// Where each refused deed starts. It is not held against the callers of its routine too.
    refused: Set<u32>,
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

    /// Reports the code at `span`, which does `what`, if it may not.
    pub(super) fn deed(&mut self, deed: Deed, span: Span, what: &'static str) {
        if let Some(restriction) = self.frame.restrictions.refusing(deed, self.frame.loops) {
            self.purity.refused.insert(span.start);
            self.report(restriction.error(deed, span).label(format!("this {what}")));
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
        if self.frame.restrictions.any() {
            let refused = DEEDS.map(|deed| self.frame.restrictions.refusing(deed, self.frame.loops));
            self.purity.calls.push((callee, span, refused));
        }
    }

    /// Judges the calls in restricted places, once every routine is summed up.
    pub(super) fn check_effects(&mut self) {
        let Purity { calls, mut refused } = std::mem::take(&mut self.purity);
        let (code, mut errors) = (self.bodies(), vec![]);
        for (callee, span, restrictions) in calls {
            let done = self.effects().of(Body::Routine(callee));
            let refusal = |deed: Deed| Some((deed, restrictions[deed as usize].filter(|_| done.any(deed.deeds()))?));
            let Some((deed, restriction)) = DEEDS.into_iter().find_map(refusal) else { continue };
            let chain = self.effects().trace(code, &code.routines[callee.index()].body, deed.deeds());
            if !chain.iter().any(|e| refused.contains(&e.span.start)) {
                errors.push(self.with_chain(restriction.error(deed, span), callee, &chain, deed));
            }
            if refused.insert(span.start) && refused.len() > MAX_TRACED {
                break;
            }
        }
        self.diagnostics.extend(errors);
    }

    fn with_chain(&self, error: Diagnostic, callee: RoutineId, chain: &[&Expr], deed: Deed) -> Diagnostic {
        let routines = self.bodies().routines;
        let name = |at: usize| match at.checked_sub(1).map(|before| &chain[before].kind) {
            None => &*routines[callee.index()].name,
            Some(ExprKind::Call { routine, .. }) => &routines[routine.index()].name,
            Some(_) => "a table",
        };
        let what = deed.words(chain[chain.len() - 1]);
        let mut error = error.label(format!("`{}` {what}", name(0)));
        for (at, e) in chain.iter().enumerate().take(MAX_CHAIN_SHOWN) {
            let does = if at + 1 == chain.len() { format!("{what} here") } else { format!("calls `{}`", name(at + 1)) };
            error = error.related(e.span, format!("`{}` {does}", name(at)));
        }
        match chain.len() > MAX_CHAIN_SHOWN {
            true => error.note(format!("the chain of calls goes on in `{}`", name(MAX_CHAIN_SHOWN))),
            false => error,
        }
    }
}
