//! Calls, queries and draws that are checked once, and then given values.

use std::sync::Arc;

use super::World;
use super::arguments::Signature;
use crate::check::HostDraw;
use crate::diagnostic::LoadError;
use crate::handles::{Entity, Value, ValueType};
use crate::history::{Answer, History};
use crate::program::{Probe, RuleId};
use crate::run::{Halt, Host, Loose};
use crate::save::Variable;
use crate::story::{Query, Story};

/// An event that is ready for [`World::call_with`], in any world of its story.
///
/// ```
/// use moirai::{LoadOptions, Source, Story, Value, World, WorldOptions};
///
/// let text = "entity Town { prop size: number }
///     event found($name: string, $size: number) { create Town $t: $name { size := $size } }";
/// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
/// let (found, size) = (story.prepare_call("found")?, story.prepare_query("$t.size", &[("t", "Town")])?);
/// let mut world = World::new(&story, 42, WorldOptions::default());
/// let called = world.call_with(&found, &[Value::Text("Tom's Ford"), Value::Number(40)], &mut ())?;
/// let town = Value::Entity(called.created[0].clone());
/// assert_eq!(world.ask_with(&size, &[town], &mut ())?.value(), Value::Number(40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PreparedCall {
    signature: Signature,
    rule: RuleId,
}

/// A query with variables that is ready for [`History::ask_with`], in any world of its story.
#[derive(Clone)]
pub struct PreparedQuery {
    signature: Signature,
    query: Query,
}

/// A table with variables that is ready for [`World::draw_with`], in any world of its story.
#[derive(Clone)]
pub struct PreparedDraw {
    signature: Signature,
    table: String,
    probe: Arc<Probe>,
}

/// What a call or an edit did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Called {
    /// False if the event stopped, at a `pick` with no match and no `else` or at a write through `null`. What it did
    /// before that stands.
    pub completed: bool,
    /// What it created, with all that it set off: by type, and oldest first within one.
    pub created: Vec<Entity>,
}

macro_rules! parameters {
    ($($prepared:ty),*) => {$(
        impl $prepared {
            /// The name, without `$`, and the type of each value that it takes.
            pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, ValueType<'_>)> {
                self.signature.parameters()
            }
        }
    )*};
}
parameters!(PreparedCall, PreparedQuery, PreparedDraw);

fn owned(variables: &[(&str, &str)]) -> Vec<(String, String)> {
    variables.iter().map(|&(name, ty)| (name.trim_start_matches('$').into(), ty.into())).collect()
}

fn signature(story: &Story, title: String, variables: Vec<(String, String)>, probe: &Probe) -> Signature {
    let parameters = variables.into_iter().map(|(name, _)| name).zip(probe.routine.locals.iter().copied()).collect();
    Signature { story: story.clone(), title, parameters }
}

impl Story {
    /// Prepares calls of an event.
    ///
    /// # Errors
    ///
    /// If the story has no such event.
    pub fn prepare_call(&self, event: &str) -> Result<PreparedCall, Box<LoadError>> {
        let (rule, names) = self.check_event(event)?;
        let routine = &self.0.program.routines[self.0.program.rules[rule.index()].routine.index()];
        let parameters = names.into_iter().zip(routine.locals.iter().copied()).collect();
        Ok(PreparedCall { signature: Signature { story: self.clone(), title: format!("`{event}`"), parameters }, rule })
    }

    /// Prepares a query. Each variable is a name and a type, as a story writes them: `("home", "Town")`.
    ///
    /// # Errors
    ///
    /// Gives all that is wrong with it.
    pub fn prepare_query(&self, text: &str, variables: &[(&str, &str)]) -> Result<PreparedQuery, Box<LoadError>> {
        let variables = owned(variables);
        let query = self.query_with(text, &variables)?;
        Ok(PreparedQuery { signature: signature(self, "the query".into(), variables, &query.probe), query })
    }

    /// Prepares draws from a table. The variables are for its parameters, guards and holes, and as for
    /// [`prepare_query`](Story::prepare_query).
    ///
    /// # Errors
    ///
    /// If the story has no such table or type, or the table needs other variables.
    pub fn prepare_draw(&self, table: &str, variables: &[(&str, &str)]) -> Result<PreparedDraw, Box<LoadError>> {
        let variables = owned(variables);
        let probe = self.check_draw(HostDraw { table, variables: &variables })?;
        Ok(PreparedDraw {
            signature: signature(self, format!("`{table}`"), variables, &probe),
            table: table.into(),
            probe,
        })
    }
}

impl History {
    /// Answers a prepared query, and changes nothing that the world holds or will do. The values are as for
    /// [`World::call_with`].
    ///
    /// # Errors
    ///
    /// Gives the value that does not fit, or the query's fault, after which the world can still run.
    pub fn ask_with(
        &mut self,
        PreparedQuery { signature, query }: &PreparedQuery,
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<Answer, Box<LoadError>> {
        let answer = signature.bind(self, values).map_err(Halt::Fault).and_then(|arguments| {
            let given = self.identify(&query.probe)?;
            self.answer_with(query, (&given, &arguments), host)
        });
        answer.map_err(|halt| query.story.failure(halt))
    }
}

impl World {
    /// Runs a prepared event now, just as [`call`](World::call) would. Text stays text, whatever it holds, but that it may
    /// name the value of an enum. A number serves for a float or a percentage.
    ///
    /// # Errors
    ///
    /// Gives the value that does not fit, which changes nothing, or else as `call`.
    pub fn call_with(
        &mut self,
        PreparedCall { signature, rule }: &PreparedCall,
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<Called, Box<LoadError>> {
        self.refuse_if_paused("take a call").map_err(|error| self.story.failure(Halt::Fault(error)))?;
        let arguments = self.bind(signature, values, host)?;
        let mut text = String::with_capacity(64);
        text.extend([&self.story.0.program.rules[rule.index()].name, "("]);
        signature.write(&arguments, &mut text);
        text.push(')');
        self.called(|world| world.fire(&text, *rule, &arguments, host)).map_err(|halt| self.story.failure(halt))
    }

    /// Makes a prepared draw, just as [`draw`](World::draw) would. The values are as for [`call_with`](World::call_with).
    ///
    /// # Errors
    ///
    /// Gives the value that does not fit, or the draw's fault, after which the world can still run.
    pub fn draw_with(
        &mut self,
        PreparedDraw { signature, table, probe }: &PreparedDraw,
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<String, Box<LoadError>> {
        let arguments = self.bind(signature, values, host)?;
        let with = || {
            let variables = signature.parameters.iter().zip(&arguments);
            variables
                .map(|((name, ty), value)| (name.clone(), Variable::typed(&signature.story.0, *ty, value)))
                .collect()
        };
        let number = self.journal.draws.get(table).copied().unwrap_or(0);
        self.draw_checked((table, number), Some((probe, &arguments)), with, host)
    }

    /// The start runs first, if it has not yet.
    fn bind(
        &mut self,
        signature: &Signature,
        values: &[Value],
        host: &mut dyn Host,
    ) -> Result<Vec<Loose>, Box<LoadError>> {
        let bound = self.start_up(host).and_then(|()| signature.bind(self, values).map_err(Halt::Fault));
        bound.map_err(|halt| self.story.failure(halt))
    }
}
