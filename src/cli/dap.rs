//! `moirai dap`.

use super::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  moirai dap    The command to give an editor as its debug adapter. A launch takes program, seed, years and set";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Dap {}

impl Dap {
    pub(super) fn execute(&self) -> Outcome {
        crate::dap::serve().map_err(Failure::output)
    }
}
