//! The machine that expands frames: choose an entry, write its operations, check the result.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use super::claims::Owner;
use super::decks::by_weight;
use super::frame::{Base, Form, Frame, Phase, Role, Setting, label};
use super::{Drawer, Limit, Step};
use crate::words::grammar::{Slot, Source, Span};
use crate::words::{Fix, Grammar, ModifierDef, PoolId, Position, Rng};

/// Stands for any context during a probe: U+FFFC, the object replacement character.
const ANY_CONTEXT: &str = "\u{FFFC}";

/// Looking through this many entries is a step.
const ENTRIES_PER_STEP: u32 = 64;

/// No entry has been chosen.
const NO_ENTRY: u32 = u32::MAX;

pub(super) enum Failure {
    Exhausted(PoolId),
    Limit(Limit),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Failure::Limit(limit)
    }
}

/// Why a result may not be used.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Avoided,
    /// The claim with this index holds it.
    Claimed(usize),
    GuardFailed,
}

/// A phase gives the step that the caller must take, if any.
pub(super) type Outcome = Result<Option<Step>, Failure>;

impl Drawer {
    #[inline]
    pub(super) fn run(&mut self, grammar: &Grammar) -> Result<Step, Failure> {
        // Most draws are simple and are not refused, and so need none of the phases.
        let &Frame { phase, role, pool, base: Base { text: from, .. }, .. } = self.top();
        if phase == Phase::Choose && grammar.never.is_empty() && self.is_simple(grammar) {
            self.expand_top(grammar)?;
            if role != Role::Member || self.claim(Owner::CAST, pool, from)?.is_none() {
                self.top_mut().phase = Phase::Done;
                return Ok(Step::Done);
            }
            self.redraw();
        }
        self.run_phases(grammar)
    }

    #[inline(never)]
    fn run_phases(&mut self, grammar: &Grammar) -> Result<Step, Failure> {
        loop {
            if self.calls.pop_if(|call| *call >= self.frames.len()).is_some() {
                return Ok(Step::Done);
            }
            let step = match self.top().phase {
                Phase::Choose => self.choose(grammar),
                Phase::Weigh { next, weight } => self.weigh(grammar, next, weight),
                Phase::Sift { next, from } => self.sift(grammar, next, from),
                Phase::Vet => self.vet(grammar),
                Phase::Write => self.write(grammar),
                Phase::Modify { next } => self.modify(grammar, next),
                Phase::Done | Phase::Empty => return Ok(Step::Done),
            };
            if let Some(step) = step? {
                return Ok(step);
            }
        }
    }

    #[inline]
    pub(super) fn push_frame(
        &mut self,
        grammar: &Grammar,
        pool: PoolId,
        key: Rng,
        fix: Fix,
        role: Role,
        setting: Setting,
    ) {
        let (key, setting) = match fix {
            Fix::Fresh => (key, setting),
            // An invented word is its own entry.
            Fix::Sticky if !grammar.pool(pool).invents => (key, setting),
            Fix::Once | Fix::Sticky => (self.seed_key(grammar, pool, label::ONCE), setting.apart(false)),
        };
        let base = Base {
            text: self.text.position(),
            kept: self.kept.position(),
            claims: self.claims.len(),
            deals: self.decks.changes(),
            registers: self.registers.len(),
            forms: self.forms.len(),
            trail: self.search.trail_len(),
            redraws: self.redraws,
        };
        self.frames.push(Frame {
            pool,
            role,
            sticky: fix == Fix::Sticky,
            setting,
            base,
            phase: Phase::Choose,
            key,
            redraws: 0,
            entry: NO_ENTRY,
            given: 0,
            op: 0,
            op_text: base.text,
            captures: Span::default(),
        });
    }

    /// Removes the top frame, leaving its text and its claims.
    #[inline]
    pub(super) fn pop_frame(&mut self) {
        let frame = self.top();
        let (registers, trail) = (frame.base.registers, frame.base.trail);
        if frame.setting.search == Some(self.frames.len() as u32 - 1) {
            self.search.cut_trail(trail);
        }
        self.registers.truncate(registers);
        self.frames.pop();
    }

    /// Undoes all that a frame has done, and leaves it on top, about to choose.
    pub(super) fn rewind(&mut self, frame: usize) {
        self.frames.truncate(frame + 1);
        self.top_mut().phase = Phase::Choose;
        let base = self.top().base;
        self.text.truncate(base.text);
        self.kept.truncate(base.kept);
        self.registers.truncate(base.registers);
        self.forms.truncate(base.forms);
        self.search.cut_trail(base.trail);
        self.release_claims(base.claims);
        self.decks.undo(base.deals);
    }

    #[inline]
    pub(super) fn release_claims(&mut self, keep: usize) {
        if keep < self.claims.len() {
            self.claims.truncate(keep);
            self.search.claims_released(keep);
        }
    }

    /// The key of a draw that depends on the seed alone.
    fn seed_key(&self, grammar: &Grammar, pool: PoolId, purpose: u64) -> Rng {
        self.seed.fork(purpose).fork(grammar.pool(pool).label)
    }

    #[inline]
    fn choose(&mut self, grammar: &Grammar) -> Outcome {
        let &Frame { pool: id, key, sticky, mut setting, .. } = self.top();
        let pool = grammar.pool(id);
        if self.is_simple(grammar) {
            self.expand_top(grammar)?;
            return self.complete(grammar).map(|()| None);
        }
        self.spend(1)?;
        if self.frames.len() > self.limits.depth {
            return Err(Limit::Depth.into());
        }
        if pool.invents {
            return self.invent(grammar).map(|()| None);
        }
        if pool.cycle != 0 && grammar.info(id).recursive.is_some_and(|limit| u32::from(setting.depth) >= limit) {
            (setting.ending, self.top_mut().setting.ending) = (true, true);
        }
        let mut entries = pool.entries;
        if sticky {
            let Some(entry) = self.sticky_entry(grammar) else { return Ok(None) };
            entries = Span { start: entry, end: entry + 1 };
        }
        if setting.search.is_some() {
            if let Some(entry) = self.choose_in_search(grammar, entries)? {
                let frame = self.top_mut();
                (frame.entry, frame.phase) = (entry, Phase::Vet);
            }
        } else if self.is_known_dead(grammar) {
            self.give_up(grammar)?;
        } else if sticky {
            self.enter(grammar, entries.start);
        } else if pool.deck && !setting.ending && pool.unguarded == entries.len() {
            let entry = self.decks.choose(grammar, id, key);
            self.enter(grammar, entry);
        } else if pool.deck || setting.ending {
            self.top_mut().phase = Phase::Sift { next: entries.start, from: self.open.len() as u32 };
        } else if pool.unguarded == entries.len() {
            self.enter(grammar, grammar.pick(id, key));
        } else {
            let frame = self.top_mut();
            frame.entry = if pool.unguarded == 0 { NO_ENTRY } else { grammar.pick(id, key) };
            frame.phase = Phase::Weigh { next: entries.start + pool.unguarded, weight: pool.weight };
        }
        Ok(None)
    }

    /// Writes a new word, which like any result may be refused.
    fn invent(&mut self, grammar: &Grammar) -> Result<(), Failure> {
        let &Frame { pool, key, setting, base, .. } = self.top();
        let inventor = grammar.info(pool).inventor.as_ref().expect("a grammar with errors is not drawn from");
        if setting.search.is_some() {
            let Some(word) = self.choose_in_search(grammar, Span { start: 0, end: inventor.listed() })? else {
                return Ok(());
            };
            inventor.write_listed(word, self.text.string_mut());
        } else if self.is_known_dead(grammar) {
            return self.give_up(grammar);
        } else {
            inventor.write(key, self.text.string_mut());
        }
        self.spend(self.text.position().byte - base.text.byte)?;
        self.measure(base.text)?;
        if inventor.refuses(self.text.since(base.text), &mut self.scratch) {
            return self.refuse(grammar, Refusal::Avoided);
        }
        self.top_mut().entry = grammar.pool(pool).entries.start;
        self.complete(grammar)
    }

    /// The entry that the top frame keeps to. If that is not known yet, this starts a probe for it.
    fn sticky_entry(&mut self, grammar: &Grammar) -> Option<u32> {
        let &Frame { pool, setting, .. } = self.top();
        let key = self.seed_key(grammar, pool, label::STICKY);
        if !grammar.pool(pool).avoids {
            return Some(grammar.pick(pool, key));
        }
        let entry = self.sticky.note(key);
        if entry.is_none() {
            self.push_frame(grammar, pool, key, Fix::Fresh, Role::Probe, setting.apart(true));
        }
        entry
    }

    /// Ends the probe on top, leaving no trace but the entry that it settles on.
    pub(super) fn end_probe(&mut self, grammar: &Grammar, entry: u32) {
        self.sticky.set_note(self.seed_key(grammar, self.top().pool, label::STICKY), entry);
        self.redraws = self.top().base.redraws;
        self.rewind(self.frames.len() - 1);
        self.frames.pop();
    }

    /// Asks every guard in written order. Each entry that passes replaces the choice so far with the chance of its
    /// share of the weight, which gives each its odds without a list of them.
    fn weigh(&mut self, grammar: &Grammar, next: u32, mut weight: u64) -> Outcome {
        if next == grammar.pool(self.top().pool).entries.end {
            match self.top().entry {
                NO_ENTRY => self.give_up(grammar)?,
                entry => self.enter(grammar, entry),
            }
            return Ok(None);
        }
        let info = &grammar.entry_infos[next as usize];
        let Some(holds) = self.guard.take() else {
            self.spend(1)?;
            return Ok(info.guard.map(Step::Guard));
        };
        let frame = self.top_mut();
        if holds {
            weight += info.weight;
            if frame.key.fork(label::WEIGH).fork(info.given.into()).below(weight) < info.weight {
                frame.entry = next;
            }
        }
        frame.phase = Phase::Weigh { next: next + 1, weight };
        Ok(None)
    }

    /// Lists the entries that may be drawn, for a deck or at the end of a recursion, and takes one of them.
    fn sift(&mut self, grammar: &Grammar, next: u32, from: u32) -> Outcome {
        let &Frame { pool, key, setting, .. } = self.top();
        for next in next..grammar.pool(pool).entries.end {
            let info = &grammar.entry_infos[next as usize];
            match (info.guard, self.guard.take()) {
                _ if setting.ending && !info.ends => {}
                (Some(guard), None) => {
                    self.spend(1)?;
                    self.top_mut().phase = Phase::Sift { next, from };
                    return Ok(Some(Step::Guard(guard)));
                }
                (_, Some(false)) => {}
                _ => self.open.push(next),
            }
        }
        self.spend(grammar.pool(pool).entries.len() / ENTRIES_PER_STEP)?;
        let open = self.open[from as usize..].iter().copied();
        let entry = match grammar.pool(pool).deck {
            true => self.decks.choose_among(grammar, pool, open, key),
            false => by_weight(open, key, |entry| grammar.entry_infos[entry as usize].weight),
        };
        self.open.truncate(from as usize);
        match entry {
            Some(entry) => self.enter(grammar, entry),
            None => self.give_up(grammar)?,
        }
        Ok(None)
    }

    fn vet(&mut self, grammar: &Grammar) -> Outcome {
        let &Frame { entry, setting, .. } = self.top();
        let info = &grammar.entry_infos[entry as usize];
        match (info.guard, self.guard.take()) {
            _ if setting.ending && !info.ends => self.refuse(grammar, Refusal::Avoided)?,
            (Some(guard), None) => return Ok(Some(Step::Guard(guard))),
            (_, Some(false)) => self.refuse(grammar, Refusal::GuardFailed)?,
            _ => self.enter(grammar, entry),
        }
        Ok(None)
    }

    #[inline]
    fn enter(&mut self, grammar: &Grammar, entry: u32) {
        let info = &grammar.entry_infos[entry as usize];
        self.registers.resize(self.registers.len() + info.registers as usize, Default::default());
        let frame = self.top_mut();
        (frame.entry, frame.given) = (entry, info.given);
        (frame.op, frame.phase) = (grammar.entries[entry as usize].ops.start, Phase::Write);
        let pool = frame.pool;
        if grammar.pool(pool).deck {
            self.decks.deal(grammar, pool, entry);
        }
    }

    #[inline]
    fn write(&mut self, grammar: &Grammar) -> Outcome {
        let frame = self.top();
        let (entry, op, start) = (grammar.entries[frame.entry as usize], frame.op, self.text.position());
        if op == entry.ops.end {
            grammar.write(entry.tail, self.text.string_mut());
            self.measure(start)?;
            return self.complete(grammar).map(|()| None);
        }
        let op = &grammar.ops[op as usize];
        grammar.write(op.lead, self.text.string_mut());
        self.measure(start)?;
        let op_text = self.text.position();
        let frame = self.top_mut();
        (frame.op_text, frame.phase) = (op_text, Phase::Modify { next: 0 });
        match op.source {
            Source::Slot(Slot { arguments: Some(hole), .. }) if !self.top().setting.probing => {
                // Supplying them moves the frame on.
                self.top_mut().phase = Phase::Write;
                return Ok(Some(Step::Arguments(hole)));
            }
            Source::Slot(ref slot) => self.draw_slot(grammar, slot)?,
            Source::Recall { register } => {
                let (from, to) = self.registers[self.top().base.registers + register as usize];
                self.text.push_range(&self.kept, from, to);
            }
            Source::Hole { .. } if self.top().setting.probing => self.text.push_str(ANY_CONTEXT),
            Source::Hole { hole, .. } => {
                // Supplying the text moves the frame on.
                self.top_mut().phase = Phase::Write;
                return Ok(Some(Step::Text(hole)));
            }
        }
        Ok(None)
    }

    #[inline]
    fn draw_slot(&mut self, grammar: &Grammar, slot: &Slot) -> Result<(), Limit> {
        let (key, setting) = (self.top().key.fork(slot.label), self.slot_setting(grammar, slot.pool));
        let unwatched = setting.search.is_none() && setting.watcher.is_none() && slot.captures.is_empty();
        if unwatched && slot.fix == Fix::Fresh && grammar.pool(slot.pool).simple {
            return self.expand_simple::<false>(grammar, slot.pool, key).map(drop);
        }
        self.push_frame(grammar, slot.pool, key, slot.fix, Role::Slot, setting);
        self.top_mut().captures = slot.captures;
        Ok(())
    }

    /// Tells one value of a slot's context. Slots whose values are all equal share what searches learn, or else each
    /// level of a chain that leads nowhere would multiply the redraws.
    pub(crate) fn note_argument(&mut self, value: impl Hash) {
        self.arguments = FixedState::default().hash_one((self.arguments, value));
    }

    /// Answers [`Step::Arguments`], after those. The steps that follow are for the slot's context, up to a [`Step::Done`] of its own.
    pub(crate) fn supply_arguments(&mut self, grammar: &Grammar) {
        self.top_mut().phase = Phase::Modify { next: 0 };
        let frame = self.top();
        let Source::Slot(slot) = &grammar.ops[frame.op as usize].source else { unreachable!("a slot asked for them") };
        let (key, mut setting) = (frame.key.fork(slot.label), self.slot_setting(grammar, slot.pool));
        let draw = Rng::new(self.frames[setting.root as usize].setting.draw);
        setting.draw = draw.fork(std::mem::take(&mut self.arguments)).key();
        self.calls.push(self.frames.len());
        self.push_frame(grammar, slot.pool, key, slot.fix, Role::Slot, setting);
        self.top_mut().captures = slot.captures;
    }

    #[inline]
    fn slot_setting(&self, grammar: &Grammar, pool: PoolId) -> Setting {
        let frame = self.top();
        let mut setting = frame.setting;
        if (!grammar.info(frame.pool).components.is_empty() && setting.depth == 0)
            || (frame.role == Role::Member && !self.components.is_empty())
        {
            setting.watcher = Some(self.frames.len() as u32 - 1);
            setting.scope = setting.scope.fork(frame.pool.0.into());
        }
        if grammar.pool(frame.pool).cycle != 0 {
            self.descend(grammar, pool, &mut setting);
        }
        setting
    }

    /// Works out how deep in its cycle a visit to `pool` from the top frame is.
    pub(super) fn descend(&self, grammar: &Grammar, pool: PoolId, setting: &mut Setting) {
        let outer = self.top();
        (setting.ending, setting.depth) = (false, 0);
        if !grammar.in_one_cycle(outer.pool, pool) {
            return;
        }
        setting.scope = setting.scope.fork(label::DEEPER).fork(outer.pool.0.into());
        setting.ending = outer.setting.ending;
        if grammar.info(pool).recursive.is_some() {
            let mut cycle = self.frames.iter().rev().take_while(|frame| grammar.in_one_cycle(frame.pool, pool));
            setting.depth =
                cycle.find(|frame| frame.pool == pool).map_or(0, |frame| frame.setting.depth.saturating_add(1));
        }
    }

    /// Finishes the operation whose text has been written.
    #[inline]
    fn modify(&mut self, grammar: &Grammar, next: u32) -> Outcome {
        let frame = self.top();
        let (op, from, probing) = (&grammar.ops[frame.op as usize], frame.op_text, frame.setting.probing);
        if next == 0 && self.count.is_none() {
            match op.source {
                Source::Slot(Slot { register: None, .. }) => {}
                Source::Slot(Slot { register: Some(register), .. }) => {
                    let register = frame.base.registers + register as usize;
                    self.registers[register] = self.keep(from)?;
                }
                Source::Recall { .. } | Source::Hole { .. } => {
                    self.spend(1)?;
                    self.measure(from)?;
                }
            }
        }
        for (index, modifier) in (next..).zip(&grammar.modifiers[op.modifiers.range()][next as usize..]) {
            match (*modifier, self.count.take()) {
                (ModifierDef::BuiltIn { count: Some(hole), .. }, None) if !probing => {
                    self.top_mut().phase = Phase::Modify { next: index };
                    return Ok(Some(Step::Count(hole)));
                }
                (ModifierDef::BuiltIn { modifier, .. }, count) => {
                    modifier.apply(&mut self.text, from, count, &mut self.scratch);
                }
                (ModifierDef::Own(_), _) if probing => self.text.push_str(ANY_CONTEXT),
                (ModifierDef::Own(hole), _) => {
                    self.top_mut().phase = Phase::Modify { next: index + 1 };
                    return Ok(Some(Step::Rewrite(hole)));
                }
            }
            self.measure(from)?;
        }
        if let Source::Slot(slot) = &op.source {
            if slot.first {
                self.offer_form(grammar, slot, from)?;
            }
            if slot.hide {
                self.text.truncate(from);
            }
        }
        let frame = self.top_mut();
        (frame.op, frame.phase) = (frame.op + 1, Phase::Write);
        Ok(None)
    }

    /// Sets the text since `from` aside.
    fn keep(&mut self, from: Position) -> Result<(Position, Position), Limit> {
        let start = self.kept.position();
        self.kept.push_range(&self.text, from, self.text.position());
        self.check_length(&self.kept)?;
        self.measure(from)?;
        Ok((start, self.kept.position()))
    }

    /// Notes a slot's text for whoever may recall it as a form: the caller, or the frame below.
    #[inline]
    fn offer_form(&mut self, grammar: &Grammar, slot: &Slot, from: Position) -> Result<(), Limit> {
        let frame = self.top();
        let captures = &grammar.captures[frame.captures.range()];
        if frame.role.is_root() {
            let (from, to) = if slot.hide { self.keep(from)? } else { (from, self.text.position()) };
            self.forms.push(Form { pool: slot.pool, from, to, hidden: slot.hide });
        } else if let Ok(index) = captures.binary_search_by_key(&slot.pool, |&(form, _)| form) {
            let register = self.frames[self.frames.len() - 2].base.registers + captures[index].1 as usize;
            self.registers[register] = self.keep(from)?;
        }
        Ok(())
    }

    /// Hands the top frame's text on, or has it drawn again.
    #[inline]
    fn complete(&mut self, grammar: &Grammar) -> Result<(), Failure> {
        if let Some(refusal) = self.admit(grammar)? {
            return self.refuse(grammar, refusal);
        }
        let &Frame { role, entry, captures, base: Base { kept, .. }, .. } = self.top();
        match role {
            Role::Probe => self.end_probe(grammar, entry),
            Role::Slot => {
                if captures.is_empty() {
                    self.kept.truncate(kept);
                }
                self.pop_frame();
            }
            Role::Outermost | Role::Member | Role::Nested | Role::Look => self.top_mut().phase = Phase::Done,
        }
        Ok(())
    }

    /// Tests the top frame's text against the avoid lists, and claims it under each rule that keeps it distinct.
    #[inline]
    fn admit(&mut self, grammar: &Grammar) -> Result<Option<Refusal>, Limit> {
        let &Frame { pool, role, base: Base { text: from, .. }, setting: Setting { mut watcher, depth, .. }, .. } =
            self.top();
        let never = matches!(role, Role::Outermost | Role::Member).then_some(&grammar.never);
        for list in never.into_iter().chain([&grammar.info(pool).avoid]).filter(|list| !list.is_empty()) {
            self.measure(from)?;
            if list.contains(self.text.since(from), &mut self.scratch) {
                return Ok(Some(Refusal::Avoided));
            }
        }
        // What a recursive pool draws of itself is only a part of its result.
        let own = [(grammar.is_distinct(pool) && depth == 0, Owner(pool.0)), (role == Role::Member, Owner::CAST)];
        for (_, owner) in own.into_iter().filter(|&(applies, _)| applies) {
            if let Some(refusal) = self.claim(owner, pool, from)? {
                return Ok(Some(refusal));
            }
        }
        while let Some(index) = watcher {
            let frame = &self.frames[index as usize];
            watcher = frame.setting.watcher;
            // A cast drawn from a distinct pool is bound by that pool's components as well as by its own.
            let of_pool = grammar.info(frame.pool).components.binary_search(&pool).is_ok();
            let of_cast = frame.role == Role::Member && self.components.binary_search(&pool).is_ok();
            let owners = [(of_pool, Owner(frame.pool.0)), (of_cast, Owner::CAST)];
            for (_, owner) in owners.into_iter().filter(|&(applies, _)| applies) {
                if let Some(refusal) = self.claim(owner, pool, from)? {
                    return Ok(Some(refusal));
                }
            }
            self.spend(watcher.is_some().into())?;
        }
        Ok(None)
    }

    fn claim(&mut self, owner: Owner, pool: PoolId, from: Position) -> Result<Option<Refusal>, Limit> {
        self.measure(from)?;
        Ok(self.claims.claim(owner, pool, self.text.since(from), &mut self.scratch).err().map(Refusal::Claimed))
    }
}
