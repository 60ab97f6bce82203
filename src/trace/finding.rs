//! Finding the years that hold some firings, and running those again for a tracer.

use super::notes::Terms;
use super::tracer::{Goal, Tracer, Wanted};
use super::{Did, TraceOptions, Traces};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::live::{Stretch, World};
use crate::maps::Map;
use crate::program::{HOST_RULE, PAST_RULE};
use crate::run::{Halt, Host};
use crate::story::Story;

impl World {
    /// Watches a firing of the kept history again, by its id or that of any of its entries. It takes about as long as
    /// running to that year, from the start or from where the story last changed, unless the world [expected
    /// it](World::expect_traces). The host hears nothing, and may cancel.
    ///
    /// # Errors
    ///
    /// If the history has no such entry, or the replay is cancelled or differs from it.
    pub fn trace(&self, entry: u32, options: TraceOptions, host: &mut dyn Host) -> Result<Traces, Box<LoadError>> {
        let Some(firing) = self.firing(entry) else {
            return Err(self.refusal("no-firing", format!("this history has no firing {entry}"), None));
        };
        self.trace_all(&[(firing.id, None)], options, host)
    }

    /// The same for the firing that made a record.
    ///
    /// # Errors
    ///
    /// As [`trace`](World::trace).
    pub fn trace_record(&self, id: u64, options: TraceOptions, host: &mut dyn Host) -> Result<Traces, Box<LoadError>> {
        let Some(firing) = self.record(id).and_then(|record| self.firing_of(&record)) else {
            return Err(self.refusal("no-firing", format!("this history has no record {id}"), None));
        };
        self.trace_all(&[(firing.id, Some(Did::Recorded(id)))], options, host)
    }

    /// Watches every firing of a rule in a year, with the blocks that it scheduled: also those that wrote nothing or were
    /// undone, and each change that a trigger saw and refused. The world need keep no history, nor have come to that year.
    ///
    /// # Errors
    ///
    /// If neither the story nor that of the year has the rule, or the host cancels.
    pub fn trace_rule(
        &self,
        rule: &str,
        year: i64,
        options: TraceOptions,
        host: &mut dyn Host,
    ) -> Result<Traces, Box<LoadError>> {
        let own = self.story.0.program.rules.iter().filter(|it| it.name == rule);
        let names: Vec<_> = own.flat_map(|it| it.was.clone()).chain([rule.to_owned()]).collect();
        let has_it = |story: &Story| story.0.program.rules.iter().any(|it| names.contains(&it.name));
        let (mut traces, mut is_known) = (Traces::default(), has_it(&self.story));
        for stretch in self.stretches_in(year) {
            let story = self.story_of(stretch, host)?;
            if !has_it(&story) {
                continue;
            }
            is_known = true;
            let mut watch =
                |when| self.trace_stretch((stretch, &story, None), (Wanted::Rule(&names, when), year), options, host);
            let later = watch(Some(year))?;
            // Only once the start has run is it known which year that was.
            let start = if later.first_year == Some(year) { watch(None)? } else { Traces::default() };
            (traces.last_run, traces.first_year) = (
                later.last_run.filter(|&last| last < year).or(traces.last_run),
                traces.first_year.or(later.first_year),
            );
            traces.firings.extend(start.firings.into_iter().chain(later.firings));
            (traces.is_cut, traces.fault) = (traces.is_cut || start.is_cut || later.is_cut, later.fault);
        }
        if is_known {
            return Ok(traces);
        }
        let mut rules = Vec::from_iter(self.story.rule_names());
        rules.sort_by_key(|name| strsim::damerau_levenshtein(name, rule));
        let help =
            (!rules.is_empty()).then(|| format!("the nearest are `{}`", rules[..rules.len().min(3)].join("`, `")));
        Err(self.refusal("no-firing", format!("the story has no event or trigger `{rule}`"), help))
    }

    fn refusal(&self, code: &'static str, message: String, help: Option<String>) -> Box<LoadError> {
        LoadError::new(
            self.story.source(),
            vec![Diagnostic { help, ..Diagnostic::error(code, Span::NOWHERE, message) }],
        )
    }

    /// Each firing comes with what it did that is of interest. Those of one stretch, or after one waypoint, take one replay.
    pub(super) fn trace_all(
        &self,
        firings: &[(u32, Option<Did>)],
        options: TraceOptions,
        host: &mut dyn Host,
    ) -> Result<Traces, Box<LoadError>> {
        let (mut traces, mut goals) = (Traces::default(), Map::<(Stretch, Option<usize>), Vec<Goal>>::default());
        let has_code = |id| self.firing(id).is_some_and(|it| ![HOST_RULE, PAST_RULE].contains(&it.rule));
        for &(id, deed) in firings.iter().filter(|(id, _)| has_code(*id)) {
            let (stretch, from) = self.stretch_of(id);
            let Some((moment, root, nth)) = self.moment_of(id, from) else { continue };
            let root = self.firing(root).map_or("", |root| root.rule).to_owned();
            let waypoint = moment.year.filter(|_| stretch.is_none()).and_then(|year| self.waypoint_before(year));
            goals.entry((stretch, waypoint)).or_default().push(Goal { id, moment, root, nth, deed });
        }
        for ((stretch, waypoint), mut goals) in goals {
            goals.sort_by_key(|goal| goal.id);
            let story = self.story_of(stretch, host)?;
            let found =
                self.trace_stretch((stretch, &story, waypoint), (Wanted::Firings(&goals), i64::MIN), options, host)?;
            let is_found = |goal: &Goal| {
                let rule = self.firing(goal.id).map(|firing| firing.rule);
                found.firings.iter().any(|it| it.id == Some(goal.id) && rule == Some(&it.rule))
            };
            if !goals.iter().all(is_found) {
                return Err(found.fault.unwrap_or_else(|| self.story.failure(self.replay_differs())));
            }
            traces.firings.extend(found.firings);
            traces.is_cut |= found.is_cut;
        }
        Ok(traces)
    }

    fn trace_stretch(
        &self,
        (stretch, story, waypoint): (Stretch, &Story, Option<usize>),
        (wanted, year): (Wanted, i64),
        options: TraceOptions,
        host: &mut dyn Host,
    ) -> Result<Traces, Box<LoadError>> {
        let is_present = story.1.origin.written.is_like(&self.story.1.origin.written);
        let terms = Terms(stretch.filter(|_| !is_present).and_then(|epoch| self.story.earlier(epoch)));
        let mut survives_faults = stretch.is_none() && self.machine.survives_faults();
        loop {
            let mut tracer = Tracer::new(wanted, terms, options, host);
            let fault = match self.run_again((stretch, story, waypoint), (year, survives_faults), &mut tracer) {
                Err(Halt::Cancelled) if !tracer.is_done => return Err(story.failure(Halt::Cancelled)),
                // A world that met a fault and was saved has survived it.
                Err(Halt::Fault(_)) if stretch.is_some() && !std::mem::replace(&mut survives_faults, true) => continue,
                Err(fault @ Halt::Fault(_)) => Some(story.failure(fault)),
                _ => None,
            };
            let Tracer { traces: firings, shared, last_run, first_year, .. } = tracer;
            return Ok(Traces { firings, is_cut: shared.is_cut, fault, last_run, first_year });
        }
    }
}
