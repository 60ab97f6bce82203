//! What a story offers to set and to filter by: its params, tags and rules.

use crate::diagnostic::Span;
use crate::story::Story;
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

    /// The tags of its rules and its `record` statements.
    pub fn tags(&self) -> BTreeSet<&str> {
        let of_rules = self.0.program.rules.iter().flat_map(|rule| &rule.tags);
        of_rules.chain(self.0.code.templates.iter().flat_map(|template| &template.tags)).map(String::as_str).collect()
    }

    /// The names of its events and triggers.
    pub fn rule_names(&self) -> BTreeSet<&str> {
        self.0.program.rules.iter().map(|rule| rule.name.as_str()).collect()
    }
}
