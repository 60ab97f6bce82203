//! Adding to an explanation what its firings read.

use super::{Did, LineKind, Trace, TraceOptions, Traces};
use crate::diagnostic::{LoadError, Span};
use crate::history::{Act, Entity, Explanation, Lead, Subject, Writes};
use crate::live::World;
use crate::run::Host;

impl Trace {
    fn lines_that(&self, deed: Did) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.lines.len()).filter(move |&at| self.lines[at].deeds.contains(&deed))
    }

    /// The reads on the way to a line, or else to the end. Other turns of a loop were about other things.
    fn leads(&self, to: Option<usize>) -> Vec<Lead> {
        let (end, mut leads, mut at) = (to.map_or(self.lines.len(), |to| self.within(to).end), vec![], 0);
        // For each line that the next may lie within, whether it decides for the functions that it calls.
        let mut outer = vec![];
        while let Some(line) = self.lines[..end].get(at) {
            if line.kind == LineKind::Turn && to.is_some_and(|to| self.within(at).end <= to) {
                at = self.within(at).end;
                continue;
            }
            outer.truncate(line.depth);
            let in_call = outer.iter().rposition(|&(kind, _)| kind == LineKind::Call).filter(|&call| call > 0);
            let decides = line.decides || in_call.is_some_and(|call| outer[call - 1].1);
            outer.push((line.kind, decides));
            let lead =
                |it: &super::Shown| Some(Lead { cell: it.read?, place: line.span, decides: decides && !it.in_prose });
            leads.extend(line.values.iter().filter_map(lead));
            at += 1;
        }
        leads
    }
}

impl World {
    /// Adds to an explanation of this world what its firings read: at most `most` reads for the first step, and a third of
    /// that for each other. It runs the years up to the last of them again. The host hears nothing, and may cancel.
    ///
    /// # Errors
    ///
    /// If the replay is cancelled or differs from the history. The explanation is then as it was.
    pub fn follow_reads(
        &self,
        explanation: &mut Explanation,
        most: usize,
        host: &mut dyn Host,
    ) -> Result<(), Box<LoadError>> {
        self.follow(explanation, (most, false), host).map(drop)
    }

    /// The same, and gives the trace of each step, in which each read has the change behind it. Of the start it traces only
    /// a first step.
    ///
    /// # Errors
    ///
    /// As [`follow_reads`](World::follow_reads).
    pub fn trace_steps(
        &self,
        explanation: &mut Explanation,
        most: usize,
        host: &mut dyn Host,
    ) -> Result<Traces, Box<LoadError>> {
        self.follow(explanation, (most, true), host)
    }

    fn follow(
        &self,
        explanation: &mut Explanation,
        (most, in_full): (usize, bool),
        host: &mut dyn Host,
    ) -> Result<Traces, Box<LoadError>> {
        let started = self.start.map_or(u32::MAX, |(_, end)| end);
        let steps = explanation.steps.iter().enumerate();
        let steps = steps.filter(|(at, step)| step.firing.id >= started || in_full && *at == 0);
        let goals: Vec<_> = steps.map(|(at, step)| (step.firing.id, self.deed(explanation, at, 0))).collect();
        let options = TraceOptions { calls: false, counts: in_full, turns: 3, ..TraceOptions::default() };
        let mut traces = self.trace_all(&goals, options, host)?;

        let cells = traces.firings.iter().flat_map(|it| &it.lines).flat_map(|it| &it.values).filter_map(|it| it.read);
        let writes = Writes::new(self, cells, goals.first().map_or(0, |goal| goal.0));
        let trace_of = |id| traces.firings.iter().find(|it| it.id == Some(id));
        for at in 0..explanation.steps.len() {
            let Some(trace) = trace_of(explanation.steps[at].firing.id) else { continue };
            let effect = at.checked_sub(1).and_then(|before| trace_of(explanation.steps[before].firing.id));
            let mut last = None;
            for nth in 0..explanation.steps[at].deeds.len() {
                let deed = match self.deed(explanation, at, nth) {
                    Some(Did::Scheduled(_)) => effect.map(|block| Did::Scheduled(block.entity)),
                    deed => deed,
                };
                let lines = Vec::from_iter(deed.into_iter().flat_map(|deed| trace.lines_that(deed)));
                last = last.max(lines.last().copied());
                let places = &mut explanation.steps[at].deeds[nth].places;
                let ran =
                    |place: &Span| lines.iter().any(|&at| trace.lines[at].span.to(*place) == trace.lines[at].span);
                if places.iter().any(ran) && !traces.is_cut {
                    places.retain(ran);
                }
            }
            let in_hand: Vec<Entity> = trace
                .arguments
                .iter()
                .filter_map(|it| it.entity.map(|(ty, row)| Entity::new(&self.story.0, ty, row)))
                .collect();
            explanation.take_reads(at, &trace.leads(last), (&writes, &in_hand), most);
        }
        for trace in &mut traces.firings {
            for shown in trace.lines.iter_mut().flat_map(|line| &mut line.values) {
                let changes = shown.read.zip(trace.id).map(|(cell, id)| writes.before(self, cell, id));
                shown.change = changes.and_then(|changes| changes.last().copied());
            }
        }
        Ok(traces)
    }

    /// One of a step's deeds, as a trace would hold it.
    fn deed(&self, explanation: &Explanation, at: usize, nth: usize) -> Option<Did> {
        let is_after_gap = explanation.gap.as_ref().is_some_and(|gap| gap.after == at);
        Some(match (&explanation.steps[at].deeds.get(nth)?.act, &explanation.subject) {
            (Act::Recorded, Subject::Record(record)) => Did::Recorded(record.id()),
            (Act::Created(entity), _) => Did::Created(entity.ty, entity.row),
            (Act::Changed(change), _) => Did::Wrote(change.property.id, change.entity.row),
            (Act::Called, _) if !is_after_gap => {
                let callee = explanation.steps[at.checked_sub(1)?].firing.id;
                Did::Called(self.moment_of(callee, self.stretch_of(callee).1)?.2)
            }
            (Act::Scheduled, _) if !is_after_gap => Did::Scheduled(0),
            _ => return None,
        })
    }
}
