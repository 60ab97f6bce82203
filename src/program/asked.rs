//! What a host has asked of a story from outside it: queries, calls, and the lists of `@display`.

use super::{Local, PropId, RoutineId, RuleId, TypeId};
use crate::diagnostic::Span;
use crate::syntax::ast::Identity;

/// In [`Asked::probes`].
pub(crate) type ProbeId = usize;

#[derive(Default)]
pub(crate) struct Asked {
    pub probes: Vec<Probe>,
    /// In the order of asking.
    pub queries: Vec<ProbeId>,
    /// By year, and within a year in the order of asking. One with no year comes first.
    pub calls: Vec<PlannedCall>,
    pub displays: Vec<Display>,
}

impl Asked {
    /// Whether any entity is known only by a name, which it may have lost since.
    pub(crate) fn has_names(&self) -> bool {
        self.probes.iter().flat_map(|probe| &probe.references).any(|it| matches!(it.identity, Identity::Name(_)))
    }
}

/// A routine that only reads the world.
pub(crate) struct Probe {
    pub routine: RoutineId,
    pub gives: Gives,
    pub references: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gives {
    /// The routine's result.
    Value,
    /// The members of this set of the entity that is the routine's result.
    Members(PropId),
    /// The matches of the `each` that is the routine's body.
    Matches(TypeId),
}

/// An entity that a request names. The host finds it, and puts it in the local.
pub(crate) struct Reference {
    pub local: Local,
    pub ty: TypeId,
    pub identity: Identity,
    pub span: Span,
}

pub(crate) struct PlannedCall {
    pub year: Option<(i64, Span)>,
    pub rule: RuleId,
    pub arguments: Vec<ProbeId>,
    /// The event and its arguments.
    pub span: Span,
}

/// Its probes take the entity, and the format then the listed one.
pub(crate) struct Display {
    pub owner: TypeId,
    pub label: String,
    pub list: ProbeId,
    pub format: Option<ProbeId>,
    /// Whether the list, and whether the format, may read a secret type or property.
    pub secret_list: bool,
    pub secret_format: bool,
}
