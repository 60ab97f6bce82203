//! Running saved years again: to open a save of version 1, and to rewind.

use std::sync::Arc;

use super::{World, WorldOptions};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::check_year;
use crate::limits::Limits;
use crate::program::YEAR_END;
use crate::run::{Halt, Host};
use crate::save::{self, Contents, Deed, Digest, First, Save, SaveError, Sequel, Stored};
use crate::story::{LoadOptions, Story};

pub(super) fn differs(release: &str, how: &str) -> Halt {
    let message = format!("running the saved years again does not give the world that was saved: {how}");
    let note = format!("Moirai {release} wrote it, and this is {}", env!("CARGO_PKG_VERSION"));
    let error = Diagnostic::error("save-differs", Span::NOWHERE, message).note(note);
    Halt::Fault(
        error.help("unless the save was edited, this is a fault in Moirai: keep the save, and report it").into(),
    )
}

/// A host that may cancel a replay, and hears nothing of it.
pub(super) struct Deaf<'a>(pub &'a mut dyn Host);

impl Host for Deaf<'_> {
    fn poll(&mut self, years_done: u64) -> std::ops::ControlFlow<()> {
        self.0.poll(years_done)
    }
}

impl Save {
    /// The same save in the present version. For version 1 that runs all its years, which the host may cancel.
    /// Whatever opens a save does this first.
    ///
    /// # Errors
    ///
    /// If the run passes a limit or is cancelled, or gives another world than was saved.
    pub fn replayed(&self, limits: Limits, host: &mut dyn Host) -> Result<Save, Box<LoadError>> {
        self.contents(limits, host).map(|contents| Save(Stored::Whole(contents)))
    }

    pub(super) fn contents(&self, limits: Limits, host: &mut dyn Host) -> Result<Arc<Contents>, Box<LoadError>> {
        let first = match &self.0 {
            Stored::First(first, _) => first,
            Stored::Whole(contents) => return Ok(contents.clone()),
        };
        let story =
            Story::of_written(&first.story, &LoadOptions { limits: self.limits(limits), ..Default::default() }, None)?;
        let world = World::of_first(&story, first, &mut Deaf(host)).map_err(|halt| story.failure(halt))?;
        Ok(Arc::new(Contents { planned: first.planned.clone(), ..world.contents() }))
    }

    /// The save as it would have been at the end of a year, with the story, the seed and the params of that time.
    /// Later edits and calls are dropped, and amendments stay. It may run the years since the last edit before then.
    ///
    /// # Errors
    ///
    /// If the history has no such year, or that run is cancelled or differs from the saved one.
    pub fn rewind(&self, year: i64, limits: Limits, host: &mut dyn Host) -> Result<Save, Box<LoadError>> {
        let whole = self.contents(limits, host)?;
        let refuse = |error: Box<Diagnostic>| LoadError::new(&self.source(), vec![*error]);
        let (end, last) = ((year, YEAR_END), whole.last().end());
        if year == last.0 && last < end {
            let error =
                Diagnostic::error("bad-year", Span::NOWHERE, format!("the year {year} is not over in this save"));
            return Err(refuse(error.help("a rewind goes to the end of a year: give an earlier one").into()));
        }
        check_year(year, whole.first_year().unwrap_or(0), last.0).map_err(refuse)?;
        let at = whole.epochs.iter().position(|epoch| epoch.end() >= end).unwrap_or(whole.epochs.len() - 1);
        let until = |end: usize| Contents { planned: vec![], epochs: whole.epochs[..end].to_vec(), ..(*whole).clone() };
        let mut then = match &whole.epochs[at] {
            epoch if epoch.end() == end && (epoch.state.is_some() || whole.start.is_none()) => until(at + 1),
            _ if at == 0 && whole.forgotten.is_some() => {
                let message = format!("{year} cannot be run again, since this world has forgotten its earlier years");
                let error = Diagnostic::error("bad-year", Span::NOWHERE, message);
                return Err(refuse(error.help("go on from a save that was made by then").into()));
            }
            epoch => {
                let before = at.checked_sub(1).map(|_| Arc::new(until(at)));
                if before.as_ref().is_some_and(|before| before.last().state.is_none()) {
                    return Err(refuse(SaveError::damaged("it lacks the world that a story began with").0));
                }
                let (limits, drop_pending) = (self.limits(limits), epoch.dropped.clone());
                let story = Story::of_written(
                    &epoch.story,
                    &LoadOptions { limits, drop_pending, ..Default::default() },
                    before.as_ref(),
                )?;
                World::replay(&story, &whole, at, year, &mut Deaf(host)).map_err(|halt| story.failure(halt))?
            }
        };
        let later = whole.epochs[at + 1..].iter().flat_map(|epoch| epoch.amendments.clone()).collect();
        then.amend(later).map_err(|error| refuse(error.0))?;
        Ok(Save(Stored::Whole(Arc::new(then))))
    }
}

impl World {
    fn of_first(story: &Story, first: &First, host: &mut dyn Host) -> Result<World, Halt> {
        let mut world = World::savable(story, first.seed, WorldOptions::default());
        let Some(years) = first.years else { return Ok(world) };
        world.run(0, host)?;
        let last = world.year().saturating_add_unsigned(years);
        world.relive(&first.deeds, (last, YEAR_END), &first.release, host)?;
        world.journal.draws.clone_from(&first.draws);
        match Digest::of(&world) {
            digest if digest == first.digest => Ok(world),
            digest if digest.history == first.digest.history => Err(differs(&first.release, "its entities differ")),
            _ => Err(differs(&first.release, "its records differ")),
        }
    }

    /// Runs one epoch of a save as far as a year, and sees that the same things happen.
    fn replay(story: &Story, saved: &Contents, at: usize, year: i64, host: &mut dyn Host) -> Result<Contents, Halt> {
        let (epoch, release) = (&saved.epochs[at], &saved.release);
        let deeds = &epoch.deeds[..epoch.deeds.partition_point(|deed| deed.when().0 <= year)];
        let mut relive = |survives_faults| {
            let mut world = World::savable(story, epoch.seed, WorldOptions::default());
            world.survive_faults(survives_faults);
            world.machine.asking.follow(Some(&epoch.answers));
            world.run(0, host)?;
            world.relive(deeds, (year, YEAR_END), release, host).map(|()| world)
        };
        // A world that met a fault and was saved has survived it. Few have, and being ready for one takes time.
        let again =
            relive(false).or_else(|halt| if halt == Halt::Cancelled { Err(halt) } else { relive(true) })?.contents();
        match epoch.log.after(&again.last().log).map_err(|error| Halt::Fault(error.0))? {
            Sequel::Ends => Ok(again),
            Sequel::GoesOn(next) if next > year => Ok(again),
            _ => Err(differs(release, "other things happen in it")),
        }
    }

    /// Runs to the end of a year or of one of its days, doing what a host once did on the way.
    pub(super) fn relive(
        &mut self,
        deeds: &[Deed],
        end: (i64, u32),
        release: &str,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        for ((year, day), deed) in deeds.iter().map(|deed| (deed.when(), Some(deed))).chain([(end, None)]) {
            if !(self.year()..=end.0).contains(&year) {
                return Err(differs(release, "a call or a draw lies outside its years"));
            }
            let is_a_day = (1..self.days_in_year().unwrap_or(0)).contains(&day)
                || (year, day) == (self.year(), self.machine.day_reached());
            if day != YEAR_END && !is_a_day {
                return Err(differs(release, "a call or a draw is on no day of its year"));
            }
            self.run_to((year.abs_diff(self.year()), day), host)?;
            deed.map_or(Ok(()), |deed| self.redo(deed, release, host))?;
        }
        Ok(())
    }

    fn redo(&mut self, deed: &Deed, release: &str, host: &mut dyn Host) -> Result<(), Halt> {
        match deed {
            Deed::Call { text, event, arguments, .. } => {
                let call = save::resolve(&self.story.0, &self.machine.store, event, arguments);
                let (rule, arguments) = call.ok_or_else(|| differs(release, "one of its calls cannot be made"))?;
                self.fire(text, rule, &arguments, host)
            }
            Deed::Edit { cells, .. } => {
                let cells = cells.cells(&self.history.story.0, &mut self.history.machine.store);
                self.apply(&cells.ok_or_else(|| differs(release, "one of its edits cannot be made"))?, host)
            }
            Deed::Draw { table, number, with, .. } => {
                self.draw_number(table, *number, with, host).map(drop).map_err(|error| {
                    match error.diagnostics[0].code {
                        "cancelled" => Halt::Cancelled,
                        _ => {
                            differs(release, &format!("one of its draws fails, since {}", error.diagnostics[0].message))
                        }
                    }
                })
            }
        }
    }
}
