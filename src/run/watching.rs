//! Letting a host watch a cascade, which then runs [watched code](crate::compile::watched) in the same loop.

use std::ops::ControlFlow;

use super::fault::Trap;
use super::probes::Chunk;
use super::variables::Variable;
use super::{Frame, Halt, Host, Loose, Machine};
use crate::compile::Loaded;
use crate::compile::code::UnitId;
use crate::compile::op::Op;
use crate::compile::watched::Note;
use crate::diagnostic::{Diagnostic, Span};
use crate::handles::Record;
use crate::program::{RoutineId, RuleId, Type};
use crate::world::ledger::{Offset, Raw};

#[derive(Default)]
pub(super) struct Watching {
    /// The host is offered the cascades of this year and those after it.
    from: Option<i64>,
    /// Whether a cascade is running watched code.
    is_on: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Sight<'a> {
    /// A cascade is about to run. To watch it, answer with more than 0.
    Offer,
    /// With how many statements and turns lie around it in its routine, and the values of its registers.
    Note(Note, u32, [u64; 2]),
    Fault(&'a Diagnostic),
    /// All of the cascade so far has been taken back. It may be tried again.
    Undone,
    /// It follows each offer, and tells whether the history holds that firing.
    Over {
        kept: bool,
    },
    /// The years that were to be run again have been.
    End,
}

/// A moment of a watched run. Only this crate can read it.
pub struct Scene<'a> {
    pub(crate) machine: &'a mut Machine,
    pub(crate) story: &'a Loaded,
    pub(crate) sight: Sight<'a>,
    pub(crate) answer: u64,
    /// These two are only for a note or a fault.
    at: Frame,
    registers: &'a [u64],
}

/// The firing that is running, or the trigger whose predicate is.
#[derive(Clone, Copy)]
pub(crate) struct Running {
    pub unit: UnitId,
    pub rule: RuleId,
    pub offset: Offset,
    /// Its number among the firings of the cascade that can still be causes, and that of its own cause.
    pub node: usize,
    pub parent: Option<usize>,
    /// How many triggers have led to it.
    pub triggers: usize,
}

/// One frame of the evaluator.
pub(crate) struct Level<'a> {
    pub routine: Option<RoutineId>,
    pub span: Span,
    pub variables: Vec<Variable<'a>>,
    /// Whether it is a firing's own, and not a function's.
    pub is_firing: bool,
}

/// The work of a cascade, under the code that it is given.
pub(super) type Cascade<'a> = &'a mut dyn FnMut(&mut Machine, &Loaded, &mut dyn Host) -> Result<(), Halt>;

impl Machine {
    /// The ledger of a world that has been watched cannot be read.
    pub(crate) fn watch_from(&mut self, year: Option<i64>) {
        self.watching.from = year;
        self.is_wary = true;
    }

    #[inline]
    pub(super) fn is_offered(&self) -> bool {
        self.watching.from.is_some_and(|from| from <= self.year())
    }

    #[cold]
    pub(super) fn watch(&mut self, story: &Loaded, host: &mut dyn Host, cascade: Cascade) -> Result<(), Halt> {
        let wanted = self.tell(story, host, Sight::Offer, (Frame::at(0, 0), &[])).ok_or(Halt::Cancelled)? > 0;
        let (from, before) = (self.watching.from.take(), self.store.ledger.end());
        let ran = if wanted { self.run_watched(story, host, cascade) } else { cascade(self, story, host) };
        self.watching.from = from;
        let over = Sight::Over { kept: self.store.ledger.end() != before };
        let told = self.tell(story, host, over, (Frame::at(0, 0), &[]));
        ran.and(told.map(drop).ok_or(Halt::Cancelled))
    }

    fn run_watched(&mut self, story: &Loaded, host: &mut dyn Host, cascade: Cascade) -> Result<(), Halt> {
        let mut chunk = match self.chunks.watched.take() {
            Some(chunk) => chunk,
            None => Chunk::new(story.compile_watched(&mut self.store).map_err(Halt::Fault)?, None),
        };
        self.exchange(&mut chunk);
        self.finder.start_over();
        self.watching.is_on = true;
        let ran = cascade(self, &chunk.loaded, host);
        self.watching.is_on = false;
        self.exchange(&mut chunk);
        self.coverage.root_stopped |= std::mem::take(&mut chunk.coverage.root_stopped);
        self.chunks.watched = Some(chunk);
        ran
    }

    /// Gives the host's answer, or none if it cancels the run.
    fn tell(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        sight: Sight,
        (at, registers): (Frame, &[u64]),
    ) -> Option<u64> {
        let mut scene = Scene { machine: self, story, sight, answer: 0, at, registers };
        matches!(host.watch(&mut scene), ControlFlow::Continue(())).then_some(scene.answer)
    }

    /// Carries out the [`Op::Note`] just before a place.
    #[cold]
    #[inline(never)]
    pub(super) fn note(&mut self, story: &Loaded, host: &mut dyn Host, at: Frame, all: &mut [u64]) -> Result<(), Trap> {
        let Op::Note { note, a, b } = story.code.ops[at.pc as usize - 1] else { unreachable!("it is a note") };
        let ((note, level), [a, b]) = (story.code.notes[note as usize], [a, b].map(|reg| (at.base + reg) as usize));
        let answer = self.tell(story, host, Sight::Note(note, level, [all[a], all[b]]), (at, all));
        let answer = answer.ok_or(Trap::Cancelled)?;
        match note {
            Note::Query(_) | Note::Turn(_) => all[b] = answer,
            // The story's own code may have made no call here, and so have spent no step.
            Note::Enter { .. } if !self.frames.is_empty() => self.meter.fuel += 1,
            _ => {}
        }
        Ok(())
    }

    #[cold]
    pub(super) fn tell_fault(&mut self, story: &Loaded, host: &mut dyn Host, trap: Trap, at: Frame) -> Halt {
        let registers = std::mem::take(&mut self.registers);
        let halt = self.halt(story, trap, at, &registers);
        let fault = if let (Halt::Fault(fault), true) = (&halt, self.watching.is_on) { Some(fault) } else { None };
        let cancels =
            fault.is_some_and(|fault| self.tell(story, host, Sight::Fault(fault), (at, &registers)).is_none());
        self.registers = registers;
        if cancels { Halt::Cancelled } else { halt }
    }

    pub(super) fn tell_undone(&mut self, story: &Loaded, host: &mut dyn Host) {
        if self.watching.is_on {
            self.tell(story, host, Sight::Undone, (Frame::at(0, 0), &[]));
        }
    }

    pub(crate) fn tell_end(&mut self, story: &Loaded, host: &mut dyn Host) {
        self.tell(story, host, Sight::End, (Frame::at(0, 0), &[]));
    }

    /// Exchanges the entities, and all that is known of them, with a machine that can then be asked about them
    /// without disturbing a cascade.
    pub(crate) fn exchange_world(&mut self, other: &mut Machine) {
        use std::mem::swap;
        swap(&mut self.store, &mut other.store);
        swap(&mut self.named, &mut other.named);
        swap(&mut self.keys, &mut other.keys);
        swap(&mut self.kin, &mut other.kin);
        other.first_seed = self.first_seed;
        other.chunks.keep_all_indexes();
    }

    /// For such a machine, when strings may have been swept or entities taken back.
    pub(crate) fn forget_probes(&mut self) {
        self.chunks.clear();
        self.ways = Default::default();
    }
}

impl<'a> Scene<'a> {
    /// Of a note or a fault.
    pub(crate) fn span(&self) -> Span {
        self.story.code.places[self.at.pc as usize - 1].span
    }

    pub(crate) fn has_started(&self) -> bool {
        self.machine.started
    }

    pub(crate) fn running(&self) -> Running {
        let (firing, lineage) = (&self.machine.firing, &self.machine.lineage);
        let own = lineage.line(firing.node).next();
        Running {
            unit: firing.unit,
            rule: firing.rule,
            offset: firing.offset,
            node: firing.node as usize,
            parent: own.filter(|_| firing.node != 0).map(|node| node.parent as usize),
            triggers: own.map_or(0, |node| node.depth as usize),
        }
    }

    /// How many calls are under way.
    pub(crate) fn depth(&self) -> usize {
        self.machine.frames.len()
    }

    fn is_firing(&self, depth: usize) -> bool {
        let caller = depth.checked_sub(1).map(|at| self.machine.frames[at]);
        caller.is_none_or(|frame| matches!(self.story.code.ops[frame.pc as usize - 1], Op::Fire { .. }))
    }

    /// Whether the code that is running is a firing's own.
    pub(crate) fn is_in_firing(&self) -> bool {
        self.is_firing(self.depth())
    }

    /// The frames, from the innermost out.
    pub(crate) fn levels(&self) -> impl Iterator<Item = Level<'a>> + '_ {
        (0..=self.depth()).rev().map(|depth| {
            let frame = self.machine.frames.get(depth).copied().unwrap_or(self.at);
            let (routine, mut variables) = self.machine.variables(self.story, frame, self.registers);
            variables.retain(|it| !it.name.is_empty());
            let span = self.story.code.places[frame.pc as usize - 1].span;
            Level { routine, span, variables, is_firing: self.is_firing(depth) }
        })
    }

    pub(crate) fn show(&self, ty: Type, value: u64) -> String {
        self.machine.show(self.story, ty, value)
    }

    pub(crate) fn loose(&self, ty: Type, value: u64) -> Loose {
        if ty == Type::Text && value != 0 { Loose::Text(self.machine.str(value).into()) } else { Loose::Bits(value) }
    }

    /// The record that has just been made at this offset.
    pub(crate) fn record(&self, offset: Offset) -> Option<Record<'_>> {
        let (machine, story) = (&*self.machine, self.story);
        let Raw::Record { template, values } = machine.store.ledger.latest(offset)? else { return None };
        Some(Record {
            story,
            texts: &machine.store.texts,
            template: &story.code.templates[template as usize],
            values,
            given: &[],
            id: machine.records,
            year: machine.year(),
            rule: machine.firing.rule,
            secret: machine.firing.secret,
            amends: Default::default(),
        })
    }
}
