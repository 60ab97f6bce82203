//! What follows from how pools draw each other: recursion, reach, forms and capacity. Every pass is a loop.

use indexmap::IndexMap;

use super::build::Deferred;
use super::{Feature, Fix, Grammar, GrammarError, GrammarErrorKind, Hasher, Op, Place, PoolId, Reached, Source};

/// One example of each kind of thing that a draw from a pool can come to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    /// A hole, a count or a guard.
    pub(super) context: Option<Reached>,
    pub(super) guard: Option<Reached>,
    pub(super) distinct: Option<Reached>,
    /// `once` or `sticky`.
    fixed: Option<Reached>,
}

impl Reach {
    fn of(reached: Reached) -> Reach {
        let when = |holds: bool| holds.then_some(reached);
        Reach {
            context: when(reached.what.is_context()),
            guard: when(matches!(reached.what, Feature::Guard(_))),
            distinct: when(reached.what == Feature::Distinct),
            fixed: when(matches!(reached.what, Feature::Once | Feature::Sticky)),
        }
    }

    fn or(self, other: Reach) -> Reach {
        Reach {
            context: self.context.or(other.context),
            guard: self.guard.or(other.guard),
            distinct: self.distinct.or(other.distinct),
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
    let (order, groups) = groups(grammar);
    for group in order.chunk_by(|a, b| groups[a.0 as usize] == groups[b.0 as usize]) {
        errors.extend(cycle(grammar, group, &groups));
        for &pool in group {
            summarise(grammar, pool);
        }
    }
    for (pool, info) in (0..).map(PoolId).zip(&grammar.infos).filter(|&(pool, _)| grammar.is_distinct(pool)) {
        let place = Place { pool, entry: None, piece: None };
        let reached = info.reach.context.or(info.reach.fixed);
        errors.extend(reached.map(|reached| GrammarError { place, kind: GrammarErrorKind::DistinctReaches(reached) }));
    }
    errors.extend(deferred.iter().filter_map(|check| run_deferred(grammar, check)));
}

fn run_deferred(grammar: &Grammar, check: &Deferred) -> Option<GrammarError> {
    match *check {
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

/// Tarjan's strongly connected components. Gives the pools, each after those it draws and beside the rest of its
/// group, and each pool's group.
fn groups(grammar: &Grammar) -> (Vec<PoolId>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let count = grammar.infos.len();
    let (mut arrival, mut lowest, mut groups) = (vec![NONE; count], vec![NONE; count], vec![NONE; count]);
    let (mut order, mut open, mut path) = (Vec::with_capacity(count), Vec::new(), Vec::new());
    for root in 0..count {
        if arrival[root] == NONE {
            path.push((root, 0));
        }
        while let Some((pool, edge)) = path.pop() {
            if arrival[pool] == NONE {
                arrival[pool] = order.len() + open.len();
                lowest[pool] = arrival[pool];
                open.push(pool);
            }
            if let Some(to) = grammar.infos[pool].edges.get(edge).map(|(to, _)| to.0 as usize) {
                if arrival[to] == NONE {
                    // The same edge is looked at again once `to` has been explored.
                    path.extend([(pool, edge), (to, 0)]);
                    continue;
                }
                if groups[to] == NONE {
                    lowest[pool] = lowest[pool].min(lowest[to]);
                }
                path.push((pool, edge + 1));
            } else if lowest[pool] == arrival[pool] {
                while let Some(member) = open.pop_if(|member| arrival[*member] >= arrival[pool]) {
                    groups[member] = pool;
                    order.push(PoolId(member as u32));
                }
            }
        }
    }
    (order, groups)
}

/// The shortest cycle through the first pool of a group, if it has one.
fn cycle(grammar: &Grammar, group: &[PoolId], groups: &[usize]) -> Option<GrammarError> {
    let first = *group.iter().min()?;
    // Each pool found, with the index here of the one that led to it.
    let mut found = IndexMap::<PoolId, usize, Hasher>::from_iter([(first, 0)]);
    let mut next = 0;
    loop {
        let (&pool, _) = found.get_index(next)?;
        for &(to, place) in &grammar.info(pool).edges {
            if to == first {
                let indexes = std::iter::successors(Some(next), |&index| (index > 0).then(|| found[index]));
                let mut cycle: Vec<_> = indexes.map(|index| found.keys()[index]).collect();
                cycle.reverse();
                return Some(GrammarError { place, kind: GrammarErrorKind::Recursion { cycle } });
            }
            if groups[to.0 as usize] == groups[first.0 as usize] {
                found.entry(to).or_insert(next);
            }
        }
        next += 1;
    }
}

/// Works out what a pool inherits from those that it draws, which are done unless they lead back to it.
fn summarise(grammar: &mut Grammar, id: PoolId) {
    let (pool, info) = (grammar.pool(id), grammar.info(id));
    let drawn = || info.edges.iter().map(|&(to, _)| to);
    let reach = (info.features.iter().copied().map(Reach::of))
        .chain(drawn().map(|to| grammar.info(to).reach))
        .fold(Reach::default(), Reach::or);
    let avoids = !info.avoid.is_empty() || drawn().any(|to| grammar.pool(to).avoids);
    let mut simple = !avoids && info.features.is_empty() && drawn().all(|to| grammar.pool(to).simple);
    let (mut capacity, mut sticky_capacity) = (0u64, 0);
    for entry in &grammar.entries[pool.entries.range()] {
        let ops = &grammar.ops[entry.ops.range()];
        simple &= ops.iter().all(|op| matches!(op.source, Source::Slot(slot) if !slot.hide));
        let product = ops.iter().map(|op| op_capacity(grammar, op)).fold(1, u64::saturating_mul);
        capacity = capacity.saturating_add(product);
        sticky_capacity = sticky_capacity.max(product);
    }
    let (pool, info) = (&mut grammar.pools[id.0 as usize], &mut grammar.infos[id.0 as usize]);
    (pool.avoids, pool.simple) = (avoids, simple);
    (info.reach, info.capacity, info.sticky_capacity) = (reach, capacity, sticky_capacity);
}

fn op_capacity(grammar: &Grammar, op: &Op) -> u64 {
    match op.source {
        Source::Slot(slot) if slot.fix == Fix::Fresh => grammar.info(slot.pool).capacity,
        Source::Slot(slot) if slot.fix == Fix::Sticky => grammar.info(slot.pool).sticky_capacity,
        _ => 1,
    }
}
