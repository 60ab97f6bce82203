//! Looking at a world between two cascades, which changes nothing that it holds or will do.

use std::sync::Arc;

use super::counters::Counters;
use super::coverage::Coverage;
use super::fault::{Attempts, NO_UNIT};
use super::pick::Pick;
use super::search::Finder;
use super::wording::marked;
use super::{Captured, Halt, Host, Machine, drawer};
use crate::compile::Loaded;
use crate::maps::Map;
use crate::program::{Gives, Local, Probe, RuleId, Type};
use crate::words::{Rng, Text};
use crate::world::table::Row;
use crate::world::texts::UNKNOWN;

const LOOK: u64 = Rng::label("look");
/// A world keeps the code of about this many probes that are no longer in use, and this many of their indexes.
const KEPT: usize = 256;

/// A value that can leave the machine that made it.
#[derive(Clone, Debug)]
pub(crate) enum Loose {
    Bits(u64),
    Text(String),
}

impl Loose {
    /// For a value that is text.
    pub(crate) fn into_text(self) -> String {
        if let Loose::Text(text) = self { text } else { UNKNOWN.into() }
    }
}

/// What a probe gave.
pub(crate) enum Seen {
    Value(Loose),
    Matches(Vec<Row>),
}

impl Seen {
    /// For a probe that gives a value.
    pub(crate) fn into_value(self) -> Loose {
        match self {
            Seen::Value(value) => value,
            Seen::Matches(_) => unreachable!("only an `each` gives matches"),
        }
    }
}

/// The probes that have been compiled for a world, by their addresses.
#[derive(Default)]
pub(super) struct Chunks {
    all: Map<usize, Box<Chunk>>,
    /// How many were left when the unused ones were last dropped.
    in_use: usize,
    /// The story's rules as watched code, once a cascade has been watched.
    pub watched: Option<Box<Chunk>>,
}

impl Chunks {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.watched = None;
    }

    /// For a store that is borrowed from another machine, whose code has indexes in it too.
    pub(super) fn keep_all_indexes(&mut self) {
        self.in_use = 1 << 20;
    }

    pub(super) fn forget_memos(&mut self) {
        self.all.values_mut().for_each(|chunk| chunk.memos.forget());
    }
}

/// A probe's code, with the parts of a machine that are laid out for one piece of code.
pub(super) struct Chunk {
    /// Held so that no other probe can have its address.
    probe: Option<Arc<Probe>>,
    pub loaded: Loaded,
    pub coverage: Coverage,
    counters: Counters,
    attempts: Attempts,
    finder: Finder,
    pick: Pick,
    memos: super::memo::Memos,
}

impl Chunk {
    pub(super) fn new(loaded: Loaded, probe: Option<Arc<Probe>>) -> Box<Chunk> {
        let code = &loaded.code;
        Box::new(Chunk {
            probe,
            coverage: Coverage::new(code),
            counters: Counters::new(code.labels.len()),
            attempts: Attempts::new(code.tries),
            finder: Finder::new(code.plans.len()),
            pick: Pick::default(),
            memos: super::memo::Memos::new(&code.memos),
            loaded,
        })
    }
}

impl Machine {
    /// `given` are the entities that the probe takes. They decide what its text draws, which uses nothing up.
    pub(crate) fn look(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        given: &[(Local, Row)],
        host: &mut dyn Host,
    ) -> Result<Seen, Halt> {
        self.look_with(story, probe, (given, &[]), host)
    }

    /// The same for a probe that gives text, which keeps its links. For `null` it is empty.
    pub(crate) fn look_at_prose(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        given: &[(Local, Row)],
    ) -> Result<Text, Halt> {
        self.look(story, probe, given, &mut ())?;
        let mut text = Text::default();
        text.push_marked(marked(&self.store, &self.texts, self.registers[0]));
        Ok(text)
    }

    /// The same for a probe with variables.
    pub(crate) fn look_with(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        (given, arguments): (&[(Local, Row)], &[Loose]),
        host: &mut dyn Host,
    ) -> Result<Seen, Halt> {
        let prepare = |machine: &mut Machine| {
            let key = machine.first_seed.fork(LOOK);
            machine.firing.key = given.iter().fold(key, |key, &(_, row)| key.fork(row.into()));
            given.iter().for_each(|&(local, row)| machine.registers[local.index()] = row.into());
            machine.pass_arguments(arguments);
        };
        self.aside(story, |machine| machine.probe(story, probe, host, prepare))
    }

    /// Does some work with tables from which nothing has been drawn, and logs none of the host's answers.
    pub(crate) fn aside<T>(&mut self, story: &Loaded, work: impl FnOnce(&mut Machine) -> T) -> T {
        let (own, asked) =
            (std::mem::replace(&mut self.drawer, drawer(story, self.first_seed)), self.asking.bookmark());
        let done = work(self);
        self.drawer = own;
        self.asking.go_back(asked);
        done
    }

    /// Runs the probe of a host's draw, from what the world's tables have left. `request` is as for
    /// [`begin_request`](super::begin_request).
    pub(crate) fn draw_for_host(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        (request, arguments): ((Rng, bool), &[Loose]),
        host: &mut dyn Host,
    ) -> Result<String, Halt> {
        let seen = self.probe(story, probe, host, |machine| {
            (machine.request, machine.firing.key) = (Some(request), request.0);
            machine.pass_arguments(arguments);
        });
        self.request = None;
        self.drawer.abort();
        Ok(seen?.into_value().into_text())
    }

    /// Runs a probe of a tale, on a machine that only follows a history. `values` are for its first locals. Text comes
    /// back with its marks, and what it draws turns on those values alone.
    pub(crate) fn glance(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        values: &[u64],
        more: &[(Local, Captured)],
    ) -> Result<Captured, Halt> {
        let is_text = probe.routine.result == Type::Text;
        if is_text {
            self.drawer = drawer(story, self.first_seed);
        }
        let give = |machine: &mut Machine| {
            machine.registers[..values.len()].copy_from_slice(values);
            for (local, value) in more {
                machine.registers[local.index()] = machine.restored(value);
            }
            if is_text {
                // The id of a string is not the same in a world that has been saved.
                let plain = values.iter().zip(&probe.routine.locals).filter(|(_, ty)| **ty != Type::Text);
                machine.firing.key = plain.fold(machine.first_seed.fork(LOOK), |key, (&value, _)| key.fork(value));
            }
        };
        self.run_probe(story, probe, &mut (), give, |machine| match machine.registers[0] {
            text @ 1.. if is_text => {
                let mut copy = Text::default();
                copy.push_marked(marked(&machine.store, &machine.texts, text));
                Captured::Text(copy)
            }
            bits => Captured::Word(bits),
        })
    }

    /// Takes on what such a machine cannot read from the history.
    pub(crate) fn keep_up_with(&mut self, world: &Machine) {
        self.kin.take_tangles(&world.kin);
        self.named.clone_from(&world.named);
    }

    /// Takes such a machine back to the checkpoint of its store, if that has one.
    pub(crate) fn take_back(&mut self, story: &Loaded) {
        if self.store.has_checkpoint() {
            self.forget_newcomers(story);
            self.store.roll_back(&story.blueprint.layout);
        }
    }

    fn pass_arguments(&mut self, arguments: &[Loose]) {
        for (at, argument) in arguments.iter().enumerate() {
            self.registers[at] = match argument {
                Loose::Bits(bits) => *bits,
                Loose::Text(text) => {
                    self.page.clear();
                    self.page.push_str(text);
                    self.keep_page()
                }
            };
        }
    }

    fn probe(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        host: &mut dyn Host,
        prepare: impl FnOnce(&mut Machine),
    ) -> Result<Seen, Halt> {
        self.run_probe(story, probe, host, prepare, |machine| machine.seen(probe))
    }

    fn run_probe<T>(
        &mut self,
        story: &Loaded,
        probe: &Arc<Probe>,
        host: &mut dyn Host,
        prepare: impl FnOnce(&mut Machine),
        read: impl FnOnce(&mut Machine) -> T,
    ) -> Result<T, Halt> {
        let address = Arc::as_ptr(probe).addr();
        let mut chunk = self.chunks.all.swap_remove(&address).map_or_else(|| self.compile(story, probe), Ok)?;
        let (meter, profile, years_before) = (self.meter, self.profile.take(), self.years_before);
        self.exchange(&mut chunk);
        // A fault, of the story or of an earlier probe, leaves these as they were.
        self.frames.clear();
        self.holes.clear();
        self.finder.start_over();
        self.years_before = self.years;
        self.meter.new_year(story.limits.steps);
        self.new_cascade(NO_UNIT, RuleId(u32::MAX), false);
        (self.firing.prose, self.firing.stamp) = (None, self.counters.stamp());
        prepare(self);
        let seen = self.execute(&chunk.loaded, host, 0).map(|()| read(self));
        self.exchange(&mut chunk);
        (self.meter, self.profile, self.years_before) = (meter, profile, years_before);
        if seen.is_ok() {
            self.chunks.all.insert(address, chunk);
        }
        seen
    }

    fn compile(&mut self, story: &Loaded, probe: &Arc<Probe>) -> Result<Box<Chunk>, Halt> {
        let (chunks, own_indexes) = (&mut self.chunks, story.blueprint.indexes.len());
        let is_crowded = self.store.specs.len() > own_indexes + KEPT + 8 * chunks.in_use;
        if is_crowded || chunks.all.len() > KEPT + 2 * chunks.in_use {
            chunks.all.retain(|_, chunk| chunk.probe.as_ref().is_some_and(|it| Arc::strong_count(it) > 1));
            chunks.in_use = chunks.all.len();
        }
        if is_crowded {
            chunks.clear();
            self.store.keep_indexes(own_indexes);
        }
        let loaded = story.compile_probe(probe, &mut self.store).map_err(Halt::Fault)?;
        Ok(Chunk::new(loaded, Some(probe.clone())))
    }

    pub(super) fn exchange(&mut self, chunk: &mut Chunk) {
        use std::mem::swap;
        swap(&mut self.coverage, &mut chunk.coverage);
        swap(&mut self.counters, &mut chunk.counters);
        swap(&mut self.attempts, &mut chunk.attempts);
        swap(&mut self.finder, &mut chunk.finder);
        swap(&mut self.pick, &mut chunk.pick);
        swap(&mut self.memos, &mut chunk.memos);
    }

    fn seen(&mut self, probe: &Probe) -> Seen {
        let value = self.registers[0];
        match probe.gives {
            Gives::Matches(_) => Seen::Matches(std::mem::take(&mut self.finder.rows)),
            _ if probe.routine.result == Type::Text && value != 0 => {
                Seen::Value(Loose::Text(self.str(value).to_owned()))
            }
            _ => Seen::Value(Loose::Bits(value)),
        }
    }

    /// A machine with this one's strings and no entities, to hold the world as it was at some moment.
    pub(crate) fn blank(&self, story: &Loaded) -> Machine {
        let mut blank = Machine::new(story, 0, false, None);
        blank.keep_up_with(self);
        blank.store.texts = self.store.texts.clone();
        blank.imported = self.imported.clone();
        Machine { first_seed: self.first_seed, started: true, ..blank }
    }
}
