//! What follows from how pools draw each other: reach, forms and capacity. Every pass is a loop.

use indexmap::IndexMap;

use super::build::Deferred;
use super::cycles;
use super::{Feature, Fix, Grammar, GrammarError, GrammarErrorKind, Hasher, Op, Place, PoolId, Reached, Source};

/// One example of each kind of thing that a draw from a pool can come to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    /// A hole, a count or a guard.
    pub(super) context: Option<Reached>,
    pub(super) guard: Option<Reached>,
    /// A distinct pool or a deck.
    pub(super) used_up: Option<Reached>,
    /// `once` or `sticky`.
    fixed: Option<Reached>,
}

impl Reach {
    fn of(reached: Reached) -> Reach {
        let when = |holds: bool| holds.then_some(reached);
        Reach {
            context: when(reached.what.is_context()),
            guard: when(matches!(reached.what, Feature::Guard(_))),
            used_up: when(matches!(reached.what, Feature::Distinct | Feature::Deck)),
            fixed: when(matches!(reached.what, Feature::Once | Feature::Sticky)),
        }
    }

    fn or(self, other: Reach) -> Reach {
        Reach {
            context: self.context.or(other.context),
            guard: self.guard.or(other.guard),
            used_up: self.used_up.or(other.used_up),
            fixed: self.fixed.or(other.fixed),
        }
    }
}

/// Which pools have a direct slot in every entry of a pool.
#[derive(Clone, Debug, Default)]
pub(super) struct Forms {
    /// The entries seen, by their indexes as given.
    entries: Vec<u32>,
    /// For each pool in the first of them, how many in a row hold it.
    runs: IndexMap<PoolId, usize, Hasher>,
}

impl Forms {
    pub(super) fn add_entry(&mut self, given: usize, slots: impl Iterator<Item = PoolId>) {
        for form in slots {
            if self.entries.is_empty() {
                self.runs.insert(form, 1);
            } else if let Some(run) = self.runs.get_mut(&form).filter(|run| **run == self.entries.len()) {
                *run += 1;
            }
        }
        self.entries.push(given as u32);
    }

    pub(super) fn first_without(&self, form: PoolId) -> Option<usize> {
        self.entries.get(self.runs.get(&form).copied().unwrap_or(0)).map(|&given| given as usize)
    }
}

pub(super) fn analyse(grammar: &mut Grammar, deferred: &[Deferred], errors: &mut Vec<GrammarError>) {
    for group in cycles::find(grammar, errors).iter() {
        if grammar.pool(group[0]).cycle == 0 {
            group.iter().for_each(|&pool| summarise(grammar, pool));
        } else {
            summarise_cycle(grammar, group);
        }
    }
    for (pool, info) in (0..).map(PoolId).zip(&grammar.infos).filter(|&(pool, _)| grammar.is_distinct(pool)) {
        let place = Place { pool, entry: None, piece: None };
        errors.extend(
            info.reach.fixed.map(|reached| GrammarError { place, kind: GrammarErrorKind::DistinctReaches(reached) }),
        );
    }
    errors.extend(deferred.iter().filter_map(|check| run_deferred(grammar, check)));
}

fn run_deferred(grammar: &Grammar, check: &Deferred) -> Option<GrammarError> {
    match *check {
        Deferred::Fix { place, pool, .. } if grammar.in_one_cycle(place.pool, pool) => {
            Some(GrammarError { place, kind: GrammarErrorKind::FixedInCycle })
        }
        Deferred::Fix { place, pool, fix } => {
            let kind = if fix == Fix::Once { GrammarErrorKind::OnceReaches } else { GrammarErrorKind::StickyReaches };
            Some(GrammarError { place, kind: kind(grammar.check_fix(pool, fix).err()?) })
        }
        Deferred::Form { place, ref binding, pool, form } => {
            let entry = grammar.check_form(pool, form).err()?;
            let kind = GrammarErrorKind::MissingForm { binding: binding.clone(), form, pool, entry };
            Some(GrammarError { place, kind })
        }
    }
}

/// Works out what a pool inherits from those that it draws, which are done unless they lead back to it.
fn summarise(grammar: &mut Grammar, id: PoolId) {
    let (pool, info) = (grammar.pool(id), grammar.info(id));
    let drawn = || info.edges.iter().map(|&(to, _)| to);
    let reach = (info.features.iter().copied().map(Reach::of))
        .chain(drawn().map(|to| grammar.info(to).reach))
        .fold(Reach::default(), Reach::or);
    let avoids = !info.avoid.is_empty() || pool.invents || drawn().any(|to| grammar.pool(to).avoids);
    let mut simple =
        !avoids && pool.cycle == 0 && info.features.is_empty() && drawn().all(|to| grammar.pool(to).simple);
    let (mut capacity, mut sticky_capacity) = (0u64, 0);
    for entry in &grammar.entries[pool.entries.range()] {
        let ops = &grammar.ops[entry.ops.range()];
        simple &= ops.iter().all(|op| matches!(op.source, Source::Slot(slot) if !slot.hide));
        let product = ops.iter().map(|op| op_capacity(grammar, op)).fold(1, u64::saturating_mul);
        capacity = capacity.saturating_add(product);
        sticky_capacity = sticky_capacity.max(product);
    }
    if let Some(inventor) = &info.inventor {
        (capacity, sticky_capacity) = (inventor.capacity(), 1);
    }
    let (pool, info) = (&mut grammar.pools[id.0 as usize], &mut grammar.infos[id.0 as usize]);
    (pool.avoids, pool.simple) = (avoids, simple);
    (info.reach, info.capacity, info.sticky_capacity) = (reach, capacity, sticky_capacity);
}

/// Each round adds one more visit to a recursive pool, until no draw can make more.
fn summarise_cycle(grammar: &mut Grammar, group: &[PoolId]) {
    /// Past this many entries and slots looked at, the capacity is given up as huge.
    const MOST_WORK: usize = 1 << 20;
    let infos = || group.iter().map(|&pool| grammar.info(pool));
    let rounds: usize = infos().filter_map(|info| info.recursive).map(|depth| depth as usize + 1).sum();
    let rounds = rounds + usize::from(group.len() > 1);
    let size: usize = infos().map(|info| info.edges.len() + info.forms.entries.len() + 1).sum();
    let is_huge = rounds.saturating_mul(size) > MOST_WORK;
    for _ in 0..if is_huge { 1 } else { rounds } {
        group.iter().for_each(|&pool| summarise(grammar, pool));
    }
    let reach = group.iter().map(|&pool| grammar.info(pool).reach).fold(Reach::default(), Reach::or);
    let avoids = group.iter().any(|&pool| grammar.pool(pool).avoids);
    for pool in group.iter().map(|pool| pool.0 as usize) {
        let info = &mut grammar.infos[pool];
        (info.reach, grammar.pools[pool].avoids) = (reach, avoids);
        if is_huge {
            (info.capacity, info.sticky_capacity) = (u64::MAX, u64::MAX);
        }
    }
}

fn op_capacity(grammar: &Grammar, op: &Op) -> u64 {
    match op.source {
        Source::Slot(slot) if slot.fix == Fix::Fresh => grammar.info(slot.pool).capacity,
        Source::Slot(slot) if slot.fix == Fix::Sticky => grammar.info(slot.pool).sticky_capacity,
        _ => 1,
    }
}
