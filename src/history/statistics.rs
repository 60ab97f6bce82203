//! A query's answer in each year: replayed from the ledger, or followed as a world runs.

use super::past::Replay;
use super::query::{Given, NO_ENTITY};
use super::{Answer, History};
use crate::run::{Halt, Host};
use crate::story::Query;

/// The answers to some queries at the end of each year of a history, from the first.
pub struct ByYear<'a> {
    replay: Replay<'a>,
    queries: Vec<(&'a Query, Given)>,
    years: std::ops::RangeInclusive<i64>,
}

impl History {
    /// Replays the history once, and asks the queries at the end of each year: counts, sums and averages for a chart.
    ///
    /// # Errors
    ///
    /// If the history is not kept, or a query names an entity that never was.
    pub fn by_year<'a>(&'a self, queries: &'a [Query]) -> Result<ByYear<'a>, Halt> {
        let replay = self.replay(&self.props_read(queries)).map_err(Halt::Fault)?;
        let queries = queries.iter().map(|query| Ok((query, self.given(query)?))).collect::<Result<_, _>>()?;
        Ok(ByYear { replay, queries, years: self.first_year()..=self.year() })
    }
}

impl ByYear<'_> {
    fn at(&mut self, year: i64) -> Result<(i64, Vec<Option<Answer>>), Halt> {
        let world = self.replay.advance(year);
        let answers = self.queries.iter().map(|(query, given)| {
            let references = &query.probe.references;
            let count = |at: usize| world.machine.store.tables[references[at].ty.index()].count();
            let exist = given.iter().enumerate().all(|(at, &(_, row))| row <= count(at));
            exist.then(|| world.answer(query, given, &mut ())).transpose()
        });
        Ok((year, answers.collect::<Result<_, _>>()?))
    }
}

/// A year with an answer for each query, which is `None` until all the entities that it names exist. Years that are
/// skipped, as by `step_by`, are not asked about.
impl Iterator for ByYear<'_> {
    type Item = Result<(i64, Vec<Option<Answer>>), Halt>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.years.nth(skipped).map(|year| self.at(year))
    }
}

/// A query that is asked again and again as one world runs. A name is looked up only until it is found.
pub struct Gauge<'a> {
    query: &'a Query,
    given: Option<Given>,
}

impl<'a> Gauge<'a> {
    /// A gauge for one world.
    pub fn new(query: &'a Query) -> Gauge<'a> {
        Gauge { query, given: None }
    }

    /// The answer now, or `None` while an entity that the query names does not exist yet.
    ///
    /// # Errors
    ///
    /// Gives the query's fault.
    pub fn read(&mut self, world: &mut History, host: &mut dyn Host) -> Result<Option<Answer>, Halt> {
        let given = match &mut self.given {
            Some(given) => given,
            unknown => match world.given(self.query) {
                Err(Halt::Fault(fault)) if fault.code == NO_ENTITY => return Ok(None),
                given => unknown.insert(given?),
            },
        };
        world.answer(self.query, given, host).map(Some)
    }
}
