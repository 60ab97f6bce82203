//! What a sweep says of all its worlds together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use moirai::{Diagnostic, FateReport, RuleReport, Source, Span, Value, World, WorldOptions};

use super::distribution::Distribution;
use super::tales::Tales;
use super::trial::{Design, Reading, Trial, as_float};
use crate::cli::console;
use crate::cli::failure::Outcome;
use crate::cli::lines::one_line;
use crate::cli::reports::{self, hit_rate, place, quoted_at, section, table, title};
use crate::cli::wording::counted;

/// The most seeds in one list.
const SEEDS_LISTED: usize = 100;
/// Of a measure that is no number, how many different values are counted, and how many are shown.
const VALUES_COUNTED: usize = 1000;
const VALUES_SHOWN: usize = 12;
/// The most characters of such a value.
const VALUE_LENGTH: usize = 60;
const LONGEST_BAR: u64 = 40;

/// The first few of some seeds.
#[derive(Default)]
struct Seeds {
    first: Vec<u64>,
    count: u64,
}

impl Seeds {
    fn add(&mut self, seed: u64) {
        self.count += 1;
        if self.first.len() < SEEDS_LISTED {
            self.first.push(seed);
        }
    }

    fn listed(&self) -> String {
        let rows = self.first.chunks(20).map(|row| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
        let more = self.count - self.first.len() as u64;
        let rest = (more > 0).then(|| format!("and {more} more; `--format csv` gives them all"));
        rows.chain(rest).map(|row| format!("    {row}\n")).collect()
    }
}

/// The seeds that faulted, by the place and the code of the fault, with the first one's message.
#[derive(Default)]
pub(super) struct Faults(BTreeMap<(Span, &'static str), (String, Seeds)>);

impl Faults {
    /// Tells whether it is the first of its kind.
    pub(super) fn add(&mut self, seed: u64, fault: &Diagnostic) -> bool {
        let kind = self.0.entry((fault.span, fault.code));
        let (_, seeds) = kind.or_insert_with(|| (fault.message.clone(), Seeds::default()));
        seeds.add(seed);
        seeds.count == 1
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn listed(&self, source: &Source) -> String {
        let kind = |((span, _), (message, seeds)): (&(Span, _), &(String, Seeds))| {
            let at = if *span == Span::NOWHERE { String::new() } else { place(*span, source) + "  " };
            format!("  {at}{}\n{}", one_line(message), seeds.listed())
        };
        self.0.iter().map(kind).collect()
    }
}

#[derive(Default)]
struct Column {
    numbers: Distribution,
    is_percentage: bool,
    values: BTreeMap<String, u64>,
}

pub(super) struct Summary<'a> {
    design: &'a Design,
    worlds: u64,
    kept: Seeds,
    records: Column,
    columns: Vec<Column>,
    /// Each rule's totals, with the number of worlds in which it completed at least once.
    rules: Vec<(RuleReport, u64)>,
    /// The holes that printed `unknown`, each with the first seed that did so and the number of them.
    unknowns: BTreeMap<Span, (u64, u64)>,
    /// Each fate's totals, with the seeds in which it never bound.
    fates: Vec<(FateReport, Seeds)>,
    tales: Tales,
}

impl<'a> Summary<'a> {
    pub(super) fn new(design: &'a Design) -> Summary<'a> {
        let columns = design.measures.iter().map(|_| Column::default()).collect();
        let (worlds, kept, records, rules, unknowns, fates, tales) = Default::default();
        Summary { design, worlds, kept, records, columns, rules, unknowns, fates, tales }
    }

    pub(super) fn add(&mut self, trial: Trial) {
        self.worlds += 1;
        self.tales.add(trial.tales, trial.seed);
        if let Some(report) = trial.report {
            for (span, _) in report.unknowns {
                self.unknowns.entry(span).or_insert((trial.seed, 0)).1 += 1;
            }
            report.rules.into_iter().enumerate().for_each(|(at, rule)| self.add_rule(at, rule));
            report.fates.into_iter().enumerate().for_each(|(at, fate)| self.add_fate(at, fate, trial.seed));
        }
        let Ok(Some(measured)) = trial.ending else { return };
        self.kept.add(trial.seed);
        self.records.numbers.add(trial.records as f64, trial.seed);
        for (column, (answer, printed)) in self.columns.iter_mut().zip(measured) {
            match printed {
                Some(printed) => column.count(&printed),
                None => column.numbers.add(as_float(&answer.value()), trial.seed),
            }
            column.is_percentage = matches!(answer.value(), Value::Percentage(_));
        }
    }

    fn add_rule(&mut self, at: usize, rule: RuleReport) {
        let completed = u64::from(rule.completed > 0);
        let Some((total, worlds)) = self.rules.get_mut(at) else { return self.rules.push((rule, completed)) };
        total.firings += rule.firings;
        total.completed += rule.completed;
        total.stopped_at = total.stopped_at.or(rule.stopped_at);
        *worlds += completed;
    }

    fn add_fate(&mut self, at: usize, mut fate: FateReport, seed: u64) {
        let (binds, undid) = (fate.binds, std::mem::take(&mut fate.undid));
        self.fates.extend((at == self.fates.len()).then(|| (fate, Seeds::default())));
        let (total, unbound) = &mut self.fates[at];
        if !binds {
            unbound.add(seed);
        }
        for more in undid {
            match total.undid.binary_search_by(|it| it.rule.cmp(&more.rule)) {
                Ok(known) => {
                    let sum = &mut total.undid[known];
                    (sum.tries, sum.skipped) =
                        (sum.tries.saturating_add(more.tries), sum.skipped.saturating_add(more.skipped));
                    (sum.put_off, sum.refused) =
                        (sum.put_off.saturating_add(more.put_off), sum.refused.saturating_add(more.refused));
                }
                Err(place) => total.undid.insert(place, more),
            }
        }
    }

    pub(super) fn print(&self, seeds: &RangeInclusive<u64>, faults: &Faults) -> Outcome {
        let Design { story, years, measures, conditions, .. } = self.design;
        // Any world of the story can print a number.
        let blank = World::new(story, 0, WorldOptions::default());
        let (worlds, years) = (counted(self.worlds, "world"), counted(*years, "year"));
        let mut parts = vec![format!("{worlds} of {years}, from the seeds {} to {}\n", seeds.start(), seeds.end())];
        if !conditions.is_empty() {
            parts.push(format!("Passed --where: {}\n{}", counted(self.kept.count, "seed"), self.kept.listed()));
        }
        if self.kept.count > 0 {
            parts.push(format!("records\n{}", self.records.describe(&blank, self.kept.count)));
            parts.extend(measures.iter().zip(&self.columns).map(|(measure, column)| {
                let when = match measure.reading {
                    Reading::End => "",
                    Reading::Lowest => ", at its lowest",
                    Reading::Highest => ", at its highest",
                };
                format!("{}{when}\n{}", measure.name, column.describe(&blank, self.kept.count))
            }));
        }
        parts.push(self.coverage(story.source()));
        if !faults.is_empty() {
            let count = faults.0.values().map(|(_, seeds)| seeds.count).sum();
            parts.push(format!("Faulted: {}\n{}", counted(count, "seed"), faults.listed(story.source())));
        }
        console::print(parts.join("\n"))
    }

    fn coverage(&self, source: &Source) -> String {
        let rows = self.rules.iter().map(|(rule, worlds)| {
            let note = match (rule.firings, rule.completed) {
                (0, _) => "never ran".into(),
                (_, 0) => "never completed".into(),
                _ => format!("{worlds} of {}", self.worlds),
            };
            [title(rule, source), rule.firings.to_string(), hit_rate(rule), note]
        });
        table(["rule", "firings", "hit rate", "completed in worlds"], rows)
            + &reports::undone(&Vec::from_iter(self.fates.iter().map(|(fate, _)| fate.clone())))
            + &self.tales.describe(self.worlds, source)
            + &section("Never bound", self.fates.iter().filter(|(_, seeds)| seeds.count > 0), |(fate, seeds)| {
                format!("{}  fate {}, in {}", place(fate.span, source), fate.name, counted(seeds.count, "world"))
            })
            + &reports::never_completed(self.rules.iter().map(|(rule, _)| rule), source)
            + &section(reports::UNKNOWNS, &self.unknowns, |(&span, &(seed, worlds))| {
                format!("{}, in {}, first with the seed {seed}", quoted_at(span, source), counted(worlds, "world"))
            })
    }
}

impl Column {
    fn count(&mut self, printed: &str) {
        let mut value: String = one_line(printed).chars().take(VALUE_LENGTH).collect();
        value.extend(printed.chars().nth(VALUE_LENGTH).map(|_| '…'));
        if self.values.len() < VALUES_COUNTED || self.values.contains_key(&value) {
            *self.values.entry(value).or_default() += 1;
        }
    }

    fn describe(&self, blank: &World, worlds: u64) -> String {
        let numbers = &self.numbers;
        let Some([lowest, highest]) = numbers.ends else { return self.describe_values(worlds) };
        let show =
            |value| blank.print(&if self.is_percentage { Value::Percentage(value) } else { Value::Float(value) });
        let [lowest, highest] = [lowest, highest].map(|(value, seed)| format!("{} (seed {seed})", show(value)));
        let about = if numbers.is_exact() { "" } else { "about " };
        let quantiles = [(10, "p10"), (25, "p25"), (50, "median"), (75, "p75"), (90, "p90")];
        let quantiles = quantiles.map(|(percent, name)| format!("{name} {}", show(numbers.quantile(percent))));
        let bins = numbers.histogram().into_iter().map(|(from, to, count)| match numbers.is_whole() {
            true if to - from <= 1.0 => (show(from), count),
            true => (format!("{} to {}", show(from), show(to - 1.0)), count),
            false => (format!("{} to {}", show(from), show(to)), count),
        });
        let (mean, quantiles, bars) = (show(numbers.mean()), quantiles.join(", "), bars(bins.collect()));
        format!("  mean {mean}, min {lowest}, max {highest}\n  {about}{quantiles}\n{bars}")
    }

    fn describe_values(&self, worlds: u64) -> String {
        let mut rows: Vec<_> = self.values.iter().map(|(value, &count)| (value.clone(), count)).collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        rows.truncate(VALUES_SHOWN);
        let others = worlds - rows.iter().map(|(_, count)| count).sum::<u64>();
        rows.extend((others > 0).then(|| ("(others)".into(), others)));
        bars(rows)
    }
}

fn bars(rows: Vec<(String, u64)>) -> String {
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let digits = most.to_string().len();
    let row = |(label, count): (String, u64)| {
        let bar = "#".repeat(count.saturating_mul(LONGEST_BAR).div_ceil(most) as usize);
        format!("  {label:>width$}  {count:>digits$} {bar}").trim_end().to_owned() + "\n"
    };
    rows.into_iter().map(row).collect()
}
