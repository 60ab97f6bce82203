//! `moirai lsp`.

use super::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  moirai lsp    The command to give an editor, for files that end in .moi or .sg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Lsp {
    /// Changes nothing; some editors pass it to every server
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn execute(&self) -> Outcome {
        match crate::lsp::serve().map_err(Failure::output)? {
            true => Ok(()),
            false => Err(Failure::Error("the editor left without asking the server to shut down".into())),
        }
    }
}
