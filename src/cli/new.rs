//! `moirai new`.

use std::io::ErrorKind;
use std::path::PathBuf;

use clap::Args;

use super::failure::{Failure, Outcome};
use super::{console, files};

const STARTER: &str = include_str!("starter.moi");

const EXAMPLES: &str = "\
Examples:
  moirai new tale             Writes tale.moi
  moirai new - | moirai run -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct New {
    /// The file to write, with or without .moi, or - for standard output
    name: PathBuf,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

impl New {
    pub(super) fn execute(&self) -> Outcome {
        if files::is_stdin(&self.name) {
            return console::print(STARTER);
        }
        let path = self.path()?;
        let shown = path.display();
        match files::create(&path, STARTER) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && self.force => files::replace(&path, STARTER),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                return Err(Failure::Error(format!("{shown} exists already; --force overwrites it")));
            }
            written => written,
        }
        .map_err(|error| files::write_failure(&path, &error))?;
        console::tell(&format!("Wrote {shown}. `moirai run` prints its history."));
        Ok(())
    }

    fn path(&self) -> Outcome<PathBuf> {
        let mut name = self.name.clone().into_os_string();
        if self.name.file_name().is_none() || name.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Failure::WrongCall(format!("{} is a folder; give the story a name", name.display())));
        }
        if !self.name.extension().is_some_and(|extension| extension == "moi" || extension == "sg") {
            name.push(".moi");
        }
        Ok(name.into())
    }
}
