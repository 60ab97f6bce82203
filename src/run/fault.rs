//! Faults of a run: getting over those that only a plan met, and telling the author of the rest.

use super::meter::Meter;
use super::variables::Variable;
use super::{Frame, Halt, Machine};
use crate::compile::Loaded;
use crate::compile::code::UnitId;
use crate::compile::op::{Op, Pc};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Set;
use crate::program::{RoutineId, RuleKind, Type, TypeId};
use crate::words::{self, DrawError, PoolId};
use crate::world::table::Table;

/// The unit of what is no rule: a probe, the test of a fate, or a host's edit.
pub(super) const NO_UNIT: UnitId = UnitId::MAX;
/// The most links of a chain, and the most entities, that a report shows.
const SHOWN: usize = 8;
/// The most routines whose variables it shows, and the most of each.
const FRAMES_SHOWN: usize = 4;
const VARIABLES_SHOWN: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trap {
    Overflow,
    DivisionByZero,
    NegativeRoot,
    Assertion,
    Clock,
    LateMap,
    EndOfTime,
    Exhausted(PoolId),
    Taken(TypeId),
    Unnamed(TypeId),
    /// A host's text is no value of this type.
    Unreadable(Type),
    Limit(Limit),
    /// What the host gave for a function does not fit.
    Answer,
    Cancelled,
    /// The slice is over.
    Paused,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Steps,
    Depth,
    Cascade,
    Text,
    Memory,
    Entities,
    Search,
}

impl From<DrawError> for Trap {
    fn from(error: DrawError) -> Trap {
        match error {
            DrawError::Exhausted { pool, .. } => Trap::Exhausted(pool),
            DrawError::Limit { limit, .. } => Trap::Limit(match limit {
                words::Limit::Depth => Limit::Depth,
                words::Limit::Text => Limit::Text,
                words::Limit::Steps => Limit::Steps,
                words::Limit::DeadEnds => Limit::Search,
            }),
        }
    }
}

impl Trap {
    /// `shown` is the text of an assertion.
    pub(crate) fn describe(self, story: &Loaded, span: Span, shown: Option<&str>) -> Diagnostic {
        let error = |code, message: &str| Diagnostic::error(code, span, message);
        match self {
            Trap::Overflow => error("overflow", "this number is too large to hold")
                .help("a number reaches about 9.2e18 either side of zero; keep it within bounds with `min` or `clamp`"),
            Trap::DivisionByZero => error("division-by-zero", "division by zero")
                .help("test the divisor first, or keep it above zero with `max(…, 1)`"),
            Trap::NegativeRoot => error("negative-root", "the square root of a number below zero")
                .help("keep it from going below zero with `max(…, 0)`"),
            Trap::Assertion => {
                Diagnostic { label: shown.map(str::to_owned), ..error("assertion", "an assertion failed") }
            }
            Trap::Clock => error("clock", "the year is set after the start")
                .help("the clock moves by itself; set `#Time.year` only in an event with `@start`"),
            Trap::LateMap => error("late-map", "this type already has entities, so it cannot be filled with cells")
                .help("put `@map` before a new type"),
            Trap::EndOfTime => error("overflow", "the clock has come to the last year that a number can hold"),
            Trap::Exhausted(pool) => {
                let capacity = story.program.grammar.capacity(pool);
                let table = &story.program.tables[pool.0 as usize];
                error("exhausted", &format!("the table `{}` has nothing left to give", table.name))
                    .related(table.span, format!("its capacity is {capacity}"))
                    .help("give it more entries, or one that no guard rules out; `exhausted(…)` tells if a `@distinct` table has run dry")
            }
            Trap::Unreadable(ty) => {
                error("bad-draw", "the draw gives this parameter a value of another type").help(match ty {
                    Type::Bool => "write `true` or `false`".into(),
                    Type::Number => "write a whole number".into(),
                    Type::Enum(id) => {
                        format!("write one of {}", story.program.schema.enums[id.index()].values.join(", "))
                    }
                    _ => String::from("write a number"),
                })
            }
            Trap::Taken(ty) => {
                let ty = &story.type_names[ty.index()];
                error("duplicate-key", &format!("another `{ty}` has this key already")).help(format!(
                    "test `{ty}[…]` for `null` first, or write `set {ty}[…].… = …`, which creates it only if need be"
                ))
            }
            Trap::Unnamed(ty) => error(
                "not-yet-named",
                &format!("no `{}` has been given this name yet", story.type_names[ty.index()]),
            )
            .help("create it earlier, in a `@start` event or a data file; or look for it with `if pick …: (name = …)`"),
            Trap::Limit(limit) => {
                let (message, help) = limit.describe(story);
                error("limit", &message).help(help)
            }
            Trap::Answer => Diagnostic {
                label: shown.map(str::to_owned),
                ..error("bad-answer", "the game's answer does not fit this function").help("mend the game, or the type")
            },
            Trap::Cancelled | Trap::Paused => error("cancelled", "the run was cancelled"),
        }
    }
}

impl Limit {
    fn describe(self, story: &Loaded) -> (String, &'static str) {
        let limits = story.limits;
        match self {
            Limit::Steps => (
                format!("one year takes more than the limit of {} steps", limits.steps),
                "look for a loop or a cascade that never ends, or raise the limit (`--max-steps`)",
            ),
            Limit::Depth => (
                format!("calls or tables nest deeper than the limit of {}", limits.call_depth),
                "give the recursion a case that ends it, or raise the limit (`--max-call-depth`)",
            ),
            Limit::Cascade => (
                format!("a cascade of triggers runs deeper than the limit of {}", limits.cascade_depth),
                "give the trigger a predicate that ends it, or raise the limit (`--max-cascade-depth`)",
            ),
            Limit::Text => (
                format!("a text is longer than the limit of {} bytes", limits.text_bytes),
                "look for text that is joined to itself, or raise the limit (`--max-text`)",
            ),
            Limit::Memory => (
                format!("the world takes more memory than the limit of {} bytes", limits.memory_bytes),
                "look for something that multiplies without end, or raise the limit (`--max-memory`)",
            ),
            Limit::Entities => (
                format!("a type has reached the limit of {} entities", Table::MOST),
                "look for something that multiplies without end",
            ),
            Limit::Search => (
                "a draw passed the limit of its search for a result that is allowed".into(),
                "nearly all that this table can give is avoided, ruled out or taken; give it more entries",
            ),
        }
    }
}

/// What the outermost `Try` goes back to.
#[derive(Clone, Copy)]
struct Attempt {
    id: u32,
    resume: Frame,
    frames: usize,
    rows: usize,
    drawing: (usize, usize),
    meter: Meter,
}

pub(super) struct Attempts {
    depth: u32,
    outermost: Option<Attempt>,
    /// For each `Try`, the count of years until which it is not worth making again.
    barred: Vec<u64>,
}

impl Attempts {
    pub(super) fn new(tries: u32) -> Attempts {
        Attempts { depth: 0, outermost: None, barred: vec![0; tries as usize] }
    }

    pub(super) fn abandon(&mut self) {
        self.depth = 0;
    }
}

impl Machine {
    /// Tells whether to make the attempt.
    #[inline(never)]
    pub(super) fn attempt(&mut self, id: u32, resume: Frame) -> bool {
        let (drawing, attempts) = (self.drawing(), &mut self.attempts);
        if attempts.barred[id as usize] > self.years {
            return false;
        }
        if attempts.depth == 0 {
            let (frames, rows) = (self.frames.len(), self.finder.rows.len());
            attempts.outermost = Some(Attempt { id, resume, frames, rows, drawing, meter: self.meter });
        }
        attempts.depth += 1;
        true
    }

    #[inline(always)]
    pub(super) fn succeed(&mut self, free: bool) {
        self.attempts.depth -= 1;
        if free && let Some(attempt) = self.attempts.outermost {
            self.meter = attempt.meter;
            self.meter.interrupt();
        }
    }

    /// Gives the place to go on from, if the fault came within an attempt. Going back to the outermost, and not
    /// trying it again for a while, keeps nested attempts from multiplying the work.
    pub(super) fn recover(&mut self, trap: Trap) -> Option<Frame> {
        let is_final = matches!(trap, Trap::Cancelled | Trap::Limit(Limit::Memory));
        let attempt = self.attempts.outermost.filter(|_| self.attempts.depth > 0 && !is_final)?;
        self.attempts.barred[attempt.id as usize] =
            if matches!(trap, Trap::Limit(_)) { u64::MAX } else { self.years + 1 };
        (self.attempts.depth, self.meter) = (0, attempt.meter);
        self.frames.truncate(attempt.frames);
        self.finder.rows.truncate(attempt.rows);
        self.abort_draws(attempt.drawing);
        Some(attempt.resume)
    }

    /// For a fault outside any firing.
    #[cold]
    pub(super) fn halt_between(&self, story: &Loaded, trap: Trap) -> Halt {
        match trap {
            Trap::Cancelled => Halt::Cancelled,
            _ => Halt::Fault(Box::new(
                trap.describe(story, Span::NOWHERE, None).note(format!("in year {}", self.year())),
            )),
        }
    }

    /// `at` is just past the instruction at fault.
    #[cold]
    pub(super) fn halt(&self, story: &Loaded, trap: Trap, at: Frame, registers: &[u64]) -> Halt {
        let shown = match (trap, story.code.ops[at.pc as usize - 1]) {
            (Trap::Cancelled, _) => return Halt::Cancelled,
            (Trap::Answer, _) => Some(&*self.asking.complaint),
            (_, Op::Fail { shown: Some(text) }) => Some(self.str(registers[(at.base + text) as usize])),
            _ => None,
        };
        let code = &story.code;
        let span = code.places[at.pc as usize - 1].span;
        let mut fault = trap.describe(story, span, shown);
        let frames = || std::iter::once(&at).chain(self.frames.iter().rev());
        let (mut chain, mut held) = (vec![], vec![]);
        let mut in_firing = true;
        for (depth, frame) in frames().enumerate() {
            let (op, place) = (code.ops[frame.pc as usize - 1], code.places[frame.pc as usize - 1]);
            in_firing &= depth == 0 || !matches!(op, Op::Fire { .. });
            if depth > 0
                && fault.related.len() < 2
                && place.span != span
                && fault.related.iter().all(|(known, _)| *known != place.span)
            {
                fault = fault.related(place.span, "reached from here");
            }
            let (routine, variables) = self.variables(story, *frame, registers);
            if in_firing && held.len() < FRAMES_SHOWN {
                held.extend(self.inlined_variables(story, *frame, registers).map(|(callee, own)| (Some(callee), own)));
                held.push((routine, variables));
            }
            if let Some(routine) = routine
                && in_firing
                && code.units.get(self.firing.unit as usize).is_none_or(|unit| unit.routine != routine)
            {
                let kind = if story.program.fates.iter().any(|it| it.routine == routine) { "fate" } else { "function" };
                chain.push(format!("{kind} `{}`", story.program.routines[routine.index()].name));
            }
        }
        if self.firing.unit != NO_UNIT {
            chain.extend(self.lineage.line(self.firing.node).map(|node| self.unit_name(story, node.unit)));
        }
        let when = if self.started {
            format!("in year {}", self.year())
        } else {
            format!("at the start, in year {}", self.year())
        };
        fault = fault.note(if chain.is_empty() { when } else { format!("{when}, in {}", shorten(&chain)) });
        fault.notes.extend(self.tell_variables(story, &held));
        Halt::Fault(Box::new(fault))
    }

    /// A note for each routine's variables, the innermost first, and one for the entities that none of them holds.
    fn tell_variables(&self, story: &Loaded, held: &[(Option<RoutineId>, Vec<Variable>)]) -> Vec<String> {
        let mut notes = vec![];
        for (routine, variables) in held.iter().filter_map(|(routine, variables)| Some(((*routine)?, variables))) {
            let named: Vec<_> = variables.iter().filter(|it| !it.name.is_empty()).collect();
            let (earlier, latest) = named.split_at(named.len().saturating_sub(VARIABLES_SHOWN));
            let told = latest.iter().map(|it| format!("{} = {}", it.name, self.show(story, it.ty, it.value)));
            let told: Vec<_> = (!earlier.is_empty()).then(|| "…".to_owned()).into_iter().chain(told).collect();
            let name = &story.program.routines[routine.index()].name;
            notes.extend((!told.is_empty()).then(|| format!("in `{name}`: {}", told.join(", "))));
        }
        let all = || held.iter().flat_map(|(_, variables)| variables);
        let is_named =
            |it: &Variable| all().any(|other| !other.name.is_empty() && (other.ty, other.value) == (it.ty, it.value));
        let others = all().filter(|it| matches!(it.ty, Type::Entity(_)) && it.value != 0 && !is_named(it));
        let others = Set::from_iter(others.take(SHOWN).map(|it| self.show(story, it.ty, it.value)));
        notes.extend((!others.is_empty()).then(|| format!("in hand: {}", Vec::from_iter(others).join(", "))));
        notes
    }

    fn unit_name(&self, story: &Loaded, unit: UnitId) -> String {
        let rules = &story.program.rules;
        match rules.get(unit as usize) {
            Some(rule) if matches!(rule.kind, RuleKind::Trigger(_)) => format!("trigger `{}`", rule.name),
            Some(rule) => format!("event `{}`", rule.name),
            None if unit == NO_UNIT => "the host's edit".into(),
            None => {
                let root = self.callers.first().map_or(&self.firing, |caller| &caller.firing);
                let written_in = &story.program.routines[story.code.units[unit as usize].routine.index()].name;
                let owner = if root.unit == unit { &rules[root.rule.index()].name } else { written_in };
                format!("a block scheduled by `{owner}`")
            }
        }
    }
}

/// A chain from the innermost link out, with repeats counted and the middle of a long one left out.
fn shorten(chain: &[String]) -> String {
    let counted =
        |run: &[String]| if run.len() == 1 { run[0].clone() } else { format!("{} ({} times)", run[0], run.len()) };
    let mut links: Vec<_> = chain.chunk_by(|a, b| a == b).map(counted).collect();
    if links.len() > SHOWN {
        let middle = SHOWN / 2..links.len() - SHOWN / 2 + 1;
        links.splice(middle.clone(), [format!("{} more", middle.len())]);
    }
    links.join(", from ")
}

impl Frame {
    pub(super) fn at(pc: usize, base: usize) -> Frame {
        Frame { pc: pc as Pc, base: base as u32 }
    }
}
