//! What a story holds: its params, tags, rules and types.

use super::Story;
use crate::diagnostic::Span;
use crate::handles::{EntityType, EnumType};
use crate::program::{EnumId, HOST_RULE, PAST_RULE, TypeId};
use crate::syntax::ast::DefinitionKind;
use crate::syntax::slice;
use std::collections::BTreeSet;

/// A `param` of a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Param<'a> {
    /// Its name.
    pub name: &'a str,
    /// The `///` lines above it.
    pub doc: Option<&'a str>,
    /// Its value as the story writes it, whatever the load gave it.
    pub default: &'a str,
    /// Where that is.
    pub span: Span,
}

impl Story {
    /// Its params, in written order.
    pub fn params(&self) -> impl Iterator<Item = Param<'_>> {
        self.0.tree.borrow_owner().definitions.iter().filter_map(|definition| {
            let DefinitionKind::Param(value) = &definition.kind else { return None };
            let default = slice(self.0.source.text(), value.span);
            Some(Param { name: &definition.name.text, doc: definition.doc.as_deref(), default, span: value.span })
        })
    }

    /// The tags of its rules and its `record` statements, and those in the past of its save.
    pub fn tags(&self) -> BTreeSet<&str> {
        let of_rules = self.0.code.heads.iter().flat_map(|rule| &rule.tags);
        of_rules.chain(self.0.code.templates.iter().flat_map(|template| &template.tags)).map(String::as_str).collect()
    }

    /// The names of its events and triggers, and those in the past of its save.
    pub fn rule_names(&self) -> BTreeSet<&str> {
        let names = self.0.code.heads.iter().map(|rule| rule.name.as_str());
        names.filter(|name| ![HOST_RULE, PAST_RULE].contains(name)).collect()
    }

    /// The names of its `@host` functions, as [`Host::answer`](crate::Host::answer) is given them.
    pub fn host_functions(&self) -> BTreeSet<&str> {
        self.0.program.hosted().map(|function| &*function.name).collect()
    }
}

impl Story {
    /// The built-in `Time`, then the story's types in written order, then any that are [gone](EntityType::gone_since).
    pub fn types(&self) -> impl ExactSizeIterator<Item = EntityType<'_>> + Clone {
        (0..self.0.program.schema.types.len() as u32).map(|id| EntityType { story: &self.0, id: TypeId(id) })
    }

    /// The type of that name.
    pub fn entity_type(&self, name: &str) -> Option<EntityType<'_>> {
        self.types().find(|ty| ty.name() == name)
    }

    /// The enums, in written order.
    pub fn enums(&self) -> impl ExactSizeIterator<Item = EnumType<'_>> + Clone {
        (0..self.0.program.schema.enums.len() as u32).map(|id| EnumType { story: &self.0, id: EnumId(id) })
    }

    /// Whether it has a `@calendar` or a `@date`, or any record of the save that it was loaded from has a date.
    pub fn has_dates(&self) -> bool {
        let program = &self.0.program;
        program.schema.calendar.is_some()
            || program.dating.date.is_some()
            || self.0.code.templates.iter().any(|template| template.date.is_some())
    }

    /// The type that a census counts: the first with `@population`, or else the first that can be alive.
    pub fn population(&self) -> Option<EntityType<'_>> {
        self.types().find(|ty| ty.declared().roles.population).or_else(|| self.types().find(|ty| ty.can_be_alive()))
    }
}
