//! `moirai run --save`.

use std::path::PathBuf;

use clap::Args;
use moirai::{Story, World};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::files;
use crate::cli::target::{Target, write_failure};

#[derive(Args)]
pub(super) struct SaveArgs {
    /// Save the world at its end. Any command takes the file in place of a story
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    pub(super) save: Option<PathBuf>,
    /// Let --save replace a file, unless that is a story
    #[arg(long, requires = "save")]
    force: bool,
}

impl SaveArgs {
    /// Refuses before the run what would be refused after it.
    pub(super) fn check(&self, story: &Story) -> Outcome {
        let Some(path) = &self.save else { return Ok(()) };
        if files::is_stdin(path) {
            return Err(Failure::WrongCall("a save cannot go to standard output; give --save a path".into()));
        }
        let checked = files::folder(path).metadata().and_then(|_| Target::output(path, self.force, story).check());
        checked.map_err(|error| write_failure(path, &error))
    }

    pub(super) fn write(&self, world: &World) -> Outcome {
        let Some(path) = &self.save else { return Ok(()) };
        let bytes =
            world.save().map_err(|error| Failure::Error(format!("{} is not written: {error}", path.display())))?;
        Target::output(path, self.force, world.story()).write(bytes)
    }
}
