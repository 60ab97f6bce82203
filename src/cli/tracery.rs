//! `moirai import-tracery`.

use std::path::PathBuf;

use clap::Args;
use moirai::internal::ImportError;

use super::failure::{Failure, Outcome};
use super::options::SourceSize;
use super::{console, load};

const EXAMPLES: &str = "\
Examples:
  moirai import-tracery tavern.json > tavern.moi
  moirai import-tracery tavern.json | moirai words - origin -n 5";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ImportTracery {
    /// The grammar, or - for standard input
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
    #[command(flatten)]
    limit: SourceSize,
}

impl ImportTracery {
    pub(super) fn execute(&self) -> Outcome {
        let json = load::source(&self.file, self.limit.get())?;
        let name = json.name();
        match moirai::internal::import_tracery(json.text()) {
            Ok(imported) => {
                imported.warnings.iter().for_each(|warning| console::warning(&format!("{name}: {warning}")));
                console::print(imported.story)
            }
            Err(ImportError::Json { line, column, message }) => {
                Err(Failure::Error(format!("{name}:{line}:{column}: {message}")))
            }
            Err(ImportError::Symbols(problems)) => {
                problems.iter().for_each(|problem| console::error(&format!("{name}: {problem}")));
                Err(Failure::Reported)
            }
        }
    }
}
