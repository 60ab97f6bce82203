//! Carrying out a plan: choosing among its ways, listing and counting rows, and keeping the indexes' accounts.

use super::Machine;
use super::fault::Trap;
use super::meter::Meter;
use crate::compile::Loaded;
use crate::plan::{Filter, Operand, Plan, PlanId, Source, Way};
use crate::program::value::{from_float, to_float};
use crate::program::{Comparison, TypeId};
use crate::world::Store;
use crate::world::filter::{Test, narrow, passes, retain};
use crate::world::index::{Index, IndexId, key_of};
use crate::world::table::{Column, Row, Table};

/// This many rows tested without the evaluator are a step.
pub(super) const TESTS_IN_A_STEP: usize = 8;
/// Wasted work is reported to the indexes in lots of this size.
const LOT: u64 = 128;
/// A way that gives this many rows is not worth bettering.
const FEW: usize = 8;
/// Ways are not told apart by how far they go beyond this many.
const MANY: usize = 4096;

#[derive(Clone, Copy, Default)]
struct PlanState {
    /// The best way whose indexes are awake, as of `epoch`.
    way: u32,
    epoch: u32,
    uses: u64,
    wasted: u64,
    /// For a plan inside a source: about how many rows that last gave. For one that goes from the best row down: how
    /// many it last passed.
    yielded: usize,
}

pub(super) struct Finder {
    states: Vec<PlanState>,
    /// Changes whenever an index wakes or sleeps.
    epoch: u32,
    /// The lists of all the queries in progress, the innermost last.
    pub rows: Vec<Row>,
    /// For the lists that have them, a value for each of those rows.
    pub values: Vec<u64>,
    /// Room for ordering a list.
    pub ranked: Vec<(i64, Row)>,
    /// The near checks of the filter last bound.
    tests: Vec<Test>,
    pub joins: super::joins::Scratch,
}

impl Finder {
    pub(super) fn new(plans: usize) -> Finder {
        let (rows, values, ranked, tests, joins) = Default::default();
        Finder { states: vec![PlanState::default(); plans], epoch: 1, rows, values, ranked, tests, joins }
    }

    /// For a store in which other code may have put indexes to sleep.
    pub(super) fn start_over(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        self.rows.clear();
    }

    pub(super) fn sort_unique(&mut self, from: usize) {
        self.rows[from..].sort_unstable();
        let mut last = 0;
        retain(&mut self.rows, from, |row| std::mem::replace(&mut last, row) != row);
    }

    pub(super) fn bytes(&self) -> usize {
        super::held(&self.rows) + super::held(&self.values) + super::held(&self.ranked)
    }
}

/// One query's view of the machine.
pub(super) struct Search<'a> {
    pub plans: &'a [Plan],
    pub inputs: &'a [u64],
    pub store: &'a mut Store,
    pub finder: &'a mut Finder,
    pub meter: &'a mut Meter,
}

impl Machine {
    #[inline(always)]
    pub(super) fn search<'a>(&'a mut self, story: &'a Loaded, inputs: &'a [u64]) -> Search<'a> {
        let Machine { store, finder, meter, .. } = self;
        Search { plans: &story.code.plans, inputs, store, finder, meter }
    }
}

impl<'a> Search<'a> {
    pub(super) fn with_inputs<'b>(&'b mut self, inputs: &'b [u64]) -> Search<'b> {
        Search { plans: self.plans, inputs, store: self.store, finder: self.finder, meter: self.meter }
    }

    /// A plan, unless its gate is shut.
    #[inline(always)]
    pub(super) fn open(&self, id: PlanId) -> Option<&'a Plan> {
        Some(&self.plans[id as usize]).filter(|plan| plan.gate.is_none_or(|gate| gate.value(self.inputs) != 0))
    }

    #[inline(always)]
    pub(super) fn table(&self, ty: TypeId) -> &Table {
        &self.store.tables[ty.index()]
    }

    #[inline(always)]
    pub(super) fn index(&self, id: IndexId) -> &Index {
        &self.store.indexes[id as usize]
    }

    fn is_awake(&self, way: &Way) -> bool {
        way.indexes.iter().all(|&index| self.index(index).is_awake())
    }

    #[inline(always)]
    fn refreshed(&mut self, way: &'a Way) -> &'a Way {
        way.indexes.iter().for_each(|&index| self.store.refresh(index));
        way
    }

    #[cold]
    fn climb(&mut self, id: PlanId) {
        let plan = &self.plans[id as usize];
        let way = (plan.rivals + plan.ways[plan.rivals..].iter().take_while(|way| !self.is_awake(way)).count()) as u32;
        let state = &mut self.finder.states[id as usize];
        (state.way, state.epoch) = (way, self.finder.epoch);
    }

    /// The best way that is open now, with its indexes up to date.
    #[inline(always)]
    pub(super) fn way(&mut self, id: PlanId) -> &'a Way {
        let plan = &self.plans[id as usize];
        if self.finder.states[id as usize].epoch != self.finder.epoch {
            self.climb(id);
        }
        let way = &plan.ways[self.finder.states[id as usize].way as usize];
        if plan.rivals == 0 { self.refreshed(way) } else { self.fewest(id, way) }
    }

    /// The way or the rival that gives the fewest rows.
    fn fewest(&mut self, id: PlanId, way: &'a Way) -> &'a Way {
        let (plan, mut best) = (&self.plans[id as usize], (way, usize::MAX));
        for way in plan.ways[..plan.rivals].iter().chain([way]) {
            if best.1 > FEW && self.is_awake(way) {
                let size = match (&self.refreshed(way).source, way.serves_goal) {
                    (Source::Range(..), true) => self.last_yield(id),
                    (_, true) => 0,
                    (source, false) => self.size(plan.ty, source, best.1.min(MANY)),
                };
                best = if size <= best.1 { (way, size) } else { best };
            }
        }
        best.0
    }

    /// A way, or a plainer one if putting its rows together would cost more than testing those of that one.
    #[inline(always)]
    pub(super) fn for_listing(&mut self, plan: &'a Plan, way: &'a Way) -> &'a Way {
        match way.source {
            Source::Range(..) | Source::Near(..) | Source::Through(..) | Source::Union(_) => self.plainer_or(plan, way),
            _ => way,
        }
    }

    fn plainer_or(&mut self, plan: &'a Plan, way: &'a Way) -> &'a Way {
        let size = self.size(plan.ty, &way.source, 16);
        if size < 16 {
            return way;
        }
        let is_plain = |way: &&Way| matches!(way.source, Source::Members(_) | Source::Scan) && self.is_awake(way);
        let plainer = self.refreshed(plan.ways[plan.rivals..].iter().find(is_plain).unwrap_or(way));
        let plain_size = self.size(plan.ty, &plainer.source, usize::MAX);
        if self.size(plan.ty, &way.source, plain_size / 4) < plain_size / 4 {
            return way;
        }
        plainer
    }

    #[inline(always)]
    pub(super) fn key(&self, operands: &[Operand]) -> u64 {
        match operands {
            [only] => only.value(self.inputs),
            _ => key_of(operands.iter().map(|operand| operand.value(self.inputs))),
        }
    }

    pub(super) fn bounds(&self, bounds: &[(Comparison, Operand)]) -> (i64, i64) {
        bounds.iter().fold((i64::MIN, i64::MAX), |(low, high), (comparison, operand)| {
            let (from, to) = comparison.bounds(operand.value(self.inputs) as i64).unwrap_or((i64::MAX, i64::MIN));
            (low.max(from), high.min(to))
        })
    }

    /// How many rows a source gives, or any number from `enough` up if there are that many. For a source that goes
    /// through a reference it is a guess.
    #[inline(always)]
    pub(super) fn size(&mut self, ty: TypeId, source: &Source, enough: usize) -> usize {
        match source {
            Source::Scan => self.table(ty).count() as usize,
            Source::Members(index) => self.index(*index).members.rows().len(),
            Source::Group(index, key) => self.index(*index).groups.rows(self.key(key)).len(),
            _ => self.compound_size(ty, source, enough),
        }
    }

    fn compound_size(&mut self, ty: TypeId, source: &Source, enough: usize) -> usize {
        match source {
            Source::Range(index, bounds) => {
                let (low, high) = self.bounds(bounds);
                self.index(*index).ordered.count(low, high, enough)
            }
            Source::Near(index, circle) => {
                let ordered = &self.index(*index).ordered;
                circle.squares(self.store, self.inputs).map(|(low, high)| ordered.count(low, high, enough)).sum()
            }
            Source::Through(_, inner) => self.guess(*inner, enough),
            Source::Joined(join) => self.guess(join.inner, enough),
            Source::Kin(kinship) => self.last_yield(kinship.tally),
            Source::One(_) => 1,
            Source::Set(prop, owner) => self.store.sets(*prop).len(owner.value(self.inputs) as Row),
            Source::Holders(prop, member) => self.store.holders(*prop).len(member.value(self.inputs) as Row),
            Source::Union(sources) => sources.iter().map(|source| self.size(ty, source, enough)).sum(),
            Source::Scan | Source::Members(_) | Source::Group(..) => self.size(ty, source, enough),
        }
    }

    /// The size of a source that goes through the matches of a plan.
    fn guess(&mut self, inner: PlanId, enough: usize) -> usize {
        let way = self.way(inner);
        let candidates = self.size(self.plans[inner as usize].ty, &way.source, enough);
        // If this puts the way out of use, the inner plan must still learn to climb.
        self.account(inner, 0, candidates / 8);
        candidates + self.last_yield(inner)
    }

    /// The figure fades, so that a way which it has put out of use is tried again.
    fn last_yield(&mut self, inner: PlanId) -> usize {
        let state = &mut self.finder.states[inner as usize];
        state.yielded -= state.yielded / 256;
        state.yielded
    }

    pub(super) fn note_yield(&mut self, inner: PlanId, rows: usize) {
        self.finder.states[inner as usize].yielded = rows;
    }

    /// Adds a source's rows to the stack, each once. Tells whether they are oldest first, which `sorted` asks for.
    #[inline(always)]
    pub(super) fn candidates(&mut self, ty: TypeId, source: &Source, sorted: bool) -> bool {
        match source {
            Source::Scan => self.finder.rows.extend(1..self.store.tables[ty.index()].count() + 1),
            Source::Members(index) => {
                let members = &self.store.indexes[*index as usize].members;
                if sorted {
                    members.append_oldest_first(&mut self.finder.rows);
                } else {
                    self.finder.rows.extend_from_slice(members.rows());
                }
                return sorted;
            }
            Source::Group(index, key) => {
                let key = self.key(key);
                self.finder.rows.extend_from_slice(self.store.indexes[*index as usize].groups.rows(key));
                return false;
            }
            _ => return self.compound_candidates(ty, source),
        }
        true
    }

    fn compound_candidates(&mut self, ty: TypeId, source: &Source) -> bool {
        let (from, row) = (self.finder.rows.len(), |value: &Operand| value.value(self.inputs) as Row);
        match source {
            Source::Range(index, bounds) => {
                let (low, high) = self.bounds(bounds);
                self.store.indexes[*index as usize].ordered.rows(low, high).for_each(|row| self.finder.rows.push(row));
            }
            Source::Near(index, circle) => {
                let ordered = &self.store.indexes[*index as usize].ordered;
                let squares = circle.squares(self.store, self.inputs);
                squares.flat_map(|(low, high)| ordered.rows(low, high)).for_each(|row| self.finder.rows.push(row));
            }
            Source::One(entity) => {
                // It may be any number, as in `id = $n`.
                let exists = (1..=self.table(ty).count().into()).contains(&entity.value(self.inputs));
                self.finder.rows.extend(exists.then(|| row(entity)));
            }
            Source::Set(prop, owner) => {
                self.finder.rows.extend(self.store.sets(*prop).members(row(owner)).map(|row| row as Row));
            }
            Source::Holders(prop, member) => {
                self.finder.rows.extend(self.store.holders(*prop).members(row(member)).map(|row| row as Row));
            }
            Source::Through(index, inner) => self.through(*index, *inner),
            Source::Union(sources) => {
                sources.iter().for_each(|source| _ = self.candidates(ty, source, false));
                self.finder.sort_unique(from);
                return true;
            }
            Source::Joined(join) => {
                self.joined(ty, join);
                return true;
            }
            Source::Kin(kinship) => self.kin(kinship),
            Source::Scan | Source::Members(_) | Source::Group(..) => return self.candidates(ty, source, false),
        }
        false
    }

    /// Adds the entities, and perhaps `null`, that the reference of a [`Source::Through`] may hold.
    fn ends(&mut self, inner: PlanId) {
        let plan = &self.plans[inner as usize];
        self.list(inner, false, false);
        // Reading through `null` gives unset values, which may match.
        self.bind(plan.whole_filter());
        if !plan.outruns_filter && self.passes(plan.ty, plan.whole_filter(), 0) {
            self.finder.rows.push(0);
        }
    }

    /// The sum and the size of all the groups that a [`Source::Through`] gives, without listing their rows.
    fn total(&mut self, id: PlanId, index: IndexId, inner: PlanId) -> (i128, usize) {
        let from = self.finder.rows.len();
        self.ends(inner);
        let (index, ends) = (&self.store.indexes[index as usize], self.finder.rows.drain(from..));
        let (work, group) = (ends.len(), |end: Row| (index.sum(Some(end.into())), index.groups.rows(end.into()).len()));
        let total = ends.map(group).fold((0, 0), |total, group| (total.0 + group.0, total.1 + group.1));
        self.note_yield(inner, 0);
        self.account(id, work, 0);
        total
    }

    fn through(&mut self, index: IndexId, inner: PlanId) {
        let from = self.finder.rows.len();
        self.ends(inner);
        let (rows, groups) = (&mut self.finder.rows, &self.store.indexes[index as usize].groups);
        let end = rows.len();
        (from..end).for_each(|at| rows.extend_from_slice(groups.rows(rows[at].into())));
        rows.drain(from..end);
        self.finder.states[inner as usize].yielded = rows.len() - from;
    }

    /// Makes a filter ready for [`Search::passes`].
    #[inline(always)]
    pub(super) fn bind(&mut self, filter: &Filter) {
        self.finder.tests.clear();
        for check in &filter.near {
            self.finder.tests.push(check.bind(self.inputs));
        }
    }

    #[inline(always)]
    pub(super) fn passes(&self, ty: TypeId, filter: &Filter, row: Row) -> bool {
        passes(&self.finder.tests, self.table(ty), row)
            && filter.except.is_none_or(|except| except.value(self.inputs) != u64::from(row))
            && filter.circle.as_ref().is_none_or(|circle| circle.holds(self.store, self.inputs, row))
            && filter
                .far
                .iter()
                .all(|(hops, check)| passes_far(self.store, hops, check.column, check.bind(self.inputs), row))
    }

    /// Keeps the rows from `from` on that pass a filter.
    #[inline(always)]
    pub(super) fn narrow(&mut self, ty: TypeId, filter: &Filter, from: usize) {
        if !filter.is_empty() && self.finder.rows.len() > from {
            self.narrow_some(ty, filter, from);
        }
    }

    fn narrow_some(&mut self, ty: TypeId, filter: &Filter, from: usize) {
        self.bind(filter);
        let Finder { rows, tests, .. } = &mut *self.finder;
        narrow(tests, &self.store.tables[ty.index()], rows, from);
        if let Some(except) = filter.except.map(|except| except.value(self.inputs)) {
            retain(rows, from, |row| u64::from(row) != except);
        }
        if let Some(circle) = &filter.circle {
            retain(rows, from, |row| circle.holds(self.store, self.inputs, row));
        }
        for (hops, check) in &filter.far {
            let test = check.bind(self.inputs);
            retain(rows, from, |row| passes_far(self.store, hops, check.column, test, row));
        }
    }

    /// Adds the rows that pass a plan's filter to the stack. With `summary` only one figure is wanted of them, so
    /// that even listing the matches is work that an index might spare.
    #[inline(never)]
    pub(super) fn list(&mut self, id: PlanId, oldest_first: bool, summary: bool) {
        let Some(plan) = self.open(id) else { return };
        let (from, way) = (self.finder.rows.len(), self.way(id));
        let way = self.for_listing(plan, way);
        let sorted = self.candidates(plan.ty, &way.source, oldest_first);
        let seen = self.finder.rows.len() - from;
        self.narrow(plan.ty, &way.filter, from);
        let matches = &mut self.finder.rows[from..];
        if oldest_first && !sorted {
            matches.sort_unstable();
        }
        let useful = if summary || plan.outruns_filter { 0 } else { matches.len() };
        self.account(id, seen, seen - useful);
    }

    /// Gives `read` the matches, and forgets them.
    pub(super) fn summarise<T>(&mut self, id: PlanId, oldest_first: bool, read: impl FnOnce(&Table, &[Row]) -> T) -> T {
        let from = self.finder.rows.len();
        self.list(id, oldest_first, true);
        let answer = read(self.table(self.plans[id as usize].ty), &self.finder.rows[from..]);
        self.finder.rows.truncate(from);
        answer
    }

    #[inline(never)]
    pub(super) fn count(&mut self, id: PlanId) -> usize {
        let Some(plan) = self.open(id) else { return 0 };
        let way = self.way(id);
        match way.source {
            Source::Scan | Source::Members(_) | Source::Group(..) | Source::Range(..) if way.filter.is_empty() => {
                self.account(id, 0, 0);
                self.size(plan.ty, &way.source, usize::MAX)
            }
            Source::Through(index, inner) if way.filter.is_empty() => self.total(id, index, inner).1,
            _ => self.summarise(id, false, |_, rows| rows.len()),
        }
    }

    /// Gives the count too.
    #[inline(never)]
    pub(super) fn sum(&mut self, id: PlanId, column: Column, float: bool) -> Result<(u64, usize), Trap> {
        let Some(plan) = self.open(id) else { return Ok((0, 0)) };
        if float {
            let sum =
                |table: &Table, rows: &[Row]| rows.iter().fold(0.0, |sum, &row| sum + to_float(table.get(row, column)));
            let (sum, count) = self.summarise(id, true, |table, rows| (sum(table, rows), rows.len()));
            return if sum.is_finite() { Ok((from_float(sum), count)) } else { Err(Trap::Overflow) };
        }
        let way = self.way(id);
        let tally = match &way.source {
            Source::Members(index) if way.serves_goal => Some(self.index(*index).sum(None)),
            Source::Group(index, key) if way.serves_goal => Some(self.index(*index).sum(Some(self.key(key)))),
            _ => None,
        };
        let (sum, count) = match (tally, &way.source) {
            (_, &Source::Through(index, inner)) if way.serves_goal => self.total(id, index, inner),
            (Some(sum), _) => {
                self.account(id, 0, 0);
                (sum, self.size(plan.ty, &way.source, usize::MAX))
            }
            _ => self.summarise(id, false, |table, rows| {
                (rows.iter().map(|&row| i128::from(table.get(row, column) as i64)).sum(), rows.len())
            }),
        };
        Ok((i64::try_from(sum).map_err(|_| Trap::Overflow)? as u64, count))
    }

    /// A match with the highest or the lowest value, or 0.
    #[inline(never)]
    pub(super) fn extreme(&mut self, id: PlanId, column: Column, highest: bool) -> Row {
        let Some(plan) = self.open(id) else { return 0 };
        let way = self.way(id);
        if let (Source::Range(index, bounds), true) = (&way.source, way.serves_goal) {
            self.bind(&way.filter);
            let ((low, high), mut seen) = (self.bounds(bounds), 0);
            let mut rows = self.index(*index).ordered.rows(low, high).inspect(|_| seen += 1);
            let passes = |&row: &Row| self.passes(plan.ty, &way.filter, row);
            let found = if highest { rows.rfind(passes) } else { rows.find(passes) };
            drop(rows);
            self.note_yield(id, seen);
            self.account(id, seen, seen);
            return found.unwrap_or(0);
        }
        let flip = u64::from(highest).wrapping_neg();
        self.summarise(id, false, |table, rows| {
            rows.iter().copied().min_by_key(|&row| (table.get(row, column) ^ flip) as i64).unwrap_or(0)
        })
    }

    /// Notes a query's work, and the part of it that a better index might have spared.
    #[inline(always)]
    pub(super) fn account(&mut self, id: PlanId, work: usize, wasted: usize) {
        let rows = self.table(self.plans[id as usize].ty).count() as usize;
        self.meter.spend(work.min(rows) / TESTS_IN_A_STEP);
        let state = &mut self.finder.states[id as usize];
        state.uses += 1;
        state.wasted += wasted as u64;
        if state.wasted >= LOT {
            self.settle(id);
        }
    }

    fn settle(&mut self, id: PlanId) {
        let state = &mut self.finder.states[id as usize];
        let (uses, wasted) = (std::mem::take(&mut state.uses), std::mem::take(&mut state.wasted));
        let (plan, at) = (&self.plans[id as usize], state.way.max(self.plans[id as usize].rivals as u32) as usize);
        let (rivals, better) = plan.ways[..at].split_at(plan.rivals);
        for way in rivals.iter().chain([&plan.ways[at]]) {
            if self.is_awake(way) {
                way.indexes.iter().for_each(|&index| self.store.indexes[index as usize].account.spend(uses, wasted));
            }
        }
        let mut woke = false;
        for way in better.iter().rev().chain(rivals) {
            let mut pays = false;
            for &index in &way.indexes {
                match (self.index(index).is_awake(), woke) {
                    (true, _) => {}
                    // What is wasted from now on is the evidence for climbing further.
                    (false, true) => self.store.indexes[index as usize].account.new_period(),
                    (false, false) => pays |= self.store.misses(index, uses, wasted),
                }
            }
            if pays {
                way.indexes.iter().for_each(|&index| self.store.wake(index));
                self.finder.epoch = self.finder.epoch.wrapping_add(1);
                woke = true;
            }
        }
    }

    /// Puts to sleep the indexes that do not pay.
    pub(super) fn review(&mut self) {
        for id in 0..self.plans.len() {
            if self.finder.states[id].uses > 0 {
                self.settle(id as PlanId);
            }
        }
        if self.store.review_indexes() {
            self.finder.epoch = self.finder.epoch.wrapping_add(1);
        }
    }
}

#[inline(always)]
fn passes_far(store: &Store, hops: &[Column], column: Column, test: Test, row: Row) -> bool {
    let row = hops.iter().fold(row, |row, &hop| store.get(row, hop) as Row);
    test.holds(&store.tables[usize::from(column.table)], row)
}
