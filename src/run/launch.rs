//! Running a firing that no other has caused, and undoing its cascade if that faults or breaks a fate.

use super::fates::Outcome;
use super::lasting::{Captured, Pending};
use super::temps::is_temp;
use super::{Firing, Halt, Host, Machine};
use crate::compile::Loaded;
use crate::compile::code::Capture;
use crate::diagnostic::Diagnostic;
use crate::words::Rng;
use crate::world::ledger::{Offset, Origin};
use crate::world::table::Row;

/// How often a firing is tried before a fate has its way.
pub(super) const TRIES: u64 = 8;
const RETRY: u64 = Rng::label("retry");

/// Why such a firing runs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    Start,
    Date,
    Frequency,
    /// With the firing that scheduled it.
    Block(Offset),
    /// The host's call of that number.
    Call(u32),
}

/// The tries at a firing whose cascade may be undone.
pub(super) struct Trial {
    pub root: Firing,
    pub key: Rng,
    pub why: Occasion,
    /// How many have been undone.
    pub tries: u64,
    /// For a `@start` event, the entities of data files before it.
    pub imported: Option<Vec<Row>>,
    pub was_paused: bool,
}

impl Machine {
    /// From here on a cascade that faults is undone and reported, or ends the run.
    pub(crate) fn survive_faults(&mut self, survives: bool) {
        self.undo.survives_faults = survives;
        self.is_wary = survives || !self.fates.is_empty();
    }

    pub(crate) fn survives_faults(&self) -> bool {
        self.undo.survives_faults
    }

    /// Runs the firing that [`Machine::new_cascade`] has named, whose arguments are in the registers. A fault of a
    /// host's call leaves the world as it was.
    #[inline(always)]
    pub(super) fn launch(&mut self, story: &Loaded, host: &mut dyn Host, key: Rng, why: Occasion) -> Result<(), Halt> {
        let is_tempted =
            || self.undo.survives_faults || story.code.tempts_fate.get(self.firing.unit as usize) == Some(&true);
        if matches!(why, Occasion::Call(_)) || self.is_wary && (self.is_offered() || self.started && is_tempted()) {
            return self.launch_warily(story, host, key, why);
        }
        self.set_off(story, host, key, why)
    }

    #[inline(always)]
    fn set_off(&mut self, story: &Loaded, host: &mut dyn Host, key: Rng, why: Occasion) -> Result<(), Halt> {
        match why {
            Occasion::Block(cause) => self.begin(key, Origin::Schedule, cause),
            Occasion::Call(number) => {
                let registers = std::mem::take(&mut self.registers);
                self.given.clear();
                self.begin_call(&story.code, key, (Origin::Calendar, number), (&registers, 0));
                self.registers = registers;
            }
            Occasion::Start | Occasion::Date | Occasion::Frequency => self.begin(key, Origin::Calendar, 0),
        }
        self.execute(story, host, story.code.units[self.firing.unit as usize].entry)
    }

    #[inline(never)]
    fn launch_warily(&mut self, story: &Loaded, host: &mut dyn Host, key: Rng, why: Occasion) -> Result<(), Halt> {
        if self.is_offered() {
            return self.watch(story, host, &mut |machine, story, host| machine.launch(story, host, key, why));
        }
        let root = self.firing;
        self.keep_arguments(story);
        let imported = (why == Occasion::Start).then(|| self.imported.clone());
        if self.review_fates(story, host, why != Occasion::Start)? {
            self.arm(&root);
        }
        self.begin_undoable();
        let ran = self.set_off(story, host, key, why);
        self.judge(story, host, Trial { root, key, why, tries: 0, imported, was_paused: false }, ran)
    }

    /// Lets the try that has run stand, or undoes it and makes the next.
    #[inline]
    pub(super) fn judge(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        mut trial: Trial,
        mut ran: Result<(), Halt>,
    ) -> Result<(), Halt> {
        let why = trial.why;
        let (fate, luck) = loop {
            let verdict = ran.and_then(|()| self.broken_fate(story, host));
            if self.slice.is_paused() {
                self.slice.trial = Some(trial);
                return Err(Halt::Cancelled);
            }
            self.slice.took_back |= trial.was_paused && verdict != Ok(None);
            let broken = match verdict {
                Ok(None) => {
                    self.accept_fates(why != Occasion::Start);
                    return self.let_stand(story, host);
                }
                Ok(Some(fate)) => fate,
                Err(halt) => return self.meet_fault(story, host, halt, why),
            };
            self.undo(story, host);
            trial.imported.iter().for_each(|rows| self.imported.clone_from(rows));
            self.count_undone(story, broken, trial.root.rule, why);
            trial.tries += 1;
            let luck = trial.key.fork(RETRY).fork(trial.tries);
            if trial.tries == TRIES || matches!(why, Occasion::Call(_)) {
                break (broken, luck);
            }
            self.arm(&trial.root);
            self.begin_undoable();
            ran = self.set_off(story, host, luck, why);
        };
        let root = trial.root;
        match self.give_way(story, fate, root.rule, why) {
            Outcome::Nothing => {}
            Outcome::Warning(warning) => host.warning(&warning, &story.source),
            Outcome::Fault(fault) if self.goes_on_after(why) => report(story, host, fault),
            Outcome::Fault(fault) => return Err(Halt::Fault(fault.into())),
        }
        if let Occasion::Block(cause) = why {
            self.put_off(&root, cause, luck);
        }
        Ok(())
    }

    /// A world whose start has failed is none to go on with, and a call's fault goes to its caller.
    fn goes_on_after(&self, why: Occasion) -> bool {
        self.undo.survives_faults && !matches!(why, Occasion::Start | Occasion::Call(_))
    }

    /// Whether the year's steps or the world's memory are used up, so that all that follows would fault too.
    pub(super) fn is_spent(&self, story: &Loaded) -> bool {
        self.meter.left() == 0 || self.bytes(0) > story.limits.memory_bytes
    }

    #[cold]
    fn meet_fault(&mut self, story: &Loaded, host: &mut dyn Host, halt: Halt, why: Occasion) -> Result<(), Halt> {
        let is_call = matches!(why, Occasion::Call(_));
        match halt {
            Halt::Fault(fault) if is_call || self.goes_on_after(why) && !self.is_spent(story) => {
                self.abandon();
                self.undo(story, host);
                if is_call {
                    return Err(Halt::Fault(fault.note("the call is undone, and has changed nothing").into()));
                }
                report(story, host, fault.note("that firing is undone, with all that it set off"));
                Ok(())
            }
            // The world ends here, and holds all that has happened.
            halt => {
                _ = self.let_stand(story, host);
                Err(halt)
            }
        }
    }

    #[inline]
    fn keep_arguments(&mut self, story: &Loaded) {
        let unit = &story.code.units[self.firing.unit as usize];
        self.arguments.clear();
        for at in 0..story.program.routines[unit.routine.index()].params as usize {
            let value = self.registers[at];
            self.arguments.push(match unit.captures.get(at.wrapping_sub(1)) {
                Some(Capture::Text) if is_temp(value) => Captured::Text(self.texts.get(value).clone()),
                Some(Capture::Members) => Captured::Members(self.old_sets.get(value).clone()),
                _ => Captured::Word(value),
            });
        }
    }

    /// Makes the firing ready to begin again.
    fn arm(&mut self, root: &Firing) {
        self.new_cascade(root.unit, root.rule, root.secret);
        let arguments = std::mem::take(&mut self.arguments);
        for (at, argument) in arguments.iter().enumerate() {
            self.registers[at] = self.restored(argument);
        }
        self.arguments = arguments;
    }

    /// A value as a register holds it.
    pub(super) fn restored(&mut self, value: &Captured) -> u64 {
        match value {
            Captured::Word(word) => *word,
            Captured::Text(text) => self.texts.copy(text, &mut self.meter),
            Captured::Members(members) => self.old_sets.copy(members, &mut self.meter),
        }
    }

    fn put_off(&mut self, &Firing { unit: block, rule, secret, .. }: &Firing, cause: Offset, luck: Rng) {
        let mut captures = std::mem::take(&mut self.arguments);
        let Captured::Word(row) = captures.remove(0) else { unreachable!("a block's first argument is its entity") };
        let (year, day) = (self.year().saturating_add(1), self.today());
        let key = self.days.resumed_key(luck.key(), day);
        self.enqueue(&Pending { year, day, block, rule, secret, row: row as Row, cause, key, captures }, cause, key);
    }
}

/// Tells the host of a fault that the world has survived.
pub(super) fn report(story: &Loaded, host: &mut dyn Host, fault: Diagnostic) {
    host.warning(&fault, &story.source);
}
