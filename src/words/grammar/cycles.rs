//! Pools that can come to draw themselves: which may, and how each gets out again. Every pass is a loop.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::{Grammar, GrammarError, GrammarErrorKind, Hasher, Place, PoolId};

/// The pools in groups that draw each other, each group after those that it draws. Within one, a pool comes after
/// those that it draws, unless they are recursive.
pub(super) struct Groups {
    order: Vec<PoolId>,
    of: Vec<usize>,
}

impl Groups {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[PoolId]> {
        self.order.chunk_by(|a, b| self.of[a.0 as usize] == self.of[b.0 as usize])
    }
}

impl Grammar {
    #[inline]
    pub(in crate::words) fn in_one_cycle(&self, a: PoolId, b: PoolId) -> bool {
        self.pool(a).cycle != 0 && self.pool(a).cycle == self.pool(b).cycle
    }
}

/// Refuses each cycle through no recursive pool, and prepares the others.
pub(super) fn find(grammar: &mut Grammar, errors: &mut Vec<GrammarError>) -> Groups {
    let is_free = |pool: usize| grammar.infos[pool].recursive.is_none();
    let (order, of) = groups(grammar, is_free);
    let (cut, known) = (Groups { order, of }, errors.len());
    let unbounded = cut.iter().filter(|group| is_free(group[0].0 as usize));
    errors.extend(unbounded.filter_map(|group| cycle(grammar, group, &cut.of)));
    if errors.len() > known || (0..grammar.infos.len()).all(is_free) {
        return cut;
    }
    let (mut order, of) = groups(grammar, |_| true);
    let mut places = vec![0; order.len()];
    cut.order.iter().enumerate().for_each(|(place, pool)| places[pool.0 as usize] = place);
    for (number, group) in (1..).zip(order.chunk_by_mut(|a, b| of[a.0 as usize] == of[b.0 as usize])) {
        if group.len() > 1 || grammar.info(group[0]).edges.iter().any(|&(to, _)| to == group[0]) {
            group.sort_unstable_by_key(|pool| places[pool.0 as usize]);
            group.iter().for_each(|pool| grammar.pools[pool.0 as usize].cycle = number);
            errors.extend(find_endings(grammar, group));
        }
    }
    Groups { order, of }
}

/// Marks the entries that leave a cycle soonest: those that draw none of its pools, or else only pools that have such
/// entries, and so on.
fn find_endings(grammar: &mut Grammar, group: &[PoolId]) -> Option<GrammarError> {
    // By pool and entry as given, how many of its draws are not yet known to end, and how far off the end is then.
    let mut entries = IndexMap::<(PoolId, usize), (usize, u32), Hasher>::default();
    let mut drawers = IndexMap::<PoolId, Vec<usize>, Hasher>::default();
    for &pool in group {
        let live = &grammar.entry_infos[grammar.pool(pool).entries.range()];
        entries.extend(live.iter().map(|entry| ((pool, entry.given as usize), (0, 0))));
        for &(to, place) in grammar.info(pool).edges.iter().filter(|(to, _)| grammar.in_one_cycle(pool, *to)) {
            let (index, _, (open, _)) = entries.get_full_mut(&(pool, place.entry?))?;
            *open += 1;
            drawers.entry(to).or_default().push(index);
        }
    }
    let mut distances = IndexMap::<PoolId, u32, Hasher>::default();
    let mut ready: VecDeque<_> = (0..entries.len()).filter(|&index| entries[index].0 == 0).collect();
    while let Some((&(pool, _), &(_, distance))) = ready.pop_front().and_then(|index| entries.get_index(index)) {
        if distances.contains_key(&pool) {
            continue;
        }
        distances.insert(pool, distance);
        for &index in drawers.get(&pool).into_iter().flatten() {
            entries[index] = (entries[index].0 - 1, distance + 1);
            ready.extend((entries[index].0 == 0).then_some(index));
        }
    }
    for (&pool, &distance) in &distances {
        let live = grammar.pool(pool).entries.range();
        for entry in &mut grammar.entry_infos[live] {
            entry.ends = entries[&(pool, entry.given as usize)] == (0, distance);
        }
    }
    let endless =
        group.iter().filter(|&&pool| !distances.contains_key(&pool) && grammar.info(pool).recursive.is_some());
    let place = Place { pool: *endless.min()?, entry: None, piece: None };
    Some(GrammarError { place, kind: GrammarErrorKind::NeverEnds })
}

/// Tarjan's strongly connected components. Gives the pools, each after those it draws and beside the rest of its
/// group, and each pool's group. Only the draws of pools that `follows` admits count.
fn groups(grammar: &Grammar, follows: impl Fn(usize) -> bool) -> (Vec<PoolId>, Vec<usize>) {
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
                if follows(to) && arrival[to] == NONE {
                    // The same edge is looked at again once `to` has been explored.
                    path.extend([(pool, edge), (to, 0)]);
                    continue;
                }
                if follows(to) && groups[to] == NONE {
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
