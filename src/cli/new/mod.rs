//! `moirai new`.

mod examples;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::Args;

use super::failure::{Failure, Outcome};
use super::interrupt::Hold;
use super::target::{Draft, Target, write_failure};
use super::{console, files};
use examples::{Example, Part};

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
            self.write_with_parts(&path, &text, &folder, &parts)?;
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

    /// All are written before any is put in place. The first file comes last, so that a story that is there is complete.
    fn write_with_parts(&self, path: &Path, text: &str, folder: &Path, parts: &[Part]) -> Outcome {
        let (_hold, is_new) = (Hold::new(), !folder.is_dir());
        if is_new && folder.symlink_metadata().is_ok() {
            return Err(write_failure(folder, &ErrorKind::NotADirectory.into()));
        } else if is_new {
            fs::create_dir(folder).map_err(|error| write_failure(folder, &error))?;
        }
        let files = parts.iter().map(|part| (folder.join(part.name), part.text)).chain([(path.to_owned(), text)]);
        let drafts = files.map(|(path, text)| {
            Target::story(&path, self.force).draft_of(text.as_bytes()).map_err(|error| write_failure(&path, &error))
        });
        let commit = |drafts: Vec<_>| Draft::commit_all(drafts).map_err(|error| write_failure(path, &error));
        drafts.collect::<Outcome<_>>().and_then(commit).inspect_err(|_| _ = is_new.then(|| fs::remove_dir_all(folder)))
    }
}

/// Where a story's parts go: its own name, with `_` for whatever an `import` cannot spell.
fn folder_name(story: &Path) -> String {
    let stem = story.file_stem().unwrap_or_default().to_string_lossy();
    let is_dots = matches!(&*stem, "." | "..");
    let is_odd = |c: char| c.is_control() || (c.is_whitespace() && c != ' ') || c == char::REPLACEMENT_CHARACTER;
    stem.replace(|c| is_dots || is_odd(c), "_")
}
