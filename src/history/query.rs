//! Questions to a world, in the story's own language.

use std::fmt;
use std::sync::Arc;

use super::entity::value_of;
use super::{Entity, Value, World};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Gives, Local, ProbeId, Reference, Type};
use crate::run::{Halt, Host, Loose, Seen};
use crate::story::{LoadError, Story};
use crate::syntax::ast::{Identity, RequestKind};
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

/// The most bearers of an ambiguous name that its error lists.
const LISTED: usize = 20;

/// The code of the fault for an entity that does not exist, or not yet.
pub(super) const NO_ENTITY: &str = "no-entity";

/// An expression, or an `each` with no block, checked and compiled. It can only read.
///
/// ```
/// use moirai::{LoadOptions, Source, Story, Value, World, WorldOptions};
///
/// let text = "entity Town {}\n@frequency(2, EveryXYear, 1)\nevent founding { create Town $t }";
/// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
/// let towns = story.query("count Town $t")?;
/// let mut world = World::new(towns.story(), 42, WorldOptions::default());
/// world.run(3, &mut ())?;
/// assert_eq!(world.ask(&towns, &mut ())?.value(), Value::Number(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) story: Story,
    pub(super) probe: ProbeId,
}

impl Story {
    /// Prepares one query.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with it.
    pub fn query(&self, text: &str) -> Result<Query, Box<LoadError>> {
        Ok(self.queries(&[("<query>", text)])?.1.remove(0))
    }

    /// Prepares queries, each a name for its errors and its text, and gives the [story](Query::story) that they share.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with them.
    pub fn queries(&self, texts: &[(&str, &str)]) -> Result<(Story, Vec<Query>), Box<LoadError>> {
        let story = self.with_requests(texts.iter().map(|&(name, text)| (RequestKind::Query, name, text)))?;
        let probes = &story.0.program.asked.queries[self.0.program.asked.queries.len()..];
        let queries = probes.iter().map(|&probe| Query { story: story.clone(), probe }).collect();
        Ok((story, queries))
    }
}

impl Query {
    /// The story with this query in it. Its worlds have the same histories as the first story's, and answer without
    /// being copied. A fault of the query points into its source.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// For an `each`, the name of the type that it lists.
    pub fn listed_type(&self) -> Option<&str> {
        let Gives::Matches(ty) = self.gives() else { return None };
        Some(&self.story.0.type_names[ty.index()])
    }

    /// Whether its answer is a `number`, a `float` or a `percentage`.
    pub fn is_numeric(&self) -> bool {
        self.gives() == Gives::Value && matches!(self.ty(), Type::Number | Type::Float | Type::Percentage)
    }

    /// Whether its answer is one value: not a list or a set.
    pub fn is_single(&self) -> bool {
        self.gives() == Gives::Value
    }

    pub(super) fn is_in(&self, story: &Story) -> bool {
        Arc::ptr_eq(&self.story.0, &story.0)
    }

    fn gives(&self) -> Gives {
        self.story.0.program.asked.probes[self.probe].gives
    }

    /// The type of the value, or of each member or match.
    fn ty(&self) -> Type {
        let program = &self.story.0.program;
        match self.gives() {
            Gives::Value => program.routines[program.asked.probes[self.probe].routine.index()].result,
            Gives::Members(prop) => program.schema.props[prop.index()].ty,
            Gives::Matches(ty) => Type::Entity(ty),
        }
    }
}

/// What a query found. [`World::print`] gives its value as text.
#[derive(Clone)]
pub struct Answer {
    query: Query,
    /// The value, the members or the matches.
    items: Vec<u64>,
    texts: Texts,
}

impl Answer {
    /// The query that it answers.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The value. That of an `each` is the set of its matches.
    pub fn value(&self) -> Value<'_> {
        let value = |&bits: &u64| value_of(&self.query.story.0, &self.texts, self.query.ty(), bits);
        if self.query.is_single() { value(&self.items[0]) } else { Value::Set(self.items.iter().map(value).collect()) }
    }

    /// The entities in it, without making them all at once: for an `each`, its matches, oldest first.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.items.iter().filter_map(|&bits| match self.query.ty() {
            Type::Entity(ty) if bits != 0 => Some(Entity::new(&self.query.story.0, ty, bits as Row)),
            _ => None,
        })
    }

    /// Whether it holds as a condition: all but `false`, 0, `null` and an empty list do.
    pub fn holds(&self) -> bool {
        if self.query.is_single() { self.items[0] != 0 } else { !self.items.is_empty() }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Answer").field(&self.value()).finish()
    }
}

pub(super) fn foreign() -> Halt {
    Halt::Fault(Diagnostic::error("bad-query", Span::NOWHERE, "this query was prepared for another story").into())
}

/// The entities that a probe names, each with its local.
pub(super) type Given = Vec<(Local, Row)>;

impl World {
    /// Answers a query that is asked once. It costs a load of the story and a copy of the entities.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the query, or its fault.
    pub fn query(&self, text: &str) -> Result<Answer, Box<LoadError>> {
        let query = self.story.query(text)?;
        self.ask_copy(&query, &mut ()).map_err(|halt| query.story.failure(halt))
    }

    /// Answers a query, and changes nothing that the world holds or will do. It works on a copy of the entities, unless
    /// the world was made from [the query's own story](Query::story).
    ///
    /// # Errors
    ///
    /// Gives the query's fault, after which the world can still run.
    pub fn ask(&mut self, query: &Query, host: &mut dyn Host) -> Result<Answer, Halt> {
        if !query.is_in(&self.story) {
            return self.ask_copy(query, host);
        }
        let given = self.identify(&query.story, query.probe)?;
        self.answer(query, &given, host)
    }

    fn ask_copy(&self, query: &Query, host: &mut dyn Host) -> Result<Answer, Halt> {
        let given = self.identify(&query.story, query.probe)?;
        self.copy_of(&query.story, &self.props_read(&query.story, &[query.probe])).answer(query, &given, host)
    }

    pub(super) fn look(&mut self, probe: ProbeId, given: &[(Local, Row)], host: &mut dyn Host) -> Result<Seen, Halt> {
        self.looker.look((&self.story.0, &mut self.machine), probe, given, host)
    }

    /// The world is of the query's own story.
    pub(super) fn answer(&mut self, query: &Query, given: &Given, host: &mut dyn Host) -> Result<Answer, Halt> {
        let seen = self.look(query.probe, given, host)?;
        let (store, mut texts) = (&self.machine.store, Texts::default());
        let member = |bits: u64| match query.ty() {
            Type::Text => texts.intern(store.texts.get(bits as TextId)).into(),
            _ => bits,
        };
        let items = match (seen, query.gives()) {
            (Seen::Matches(rows), _) => rows.into_iter().map(u64::from).collect(),
            (Seen::Value(Loose::Text(text)), _) => vec![texts.intern(&text).into()],
            (Seen::Value(Loose::Bits(row)), Gives::Members(prop)) => {
                store.sets(prop).members(row as Row).map(member).collect()
            }
            (Seen::Value(Loose::Bits(bits)), _) => vec![bits],
        };
        Ok(Answer { query: query.clone(), items, texts })
    }

    /// Finds the entities that a probe names.
    pub(super) fn identify(&self, story: &Story, probe: ProbeId) -> Result<Given, Halt> {
        if !Arc::ptr_eq(&self.story.0.written, &story.0.written) {
            return Err(foreign());
        }
        let references = story.0.program.asked.probes[probe].references.iter();
        references.map(|reference| Ok((reference.local, self.row_of(reference).map_err(Halt::Fault)?))).collect()
    }

    fn row_of(&self, reference: &Reference) -> Result<Row, Box<Diagnostic>> {
        let (ty, year) = (&self.story.0.type_names[reference.ty.index()], self.year());
        let missing = |message: String| Diagnostic::error(NO_ENTITY, reference.span, message);
        let count = self.machine.store.tables[reference.ty.index()].count();
        let name = match &reference.identity {
            &Identity::Id(id) if (1..=count.into()).contains(&id) => return Ok(id as Row),
            Identity::Id(id) => {
                let help = if count == 0 { "there is none yet".into() } else { format!("ids run from 1 to {count}") };
                return Err(missing(format!("there is no {ty}:{id} by the year {year}")).help(help).into());
            }
            Identity::Name(name) => name,
        };
        let (fitting, others): (Vec<_>, Vec<_>) =
            self.entities_named(name).into_iter().partition(|it| it.ty == reference.ty);
        Err(Box::new(match &fitting[..] {
            [only] => return Ok(only.row),
            [] => Diagnostic {
                help: others.first().map(|other| format!("{other} has, but it is of another type")),
                ..missing(format!("no {ty} has been called `{name}` by the year {year}"))
            },
            all => {
                let ids: Vec<_> = all.iter().take(LISTED).map(|it| format!("{it} ({})", self.life(it))).collect();
                let more = if all.len() > LISTED { ", …" } else { "" };
                let message = format!("{} entities have been called `{name}` by the year {year}", all.len());
                Diagnostic::error("ambiguous-name", reference.span, message)
                    .help(format!("name one by its id: {}{more}", ids.join(", ")))
            }
        }))
    }
}
