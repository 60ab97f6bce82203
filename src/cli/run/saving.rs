//! `moirai run --save`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use moirai::{Story, World};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::{self, write_failure};

#[derive(Args)]
pub(super) struct SaveArgs {
    /// Save the world at its end. Any command takes the file in place of a story
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    pub(super) save: Option<PathBuf>,
    /// Let --save replace a file
    #[arg(long, requires = "save")]
    force: bool,
}

impl SaveArgs {
    /// Refuses before the run what would be refused after it.
    pub(super) fn check(&self, story: &Story) -> Outcome {
        let Some(path) = &self.save else { return Ok(()) };
        let refuse = |why: &str| Err(write_failure(path, &io::Error::other(why)));
        let is_it =
            |name: &str| Path::new(name).canonicalize().is_ok_and(|it| path.canonicalize().is_ok_and(|to| it == to));
        if files::is_stdin(path) {
            Err(Failure::WrongCall("a save cannot go to standard output; give --save a path".into()))
        } else if path.is_dir() {
            refuse("it is a folder")
        } else if story.saved().is_none() && story.source().file_names().any(is_it) {
            refuse("it is a file of the story itself")
        } else if path.symlink_metadata().is_ok() && !self.force {
            Err(write_failure(path, &ErrorKind::AlreadyExists.into()))
        } else {
            files::folder(path).metadata().map(drop).map_err(|error| write_failure(path, &error))
        }
    }

    pub(super) fn write(&self, world: &World) -> Outcome {
        let Some(path) = &self.save else { return Ok(()) };
        let bytes =
            world.save().map_err(|error| Failure::Error(format!("{} is not written: {error}", path.display())))?;
        files::write_with(path, self.force, |draft| draft.write_all(&bytes))
            .map_err(|error| write_failure(path, &error))
    }
}
