//! Stepping through a run. To go back, it runs the world again from its beginning, unwatched until it is nearly there.

use std::ops::ControlFlow;

use super::stack::Causes;
use super::stop::{Asker, Stop};
use crate::compile::watched::{Detail, Note};
use crate::diagnostic::{Diagnostic, LoadError, Span};
use crate::handles::Record;
use crate::live::{World, WorldOptions};
use crate::program::Written;
use crate::run::{Halt, Host, Loose, Scene, Seen, Sight};
use crate::source::Source;
use crate::story::Story;

/// How many cascades before a stop are watched on the way back to it, so that the statement before it is known too.
const LEAD_IN: u64 = 256;
/// The statements between two looks at whether the pilot wants a pause.
const BETWEEN_LOOKS: u32 = 256;

/// A statement before which to stop.
#[derive(Clone, Debug)]
pub struct Breakpoint {
    /// From [`statement_at`].
    pub span: Span,
    /// An expression that must hold, which may use the variables there.
    pub condition: Option<String>,
}

/// How to go on from a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    /// To the next breakpoint or fault.
    On,
    /// To the next statement, also in a function, an event or a trigger.
    In,
    /// To the next statement that is in none of those which this one leads to.
    Over,
    /// To the next statement after this function or firing.
    Out,
    /// To the statement before, passing over what that called.
    Back,
    /// To the last breakpoint before this, or else the first statement.
    BackToBreakpoint,
    /// Ends the run.
    Quit,
}

/// Why a run has stopped.
#[derive(Debug)]
pub enum Reason {
    /// It is at its first statement.
    Entry,
    /// A step, or a pause, is over.
    Step,
    /// With the place of the breakpoint's statement.
    Breakpoint(Span),
    /// The condition of a breakpoint has an error.
    Condition(Box<LoadError>),
    /// The story is at fault, and the run can only go back or end.
    Fault(Box<Diagnostic>),
}

/// Whoever steers a run. As a host it hears each record once, however often the run goes back.
pub trait Pilot: Host {
    /// Those that are set now.
    fn breakpoints(&self) -> &[Breakpoint];

    /// Asked now and then while it runs. `In` pauses it, and `Quit` ends it.
    fn interruption(&mut self) -> Option<Go>;

    /// The run stands still until this returns.
    fn stopped(&mut self, stop: &mut Stop) -> Go;
}

/// Where a breakpoint on a line of the source belongs: at the first statement that starts on it, or else at one that
/// goes on over it and holds no other, or else at the next in its file.
pub fn statement_at(story: &Story, line: Span) -> Option<Span> {
    let all = || story.0.program.written.iter().filter(|(_, what)| **what != Written::If).map(|(span, _)| *span);
    let file = story.source().file_span(line.start);
    let next = all().filter(|it| (line.start..file.end).contains(&it.start)).min_by_key(|it| (it.start, !it.end));
    let around = all().filter(|it| it.start < line.start && line.start < it.end).max_by_key(|it| it.start);
    let is_still_open = |around: &Span| next.is_none_or(|next| next.start > line.end && next.start >= around.end);
    let is_simple = |around: &Span| !all().any(|it| it.start > around.start && it.start < around.end);
    around.filter(is_still_open).filter(is_simple).or(next)
}

/// A statement of the run: its cascade, and how many that has begun with it. Both count from 1.
type Position = (u64, u64);
/// The triggers and the calls that have led to a statement.
type Depth = (usize, usize);

/// What the run is on its way to.
#[derive(Clone, Copy)]
enum Aim {
    /// A breakpoint, or a statement that is no deeper.
    Step(Option<Depth>),
    /// A breakpoint, or the next cascade.
    Leave,
    /// A statement that it has been at.
    Return(Position),
    /// It looks for the last breakpoint before a statement.
    Search { before: Position, found: Position },
}

struct Debugger<'a> {
    pilot: &'a mut dyn Pilot,
    asker: Asker,
    causes: Causes,
    aim: Aim,
    at: Position,
    /// The pilot has heard all that came before this.
    furthest: Position,
    /// The latest statement at each depth, as far as they have been watched.
    trail: Vec<(Position, Depth)>,
    unlooked: u32,
    /// Whether the run has been cancelled to begin again.
    restarts: bool,
}

/// Runs a world of a story for so many years, under a pilot. `first` is `On`, or `In` to stop at the first statement.
///
/// # Errors
///
/// Gives the fault that ended it, after the pilot has gone on from that, or that the pilot has quit.
pub fn debug(story: &Story, seed: u64, years: u64, first: Go, pilot: &mut dyn Pilot) -> Result<(), Halt> {
    let (mut aim, mut furthest) = (if first == Go::On { Aim::Step(None) } else { Aim::Return((0, 0)) }, (0, 0));
    loop {
        let (asker, causes, trail) = (Asker::new(story), Causes::default(), vec![]);
        let mut debugger =
            Debugger { pilot, asker, causes, aim, at: (0, 0), furthest, trail, unlooked: 0, restarts: false };
        let mut world = World::new(story, seed, WorldOptions::default());
        world.machine.watch_from(Some(i64::MIN));
        let ended = world.run_to_end(years, &mut debugger);
        if !debugger.restarts {
            return ended;
        }
        (aim, furthest) = (debugger.aim, debugger.furthest);
    }
}

impl Debugger<'_> {
    fn is_new(&self) -> bool {
        self.at >= self.furthest
    }

    /// Why a breakpoint stops the run here, if one does.
    fn breakpoint(&mut self, scene: &mut Scene) -> Option<Reason> {
        let span = scene.span();
        let conditions = self.pilot.breakpoints().iter().filter(|it| it.span == span).map(|it| &it.condition);
        for condition in conditions {
            let Some(condition) = condition else { return Some(Reason::Breakpoint(span)) };
            let frame = self.causes.frames(scene, 1);
            match self.asker.ask(scene, frame.first(), condition) {
                Err(error) => return Some(Reason::Condition(error)),
                Ok((_, Seen::Value(Loose::Bits(0)))) => {}
                Ok((_, Seen::Matches(rows))) if rows.is_empty() => {}
                Ok(_) => return Some(Reason::Breakpoint(span)),
            }
        }
        None
    }

    /// Comes to a statement, or to a fault.
    fn arrive(&mut self, scene: &mut Scene, fault: Option<&Diagnostic>) -> ControlFlow<()> {
        let depth = (scene.running().triggers, scene.depth());
        self.at.1 += 1;
        while self.trail.pop_if(|(_, other)| *other > depth).is_some() {}
        let previous = self.trail.last().map(|&(position, _)| position);
        self.trail.pop_if(|(_, other)| *other == depth);
        self.trail.push((self.at, depth));
        self.unlooked += 1;
        if self.unlooked >= BETWEEN_LOOKS {
            self.look_up()?;
        }
        let reason = match (self.aim, fault) {
            (Aim::Search { before, found }, _) if self.at >= before => return self.restart(Aim::Return(found)),
            (Aim::Search { before, .. }, _) => {
                if self.breakpoint(scene).is_some() {
                    self.aim = Aim::Search { before, found: self.at };
                }
                None
            }
            (_, Some(fault)) => Some(Reason::Fault(fault.clone().into())),
            (Aim::Return(goal), _) if self.at < goal => None,
            (Aim::Return((0, 0)), _) => Some(Reason::Entry),
            (Aim::Return(_), _) => self.breakpoint(scene).or(Some(Reason::Step)),
            (Aim::Leave, _) => self.breakpoint(scene),
            (Aim::Step(most), _) => self.breakpoint(scene).or((Some(depth) <= most).then_some(Reason::Step)),
        };
        let Some(reason) = reason else { return ControlFlow::Continue(()) };
        self.furthest = self.furthest.max(self.at);
        let frames = self.causes.frames(scene, usize::MAX);
        let is_trigger = frames[0].is_trigger;
        self.aim = Aim::Step(match self.pilot.stopped(&mut Stop { reason, scene, frames, asker: &mut self.asker }) {
            Go::On => None,
            Go::In => Some((usize::MAX, 0)),
            Go::Over => Some(depth),
            Go::Out if depth == (0, 0) => {
                self.aim = Aim::Leave;
                return ControlFlow::Continue(());
            }
            Go::Out if is_trigger => Some((depth.0 - 1, depth.1)),
            Go::Out => Some((depth.0, depth.1.saturating_sub(1))),
            Go::Back => return self.restart(Aim::Return(previous.unwrap_or(self.at))),
            Go::BackToBreakpoint => return self.restart(Aim::Search { before: self.at, found: (0, 0) }),
            Go::Quit => return ControlFlow::Break(()),
        });
        ControlFlow::Continue(())
    }

    fn restart(&mut self, aim: Aim) -> ControlFlow<()> {
        (self.aim, self.restarts) = (aim, true);
        ControlFlow::Break(())
    }

    fn look_up(&mut self) -> ControlFlow<()> {
        self.unlooked = 0;
        match self.pilot.interruption() {
            Some(Go::Quit) => return ControlFlow::Break(()),
            Some(_) if matches!(self.aim, Aim::Step(_) | Aim::Leave) => self.aim = Aim::Step(Some((usize::MAX, 0))),
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl Host for Debugger<'_> {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        if self.is_new() { self.pilot.record(record) } else { ControlFlow::Continue(()) }
    }

    fn debug(&mut self, text: &str) {
        if self.is_new() {
            self.pilot.debug(text);
        }
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        if self.is_new() {
            self.pilot.warning(warning, source);
        }
    }

    fn poll(&mut self, _years_done: u64) -> ControlFlow<()> {
        self.look_up()
    }

    fn watch(&mut self, scene: &mut Scene) -> ControlFlow<()> {
        match scene.sight {
            Sight::Offer => {
                self.at = (self.at.0 + 1, 0);
                if let Aim::Leave = self.aim {
                    self.aim = Aim::Step(Some((0, 0)));
                }
                scene.answer = u64::from(!matches!(self.aim, Aim::Return(goal) if self.at.0 + LEAD_IN < goal.0));
            }
            Sight::Note(note, _, [entity, _]) => {
                self.causes.note(scene, note, entity);
                match note {
                    Note::Statement | Note::ElseIf => return self.arrive(scene, None),
                    // So that a breakpoint in a function that a predicate calls is met, for the entity that matched.
                    Note::Query(_) | Note::Turn(_) => scene.answer = Detail::Clauses as u64,
                    _ => {}
                }
            }
            Sight::Fault(fault) => return self.arrive(scene, Some(fault)),
            Sight::Undone | Sight::Over { .. } | Sight::End => {}
        }
        ControlFlow::Continue(())
    }
}
