//! What a host asks of a story from outside it: queries, calls, draws, and what attributes give to readers.

use std::sync::Arc;

use super::{Context, ExprKind, Local, Program, PropId, Routine, RuleId, Type, TypeId};
use crate::diagnostic::Span;
use crate::syntax::ast::Identity;

/// A routine that only reads the world. It is checked against a story, and is no part of it.
pub(crate) struct Probe {
    pub routine: Routine,
    pub gives: Gives,
    pub references: Vec<Reference>,
    /// Those that only it draws in. Their ids follow the story's.
    pub contexts: Vec<Context>,
}

impl Probe {
    /// Whether any entity is known only by a name, which it may have lost since.
    pub(crate) fn has_names(&self) -> bool {
        self.references.iter().any(|it| matches!(it.identity, Identity::Name(_)))
    }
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

#[derive(Clone)]
pub(crate) struct PlannedCall {
    pub year: Option<(i64, Span)>,
    pub rule: RuleId,
    pub arguments: Vec<Arc<Probe>>,
    /// The event and its arguments.
    pub span: Span,
}

/// Its probes take the entity, and the format then the listed one.
pub(crate) struct Display {
    pub owner: TypeId,
    pub label: String,
    pub list: Arc<Probe>,
    pub format: Option<Arc<Probe>>,
    /// Whether the list, and whether the format, may read a secret type or property.
    pub secret_list: bool,
    pub secret_format: bool,
}

/// A `@summary`, or the `@title`. Its probe takes the entity.
pub(crate) struct Blurb {
    pub owner: TypeId,
    pub is_title: bool,
    pub text: Arc<Probe>,
    /// Whether it may read a secret.
    pub secret: bool,
    /// The types that it searches, and so where it may come upon an entity that players do not know.
    pub queried: Vec<TypeId>,
}

/// What stands as the rule of a host's edit, and of the firing that takes the place of forgotten years.
pub(crate) const HOST_RULE: &str = "host edit";
pub(crate) const PAST_RULE: &str = "forgotten years";

/// A `@host` function.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hosted {
    /// For a method, `Type.name`.
    pub name: String,
    pub result: Type,
}

impl Program {
    /// The `@host` functions, and their twins.
    pub(crate) fn hosted(&self) -> impl Iterator<Item = &Hosted> {
        self.routines.iter().filter_map(|routine| {
            let ExprKind::If(arms, _) = &routine.body.kind else { return None };
            if let ExprKind::Ask(hosted, _) = &arms.first()?.0.kind { Some(&**hosted) } else { None }
        })
    }
}
