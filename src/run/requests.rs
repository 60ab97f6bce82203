//! What a host does between two years: looking at the world, and calling an event.

use super::fault::NO_UNIT;
use super::{Halt, Host, Machine, drawer};
use crate::program::{Gives, Local, ProbeId, RuleId, Type};
use crate::story::Loaded;
use crate::words::Rng;
use crate::world::ledger::Origin;
use crate::world::table::Row;

const CALL: u64 = Rng::label("call");
const LOOK: u64 = Rng::label("look");

/// A value that can leave the machine that made it.
#[derive(Clone, Debug)]
pub(crate) enum Loose {
    Bits(u64),
    Text(String),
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

/// A second machine, which borrows a world's store for each probe. All that a probe counts, spends or claims is here,
/// and a probe that faults leaves the world sound.
#[derive(Default)]
pub(crate) struct Looker(Option<Box<Machine>>);

impl Looker {
    /// `given` are the entities that the probe takes. They decide what its text draws.
    pub(crate) fn look(
        &mut self,
        (story, world): (&Loaded, &mut Machine),
        probe: ProbeId,
        given: &[(Local, Row)],
        host: &mut dyn Host,
    ) -> Result<Seen, Halt> {
        let mut eye = self.0.take().unwrap_or_else(|| Box::new(Machine::new(story, 0, false, None)));
        (eye.started, eye.years, eye.years_before) = (true, world.years, world.years);
        eye.meter.new_year(story.limits.steps);
        eye.new_cascade(NO_UNIT, RuleId(u32::MAX), false);
        eye.finder.start_over();
        eye.drawer = drawer(story, world.seed);
        let key = given.iter().fold(world.seed.fork(LOOK), |key, &(_, row)| key.fork(row.into()));
        (eye.firing.key, eye.firing.prose, eye.firing.stamp) = (key, None, eye.counters.stamp());
        given.iter().for_each(|&(local, row)| eye.registers[local.index()] = row.into());

        eye.swap_state(world);
        let ended = eye.execute(story, host, story.code.probes[probe]);
        let seen = ended.map(|()| eye.seen(story, probe));
        eye.swap_state(world);
        self.0 = seen.is_ok().then_some(eye);
        seen
    }
}

impl Machine {
    fn swap_state(&mut self, other: &mut Machine) {
        std::mem::swap(&mut self.store, &mut other.store);
        std::mem::swap(&mut self.kin, &mut other.kin);
    }

    fn seen(&mut self, story: &Loaded, probe: ProbeId) -> Seen {
        let (probe, value) = (&story.program.asked.probes[probe], self.registers[0]);
        let is_text = story.program.routines[probe.routine.index()].result == Type::Text;
        match probe.gives {
            Gives::Matches(_) => Seen::Matches(std::mem::take(&mut self.finder.rows)),
            _ if is_text && value != 0 => Seen::Value(Loose::Text(self.str(value).to_owned())),
            _ => Seen::Value(Loose::Bits(value)),
        }
    }

    /// Runs an event for the host. `number` counts the world's calls from 1, and `repeat` those of this event in this
    /// year, so that no call moves the luck of anything else.
    pub(crate) fn call_for_host(
        &mut self,
        story: &Loaded,
        (rule, arguments): (RuleId, &[Loose]),
        (number, repeat): (u32, u64),
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let unit = &story.code.units[rule.index()];
        self.meter.new_year(story.limits.steps);
        self.new_cascade(rule.0, rule, unit.secret);
        for (register, argument) in self.registers.iter_mut().zip(arguments) {
            *register = match argument {
                Loose::Bits(bits) => *bits,
                Loose::Text(text) => self.store.texts.intern(text).into(),
            };
        }
        let key = self.seed.fork(story.code.labels[rule.index()]).fork(CALL).fork(self.year() as u64).fork(repeat);
        self.begin(key, Origin::Calendar, number);
        self.execute(story, host, unit.entry)
    }

    /// From here on, [`Host::poll`] counts the years done from 0.
    pub(crate) fn begin_run(&mut self) {
        self.years_before = self.years;
    }

    /// An empty machine for this one's entities, under another compilation of its story or the same.
    pub(crate) fn vessel(&self, story: &Loaded) -> Machine {
        let mut vessel = Machine::new(story, 0, false, None);
        vessel.kin.take_tangles(&self.kin);
        Machine { seed: self.seed, started: true, ..vessel }
    }
}
