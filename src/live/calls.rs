//! Events that a host calls at the end of a year: how what the players did enters a history.

use super::World;
use crate::check::Asked;
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::history::{Call, History, check_year};
use crate::maps::Map;
use crate::program::value::from_float;
use crate::program::{ExprKind, Local, PlannedCall, Probe, RuleId, YEAR_END};
use crate::run::{Halt, Host, Loose, Seen};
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
        let made = self.run(0, host).and_then(|()| {
            let arguments = self.arguments(call, host)?;
            self.fire_for_host(written(&story, call), call.rule, &arguments, host)
        });
        made.map_err(|halt| story.failure(halt))
    }

    pub(super) fn fire_for_host(
        &mut self,
        text: &str,
        rule: RuleId,
        arguments: &[Loose],
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        self.fire(text, rule, arguments, host)
            .inspect_err(|halt| self.halt = (*halt == Halt::Cancelled).then_some(Halt::Cancelled))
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
        let help = format!("it takes {} years to reach {year} (`--years`)", year.abs_diff(self.first_year()));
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
                return Err(Halt::Fault(fault.help("a call may be dated from the year of the save on").into()));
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
        let (year, History { story, machine, calls, index, .. }) = (self.year(), &mut self.history);
        let event = &story.0.program.rules[rule.index()].name;
        let repeat = self.repeats.count(calls, year, (rule, event));
        index.age();
        self.journal.deeds.push(Deed::call(&story.0, (year, machine.day_reached()), text, rule, arguments));
        calls.push(Call { year, text: text.to_owned(), event: event.clone() });
        let made = machine.call_for_host(&story.0, (rule, arguments), (calls.len() as u32, repeat as u64), host);
        if let Err(Halt::Fault(_)) = made {
            self.journal.deeds.pop();
            calls.pop();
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
