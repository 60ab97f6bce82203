//! What happens when a result is refused: redraws, and then a search that finds an allowed one if there is any.
//!
//! A search walks the tree of expansions. Each visit to a pool is a choice, whose entries are tried in turn from a
//! seeded start, and the result is the first allowed expansion in that order. Dead ends are noted in memos, which
//! only ever spare work: what they hold never changes a result.
//!
//! Each refusal is blamed on the innermost visit whose choices alone explain it. An entry that is to blame for its
//! own dead ends is noted for the pool, whatever came before it. A pool with only such entries condemns the entry
//! that draws it, so that `{First} {Last}` with no `Last` left does not try every `First`.

use super::expand::{Failure, Refusal};
use super::frame::{Frame, Phase, Role, Topic, label};
use super::memo::Memo;
use super::{Drawer, Limit};
use crate::words::grammar::Span;
use crate::words::{Grammar, Rng};

/// How often a visit is drawn again before it searches.
const MAX_REDRAWS: u32 = 32;
/// It searches sooner once this many redraws were made within it, or nested pools would multiply theirs.
const MAX_NESTED_REDRAWS: u64 = 1024;
/// The dead ends that a search may note for each distinct result given, over `Limits::dead_ends`.
const DEAD_ENDS_PER_CLAIM: usize = 4;

/// A visit on the way to the expansion being tried.
#[derive(Clone, Copy, Debug)]
struct Choice {
    /// For the entries that are dead ends wherever the pool is visited.
    anywhere: Topic,
    /// For those that are dead ends after these earlier choices. Its note is the earliest choice to blame.
    here: Topic,
    /// Stands for the earlier choices.
    path: Rng,
    options: u32,
    start: u32,
    taken: u32,
    /// The choice of the entry that this visit is part of.
    parent: usize,
    /// Its context comes from arguments, which any choice since `parent` may have shaped.
    has_arguments: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Searches {
    trail: Vec<Choice>,
    lasting: Memo,
    /// What depends on the context of the draws in progress.
    passing: Memo,
    /// The dead ends noted since the outermost draw began.
    noted: usize,
    /// The caller asked whether a pool is exhausted during this draw, so its guards may depend on the claims.
    pub(super) looked: bool,
}

impl Searches {
    #[inline]
    pub(super) fn trail_len(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub(super) fn cut_trail(&mut self, len: usize) {
        self.trail.truncate(len);
    }

    #[inline]
    pub(super) fn next_draw(&mut self) {
        self.passing.clear();
        (self.noted, self.looked) = (0, false);
    }

    #[inline]
    pub(super) fn forget(&mut self) {
        self.lasting.clear();
    }

    /// Forgets what rested on claims that were taken back.
    pub(super) fn claims_released(&mut self, left: usize) {
        for memo in [&mut self.lasting, &mut self.passing] {
            if memo.relies_on > left {
                memo.clear();
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.trail.capacity() * size_of::<Choice>() + self.lasting.bytes() + self.passing.bytes()
    }

    fn memo(&mut self, topic: Topic) -> &mut Memo {
        if topic.lasting { &mut self.lasting } else { &mut self.passing }
    }

    /// The first of a choice's options, from its start, that is not a known dead end.
    fn first_open(&mut self, index: usize) -> Option<u32> {
        let Choice { anywhere, here, options, start, .. } = self.trail[index];
        let (mut offset, mut any_here) = (0, false);
        while offset < options {
            let option = (start + offset) % options;
            let dead_anywhere = self.memo(anywhere).dead_run(anywhere.key, option, options);
            let dead_here = self.memo(here).dead_run(here.key, option, options);
            if dead_anywhere == 0 && dead_here == 0 {
                if any_here {
                    // One run over both kinds, so that the next look does not go back and forth between them.
                    self.memo(here).set_dead(here.key, start, offset);
                }
                return Some(option);
            }
            any_here |= dead_here > 0;
            offset += dead_anywhere.max(dead_here);
        }
        None
    }

    /// Notes that the option taken at a choice is a dead end, given the choices from `blame` on.
    /// Choices count from `root`, the first of the search, in what is noted.
    fn note_dead_end(&mut self, index: usize, blame: usize, root: usize) {
        let Choice { anywhere, here, taken, .. } = self.trail[index];
        self.noted += 1;
        if blame == index {
            return self.memo(anywhere).set_dead(anywhere.key, taken, 1);
        }
        let (memo, blame) = (self.memo(here), (blame - root) as u32);
        memo.set_dead(here.key, taken, 1);
        memo.set_note(here.key, memo.note(here.key).map_or(blame, |earlier| earlier.min(blame)));
    }

    /// For a choice with no option left, the earlier choice whose option that condemns, and the blame.
    fn condemned_by(&mut self, index: usize, root: usize) -> Option<(usize, usize)> {
        let Choice { anywhere, here, parent, has_arguments, .. } = self.trail[index];
        if let Some(blame) = self.memo(here).note(here.key) {
            return Some((index - 1, root + blame as usize));
        }
        self.memo(anywhere).set_note(anywhere.key, 0);
        (index > root).then(|| (if has_arguments { index - 1 } else { parent }, parent))
    }
}

impl Drawer {
    /// Whether an earlier search found that the top frame can give nothing.
    #[inline]
    pub(super) fn is_known_dead(&mut self, grammar: &Grammar) -> bool {
        self.search.lasting.len() + self.search.passing.len() > 0 && {
            let topic = self.top().topic(grammar);
            self.search.memo(topic).note(topic.key).is_some()
        }
    }

    /// Stands for the choices that a frame's search has made so far.
    pub(super) fn path(&self, frame: &Frame) -> Rng {
        let trail = frame.setting.search.map(|root| &self.search.trail[self.frames[root as usize].base.trail..]);
        trail.and_then(<[Choice]>::last).map_or(Rng::from_key(0), |choice| choice.path.fork(choice.taken.into()))
    }

    /// Makes the top frame, which is about to choose, the root of a search.
    pub(super) fn start_search(&mut self) {
        let index = self.frames.len() as u32 - 1;
        let frame = self.top_mut();
        (frame.setting.search, frame.key) = (Some(index), frame.key.fork(label::SEARCH));
    }

    /// Takes the first open one of `entries`. With none, it backs up to where the search goes on.
    pub(super) fn choose_in_search(&mut self, grammar: &Grammar, entries: Span) -> Result<Option<u32>, Failure> {
        let (frame, root) = (self.top(), self.search_root());
        let path = self.path(frame).fork(grammar.pool(frame.pool).label);
        let search = self.frames[root].topic(grammar);
        let mut key = frame.key.fork(path.key());
        let start = match grammar.pool(frame.pool).deck {
            true => self.decks.peek(grammar, frame.pool, key) - entries.start,
            false => key.below(entries.len().into()) as u32,
        };
        let choice = Choice {
            anywhere: frame.topic(grammar),
            here: Topic { key: search.key.fork(path.key()), ..search },
            path,
            options: entries.len(),
            start,
            taken: 0,
            parent: self.frames[root.max(self.frames.len().saturating_sub(2))].base.trail,
            has_arguments: self.calls.last() == Some(&(self.frames.len() - 1)),
        };
        let index = self.search.trail.len();
        self.search.trail.push(choice);
        if !search.lasting {
            // What this search notes may rest on what others noted, and so on the claims that they met.
            let inherited = self.search.lasting.relies_on.min(self.frames[root].base.claims);
            self.search.passing.relies_on = self.search.passing.relies_on.max(inherited);
        }
        if let Some(taken) = self.search.first_open(index) {
            self.search.trail[index].taken = taken;
            return Ok(Some(entries.start + taken));
        }
        let dead_end = self.search.condemned_by(index, self.frames[root].base.trail);
        if !self.back_up(dead_end)? {
            self.give_up(grammar)?;
        }
        Ok(None)
    }

    /// Drops the top frame's result, and sets up the next try.
    pub(super) fn refuse(&mut self, grammar: &Grammar, refusal: Refusal) -> Result<(), Failure> {
        if self.top().setting.search.is_none() {
            self.redraw();
            return Ok(());
        }
        let blame = self.blame(grammar, refusal);
        if self.back_up(Some((self.search.trail.len() - 1, self.frames[blame].base.trail)))? {
            return Ok(());
        }
        self.give_up(grammar)
    }

    /// The top frame can give nothing, so the entry that drew it is refused.
    pub(super) fn give_up(&mut self, grammar: &Grammar) -> Result<(), Failure> {
        loop {
            let &Frame { pool, role, base, .. } = self.top();
            if role == Role::Look {
                self.top_mut().phase = Phase::Empty;
                return Ok(());
            }
            if role.is_root() {
                return Err(Failure::Exhausted(pool));
            }
            if role == Role::Probe {
                // Any entry will do, as the visit that waits for it fails in its turn.
                self.end_probe(grammar, grammar.pool(pool).entries.start);
                return Ok(());
            }
            // A memo may or may not have spared these redraws, so they must not count.
            self.redraws = base.redraws;
            self.rewind(self.frames.len() - 1);
            self.frames.pop();
            if self.top().setting.search.is_none() {
                self.redraw();
                return Ok(());
            }
            let choice = self.top().base.trail;
            if self.back_up(Some((choice, choice)))? {
                return Ok(());
            }
        }
    }

    pub(super) fn redraw(&mut self) {
        self.rewind(self.frames.len() - 1);
        self.redraws += 1;
        let nested = self.redraws - self.top().base.redraws;
        let frame = self.top_mut();
        frame.redraws += 1;
        frame.key = frame.key.fork(label::REDRAW);
        if frame.redraws > MAX_REDRAWS || nested > MAX_NESTED_REDRAWS {
            self.start_search();
        }
    }

    fn search_root(&self) -> usize {
        self.top().setting.search.expect("the frame is part of a search") as usize
    }

    /// The innermost frame whose choices alone explain a refusal of the top one.
    fn blame(&mut self, grammar: &Grammar, refusal: Refusal) -> usize {
        let (top, root) = (self.frames.len() - 1, self.search_root());
        let earlier_claims = self.frames[root].base.claims;
        let lasting = self.frames[root].topic(grammar).lasting;
        let Searches { lasting: lasting_memo, passing, looked, .. } = &mut self.search;
        match refusal {
            Refusal::GuardFailed if *looked => {
                passing.relies_on = passing.relies_on.max(earlier_claims);
                root
            }
            Refusal::Avoided | Refusal::GuardFailed => top,
            Refusal::Claimed(claim) if claim >= earlier_claims => {
                self.frames.partition_point(|frame| frame.base.claims <= claim) - 1
            }
            Refusal::Claimed(claim) => {
                lasting_memo.relies_on = lasting_memo.relies_on.max(claim + 1);
                if !lasting {
                    passing.relies_on = passing.relies_on.max(claim + 1);
                }
                top
            }
        }
    }

    /// Notes a dead end, given as a choice and its blame, and all that follow from it. Then it rewinds to the frame
    /// that has something left to try. If none has, it rewinds to the root of the search and gives false.
    fn back_up(&mut self, mut dead_end: Option<(usize, usize)>) -> Result<bool, Limit> {
        let root = self.search_root();
        let first = self.frames[root].base.trail;
        // The caller is in the middle of the hole that began a nested draw, so that draw cannot be unwound.
        let nested = Some(self.top().setting.root as usize).filter(|&draw| draw > root);
        while let Some((index, blame)) = dead_end {
            if let Some(nested) = nested.filter(|&nested| index < self.frames[nested].base.trail) {
                self.rewind(nested);
                self.top_mut().setting.search = None;
                return Ok(true);
            }
            self.search.note_dead_end(index, blame, first);
            if self.search.noted > self.limits.dead_ends.saturating_add(DEAD_ENDS_PER_CLAIM * self.claims.len()) {
                return Err(Limit::DeadEnds);
            }
            if self.search.first_open(index).is_some() {
                self.rewind(self.frames.partition_point(|frame| frame.base.trail <= index) - 1);
                return Ok(true);
            }
            dead_end = self.search.condemned_by(index, first);
        }
        self.rewind(root);
        Ok(false)
    }
}
