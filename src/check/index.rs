//! What an editor asks of the checker: what each name stands for, and what is in reach at the cursor.
//!
//! An ordinary load has no index, and then each `index_*` call does nothing.

use super::expressions::Want;
use super::names::{BASIC_TYPES, Namespace};
use super::types::Ty;
use super::{Checked, Checker, check};
use crate::diagnostic::Span;
use crate::program::{EnumId, Type, TypeId};
use crate::syntax::ast::{self, Name};

#[derive(Default)]
pub(crate) struct Index {
    /// In the order of checking. A name in a table comes once for each kind of place that draws it.
    pub mentions: Vec<Mention>,
    /// Each variable that a draw lends to a table: the table's name, and the variable.
    pub lent: Vec<(Span, Variable)>,
    pub cursor: Option<u32>,
    pub reach: Reach,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mention {
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Meaning {
    /// A definition, property or enum value, by the place of its name.
    Defined(Span),
    /// `declared` is that of the `when` line or the like if the variable is not written out.
    Variable {
        declared: Span,
        ty: Option<String>,
    },
    /// The name of a binding, where it is made.
    Binding(Span),
    /// `name`, `id`, `year` or one that `@map` brings, with its type's name.
    BuiltinProperty(String),
    /// A built-in type, `Time` or `Biome`.
    BuiltinType,
    BuiltinFunction,
    /// A value of `Biome`, or the form of a `@map`.
    BuiltinValue,
    /// It follows a value whose type is not known.
    SomeMember,
}

/// A name without `$`, and the name of its type.
pub(crate) type Variable = (String, Option<String>);

/// What can be named at the cursor.
#[derive(Default)]
pub(crate) struct Reach {
    /// Nearest first.
    pub variables: Vec<Variable>,
    /// The types whose properties can stand bare, nearest first.
    pub owners: Vec<String>,
    pub bindings: Vec<String>,
    /// The type that the place takes.
    pub wanted: Option<String>,
    /// The types whose member the cursor names. A table's hole may be read for several.
    pub bases: Vec<String>,
    /// The name of the table whose form the cursor names.
    pub bound_table: Option<Span>,
}

/// Checks a story as [`check`](super::check) does, and indexes it.
pub(crate) fn check_for_editor<'a>(
    story: &'a ast::Story,
    broken: bool,
    overrides: &[(String, String)],
    cursor: Option<u32>,
) -> (Checked<'a>, Index) {
    let mut index = Index { cursor, ..Index::default() };
    (check(story, broken, overrides, Some(&mut index)), index)
}

fn defined<T: Copy>(names: &Namespace<T>, name: &Name) -> Option<Meaning> {
    let place = names.get(&name.text)?.definition.name.span;
    Some(if place == Span::NOWHERE { Meaning::BuiltinType } else { Meaning::Defined(place) })
}

impl Checker<'_> {
    /// A type as a story writes it.
    fn spelling(&self, ty: Ty) -> Option<String> {
        let name = match ty {
            Ty::Is(Type::Entity(id)) => self.type_name(id),
            Ty::Is(Type::Enum(id)) => self.enums[id.index()].name,
            _ => BASIC_TYPES.iter().find(|basic| Ty::Is(basic.1) == ty)?.0,
        };
        Some(name.to_owned())
    }

    #[inline]
    pub(super) fn index(&mut self, span: Span, meaning: impl FnOnce(&Self) -> Option<Meaning>) {
        if self.index.is_some()
            && let Some(meaning) = meaning(self)
            && let Some(index) = &mut self.index
        {
            index.mentions.push(Mention { span, meaning });
        }
    }

    #[inline]
    fn holds_cursor(&self, span: Span) -> bool {
        self.index.as_ref().and_then(|index| index.cursor).is_some_and(|at| (span.start..span.end).contains(&at))
    }

    pub(super) fn index_type(&mut self, name: &Name) {
        let is_builtin = || name.text == "Time" || BASIC_TYPES.iter().any(|basic| basic.0 == name.text);
        self.index(name.span, |this| {
            defined(&this.names.types, name).or_else(|| is_builtin().then_some(Meaning::BuiltinType))
        });
    }

    /// An event, function or param.
    pub(super) fn index_item(&mut self, name: &Name) {
        self.index(name.span, |this| defined(&this.names.items, name));
    }

    /// A table, or else an enum.
    pub(super) fn index_drawn(&mut self, name: &Name) {
        self.index(name.span, |this| defined(&this.names.tables, name).or_else(|| defined(&this.names.types, name)));
    }

    pub(super) fn index_method(&mut self, ty: TypeId, name: &Name) {
        self.index(name.span, |this| defined(&this.types[ty.index()].methods, name));
    }

    pub(super) fn index_property(&mut self, ty: TypeId, name: &Name) {
        self.index_base(Type::Entity(ty), name);
        self.index(name.span, |this| {
            let prop = this.types[ty.index()].props.get(&*name.text);
            match prop.and_then(|prop| this.props[prop.index()].declared) {
                Some(declared) => Some(Meaning::Defined(declared.name.span)),
                None => {
                    (prop.is_some() || name.text == "id").then(|| Meaning::BuiltinProperty(this.type_name(ty).into()))
                }
            }
        });
    }

    pub(super) fn index_value(&mut self, id: EnumId, name: &Name) {
        self.index_base(Type::Enum(id), name);
        self.index(name.span, |this| {
            let place = this.enums[id.index()].values.get(&*name.text)?.span;
            Some(if place == Span::NOWHERE { Meaning::BuiltinValue } else { Meaning::Defined(place) })
        });
    }

    fn index_base(&mut self, base: Type, name: &Name) {
        if self.holds_cursor(name.span)
            && let (base, Some(index)) = (self.spelling(Ty::Is(base)), &mut self.index)
        {
            index.reach.bases.extend(base);
        }
    }

    /// A use of the variable at this place in the scope.
    pub(super) fn index_variable(&mut self, span: Span, at: usize) {
        self.index(span, |this| {
            let variable = this.scope.get(at);
            Some(Meaning::Variable { declared: variable.span, ty: this.spelling(variable.ty) })
        });
    }

    /// A variable that a table reads at `read`, and that the place of drawing has at `at`.
    pub(super) fn index_lent(&mut self, table: usize, read: Span, at: usize) {
        if self.index.is_none() {
            return;
        }
        self.index_variable(read, at);
        let variable = self.scope.get(at);
        let lent = (self.tables.all[table].span, (variable.name.to_owned(), self.spelling(variable.ty)));
        self.index.iter_mut().for_each(|index| index.lent.push(lent.clone()));
    }

    /// A binding where it is made or recalled, and the form that is asked of it.
    pub(super) fn index_binding(&mut self, name: &Name, form: Option<&Name>) {
        self.index(name.span, |this| Some(Meaning::Binding(this.holes.binding(&name.text)?.span)));
        if form.is_some_and(|form| self.holds_cursor(form.span)) {
            let table = self.holes.binding(&name.text).and_then(|binding| binding.table);
            let table = table.map(|table| self.tables.all[table].span);
            self.index.iter_mut().for_each(|index| index.reach.bound_table = table);
        }
    }

    /// Notes what is in reach, if the cursor is in this statement or expression. The innermost comes last.
    #[inline]
    pub(super) fn index_reach(&mut self, span: Span, want: Want) {
        if self.holds_cursor(span) {
            self.note_reach(want);
        }
    }

    #[cold]
    fn note_reach(&mut self, want: Want) {
        let visible = (0..self.scope.len()).rev().filter(|&at| self.scope.find(self.scope.get(at).name) == Some(at));
        let variables = visible.map(|at| self.scope.get(at)).map(|it| (it.name.to_owned(), self.spelling(it.ty)));
        let variables = variables.collect();
        let mut owners = match self.frame.candidate {
            Some(candidate) => vec![candidate],
            None => self.scope.entities().map(|(_, at)| at).collect(),
        };
        owners.sort();
        let owners = owners.iter().rev().filter_map(|&at| self.spelling(self.scope.get(at).ty)).collect();
        let wanted = if let Want::Value(ty) = want { self.spelling(ty) } else { None };
        let bindings = self.holes.binding_names().map(str::to_owned).collect();
        if let Some(index) = &mut self.index {
            index.reach = Reach { variables, owners, bindings, wanted, ..std::mem::take(&mut index.reach) };
        }
    }
}
