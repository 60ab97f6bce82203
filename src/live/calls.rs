//! Events that a host calls at the end of a year: how what the players did enters a history.

use super::{Called, World};
use crate::check::Asked;
use crate::compile::Loaded;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::{Call, Entity, History, check_year};
use crate::maps::Map;
use crate::program::value::from_float;
use crate::program::{ExprKind, Local, PlannedCall, Probe, RuleId, TypeId, YEAR_END};
use crate::run::{Halt, Host, Loose, Machine, Seen};
use crate::save::Deed;
use crate::story::Story;
use crate::syntax::ast::RequestKind;
use crate::world::table::Row;

impl World {
    /// Runs an event now, at the end of the day or the year that has last run. It is given as `event(arguments)`. The start runs first, if it has not yet.
    ///
    /// # Errors
    ///
    /// Gives what is wrong with the call, the event's fault, or the fate that it would break. The world is then as it was,
    /// and goes on. Only a host that cancels the event stops it.
    pub fn call(&mut self, text: &str, host: &mut dyn Host) -> Result<(), Box<LoadError>> {
        let (story, asked) = self.story.with_requests([(RequestKind::Call, Call::FILE, text)])?;
        let [Asked::Call(call)] = &asked[..] else { unreachable!("it was read as one call") };
        let made = self.be_at_rest("take a call", host).and_then(|()| {
            let arguments = self.arguments(call, host)?;
            self.called(|world| world.fire(written(&story, call), call.rule, &arguments, host))
        });
        made.map(drop).map_err(|halt| story.failure(halt))
    }

    /// Runs the start if it has not run yet. `what` is what a paused world cannot do.
    pub(super) fn be_at_rest(&mut self, what: &str, host: &mut dyn Host) -> Result<(), Halt> {
        self.refuse_if_paused(what).map_err(Halt::Fault)?;
        self.run(0, host)
    }

    /// Makes a call or an edit that the host has just asked for, and tells what it did.
    pub(super) fn called(&mut self, work: impl FnOnce(&mut World) -> Result<(), Halt>) -> Result<Called, Halt> {
        let before = Vec::from_iter(self.machine.store.tables.iter().map(|table| table.count()));
        self.machine.coverage.root_stopped = false;
        work(self).inspect_err(|halt| self.halt = (*halt == Halt::Cancelled).then_some(Halt::Cancelled))?;
        let mut created = vec![];
        for ((ty, table), before) in (0..).map(TypeId).zip(&self.machine.store.tables).zip(before) {
            created.extend((before..table.count()).map(|row| Entity::new(&self.story.0, ty, row + 1)));
        }
        Ok(Called { completed: !self.machine.coverage.root_stopped, created })
    }

    /// Like [`run`](World::run), for a history that ends there.
    ///
    /// # Errors
    ///
    /// Also gives a fault, before the first year, if a call is dated after the last.
    pub fn run_to_end(&mut self, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        self.last_year(years, host)?;
        self.run(years, host)
    }

    /// Runs a history that would end after `years` more only to the end of `year`. A world that is past that year, as one
    /// from a save may be, becomes [what it was then](crate::History::until), and runs no more.
    ///
    /// # Errors
    ///
    /// As [`run_to_end`](World::run_to_end), and if the history has no such year.
    pub fn run_until(&mut self, year: i64, years: u64, host: &mut dyn Host) -> Result<(), Halt> {
        let last = self.last_year(years, host)?;
        check_year(year, self.first_year(), last).map_err(Halt::Fault)?;
        if year >= self.year() {
            let years = year.abs_diff(self.year());
            return if year == last { self.run(years, host) } else { self.run_to((years, YEAR_END), host) };
        }
        self.history = self.until(year).map_err(Halt::Fault)?;
        let past =
            Diagnostic::error("bad-year", Span::NOWHERE, "this world has been set back to be read, and does not run");
        self.halt = Some(Halt::Fault(past.help("to go on from an earlier year, rewind its save").into()));
        Ok(())
    }

    /// Runs the start, which tells where the clock begins, and sees that no call comes after the end.
    fn last_year(&mut self, years: u64, host: &mut dyn Host) -> Result<i64, Halt> {
        self.run(0, host)?;
        let last = self.year().saturating_add_unsigned(years);
        // A save may well plan for years that no one asks to see.
        let is_saved = |call| {
            self.story.saved().zip(dated(&self.story, call)).is_some_and(|(save, it)| save.planned().contains(&it))
        };
        let mut dates = self.story.1.calls.iter().filter(|call| !is_saved(call)).filter_map(|call| call.year);
        let Some((year, span)) = dates.find(|&(year, _)| year > last) else { return Ok(last) };
        let fault = Diagnostic::error("bad-call", span, format!("the history ends in {last}, before this call"));
        let help = format!("it takes `--years {}` to reach {year}", year.abs_diff(self.year()));
        Err(Halt::Fault(fault.help(help).into()))
    }

    /// Makes the planned calls that are due, and tells in how many years the next is.
    pub(super) fn make_planned_calls(&mut self, host: &mut dyn Host) -> Result<u64, Halt> {
        while let Some(&PlannedCall { year: Some((year, span)), .. }) = self.story.1.calls.get(self.planned) {
            if (year, YEAR_END) > (self.year(), self.machine.day_reached()) {
                return Ok(year.abs_diff(self.year()));
            }
            if year < self.year() && self.story.saved().is_some() {
                let fault = Diagnostic::error("bad-call", span, "this call lies in the past of the save");
                let help = format!("date it {} or later, or first go back with `--rewind {year}`", self.year());
                return Err(Halt::Fault(fault.help(help).into()));
            } else if year < self.year() {
                let message = format!("the history starts in {}, after this call", self.year());
                let fault = Diagnostic::error("bad-call", span, message);
                return Err(Halt::Fault(fault.help("a call's year is one on the story's own clock").into()));
            }
            let story = self.story.clone();
            let call = &story.1.calls[self.planned];
            let arguments = self.arguments(call, host)?;
            self.planned += 1;
            match self.fire(written(&story, call), call.rule, &arguments, host) {
                Err(Halt::Fault(fault)) if self.machine.survives_faults() => host.warning(&fault, story.source()),
                made => made?,
            }
        }
        Ok(u64::MAX)
    }

    fn arguments(&mut self, call: &PlannedCall, host: &mut dyn Host) -> Result<Vec<Loose>, Halt> {
        let values = call.arguments.iter().map(|probe| {
            let given = self.identify(probe)?;
            plain_value(probe, &given, self.story.0.limits.text_bytes).map_or_else(
                || self.history.machine.look(&self.history.story.0, probe, &given, host).map(Seen::into_value),
                Ok,
            )
        });
        values.collect()
    }

    /// The planned calls that are not yet made, as they were given.
    pub(crate) fn calls_to_come(&self) -> impl Iterator<Item = String> {
        let calls = self.story.1.calls[self.planned..].iter();
        calls.filter_map(|call| dated(&self.story, call))
    }

    pub(crate) fn fire(
        &mut self,
        text: &str,
        rule: RuleId,
        arguments: &[Loose],
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let deed = Deed::call(&self.story.0, self.now(), text, rule, arguments);
        let event = self.story.0.program.rules[rule.index()].name.clone();
        self.act(deed, text.into(), (rule, event), |machine, story, counts| {
            machine.call_for_host(story, (rule, arguments), counts, host)
        })
    }

    /// Enters a call or an edit in the journal, unless it is undone. `work` is given its number, and how many of its
    /// rule the year has had.
    pub(super) fn act(
        &mut self,
        deed: Deed,
        text: String,
        (rule, event): (RuleId, String),
        work: impl FnOnce(&mut Machine, &Loaded, (u32, u64)) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (year, History { story, machine, calls, index, .. }) = (self.year(), &mut self.history);
        let counts = (calls.len() as u32 + 1, self.repeats.count(calls, year, (rule, &event)) as u64);
        index.age();
        let made = machine.act(&story.0, |machine| work(machine, &story.0, counts));
        if !matches!(made, Err(Halt::Fault(_))) {
            self.journal.deeds.push(deed);
            calls.push(Call { year, text, event });
        }
        made
    }
}

/// By event: the year of its last call, how many calls of any event were before that, and how many of those were its own
/// in that year. A game may make thousands in one.
#[derive(Default)]
pub(super) struct Repeats(Map<RuleId, (i64, usize, usize)>);

impl Repeats {
    /// How often an event has been called in this year.
    fn count(&mut self, calls: &[Call], year: i64, (rule, event): (RuleId, &str)) -> usize {
        let known = self.0.entry(rule).or_insert((year, 0, 0));
        let later = calls[known.1..].iter().rev().take_while(|it| it.year == year).filter(|it| it.event == event);
        *known = (year, calls.len(), later.count() + if known.0 == year { known.2 } else { 0 });
        known.2
    }
}

fn written<'a>(story: &'a Story, call: &PlannedCall) -> &'a str {
    story.1.written(call.span)
}

fn dated(story: &Story, call: &PlannedCall) -> Option<String> {
    Some(format!("{}: {}", call.year?.0, written(story, call)))
}

/// The value of an argument that is just a literal or an entity, which needs no code.
fn plain_value(probe: &Probe, given: &[(Local, Row)], longest_text: usize) -> Option<Loose> {
    let body = &probe.routine.body;
    match (&body.kind, given) {
        (&ExprKind::Const(bits), []) if body.ty.is_float() => Some(Loose::Bits(from_float(f64::from_bits(bits)))),
        (&ExprKind::Const(bits), []) => Some(Loose::Bits(bits)),
        (ExprKind::Literal(text), []) if text.len() <= longest_text => Some(Loose::Text(text.to_string())),
        (ExprKind::Local(local), &[(only, row)]) if *local == only => Some(Loose::Bits(row.into())),
        _ => None,
    }
}
