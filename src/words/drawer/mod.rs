//! Draws from a grammar, stopping whenever the caller has a hole to evaluate.
//!
//! The stack is on the heap, with a frame for each pool being expanded (`expand`). A result that is refused is
//! drawn again, and after that searched for (`search`). Pools that can neither stop nor be refused take a shorter
//! way to the same text (`simple`).

mod claims;
mod decks;
mod expand;
mod frame;
mod keeping;
mod limits;
mod memo;
mod search;
mod simple;
#[cfg(test)]
mod tests;

pub use limits::{Limit, Limits};

use super::grammar::Source;
use super::{Fix, Grammar, HoleId, Kept, PoolId, Position, Rng, Text};
use claims::{Claims, Owner};
use decks::Decks;
use frame::{Form, Frame, Phase, Role, Setting, label};
use limits::{BYTES_PER_STEP, MAX_TEXT};
use memo::Memo;

/// What [`Drawer::resume`] stopped for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Read the result, then call `finish`.
    Done,
    /// Answer with `supply_text`.
    Text(HoleId),
    /// Answer with `supply_guard`.
    Guard(HoleId),
    /// Answer with `supply_count`.
    Count(HoleId),
    /// Answer with `supply_arguments`.
    Arguments(HoleId),
    /// Read the text with `append_subject`, and answer with `supply_text`.
    Rewrite(HoleId),
}

/// Why a draw failed. Call [`Drawer::abort`] before the next one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawError {
    /// Guards, avoid lists and earlier results leave `pool` nothing to give.
    Exhausted { pool: PoolId, capacity: u64 },
    /// A limit was passed while drawing `pool`.
    Limit { pool: PoolId, limit: Limit },
}

/// One world's draws: its seed, the distinct results given so far, and working space. It serves one grammar.
#[derive(Clone, Debug)]
pub(crate) struct Drawer {
    seed: Rng,
    limits: Limits,
    steps: u64,
    claims: Claims,
    decks: Decks,
    /// How many claims there were at the checkpoint, if one stands.
    checkpoint: Option<usize>,
    /// What was restored for pools that the grammar lacks.
    dormant: Kept,
    /// The components of the cast being drawn, sorted.
    components: Vec<PoolId>,
    /// The entry that each `sticky` pool keeps to, where finding it took a probe.
    sticky: Memo,

    frames: Vec<Frame>,
    /// Where the frame lies, or lay, of each slot with arguments whose context the caller is still in.
    calls: Vec<usize>,
    /// The entries that frames have sifted out so far.
    open: Vec<u32>,
    returns: Vec<simple::Return>,
    /// The text of every draw in progress, the innermost last.
    text: Text,
    /// Texts set aside for recalls and forms.
    kept: Text,
    /// Stretches of `kept`. Each frame has as many as its entry needs.
    registers: Vec<(Position, Position)>,
    forms: Vec<Form>,
    scratch: String,
    guard: Option<bool>,
    count: Option<f64>,
    /// A hash of the values told so far for the slot that waits for its arguments.
    arguments: u64,
    /// How many draws have been begun.
    draws: u64,
    /// How many redraws the frames have made, less those of visits that failed.
    redraws: u64,
    search: search::Searches,
}

impl Drawer {
    /// `seed` is what `once` and `sticky` draw from: `Rng::new(seed)` to agree with `Words`.
    pub(crate) fn new(seed: Rng, limits: Limits) -> Drawer {
        let mut drawer = Drawer {
            seed,
            limits,
            steps: 0,
            claims: Claims::default(),
            decks: Decks::default(),
            checkpoint: None,
            dormant: Kept::default(),
            components: Vec::new(),
            sticky: Memo::default(),
            frames: Vec::new(),
            calls: Vec::new(),
            open: Vec::new(),
            returns: Vec::new(),
            text: Text::default(),
            kept: Text::default(),
            registers: Vec::new(),
            forms: Vec::new(),
            scratch: String::new(),
            guard: None,
            count: None,
            arguments: 0,
            draws: 0,
            redraws: 0,
            search: search::Searches::default(),
        };
        drawer.reset(seed, limits);
        drawer
    }

    /// Makes an idle drawer as good as new, for any grammar, keeping its memory.
    #[inline]
    pub(super) fn reset(&mut self, seed: Rng, limits: Limits) {
        self.seed = seed;
        self.limits = Limits { text: limits.text.min(MAX_TEXT), ..limits };
        self.steps = limits.steps;
        self.text.clear();
        self.release_claims(0);
        self.sticky.clear();
        self.search.forget();
    }

    /// Sets how many more steps may be taken. The budget starts at `limits.steps` and is never refilled otherwise.
    #[inline]
    pub(crate) fn set_steps(&mut self, steps: u64) {
        self.steps = steps;
    }

    #[inline]
    pub(crate) fn steps_left(&self) -> u64 {
        self.steps
    }

    /// Starts a draw. It may be called while another draw waits for a hole.
    #[inline]
    pub(crate) fn begin(&mut self, grammar: &Grammar, pool: PoolId, key: Rng, fix: Fix) {
        let mut setting = self.next_draw();
        let role = match self.frames.last() {
            None => Role::Outermost,
            Some(outer) => {
                // A search covers what its holes draw, or it could miss a result that they allow.
                setting.search = outer.setting.search;
                self.descend(grammar, pool, &mut setting);
                Role::Nested
            }
        };
        self.push_frame(grammar, pool, key, fix, role, setting);
    }

    /// Starts a draw that differs from every earlier member, and shares no result of `components` with one.
    pub(crate) fn begin_member(&mut self, grammar: &Grammar, pool: PoolId, key: Rng, components: &[PoolId]) {
        self.components.clear();
        self.components.extend(components);
        self.components.sort_unstable();
        let mut setting = self.next_draw();
        setting.scope = self.components.iter().fold(setting.scope, |scope, pool| scope.fork(!u64::from(pool.0)));
        self.push_frame(grammar, pool, key, Fix::Fresh, Role::Member, setting);
    }

    /// Goes on with the innermost draw until it is done or needs an answer.
    #[inline]
    pub(crate) fn resume(&mut self, grammar: &Grammar) -> Result<Step, DrawError> {
        self.run(grammar).map_err(|failure| match failure {
            expand::Failure::Exhausted(pool) => DrawError::Exhausted { pool, capacity: grammar.capacity(pool) },
            expand::Failure::Limit(limit) => {
                DrawError::Limit { pool: self.frames[self.top().setting.root as usize].pool, limit }
            }
        })
    }

    /// The stream for whatever the outstanding hole draws. It is new on each redraw.
    pub(crate) fn hole_key(&self, grammar: &Grammar) -> Rng {
        let frame = self.top();
        let guard = |entry: u32| frame.key.fork(label::GUARD).fork(grammar.entry_infos[entry as usize].given.into());
        match frame.phase {
            Phase::Weigh { next, .. } | Phase::Sift { next, .. } => guard(next),
            Phase::Vet => guard(frame.entry),
            _ => {
                let op = &grammar.ops[frame.op as usize];
                let key = frame.key.fork(self.path(frame).key());
                match (op.source, frame.phase) {
                    (Source::Hole { position, .. }, Phase::Write) => key.fork(label::HOLE).fork(position.into()),
                    (Source::Slot(slot), Phase::Write) => key.fork(label::ARGUMENTS).fork(slot.label),
                    _ => {
                        key.fork(label::COUNT).fork((frame.op - grammar.entries[frame.entry as usize].ops.start).into())
                    }
                }
            }
        }
    }

    #[inline]
    pub(crate) fn supply_text(&mut self, text: &Text) {
        self.take_answer().push_text(text);
    }

    #[inline]
    pub(crate) fn supply_str(&mut self, text: &str) {
        self.take_answer().push_str(text);
    }

    /// Moves the top frame on, and gives the place for the text that it asked for.
    #[inline]
    fn take_answer(&mut self) -> &mut Text {
        match *self.top() {
            Frame { phase: Phase::Write, .. } => self.top_mut().phase = Phase::Modify { next: 0 },
            Frame { op_text, .. } => self.text.truncate(op_text),
        }
        &mut self.text
    }

    /// Appends the text that the outstanding [`Step::Rewrite`] is about.
    pub(crate) fn append_subject(&self, out: &mut Text) {
        out.push_range(&self.text, self.top().op_text, self.text.position());
    }

    /// Appends a text that the entry with the outstanding hole has bound.
    pub(crate) fn append_loan(&self, grammar: &Grammar, loan: u32, out: &mut Text) {
        let (from, to) = self.registers[self.top().base.registers + grammar.loans[loan as usize] as usize];
        out.push_range(&self.kept, from, to);
    }

    #[inline]
    pub(crate) fn supply_guard(&mut self, holds: bool) {
        self.guard = Some(holds);
    }

    #[inline]
    pub(crate) fn supply_count(&mut self, count: f64) {
        self.count = Some(count);
    }

    /// The finished draw's text, without marks.
    #[inline]
    pub(crate) fn result(&self) -> &str {
        self.text.since(self.top().base.text)
    }

    /// Appends the finished draw's text, with marks.
    #[inline]
    pub(crate) fn append_result(&self, out: &mut Text) {
        out.push_range(&self.text, self.top().base.text, self.text.position());
    }

    /// Appends what the finished draw's first direct slot of `form` gave, if it has one.
    pub(crate) fn append_form(&self, form: PoolId, out: &mut Text) {
        if let Some(form) = self.forms[self.top().base.forms..].iter().find(|other| other.pool == form) {
            out.push_range(if form.hidden { &self.kept } else { &self.text }, form.from, form.to);
        }
    }

    /// The index, among the entries as given, of the entry that the finished draw took.
    #[inline]
    pub(crate) fn entry(&self) -> usize {
        self.top().given as usize
    }

    /// The components in the finished member of a cast, as they were drawn.
    pub(super) fn member_components(&self) -> impl Iterator<Item = (PoolId, &str)> {
        let member = self.top();
        let claims = (member.base.claims..self.claims.len()).map(|index| self.claims.get(index));
        claims.filter(|&(pool, _)| pool != member.pool)
    }

    /// Counts a text as given in the cast already. `pool` is the cast's own, or a component.
    pub(super) fn exclude(&mut self, pool: PoolId, text: &str) {
        // A text that is there twice is excluded all the same.
        let _ = self.claims.claim(Owner::CAST, pool, text, &mut self.scratch);
    }

    /// Makes room for this many more distinct results.
    pub(super) fn reserve(&mut self, results: usize) {
        self.claims.reserve(results);
    }

    /// Ends the finished draw.
    #[inline]
    pub(crate) fn finish(&mut self) {
        let base = self.top().base;
        self.pop_frame();
        self.text.truncate(base.text);
        self.kept.truncate(base.kept);
        self.forms.truncate(base.forms);
    }

    /// Drops every draw in progress, and gives back what they have used up.
    pub(crate) fn abort(&mut self) {
        self.abort_since(0);
    }

    /// Stands for the draws that are in progress now.
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Drops the draws that were begun since there was this [`depth`](Drawer::depth).
    pub(crate) fn abort_since(&mut self, depth: usize) {
        if self.frames.len() > depth {
            let sifting = self.frames[depth..].iter().find_map(|frame| match frame.phase {
                Phase::Sift { from, .. } => Some(from as usize),
                _ => None,
            });
            self.open.truncate(sifting.unwrap_or(usize::MAX));
            self.redraws = self.frames[depth].base.redraws;
            self.rewind(depth);
            self.frames.pop();
            self.calls.retain(|&call| call < depth);
        }
        (self.guard, self.count) = (None, None);
    }

    /// Starts to find out whether a pool has nothing left. It goes on as a draw does, and changes no later result.
    pub(crate) fn begin_look(&mut self, grammar: &Grammar, pool: PoolId) {
        let setting = self.next_draw();
        self.search.looked = true;
        self.push_frame(grammar, pool, self.seed.fork(self.claims.len() as u64), Fix::Fresh, Role::Look, setting);
        // A hole may have luck of its own, which a search does not try again.
        if !grammar.has_context(pool) {
            self.start_search();
        }
    }

    pub(crate) fn is_looking(&self) -> bool {
        self.frames.iter().any(|frame| frame.role == Role::Look)
    }

    /// Ends a look that is done, and tells whether it found nothing.
    pub(crate) fn end_look(&mut self) -> bool {
        let is_empty = self.top().phase == Phase::Empty;
        self.abort_since(self.frames.len() - 1);
        is_empty
    }

    /// Whether a pool that reaches no context has nothing left. The error is a limit.
    pub(crate) fn exhausted(&mut self, grammar: &Grammar, pool: PoolId) -> Result<bool, DrawError> {
        let depth = self.depth();
        self.begin_look(grammar, pool);
        self.resume(grammar).inspect_err(|_| self.abort_since(depth))?;
        Ok(self.end_look())
    }

    /// A number that grows whenever a draw uses up a distinct result or a card.
    pub(crate) fn claimed(&self) -> usize {
        self.claims.len() + self.decks.changes()
    }

    /// The heap memory held.
    pub(crate) fn bytes(&self) -> usize {
        fn held<T>(stack: &Vec<T>) -> usize {
            stack.capacity() * size_of::<T>()
        }
        let stacks = held(&self.frames) + held(&self.returns) + held(&self.registers) + held(&self.forms);
        let texts = self.text.bytes() + self.kept.bytes() + self.scratch.capacity();
        stacks
            + texts
            + held(&self.components)
            + held(&self.calls)
            + held(&self.open)
            + self.claims.bytes()
            + self.decks.bytes()
            + self.sticky.bytes()
            + self.search.bytes()
    }

    #[inline]
    fn next_draw(&mut self) -> Setting {
        if self.frames.is_empty() {
            self.search.next_draw();
            if self.checkpoint.is_none() {
                self.decks.settle();
            }
        }
        self.draws += 1;
        Setting::new(self.draws, self.frames.len())
    }

    #[inline]
    fn top(&self) -> &Frame {
        self.frames.last().expect("a draw has begun")
    }

    #[inline]
    fn top_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a draw has begun")
    }

    #[inline(always)]
    fn spend(&mut self, steps: u32) -> Result<(), Limit> {
        self.steps = self.steps.checked_sub(steps.into()).ok_or(Limit::Steps)?;
        Ok(())
    }

    /// Checks the length of the text, and spends steps on the part of it that was just written or modified.
    #[inline(always)]
    fn measure(&mut self, since: Position) -> Result<(), Limit> {
        let now = self.text.position();
        self.check_length(&self.text)?;
        self.spend((now.byte - since.byte + (now.marks - since.marks)) / BYTES_PER_STEP)
    }

    #[inline(always)]
    fn check_length(&self, text: &Text) -> Result<(), Limit> {
        let too_long = text.len().max(size_of_val(text.marks())) > self.limits.text;
        if too_long { Err(Limit::Text) } else { Ok(()) }
    }
}
