//! `@map`, `@place`, `@territory` and `@roads`.

use std::sync::LazyLock;

use super::Checker;
use super::constants::bare_name;
use super::index::Meaning;
use super::types::{Ty, constant_value, statement};
use crate::diagnostic::{Diagnostic, Span};
use crate::land::{Biome, CELLS, Form};
use crate::program::{CELL_PROPERTIES, ExprKind, Holds, MAP_RULE, MapSpec, PropId, RoutineId, RuleKind, Type, TypeId};
use crate::syntax::ast::{self, Definition, DefinitionKind, ExprKind as Ast, Name};

fn built_in(name: &str, doc: &str, kind: DefinitionKind) -> Definition {
    let name = Name { text: name.into(), span: Span::NOWHERE };
    Definition { doc: Some(doc.into()), attributes: vec![], name, kind, incomplete: false, span: Span::NOWHERE }
}

pub(super) fn built_in_event(name: &str, doc: &str) -> Definition {
    let body = ast::Block { statements: vec![], span: Span::NOWHERE };
    built_in(name, doc, DefinitionKind::Event(ast::Function { parameters: vec![], result: None, body }))
}

/// The enum that `@map` brings.
pub(crate) static BIOME: LazyLock<Definition> = LazyLock::new(|| {
    let values = Biome::ALL.map(|(name, _)| Name { text: name.into(), span: Span::NOWHERE });
    built_in("Biome", "What grows on a cell of the map.", DefinitionKind::Enum(values.into()))
});

/// The event that makes the cells. No story can name it.
static MAKING: LazyLock<Definition> = LazyLock::new(|| built_in_event(MAP_RULE, "Makes the land."));

/// The first type with `@map`, and that attribute.
pub(crate) fn mapped(story: &ast::Story) -> Option<(&Definition, &ast::Attribute)> {
    let types = story.definitions.iter().filter(|it| matches!(it.kind, DefinitionKind::Entity(_)));
    types.into_iter().find_map(|it| Some((it, it.attributes.iter().find(|it| it.name.text == "map")?)))
}

fn clash(name: &Name, map: Span, what: &str) -> Diagnostic {
    Diagnostic::error("duplicate-name", name.span, format!("`@map` already brings {what} `{}`", name.text))
        .related(map, "it comes with this")
        .help("remove yours to use the map's, or give yours another name")
}

/// The event that makes the land is the first rule and the first routine, so that it runs before any other.
const FIRST: RoutineId = RoutineId(0);

impl<'a> Checker<'a> {
    /// Comes before all the story's own definitions.
    pub(super) fn declare_map(&mut self, story: &'a ast::Story) {
        if let Some((_, map)) = mapped(story) {
            self.declare_routine(&MAKING, None);
            let rule = &mut self.rules[FIRST.index()];
            (rule.span, rule.kind) = (map.span, RuleKind::Event { start: true, frequency: None });
        }
    }

    /// Brings `Biome` and the cells' properties. It comes after the story's types, and before their properties.
    pub(super) fn declare_cells(
        &mut self,
        story: &'a ast::Story,
        entities: &[(TypeId, &'a Definition, &'a ast::Entity)],
    ) {
        let Some((definition, map)) = mapped(story) else { return };
        let Some(&(ty, ..)) = entities.iter().find(|it| std::ptr::eq(it.1, definition)) else { return };
        let DefinitionKind::Enum(values) = &BIOME.kind else { unreachable!("it is an enum") };
        let biome = Type::Enum(self.declare_enum(&BIOME, values));
        let own = self.names.types.get(&BIOME.name.text).map(|symbol| symbol.definition);
        self.names.types.define(&BIOME, Some(biome));
        self.diagnostics.extend(own.map(|own| clash(&own.name, map.span, "the enum")));
        self.names.types.find(&definition.name.text);
        let props = CELL_PROPERTIES.map(|(name, holds, _)| {
            let held = match holds {
                Holds::Plain(plain) => plain,
                Holds::Cell | Holds::Cells => Type::Entity(ty),
                Holds::Biome => biome,
            };
            self.add_property(ty, name, Ty::Is(held), matches!(holds, Holds::Cells), None)
        });
        self.schema.map = Some(MapSpec { ty, cells: *CELLS.start(), form: Form::Continent, props });
    }

    /// Reports a property of the story's own that is one of the cells'.
    pub(super) fn clashes_with_cells(&mut self, prop: PropId, name: &Name) -> bool {
        let clashes = self.schema.map.is_some_and(|map| map.props.contains(&prop));
        if clashes {
            self.props[prop.index()].ty = Ty::Error;
            self.report(clash(name, self.rules[FIRST.index()].span, "the property"));
        }
        clashes
    }

    pub(super) fn map(&mut self, attribute: &'a ast::Attribute, ty: TypeId) {
        let refusal = |span, message: &str| Diagnostic::error("bad-attribute", span, message);
        let Some(mut map) = self.schema.map.filter(|map| map.ty == ty) else {
            let error = refusal(attribute.span, "a story can have only one `@map`");
            let error = error.related(self.rules[FIRST.index()].span, "it has this one");
            self.types[ty.index()].incomplete = true;
            return self
                .report(error.help("to put this type on that map, give it a cell and name that in `@place(…)`"));
        };
        if self.schema.types[ty.index()].singleton {
            let error = refusal(attribute.span, "a singleton cannot hold the cells of a map");
            self.report(error.help("put `@map` before an `entity` of its own, such as `entity Land {}`"));
        }
        let count = self.constant_for(&attribute.arguments[0], "the number of cells", Ty::NUMBER);
        let cells = constant_value(&count.expr).filter(|_| count.ty == Ty::NUMBER).map(|cells| cells as usize);
        match cells.filter(|cells| CELLS.contains(cells)) {
            Some(cells) => map.cells = cells,
            None if count.ty == Ty::Error => {}
            None => {
                let message = format!("a map has a whole number of cells, from {} to {}", CELLS.start(), CELLS.end());
                self.report(refusal(attribute.arguments[0].span, &message).help("`@map(4000)` suits most stories"));
            }
        }
        let mut title = format!("{MAP_RULE}({}", map.cells);
        if let Some(written) = attribute.arguments.get(1) {
            let name = bare_name(written).map_or("", |name| &name.text);
            self.index(written.span, |_| Some(Meaning::BuiltinValue).filter(|_| !name.is_empty()));
            match Form::ALL.iter().find(|form| form.0 == name) {
                Some(&(_, form)) => map.form = form,
                None if matches!(written.kind, Ast::Error) => self.broken = true,
                None => {
                    let help = self.speller.suggest("", name, Form::ALL.map(|form| form.0));
                    let error = refusal(written.span, "a map is a `Continent`, `Islands` or `Inland`");
                    self.report(error.help(help.unwrap_or_else(|| "write one of those words, without quotes".into())));
                }
            }
            title.extend((map.form != Form::Continent).then_some([", ", name]).into_iter().flatten());
        }
        // Another map is another rule, so that a saved world can never be taken for one with other cells.
        let rule = &mut self.rules[FIRST.index()];
        rule.name = title + ")";
        rule.luck.clone_from(&rule.name);
        self.schema.map = Some(map);
    }

    /// Comes after the routines are checked, which leaves that of the land empty.
    pub(super) fn finish_map(&mut self) {
        let Some(map) = self.schema.map else { return };
        self.routines[FIRST.index()].body = statement(ExprKind::MakeLand, self.rules[FIRST.index()].span);
        for (prop, (.., doc)) in map.props.into_iter().zip(CELL_PROPERTIES) {
            self.schema.props[prop.index()].doc = Some(doc.into());
        }
    }

    /// `@place`, `@territory` or `@roads`.
    pub(super) fn map_role(&mut self, attribute: &'a ast::Attribute, ty: TypeId) {
        let (role, argument) = (&*attribute.name.text, &attribute.arguments[0]);
        let name = self.name_argument(argument, &format!("`@{role}`"), "a property");
        let prop = name.and_then(|name| self.property(ty, name)).filter(|it| self.props[it.index()].ty != Ty::Error);
        let Some(prop) = prop else { return self.types[ty.index()].unsure_of_place = true };
        let (declared, own) = (&self.schema.props[prop.index()], self.type_name(ty));
        let refers = matches!(declared.ty, Type::Entity(_));
        let (fits, needs, example) = match role {
            "place" => (refers && !declared.is_set, "one entity", "prop site: Land".into()),
            "roads" => (refers && declared.is_set, "a set of entities", format!("prop roads: [{own}]")),
            _ => (!declared.is_set, "one value", "prop owner: Realm".into()),
        };
        if !fits {
            let held = self.describe(if declared.is_set { Ty::Set(prop) } else { self.props[prop.index()].ty });
            let message = format!("`@{role}` needs a property that holds {needs}, but this holds {held}");
            let error = Diagnostic::error("type-mismatch", argument.span, message);
            self.types[ty.index()].unsure_of_place = true;
            return self.report(error.help(format!("name one such as `{example}`")));
        }
        let roles = &mut self.schema.types[ty.index()].roles;
        *match role {
            "place" => &mut roles.place,
            "roads" => &mut roles.roads,
            _ => &mut roles.territory,
        } = Some(prop);
    }

    /// What `@territory` and `@roads` draw must be somewhere, which is known only once every type has its `@place`.
    pub(super) fn check_places(&mut self) {
        for (ty, definition, _) in self.entities.clone() {
            for attribute in &definition.attributes {
                let roles = self.schema.types[ty.index()].roles;
                let ends = match (&*attribute.name.text, roles.roads.map(|set| self.schema.props[set.index()].ty)) {
                    ("territory", _) if roles.territory.is_some() => vec![ty],
                    ("roads", Some(Type::Entity(other))) => vec![ty, other],
                    _ => vec![],
                };
                let needs = format!("`@{}`", attribute.name.text);
                _ = ends.into_iter().all(|end| self.way_to_axes(end, &needs, attribute.span).is_some());
            }
        }
    }
}
