//! Calls of events, functions and methods.

use super::effects::Deed;
use super::expressions::Want;
use super::index::Meaning;
use super::names::Item;
use super::suggest::counted;
use super::types::{Ty, Typed, statement};
use super::{Checker, builtins, habits};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Expr, ExprKind, RoutineId, Type, TypeId};
use crate::syntax::ast::{self, ExprKind as Ast, Name};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, name: &'a Name, arguments: &'a [ast::Expr], span: Span) -> Typed {
        if self.holes.is_open() && self.is_table_call(name) {
            let drawn = self.called_table(name, arguments);
            return self.value_of(drawn, arguments, span);
        }
        if self.names.items.get(&name.text).is_none()
            && let Some(builtin) = builtins::find(&name.text)
        {
            self.index(name.span, |_| Some(Meaning::BuiltinFunction));
            return self.call_builtin(builtin, arguments, span);
        }
        match self.callee(name) {
            Some(routine) => self.invoke(routine, None, arguments, span),
            None => self.failed_call(arguments, span),
        }
    }

    /// The event or function with this name.
    pub(super) fn callee(&mut self, name: &Name) -> Option<RoutineId> {
        self.index_item(name);
        match self.names.items.find(&name.text) {
            Some(Some(Item::Routine(routine))) => return Some(routine),
            Some(None) => {}
            Some(Some(Item::Param(_))) => {
                let message = format!("`{}` is a param, and cannot be called", name.text);
                let error = Diagnostic::error("unknown-function", name.span, message);
                self.report(error.help("read it without parentheses, or rename it if you mean the built-in"));
            }
            None => {
                let help = self.callee_help(&name.text);
                self.unknown("unknown-function", "event or function", name, help);
            }
        }
        None
    }

    fn callee_help(&self, name: &str) -> Option<Help> {
        let has_method = |ty| match ty {
            Ty::Is(Type::Entity(id)) => self.types[id.index()].methods.get(name).is_some(),
            _ => false,
        };
        if let Some(owner) = self.scope.nearest_entity(has_method) {
            let method = format!("${}.{name}", self.scope.get(owner).name);
            return Some(Help::replacing(format!("`{name}` is a method: write `{method}(…)`"), method));
        }
        if self.names.triggers.get(name).is_some() {
            return Some("a trigger runs only on a change; move its work into a function, and call that".into());
        }
        if self.names.tables.get(name).is_some() {
            return Some(
                format!("to draw from the table, write `roll({name}(…))`, or `{{{name}(…)}}` in a string").into(),
            );
        }
        if self.definition_named(name).is_some() || builtins::find(name).is_some() {
            return self.usage_help(name).map(Help::words_only);
        }
        let builtins = builtins::BUILTINS.iter().map(|builtin| builtin.name);
        let tables = self.names.tables.names().filter(|_| self.holes.is_open());
        habits::function_help(name)
            .or_else(|| self.speller.suggest("", name, builtins.chain(self.names.items.names()).chain(tables)))
            .or_else(|| Some(format!("define it: `event {name} {{ … }}` or `function {name}() {{ … }}`").into()))
    }

    /// Checks the arguments of a call that cannot be made, for their own faults. A bare name might be anything.
    pub(super) fn failed_call(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        for argument in arguments.iter().filter(|argument| !matches!(argument.kind, Ast::Name(_))) {
            self.expr(argument, Want::ANY);
        }
        Typed::error(span)
    }

    pub(super) fn method(&mut self, base: Typed, name: &'a Name, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let Some(ty) = self.receiver(&base, name) else { return self.failed_call(arguments, span) };
        self.index_method(ty, name);
        match self.types[ty.index()].methods.find(&name.text) {
            Some(Some(routine)) => return self.invoke(routine, Some(base.expr), arguments, span),
            None if !self.types[ty.index()].incomplete => self.unknown_method(ty, name),
            _ => {}
        }
        self.failed_call(arguments, span)
    }

    fn unknown_method(&mut self, ty: TypeId, name: &Name) {
        let (info, text) = (&self.types[ty.index()], &*name.text);
        let help = if info.props.contains_key(text) {
            Some(format!("`{text}` is a property: leave out the parentheses").into())
        } else if self.names.items.get(text).is_some() || builtins::find(text).is_some() {
            Some(format!("`{text}` stands alone: write `{text}($v, …)`").into())
        } else {
            (self.speller.suggest_or_list("", text, "it has", info.methods.names()))
                .or_else(|| Some(format!("add `function {text}() {{ … }}` to `{}`", self.type_name(ty)).into()))
        };
        let message = format!("{} has no method `{text}`", self.describe(Ty::Is(Type::Entity(ty))));
        self.report(Diagnostic::error("unknown-method", name.span, message).any_help(help));
    }

    fn invoke(&mut self, routine: RoutineId, receiver: Option<Expr>, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let signature = &self.signatures[routine.index()];
        let (name, result, rule) = (&signature.definition.name.text, signature.result, signature.rule);
        if signature.parameters.len() != arguments.len() {
            self.wrong_count(routine, arguments.len(), span);
            return self.failed_call(arguments, span);
        }
        let method = receiver.is_some();
        let mut args = Vec::from_iter(receiver);
        for (position, argument) in arguments.iter().enumerate() {
            let (parameter, ty) = self.signatures[routine.index()].parameters[position];
            self.refuse_old(argument, name);
            args.push(self.value_as(argument, ty, format_args!("`${}` of `{name}` is", parameter.text)));
        }
        if let Some(rule) = rule {
            self.deed(Deed::Effect, span, "runs an event");
            return statement(ExprKind::Fire(rule, args, routine), span).into();
        }
        self.note_call(routine, span);
        Typed::new(ExprKind::Call { routine, args, method }, result, span)
    }

    pub(super) fn wrong_count(&mut self, routine: RoutineId, given: usize, span: Span) {
        /// How many parameters the help lists.
        const MAX_LISTED: usize = 12;
        let signature = &self.signatures[routine.index()];
        let (name, parameters) = (&signature.definition.name, &signature.parameters);
        if signature.definition.incomplete {
            return;
        }
        let message = format!("`{}` takes {}, but is given {given}", name.text, counted(parameters.len(), "argument"));
        let listed: Vec<_> = parameters.iter().take(MAX_LISTED).map(|(name, _)| format!("${}", name.text)).collect();
        let error = Diagnostic::error("argument-count", span, message).related(name.span, "defined here");
        self.report(error.help(format!("write `{}({})`", name.text, listed.join(", "))));
    }

    /// `call(f)`, `call(f, n)` and `call(f, arguments…)`.
    pub(super) fn call_by_name(&mut self, arguments: &'a [ast::Expr], span: Span) -> Typed {
        let (callee, arguments) = (&arguments[0], &arguments[1..]);
        let name = self.name_argument(callee, "`call`", "an event or a function");
        let Some(routine) = name.and_then(|name| self.callee(name)) else { return self.failed_call(arguments, span) };
        match arguments {
            [count] if self.signatures[routine.index()].parameters.is_empty() => {
                self.repeat(count, span, |this| this.invoke(routine, None, &[], span)).into()
            }
            _ => self.invoke(routine, None, arguments, span),
        }
    }
}
