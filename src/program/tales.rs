//! Tales: shapes to look for in a history. No rule can come to their code, which is all in probes.

use std::sync::Arc;

use super::{Local, Probe, PropId, RuleId, Type, TypeId};
use crate::diagnostic::Span;

pub(crate) struct Tale {
    pub name: String,
    /// The place of the name.
    pub span: Span,
    /// Its variables, in the order in which its steps bind them.
    pub roles: Vec<(String, Type)>,
    pub steps: Vec<TaleStep>,
    /// It takes all the roles.
    pub title: Caption,
    /// It takes those of the first step.
    pub heading: Option<Caption>,
    /// Whether any of its lines waits for a secret, or reads one.
    pub turns_on_secret: bool,
    /// The types that it searches, which may have entities that players do not know of.
    pub queried: Vec<TypeId>,
}

pub(crate) struct Caption {
    pub probe: Arc<Probe>,
    pub reads_secret: bool,
}

pub(crate) struct TaleStep {
    /// The step itself, and then the `unless` lines before it.
    pub patterns: Vec<Pattern>,
    pub within: Option<i64>,
    /// How many roles the steps before it bind.
    pub known: usize,
}

/// What a firing must have done. That *gives* values: an event's arguments, or the one entity.
///
/// Its probes take the known roles, then the given values, and in `olds` what `$old` reads.
pub(crate) struct Pattern {
    pub span: Span,
    pub awaits: Awaited,
    pub olds: Vec<(PropId, Local)>,
    /// The places of the given values that become new roles.
    pub binds: Vec<usize>,
    /// The places of those that it does not pass over with `_`.
    pub heeds: Vec<usize>,
    /// Pairs of places that hold the same variable.
    pub repeats: Vec<(usize, usize)>,
    /// Each known role that must equal something of the firing's own. Waiting tales are filed by these.
    pub joins: Vec<(usize, Join)>,
    /// The clauses that read no known role, and so are tested once for a firing.
    pub own: Option<Arc<Probe>>,
    /// The others, which are tested for each tale that the joins lead to.
    pub rest: Option<Arc<Probe>>,
}

pub(crate) enum Awaited {
    Event(RuleId),
    Created(TypeId),
    /// A change to any of these properties, or if there are none to any at all.
    Changed(TypeId, Vec<PropId>),
}

pub(crate) enum Join {
    Given(usize),
    Computed(Arc<Probe>),
}

impl Tale {
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.steps.iter().flat_map(|step| &step.patterns)
    }

    pub(crate) fn captions(&self) -> impl Iterator<Item = &Arc<Probe>> {
        self.heading.iter().chain([&self.title]).map(|caption| &caption.probe)
    }

    /// How many roles are bound once so many steps are taken.
    pub(crate) fn known_after(&self, steps: usize) -> usize {
        self.steps.get(steps).map_or(self.roles.len(), |step| step.known)
    }
}

impl Pattern {
    pub(crate) fn probes(&self) -> impl Iterator<Item = &Arc<Probe>> {
        let joins = self.joins.iter().filter_map(|(_, join)| match join {
            Join::Given(_) => None,
            Join::Computed(probe) => Some(probe),
        });
        self.own.iter().chain(&self.rest).chain(joins)
    }
}
