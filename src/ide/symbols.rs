//! All that a story defines: its definitions, their members and their values.

use serde::Serialize;

use super::{Analysis, touches, vocabulary};
use crate::check::{BASIC_TYPES, BIOME, FEATURE_PROPERTIES, calendared, featured, keyword, mapped};
use crate::diagnostic::Span;
use crate::program::{CELL_PROPERTIES, CLOCK_PROPERTIES, Holds};
use crate::syntax::ast::{self, Definition, DefinitionKind};
use crate::syntax::slice;

/// What a name or a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// An entity type, or a built-in type.
    Type,
    /// A type with one entity.
    Singleton,
    /// An enum.
    Enum,
    /// A value of an enum, or a mode of `@frequency`.
    Value,
    /// A table.
    Table,
    /// An event.
    Event,
    /// A trigger.
    Trigger,
    /// A fate.
    Fate,
    /// A tale.
    Tale,
    /// A function, the story's or built in.
    Function,
    /// A function of a type.
    Method,
    /// A param.
    Param,
    /// A property.
    Property,
    /// A variable.
    Variable,
    /// The `boss` of `{boss=Name}`.
    Binding,
    /// An attribute.
    Attribute,
    /// A modifier in a hole.
    Modifier,
    /// A word of the language.
    Keyword,
    /// A whole definition or statement to fill in.
    Snippet,
}

pub(super) struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// Its name.
    pub span: Span,
    /// All of it, with its attributes.
    pub extent: Span,
    /// For a member or a value, the index of its type.
    pub owner: Option<usize>,
    /// The type of a property, the result of a function, or the value of a param.
    pub ty: Option<Span>,
    /// Each from its name to its type.
    pub parameters: Vec<Span>,
    pub doc: Option<String>,
}

/// A type comes straight before its members. `Biome` comes last, and is at no place.
#[derive(Default)]
pub(super) struct Symbols {
    pub all: Vec<Symbol>,
    /// Indexes into `all`, in written order.
    by_place: Vec<usize>,
    /// The name of the type that has `@map`.
    cells: Option<String>,
    /// Those that are imported from features, and whether any of those is a polygon.
    featured: Vec<(String, bool)>,
    /// The enum with `@calendar`.
    months: Option<String>,
}

impl Symbols {
    pub(super) fn new(story: &ast::Story) -> Symbols {
        let mut symbols = Symbols::default();
        story.definitions.iter().for_each(|definition| symbols.define(definition, None));
        symbols.by_place = (0..symbols.all.len()).collect();
        symbols.by_place.sort_by_key(|&index| symbols.all[index].span);
        symbols.featured = featured(story).map(|(ty, polygons)| (ty.into(), polygons)).collect();
        symbols.months = calendared(story).map(|(months, _)| months.name.text.clone());
        symbols.cells = mapped(story).map(|(cells, _)| cells.name.text.clone());
        if symbols.cells.is_some() {
            symbols.define(&BIOME, None);
        }
        symbols
    }

    fn add(&mut self, name: &ast::Name, kind: Kind, extent: Span, owner: Option<usize>) -> &mut Symbol {
        let (name, span, index) = (name.text.clone(), name.span, self.all.len());
        let extent = extent.to(span);
        self.all.push(Symbol { name, kind, span, extent, owner, ty: None, parameters: vec![], doc: None });
        &mut self.all[index]
    }

    fn define(&mut self, definition: &Definition, owner: Option<usize>) {
        let kind = match keyword(definition) {
            "entity" => Kind::Type,
            "singleton" => Kind::Singleton,
            "enum" => Kind::Enum,
            "table" => Kind::Table,
            "event" => Kind::Event,
            "trigger" => Kind::Trigger,
            "fate" => Kind::Fate,
            "tale" => Kind::Tale,
            "param" => Kind::Param,
            "import" => return,
            _ if owner.is_some() => Kind::Method,
            _ => Kind::Function,
        };
        let this = Some(self.all.len());
        let symbol = self.add(&definition.name, kind, definition.span, owner);
        symbol.doc.clone_from(&definition.doc);
        let spans = |all: &[ast::Parameter]| all.iter().map(|it| it.name.span.to(it.ty.span)).collect();
        match &definition.kind {
            DefinitionKind::Entity(entity) => {
                for property in &entity.properties {
                    let symbol = self.add(&property.name, Kind::Property, property.span, this);
                    (symbol.ty, symbol.doc) = (Some(property.ty.span), property.doc.clone());
                }
                entity.methods.iter().for_each(|method| self.define(method, this));
            }
            DefinitionKind::Enum(values) => values.iter().for_each(|it| _ = self.add(it, Kind::Value, it.span, this)),
            DefinitionKind::Event(function) | DefinitionKind::Function(function) => {
                symbol.parameters = spans(&function.parameters);
                symbol.ty = function.result.as_ref().map(|ty| ty.span);
            }
            DefinitionKind::Table(parameters, _) => symbol.parameters = spans(parameters),
            DefinitionKind::Param(value) => symbol.ty = Some(value.span),
            _ => {}
        }
    }

    /// The one whose name is here.
    pub(super) fn at(&self, span: Span) -> Option<&Symbol> {
        let found = self.by_place.binary_search_by_key(&span, |&index| self.all[index].span).ok()?;
        Some(&self.all[self.by_place[found]])
    }

    pub(super) fn of_kinds<'a>(&'a self, kinds: &'a [Kind]) -> impl Iterator<Item = &'a Symbol> {
        self.all.iter().filter(|symbol| kinds.contains(&symbol.kind))
    }

    /// The properties and methods, or the values, of the type with this name.
    pub(super) fn members<'a>(&'a self, ty: &str) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        let is_type = |it: &Symbol| matches!(it.kind, Kind::Type | Kind::Singleton | Kind::Enum) && it.name == ty;
        let first = self.all.iter().position(is_type).map_or(self.all.len(), |index| index + 1);
        self.all[first..].iter().take_while(|symbol| symbol.owner.is_some())
    }

    /// The properties that a type has without declaring them, each with its type and a line on it.
    pub(super) fn builtin_properties(&self, ty: &str) -> Vec<(&'static str, String, &'static str)> {
        let of_cell = |(name, holds, doc): (&'static str, Holds, &'static str)| match holds {
            Holds::Plain(plain) => Some((name, BASIC_TYPES.iter().find(|basic| basic.1 == plain)?.0.into(), doc)),
            Holds::Cell => Some((name, ty.into(), doc)),
            Holds::Cells => Some((name, format!("[{ty}]"), doc)),
            Holds::Biome => Some((name, BIOME.name.text.clone(), doc)),
        };
        let of_cells = CELL_PROPERTIES.into_iter().filter(|_| self.cells.as_deref() == Some(ty)).filter_map(of_cell);
        let of_feature = |(name, is_set, doc): (&'static str, bool, &'static str)| {
            let is_brought = self.featured.iter().any(|(known, polygons)| known == ty && (*polygons || !is_set));
            is_brought.then(|| (name, if is_set { format!("[{ty}]") } else { "float".into() }, doc))
        };
        let months = self.months.iter().filter(|_| ty == "Time");
        let of_clock = months.flat_map(|months| {
            CLOCK_PROPERTIES
                .map(|(name, doc)| (name, if name == "month" { months.clone() } else { "number".into() }, doc))
        });
        of_cells
            .chain(of_clock)
            .chain(FEATURE_PROPERTIES.into_iter().filter_map(of_feature))
            .chain(vocabulary::builtin_properties(ty).iter().map(|&(name, ty, doc)| (name, ty.into(), doc)))
            .collect()
    }

    /// Its first line, much as the story has it: `function Person.age(): number`.
    pub(super) fn heading(&self, symbol: &Symbol, text: &str) -> String {
        let word = match symbol.kind {
            Kind::Type => "entity ",
            Kind::Singleton => "singleton ",
            Kind::Enum => "enum ",
            Kind::Table => "table ",
            Kind::Event => "event ",
            Kind::Trigger => "trigger ",
            Kind::Function | Kind::Method => "function ",
            Kind::Fate => "fate ",
            Kind::Tale => "tale ",
            Kind::Param => "param ",
            Kind::Property => "prop ",
            _ => "",
        };
        let owner = symbol.owner.map_or(String::new(), |owner| format!("{}.", self.all[owner].name));
        let mut heading = format!("{word}{owner}{}", symbol.name);
        if matches!(symbol.kind, Kind::Event | Kind::Function | Kind::Method) || !symbol.parameters.is_empty() {
            let parameters: Vec<_> = symbol.parameters.iter().map(|&span| slice(text, span)).collect();
            heading.extend(["(", &parameters.join(", "), ")"]);
        }
        if let Some(ty) = symbol.ty {
            heading.extend([if symbol.kind == Kind::Param { " = " } else { ": " }, slice(text, ty)]);
        }
        heading
    }
}

/// A definition, or a member or a value of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Item {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// A property's type, a function's result or a param's value.
    pub detail: Option<String>,
    /// Where its name is.
    pub span: Span,
    /// All of it, with its attributes.
    pub extent: Span,
    /// Its members or values.
    pub children: Vec<Item>,
}

impl Analysis {
    /// The definitions of the file that holds an offset, in written order.
    pub fn outline(&self, offset: u32) -> Vec<Item> {
        let (file, mut items) = (self.source.file_span(offset), Vec::<Item>::new());
        let written = self.symbols.by_place.iter().map(|&index| &self.symbols.all[index]);
        for symbol in written.filter(|symbol| touches(file, symbol.span.start)) {
            let Symbol { ref name, kind, span, extent, .. } = *symbol;
            let detail = symbol.ty.map(|ty| self.text(ty).to_owned());
            let item = Item { name: name.clone(), kind, detail, span, extent, children: vec![] };
            match items.last_mut().filter(|_| symbol.owner.is_some()) {
                Some(owner) => owner.children.push(item),
                None => items.push(item),
            }
        }
        items
    }
}
