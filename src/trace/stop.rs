//! A run that stands still in the middle of a firing, and what can be seen of it.

use super::debugger::Reason;
use super::stack::{Frame, Held};
use crate::diagnostic::{LoadError, Span};
use crate::history::History;
use crate::maps::Map;
use crate::program::{Gives, PropId, Type, TypeId};
use crate::run::{Loose, Machine, Scene, Seen};
use crate::story::{Query, Story};
use crate::world::table::Row;
use std::ops::Range;

/// A run that has stopped before a statement, or at a fault.
pub struct Stop<'s, 'a> {
    /// Why it has.
    pub reason: Reason,
    pub(super) scene: &'s mut Scene<'a>,
    pub(super) frames: Vec<Frame>,
    pub(super) asker: &'s mut Asker,
}

/// A function or a firing that led to a stop.
#[non_exhaustive]
pub struct StackFrame<'a> {
    /// As `age`, `event births` or `trigger mourning`.
    pub name: &'a str,
    /// Where it stands. For one that has ended, that is where it set off the trigger.
    pub span: Span,
    /// A trigger runs after its cause has ended. Of that, only the arguments are still known.
    pub has_ended: bool,
}

/// A variable, a property, a member or an answer.
#[non_exhaustive]
pub struct Item {
    /// What it is called.
    pub name: String,
    /// As a trace shows it.
    pub value: String,
    /// The name of its type.
    pub type_name: String,
    /// What [`Stop::unfold`] can open, if it has parts.
    pub parts: Option<Folded>,
}

/// An entity, or a list. It is good until the run goes on.
#[derive(Clone)]
pub struct Folded(Parts);

#[derive(Clone)]
enum Parts {
    Entity(TypeId, Row),
    List(Type, Vec<u64>),
    /// That many, from the first.
    All(TypeId, Row),
}

impl Folded {
    /// How many it holds, if it is a list.
    pub fn count(&self) -> Option<usize> {
        match &self.0 {
            Parts::Entity(..) => None,
            Parts::List(_, items) => Some(items.len()),
            Parts::All(_, count) => Some(*count as usize),
        }
    }
}

/// Answers queries about a world whose own machine is busy.
pub(super) struct Asker {
    story: Story,
    /// It has the world only while it answers.
    spare: History,
    year: i64,
    known: Map<(String, Vec<(String, String)>), Query>,
}

impl Asker {
    pub(super) fn new(story: &Story) -> Asker {
        let spare = History::new(story, Machine::new(&story.0, 0, false, None));
        Asker { story: story.clone(), spare, year: 0, known: Map::default() }
    }

    pub(super) fn ask(
        &mut self,
        scene: &mut Scene,
        frame: Option<&Frame>,
        text: &str,
    ) -> Result<(Query, Seen), Box<LoadError>> {
        let mut variables: Vec<Held> = frame.map_or(vec![], |frame| frame.variables.clone());
        if frame.is_some_and(|frame| frame.is_trigger) && variables.iter().all(|it| it.0 != "$new") {
            variables.extend(variables.first().cloned().map(|(_, ty, value)| ("$new".into(), ty, value)));
        }
        // To a query, each old value is a variable of its own.
        let text = if variables.iter().any(|it| it.0.starts_with("$old.")) {
            text.replace("$old.", "$old_")
        } else {
            text.into()
        };
        let schema = &self.story.0.program.schema;
        let declared =
            variables.iter().map(|(name, ty, _)| (name[1..].replace('.', "_"), schema.type_name(*ty).into()));
        let key = (text, declared.collect::<Vec<_>>());
        let query = match self.known.get(&key) {
            Some(query) => query.clone(),
            None => self
                .story
                .query_with(&key.0, &key.1)
                .inspect(|query| _ = self.known.insert(key.clone(), query.clone()))?,
        };
        let (spare, year) = (&mut self.spare, scene.machine.year());
        if std::mem::replace(&mut self.year, year) != year {
            spare.machine.forget_probes();
        }
        scene.machine.exchange_world(&mut spare.machine);
        spare.index = Default::default();
        let arguments = Vec::from_iter(variables.into_iter().map(|(.., value)| value));
        let seen = spare
            .identify(&query.probe)
            .and_then(|given| spare.machine.look_with(&self.story.0, &query.probe, (&given, &arguments), &mut ()));
        scene.machine.exchange_world(&mut spare.machine);
        if scene.machine.store.has_checkpoint() {
            spare.machine.forget_probes();
        }
        seen.map_err(|halt| query.story.failure(halt)).map(|seen| (query, seen))
    }
}

impl Stop<'_, '_> {
    /// The year on the story's clock.
    pub fn year(&self) -> i64 {
        self.scene.machine.year()
    }

    /// The stack, from the innermost out, through calls and triggers.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = StackFrame<'_>> {
        self.frames.iter().map(|it| StackFrame { name: &it.name, span: it.span, has_ended: it.has_ended })
    }

    /// The variables of a frame, the oldest first.
    pub fn variables(&self, frame: usize) -> Vec<Item> {
        let variables = self.frames.get(frame).into_iter().flat_map(|frame| &frame.variables);
        variables.map(|(name, ty, value)| self.loose(name.clone(), *ty, value)).collect()
    }

    /// Each singleton, and the entities of each other type.
    pub fn world(&self) -> Vec<Item> {
        let types = (0..).map(TypeId).zip(&self.scene.story.program.schema.types);
        let item = |(ty, declared): (TypeId, &crate::program::EntityType)| match declared.singleton {
            true => self.item(format!("#{}", declared.name), Type::Entity(ty), 1),
            false => {
                let all = Parts::All(ty, self.scene.machine.store.tables[ty.index()].count());
                self.list(declared.name.clone(), Type::Entity(ty), all)
            }
        };
        types.map(item).collect()
    }

    /// The properties of an entity, or a part of a list.
    pub fn unfold(&self, folded: &Folded, part: Range<usize>) -> Vec<Item> {
        let places = part.start..part.end.min(folded.count().unwrap_or(0));
        match &folded.0 {
            Parts::List(ty, items) => places.map(|at| self.item((at + 1).to_string(), *ty, items[at])).collect(),
            Parts::All(ty, _) => {
                places.map(|at| self.item((at + 1).to_string(), Type::Entity(*ty), at as u64 + 1)).collect()
            }
            &Parts::Entity(ty, row) => {
                let props = &self.scene.story.program.schema.types[ty.index()].props;
                props.iter().map(|&prop| self.property(prop, row)).collect()
            }
        }
    }

    /// The value of an expression or an `each`, as a query gives it, with the variables of a frame. It changes nothing.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with it, or its fault.
    pub fn evaluate(&mut self, frame: usize, text: &str) -> Result<Item, Box<LoadError>> {
        let (query, seen) = self.asker.ask(self.scene, self.frames.get(frame), text)?;
        let (name, ty) = (text.to_owned(), query.ty());
        Ok(match (seen, query.probe.gives) {
            (Seen::Matches(rows), _) => self.list(name, ty, Parts::List(ty, rows.into_iter().map(u64::from).collect())),
            (Seen::Value(Loose::Bits(row)), Gives::Members(prop)) => Item { name, ..self.property(prop, row as Row) },
            (Seen::Value(value), _) => self.loose(name, ty, &value),
        })
    }

    fn property(&self, prop: PropId, row: Row) -> Item {
        let (story, store) = (self.scene.story, &self.scene.machine.store);
        let declared = &story.program.schema.props[prop.index()];
        let (name, ty) = (declared.name.clone(), declared.ty);
        match declared.is_set {
            true => self.list(name, ty, Parts::List(ty, store.sets(prop).members(row).collect())),
            false => self.item(name, ty, store.get(row, story.blueprint.layout.column(prop))),
        }
    }

    fn list(&self, name: String, ty: Type, parts: Parts) -> Item {
        let (parts, type_name) = (Folded(parts), format!("[{}]", self.scene.story.program.schema.type_name(ty)));
        let value = format!("{} in all", parts.count().unwrap_or(0));
        Item { name, value, type_name, parts: Some(parts).filter(|parts| parts.count() > Some(0)) }
    }

    fn loose(&self, name: String, ty: Type, value: &Loose) -> Item {
        match value {
            Loose::Bits(bits) => self.item(name, ty, *bits),
            Loose::Text(text) => Item { value: format!("'{text}'"), ..self.item(name, ty, 0) },
        }
    }

    fn item(&self, name: String, ty: Type, value: u64) -> Item {
        let parts = if let (Type::Entity(ty), 1..) = (ty, value) {
            Some(Folded(Parts::Entity(ty, value as Row)))
        } else {
            None
        };
        let type_name = self.scene.story.program.schema.type_name(ty).into();
        Item { name, value: self.scene.show(ty, value), type_name, parts }
    }
}
