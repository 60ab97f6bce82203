//! What the firings in a chain of causes read, and their statements with their values.

use super::failure::place;
use super::records::explain;
use super::types::*;
use super::{Answer, Session, lock, view};
use crate::trace::{LineKind, Shown, Trace};
use crate::{History, Reading};

const READS_TOLD: usize = 3;
const LINES_TOLD: usize = 300;

fn value(shown: &Shown) -> TracedValue {
    TracedValue { code: shown.code.clone(), value: shown.value.clone(), change: shown.change }
}

/// What a minor call read is told with the line that made it.
fn lines(world: &History, trace: &Trace) -> Vec<TracedLine> {
    let (mut told, mut outer) = (Vec::<TracedLine>::new(), vec![]);
    for (line, is_minor) in trace.lines.iter().zip(trace.minor_lines()) {
        let values = line.values.iter().filter(|it| !it.in_prose).map(value);
        outer.truncate(line.depth);
        if let Some(&caller) = outer.last().filter(|_| is_minor) {
            let known: &mut TracedLine = &mut told[caller];
            for read in values.filter(|it| it.change.is_some()) {
                known.values.extend(known.values.iter().all(|it| it.change != read.change).then_some(read));
            }
            continue;
        }
        outer.push(told.len());
        told.push(TracedLine {
            place: matches!(line.kind, LineKind::Statement | LineKind::Clause)
                .then(|| place(world.story().source(), line.span)),
            depth: line.depth as u32,
            code: line.code.clone(),
            values: values.collect(),
            outcomes: line.outcomes.clone(),
        });
    }
    told
}

impl Session {
    pub(super) fn reads(&mut self, request: WhyRequest) -> Answer<Vec<StepReads>> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let mut explanation = explain(world, &request)?;
        let traces = world.trace_steps(&mut explanation, READS_TOLD, &mut self.cancel.clone())?;
        let read = |Reading { change, record, .. }: &Reading| WhyRead {
            id: change.id,
            change: view::change(world, change),
            record: record.map(|record| view::record(world, &record)),
        };
        let step = |trace: &Trace| {
            let step = explanation.steps.iter().find(|step| Some(step.firing.id) == trace.id)?;
            let mut lines = lines(world, trace);
            let more_lines = lines.drain(LINES_TOLD.min(lines.len())..).count() as u32;
            let (reads, arguments) =
                (step.reads.iter().map(read).collect(), trace.arguments.iter().map(value).collect());
            Some(StepReads { firing: step.firing.id, reads, arguments, lines, more_lines, epilogue: trace.epilogue() })
        };
        Ok(traces.firings.iter().filter_map(step).collect())
    }
}
