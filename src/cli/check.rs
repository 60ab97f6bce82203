//! `moirai check`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use moirai::{Adjustment, Diagnostic, Located, Place, Severity, Source, Story};
use serde::Serialize;

use super::failure::{Failure, Outcome, for_each_file};
use super::lines::Lines;
use super::load::{LoadArgs, Refusal};
use super::reports::place;
use super::{console, files};

const EXAMPLES: &str = "\
Examples:
  moirai check stories/*.moi
  moirai check tale.moi --format json    For an editor or a script
  moirai check tale.moi --against camp.moisave    What an edit means for a saved world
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
    /// Report what the story changes for the world in this save, and what that world cannot take
    #[arg(long, value_name = "SAVE", conflicts_with = "revision")]
    against: Option<PathBuf>,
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
        let against = self.against.as_ref().map(|path| match self.load.open(path)? {
            (_, Some(save)) => Ok(save.replayed(self.load.limits.get(), &mut ())?),
            (_, None) => Err(Refusal::NoSave("--against", files::name(path))),
        });
        let against = against.transpose()?;
        let load = |path: &Path| match &against {
            Some(save) => self.load.against(path, save),
            None => self.load.read(path, &|_| (), false),
        };
        match self.format {
            Format::Text => for_each_file(&self.stories, |path| {
                let story = load(path)?;
                console::warnings(&story);
                console::print(String::from_iter(
                    story.adjustments().iter().map(|it| format!("{}: {it}\n", files::name(path))),
                ))?;
                if self.explain { explain(&story) } else { Ok(()) }
            }),
            Format::Json if self.explain => Err(Failure::WrongCall("--explain has no JSON form".into())),
            Format::Json => {
                let all = self.stories.iter().map(|path| findings(path, load(path))).collect::<Outcome<Vec<_>>>()?;
                let all: Vec<_> = all.into_iter().flatten().collect();
                let printed = console::print(serde_json::to_string_pretty(&all).expect("this is plain data") + "\n");
                let is_error =
                    |found: &Finding| matches!(found, Finding::Problem(it) if it.severity == Severity::Error);
                match printed {
                    Err(Failure::Output(_)) => printed,
                    _ if all.iter().any(is_error) => Err(Failure::Reported),
                    _ => Ok(()),
                }
            }
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding {
    Problem(Located),
    Note {
        file: String,
        severity: &'static str,
        #[serde(flatten)]
        adjustment: Adjustment,
    },
}

fn findings(path: &Path, loaded: Result<Story, Refusal>) -> Outcome<Vec<Finding>> {
    let locate = |source: &Source, all: &[Diagnostic]| {
        Vec::from_iter(all.iter().map(|one| Finding::Problem(one.located(source))))
    };
    let note = |it: &Adjustment| Finding::Note { file: files::name(path), severity: "note", adjustment: it.clone() };
    Ok(match loaded {
        Ok(story) => {
            locate(story.source(), story.warnings()).into_iter().chain(story.adjustments().iter().map(note)).collect()
        }
        Err(Refusal::Faulty(error)) => locate(&error.source, &error.diagnostics),
        Err(Refusal::Unreadable(message)) => vec![Finding::Problem(Located {
            place: Place { file: files::name(path), line: 1, column: 1, end_line: 1, end_column: 1 },
            severity: Severity::Error,
            code: "unreadable",
            message,
            label: None,
            help: None,
            notes: Vec::new(),
            related: Vec::new(),
        })],
        Err(wrong_call) => return Err(wrong_call.into()),
    })
}

fn explain(story: &Story) -> Outcome {
    let mut lines = Lines::new();
    for plan in story.explain() {
        lines.push(|out| out.extend(format!("{}: {plan}", place(plan.span, story.source())).as_bytes()))?;
    }
    lines.flush()
}
