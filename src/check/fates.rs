//! `fate NAME { condition }`.

use super::Checker;
use super::effects::FATE;
use super::types::node;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Deeds, ExprKind, Fate, Routine, RoutineId, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn fate(&mut self, routine: RoutineId, written: &'a [ast::Expr]) -> Routine {
        let definition = self.signatures[routine.index()].definition;
        let (name, span) = (definition.name.text.clone(), definition.name.span);
        let text = Span { start: span.end, end: definition.span.end };
        if written.is_empty() && !definition.incomplete {
            let error = Diagnostic::error("no-value", span, format!("the fate `{name}` has no condition"));
            self.report(error.help("write what must stay true, as in `{ #Realm.queen.alive or #Time.year >= 441 }`"));
        }
        let mut all: Vec<_> = written.iter().map(|it| self.pure(FATE, |this| this.condition(it))).collect();
        let mut body = if all.len() == 1 { all.remove(0) } else { node(ExprKind::And(all), Type::Bool, text) };
        let names = self.frame.names(&[]);
        let locals = self.end().finish(&[], [&mut body]);
        self.fates.push(Fate { name: name.clone(), span, text, routine });
        Routine { name, params: 0, locals, names, body, result: Type::Bool }
    }

    /// It needs every routine summed up.
    pub(super) fn refuse_marks_in_fates(&mut self) {
        for at in 0..self.fates.len() {
            let body = &self.routines[self.fates[at].routine.index()].body;
            let chain = self.effects.trace(self.bodies(), body, Deeds::READ_MARKS);
            let Some(span) = chain.first().map(|e| e.span) else { continue };
            let error = Diagnostic::error("impure-predicate", span, "a fate may not read marks")
                .label("`since_last` reads those of the rule that it is in, and a fate is in no rule");
            self.report(error.help("keep the year in a property, and read that"));
        }
    }
}
