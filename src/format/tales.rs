//! The lines of a tale.

use super::lists::{Item, Style};
use super::{Doc, Printer};
use crate::syntax::ast::{TaleLine, TaleLineKind, TaleStep};

impl<'a> Printer<'a> {
    pub(super) fn tale_line(&mut self, line: &'a TaleLine) -> Doc<'a> {
        match &line.kind {
            TaleLineKind::Step(step) => self.tale_step(step),
            TaleLineKind::Open(heading) => self.text("open ") + self.expr(heading),
            TaleLineKind::Title(title) => self.expr(title),
        }
    }

    fn tale_step(&mut self, TaleStep { unless, when, arguments, within }: &'a TaleStep) -> Doc<'a> {
        let mut doc = self.text(if *unless { "unless " } else { "when " })
            + when.created.then(|| self.text("created "))
            + self.name(&when.ty)
            + when.variable.as_ref().map(|variable| self.text(" ") + self.name(variable));
        if let Some((arguments, span)) = arguments {
            doc += self.list(Style::Arguments, &Vec::from_iter(arguments.iter().map(Item::Expr)), span.end - 1).group();
        }
        doc + self.predicate(when.predicate.as_ref(), None, when.span.end)
            + within.as_ref().map(|years| self.text(" within ") + self.expr(years))
    }
}
