//! `moirai run --save`.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use moirai::{Save, Story, World};

use crate::cli::load;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::target::{Target, write_failure};
use crate::cli::{console, files};

#[derive(Args)]
pub(in crate::cli) struct SaveArgs {
    /// Save the world at its end. Any command takes the file in place of a story
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    pub(in crate::cli) save: Option<PathBuf>,
    /// Let --save replace any file but a story, and not only a save whose past it carries on
    #[arg(long, requires = "save")]
    force: bool,
}

impl SaveArgs {
    /// Says that nothing is saved, because of this.
    pub(in crate::cli) fn forgo(&self, failure: Failure) -> Failure {
        if let Some(path) = &self.save {
            console::error(&format!("{} is not written, since the run did not reach its end", path.display()));
        }
        failure
    }

    /// Refuses before the run what would be refused after it.
    pub(in crate::cli) fn check(&self, story: &Story) -> Outcome {
        let Some(path) = &self.save else { return Ok(()) };
        if files::is_stdin(path) {
            return Err(Failure::WrongCall("a save cannot go to standard output; give --save a path".into()));
        }
        // Whether an earlier save may go is known only at the end.
        let may_replace = self.force || Save::is_save(&files::peek(path));
        let checked = files::folder(path).metadata().and_then(|_| Target::output(path, may_replace, story).check());
        checked.map_err(|error| write_failure(path, &error))
    }

    pub(in crate::cli) fn write(&self, world: &World) -> Outcome {
        let (Some(path), limits) = (&self.save, world.story().limits()) else { return Ok(()) };
        let unwritten = |why: &dyn Display| Failure::Error(format!("{} is not written: {why}", path.display()));
        let save = world.keep().map_err(|error| unwritten(&error))?;
        let replaces = !self.force && Save::is_save(&files::peek(path));
        if replaces {
            let older = load::save(path, limits, "--save").ok().and_then(|older| older.replayed(limits, &mut ()).ok());
            if !older.is_some_and(|older| save.carries_on(&older)) {
                let why = "it exists already, and holds a past that this world does not. Save under another name, or give --force";
                return Err(unwritten(&why));
            }
        }
        Target::output(path, self.force || replaces, world.story()).write(save.to_bytes())
    }
}
