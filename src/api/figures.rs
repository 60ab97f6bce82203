//! Charts, coverage and the profile.

use std::time::Duration;

use super::entities::{entity_type, property};
use super::failure::place;
use super::types::*;
use super::worlds::Held;
use super::{Answer, Session, lock, view};
use crate::{Census, History, Value};

const MOST_MEASURES: usize = 16;
const MOST_LINES: usize = 64;
/// Each query is within the limit on steps, but a chart asks thousands.
const CHART_SECONDS: u64 = 10;

/// A measure's lines, and their values in some years unless it takes their queries to tell.
fn lines(world: &History, measure: &Measure, years: &[i64]) -> Answer<Vec<Series>> {
    let (aggregate, living) = (measure.aggregate.as_deref().unwrap_or("avg"), measure.living != Some(false));
    if !["avg", "sum", "min", "max"].contains(&aggregate) {
        return Err(Failure::bad_request("an aggregate is `avg`, `sum`, `min` or `max`"));
    }
    let (ty, property) = match (&measure.query, &measure.type_name, &measure.property) {
        (Some(query), None, None) => {
            return Ok(vec![Series { label: query.clone(), query: query.clone(), values: vec![] }]);
        }
        (None, Some(ty), name) => {
            let ty = entity_type(world, ty)?;
            (ty, name.as_ref().map(|name| property(ty, name)).transpose()?)
        }
        _ => return Err(Failure::bad_request("a measure has a query, or a type with or without a property")),
    };
    let all = property.map_or_else(|| vec![ty.census(living)], |property| property.census(aggregate, living));
    if all.len() > MOST_LINES {
        return Err(too_many());
    }
    let mut tallied = world.tally((ty, property), aggregate, living, years).into_iter().flatten();
    let line = |Census { label, query }| Series {
        label,
        query,
        values: tallied.next().into_iter().flatten().map(|value| (!value.is_nan()).then_some(value)).collect(),
    };
    Ok(all.into_iter().map(line).collect())
}

fn too_many() -> Failure {
    Failure::bad_request(format!("a chart has at most {MOST_MEASURES} measures and {MOST_LINES} lines"))
}

/// At most `points` years at even steps, of which the last is `to`.
fn sample(from: i64, to: i64, points: u32) -> Vec<i64> {
    let stride = to.abs_diff(from).div_ceil(u64::from(points.clamp(2, 2000)) - 1).max(1);
    let back = std::iter::successors(Some(to), |year| year.checked_sub_unsigned(stride));
    let mut years: Vec<_> = back.take_while(|&year| year >= from).collect();
    years.reverse();
    years
}

fn chart(world: &History, request: &SeriesRequest, clock: fn() -> u64) -> Answer<Chart> {
    let (first, last) = (world.first_year(), world.year());
    let (from, to) = (request.from.unwrap_or(first).max(first), request.to.unwrap_or(last).min(last));
    let years = sample(from, to, request.points.unwrap_or(200));
    let measures = request.measures.iter().take(MOST_MEASURES).map(|measure| lines(world, measure, &years));
    let mut series = measures.collect::<Answer<Vec<_>>>()?.concat();
    if request.measures.len() > MOST_MEASURES || series.len() > MOST_LINES {
        return Err(too_many());
    }
    let mut unknown: Vec<_> = series.iter_mut().filter(|line| line.values.is_empty()).collect();
    if !unknown.is_empty() {
        ask(world, &mut unknown, &years, clock)?;
    }
    Ok(Chart { years, series })
}

/// Fills in lines by asking their queries in each of the years.
fn ask(world: &History, lines: &mut [&mut Series], years: &[i64], clock: fn() -> u64) -> Answer<()> {
    let texts: Vec<_> = lines.iter().map(|line| ("<query>", &*line.query)).collect();
    let (story, queries) = world.story().queries(&texts)?;
    if let Some((_, line)) = queries.iter().zip(&*lines).find(|(query, _)| !query.is_numeric()) {
        return Err(Failure::new(FailureCode::Story, format!("`{}` does not give a number", line.query)));
    }
    let (fault, begun) = (|halt| Failure::halt(&story, halt), clock());
    let (mut replay, mut done) = (world.by_year(&queries).map_err(fault)?, 0);
    for passed in years.iter().map(|year| year.abs_diff(world.first_year()) as usize) {
        let (_, answers) = replay.nth(passed - done).expect("the year is in the history").map_err(fault)?;
        done = passed + 1;
        for (line, answer) in lines.iter_mut().zip(answers) {
            line.values.push(answer.and_then(|answer| match answer.value() {
                Value::Number(number) => Some(number as f64),
                Value::Float(number) | Value::Percentage(number) => Some(number),
                _ => None,
            }));
        }
        if Duration::from_nanos(clock().saturating_sub(begun)).as_secs() >= CHART_SECONDS {
            return Err(Failure::bad_request(format!(
                "this chart takes over {CHART_SECONDS} seconds: ask for fewer points"
            )));
        }
    }
    Ok(())
}

impl Session {
    pub(super) fn series(&mut self, request: SeriesRequest) -> Answer<Chart> {
        let held = self.world(request.world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        memos.charts.get(request, |request| chart(world, request, self.clock)).cloned()
    }

    pub(super) fn rules(&mut self, request: WorldRequest) -> Answer<Rules> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let (report, at) = (world.report(), |span| place(world.story().source(), span));
        let millis = |time: Duration| time.as_secs_f64() * 1000.0;
        let rules = report.rules.into_iter().map(|rule| Rule {
            name: rule.name,
            kind: view::rule_kind(rule.kind),
            place: at(rule.span),
            firings: rule.firings,
            completed: rule.completed,
            stopped_at: rule.stopped_at.map(at),
            cost: (rule.cost).map(|it| Cost {
                own_millis: millis(it.own),
                inclusive_millis: millis(it.inclusive),
                bytes: it.bytes,
            }),
        });
        let pick =
            |it: &crate::FailingPick| FailingPick { place: at(it.span), tries: it.tries, clause: it.clause.map(at) };
        let unknowns = report.unknowns.into_iter().map(|(span, count)| Unknown { place: at(span), count });
        Ok(Rules {
            rules: rules.collect(),
            picks: report.picks.iter().map(pick).collect(),
            unknowns: unknowns.collect(),
        })
    }
}
