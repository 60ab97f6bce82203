//! `moirai export`.

mod file;
mod folder;
mod interrupt;
mod manifest;
mod scribe;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use moirai::export::{Export, ExportOptions, Folder, Withheld};
use moirai::{World, WorldOptions};

use super::chronicler::Chronicler;
use super::entities;
use super::failure::{Failure, Outcome};
use super::filter::{Filter, FilterArgs};
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::wording::{counted, first_few};
use super::{console, files};
use interrupt::Interrupt;

const EXAMPLES: &str = "\
Examples:
  moirai export tale.moi --format html --out site              For the players
  moirai export tale.moi --format vault --out notes --secrets  For the game master
  moirai export tale.moi --format markdown --out tale.md --min-weight 2
  moirai export tale.moi --format dot --out - --entity Person:12 | dot -Tsvg > family.svg";

/// How many edited files a warning names.
const EDITED_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Everything, as one document
    Json,
    /// Everything, as a database with a table for each type
    Sqlite,
    /// People and families, for genealogy programs
    Gedcom,
    /// A family tree, for Graphviz
    Dot,
    /// The chronicle, to read or print
    Markdown,
    /// A folder of linked notes, for Obsidian
    Vault,
    /// A static site with a search, which opens from disk
    Html,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExportCommand {
    /// The story, or - for standard input
    story: PathBuf,
    /// What to write
    #[arg(long, value_enum)]
    format: Format,
    /// The file or folder to write, or - for standard output
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// Include what is secret
    #[arg(long)]
    secrets: bool,
    /// Replace an earlier export. Other files in a folder stay
    #[arg(long)]
    force: bool,
    /// What to call the world [default: the name of the story's file]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

impl ExportCommand {
    pub(super) fn execute(&self) -> Outcome {
        self.check_out()?;
        let story = self.load.story(&self.story)?;
        let plan = self.world.plan(story.saved())?;
        let mut world = World::new(&story, plan.seed, WorldOptions { keep_history: true, profile: None });
        let fault = Chronicler::silent(plan.years, None).run(&mut world)?;
        let outcome = self.export(&world);
        let Some(fault) = fault else { return outcome };
        match outcome {
            Ok(()) => console::warning(&format!("the history ends early, at a fault in the year {}", world.year())),
            Err(failure) => failure.report(),
        }
        Err(Failure::fault(&story, &fault))
    }

    fn is_folder(&self) -> bool {
        matches!(self.format, Format::Vault | Format::Html)
    }

    /// Refuses before the run what would be refused after it.
    fn check_out(&self) -> Outcome {
        let (out, is_folder) = (&self.out, self.is_folder());
        let refuse = |why: &str| Err(self.failure(io::Error::other(why)));
        let is_story = || out.canonicalize().is_ok_and(|out| self.story.canonicalize().is_ok_and(|story| story == out));
        if files::is_stdin(out) && (is_folder || self.format == Format::Sqlite) {
            Err(Failure::WrongCall("this format cannot go to standard output; give --out a path".into()))
        } else if files::is_stdin(out) || out.symlink_metadata().is_err() {
            Ok(())
        } else if out.is_dir() != is_folder {
            refuse(if is_folder { "this format is a folder, and that is not" } else { "it is a folder" })
        } else if is_story() {
            refuse("it is the story itself")
        } else if self.force || folder::is_empty(out) {
            Ok(())
        } else {
            Err(self.failure(ErrorKind::AlreadyExists.into()))
        }
    }

    fn failure(&self, error: io::Error) -> Failure {
        let out = self.out.display();
        match error.kind() {
            ErrorKind::AlreadyExists if self.is_folder() && !self.force => Failure::Error(format!(
                "{out} is not empty; --force writes into it, and removes only what an earlier export left"
            )),
            _ => files::write_failure(&self.out, &error),
        }
    }

    fn title(&self, world: &World) -> String {
        // A save holds the name of its story.
        let name = world.story().source().name();
        let stem = Path::new(name).file_stem().filter(|_| name != files::STDIN);
        let words = stem.map_or("chronicle".into(), |stem| stem.to_string_lossy().replace(['-', '_'], " "));
        let mut letters = words.chars();
        let from_file = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
        self.title.clone().unwrap_or_else(|| from_file.collect())
    }

    fn export(&self, world: &World) -> Outcome {
        let focus: Vec<_> = self.filter.entity.iter().map(|it| entities::find(world, it)).collect::<Outcome<_>>()?;
        let ids: Vec<_> = focus.iter().map(ToString::to_string).collect();
        let mut filter = Filter::new(&self.filter, &ids);
        let options = ExportOptions { title: self.title(world), seed: world.seed(), secrets: self.secrets, focus };
        let export = Export::new(world, options, |record| filter.passes(record));
        match self.format {
            Format::Json => self.write_text(|out| export.json(out)),
            Format::Dot => self.write_text(|out| export.dot(out)),
            Format::Markdown => self.write_text(|out| export.markdown(out)),
            Format::Gedcom => self.write_text(|out| {
                if export.gedcom(out)? == 0 {
                    console::warning(
                        "there are no people to export: they are of a type with parents, a partner or `alive`",
                    );
                }
                Ok(())
            }),
            Format::Sqlite => self.write(|interrupt| file::database(&self.out, self.force, interrupt, &export)),
            Format::Vault => self.write_folder(|folder| export.vault(folder)),
            Format::Html => self.write_folder(|folder| export.html(folder)),
        }?;
        self.filter.warn_of_slips(world);
        notice(&export.withheld());
        let Some(fault) = export.display_fault() else { return Ok(()) };
        console::warning("pages on which a `@display` failed were written without those lists");
        Err(Failure::fault(world.story(), fault))
    }

    fn write<T>(&self, write: impl FnOnce(&Interrupt) -> io::Result<T>) -> Outcome<T> {
        let parent = std::fs::create_dir_all(files::folder(&self.out)).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => ErrorKind::NotADirectory.into(),
            _ => error,
        });
        parent.and_then(|()| Interrupt::deferred(write)).map_err(|error| self.failure(error))
    }

    fn write_text(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        if files::is_stdin(&self.out) {
            let mut out = BufWriter::new(io::stdout().lock());
            return write(&mut out).and_then(|()| out.flush()).map_err(Failure::output);
        }
        self.write(|interrupt| file::text(&self.out, self.force, interrupt, write))
    }

    fn write_folder(&self, write: impl FnOnce(&mut dyn Folder) -> io::Result<()>) -> Outcome {
        let edited = self.write(|interrupt| {
            let mut draft = folder::Draft::new(&self.out, interrupt)?;
            draft.fill(write)?;
            draft.commit(self.force)
        })?;
        if !edited.is_empty() {
            let list = first_few(&edited, EDITED_SHOWN, String::clone);
            console::warning(&format!(
                "these files of an earlier export were edited, so they stay, with any secrets that they hold:{list}"
            ));
        }
        Ok(())
    }
}

fn notice(withheld: &Withheld) {
    let counts = [(withheld.records, "record"), (withheld.types, "type"), (withheld.properties, "property")];
    let parts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count as u64, noun)).collect();
    if !parts.is_empty() {
        console::tell(&format!("Left out as secret: {}. --secrets includes them.", parts.join(", ")));
    }
}
