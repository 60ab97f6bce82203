//! Finding the first match in a [`Permutation`].
//!
//! Where matches are many it *walks* the permutation. Where they are few it *ranks* the candidates of an index, and
//! tests only those that would win. Both give the same row.

use super::Machine;
use super::permutation::{LANES, Lanes, Permutation, lowest, rows_from, to_ranks, to_rows};
use super::search::Search;
use crate::compile::Loaded;
use crate::plan::{Plan, PlanId, Source, Way};
use crate::program::TypeId;
use crate::world::filter::retain;
use crate::world::table::Row;

/// This many candidates are filtered before they are ranked.
const FEW: usize = 24;
/// After this many winners have failed the filter, it is run on all candidates.
const TRIES_BEFORE_FILTERING: u32 = 4;
/// After this many have failed in all, the candidates are sorted.
const TRIES_BEFORE_SORTING: u32 = 16;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Walking,
    /// The stack holds the ranks of the candidates.
    Ranked,
    Filtered,
    /// Highest first.
    Sorted,
    Over,
}

/// A pick in progress. Predicates cannot pick, so there is only ever one.
#[derive(Clone, Copy, Default)]
pub(super) struct Pick {
    key: u64,
    stage: Stage,
    /// Every lower rank has been tried.
    floor: u32,
    /// Where the walk gives up.
    walk_end: u32,
    /// Where its list starts on the stack.
    from: usize,
    /// Which of the plan's ways the list came from.
    way: usize,
    tries: u32,
    work: usize,
}

impl<'a> Search<'a> {
    /// Starts a pick, and gives the first row that passes the plan's filter, or 0.
    #[inline(always)]
    pub(super) fn first(&mut self, id: PlanId, key: u64, pick: &mut Pick) -> Row {
        *pick = Pick { key, from: self.finder.rows.len(), ..Pick::default() };
        let Some(plan) = self.open(id) else { return 0 };
        let (way, size) = (self.way(id), Permutation::size(self.table(plan.ty).count()));
        // A step that needs only a bit is cheaper than one that reads the row.
        let ratio = if matches!(way.source, Source::Members(_)) { 2 } else { 4 };
        let enough = ratio << size.ilog2().div_ceil(2);
        let count = self.size(plan.ty, &way.source, enough);
        if count >= enough {
            pick.walk_end = (count as u32 / 2).max(2 * LANES as u32).min(size);
        }
        self.advance(plan, way, pick)
    }

    /// Gives the next row that passes the filter.
    pub(super) fn next(&mut self, id: PlanId, pick: &mut Pick) -> Row {
        let plan = &self.plans[id as usize];
        let way = if pick.stage == Stage::Walking { self.way(id) } else { &plan.ways[pick.way] };
        self.advance(plan, way, pick)
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, id: PlanId, pick: &Pick) {
        self.finder.rows.truncate(pick.from);
        self.account(id, pick.work, pick.work);
    }

    #[inline(always)]
    fn advance(&mut self, plan: &'a Plan, mut way: &'a Way, pick: &mut Pick) -> Row {
        let (ty, from) = (plan.ty, pick.from);
        if pick.stage == Stage::Over {
            return 0;
        }
        let order = Permutation::new(pick.key, self.table(ty).count());
        let mut winner = None;
        if pick.stage == Stage::Walking {
            if pick.floor < pick.walk_end
                && let Some(row) = self.walk(plan, way, &order, pick)
            {
                return row;
            }
            way = self.for_listing(plan, way);
            pick.way = plan.ways.iter().position(|known| std::ptr::eq(known, way)).unwrap_or(0);
            self.candidates(ty, &way.source, false);
            let count = self.finder.rows.len() - from;
            (pick.stage, pick.work) = (Stage::Ranked, pick.work + count / 4);
            if count <= FEW || way.filter.is_empty() {
                self.filter(ty, way, pick);
            }
            if let (few @ ([] | [_]), 0) = (&self.finder.rows[from..], pick.floor) {
                pick.stage = Stage::Over;
                return few.first().copied().unwrap_or(0);
            }
            winner = Some(to_ranks(&order, self.lanes(from), pick.floor));
        }
        if pick.stage == Stage::Ranked {
            self.bind(&way.filter);
        }
        loop {
            let Some(rank) = winner.take().unwrap_or_else(|| self.runner_up(ty, way, &order, pick)) else { return 0 };
            (pick.floor, pick.tries) = (rank + 1, pick.tries + 1);
            let row = order.row(rank);
            if pick.stage != Stage::Ranked || self.passes(ty, &way.filter, row) {
                return row;
            }
            pick.work += 8;
        }
    }

    #[inline(always)]
    fn filter(&mut self, ty: TypeId, way: &Way, pick: &mut Pick) {
        let before = self.finder.rows.len();
        self.narrow(ty, &way.filter, pick.from);
        (pick.stage, pick.work) = (Stage::Filtered, pick.work + before - self.finder.rows.len());
    }

    /// The list, filled up to whole lanes with copies of its first value.
    #[inline(always)]
    fn lanes(&mut self, from: usize) -> &mut [Lanes] {
        let rows = &mut self.finder.rows;
        if let Some(&first) = rows.get(from) {
            let len = (rows.len() - from).next_multiple_of(LANES);
            rows.extend([first; LANES]);
            rows.truncate(from + len);
        }
        rows[from..].as_chunks_mut().0
    }

    fn runner_up(&mut self, ty: TypeId, way: &Way, order: &Permutation, pick: &mut Pick) -> Option<u32> {
        let (from, floor) = (pick.from, pick.floor);
        if pick.stage == Stage::Ranked && pick.tries >= TRIES_BEFORE_FILTERING {
            to_rows(order, self.lanes(from));
            self.filter(ty, way, pick);
            return to_ranks(order, self.lanes(from), floor);
        }
        if pick.stage == Stage::Filtered && pick.tries >= TRIES_BEFORE_SORTING {
            retain(&mut self.finder.rows, from, |rank| rank >= floor);
            self.finder.rows[from..].sort_unstable();
            self.finder.rows[from..].reverse();
            pick.stage = Stage::Sorted;
        }
        if pick.stage != Stage::Sorted {
            return lowest(self.finder.rows[from..].as_chunks().0, floor);
        }
        let rows = &mut self.finder.rows;
        std::iter::from_fn(|| (rows.len() > from).then(|| rows.pop()).flatten()).find(|&rank| rank >= floor)
    }

    #[inline(always)]
    fn walk(&mut self, plan: &Plan, way: &Way, order: &Permutation, pick: &mut Pick) -> Option<Row> {
        let (ty, count) = (plan.ty, self.table(plan.ty).count());
        let start = pick.floor;
        let found = if let Source::Members(index) = way.source {
            self.bind(&way.filter);
            steps(order, pick, self.index(index).members.test(), |row| self.passes(ty, &way.filter, row))
        } else {
            let filter = plan.whole_filter();
            self.bind(filter);
            steps(
                order,
                pick,
                |row| row <= count,
                |row| self.passes(ty, filter, row) && self.may_give(&way.source, row),
            )
        };
        pick.work += (pick.floor - start).saturating_sub(1) as usize;
        found
    }

    /// Spares the evaluator the rows that a set rules out.
    fn may_give(&self, source: &Source, row: Row) -> bool {
        match source {
            Source::One(entity) => entity.value(self.inputs) == u64::from(row),
            Source::Set(prop, owner) => self.store.sets(*prop).contains(owner.value(self.inputs) as Row, row.into()),
            Source::Holders(prop, member) => self.store.sets(*prop).contains(row, member.value(self.inputs)),
            Source::Union(sources) => sources.iter().any(|source| self.may_give(source, row)),
            _ => true,
        }
    }

    /// Picks from the rows on the stack from `from` on, and takes them off.
    #[inline(never)]
    pub(super) fn choose(&mut self, ty: TypeId, key: u64, from: usize) -> Row {
        let order = Permutation::new(key, self.table(ty).count());
        let row = to_ranks(&order, self.lanes(from), 0).map_or(0, |rank| order.row(rank));
        self.finder.rows.truncate(from);
        row
    }
}

/// Walks on to the first row that passes both tests. The first is made of a whole batch, without branches.
#[inline(always)]
fn steps(order: &Permutation, pick: &mut Pick, quick: impl Fn(Row) -> bool, rest: impl Fn(Row) -> bool) -> Option<Row> {
    let mut rows = [0; 2 * LANES];
    while pick.floor < pick.walk_end {
        let first = pick.floor / rows.len() as u32 * rows.len() as u32;
        rows_from(order, first, &mut rows);
        let passed = rows.iter().rev().fold(0_u32, |bits, &row| bits + bits + u32::from(quick(row)));
        let mut left = passed >> (pick.floor - first) << (pick.floor - first);
        while left != 0 {
            let (at, row) = (left.trailing_zeros(), rows[left.trailing_zeros() as usize]);
            if rest(row) {
                pick.floor = first + at + 1;
                return Some(row);
            }
            left &= left - 1;
        }
        pick.floor = first + rows.len() as u32;
    }
    None
}

impl Machine {
    /// Unless the pick is `open`, the row is final.
    #[inline(never)]
    pub(super) fn pick_first(&mut self, story: &Loaded, inputs: &[u64], plan: PlanId, key: u64, open: bool) -> Row {
        let (mut search, mut pick) = (self.search(story, inputs), Pick::default());
        let row = search.first(plan, key, &mut pick);
        if open {
            self.pick = pick
        } else {
            search.finish(plan, &pick)
        }
        row
    }

    #[inline(never)]
    pub(super) fn pick_next(&mut self, story: &Loaded, inputs: &[u64], plan: PlanId) -> Row {
        let mut pick = self.pick;
        let row = self.search(story, inputs).next(plan, &mut pick);
        self.pick = pick;
        row
    }

    #[inline(never)]
    pub(super) fn pick_end(&mut self, story: &Loaded, plan: PlanId) {
        let pick = self.pick;
        self.search(story, &[]).finish(plan, &pick);
    }
}
