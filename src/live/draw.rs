//! Draws from a table in a world that goes on running.

use std::sync::Arc;

use super::{World, draws};
use crate::check::HostDraw;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::maps::Map;
use crate::program::Probe;
use crate::run::{Halt, Host, Loose};
use crate::save::{Deed, Variable};
use crate::words::Rng;

const DRAW: u64 = Rng::label("host draw");

/// The draws that have been checked, by table and by the name and type of each variable.
pub(crate) type Checked = Map<(String, Vec<(String, String)>), Arc<Probe>>;

impl World {
    /// Draws from a table. `with` are variables for its guards and holes, as in [`DrawOptions`](crate::DrawOptions).
    /// The start runs first, if it has not yet.
    ///
    /// A draw moves no luck of the story's. It does use up what it takes from a `@distinct` table, so that a name that
    /// the game is given never comes again in this world.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the draw, or its fault, after which the world can still run.
    pub fn draw(&mut self, table: &str, with: &[(&str, &str)], host: &mut dyn Host) -> Result<String, Box<LoadError>> {
        self.run(0, host).map_err(|halt| self.story.failure(halt))?;
        let variable = |&(name, value): &(&str, &str)| {
            let entity = draws::entity(self, value).map_err(|error| self.story.failure(Halt::Fault(error)))?;
            let value = entity.map_or_else(|| Variable::Text(value.into()), |it| Variable::Entity(it.to_string()));
            Ok((name.trim_start_matches('$').to_owned(), value))
        };
        let with = with.iter().map(variable).collect::<Result<Vec<_>, Box<LoadError>>>()?;
        let number = self.journal.draws.get(table).copied().unwrap_or(0);
        self.draw_number(table, number, &with, host)
    }

    pub(crate) fn draw_number(
        &mut self,
        table: &str,
        number: u64,
        with: &[(String, Variable)],
        host: &mut dyn Host,
    ) -> Result<String, Box<LoadError>> {
        let key = Rng::new(self.journal.seed).fork(DRAW).fork(Rng::label(table)).fork(number);
        let (story, used_up) = (self.story.clone(), self.machine.used_up());
        let grammar = &story.0.program.grammar;
        let text = match grammar.find(table).filter(|&pool| !grammar.has_context(pool)) {
            Some(pool) => self.machine.draw_alone(&story.0, pool, key).map_err(|halt| story.failure(halt))?,
            None => self.draw_in_context(table, key, with, host)?,
        };
        if self.machine.used_up() != used_up {
            let (year, day) = (self.year(), self.machine.day_reached());
            self.journal.deeds.push(Deed::Draw { year, day, table: table.into(), number, with: with.into() });
        }
        self.journal.draws.insert(table.to_owned(), number.wrapping_add(1));
        Ok(text)
    }

    fn draw_in_context(
        &mut self,
        table: &str,
        key: Rng,
        with: &[(String, Variable)],
        host: &mut dyn Host,
    ) -> Result<String, Box<LoadError>> {
        let bind = |(name, value): &(String, Variable)| match value {
            Variable::Text(text) => Ok(((name.clone(), "string".to_owned()), Loose::Text(text.clone()))),
            Variable::Entity(id) => match self.entity(id) {
                Some(it) => Ok(((name.clone(), it.type_name().to_owned()), Loose::Bits(it.id().into()))),
                None => {
                    let error = Diagnostic::error("bad-draw", Span::NOWHERE, format!("the world has no `{id}`"));
                    Err(self.story.failure(Halt::Fault(error.into())))
                }
            },
        };
        let (variables, arguments): (Vec<_>, Vec<_>) = with.iter().map(bind).collect::<Result<_, _>>()?;
        let kind = (table.to_owned(), variables);
        if !self.draws.contains_key(&kind) {
            let probe = self.story.check_draw(HostDraw { table, variables: &kind.1 })?;
            self.draws.insert(kind.clone(), probe);
        }
        let drawn = self.history.machine.draw_for_host(
            &self.history.story.0,
            &self.draws[&kind],
            ((key, false), &arguments),
            host,
        );
        drawn.map_err(|halt| self.story.failure(halt))
    }
}
