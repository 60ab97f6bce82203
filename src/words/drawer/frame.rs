//! One visit to a pool, as it lies on the drawer's stack.

use crate::words::grammar::Span;
use crate::words::{Grammar, PoolId, Position, Rng};

/// The labels that draws fork their keys by, beside those of slots. Changing one changes what seeds give.
pub(super) mod label {
    use crate::words::Rng;

    pub(in super::super) const ONCE: u64 = Rng::label("|once");
    pub(in super::super) const STICKY: u64 = Rng::label("|sticky");
    pub(in super::super) const REDRAW: u64 = Rng::label("|redraw");
    pub(in super::super) const SEARCH: u64 = Rng::label("|search");
    pub(in super::super) const WEIGH: u64 = Rng::label("|weigh");
    pub(in super::super) const GUARD: u64 = Rng::label("|guard");
    pub(in super::super) const HOLE: u64 = Rng::label("|hole");
    pub(in super::super) const ARGUMENTS: u64 = Rng::label("|arguments");
    pub(in super::super) const DEEPER: u64 = Rng::label("|deeper");
    pub(in super::super) const COUNT: u64 = Rng::label("|count");
}

/// Why a pool is being visited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// For a draw that the caller began.
    Outermost,
    /// For an outermost draw that joins a cast.
    Member,
    /// For a draw that the caller began while evaluating a hole.
    Nested,
    /// For a draw that only tells the caller whether there is anything left.
    Look,
    /// For a slot of the frame below.
    Slot,
    /// To find an entry that a `sticky` slot can keep to: one that avoid lists leave something of.
    Probe,
}

impl Role {
    /// Whether the caller began the draw, and reads its result.
    #[inline]
    pub(super) fn is_root(self) -> bool {
        matches!(self, Role::Outermost | Role::Member | Role::Nested | Role::Look)
    }
}

/// What a frame does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    /// Choose an entry.
    Choose,
    /// Ask the guard of entry `next`. The entries so far that may be drawn weigh `weight`.
    Weigh {
        next: u32,
        weight: u64,
    },
    /// Ask the guard of entry `next`. The entries so far that may be drawn are listed in `Drawer::open`, from `from` on.
    Sift {
        next: u32,
        from: u32,
    },
    /// Ask the guard of the entry that a search chose.
    Vet,
    /// Start the next operation, or end the entry.
    Write,
    /// Apply the operation's modifiers from this one on.
    Modify {
        next: u32,
    },
    Done,
    /// A look has found nothing.
    Empty,
}

/// What a frame inherits from the one below.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setting {
    /// The frame that began the search that this one is part of.
    pub(super) search: Option<u32>,
    /// The nearest frame below that has components, whose results it keeps from coming twice.
    pub(super) watcher: Option<u32>,
    /// Stands for all the watchers and recursive pools below, since what is a dead end depends on them.
    pub(super) scope: Rng,
    /// Which of the caller's draws, or slots with arguments, this is part of, since each has its own context.
    pub(super) draw: u64,
    /// The frame that the draw began with.
    pub(super) root: u32,
    /// Part of a probe, in which context is not asked for.
    pub(super) probing: bool,
    /// A pool of this one's cycle is as deep as it may be, so only entries that end are taken.
    pub(super) ending: bool,
    /// How many visits to the same pool lie below, if it is recursive.
    pub(super) depth: u16,
}

impl Setting {
    #[inline]
    pub(super) fn new(draw: u64, root: usize) -> Setting {
        Setting {
            search: None,
            watcher: None,
            scope: Rng::from_key(0),
            draw,
            root: root as u32,
            probing: false,
            ending: false,
            depth: 0,
        }
    }

    /// The setting of a visit, in the same draw, that nothing around it may influence.
    #[inline]
    pub(super) fn apart(self, probing: bool) -> Setting {
        Setting { scope: Rng::from_key(probing.into()), probing, ..Setting::new(self.draw, self.root as usize) }
    }
}

/// How long each of the drawer's stacks was when a frame began. A redraw cuts them back to this.
#[derive(Clone, Copy, Debug)]
pub(super) struct Base {
    pub(super) text: Position,
    pub(super) kept: Position,
    pub(super) claims: usize,
    pub(super) deals: usize,
    pub(super) registers: usize,
    pub(super) forms: usize,
    pub(super) trail: usize,
    pub(super) redraws: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) pool: PoolId,
    pub(super) role: Role,
    pub(super) sticky: bool,
    pub(super) setting: Setting,
    pub(super) base: Base,
    pub(super) phase: Phase,
    /// The key of this attempt. Each redraw forks the last.
    pub(super) key: Rng,
    pub(super) redraws: u32,
    /// An index into the grammar's entries.
    pub(super) entry: u32,
    /// Its index among the entries as given.
    pub(super) given: u32,
    /// The operation in progress.
    pub(super) op: u32,
    /// Where that operation's text starts, after its lead.
    pub(super) op_text: Position,
    /// The forms that the frame below will recall.
    pub(super) captures: Span,
}

/// Where something that a search learnt is filed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Topic {
    pub(super) key: Rng,
    /// It depends on no context, so it holds for later draws too.
    pub(super) lasting: bool,
}

impl Frame {
    /// The topic shared by all visits that allow the same expansions as this one.
    pub(super) fn topic(&self, grammar: &Grammar) -> Topic {
        let lasting = !grammar.has_context(self.pool);
        let rules = match self.role {
            Role::Outermost if !grammar.never.is_empty() => 2,
            Role::Member => 4,
            _ => 0,
        };
        let key = self.setting.scope.fork(u64::from(self.pool.0) << 3 | rules | u64::from(self.sticky));
        Topic { key: if lasting { key } else { key.fork(self.setting.draw) }, lasting }
    }
}

/// What a direct slot of a draw's own entry gave.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form {
    pub(super) pool: PoolId,
    pub(super) from: Position,
    pub(super) to: Position,
    /// It lies in the kept text, since it was not printed.
    pub(super) hidden: bool,
}
