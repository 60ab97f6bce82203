//! The start and the years, the schedule blocks that wait for them, and the host's calls between them.

use super::agenda::Queue;
use super::fault::Trap;
use super::lasting::heading;
use super::launch::Occasion;
use super::meter::{BYTES_IN_A_STEP, cost};
use super::temps::is_temp;
use super::{Halt, Host, Loose, Machine, SCHEDULE};
use crate::compile::Loaded;
use crate::compile::code::{Capture, UnitId};
use crate::program::{Date, RuleId, Schema, YEAR_END};
use crate::words::Rng;
use crate::world::ledger::Offset;
use crate::world::prose::{INLINE, hold_inline, print_inline, words_after};
use crate::world::table::Row;

const CALL: u64 = Rng::label("call");
pub(super) const AT: u64 = Rng::label("at");
const START: u64 = Rng::label("start");
/// Where blocks wait while the start may still set the clock. No simulated year is this one.
const UNDATED: i64 = i64::MIN;
/// Set in the length of a block that waits there, if its year counts from the start's.
const FROM_START: u64 = 1 << 63;
/// The years between two looks at whether the indexes pay and the stored strings are in use.
const TIDY_EVERY: u64 = 16;

/// What is left of a year that has no days.
pub(super) struct Rest {
    blocks: Option<Queue>,
    /// How many of its `@at` events have begun.
    dated: usize,
    /// The first event with a frequency that may still run, and how often it has.
    from: usize,
    runs: u64,
}

impl Machine {
    /// Runs to the end of a day of the year that is so many after this one.
    pub(crate) fn run(&mut self, story: &Loaded, (years, day): (u64, u32), host: &mut dyn Host) -> Result<(), Halt> {
        self.replan(story, host)?;
        if !self.started || !self.starts.is_empty() {
            self.start(story, host)?;
        } else if self.slice.is_paused() {
            self.go_on_from_pause(story, host)?;
        }
        self.review_fates(story, host, true)?;
        let until = |years_left| if years_left == 0 { day } else { YEAR_END };
        if until(years) > self.day_reached() {
            self.pass_days(story, until(years), host)?;
        }
        match self.days.length {
            0 => (0..years).try_for_each(|_| self.pass_year(story, host)),
            _ => (0..years).rev().try_for_each(|left| self.pass_dated_year(story, until(left), host)),
        }
    }

    fn start(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        while let Some(&rule) = self.starts.first() {
            let key = self.seed.fork(story.code.labels[rule.index()]).fork(START);
            match self.slice.is_paused() {
                true => self.unpark(story, host)?,
                false => self.run_event(story, host, rule, key, Occasion::Start)?,
            }
            self.starts.remove(0);
            self.warn_if_start_stopped(story, rule, host);
        }
        if !std::mem::replace(&mut self.started, true) {
            self.warn_of_past_dates(story, host);
        }
        let Some(mut queue) = self.agenda.take(UNDATED) else { return Ok(()) };
        while !queue.is_empty() {
            let (year, len) = (self.agenda.pop(&mut queue) as i64, self.agenda.pop(&mut queue));
            let year = if len & FROM_START == 0 { year } else { self.year().saturating_add(year) };
            self.read_words(&mut queue, (len & !FROM_START) as usize);
            self.agenda.push(year.max(self.year().saturating_add(1)), &self.words);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn begin_year(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<i64, Halt> {
        if self.slice.is_over {
            return Err(Halt::Cancelled);
        }
        let year = self.year().checked_add(1).ok_or_else(|| self.halt_between(story, Trap::EndOfTime))?;
        self.store.set_year(story.blueprint.layout.column(Schema::YEAR), year);
        self.meter.spend(1 + self.timetable.timings.len() / 64);
        self.meter.new_year(story.limits.steps);
        self.check_between(story, host)?;
        Ok(year)
    }

    fn pass_year(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        let year = self.begin_year(story, host)?;
        let blocks = self.agenda.take(year);
        self.finish_year(story, host, Rest { blocks, dated: 0, from: 0, runs: 0 })
    }

    #[inline(always)]
    pub(super) fn finish_year(&mut self, story: &Loaded, host: &mut dyn Host, mut rest: Rest) -> Result<(), Halt> {
        if let Err(halt) = self.run_rest(story, host, &mut rest) {
            self.slice.year = Some(rest);
            return Err(halt);
        }
        self.end_year(story, host)
    }

    /// A firing is taken off the rest before it runs, since it may be paused.
    #[inline(always)]
    fn run_rest(&mut self, story: &Loaded, host: &mut dyn Host, rest: &mut Rest) -> Result<(), Halt> {
        let (year, now) = (self.year(), self.years);
        while let Some(queue) = rest.blocks.as_mut().filter(|queue| !queue.is_empty()) {
            self.run_block(story, host, queue)?;
        }
        for &Date { rule, .. } in &story.program.dates_in(year)[rest.dated..] {
            rest.dated += 1;
            let key = self.seed.fork(story.code.labels[rule.index()]).fork(AT).fork(year as u64);
            self.run_event(story, host, rule, key, Occasion::Date)?;
        }
        while let Some(at) = self.timetable.first_due(rest.from, now) {
            let (rule, key) = (self.timetable.timings[at].rule, self.timetable.timings[at].key.fork(year as u64));
            loop {
                let (run, is_last) = (rest.runs, self.timetable.advance(at, now) != now);
                (rest.from, rest.runs) = if is_last { (at + 1, 0) } else { (at, run + 1) };
                self.run_event(story, host, rule, key.fork(run), Occasion::Frequency)?;
                if is_last {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn end_year(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        if !self.fates.is_empty() {
            self.settle_fates(story, host)?;
        }
        self.years += 1;
        if self.years.is_multiple_of(TIDY_EVERY) {
            self.tidy(story);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn run_event(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        rule: RuleId,
        key: Rng,
        why: Occasion,
    ) -> Result<(), Halt> {
        let unit = &story.code.units[rule.index()];
        self.new_cascade(rule.0, rule, unit.secret);
        self.meter.spend(cost::CALENDAR_FIRING);
        self.launch(story, host, key, why)
    }

    #[inline(always)]
    pub(super) fn new_cascade(&mut self, unit: UnitId, rule: RuleId, secret: bool) {
        self.changes.clear();
        self.texts.clear();
        self.old_sets.clear();
        self.lineage.begin(unit);
        self.switch(unit, rule, secret, 0);
    }

    /// `args` are the entity, the year or the days to wait, and the captures.
    #[inline(never)]
    pub(super) fn schedule(&mut self, story: &Loaded, block: UnitId, in_days: bool, args: &[u64]) {
        let (row, mut year, firing) = (args[0], args[1] as i64, &mut self.firing);
        if row == 0 {
            return;
        }
        let key = firing.key.fork(SCHEDULE.wrapping_add(firing.scheduled)).key();
        let (key, wait) =
            if self.days.length == 0 { (key, None) } else { self.days.place(key, in_days.then_some(year)) };
        firing.scheduled += 1;
        let owner = (firing.rule, firing.secret || story.code.units[block as usize].secret);
        self.words.clear();
        self.words.extend(heading(block, owner, row as Row, firing.offset, key));
        for (capture, &value) in story.code.units[block as usize].captures.iter().zip(&args[2..]) {
            match capture {
                Capture::Text if is_temp(value) => hold_inline(self.texts.get(value), &mut self.words),
                Capture::Members => {
                    self.words.push(self.old_sets.get(value).len() as u64);
                    self.words.extend(self.old_sets.get(value));
                }
                _ => self.words.push(value),
            }
        }
        self.meter.spend(cost::LOOKUP + 8 * self.words.len() / BYTES_IN_A_STEP);
        if self.started {
            year = wait.map_or(year.max(self.year().saturating_add(1)), |wait| self.year().saturating_add(wait));
        } else {
            let asked = if year > self.year() { year } else { i64::MIN };
            let (asked, flag) = wait.map_or((asked, 0), |wait| (wait, FROM_START));
            self.agenda.push(UNDATED, &[asked as u64, self.words.len() as u64 | flag]);
            year = UNDATED;
        }
        match self.store.has_checkpoint() {
            true => self.undo.hold_block(year, &self.words),
            false => self.agenda.push(year, &self.words),
        }
    }

    fn read_words(&mut self, queue: &mut Queue, len: usize) {
        self.words.clear();
        self.words.extend((0..len).map(|_| self.agenda.pop(queue)));
    }

    #[inline(always)]
    pub(super) fn run_block(&mut self, story: &Loaded, host: &mut dyn Host, queue: &mut Queue) -> Result<(), Halt> {
        let (head, entity, key) = (self.agenda.pop(queue), self.agenda.pop(queue), self.agenda.pop(queue));
        let unit = &story.code.units[head as UnitId as usize];
        self.new_cascade(head as UnitId, RuleId((head >> 33) as u32), head >> 32 & 1 != 0);
        self.registers[0] = u64::from(entity as u32);
        for (at, capture) in (1..).zip(&unit.captures) {
            self.registers[at] = self.restore(*capture, queue);
        }
        self.launch(story, host, Rng::from_key(key), Occasion::Block((entity >> 32) as Offset))
    }

    fn restore(&mut self, capture: Capture, queue: &mut Queue) -> u64 {
        let word = self.agenda.pop(queue);
        match capture {
            Capture::Text if word & INLINE != 0 => {
                self.read_words(queue, words_after(word));
                let (handle, text) = self.texts.make(&mut self.meter);
                text.clear();
                print_inline(word, &self.words, text);
                handle
            }
            Capture::Members => {
                self.read_words(queue, word as usize);
                let (handle, members) = self.old_sets.make(&mut self.meter);
                members.clone_from(&self.words);
                handle
            }
            _ => word,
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
        self.launch(story, host, key, Occasion::Call(number))
    }

    /// Makes a host's call or edit, at the end of the day. One that is undone leaves no trace in the clock or the answers.
    pub(crate) fn act(
        &mut self,
        story: &Loaded,
        work: impl FnOnce(&mut Machine) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (today, asked) = (self.today(), self.asking.bookmark());
        self.set_day(story, self.day_reached().max(1));
        self.slice.is_held = true;
        let made = work(self);
        self.slice.is_held = false;
        if made.is_err() {
            self.set_day(story, today.max(1));
            self.asking.go_back(asked);
        }
        made
    }

    /// From here on, [`Host::poll`] counts the years done from 0.
    pub(crate) fn begin_run(&mut self) {
        self.years_before = self.years;
    }

    fn tidy(&mut self, story: &Loaded) {
        self.search(story, &[]).review();
        // A kept history names nearly every string.
        if self.store.ledger.is_kept() {
            return;
        }
        self.store.feed_taps();
        if self.store.texts.bytes() > self.sweep_at {
            let roots = self.store.entity_bytes() + size_of_val(self.agenda.words());
            if self.sweep_at > 0 {
                self.sweep_texts(story);
            }
            self.sweep_at = 2 * self.store.texts.bytes() + roots / 4 + (1 << 18);
        }
    }

    pub(super) fn sweep_texts(&mut self, story: &Loaded) {
        self.chunks.clear();
        self.store.sweep_texts(&story.program.schema, &story.blueprint, self.agenda.words().iter().copied());
    }
}
