//! `moirai words`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use moirai::{DrawOptions, Draws, Halt};

use super::console;
use super::failure::{Failure, Outcome};
use super::lines::Lines;
use super::load::LoadArgs;
use super::options::{Plan, WorldArgs, assignment, count};

const EXAMPLES: &str = "\
Examples:
  moirai words tale.moi FullName -n 20 --distinct    A cast of twenty
  moirai words tale.moi FullName --capacity          How many names there can be
  moirai words tale.moi Epitaph --with p=Person:12   For a table that reads $p";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Jsonl,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Words {
    /// The story or a save, or - for standard input
    story: PathBuf,
    /// The table to draw from
    table: String,
    /// How many results to draw
    #[arg(short, value_name = "N", default_value = "1", value_parser = count, allow_negative_numbers = true)]
    n: u64,
    /// Give no result twice
    #[arg(long)]
    distinct: bool,
    /// Give the table a variable: text, or an entity of the simulated world (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    with: Vec<(String, String)>,
    /// How to print the results; jsonl keeps their line breaks
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Print the most results that the table could give, and draw none
    #[arg(long, conflicts_with_all = ["n", "distinct"])]
    capacity: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

/// Escapes more than JSON must: all that a line may not hold.
fn json(text: &str, out: &mut Vec<u8>) {
    out.extend(b"{\"text\":");
    for c in serde_json::Value::from(text).to_string().chars() {
        match c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') {
            true => out.extend(format!("\\u{:04x}", u32::from(c)).bytes()),
            false => out.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    out.push(b'}');
}

impl Words {
    pub(super) fn execute(&self) -> Outcome {
        let options = |plan: Plan| DrawOptions {
            table: self.table.clone(),
            seed: plan.seed,
            distinct: self.distinct,
            with: self.with.clone(),
            years: plan.years,
        };
        let story = self.load.read(&self.story, &|_| (), false)?;
        if self.capacity {
            // Asking for a draw explains that there is no such table, and suggests one.
            let explain = || Draws::new(story.clone(), &options(Plan { seed: 0, years: 0 })).map(|_| 0);
            return console::print(format!("{}\n", story.capacity(&self.table).map_or_else(explain, Ok)?));
        }
        let mut draws = Draws::new(story.clone(), &options(self.world.plan(story.saved())))?;
        // A table that no rule uses is just what this command is for.
        let warnings = draws.story().warnings().iter().filter(|warning| warning.code != "unused-definition");
        console::diagnostics(draws.story().source(), &warnings.cloned().collect::<Vec<_>>());
        let outcome = self.print(&mut draws);
        // The process is about to end, and freeing a large world or cast takes time.
        std::mem::forget(draws);
        outcome
    }

    fn print(&self, draws: &mut Draws) -> Outcome {
        let Words { table, n, .. } = self;
        if let Some(most) = draws.bound().filter(|most| self.distinct && most < n) {
            return Err(Failure::Error(format!("`{table}` cannot give {n} distinct results: its capacity is {most}")));
        }
        let mut lines = Lines::new();
        for _ in 0..*n {
            match draws.draw() {
                Ok(text) if self.format == Format::Jsonl => lines.push(|out| json(text, out))?,
                Ok(text) => lines.push(|out| out.extend_from_slice(text.as_bytes()))?,
                Err(Halt::Cancelled) => break,
                Err(Halt::Fault(fault)) => {
                    let _ = lines.flush().inspect_err(Failure::report);
                    return Err(Failure::fault(draws.story(), &fault));
                }
            }
        }
        lines.flush()
    }
}
