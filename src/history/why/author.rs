//! The rule behind a firing, as it was written then.

use crate::diagnostic::Span;
use crate::history::{Firing, History};
use crate::program::{Program, PropId, Rule, TypeId};
use crate::story::Earlier;

#[derive(Clone, Copy)]
pub(super) struct Author<'a> {
    pub program: &'a Program,
    pub rule: &'a Rule,
    /// If that is not the present story's.
    earlier: Option<&'a Earlier>,
}

impl<'a> Author<'a> {
    /// There is none for a host's edit, for forgotten years, or for a story that this release cannot load.
    pub(super) fn of(world: &'a History, firing: &Firing) -> Option<Author<'a>> {
        let story = &world.story;
        let Some(epoch) = story.0.code.heads[firing.rule_id.index()].epoch else {
            let program = &story.0.program;
            return Some(Author { program, rule: program.rules.get(firing.rule_id.index())?, earlier: None });
        };
        let (earlier, span) = (story.earlier(epoch)?, story.0.code.heads[firing.rule_id.index()].span);
        let rule = earlier.program().rules.iter().find(|rule| earlier.span(rule.span) == span)?;
        Some(Author { program: earlier.program(), rule, earlier: Some(earlier) })
    }

    pub(super) fn is_earlier(self) -> bool {
        self.earlier.is_some()
    }

    /// These three give what its program names, in the present story's terms.
    pub(super) fn span(self, span: Span) -> Span {
        self.earlier.map_or(span, |earlier| earlier.span(span))
    }

    pub(super) fn ty(self, ty: TypeId) -> TypeId {
        self.earlier.map_or(ty, |earlier| earlier.types[ty.index()])
    }

    pub(super) fn prop(self, prop: PropId) -> PropId {
        self.earlier.map_or(prop, |earlier| earlier.props[prop.index()])
    }
}
