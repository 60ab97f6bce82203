//! Draws from a table in a world that goes on running.

use std::sync::Arc;

use super::{World, draws};
use crate::check::HostDraw;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::History;
use crate::maps::Map;
use crate::program::{Probe, Type};
use crate::run::{Halt, Host, Loose, Machine};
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
        self.start_up(host).map_err(|halt| self.story.failure(halt))?;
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
        let grammar = &self.story.0.program.grammar;
        let needs_context = grammar.find(table).is_none_or(|pool| grammar.has_context(pool));
        let checked = needs_context.then(|| self.check_draw(table, with)).transpose()?;
        let checked = checked.as_ref().map(|(probe, arguments)| (probe, &arguments[..]));
        self.draw_checked((table, number), checked, || with.into(), host)
    }

    /// A table with no guards or holes needs no probe. `with` gives the variables, for the journal.
    pub(super) fn draw_checked(
        &mut self,
        (table, number): (&str, u64),
        checked: Option<(&Arc<Probe>, &[Loose])>,
        with: impl FnOnce() -> Vec<(String, Variable)>,
        host: &mut dyn Host,
    ) -> Result<String, Box<LoadError>> {
        let key = Rng::new(self.journal.seed).fork(DRAW).fork(Rng::label(table)).fork(number);
        let (is_paused, History { story, machine, .. }) = (self.is_paused(), &mut self.history);
        let (grammar, asked) = (&story.0.program.grammar, machine.asking.bookmark());
        let mut draw = |machine: &mut Machine| {
            let used_up = machine.used_up();
            let text = match grammar.find(table).filter(|&pool| !grammar.has_context(pool)) {
                Some(pool) => machine.draw_alone(&story.0, pool, key),
                None => {
                    let (probe, arguments) = checked.expect("the draw has been checked");
                    machine.draw_for_host(&story.0, probe, ((key, false), arguments), host)
                }
            };
            text.map(|text| (text, machine.used_up() != used_up))
        };
        // A paused firing may be in the middle of a draw of its own.
        let drawn = if is_paused { machine.aside(&story.0, draw) } else { draw(machine) };
        if !matches!(drawn, Ok((_, true))) {
            machine.asking.go_back(asked);
        }
        let (text, uses_up) = drawn.map_err(|halt| story.failure(halt))?;
        if uses_up {
            let refusal = self.refuse_if_paused("draw from a `@distinct` table or a `@deck`");
            refusal.map_err(|error| self.story.failure(Halt::Fault(error)))?;
            let (year, day) = self.now();
            self.journal.deeds.push(Deed::Draw { year, day, table: table.into(), number, with: with() });
        }
        match self.journal.draws.get_mut(table) {
            Some(count) => *count = number.wrapping_add(1),
            None => _ = self.journal.draws.insert(table.to_owned(), number.wrapping_add(1)),
        }
        Ok(text)
    }

    fn check_draw(
        &mut self,
        table: &str,
        with: &[(String, Variable)],
    ) -> Result<(Arc<Probe>, Vec<Loose>), Box<LoadError>> {
        let variables = with.iter().map(|(name, value)| (name.clone(), value.type_name().to_owned()));
        let kind = (table.to_owned(), variables.collect::<Vec<_>>());
        if !self.draws.contains_key(&kind) {
            let probe = self.story.check_draw(HostDraw { table, variables: &kind.1 })?;
            self.draws.insert(kind.clone(), probe);
        }
        let probe = &self.draws[&kind];
        let bind = |((name, value), &ty): (&(String, Variable), &Type)| {
            value.value(&self.story.0, &self.machine.store, ty).ok_or_else(|| {
                let error = Diagnostic::error("bad-draw", Span::NOWHERE, format!("the world has no such `${name}`"));
                self.story.failure(Halt::Fault(error.into()))
            })
        };
        Ok((probe.clone(), with.iter().zip(&probe.routine.locals).map(bind).collect::<Result<_, _>>()?))
    }
}
