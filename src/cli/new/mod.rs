//! `moirai new`.

mod examples;

use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::{Failure, Outcome};
use super::target::{Target, write_together};
use super::{console, files};
use examples::Example;

const EXAMPLES: &str = "\
Examples:
  moirai new tale                       Writes tale.moi, a small commented story
  moirai new realm --example flagship   Writes realm.moi, and its parts in realm/
  moirai new - | moirai run -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct New {
    /// The file to write, with or without .moi, or - for standard output
    name: PathBuf,
    /// Copy one of the stories that come with Moirai
    #[arg(long, value_name = "STORY", value_parser = examples::names())]
    example: Option<String>,
    /// Overwrite the story's files if they exist
    #[arg(long)]
    force: bool,
}

impl New {
    pub(super) fn execute(&self) -> Outcome {
        let example = self.example.as_deref().map_or(Example::STARTER, Example::named);
        if files::is_stdin(&self.name) {
            if example.has_data() {
                return Err(Failure::WrongCall(
                    "this example has data files, so it cannot be one text; give it a name".into(),
                ));
            }
            return console::print(example.whole());
        }
        let (path, parts) = (self.path()?, example.parts());
        let folder_name = folder_name(&path);
        let (folder, text) = (path.with_file_name(&folder_name), example.importing_from(&folder_name));
        self.refuse_if_taken(&path, "overwrites it")?;
        let written = if parts.is_empty() {
            Target::story(&path, self.force).write(&text)?;
            path.display().to_string()
        } else {
            self.refuse_if_taken(&folder, "writes the story's parts into it")?;
            // The first file comes last, so that a story that is there is complete.
            let files = parts.iter().map(|part| (folder.join(part.name), part.text)).chain([(path.clone(), &*text)]);
            write_together(&folder, files, self.force)?;
            format!("{}, and its {} parts in {}", path.display(), parts.len(), folder.join("").display())
        };
        let next =
            if example.has_events() { "`moirai run` prints its history" } else { "`moirai words` draws from it" };
        console::tell(&format!("Wrote {written}. {next}."));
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

    fn refuse_if_taken(&self, path: &Path, forced: &str) -> Outcome {
        if self.force || path.symlink_metadata().is_err() {
            return Ok(());
        }
        Err(Failure::Error(format!("{} exists already; --force {forced}", path.display())))
    }
}

/// Where a story's parts go: its own name, with `_` for whatever an `import` cannot spell.
fn folder_name(story: &Path) -> String {
    let stem = story.file_stem().unwrap_or_default().to_string_lossy();
    let is_dots = matches!(&*stem, "." | "..");
    let is_odd = |c: char| c.is_control() || (c.is_whitespace() && c != ' ') || c == char::REPLACEMENT_CHARACTER;
    stem.replace(|c| is_dots || is_odd(c), "_")
}
