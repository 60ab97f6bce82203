//! `moirai check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use moirai::{Diagnostic, Located, Place, Severity, Source, Story};

use super::failure::{Failure, Outcome, for_each_file};
use super::lines::Lines;
use super::load::{LoadArgs, Refusal};
use super::reports::place;
use super::{console, files};

const EXAMPLES: &str = "\
Examples:
  moirai check stories/*.moi
  moirai check tale.moi --format json    For an editor or a script
  moirai check tale.moi --explain        Find the query that makes a story slow";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// The stories, or - for standard input
    #[arg(value_name = "STORY", required = true)]
    stories: Vec<PathBuf>,
    /// How to report. JSON is one array, on standard output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show how each query will be answered
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    pub(super) load: LoadArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Check {
    pub(super) fn execute(&self) -> Outcome {
        match self.format {
            Format::Text => for_each_file(&self.stories, |path| {
                let story = self.load.story(path)?;
                if self.explain { explain(&story) } else { Ok(()) }
            }),
            Format::Json if self.explain => Err(Failure::WrongCall("--explain has no JSON form".into())),
            Format::Json => {
                let all: Vec<_> = self.stories.iter().flat_map(|path| self.diagnose(path)).collect();
                let printed = console::print(serde_json::to_string_pretty(&all).expect("this is plain data") + "\n");
                match printed {
                    Err(Failure::Output(_)) => printed,
                    _ if all.iter().any(|found| found.severity == Severity::Error) => Err(Failure::Reported),
                    _ => Ok(()),
                }
            }
        }
    }

    fn diagnose(&self, path: &Path) -> Vec<Located> {
        let locate = |source: &Source, all: &[Diagnostic]| all.iter().map(|one| one.located(source)).collect();
        match self.load.read(path, &|_| (), |source, options| Story::load(source, &options)) {
            Ok(story) => locate(story.source(), story.warnings()),
            Err(Refusal::Faulty(error)) => locate(&error.source, &error.diagnostics),
            Err(Refusal::Unreadable(message)) => vec![Located {
                place: Place { file: files::name(path), line: 1, column: 1, end_line: 1, end_column: 1 },
                severity: Severity::Error,
                code: "unreadable",
                message,
                label: None,
                help: None,
                notes: Vec::new(),
                related: Vec::new(),
            }],
        }
    }
}

fn explain(story: &Story) -> Outcome {
    let mut lines = Lines::new();
    for plan in story.explain() {
        lines.push(|out| out.extend(format!("{}: {plan}", place(plan.span, story.source())).as_bytes()))?;
    }
    lines.flush()
}
