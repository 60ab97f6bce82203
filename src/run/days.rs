//! A year that has days. As it begins, all that will run in it is given a day and put in order.
//!
//! So it makes no difference where a host stops within it. Only a block that waits some days can join later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::calendar::AT;
use super::launch::Occasion;
use super::{Halt, Host, Lasting, Machine, held};
use crate::compile::Loaded;
use crate::compile::code::{Capture, FateCode, UnitId};
use crate::program::{RuleId, RuleKind, Season, YEAR_END};
use crate::words::Rng;
use crate::world::prose::{INLINE, words_after};

const DAY: u64 = Rng::label("day");
/// With a calendar, these bits of a waiting block's key are its day.
const DAY_BITS: u64 = 0xFFFF;

/// In the order of a day.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Block,
    Dated,
    Frequent,
}

/// A firing to come. For a block, `key` is the place of its words and `rule` their number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    day: u16,
    kind: Kind,
    key: u64,
    rule: u32,
}

/// An event's run in the rest of a year.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub rule: RuleId,
    pub day: u32,
    pub key: u64,
    /// Whether it is for an `@at`.
    pub is_dated: bool,
}

#[derive(Default)]
pub(super) struct Days {
    /// Of a year. It is 0 with no calendar.
    pub length: u32,
    /// What the clock shows.
    today: u32,
    /// Whether a year has begun and not ended. With no calendar, that is in a world which was saved under one.
    pub is_open: bool,
    /// Whether a fate may begin to hold as a day passes.
    bind_fates: bool,
    /// By day, from 0: its month and its day of that.
    dates: Vec<[u16; 2]>,
    /// The year's firings, of which `next` have run.
    slots: Vec<Slot>,
    next: usize,
    /// The blocks that joined since.
    late: BinaryHeap<Reverse<Slot>>,
    /// Whether the agenda may hold more of those.
    has_late: bool,
    /// Whether the year is from a save, and its runs are still unsorted.
    needs_plan: bool,
    words: Vec<u64>,
    unsorted: Vec<Slot>,
    counts: Vec<u32>,
}

/// One of so many, from 0.
#[inline(always)]
fn by_luck(key: u64, count: u32) -> u32 {
    (((Rng::from_key(key).fork(DAY).key() >> 32) * u64::from(count)) >> 32) as u32
}

impl Days {
    pub(super) fn new(story: &Loaded) -> Days {
        let months = story.program.schema.calendar.iter().flat_map(|calendar| (1..).zip(&calendar.days));
        let dates =
            Vec::from_iter(months.flat_map(|(month, days)| (1..=days.len() as u16).map(move |day| [month, day])));
        let of_clock = || story.program.schema.calendar.iter().flat_map(|calendar| calendar.props);
        let reads_day =
            |fate: &FateCode| of_clock().any(|it| fate.reads.as_ref().is_none_or(|all| all.props.contains(&it)));
        Days {
            length: dates.len() as u32,
            bind_fates: story.code.fates.iter().any(reads_day),
            dates,
            ..Days::default()
        }
    }

    #[inline(always)]
    fn lucky_day(&self, key: u64, season: Option<&Season>) -> u32 {
        season.map_or_else(|| 1 + by_luck(key, self.length), |season| season.nth(by_luck(key, season.count())))
    }

    /// Puts its day into a new block's key. If it is to wait so many days, this also gives the years until then.
    #[inline]
    pub(super) fn place(&mut self, key: u64, days: Option<i64>) -> (u64, Option<i64>) {
        let Some(days) = days else { return (key & !DAY_BITS | u64::from(self.lucky_day(key, None)), None) };
        let (years, day) = self.after(days.max(1) as u64);
        self.has_late |= years == 0;
        (key & !DAY_BITS | u64::from(day), Some(years.min(i64::MAX as u64) as i64))
    }

    /// The years from this one to the day that is so many on, at least one, and that day.
    pub(super) fn after(&self, days: u64) -> (u64, u32) {
        let passed = u64::from(if self.is_open { self.today } else { self.length }).saturating_add(days) - 1;
        (passed / u64::from(self.length), (passed % u64::from(self.length)) as u32 + 1)
    }

    /// The day of the waiting block that has this key, or 0 with no calendar. A key with new luck is for any day.
    #[inline(always)]
    pub(super) fn of_block(&self, key: u64) -> u32 {
        match (key & DAY_BITS) as u32 {
            _ if self.length == 0 => 0,
            day if (1..=self.length).contains(&day) => day,
            _ => self.lucky_day(key, None),
        }
    }

    /// The key of a block from a save, which had that day or 0.
    pub(super) fn resumed_key(&self, key: u64, day: u32) -> u64 {
        match (self.length, day) {
            (0, _) => key,
            (_, 0) => key & !DAY_BITS | u64::from(self.lucky_day(key, None)),
            _ => key & !DAY_BITS | u64::from(day),
        }
    }

    /// Orders the new year's firings by day, and keeps the order within each.
    fn sort(&mut self) {
        let Days { slots, unsorted, counts, .. } = self;
        slots.clone_from(unsorted);
        // Counting takes a pass over the days, which a few firings do not repay.
        if slots.len().pow(2) <= self.length as usize {
            for at in 1..slots.len() {
                let place = slots[..at].partition_point(|it| it.day <= slots[at].day);
                slots[place..=at].rotate_right(1);
            }
            return;
        }
        counts.clear();
        counts.resize(self.length as usize + 1, 0);
        unsorted.iter().for_each(|slot| counts[usize::from(slot.day)] += 1);
        counts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for &slot in &*unsorted {
            let place = &mut counts[usize::from(slot.day)];
            slots[*place as usize] = slot;
            *place += 1;
        }
    }

    /// The next firing, unless it comes after that day.
    #[inline(always)]
    fn take(&mut self, until: u32) -> Option<Slot> {
        let planned = self.slots.get(self.next).copied();
        if let Some(&Reverse(late)) = self.late.peek()
            && planned.is_none_or(|planned| late < planned)
        {
            return (u32::from(late.day) <= until).then(|| self.late.pop()).flatten().map(|it| it.0);
        }
        planned.filter(|it| u32::from(it.day) <= until).inspect(|_| self.next += 1)
    }

    fn to_come(&self) -> Vec<Slot> {
        let planned = if self.needs_plan { &self.unsorted[..] } else { &self.slots[self.next..] };
        let mut all = Vec::from_iter(self.late.iter().map(|it| it.0).chain(planned.iter().copied()));
        all.sort_by_key(|it| (it.day, it.kind, if it.kind == Kind::Block { it.key } else { 0 }));
        all
    }

    /// The words of the blocks that the rest of the year will run, in that order.
    pub(super) fn waiting(&self) -> Vec<u64> {
        let blocks = self.to_come().into_iter().filter(|it| it.kind == Kind::Block);
        blocks.flat_map(|it| &self.words[it.key as usize..][..it.rule as usize]).copied().collect()
    }

    pub(super) fn runs(&self) -> Vec<Run> {
        let run = |it: Slot| Run {
            rule: RuleId(it.rule),
            day: self.length.min(it.day.into()),
            key: it.key,
            is_dated: it.kind == Kind::Dated,
        };
        self.to_come().into_iter().filter(|it| it.kind != Kind::Block).map(run).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        // Sorting will copy what is unsorted.
        2 * held(&self.unsorted) + held(&self.words) + self.late.capacity() * size_of::<Slot>()
    }
}

impl Machine {
    /// The day that the clock shows, or 0 with no calendar.
    pub(crate) fn today(&self) -> u32 {
        self.days.today
    }

    /// The last day that has run, or [`YEAR_END`] if no year is under way.
    pub(crate) fn day_reached(&self) -> u32 {
        if self.days.is_open { self.days.today } else { YEAR_END }
    }

    /// Moves the clock to a day of its year, or to the last.
    #[inline]
    pub(crate) fn set_day(&mut self, story: &Loaded, day: u32) {
        let Some(calendar) = &story.program.schema.calendar else { return };
        let today = day.min(self.days.length);
        let [month, day] = self.days.dates[today as usize - 1];
        let elapsed = self.year().saturating_mul(self.days.length.into()).saturating_add(i64::from(today - 1));
        self.days.today = today;
        for (prop, value) in calendar.props.into_iter().zip([month.into(), day.into(), elapsed as u64]) {
            self.store.set_clock(prop, story.blueprint.layout.column(prop), value);
        }
    }

    #[inline(always)]
    fn come_to(&mut self, story: &Loaded, day: u32, host: &mut dyn Host) -> Result<(), Halt> {
        if self.days.bind_fates {
            return self.visit_days(story, day, host);
        }
        self.set_day(story, day);
        Ok(())
    }

    /// Whether a fate binds must not turn on the days at which a host happens to stop.
    #[inline(never)]
    fn visit_days(&mut self, story: &Loaded, last: u32, host: &mut dyn Host) -> Result<(), Halt> {
        for day in self.days.today + 1..=last.min(self.days.length) {
            self.set_day(story, day);
            self.review_fates(story, host, true)?;
        }
        Ok(())
    }

    /// Begins the next year, and runs it to the end of a day.
    pub(super) fn pass_dated_year(&mut self, story: &Loaded, until: u32, host: &mut dyn Host) -> Result<(), Halt> {
        let year = self.begin_year(story, host)?;
        self.days.today = 0;
        self.come_to(story, 1, host)?;
        (self.days.is_open, self.days.next) = (true, 0);
        self.days.words.clear();
        self.days.unsorted.clear();
        self.gather_blocks(story, |days, slot| days.unsorted.push(slot));
        for date in story.program.dates_in(year) {
            let key = self.key_of_date(story, date.rule);
            let day = self.days.lucky_day(key, story.program.dating.of_date(date.rule, year));
            self.days.unsorted.push(Slot { day: day as u16, kind: Kind::Dated, key, rule: date.rule.0 });
        }
        self.plan_frequencies(story, host)?;
        self.days.sort();
        self.pass_days(story, until, host)
    }

    fn key_of_date(&self, story: &Loaded, rule: RuleId) -> u64 {
        self.seed.fork(story.code.labels[rule.index()]).fork(AT).fork(self.year() as u64).key()
    }

    /// Takes this year's blocks off the agenda.
    #[inline(always)]
    fn gather_blocks(&mut self, story: &Loaded, put: impl Fn(&mut Days, Slot)) {
        let (Some(mut queue), Machine { agenda, days, .. }) = (self.agenda.take(self.year()), self) else { return };
        while !queue.is_empty() {
            let (start, heading) = (days.words.len(), [(); 3].map(|()| agenda.pop(&mut queue)));
            days.words.extend(heading);
            for capture in &story.code.units[heading[0] as UnitId as usize].captures {
                let word = agenda.pop(&mut queue);
                let more = match capture {
                    Capture::Text if word & INLINE != 0 => words_after(word),
                    Capture::Members => word as usize,
                    _ => 0,
                };
                days.words.push(word);
                days.words.extend((0..more).map(|_| agenda.pop(&mut queue)));
            }
            let (day, len) = (days.of_block(heading[2]).max(days.today), days.words.len() - start);
            put(days, Slot { day: day as u16, kind: Kind::Block, key: start as u64, rule: len as u32 });
        }
    }

    /// Gives a day to each run that the timetable has for this year.
    fn plan_frequencies(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        let (now, mut from, during) = (self.years, 0, &story.program.dating.during);
        while let Some(at) = self.timetable.first_due(from, now) {
            let timing = &self.timetable.timings[at];
            let (rule, keys) = (timing.rule, timing.key.fork(self.year() as u64));
            let season = if during.is_empty() { None } else { during.get(&rule) };
            for run in 0.. {
                let key = keys.fork(run).key();
                let day = match self.timetable.timings[at].nth_day() {
                    Some(nth) => season.map_or(nth + 1, |season| season.nth(nth)),
                    None => self.days.lucky_day(key, season),
                };
                self.days.unsorted.push(Slot { day: day as u16, kind: Kind::Frequent, key, rule: rule.0 });
                self.meter.spend(1);
                self.check_between(story, host)?;
                if self.timetable.advance(at, now) != now {
                    break;
                }
            }
            from = at + 1;
        }
        Ok(())
    }

    /// Runs the year that is under way to the end of a day.
    pub(super) fn pass_days(&mut self, story: &Loaded, until: u32, host: &mut dyn Host) -> Result<(), Halt> {
        loop {
            if self.days.has_late {
                self.days.has_late = false;
                self.gather_blocks(story, |days, slot| days.late.push(Reverse(slot)));
            }
            let Some(Slot { day, kind, key, rule }) = self.days.take(until) else { break };
            self.come_to(story, day.into(), host)?;
            if kind == Kind::Block {
                let mut queue = self.agenda.lend(&self.days.words[key as usize..][..rule as usize]);
                self.run_block(story, host, &mut queue)?;
            } else {
                let why = if kind == Kind::Dated { Occasion::Date } else { Occasion::Frequency };
                self.run_event(story, host, RuleId(rule), Rng::from_key(key), why)?;
            }
        }
        self.come_to(story, until, host)?;
        if until >= self.days.length {
            self.days.is_open = false;
            self.end_year(story, host)?;
        }
        Ok(())
    }

    /// Sets the clock of a saved world. If that was in the middle of a year, [`replan`](Machine::replan) is to follow.
    pub(super) fn resume_clock(&mut self, story: &Loaded, world: &Lasting) {
        self.set_day(story, world.today.max(1));
        if let Some(runs) = &world.runs {
            (self.days.is_open, self.days.has_late, self.days.today) = (true, true, world.today);
            self.years = self.years.saturating_sub(1);
            self.resume_runs(story, world, runs);
        }
    }

    /// Each run keeps its day while the story allows that one, and takes any new luck.
    fn resume_runs(&mut self, story: &Loaded, world: &Lasting, runs: &[Run]) {
        let (program, today, year) = (&story.program, world.today, world.year);
        let is_kept = |run: &&Run| match program.rules[run.rule.index()].kind {
            _ if run.is_dated => program.dates_in(year).iter().any(|date| date.rule == run.rule),
            RuleKind::Event { frequency: Some(now), .. } => {
                world.due[run.rule.index()].is_some_and(|it| it.is_for(now))
            }
            _ => false,
        };
        let mut runs = Vec::from_iter(runs.iter().filter(is_kept).copied());
        if self.seed != Rng::new(world.seed) {
            runs.iter_mut().for_each(|run| run.key = self.seed.fork(run.key).key());
        }
        for date in program.dates_in(year) {
            let is_ahead = program.dating.of_date(date.rule, year).is_some_and(|days| days.nth(0) > today);
            if is_ahead && !runs.iter().any(|run| run.is_dated && run.rule == date.rule) {
                runs.push(Run { rule: date.rule, day: 0, key: self.key_of_date(story, date.rule), is_dated: true });
            }
        }
        for Run { rule, day, key, is_dated } in runs {
            let season = if is_dated { program.dating.of_date(rule, year) } else { program.dating.during.get(&rule) };
            let day = if season.is_none_or(|it| it.contains(day)) { day } else { self.days.lucky_day(key, season) };
            let kind = if is_dated { Kind::Dated } else { Kind::Frequent };
            self.days.unsorted.extend((day > today).then_some(Slot { day: day as u16, kind, key, rule: rule.0 }));
        }
        self.days.needs_plan = true;
    }

    /// Orders the rest of a saved year, in which any new frequency has its share.
    pub(super) fn replan(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        if std::mem::take(&mut self.days.needs_plan) {
            self.plan_frequencies(story, host)?;
            let Days { slots, unsorted, today, .. } = &mut self.days;
            *slots = unsorted.drain(..).filter(|it| u32::from(it.day) > *today).collect();
            slots.sort_by_key(|it| (it.day, it.kind, it.rule));
        }
        Ok(())
    }
}
