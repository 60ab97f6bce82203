//! The state of a world: entities, sets, stored strings, indexes and the ledger. It knows no syntax.

pub(crate) mod filter;
pub(crate) mod forget;
pub(crate) mod index;
pub(crate) mod ledger;
mod lists;
pub(crate) mod pages;
pub(crate) mod prose;
pub(crate) mod ranks;
pub(crate) mod sets;
pub(crate) mod spot;
pub(crate) mod table;
pub(crate) mod taps;
pub(crate) mod texts;
mod undo;
mod upkeep;

use crate::maps::Set;
use crate::program::{PropId, Schema, Type, TypeId};
use index::{Index, IndexSpec};
use ledger::{Ledger, Packing};
use sets::Sets;
use std::borrow::Borrow;
use table::{Column, Layout, Row, Table};
use texts::Texts;
use undo::Journal;
use upkeep::Awake;

/// What is fixed at load about how a story's worlds are stored.
pub(crate) struct Blueprint {
    pub layout: Layout,
    pub indexes: Set<IndexSpec>,
    /// By type, if it has indexes: the column in which they mark stale rows.
    pub stale_columns: Vec<Option<Column>>,
    /// The set properties that are also kept from member to owner.
    pub reversed: Vec<PropId>,
    /// The story's own strings.
    pub texts: Texts,
}

impl Blueprint {
    /// Adds to the layout the columns in which the indexes mark stale rows.
    pub(crate) fn new(mut layout: Layout, indexes: Set<IndexSpec>, reversed: Vec<PropId>, texts: Texts) -> Blueprint {
        let mut counts = vec![0_usize; layout.types()];
        indexes.iter().for_each(|spec| counts[spec.ty.index()] += 1);
        let column = |(ty, count): (u32, usize)| (count > 0).then(|| layout.add(TypeId(ty), count.min(64) as u8));
        let stale_columns = (0..).zip(counts).map(column).collect();
        Blueprint { layout, indexes, stale_columns, reversed, texts }
    }
}

#[derive(Clone, Copy)]
struct PropState {
    /// How often it has changed, in any row.
    writes: u64,
    /// The bits of the waking indexes that depend on it.
    indexes: u64,
    packing: Packing,
    /// For a set, its place in `sets`. Its reverse, if it is kept, comes next.
    set: u32,
    reversed: bool,
}

pub(crate) struct Store {
    pub tables: Vec<Table>,
    /// The story's, and then those of the probes that have been compiled for this world.
    pub specs: Set<IndexSpec>,
    /// One for each of those.
    pub indexes: Vec<Index>,
    pub texts: Texts,
    pub ledger: Ledger,
    /// A copy of the clock.
    pub year: i64,
    props: Vec<PropState>,
    awake: Vec<Awake>,
    sets: Vec<Sets>,
    journal: Journal,
    taps: taps::Taps,
}

impl Store {
    pub(crate) fn new(schema: &Schema, blueprint: &Blueprint, keep_history: bool) -> Store {
        let mut sets = vec![];
        let props = schema.props.iter().map(|prop| {
            let set = sets.len() as u32;
            sets.resize_with(sets.len() + 2 * usize::from(prop.is_set), Sets::default);
            PropState { writes: 0, indexes: 0, packing: Packing::of(prop.ty), set, reversed: false }
        });
        let mut props: Vec<_> = props.collect();
        blueprint.reversed.iter().for_each(|prop| props[prop.index()].reversed = true);
        let mut tables = blueprint.layout.tables();
        let mut texts = blueprint.texts.clone();
        for (table, ty) in tables.iter_mut().zip(&schema.types).filter(|(_, ty)| ty.has_first) {
            let row = table.push();
            table.replace(row, blueprint.layout.column(ty.name_prop), texts.intern(&ty.name).into());
        }
        Store {
            tables,
            specs: blueprint.indexes.clone(),
            indexes: blueprint.indexes.iter().map(Index::new).collect(),
            texts,
            ledger: Ledger::new(keep_history),
            year: 0,
            props,
            awake: blueprint.stale_columns.iter().copied().map(Awake::new).collect(),
            sets,
            journal: Journal::default(),
            taps: taps::Taps::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, row: Row, column: impl Borrow<Column>) -> u64 {
        self.tables[usize::from(column.borrow().table)].get(row, column)
    }

    /// Writes a property and logs it, if that is a change. Gives the old value.
    #[inline]
    pub(crate) fn write(&mut self, prop: PropId, column: Column, row: Row, value: u64) -> u64 {
        let old = self.tables[usize::from(column.table)].replace(row, column, value);
        if old != value {
            self.changed(prop, column.table, row, old, value);
        }
        old
    }

    /// Logs a new value that has just been written to a table, and tells the indexes.
    #[inline(always)]
    pub(crate) fn changed(&mut self, prop: PropId, table: u16, row: Row, old: u64, value: u64) {
        let state = &mut self.props[prop.index()];
        state.writes += 1;
        let (indexes, value) = (state.indexes, state.packing.pack(value));
        match indexes | self.journal.is_open {
            0 => self.ledger.changed(prop, row, value),
            _ => self.changed_in_sight(prop, table, row, old, value),
        }
    }

    #[inline(never)]
    fn changed_in_sight(&mut self, prop: PropId, table: u16, row: Row, old: u64, value: u64) {
        if self.has_checkpoint() {
            self.journal.writes.push((prop, row, old));
        }
        self.ledger.changed(prop, row, value);
        let indexes = self.props[prop.index()].indexes;
        if indexes != 0 {
            self.mark_stale(table.into(), row, indexes);
        }
    }

    /// Writes many values and logs none, in a store that has no index or memo to tell yet.
    pub(crate) fn fill(&mut self, prop: PropId, column: Column, values: impl Iterator<Item = (Row, u64)>) {
        let (table, writes) = (&mut self.tables[usize::from(column.table)], &mut self.props[prop.index()].writes);
        values.for_each(|(row, value)| *writes += u64::from(table.replace(row, column, value) != value));
    }

    /// The same for a set property: each row's size, and then its members.
    pub(crate) fn fill_sets(&mut self, prop: PropId, mut words: &[u64]) {
        let state = self.props[prop.index()];
        for row in 1.. {
            let Some(members) = words.split_off_first().and_then(|&size| words.split_off(..size as usize)) else {
                break;
            };
            members.iter().for_each(|&member| _ = self.sets[state.set as usize].add(row, member));
        }
        if state.reversed {
            self.sets[state.set as usize + 1] = self.sets[state.set as usize].reversed();
        }
    }

    /// Adds entities, and logs none, until a type has that many.
    pub(crate) fn grow(&mut self, ty: TypeId, count: Row) {
        self.tables[ty.index()].grow(count);
    }

    /// Says how often a property that has just been filled has changed in all its past.
    pub(crate) fn count_writes(&mut self, prop: PropId, writes: u64) {
        // Sums of these must not overflow, whatever a save says.
        self.props[prop.index()].writes = writes.min(1 << 44);
    }

    /// Makes a new store hold the entities of another one of the same story.
    pub(crate) fn take_entities(&mut self, other: &Store, blueprint: &Blueprint) {
        (self.tables, self.sets, self.year) = (other.tables.clone(), other.sets.clone(), other.year);
        self.props = other.props.iter().map(|&prop| PropState { indexes: 0, ..prop }).collect();
        for (table, column) in self.tables.iter_mut().zip(&blueprint.stale_columns) {
            column.iter().for_each(|column| (1..=table.count()).for_each(|row| _ = table.replace(row, column, 0)));
        }
    }

    /// Sets the clock, whose entry in the ledger is a year and no change.
    #[inline]
    pub(crate) fn set_year(&mut self, column: Column, year: i64) {
        self.set_clock(Schema::YEAR, column, year as u64);
        self.ledger.year(year);
        self.year = year;
    }

    /// Writes a property of the clock, and logs nothing.
    #[inline(always)]
    pub(crate) fn set_clock(&mut self, prop: PropId, column: Column, value: u64) {
        let old = self.tables[Schema::TIME.index()].replace(1, column, value);
        let state = &mut self.props[prop.index()];
        state.writes += u64::from(old != value);
        let indexes = state.indexes;
        if indexes != 0 {
            self.mark_stale(Schema::TIME.index(), 1, indexes);
        }
    }

    /// Adds an entity to its type, or for a singleton logs the one that it has.
    #[inline]
    pub(crate) fn create(&mut self, ty: TypeId, singleton: bool, secret: bool) -> Row {
        let row = if singleton { 1 } else { self.tables[ty.index()].push() };
        self.ledger.created(ty, row, secret);
        if self.has_checkpoint() && !singleton {
            self.journal.created.push((ty, row));
        }
        let bits = self.awake[ty.index()].bits;
        if bits != 0 {
            self.mark_stale(ty.index(), row, bits);
        }
        row
    }

    /// A number that grows whenever the property changes.
    #[inline]
    pub(crate) fn writes(&self, prop: PropId) -> u64 {
        self.props[prop.index()].writes
    }

    #[inline]
    pub(crate) fn sets(&self, prop: PropId) -> &Sets {
        &self.sets[self.props[prop.index()].set as usize]
    }

    /// For each value, the entities whose set holds it. The property is one of [`Blueprint::reversed`].
    #[inline]
    pub(crate) fn holders(&self, prop: PropId) -> &Sets {
        &self.sets[self.props[prop.index()].set as usize + 1]
    }

    /// Adds a member to a set or removes it, and logs that if it is a change.
    pub(crate) fn put_member(&mut self, prop: PropId, row: Row, member: u64, add: bool) {
        let put = if add { Sets::add } else { Sets::remove };
        let is_change = match self.has_checkpoint() {
            true => self.put_member_for_now(prop, row, member, add),
            false => put(&mut self.sets[self.props[prop.index()].set as usize], row, member),
        };
        if is_change {
            let state = &mut self.props[prop.index()];
            state.writes += 1;
            if state.reversed {
                put(&mut self.sets[state.set as usize + 1], member as Row, row.into());
            }
            self.ledger.membership(prop, row, state.packing.pack(member), add);
        }
    }

    /// Makes ready what a probe has just asked for: its indexes, and these sets from member to owner.
    pub(crate) fn admit(&mut self, reversed: &[PropId]) {
        let known = self.indexes.len();
        self.indexes.extend(self.specs[known..].iter().map(Index::new));
        for prop in reversed {
            let state = &mut self.props[prop.index()];
            if !std::mem::replace(&mut state.reversed, true) {
                self.sets[state.set as usize + 1] = self.sets[state.set as usize].reversed();
            }
        }
    }

    /// Forgets the strings that nothing holds. `held` covers those outside the store, and may hold other values too.
    pub(crate) fn sweep_texts(&mut self, schema: &Schema, blueprint: &Blueprint, held: impl Iterator<Item = u64>) {
        let mut used = vec![false; self.texts.id_count()];
        // Every store of a story gives these the same ids.
        let firsts = schema.types.iter().filter(|ty| ty.has_first).filter_map(|ty| self.texts.find(&ty.name));
        firsts.for_each(|id| used[id as usize] = true);
        used[..blueprint.texts.id_count()].fill(true);
        let mut mark = |id: u64| {
            if id < used.len() as u64 {
                used[id as usize] = true;
            }
        };
        held.for_each(&mut mark);
        self.for_logged_texts(&mut mark);
        self.taps.for_texts(schema, |id| mark(*id));
        for (id, prop) in (0..).map(PropId).zip(&schema.props).filter(|(_, prop)| prop.ty == Type::Text) {
            for row in 1..=self.tables[prop.owner.index()].count() {
                if prop.is_set {
                    self.sets(id).members(row).for_each(&mut mark);
                } else {
                    mark(self.get(row, blueprint.layout.column(id)));
                }
            }
        }
        self.texts.sweep(&used);
    }

    pub(crate) fn entity_bytes(&self) -> usize {
        self.tables.iter().map(Table::bytes).chain(self.sets.iter().map(Sets::bytes)).sum()
    }

    pub(crate) fn bytes(&self) -> u64 {
        let indexes: usize = self.indexes.iter().map(Index::bytes).sum();
        (self.entity_bytes() + indexes + self.texts.bytes() + self.journal.bytes() + self.taps.bytes()) as u64
            + self.ledger.bytes()
    }
}
