//! The evaluator: runs a compiled story on a store, year by year.

mod agenda;
mod answers;
mod arithmetic;
mod best;
mod calendar;
mod cascade;
mod changes;
mod choose;
mod counters;
pub(crate) mod coverage;
mod days;
mod draws;
mod edits;
mod execute;
mod fates;
mod fault;
mod given;
mod import;
mod joins;
mod keys;
mod kin;
mod land;
mod lasting;
mod launch;
mod lineage;
mod marks;
mod memo;
mod meter;
mod named;
mod nearest;
mod permutation;
mod pick;
mod probes;
pub(crate) mod profile;
mod search;
mod sightings;
mod slices;
mod temps;
mod texts;
mod timetable;
mod travel;
mod undo;
mod variables;
mod warnings;
mod watching;
mod wording;
mod writes;

use crate::compile::Loaded;
use crate::compile::code::UnitId;
use crate::compile::op::{Pc, REGISTERS, Stream};
use crate::diagnostic::Diagnostic;
use crate::handles::{Record, Value};
use crate::program::{RuleId, RuleKind};
use crate::source::Source;
use crate::words::{self, Drawer, Rng, Text};
use crate::world::Store;
use crate::world::ledger::Offset;
use crate::world::table::Row;
pub(crate) use answers::Answers;
pub(crate) use days::Run;
pub(crate) use draws::begin_request;
pub(crate) use edits::Cells;
pub(crate) use fates::Standing;
pub(crate) use fault::{Limit, Trap};
pub(crate) use given::{Unfit, is_value, loose};
pub(crate) use lasting::{Captured, Lasting, Pending, Rows, Values};
pub(crate) use meter::cost::TABLE_EXPANSION;
pub(crate) use probes::{Loose, Seen};
use std::ops::ControlFlow;
pub(crate) use timetable::Due;
pub(crate) use variables::Variable;
pub(crate) use watching::{Scene, Sight};

/// What a world tells as it runs. Every method has a default, and `()` is the host that hears nothing.
pub trait Host {
    /// A record has been made. `Break` cancels the run.
    fn record(&mut self, _record: &Record<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// The story has called `debug`.
    fn debug(&mut self, _text: &str) {}

    /// The story could not do what it says, and the run goes on. It is an error if it is a fault that the
    /// world has [survived](crate::World::survive_faults). By default the report goes to [`Host::debug`].
    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        self.debug(warning.render(source, false).trim_end());
    }

    /// Called every few thousand steps, with the years that this run has finished. `Break` cancels the run.
    fn poll(&mut self, _years_done: u64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Gives the result of a `@host` function, or `None` to let its body serve. A method goes by `Type.name`, and `$self` is
    /// its first argument. If the function has no result, any value stands for having done its work. One that does not fit
    /// is a fault.
    fn answer<'a>(&'a mut self, _function: &str, _arguments: &[Value<'a>]) -> Option<Value<'a>> {
        None
    }

    /// For traces and the debugger, which run worlds of their own.
    #[doc(hidden)]
    fn watch(&mut self, _scene: &mut Scene<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Host for () {}

/// Two hosts as one, such as a [`Batch`](crate::Batch) and a game that answers. Both hear all, either may cancel, and the
/// first is asked first.
impl<A: Host + ?Sized, B: Host + ?Sized> Host for (&mut A, &mut B) {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        let first = self.0.record(record);
        self.1.record(record)?;
        first
    }

    fn debug(&mut self, text: &str) {
        self.0.debug(text);
        self.1.debug(text);
    }

    fn warning(&mut self, warning: &Diagnostic, source: &Source) {
        self.0.warning(warning, source);
        self.1.warning(warning, source);
    }

    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        self.0.poll(years_done)?;
        self.1.poll(years_done)
    }

    fn answer<'a>(&'a mut self, function: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        self.0.answer(function, arguments).or_else(|| self.1.answer(function, arguments))
    }
}

/// Why a run ended early. The world can still be read, but runs no further, unless only a [slice](crate::World::run_slice)
/// was cancelled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The story did something that has no meaning, or passed a limit.
    Fault(Box<Diagnostic>),
    /// The host asked for it.
    Cancelled,
}

impl std::fmt::Display for Halt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Halt::Fault(fault) => &fault.message,
            Halt::Cancelled => "the run was cancelled",
        })
    }
}

impl std::error::Error for Halt {}

/// One run of an event, a trigger or a schedule block.
#[derive(Clone, Copy)]
struct Firing {
    unit: UnitId,
    /// The rule that it belongs to.
    rule: RuleId,
    secret: bool,
    offset: Offset,
    /// The length of its entry in the ledger.
    words: u32,
    /// Its place in the [`lineage::Lineage`].
    node: u32,
    /// Greater than that of every firing before it.
    stamp: u64,
    /// What the firings and the table draws that it leads to are forked from.
    key: Rng,
    fate: Rng,
    prose: Option<Rng>,
    scheduled: u64,
}

/// Room for the frames of ordinary calls. Most registers are never touched, and so take no memory.
const SHALLOW: usize = 1 << 12;

/// Labels of a firing's forks. Those of rules and tables are hashes of their names.
const PROSE: u64 = Rng::label("prose");
const SCHEDULE: u64 = Rng::label("schedule");

impl Firing {
    #[inline(always)]
    fn rng(&mut self, stream: Stream) -> &mut Rng {
        match stream {
            Stream::Fate => &mut self.fate,
            Stream::Prose => self.prose.get_or_insert_with(|| self.key.fork(PROSE)),
        }
    }
}

/// Where a call goes back to.
#[derive(Clone, Copy)]
struct Frame {
    pc: Pc,
    base: u32,
}

/// A world's state, with all the working space of its evaluator.
pub(crate) struct Machine {
    pub store: Store,
    pub coverage: coverage::Coverage,
    pub profile: Option<Box<profile::Profile>>,
    pub records: u64,
    /// Simulated so far.
    pub years: u64,
    seed: Rng,
    /// The seed that the world began with, which what never changes in it is drawn from.
    pub first_seed: Rng,
    started: bool,
    /// The `@start` events that have yet to run.
    starts: Vec<RuleId>,
    /// Those that `coverage` does not count, since they were under other stories.
    earlier_firings: u64,
    /// What `years` was when the host last asked for more.
    years_before: u64,
    agenda: agenda::Agenda,
    timetable: timetable::Timetable,
    days: days::Days,
    marks: marks::Marks,
    drawer: Drawer,
    /// By type: whether a singleton has been through its `create`.
    created: Vec<bool>,
    kin: kin::Kin,
    keys: keys::Keys,
    named: named::Named,
    /// For each row of the story's data, its entity, or 0 if it has none yet.
    pub imported: Vec<Row>,
    /// One for each of the story's.
    pub fates: Vec<fates::Fate>,
    pub asking: answers::Asking,
    slice: slices::Slice,

    /// Whether any cascade on the calendar may have to be undone, or is watched.
    is_wary: bool,
    watching: watching::Watching,
    undo: undo::Undo,
    /// Those of the firing that may be tried again.
    arguments: Vec<Captured>,
    firing: Firing,
    /// The arguments of the events that are running, the innermost last.
    given: Vec<u64>,
    callers: Vec<cascade::Caller>,
    frames: Vec<Frame>,
    registers: Vec<u64>,
    changes: changes::Changes,
    lineage: lineage::Lineage,
    counters: counters::Counters,
    meter: meter::Meter,
    attempts: fault::Attempts,
    finder: search::Finder,
    pick: pick::Pick,
    ways: travel::Ways,
    reaches: nearest::Reaches,
    memos: memo::Memos,
    chunks: probes::Chunks,
    texts: temps::Temps<Text>,
    old_sets: temps::Temps<Vec<u64>>,
    /// The firings as they were before each hole of a table that is being evaluated.
    holes: Vec<(Firing, counters::Nest)>,
    /// The key of the host's draw, and whether it must differ from those before.
    request: Option<(Rng, bool)>,
    page: Text,
    scratch: String,
    words: Vec<u64>,
    /// The size of the stored strings at which the unused ones are next forgotten.
    sweep_at: usize,
}

pub(crate) fn drawer(story: &Loaded, seed: Rng) -> Drawer {
    let limits = story.limits;
    Drawer::new(seed, words::Limits { depth: limits.call_depth, text: limits.text_bytes, ..Default::default() })
}

impl Machine {
    pub(crate) fn new(story: &Loaded, seed: u64, keep_history: bool, clock: Option<fn() -> u64>) -> Machine {
        let (code, schema, seed) = (&story.code, &story.program.schema, Rng::new(seed));
        let (unit, rule, key) = (0, RuleId(0), seed);
        let rules = (0..).map(RuleId).zip(&story.program.rules);
        let starts = rules.filter(|(_, rule)| matches!(rule.kind, RuleKind::Event { start: true, .. }));
        let mut machine = Machine {
            store: Store::new(schema, &story.blueprint, keep_history),
            coverage: coverage::Coverage::new(code),
            profile: clock.map(|clock| Box::new(profile::Profile::new(clock, code.units.len()))),
            records: 0,
            years: 0,
            seed,
            first_seed: seed,
            started: false,
            starts: starts.map(|(id, _)| id).collect(),
            earlier_firings: 0,
            years_before: 0,
            agenda: agenda::Agenda::default(),
            timetable: timetable::Timetable::new(story, seed),
            days: days::Days::new(story),
            marks: marks::Marks::default(),
            drawer: drawer(story, seed),
            created: vec![false; schema.types.len()],
            kin: kin::Kin::new(story),
            keys: keys::Keys::default(),
            named: named::Named::new(story),
            imported: vec![],
            fates: vec![fates::Fate::default(); code.fates.len()],
            asking: answers::Asking::default(),
            slice: slices::Slice::default(),
            is_wary: !code.fates.is_empty(),
            watching: watching::Watching::default(),
            undo: undo::Undo::default(),
            arguments: vec![],
            firing: Firing {
                unit,
                rule,
                secret: false,
                offset: 0,
                words: 1,
                node: 0,
                stamp: 0,
                key,
                fate: key,
                prose: None,
                scheduled: 0,
            },
            given: vec![],
            callers: vec![],
            frames: vec![],
            registers: vec![0; REGISTERS + SHALLOW],
            changes: changes::Changes::default(),
            lineage: lineage::Lineage::default(),
            counters: counters::Counters::new(code.labels.len()),
            meter: meter::Meter::new(story.limits.steps),
            attempts: fault::Attempts::new(code.tries),
            finder: search::Finder::new(code.plans.len()),
            pick: pick::Pick::default(),
            ways: travel::Ways::default(),
            reaches: nearest::Reaches::default(),
            memos: memo::Memos::new(&code.memos),
            chunks: probes::Chunks::default(),
            texts: temps::Temps::default(),
            old_sets: temps::Temps::default(),
            holes: vec![],
            request: None,
            page: Text::default(),
            scratch: String::new(),
            words: vec![],
            sweep_at: 0,
        };
        machine.set_day(story, 1);
        machine
    }

    #[inline(always)]
    pub(crate) fn year(&self) -> i64 {
        self.store.year
    }

    /// The memory held, in bytes. `registers` is the number of those in use elsewhere.
    pub(crate) fn bytes(&self, registers: usize) -> u64 {
        let stacks = held(&self.callers) + held(&self.given) + held(&self.frames) + held(&self.holes) + 8 * registers;
        let queues = self.agenda.bytes() + self.changes.bytes() + self.lineage.bytes() + self.counters.bytes();
        let texts = self.texts.bytes(Text::bytes) + self.old_sets.bytes(held) + self.drawer.bytes();
        self.store.bytes()
            + (stacks
                + queues
                + texts
                + self.days.bytes()
                + self.marks.bytes()
                + self.undo.bytes()
                + self.asking.bytes()
                + self.finder.bytes()
                + self.ways.bytes()
                + self.keys.bytes()) as u64
    }
}

fn held<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
