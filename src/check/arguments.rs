//! Tables with parameters, and the draws that give them arguments.

use super::scope::{Frame, Role};
use super::suggest::counted;
use super::types::{Ty, node};
use super::{Checker, builtins};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Type, Wording};
use crate::syntax::ast::{self, ExprKind as Ast, Name};

/// A table as a draw names it.
#[derive(Clone, Copy)]
pub(super) struct Drawn<'a> {
    pub table: usize,
    pub arguments: &'a [ast::Expr],
}

impl Drawn<'_> {
    pub(super) fn bare(table: usize) -> Self {
        Drawn { table, arguments: &[] }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_parameters(&mut self, table: usize) {
        self.tables.all[table].parameters = self.parameters(self.tables.all[table].written_parameters);
        // An editor must know them even if no entry reads them.
        self.begin(Frame::default());
        self.declare_parameters(table);
        for (at, (name, _)) in self.tables.all[table].parameters.clone().into_iter().enumerate() {
            self.index_lent(table, name.span, at);
        }
        self.end();
    }

    pub(super) fn declare_parameters(&mut self, table: usize) {
        for (name, ty) in self.tables.all[table].parameters.clone() {
            self.declare_variable(&name.text, name.span, ty, Role::Context);
        }
    }

    /// Whether `name(…)` in a hole is a draw. A function of that name comes first, and so does a built-in one unless
    /// the table has parameters.
    pub(super) fn is_table_call(&self, name: &Name) -> bool {
        let Some(table) = self.names.tables.get(&name.text) else { return false };
        let has_parameters = table.meaning.is_some_and(|table| !self.tables.all[table].written_parameters.is_empty());
        self.names.items.get(&name.text).is_none() && (has_parameters || builtins::find(&name.text).is_none())
    }

    pub(super) fn called_table(&mut self, name: &Name, arguments: &'a [ast::Expr]) -> Option<Drawn<'a>> {
        Some(Drawn { table: self.named_table(name)?, arguments })
    }

    /// The arguments of `roll` or `exhausted`: `Title($p)`, or `Title, $p`.
    pub(super) fn drawn_argument(&mut self, arguments: &'a [ast::Expr], needs: &str) -> Option<Drawn<'a>> {
        match arguments {
            [ast::Expr { kind: Ast::Call { name, arguments }, .. }]
                if self.names.tables.get(&name.text).is_some() || self.names.items.get(&name.text).is_none() =>
            {
                self.called_table(name, arguments)
            }
            _ => Some(Drawn { table: self.table_argument(arguments.first()?, needs)?, arguments: &arguments[1..] }),
        }
    }

    /// The values of a draw's arguments, unless there are too many or too few.
    pub(super) fn arguments(&mut self, Drawn { table, arguments }: Drawn<'a>, span: Span) -> Option<Vec<Expr>> {
        let (name, parameters) = (self.tables.all[table].name, self.tables.all[table].parameters.clone());
        if parameters.len() != arguments.len() {
            self.wrong_arguments(table, arguments.len(), span);
            self.failed_call(arguments, span);
            return None;
        }
        let value = |(argument, (parameter, ty)): (&'a ast::Expr, (&Name, Ty))| {
            self.refuse_old(argument, name);
            self.value_as(argument, ty, format_args!("`${}` of `{name}` is", parameter.text))
        };
        Some(arguments.iter().zip(parameters).map(value).collect())
    }

    /// The arguments of a host's draw: its variables of the same names. Text is read as a value of another type.
    pub(super) fn host_arguments(&mut self, table: usize) -> Option<Vec<Expr>> {
        let (name, parameters) = (self.tables.all[table].name, self.tables.all[table].parameters.clone());
        let value = |(Name { text, span }, ty): (&Name, Ty)| {
            let Some(given) = self.scope.find(text) else {
                let error =
                    Diagnostic::error("bad-draw", *span, format!("the table `{name}` needs a value for `${text}`"));
                self.report(error.help(format!("give it one, as in `--with {text}=VALUE`")));
                return None;
            };
            let given = self.read_variable(given, *span);
            if ty.is_entity() {
                let message = format!("`${text}` of `{name}` is {}, and the draw names none", self.describe(ty));
                let error =
                    Diagnostic::error("bad-draw", *span, message).help("give its name, or an id such as `Person:12`");
                self.diagnostics.extend((given.ty != ty).then_some(error));
                return Some(given.expr);
            }
            let written = match given.expr.ty {
                _ if given.ty == ty || given.ty == Ty::Error => return Some(given.expr),
                Type::Text => given.expr,
                Type::Entity(id) => node(
                    ExprKind::Get(Box::new(given.expr), self.schema.types[id.index()].name_prop),
                    Type::Text,
                    *span,
                ),
                _ => return Some(self.convert(given, ty)),
            };
            Some(match ty.lowered() {
                Type::Text => written,
                ty => node(ExprKind::Wording(Wording::Read(ty), vec![written]), ty, *span),
            })
        };
        Vec::from_iter(parameters.into_iter().map(value)).into_iter().collect()
    }

    fn wrong_arguments(&mut self, table: usize, given: usize, span: Span) {
        let table = &self.tables.all[table];
        let (name, takes) = (table.name, counted(table.parameters.len(), "argument"));
        let listed: Vec<_> = table.parameters.iter().map(|(name, _)| format!("${}", name.text)).collect();
        let help = match listed.is_empty() {
            true => format!("write `{name}` alone, or give it parameters, as in `table {name}($p: Person) {{ … }}`"),
            false => format!("write `{name}({})`", listed.join(", ")),
        };
        let message = format!("the table `{name}` takes {takes}, but is given {given}");
        let error = Diagnostic::error("argument-count", span, message).related(table.span, "defined here").help(help);
        if !table.incomplete {
            self.report(error);
        }
    }
}
