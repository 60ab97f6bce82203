//! Questions to a world, in the story's own language.

use std::fmt;

use super::{Entity, History, Value};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::handles::value_of;
use crate::program::{Gives, Local, Probe, Reference, Type};
use crate::run::{Halt, Host, Loose, Seen};
use crate::story::Query;
use crate::syntax::ast::Identity;
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

/// The most bearers of an ambiguous name that its error lists.
const LISTED: usize = 20;

/// The code of the fault for an entity that does not exist, or not yet.
pub(super) const NO_ENTITY: &str = "no-entity";

/// What a query found. [`History::print`] gives its value as text.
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

/// The entities that a probe names, each with its local.
pub(crate) type Given = Vec<(Local, Row)>;

impl History {
    /// Answers a query that is asked once.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the query, or its fault.
    pub fn query(&mut self, text: &str) -> Result<Answer, Box<LoadError>> {
        let query = self.story.query(text)?;
        self.ask(&query, &mut ()).map_err(|halt| query.story.failure(halt))
    }

    /// Answers a query, and changes nothing that the world holds or will do.
    ///
    /// # Errors
    ///
    /// Gives the query's fault, after which the world can still run.
    pub fn ask(&mut self, query: &Query, host: &mut dyn Host) -> Result<Answer, Halt> {
        let given = self.given(query)?;
        self.answer(query, &given, host)
    }

    pub(super) fn answer(&mut self, query: &Query, given: &Given, host: &mut dyn Host) -> Result<Answer, Halt> {
        self.answer_with(query, (given, &[]), host)
    }

    pub(crate) fn answer_with(
        &mut self,
        query: &Query,
        (given, arguments): (&Given, &[Loose]),
        host: &mut dyn Host,
    ) -> Result<Answer, Halt> {
        let seen = self.machine.look_with(&self.story.0, &query.probe, (given, arguments), host)?;
        let (store, mut texts) = (&self.machine.store, Texts::default());
        let member = |bits: u64| match query.ty() {
            Type::Text => texts.intern(store.texts.get(bits as TextId)).into(),
            _ => bits,
        };
        let items = match (seen, query.probe.gives) {
            (Seen::Matches(rows), _) => rows.into_iter().map(u64::from).collect(),
            (Seen::Value(Loose::Text(text)), _) => vec![texts.intern(&text).into()],
            (Seen::Value(Loose::Bits(row)), Gives::Members(prop)) => {
                store.sets(prop).members(row as Row).map(member).collect()
            }
            (Seen::Value(Loose::Bits(bits)), _) => vec![bits],
        };
        Ok(Answer { query: query.clone(), items, texts })
    }

    /// Finds the entities that a query names, unless it is of another story.
    pub(super) fn given(&self, query: &Query) -> Result<Given, Halt> {
        if !self.story.is(&query.story) {
            let error = Diagnostic::error("bad-query", Span::NOWHERE, "this query was prepared for another story");
            return Err(Halt::Fault(error.into()));
        }
        if query.probe.routine.params > 0 {
            let error =
                Diagnostic::error("bad-value", Span::NOWHERE, "this query has variables, and is given no values");
            return Err(Halt::Fault(error.help("ask it with `ask_with`").into()));
        }
        self.identify(&query.probe)
    }

    pub(crate) fn identify(&self, probe: &Probe) -> Result<Given, Halt> {
        let references = probe.references.iter();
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
