//! The sets of names in a story, and the errors for a name that is in none.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::types::Ty;
use super::{Checker, Map, builtins, habits};
use crate::diagnostic::{Diagnostic, Help};
use crate::program::{RoutineId, Schema, Type, TypeId};
use crate::syntax::ast::{Definition, DefinitionKeyword, DefinitionKind, Name};

/// The types that need no definition.
pub(crate) const BASIC_TYPES: [(&str, Type); 5] = [
    ("bool", Type::Bool),
    ("number", Type::Number),
    ("float", Type::Float),
    ("percentage", Type::Percentage),
    ("string", Type::Text),
];

#[derive(Clone)]
pub(super) struct Symbol<'a, T> {
    /// `None` if the definition is broken or doubled, and then any use passes in silence.
    pub meaning: Option<T>,
    pub definition: &'a Definition,
    used: Used,
}

/// Whether anything names a definition. Requests share the names of their story, and look them up without a lock.
#[derive(Default)]
struct Used(AtomicBool);

impl Clone for Used {
    fn clone(&self) -> Used {
        Used(self.0.load(Relaxed).into())
    }
}

/// Definitions that may not share a name.
#[derive(Clone)]
pub(super) struct Namespace<'a, T>(Map<&'a str, Symbol<'a, T>>);

impl<T> Default for Namespace<'_, T> {
    fn default() -> Self {
        Namespace(Map::default())
    }
}

impl<'a, T: Copy> Namespace<'a, T> {
    /// Adds a definition, and gives the error if its name is taken.
    pub(super) fn define(&mut self, definition: &'a Definition, meaning: Option<T>) -> Option<Diagnostic> {
        let name = &definition.name;
        let Some(first) = self.0.get_mut(&*name.text) else {
            self.0.insert(&name.text, Symbol { meaning, definition, used: Used::default() });
            return None;
        };
        first.meaning = None;
        Some(duplicate(name, &first.definition.name))
    }

    /// Looks a name up, and notes that it is used.
    pub(super) fn find(&self, name: &str) -> Option<Option<T>> {
        let symbol = self.0.get(name)?;
        symbol.used.0.store(true, Relaxed);
        Some(symbol.meaning)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Symbol<'a, T>> {
        self.0.get(name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.0.keys().copied()
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = &Symbol<'a, T>> {
        self.0.values().filter(|symbol| !symbol.used.0.load(Relaxed))
    }
}

pub(super) fn duplicate(second: &Name, first: &Name) -> Diagnostic {
    Diagnostic::error("duplicate-name", second.span, format!("`{}` is defined twice", second.text))
        .label("defined again here")
        .related(first.span, "first defined here")
        .help("rename one of them")
}

/// What a name among the events, functions and params stands for.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Routine(RoutineId),
    /// An index into the checker's params.
    Param(usize),
}

#[derive(Clone, Default)]
pub(super) struct Names<'a> {
    pub types: Namespace<'a, Type>,
    pub items: Namespace<'a, Item>,
    /// Indexes into the checker's tables.
    pub tables: Namespace<'a, usize>,
    pub triggers: Namespace<'a, ()>,
    pub fates: Namespace<'a, ()>,
    pub tales: Namespace<'a, ()>,
}

/// The word that a definition starts with.
pub(crate) fn keyword(definition: &Definition) -> &'static str {
    use {DefinitionKeyword as Word, DefinitionKind as Kind};
    match &definition.kind {
        Kind::Entity(entity) if entity.singleton => "singleton",
        Kind::Error(Word::Singleton) => "singleton",
        Kind::Entity(_) | Kind::Error(Word::Entity) => "entity",
        Kind::Enum(_) | Kind::Error(Word::Enum) => "enum",
        Kind::Table(..) | Kind::Error(Word::Table) => "table",
        Kind::Event(_) | Kind::Error(Word::Event) => "event",
        Kind::Trigger(_) | Kind::Error(Word::Trigger) => "trigger",
        Kind::Fate(_) | Kind::Error(Word::Fate) => "fate",
        Kind::Tale(_) | Kind::Error(Word::Tale) => "tale",
        Kind::Function(_) | Kind::Error(Word::Function) => "function",
        Kind::Param(_) | Kind::Error(Word::Param) => "param",
        Kind::Import | Kind::Data(_) => "import",
    }
}

impl<'a> Checker<'a> {
    pub(super) fn type_name(&self, id: TypeId) -> &str {
        &self.schema.types[id.index()].name
    }

    /// A type that the story defines, or `Time`.
    pub(super) fn defined_type(&mut self, name: &str) -> Option<Ty> {
        match self.names.types.find(name) {
            Some(meaning) => Some(meaning.map_or(Ty::Error, Ty::Is)),
            None => (name == "Time").then_some(Ty::Is(Type::Entity(Schema::TIME))).or_else(|| self.gone_type(name)),
        }
    }

    /// Any type by its name.
    pub(super) fn named_type(&mut self, name: &Name) -> Ty {
        self.index_type(name);
        let basic = || BASIC_TYPES.iter().find(|basic| basic.0 == name.text).map(|basic| Ty::Is(basic.1));
        if let Some(ty) = basic().or_else(|| self.defined_type(&name.text)) {
            return ty;
        }
        let known = self.names.types.names().chain(["Time"]).chain(BASIC_TYPES.map(|basic| basic.0));
        let (text, define) = (&*name.text, format!("define it with `entity {} {{ … }}`", name.text));
        let defined = || self.speller.list("", &format!("{define}, or use one of"), self.names.types.names());
        let is_table = self.names.tables.get(text).is_some();
        let help = (is_table.then(|| {
            format!("a table is no type: draw from it with `roll({text})`, and keep text in a `string`").into()
        }))
        .or_else(|| habits::type_help(text))
        .or_else(|| self.speller.suggest("", text, known))
        .or_else(defined)
        .unwrap_or_else(|| define.as_str().into());
        self.unknown("unknown-type", "type", name, Some(help));
        Ty::Error
    }

    /// The entity type that `needs`, such as "`create`", works on.
    pub(super) fn entity_type(&mut self, name: &Name, needs: &str) -> Option<TypeId> {
        match self.named_type(name) {
            Ty::Is(Type::Entity(id)) => return Some(id),
            Ty::Error => {}
            other => {
                let message = format!("{needs} needs an entity type, and `{}` is none", name.text);
                self.report(Diagnostic::error("not-an-entity", name.span, message).help(match other.is_enum() {
                    true => format!("`random({})` gives a value of this enum", name.text),
                    false => "name a type that is defined with `entity`".into(),
                }));
            }
        }
        None
    }

    /// Reports a name that is no `kind` of the story, unless its definition may have been lost to a syntax error.
    pub(super) fn unknown(&mut self, code: &'static str, kind: &str, name: &Name, help: Option<Help>) {
        if self.incomplete {
            return;
        }
        let mut error = Diagnostic::error(code, name.span, format!("unknown {kind} `{}`", name.text)).any_help(help);
        if let Some(other) = self.definition_named(&name.text) {
            error = error.related(other.name.span, format!("there is only this {}", keyword(other)));
        }
        self.report(error);
    }

    /// Any definition with this name.
    pub(super) fn definition_named(&self, name: &str) -> Option<&'a Definition> {
        let Names { types, items, tables, triggers, fates, tales } = &*self.names;
        (types.get(name).map(|symbol| symbol.definition))
            .or_else(|| items.get(name).map(|symbol| symbol.definition))
            .or_else(|| tables.get(name).map(|symbol| symbol.definition))
            .or_else(|| triggers.get(name).or(fates.get(name)).or(tales.get(name)).map(|symbol| symbol.definition))
    }

    /// How to use a name that stands bare where a value should be.
    pub(super) fn usage_help(&self, name: &str) -> Option<Help> {
        if self.scope.has(name) {
            return Some(Help::write("a variable starts with `$`", format!("${name}")));
        }
        let singleton = || Help::write("a singleton starts with `#`", format!("#{name}"));
        let Some(definition) = self.definition_named(name) else {
            return match name {
                "Time" => Some(singleton()),
                _ => (builtins::find(name).map(|builtin| format!("call it: `{}`", builtin.signature).into()))
                    .or_else(|| habits::name_help(name)),
            };
        };
        Some(match keyword(definition) {
            "singleton" => singleton(),
            "entity" => format!("`{name}` is a type; `pick {name} $v` finds one of them").into(),
            "enum" => format!("write one of its values, `{name}.…`, or draw one with `random({name})`").into(),
            "table" => Help::replacing(
                format!("to draw from the table, write `roll({name})`, or `{{{name}}}` in a string"),
                format!("roll({name})"),
            ),
            "event" | "function" => {
                Help::replacing(format!("call it with parentheses: `{name}(…)`"), format!("{name}()"))
            }
            "param" => format!("`{name}` is a param, which never changes; keep what changes in a singleton").into(),
            _ => return None,
        })
    }
}
