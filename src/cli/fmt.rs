//! `moirai fmt`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::{Failure, Outcome, for_each_file};
use super::options::SourceLimits;
use super::target::Target;
use super::{console, files, load};

const EXAMPLES: &str = "\
Examples:
  moirai fmt tale.moi
  moirai fmt --check stories/*.moi
  moirai fmt - < tale.moi             For an editor";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Fmt {
    /// The stories, or - to read standard input and write standard output
    #[arg(value_name = "STORY", required = true)]
    stories: Vec<PathBuf>,
    /// Change nothing: name each story that is not formatted, and fail if there is one
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    pub(super) limits: SourceLimits,
}

/// A file keeps the line ends of Windows, or it could never pass `--check` there.
pub(crate) fn formatted(source: &moirai::Source, nesting: usize) -> Result<String, Vec<moirai::Diagnostic>> {
    let is_windows = source.text().split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    moirai::internal::format_nested(source, nesting)
        .map(|text| if is_windows { text.replace('\n', "\r\n") } else { text })
}

impl Fmt {
    pub(super) fn execute(&self) -> Outcome {
        for_each_file(&self.stories, |path| self.format(path))
    }

    fn format(&self, path: &Path) -> Outcome {
        let limits = self.limits.get();
        let source = load::source(path, limits.source_bytes)?;
        let text = formatted(&source, limits.nesting).map_err(|errors| {
            console::diagnostics(&source, &errors);
            Failure::Reported
        })?;
        let changed = text != source.text();
        match (self.check, changed) {
            (true, true) => Err(Failure::Error(format!("{} is not formatted", source.name()))),
            (false, _) if files::is_stdin(path) => console::print(text),
            (false, true) => Target::story(path, true).write(text),
            (_, false) => Ok(()),
        }
    }
}
