//! The built-in functions on text, and a story's own modifiers.

use super::Checker;
use super::expressions::Want;
use super::names::Item;
use super::strings::text;
use super::types::{Ty, Typed, node, number};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Part, RoutineId, Type, Wording};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn wording(&mut self, op: Wording, name: &str, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let mut values = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let wanted = if op == Wording::Slice && position > 0 { Ty::NUMBER } else { Ty::TEXT };
            let value = self.expr(argument, Want::Value(wanted));
            let help = match value.ty {
                Ty::Set(_) if op == Wording::Length => Some("`count(…)` gives the size of a set"),
                ty if ty.is_entity() && wanted == Ty::TEXT => Some("for an entity's name, add `.name`"),
                _ => None,
            };
            if let Some(help) = help {
                let message = format!("`{name}` needs a string, but this is {}", self.describe(value.ty));
                self.report(Diagnostic::error("type-mismatch", argument.span, message).help(help));
                return self.failed_call(&arguments[position + 1..], span);
            }
            let value = self.require_value(value);
            values.push(self.coerce(value, wanted, format_args!("`{name}` needs")));
        }
        if op == Wording::Slice && values.len() == 2 {
            values.push(number(i64::MAX, span));
        }
        let ty = match op {
            Wording::StartsWith | Wording::EndsWith => Type::Bool,
            Wording::Length => Type::Number,
            _ => Type::Text,
        };
        if ty == Type::Text {
            self.keep_links(&mut values[0]);
        }
        node(ExprKind::Wording(op, values), ty, span).into()
    }

    pub(super) fn join_set(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let Some((set, _)) = self.set_argument(&arguments[0], "`join`") else {
            return self.failed_call(&arguments[1..], span);
        };
        let between = arguments[1..].iter().map(|it| self.value_as(it, Ty::TEXT, format_args!("`join` puts in")));
        let values = [text(vec![Part::Set(set)], span)].into_iter().chain(between).collect();
        node(ExprKind::Wording(Wording::Join, values), Type::Text, span).into()
    }

    /// Whether a routine takes one string and gives one.
    fn can_modify(&self, routine: RoutineId) -> bool {
        let (signature, is_text) = (&self.signatures[routine.index()], |ty| matches!(ty, Ty::TEXT | Ty::Error));
        matches!(signature.parameters[..], [(_, ty)] if is_text(ty)) && is_text(signature.result)
    }

    pub(super) fn own_modifier_names(&self) -> impl Iterator<Item = &'a str> {
        self.names.items.names().filter(|name| {
            let meaning = self.names.items.get(name).and_then(|item| item.meaning);
            matches!(meaning, Some(Item::Routine(routine)) if self.can_modify(routine))
        })
    }

    /// The function of a modifier that has the name of an event, a function or a param, or else an error.
    pub(super) fn own_modifier(&mut self, written: &ast::Modifier) -> Option<RoutineId> {
        let name = &*written.name.text;
        self.index_item(&written.name);
        let error = match self.names.items.find(name)?? {
            Item::Routine(routine) if self.can_modify(routine) && written.argument.is_none() => return Some(routine),
            Item::Routine(routine) if self.can_modify(routine) => {
                Diagnostic::error("bad-modifier", written.span, format!("`{name}` takes no argument"))
                    .help(format!("write `|{name}` alone: it is given the text before it"))
            }
            _ => Diagnostic::error("bad-modifier", written.span, format!("`{name}` cannot be a modifier"))
                .related(self.definition_named(name)?.name.span, "this is no function of one string")
                .help(format!(
                    "a modifier is written `function {name}($text: string): string`; call any other in a hole"
                )),
        };
        self.report(error);
        None
    }

    pub(super) fn modify_by(&mut self, routine: RoutineId, subject: Expr, span: Span) -> Part {
        self.note_call(routine, span);
        Part::Value(node(ExprKind::Call { routine, args: vec![subject], method: false }, Type::Text, span))
    }
}
