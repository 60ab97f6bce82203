//! `moirai sweep`.

mod distribution;
mod pool;
mod summary;
mod tales;
mod trial;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use moirai::{Diagnostic, Story};

use super::console;
use super::failure::{Failure, Outcome};
use super::formats::{Bom, Format};
use super::load::LoadArgs;
use super::options::{assignment, count};
use super::progress::Progress;
use super::rows::{Cell, Rows};
use summary::{Faults, Summary};
use trial::{Design, Measure, Reading, Trial};

const EXAMPLES: &str = "\
Examples:
  moirai sweep tale.moi --seeds 1..500 --measure 'living=count Person $p: (alive)'
  moirai sweep tale.moi --seeds 1..500 --where 'count Person $p: (alive) > 100'
  moirai sweep tale.moi --seeds 1..500 --lowest 'living=count Person $p: (alive)' --format csv";

/// The columns that every row has.
const FIRST_COLUMNS: [&str; 2] = ["seed", "records"];

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Sweep {
    /// The story or a save, or - for standard input
    story: PathBuf,
    /// The first seed and the last
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    /// How many years to simulate
    #[arg(long, value_name = "N", default_value = "100", value_parser = count, allow_negative_numbers = true)]
    years: u64,
    /// Read this at each world's end (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = named)]
    measure: Vec<(String, String)>,
    /// Take the lowest value of this over each world's years (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = named)]
    lowest: Vec<(String, String)>,
    /// Take the highest value of this over each world's years (repeatable)
    #[arg(long, value_name = "NAME=EXPR", value_parser = named)]
    highest: Vec<(String, String)>,
    /// Keep only the worlds at whose end this holds (repeatable)
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// A summary, or a row for each seed
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    bom: Bom,
    /// Leave out the header of CSV and any --bom, for a part of a longer table
    #[arg(long)]
    no_header: bool,
    /// How many worlds to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse(), last.trim_start_matches('=').trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err("write the lower seed first"),
        _ => Err("write two whole numbers, 0 or more, as in 1..1000"),
    }
}

fn named(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    let named = assignment(text).ok().filter(|(name, _)| is_name(name));
    named.ok_or("write a name, `=` and an expression, as in 'living=count Person $p: (alive)'")
}

impl Sweep {
    pub(super) fn execute(&self) -> Outcome {
        let design = self.design()?;
        let names = design.measures.iter().map(|measure| &*measure.name);
        let columns: Vec<_> = FIRST_COLUMNS.into_iter().chain(names).collect();
        let mut rows = Rows::new(self.bom.applied_to(self.format)?, &columns, !self.no_header)?;
        let (mut summary, mut faults) = (Summary::new(&design), Faults::default());

        // Rows on the screen show progress themselves, and would tear the bar.
        let bar = io::stderr().is_terminal() && (rows.is_none() || !io::stdout().is_terminal());
        let total = (self.seeds.end() - self.seeds.start()).saturating_add(1);
        let (mut progress, mut done) = (Progress::new(total, bar).counting("seeds"), 0);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or_else(cores, usize::from).min(total.try_into().unwrap_or(usize::MAX));
        let threads = (jobs, self.load.limits.source.stack_bytes());
        let swept = pool::in_order(self.seeds.clone(), threads, &|seed, stop| design.run(seed, stop), |trials| {
            for trial in trials {
                if let Err(fault) = &trial.ending {
                    let is_new = faults.add(trial.seed, fault);
                    progress.suspend(|| tell_fault(&design.story, trial.seed, fault, is_new, rows.is_some()));
                }
                match &mut rows {
                    Some(rows) => push_row(rows, &trial)?,
                    None => summary.add(trial),
                }
                done += 1;
            }
            let is_due = progress.tick(done);
            rows.as_mut().filter(|_| is_due).map_or(Ok(()), Rows::flush)
        });
        progress.clear();
        swept?;
        match &mut rows {
            Some(rows) => rows.flush()?,
            None => summary.print(&self.seeds, &faults)?,
        }
        if faults.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }

    fn design(&self) -> Outcome<Design> {
        let groups =
            [(Reading::End, &self.measure), (Reading::Lowest, &self.lowest), (Reading::Highest, &self.highest)];
        let wanted: Vec<_> =
            groups.iter().flat_map(|&(reading, all)| all.iter().map(move |it| (reading, it))).collect();
        let mut taken = Vec::from(FIRST_COLUMNS);
        for (_, (name, _)) in &wanted {
            if taken.contains(&&**name) {
                return Err(Failure::WrongCall(format!("there is already a column `{name}`; choose another name")));
            }
            taken.push(name);
        }
        let labels: Vec<_> = wanted.iter().map(|(_, (name, _))| format!("<{name}>")).collect();
        let measured = labels.iter().zip(&wanted).map(|(label, (_, (_, text)))| (&**label, &**text));
        let texts: Vec<_> = measured.chain(self.conditions.iter().map(|text| ("<where>", &**text))).collect();
        let (story, mut queries) = self.load.read(&self.story, &|_| (), false)?.queries(&texts)?;
        console::warnings(&story);
        let conditions = queries.split_off(wanted.len());
        let measures = wanted.into_iter().zip(queries).map(|((reading, (name, _)), query)| {
            let problem = match reading {
                _ if query.listed_type().is_some() => "is a list; write `count` in place of `each`",
                Reading::Lowest | Reading::Highest if !query.is_numeric() => {
                    "must be a number, to be lowest or highest"
                }
                _ => return Ok(Measure { name: name.clone(), reading, query }),
            };
            Err(Failure::WrongCall(format!("the measure `{name}` {problem}")))
        });
        let (measures, summarised) = (measures.collect::<Outcome<_>>()?, matches!(self.format, Format::Text));
        Ok(Design { story, years: self.years, measures, conditions, summarised })
    }
}

/// The first fault of a kind is shown whole. With no summary to list the rest, each gets a line.
fn tell_fault(story: &Story, seed: u64, fault: &Diagnostic, is_new: bool, list_all: bool) {
    if is_new {
        let mut fault = fault.clone();
        fault.notes.push(format!("with the seed {seed}"));
        console::diagnostics(story.source(), &[fault]);
    }
    if list_all {
        console::tell(&format!("seed {seed} faulted: {}", fault.message));
    }
}

fn push_row(rows: &mut Rows, trial: &Trial) -> Outcome {
    let Ok(Some(answers)) = &trial.ending else { return Ok(()) };
    let measures = answers.iter().map(|(answer, _)| Cell::Value(answer.value()));
    rows.push([trial.seed, trial.records].map(Cell::Unsigned).into_iter().chain(measures))
}
