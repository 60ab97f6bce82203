//! Indexes over the rows that pass some constant clauses.
//!
//! A write only marks its row as stale, and an index catches up when it is next read. An index sleeps, holding
//! nothing, until its [`Account`] shows that it would pay.

mod account;
mod groups;
mod members;
mod ordered;
mod weights;

pub(crate) use account::Account;
pub(crate) use groups::{Groups, key_of};
pub(crate) use members::{Members, ones};
pub(crate) use ordered::Ordered;
pub(crate) use weights::{Weights, weight};

use super::filter::{Test, passes};
use super::lists::slot;
use super::spot::Spot;
use super::table::{Column, Row, Table};
use crate::program::{PropId, TypeId};

/// In [`Store::specs`](super::Store::specs).
pub(crate) type IndexId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IndexSpec {
    pub ty: TypeId,
    pub filter: Vec<Test>,
    pub shape: Shape,
    pub tally: Option<Tally>,
    /// The properties that it depends on.
    pub props: Vec<PropId>,
    /// It serves a host's queries, and no rule.
    pub for_host: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Members,
    /// By a reference, an enum or a bool.
    Dense(Column),
    Hashed(Vec<Column>),
    Ordered(Column),
    /// Ordered so that those that lie close are mostly together.
    Placed(Spot),
}

/// What an index keeps of a column, for each group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tally {
    Sum(Column),
    Weights { column: Column, float: bool },
}

impl IndexSpec {
    /// Whether it holds the rows with one flag, such as `alive`. Other indexes are judged against such a one, and
    /// rare queries rely on it, so it is kept even where it is seldom read.
    pub(super) fn is_foundation(&self) -> bool {
        self.shape == Shape::Members && self.tally.is_none() && matches!(self.filter[..], [test] if test.is_flag())
    }

    /// About what it takes to bring one row up to date, in tests of a row.
    pub(super) fn row_cost(&self) -> u64 {
        match self.shape {
            _ if matches!(self.tally, Some(Tally::Weights { .. })) => 96,
            Shape::Members => 12,
            Shape::Dense(_) => 20,
            Shape::Hashed(_) => 32,
            Shape::Ordered(_) | Shape::Placed(_) => 64,
        }
    }
}

/// Of the three structures, only the one for the index's shape holds anything.
#[derive(Default)]
pub(crate) struct Index {
    /// While it is awake, its bit in each row's column of stale marks.
    pub(super) bit: Option<u8>,
    pub(super) stale: Vec<Row>,
    /// The same rows, for a host's index, which has no place in that column.
    pub(super) marked: Members,
    pub account: Account,
    pub members: Members,
    pub groups: Groups,
    pub ordered: Ordered,
    pub weights: Weights,
    /// What each row adds to the sum of its group.
    shares: Vec<i64>,
    sums: Vec<i128>,
}

impl Index {
    pub(super) fn new(spec: &IndexSpec) -> Index {
        Index { groups: Groups::new(matches!(spec.shape, Shape::Hashed(_))), ..Index::default() }
    }

    #[inline(always)]
    pub(crate) fn is_awake(&self) -> bool {
        self.bit.is_some()
    }

    /// The tally of a key's group, or with no key of all the members.
    pub(crate) fn sum(&self, key: Option<u64>) -> i128 {
        self.group(key).and_then(|group| self.sums.get(group)).copied().unwrap_or(0)
    }

    /// The number of a key's group, or with no key that of all the members.
    pub(crate) fn group(&self, key: Option<u64>) -> Option<usize> {
        key.map_or(Some(0), |key| self.groups.find(key))
    }

    #[inline(always)]
    pub(super) fn update(&mut self, spec: &IndexSpec, table: &Table, row: Row) {
        self.put(spec, table, row, passes(&spec.filter, table, row));
    }

    #[inline(always)]
    pub(super) fn put(&mut self, spec: &IndexSpec, table: &Table, row: Row, member: bool) {
        if let Some(Tally::Sum(_)) = spec.tally {
            self.tally(row, -1);
        }
        match &spec.shape {
            Shape::Members => self.members.put(row, member),
            Shape::Dense(column) => self.groups.put(row, member.then(|| table.get(row, *column))),
            Shape::Hashed(columns) => {
                self.groups.put(row, member.then(|| key_of(columns.iter().map(|&column| table.get(row, column)))));
            }
            Shape::Ordered(column) => self.ordered.put(row, member.then(|| table.get(row, *column) as i64)),
            Shape::Placed(spot) => self.ordered.put(row, member.then(|| spot.key(table, row))),
        }
        match spec.tally {
            None => {}
            Some(Tally::Sum(column)) => {
                *slot(&mut self.shares, row as usize) = table.get(row, column) as i64;
                self.tally(row, 1);
            }
            Some(Tally::Weights { column, float }) => {
                let weight = if member { weight(table.get(row, column), float) } else { 0 };
                self.weights.put(row, self.groups.group_of(row).unwrap_or(0), weight);
            }
        }
    }

    fn tally(&mut self, row: Row, sign: i128) {
        if let Some(group) = self.groups.group_of(row).or(self.members.contains(row).then_some(0)) {
            *slot(&mut self.sums, group) += sign * i128::from(self.shares[row as usize]);
        }
    }

    /// Keeps its memory, so that waking again allocates nothing.
    pub(super) fn clear(&mut self) {
        self.members.clear();
        self.groups.clear();
        self.ordered.clear();
        self.weights.clear();
        self.shares.clear();
        self.sums.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        let tally = size_of_val(&self.shares[..]) + size_of_val(&self.sums[..]) + self.weights.bytes();
        size_of_val(&self.stale[..]) + self.members.bytes() + self.groups.bytes() + self.ordered.bytes() + tally
    }
}
