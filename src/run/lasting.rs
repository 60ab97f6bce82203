//! All of a machine that outlasts a cascade, besides its ledger: taken out of one, and put into another.

use super::coverage::Coverage;
use super::timetable::{Due, Timetable};
use super::{Machine, Run, Standing, drawer};
use crate::compile::Loaded;
use crate::compile::code::{Capture, UnitId};
use crate::program::{PropId, RuleId, TypeId};
use crate::words::{Kept, Rng, Text};
use crate::world::forget::Cut;
use crate::world::ledger::Offset;
use crate::world::prose::{INLINE, hold_inline, print_inline, words_after};
use crate::world::table::Row;

/// A world between two cascades, in the ids of one story and of one store's strings. It knows no bytecode.
pub(crate) struct Lasting {
    pub seed: u64,
    pub first_seed: u64,
    pub year: i64,
    /// With any that is under way.
    pub years: u64,
    /// The day on the clock, or 0 with no calendar.
    pub today: u32,
    /// If a year is under way, the events that are still to run in it.
    pub runs: Option<Vec<Run>>,
    pub records: u64,
    pub firings: u64,
    /// By type.
    pub types: Vec<Rows>,
    /// By property.
    pub props: Vec<Values>,
    /// In the order of running.
    pub pending: Vec<Pending>,
    pub marks: Vec<(RuleId, TypeId, Row, i64)>,
    /// By rule: when it runs next, if its frequency has been running.
    pub due: Vec<Option<Due>>,
    /// The `@start` events that have yet to run.
    pub starts: Vec<RuleId>,
    /// For each row of the story's data, and for each name that it calls an entity by: that entity, or 0.
    pub imported: Vec<Row>,
    pub named: Vec<Row>,
    pub tables: Kept,
    pub coverage: Coverage,
    /// One for each of the story's.
    pub fates: Vec<Standing>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Rows {
    pub count: Row,
    /// For a singleton, whether it has been through its `create`.
    pub created: bool,
    /// Whether any parent was ever no older than its child.
    pub tangled: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Values {
    /// How often the property has changed.
    pub writes: u64,
    /// Row by row from the first. A set is its size and then its members. Rows past the end are unset.
    pub words: Vec<u64>,
}

/// A schedule block that waits.
pub(crate) struct Pending {
    pub year: i64,
    /// 0 if it has none.
    pub day: u32,
    pub block: UnitId,
    pub rule: RuleId,
    pub secret: bool,
    pub row: Row,
    /// The firing that scheduled it.
    pub cause: Offset,
    pub key: u64,
    pub captures: Vec<Captured>,
}

pub(crate) enum Captured {
    Word(u64),
    /// Text that is no stored string.
    Text(Text),
    Members(Vec<u64>),
}

impl Machine {
    pub(crate) fn lasting(&self, story: &Loaded, [seed, first_seed]: [u64; 2]) -> Lasting {
        let (schema, store) = (&story.program.schema, &self.store);
        let rows = |ty: usize| Rows {
            count: store.tables[ty].count(),
            created: self.created[ty],
            tangled: self.kin.tangled[ty],
        };
        let values = |prop: PropId| {
            let declared = &schema.props[prop.index()];
            let (table, column) = (&store.tables[declared.owner.index()], story.blueprint.layout.column(prop));
            let rows = 1..table.count() + 1;
            let set = |row| [store.sets(prop).len(row) as u64].into_iter().chain(store.sets(prop).members(row));
            let words = match declared.is_set {
                true => rows.flat_map(set).collect(),
                false => rows.map(|row| table.get(row, column)).collect(),
            };
            if schema.is_clock(prop) {
                Values { writes: 0, words: vec![0] }
            } else {
                Values { writes: store.changes(prop), words }
            }
        };
        let mut pending = vec![];
        for (year, words) in [(self.year(), self.days.waiting())].into_iter().chain(self.agenda.waiting()) {
            let mut rest = &words[..];
            while !rest.is_empty() {
                let block = read_pending(story, year, &mut rest);
                pending.push(Pending { day: self.days.of_block(block.key), ..block });
            }
        }
        Lasting {
            seed,
            first_seed,
            year: self.year(),
            years: self.years + u64::from(self.days.is_open),
            today: self.today(),
            runs: self.days.is_open.then(|| self.days.runs()),
            records: self.records,
            firings: self.firings(),
            types: (0..schema.types.len()).map(rows).collect(),
            props: (0..schema.props.len() as u32).map(PropId).map(values).collect(),
            pending,
            marks: self.marks.all(),
            due: self.timetable.due(story.program.rules.len()),
            starts: self.starts.clone(),
            imported: self.imported.clone(),
            named: self.named.rows(),
            tables: self.drawer.kept(&story.program.grammar),
            coverage: self.coverage.clone(),
            fates: self.fates.iter().map(|fate| fate.standing.clone()).collect(),
        }
    }

    /// Makes a new machine hold a world, which goes on with this machine's seed. `cause` gives the place in this ledger
    /// of a pending block's cause.
    pub(crate) fn resume(&mut self, story: &Loaded, world: &Lasting, mut cause: impl FnMut(Offset) -> Offset) {
        let has_new_luck = self.seed != Rng::new(world.seed);
        (self.started, self.years, self.records) = (true, world.years, world.records);
        (self.first_seed, self.starts, self.coverage) =
            (Rng::new(world.first_seed), world.starts.clone(), world.coverage.clone());
        self.earlier_firings = world.firings.saturating_sub(self.firings());
        self.fill_entities(story, world);
        self.imported.clone_from(&world.imported);
        self.named.restore(&world.named);
        self.drawer = drawer(story, self.first_seed);
        self.drawer.restore(&story.program.grammar, world.tables.clone());
        self.resume_clock(story, world);
        self.timetable = Timetable::resumed(story, self.seed, [world.years, self.years], &world.due, has_new_luck);
        world.marks.iter().for_each(|&(rule, ty, row, year)| self.marks.mark((rule, ty, row), year, false));
        self.fates = world.fates.iter().cloned().map(Into::into).collect();
        for block in &world.pending {
            let key = if has_new_luck { self.seed.fork(block.key).key() } else { block.key };
            self.enqueue(block, cause(block.cause), self.days.resumed_key(key, block.day));
        }
    }

    /// Drops the start of the history, between two years. Gives the end of what takes its place.
    pub(crate) fn forget(&mut self, story: &Loaded, cut: &Cut) -> Offset {
        let shift = self.store.forget(&story.program.schema, &story.blueprint, cut);
        for (year, words) in std::mem::take(&mut self.agenda).waiting() {
            let mut rest = &words[..];
            while !rest.is_empty() {
                let block = read_pending(story, year, &mut rest);
                self.enqueue(&block, shift.moved(block.cause), block.key);
            }
        }
        let tolls = self.fates.iter_mut().flat_map(|fate| fate.standing.tolls.values_mut());
        tolls.for_each(|toll| toll.years.retain(|&(year, _)| year > cut.year));
        // Nothing can be replayed any more.
        self.asking.answers = Default::default();
        self.sweep_texts(story);
        shift.start
    }

    /// Puts a block on the agenda, with this cause and this luck.
    pub(super) fn enqueue(&mut self, block: &Pending, cause: Offset, key: u64) {
        self.words.clear();
        self.words.extend(heading(block.block, (block.rule, block.secret), block.row, cause, key));
        for captured in &block.captures {
            match captured {
                Captured::Word(word) => self.words.push(*word),
                Captured::Text(text) => hold_inline(text, &mut self.words),
                Captured::Members(all) => self.words.extend([all.len() as u64].iter().chain(all)),
            }
        }
        self.agenda.push(block.year, &self.words);
    }

    fn fill_entities(&mut self, story: &Loaded, world: &Lasting) {
        let (schema, layout) = (&story.program.schema, &story.blueprint.layout);
        for (ty, rows) in (0..).map(TypeId).zip(&world.types) {
            self.store.grow(ty, rows.count);
            (self.created[ty.index()], self.kin.tangled[ty.index()]) = (rows.created, rows.tangled);
        }
        for ((prop, declared), values) in (0..).map(PropId).zip(&schema.props).zip(&world.props) {
            match declared.is_set {
                true => self.store.fill_sets(prop, &values.words),
                false => self.store.fill(prop, layout.column(prop), (1..).zip(values.words.iter().copied())),
            }
            self.store.count_writes(prop, values.writes);
        }
        // An earlier story may have had no need to store these.
        for (ty, declared) in (0..).map(TypeId).zip(&schema.types).filter(|it| story.survey.stores(it.1.name_prop)) {
            let (prop, column) = (declared.name_prop, layout.column(declared.name_prop));
            for row in 1..=self.store.tables[ty.index()].count() {
                if self.store.get(row, column) == 0 {
                    let name = self.default_name(story, ty, row);
                    self.store.fill(prop, column, [(row, name)].into_iter());
                }
            }
        }
        self.store.year = world.year;
    }

    /// How many there have been, under any story.
    pub(crate) fn firings(&self) -> u64 {
        self.coverage.units.iter().fold(self.earlier_firings, |sum, count| sum.saturating_add(count.fired))
    }
}

/// The first words of a block in the agenda. Its captures follow.
#[inline(always)]
pub(super) fn heading(block: UnitId, (rule, secret): (RuleId, bool), row: Row, cause: Offset, key: u64) -> [u64; 3] {
    let owner = u64::from(rule.0) << 1 | u64::from(secret);
    [u64::from(block) | owner << 32, u64::from(row) | u64::from(cause) << 32, key]
}

fn read_pending(story: &Loaded, year: i64, words: &mut &[u64]) -> Pending {
    let mut take = |count: usize| words.split_off(..count).expect("a block's words are all there");
    let &[head, entity, key] = take(3) else { unreachable!("three were taken") };
    let capture = |capture: &Capture| match (capture, take(1)[0]) {
        (Capture::Text, word) if word & INLINE != 0 => {
            let mut text = Text::default();
            print_inline(word, take(words_after(word)), &mut text);
            Captured::Text(text)
        }
        (Capture::Members, count) => Captured::Members(take(count as usize).to_vec()),
        (_, word) => Captured::Word(word),
    };
    let (block, rule, secret) = (head as UnitId, RuleId((head >> 33) as u32), head >> 32 & 1 != 0);
    let captures = story.code.units[block as usize].captures.iter().map(capture).collect();
    Pending { year, day: 0, block, rule, secret, row: entity as Row, cause: (entity >> 32) as Offset, key, captures }
}
