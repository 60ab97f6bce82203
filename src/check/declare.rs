//! The first pass: gives every definition its id, then resolves the types of properties and parameters.

use super::names::{BASIC_TYPES, Item, Namespace, duplicate};
use super::types::Ty;
use super::{Checker, Map};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{EntityType, Enum, EnumId, Prop, PropId, RoutineId, Rule, RuleId, RuleKind, Schema, Type, TypeId};
use crate::syntax::ast::{self, Definition, DefinitionKeyword, DefinitionKind, Name, TypeKind};

/// The most entity types in a story, and properties in a type. The engine numbers both in 16 bits.
pub(crate) const MAX_MEMBERS: usize = 65_000;

#[derive(Clone, Default)]
pub(super) struct TypeInfo<'a> {
    pub props: Map<&'a str, PropId>,
    pub methods: Namespace<'a, RoutineId>,
    /// The first property of each type, for suggestions.
    pub first_of_type: Map<Ty, &'a str>,
    /// Members may have been lost to a syntax error.
    pub incomplete: bool,
    /// Its parents may have been lost to another fault.
    pub unsure_of_parents: bool,
    /// Likewise its place.
    pub unsure_of_place: bool,
    pub displays: Vec<&'a ast::Attribute>,
    /// Its `@summary` and its `@title`.
    pub blurbs: Vec<&'a ast::Attribute>,
}

#[derive(Clone)]
pub(super) struct PropInfo<'a> {
    /// For a set, the type of its members.
    pub ty: Ty,
    /// `None` for a built-in property that the story does not declare.
    pub declared: Option<&'a ast::Property>,
    pub secret: bool,
    pub first_read: Option<Span>,
    pub written: bool,
}

#[derive(Clone)]
pub(super) struct EnumInfo<'a> {
    pub name: &'a str,
    pub span: Span,
    pub values: Map<&'a str, &'a Name>,
    pub incomplete: bool,
    /// Its table, once a string has drawn from it.
    pub table: Option<usize>,
}

/// An event, trigger, function or method.
#[derive(Clone)]
pub(super) struct Signature<'a> {
    pub definition: &'a Definition,
    /// The type of `$self`, for a method.
    pub receiver: Option<TypeId>,
    pub parameters: Vec<(&'a Name, Ty)>,
    pub result: Ty,
    pub rule: Option<RuleId>,
}

fn too_many(whole: &str, parts: &str, span: Span) -> Diagnostic {
    Diagnostic::error("too-complex", span, format!("{whole} can have up to {MAX_MEMBERS} {parts}"))
        .label("this is one too many")
        .help("let one of them stand for many, with an enum or a number to tell them apart")
}

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, story: &'a ast::Story) {
        self.add_type("Time", true);
        self.declare_map(story);
        self.declare_import(story);
        let mut entities = vec![];
        for definition in &story.definitions {
            self.broken |= definition.incomplete;
            let clash = match &definition.kind {
                DefinitionKind::Entity(entity) => {
                    let id = self.declare_entity(definition, entity);
                    entities.push((id, definition, entity));
                    self.define_type(definition, Some(Type::Entity(id)))
                }
                DefinitionKind::Enum(values) => {
                    let id = self.declare_enum(definition, values);
                    self.define_type(definition, Some(Type::Enum(id)))
                }
                DefinitionKind::Table(parameters, entries) => {
                    let table = self.tables.declare(definition, parameters, entries);
                    self.names.tables.define(definition, Some(table))
                }
                DefinitionKind::Event(_) | DefinitionKind::Function(_) => {
                    let routine = self.declare_routine(definition, None);
                    self.names.items.define(definition, Some(Item::Routine(routine)))
                }
                DefinitionKind::Trigger(_) => {
                    self.declare_routine(definition, None);
                    self.names.triggers.define(definition, Some(()))
                }
                DefinitionKind::Fate(_) => {
                    self.declare_routine(definition, None);
                    self.names.fates.define(definition, Some(()))
                }
                DefinitionKind::Tale(_) => self.names.tales.define(definition, Some(())),
                DefinitionKind::Param(value) => {
                    self.params.push(super::constants::Param { name: &definition.name, written: value, value: None });
                    self.names.items.define(definition, Some(Item::Param(self.params.len() - 1)))
                }
                // Loading has put the definitions of that file in its place.
                DefinitionKind::Import => None,
                DefinitionKind::Data(_) => None,
                DefinitionKind::Error(keyword) => self.declare_broken(definition, *keyword),
            };
            self.diagnostics.extend(clash);
        }
        self.declare_cells(story, &entities);
        self.declare_calendar(story);
        for &(id, _, entity) in &entities {
            entity.properties.iter().for_each(|property| self.declare_property(id, property));
        }
        self.declare_features(story);
        self.entities = entities;
        (0..self.signatures.len()).for_each(|routine| self.resolve_signature(routine));
    }

    fn declare_broken(&mut self, definition: &'a Definition, keyword: DefinitionKeyword) -> Option<Diagnostic> {
        use DefinitionKeyword::*;
        self.broken = true;
        match keyword {
            Entity | Singleton | Enum => self.names.types.define(definition, None),
            Table => self.names.tables.define(definition, None),
            Event | Function | Param => self.names.items.define(definition, None),
            Trigger => self.names.triggers.define(definition, None),
            Tale => self.names.tales.define(definition, None),
            Fate => self.names.fates.define(definition, None),
        }
    }

    fn define_type(&mut self, definition: &'a Definition, ty: Option<Type>) -> Option<Diagnostic> {
        let name = &definition.name;
        let is_time = name.text == "Time" && ty != Some(Type::Entity(Schema::TIME));
        if is_time || BASIC_TYPES.iter().any(|basic| basic.0 == name.text) {
            let message = format!("`{}` is a built-in type", name.text);
            return Some(Diagnostic::error("duplicate-name", name.span, message).help("choose another name"));
        }
        self.names.types.define(definition, ty)
    }

    fn add_type(&mut self, name: &str, singleton: bool) -> TypeId {
        let id = TypeId(self.types.len() as u32);
        self.types.push(TypeInfo::default());
        let (name, name_prop) = (name.to_owned(), Schema::YEAR);
        self.schema.types.push(EntityType {
            name,
            doc: None,
            was: vec![],
            gone: None,
            singleton,
            has_first: singleton,
            secret: false,
            internal: false,
            name_prop,
            props: vec![],
            parents: vec![],
            key: vec![],
            named: Default::default(),
            roles: Default::default(),
        });
        if id == Schema::TIME {
            self.add_property(id, "year", Ty::NUMBER, false, None);
        }
        self.schema.types[id.index()].name_prop = self.add_property(id, "name", Ty::TEXT, false, None);
        id
    }

    pub(super) fn add_property(
        &mut self,
        owner: TypeId,
        name: &'a str,
        ty: Ty,
        is_set: bool,
        declared: Option<&'a ast::Property>,
    ) -> PropId {
        let id = PropId(self.props.len() as u32);
        self.props.push(PropInfo { ty, declared, secret: false, first_read: None, written: declared.is_none() });
        self.schema.props.push(Prop {
            name: name.to_owned(),
            was: vec![],
            gone: None,
            owner,
            ty: ty.lowered(),
            is_set,
            secret: false,
            internal: false,
            doc: None,
        });
        self.schema.types[owner.index()].props.push(id);
        let info = &mut self.types[owner.index()];
        info.props.insert(name, id);
        self.property_names.insert(name, ());
        if !is_set {
            info.first_of_type.entry(ty).or_insert(name);
        }
        id
    }

    /// A story's own `Time`, as an entity or a singleton, adds to the built-in one.
    fn declare_entity(&mut self, definition: &'a Definition, entity: &'a ast::Entity) -> TypeId {
        let name = &*definition.name.text;
        let extends_time = name == "Time" && self.names.types.get(name).is_none();
        let id = if extends_time { Schema::TIME } else { self.add_type(name, entity.singleton) };
        self.types[id.index()].incomplete = definition.incomplete;
        if id.index() == MAX_MEMBERS + 1 {
            self.report(too_many("a story", "types", definition.name.span));
        }
        if let Some(extra) = entity.properties.get(MAX_MEMBERS) {
            self.report(too_many("a type", "properties", extra.name.span));
        }
        for method in &entity.methods {
            let is_whole = matches!(method.kind, DefinitionKind::Function(_));
            self.broken |= !is_whole || method.incomplete;
            let routine = is_whole.then(|| self.declare_routine(method, Some(id)));
            let clash = self.types[id.index()].methods.define(method, routine);
            self.diagnostics.extend(clash);
        }
        id
    }

    fn declare_property(&mut self, owner: TypeId, property: &'a ast::Property) {
        let name = &property.name;
        let (ty, is_set) = match &property.ty.kind {
            TypeKind::Set(member) => (self.named_type(member), true),
            _ => (self.written_type(&property.ty), false),
        };
        if name.text == "id" {
            let error = Diagnostic::error("duplicate-name", name.span, "every entity already has an `id`");
            return self.report(error.help("remove this property, or give it another name"));
        }
        let Some(&first) = self.types[owner.index()].props.get(&*name.text) else {
            self.add_property(owner, &name.text, ty, is_set, Some(property));
            return;
        };
        if self.clashes_with_cells(first, name) || self.clashes_with_calendar(first, name) {
            return;
        }
        let info = &mut self.props[first.index()];
        let built_in = info.ty;
        if let Some(declared) = info.declared.replace(property) {
            info.ty = Ty::Error;
            self.report(duplicate(name, &declared.name));
        } else if ty != Ty::Error && (ty != built_in || is_set) {
            info.ty = Ty::Error;
            let message = format!("the built-in property `{}` holds {}", name.text, self.describe(built_in));
            let error = Diagnostic::error("type-mismatch", property.ty.span, message);
            self.report(error.help("give this property another name"));
        }
    }

    pub(super) fn declare_enum(&mut self, definition: &'a Definition, written: &'a [Name]) -> EnumId {
        let Definition { name, incomplete, .. } = definition;
        let mut values = Map::default();
        for value in written {
            if let Some(first) = values.insert(&*value.text, value) {
                self.report(duplicate(value, first));
            }
        }
        if values.is_empty() && !incomplete {
            let error = Diagnostic::error("empty-enum", name.span, format!("`{}` has no values", name.text));
            self.report(error.help(format!("list them in the braces: `enum {} {{ A, B }}`", name.text)));
        }
        let printed = values.keys().map(|value| value.replace('_', " ")).collect();
        self.schema.enums.push(Enum {
            name: name.text.clone(),
            doc: definition.doc.clone(),
            values: printed,
            ..Enum::default()
        });
        let incomplete = *incomplete || values.is_empty();
        self.enums.push(EnumInfo { name: &name.text, span: name.span, values, incomplete, table: None });
        EnumId(self.enums.len() as u32 - 1)
    }

    pub(super) fn declare_routine(&mut self, definition: &'a Definition, receiver: Option<TypeId>) -> RoutineId {
        let routine = self.reserve_routine();
        let rule = matches!(definition.kind, DefinitionKind::Event(_) | DefinitionKind::Trigger(_)).then(|| {
            let Name { text, span } = definition.name.clone();
            // Attributes and the `when` line fill in the rest.
            let kind = RuleKind::Event { start: false, frequency: None };
            self.rules.push(Rule {
                was: vec![],
                luck: text.clone(),
                name: text,
                doc: definition.doc.clone(),
                span,
                tags: vec![],
                parameters: vec![],
                routine,
                kind,
            });
            RuleId(self.rules.len() as u32 - 1)
        });
        self.signatures.push(Signature { definition, receiver, parameters: vec![], result: Ty::VOID, rule });
        routine
    }

    fn resolve_signature(&mut self, routine: usize) {
        let (DefinitionKind::Event(function) | DefinitionKind::Function(function)) =
            &self.signatures[routine].definition.kind
        else {
            return;
        };
        self.signatures[routine].parameters = self.parameters(&function.parameters);
        if let Some(rule) = self.signatures[routine].rule {
            self.rules[rule.index()].parameters = function.parameters.iter().map(|it| it.name.text.clone()).collect();
        }
        self.signatures[routine].result = function.result.as_ref().map_or(Ty::VOID, |ty| self.written_type(ty));
    }

    pub(super) fn parameters(&mut self, written: &'a [ast::Parameter]) -> Vec<(&'a Name, Ty)> {
        let mut seen = Map::default();
        let resolve = |ast::Parameter { name, ty }: &'a ast::Parameter| {
            if let Some(first) = seen.insert(&*name.text, name) {
                self.report(duplicate(name, first));
            }
            (name, self.written_type(ty))
        };
        written.iter().map(resolve).collect()
    }

    fn written_type(&mut self, ty: &ast::Type) -> Ty {
        match &ty.kind {
            TypeKind::Named(name) => return self.named_type(name),
            TypeKind::Set(_) => self.report(
                Diagnostic::error("set-as-value", ty.span, "only a property can be a set")
                    .help("pass the entity that has the set"),
            ),
            TypeKind::Error => self.broken = true,
        }
        Ty::Error
    }
}
