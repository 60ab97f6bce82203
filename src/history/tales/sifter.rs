//! The matcher. It reads on in a ledger, so one that follows a running world finds what one that reads a save does.
//!
//! A tale is a join: those that wait are filed by the variables that their next patterns repeat, and expire by year.

use super::cascade::{Cascade, Node, Start};
use super::lobby::{Lobby, Moment, Thread};
use super::mirror::{Mirror, Sight, View};
use super::runs::events;
use super::touches::{Touch, Touches};
use crate::diagnostic::Diagnostic;
use crate::history::History;
use crate::program::{Awaited, Join, Local, Pattern, Probe, RuleId, Tale};
use crate::run::{Captured, Halt};
use crate::world::ledger::Origin;
use std::sync::Arc;

/// So many tales open between two looks at the memory that they take.
const WEIGH_EVERY: u64 = 256;
/// Ids count years from so many before 0, and fit a double.
const EARLIEST: i64 = 1 << 24;

/// What has become of a tale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaleTurn {
    /// Its first step has happened, and it waits for the next.
    Opened,
    /// Its last step has happened.
    Ended,
    /// An `unless` has ended it, or its time has run out.
    Dropped,
}

/// What became of the tales that came to one step.
#[derive(Clone, Default)]
pub(super) struct Tally {
    /// By pattern: how many it took on, or for an `unless` ended.
    pub met: Vec<u64>,
    pub expired: u64,
}

struct Stage {
    /// Filed for each pattern, and with `within` once more, all under one key. The first step's stays empty.
    lobby: Lobby,
    tally: Tally,
}

/// A pattern, by the places of its tale and its step, and its own place there.
#[derive(Clone, Copy)]
struct Ear(usize, usize, usize);

/// How far a history has been read, in terms that hold when its first years are forgotten.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The year of the last cascade, and how many of that year have been read.
    read: (i64, u64),
    /// What is late by this year has been dropped.
    year: i64,
}

impl Default for Progress {
    fn default() -> Progress {
        Progress { read: (i64::MIN, 0), year: 0 }
    }
}

pub(super) struct Sifter {
    pub next: Start,
    pub progress: Progress,
    /// A tale's later steps come first, so that no firing moves one on twice. A step comes before its `unless` lines.
    ears: Vec<Ear>,
    /// By head: the event that it is, and the ears for that.
    runs: Vec<(Option<RuleId>, Vec<Ear>)>,
    /// By tale and step.
    stages: Vec<Vec<Stage>>,
    touches: Touches,
    mirror: Mirror,
    opened: u64,
    last_id: u64,
    /// How many waiting tales have been tested in this year.
    tests: u64,
    /// Whether `turns` gets more than the tales that end.
    pub tells_all: bool,
    pub turns: Vec<(TaleTurn, Thread)>,
    scratch: (Vec<u32>, Vec<u64>, Vec<u64>),
}

/// What a firing gives one pattern.
struct Offer<'a> {
    given: &'a [u64],
    /// For a change: all that the firing did to that entity.
    touches: &'a [Touch],
    moment: Moment,
}

#[inline]
fn hash(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, |hash, value| (hash.rotate_left(29) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

impl Sifter {
    pub(super) fn new(world: &History) -> Sifter {
        let (story, mut ears) = (&*world.story.0, vec![]);
        let tales = &story.program.tales;
        for (at, tale) in tales.iter().enumerate() {
            for (step, it) in tale.steps.iter().enumerate().rev() {
                ears.extend((0..it.patterns.len()).map(|pattern| Ear(at, step, pattern)));
            }
        }
        let runs = events(story).map(|event| {
            let event = event.filter(|&(_, fits)| fits).map(|(rule, _)| rule);
            let hears = |ear: &Ear| matches!(pattern(tales, *ear).awaits, Awaited::Event(rule) if Some(rule) == event);
            (event, ears.iter().copied().filter(hears).collect())
        });
        let stage = |step: &crate::program::TaleStep| Stage {
            lobby: Lobby::new(step.patterns.len() + usize::from(step.within.is_some())),
            tally: Tally { met: vec![0; step.patterns.len()], expired: 0 },
        };
        let patterns = || tales.iter().flat_map(Tale::patterns);
        let mut mirror = Mirror::new(world, patterns().flat_map(Pattern::probes));
        patterns().flat_map(|pattern| &pattern.olds).for_each(|&(prop, _)| mirror.follow(prop));
        Sifter {
            next: Start::of(world.ledger()),
            progress: Progress::default(),
            runs: runs.collect(),
            ears,
            stages: tales.iter().map(|tale| tale.steps.iter().map(stage).collect()).collect(),
            touches: Touches::new(&story.program),
            mirror,
            opened: 0,
            last_id: 0,
            tests: 0,
            tells_all: false,
            turns: vec![],
            scratch: Default::default(),
        }
    }

    /// The tales that still wait.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Thread> {
        self.stages.iter().flatten().flat_map(|stage| stage.lobby.threads())
    }

    /// For each step of a shape, with how many wait for it.
    pub(super) fn tallies(&self, shape: usize) -> impl Iterator<Item = (&Tally, usize)> {
        self.stages[shape].iter().map(|stage| (&stage.tally, stage.lobby.len()))
    }

    /// Reads all that has happened since the last time. After a fault it is of no more use.
    pub(super) fn catch_up(&mut self, world: &History) -> Result<(), Halt> {
        // A paused cascade has yet to be read, and may come just in time.
        let year = Some(world.year()).filter(|_| world.ledger().idle.is_none());
        self.read(world, (i64::MAX, u64::MAX))?;
        self.expire(&world.story.0.program.tales, year.unwrap_or(self.progress.year));
        Ok(())
    }

    /// Reads as far as another did.
    pub(super) fn retrace(&mut self, world: &History, progress: Progress) -> Result<(), Halt> {
        self.read(world, progress.read)?;
        self.expire(&world.story.0.program.tales, progress.year);
        Ok(())
    }

    fn read(&mut self, world: &History, until: (i64, u64)) -> Result<(), Halt> {
        let (program, mut cascade) = (&world.story.0.program, Cascade::default());
        if program.tales.is_empty() {
            return Ok(());
        }
        while let Some(next) = cascade.read(world.ledger(), self.next) {
            let (year, count) = self.progress.read;
            let read = (cascade.start.year, if cascade.start.year == year { count + 1 } else { 1 });
            if read > until {
                break;
            }
            let is_first = self.next.offset == 0;
            (self.next, self.progress.read) = (next, read);
            self.touches.read(program, &cascade);
            if is_first && world.has_forgotten() {
                continue;
            }
            let (touches, mut from) = (std::mem::take(&mut self.touches.all), 0);
            for (at, node) in cascade.nodes.iter().enumerate().filter(|(_, node)| node.wrote) {
                let own = &touches[from..from + touches[from..].iter().take_while(|it| it.node == at as u32).count()];
                from += own.len();
                if !own.is_empty() || !self.runs[node.rule.index()].1.is_empty() {
                    let has_calls = cascade.nodes.get(at + 1).is_some_and(|next| next.offset < node.end);
                    let sight = Sight { firing: node.offset, end: node.end, year: node.year, has_calls };
                    self.firing(world, node, own, Moment { cascade: cascade.start, sight, is_unseen: false })?;
                }
            }
            self.touches.all = touches;
        }
        Ok(())
    }

    fn expire(&mut self, tales: &[Tale], year: i64) {
        (self.progress.year, self.tests) = (year, 0);
        for (tale, stages) in tales.iter().zip(&mut self.stages) {
            for (step, Stage { lobby, tally }) in tale.steps.iter().zip(stages) {
                let Some(within) = step.within else { continue };
                while let Some(slot) = { lobby.under(step.patterns.len(), 0).next() }
                    && year.saturating_sub(lobby.get(slot).last().sight.year) > within
                {
                    tally.expired += 1;
                    let thread = lobby.leave(slot);
                    self.turns
                        .extend((self.tells_all && tale.heading.is_some()).then_some((TaleTurn::Dropped, thread)));
                }
            }
        }
    }

    fn firing(&mut self, world: &History, node: &Node, touches: &[Touch], moment: Moment) -> Result<(), Halt> {
        let (program, head) = (&world.story.0.program, node.rule.index());
        if node.year != self.progress.year {
            self.expire(&program.tales, node.year);
        }
        let is_run = matches!(node.origin, Origin::Calendar | Origin::Call);
        for at in 0..if touches.is_empty() { self.runs[head].1.len() } else { self.ears.len() } {
            let ear = if touches.is_empty() { self.runs[head].1[at] } else { self.ears[at] };
            if ear.1 > 0 && self.stages[ear.0][ear.1].lobby.len() == 0 {
                continue;
            }
            let (ty, watched) = match &pattern(&program.tales, ear).awaits {
                &Awaited::Event(rule) => {
                    if is_run && self.runs[head].0 == Some(rule) {
                        self.offer(world, ear, &Offer { given: node.arguments.values, touches: &[], moment })?;
                    }
                    continue;
                }
                Awaited::Created(ty) => (*ty, None),
                Awaited::Changed(ty, watched) => (*ty, Some(watched)),
            };
            for touches in touches.chunk_by(|a, b| (a.ty, a.row) == (b.ty, b.row)).filter(|it| it[0].ty == ty) {
                let changed = || touches.iter().filter_map(|touch| touch.prop);
                let is_unseen = match (touches[0].prop, watched) {
                    (None, None) => touches[0].new != 0,
                    (Some(_), Some(watched)) if watched.is_empty() => changed().all(|it| program.schema.is_secret(it)),
                    (Some(_), Some(watched)) if changed().any(|prop| watched.contains(&prop)) => false,
                    _ => continue,
                };
                let moment = Moment { is_unseen, ..moment };
                self.offer(world, ear, &Offer { given: &[touches[0].row.into()], touches, moment })?;
            }
        }
        Ok(())
    }

    fn offer(&mut self, world: &History, ear: Ear, offer: &Offer) -> Result<(), Halt> {
        let (Ear(shape, step, file), given) = (ear, offer.given);
        let tale = &world.story.0.program.tales[shape];
        let (pattern, known) = (&tale.steps[step].patterns[file], tale.steps[step].known);
        if pattern.repeats.iter().any(|&(a, b)| given[a] != given[b]) {
            return Ok(());
        }
        let (Sifter { mirror, stages, scratch: (slots, keys, values), .. }, mut olds) = (&mut *self, None);
        let lobby = &stages[shape][step].lobby;
        let mut ask = |probe: &Arc<Probe>, roles: &[u64]| {
            let mut view = mirror.show(world, offer.moment.sight);
            let olds = olds.get_or_insert_with(|| old_values(world, &mut view, pattern, offer.touches));
            values.clear();
            values.extend(roles.iter().copied().chain(std::iter::repeat(0)).take(known).chain(given.iter().copied()));
            view.ask(probe, values, olds).map_err(|halt| in_tale(halt, tale))
        };
        let holds = |answer| matches!(answer, Captured::Word(1..));
        // Where the keys cost nothing, a firing that no tale waits for is not looked at.
        let is_cheap = step > 0 && pattern.joins.iter().all(|(_, join)| matches!(join, Join::Given(_)));
        if !is_cheap
            && let Some(own) = &pattern.own
            && !holds(ask(own, &[])?)
        {
            return Ok(());
        }
        if step == 0 {
            return self.open(world, shape, offer);
        }
        keys.clear();
        for (_, join) in &pattern.joins {
            keys.push(match join {
                Join::Given(place) => given[*place],
                Join::Computed(probe) => match ask(probe, &[])? {
                    Captured::Text(text) => world.machine.store.texts.find(text.as_str()).map_or(u64::MAX, u64::from),
                    Captured::Word(bits) => bits,
                    Captured::Members(_) => unreachable!("no probe gives a set"),
                },
            });
        }
        let is_joined =
            |&slot: &u32| pattern.joins.iter().map(|it| lobby.get(slot).roles[it.0]).eq(keys.iter().copied());
        slots.clear();
        slots.extend(lobby.under(file, hash(keys.iter().copied())).filter(is_joined));
        if slots.is_empty()
            || is_cheap && pattern.own.as_ref().map(|own| ask(own, &[])).transpose()?.is_some_and(|it| !holds(it))
        {
            return Ok(());
        }
        let mut slots = std::mem::take(slots);
        if let Some(rest) = &pattern.rest {
            let (tested, mut kept) = (slots.len(), 0);
            for at in 0..tested {
                slots[kept] = slots[at];
                kept += usize::from(holds(ask(rest, &lobby.get(slots[at]).roles)?));
            }
            slots.truncate(kept);
            self.tests += tested as u64;
            if self.tests > world.story.0.limits.steps {
                return Err(too_slow(world, tale, pattern, self.progress.year));
            }
        }
        for &slot in &slots {
            let stage = &mut self.stages[shape][step];
            let thread = stage.lobby.leave(slot);
            if file == 0 {
                self.take_step(tale, thread, offer);
            } else {
                stage.tally.met[file] += 1;
                self.turns.extend((self.tells_all && tale.heading.is_some()).then_some((TaleTurn::Dropped, thread)));
            }
        }
        self.scratch.0 = slots;
        Ok(())
    }

    fn open(&mut self, world: &History, shape: usize, offer: &Offer) -> Result<(), Halt> {
        let tale = &world.story.0.program.tales[shape];
        let (roles, moments) = (Vec::with_capacity(tale.roles.len()), Vec::with_capacity(tale.steps.len()));
        self.opened += 1;
        let year = (offer.moment.sight.year.saturating_add(EARLIEST).clamp(0, 2 * EARLIEST - 1) as u64) << 27;
        self.last_id = self.last_id.max(year) + 1;
        self.take_step(tale, Thread { shape: shape as u32, id: self.last_id, roles, moments }, offer);
        if self.opened.is_multiple_of(WEIGH_EVERY) { self.weigh(world) } else { Ok(()) }
    }

    fn take_step(&mut self, tale: &Tale, mut thread: Thread, offer: &Offer) {
        let (stages, taken) = (&mut self.stages[thread.shape as usize], thread.moments.len());
        stages[taken].tally.met[0] += 1;
        thread.roles.extend(tale.steps[taken].patterns[0].binds.iter().map(|&place| offer.given[place]));
        thread.moments.push(offer.moment);
        let Some(next) = tale.steps.get(taken + 1) else { return self.turns.push((TaleTurn::Ended, thread)) };
        if taken == 0 && self.tells_all && tale.heading.is_some() {
            self.turns.push((TaleTurn::Opened, thread.clone()));
        }
        stages[taken + 1].lobby.enter(thread, |file, thread| {
            let joins = next.patterns.get(file).map_or(&[][..], |pattern| &pattern.joins);
            hash(joins.iter().map(|&(role, _)| thread.roles[role]))
        });
    }

    /// Holds the world and its tales to the limit on memory.
    fn weigh(&self, world: &History) -> Result<(), Halt> {
        let (story, mut total, mut most) = (&*world.story.0, 0, (0, 0, 0));
        for (shape, (tale, stages)) in story.program.tales.iter().zip(&self.stages).enumerate() {
            let each = Thread::bytes(tale);
            let ended = stages[stages.len() - 1].tally.met[0].min(self.turns.len() as u64) as usize;
            let sizes = stages.iter().map(|stage| stage.lobby.bytes(each)).chain([ended * each]);
            for (step, bytes) in sizes.enumerate() {
                (total, most) = (total + bytes, most.max((bytes, shape, step)));
            }
        }
        let limit = story.limits.memory_bytes;
        if world.machine.bytes(0) + self.mirror.bytes() + (total + self.touches.bytes()) as u64 <= limit {
            return Ok(());
        }
        let (tale, step) = (&story.program.tales[most.1], most.2);
        let message =
            format!("with the tales of `{}`, the world takes more memory than the limit of {limit} bytes", tale.name);
        let fault = match tale.steps.get(step) {
            Some(it) => Diagnostic::error("limit", it.patterns[0].span, message)
                .label(format!("{} of them are waiting for this step", self.stages[most.1][step].lobby.len()))
                .help("end those that wait in vain, with `within` or `unless`, or raise the limit (`--max-memory`)"),
            None => Diagnostic::error("limit", tale.span, message)
                .label(format!("{} of them have ended", self.stages[most.1][step - 1].tally.met[0]))
                .help("give its first step a predicate that fewer pass, or raise the limit (`--max-memory`)"),
        };
        Err(Halt::Fault(fault.note(format!("in year {}", self.progress.year)).into()))
    }
}

fn pattern(tales: &[Tale], Ear(tale, step, pattern): Ear) -> &Pattern {
    &tales[tale].steps[step].patterns[pattern]
}

/// What `$old` gives: each value as it was before the firing's own writes.
fn old_values(world: &History, view: &mut View, pattern: &Pattern, touches: &[Touch]) -> Vec<(Local, Captured)> {
    let olds = pattern.olds.iter().map(|&(prop, local)| {
        let (declared, row) = (&world.story.0.program.schema.props[prop.index()], touches[0].row);
        let mut own = touches.iter().filter(|touch| touch.prop == Some(prop));
        let ty = declared.ty;
        if !declared.is_set {
            let old = own.next().map(|touch| view.own(ty, touch.old));
            return (local, Captured::Word(old.unwrap_or_else(|| view.get(prop, row))));
        }
        let changes = crate::maps::Map::from_iter(own.map(|touch| (view.own(ty, touch.member), touch.old != 0)));
        let mut members = view.members(prop, row);
        members.retain(|member| !changes.contains_key(member));
        members.extend(changes.into_iter().filter_map(|(member, was_held)| was_held.then_some(member)));
        (local, Captured::Members(members))
    });
    olds.collect()
}

pub(super) fn in_tale(halt: Halt, tale: &Tale) -> Halt {
    match halt {
        Halt::Fault(fault) => Halt::Fault(fault.note(format!("in the tale `{}`", tale.name)).into()),
        other => other,
    }
}

#[cold]
fn too_slow(world: &History, tale: &Tale, pattern: &Pattern, year: i64) -> Halt {
    let message = format!(
        "the tale `{}` takes more than the limit of {} steps in one year",
        tale.name, world.story.0.limits.steps
    );
    let fault = Diagnostic::error("limit", pattern.span, message).label("this is tested for each tale that waits");
    let help = "repeat a variable of an earlier step here, add `within`, or raise the limit (`--max-steps`)";
    Halt::Fault(fault.help(help).note(format!("in year {year}")).into())
}
