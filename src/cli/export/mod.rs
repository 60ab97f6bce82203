//! `moirai export`.

mod file;
mod folder;
mod heirs;
mod manifest;
mod moves;
mod notes;
mod scribe;
mod survey;

use std::ffi::OsStr;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use clap::{Args, ValueEnum};
use moirai::export::{Export, ExportOptions, Folder, Withheld, check_map};
use moirai::{Story, World, WorldOptions};

use super::chronicler::Chronicler;
use super::entities;
use super::failure::{Failure, Outcome};
use super::filter::{Filter, FilterArgs};
use super::load::LoadArgs;
use super::options::WorldArgs;
use super::target::{Target, write_failure};
use super::wording::{counted, first_few};
use super::{console, files};

const EXAMPLES: &str = "\
Examples:
  moirai export tale.moi --format html --out site              For the players
  moirai export tale.moi --format vault --out notes --secrets  For the game master
  moirai export tale.moi --format markdown --out tale.md --min-weight 2
  moirai export tale.moi --format map --out tale.svg --colour biome
  moirai export tale.moi --format dot --out - --entity Person:12 | dot -Tsvg > family.svg";

/// How many files a message names.
const FILES_SHOWN: usize = 10;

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
    /// The powers, places and people of the present, in Markdown
    Gazetteer,
    /// A folder of linked notes, for Obsidian
    Vault,
    /// A static site with a search, which opens from disk
    Html,
    /// The map, as an SVG to print
    Map,
    /// The map's cells, places and roads, for map programs
    Geojson,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExportCommand {
    /// The story or a save, or - for standard input
    story: PathBuf,
    /// What to write
    #[arg(long, value_enum)]
    format: Format,
    /// The file or folder to write, or - for standard output
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// Include what is secret, with the seed and the names of rules
    #[arg(long)]
    secrets: bool,
    /// Replace an earlier export. Your files in a folder stay, as does what you added to a vault's notes
    #[arg(long)]
    force: bool,
    /// What to call the world [default: the story's @title, or the name of its file]
    #[arg(long)]
    title: Option<String>,
    /// What to colour maps by, such as biome, owner.faith or Town.size [default: the story's @territory]
    #[arg(long, alias = "color", value_name = "PROPERTY")]
    colour: Option<String>,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    pub(super) load: LoadArgs,
    #[command(flatten)]
    filter: FilterArgs,
}

impl ExportCommand {
    pub(super) fn execute(&self) -> Outcome {
        let story = self.load.story(&self.story)?;
        self.check_map(&story)?;
        self.check_out(&story)?;
        let plan = self.world.plan(story.saved());
        let mut world = World::new(&story, plan.seed, WorldOptions { keep_history: true, profile: None });
        let fault = Chronicler::silent(plan.years, None).no_later_than(self.filter.to).run(&mut world)?;
        if let Some(fault) = fault.as_ref().filter(|_| self.would_replace()) {
            return Err(self.withheld_for(Failure::fault(&story, fault)));
        }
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

    fn check_map(&self, story: &Story) -> Outcome {
        match (self.format, self.colour.as_deref()) {
            (Format::Map | Format::Geojson, colour) | (Format::Html | Format::Vault, colour @ Some(_)) => {
                check_map(story, colour, self.secrets).map_err(Failure::WrongCall)
            }
            (_, None) => Ok(()),
            (_, Some(_)) => Err(Failure::WrongCall("this format has no map for --colour to colour".into())),
        }
    }

    /// Refuses before the run what would be refused after it.
    fn check_out(&self, story: &Story) -> Outcome {
        let names_pixels = |end: &OsStr| ["png", "jpg", "jpeg", "webp"].iter().any(|it| end.eq_ignore_ascii_case(it));
        if self.format == Format::Map && self.out.extension().is_some_and(names_pixels) {
            let how = "a map is an SVG, so end --out with .svg; the Map page of `moirai serve` downloads a PNG";
            Err(Failure::WrongCall(how.into()))
        } else if !files::is_stdin(&self.out) {
            self.check_path(story).map_err(|error| self.failure(error))
        } else if self.is_folder() || self.format == Format::Sqlite {
            Err(Failure::WrongCall("this format cannot go to standard output; give --out a path".into()))
        } else {
            Ok(())
        }
    }

    fn check_path(&self, story: &Story) -> io::Result<()> {
        let out = &self.out;
        if files::is_same(out, &self.story) {
            Err(io::Error::other("it is the story itself, which is never replaced"))
        } else if !self.is_folder() {
            Target::output(out, self.force, story).check()
        } else if out.symlink_metadata().is_ok() && !out.is_dir() {
            Err(io::Error::other("this format is a folder, and that is not"))
        } else if self.would_replace() && !self.force {
            Err(ErrorKind::AlreadyExists.into())
        } else {
            Ok(())
        }
    }

    fn would_replace(&self) -> bool {
        // With the folders that `write` would make, as in `new/../out`.
        let out = self.out.components().fold(PathBuf::new(), |mut path, part| {
            if part == Component::ParentDir && !path.exists() && path.file_name().is_some() {
                path.pop();
            } else {
                path.push(part);
            }
            path
        });
        !files::is_stdin(&self.out) && out.exists() && !folder::is_empty(&out)
    }

    /// For a fault that has been reported.
    fn withheld_for(&self, fault: Failure) -> Failure {
        let out = self.out.display();
        console::error(&format!("{out} is left as it was, because of the fault; a new --out gets all up to it"));
        fault
    }

    fn failure(&self, error: io::Error) -> Failure {
        let out = self.out.display();
        match error.kind() {
            ErrorKind::AlreadyExists if self.is_folder() && !self.force => {
                Failure::Error(format!("{out} is not empty; --force writes into it, and keeps all that is yours"))
            }
            _ => write_failure(&self.out, &error),
        }
    }

    fn default_title(world: &World) -> String {
        // A save holds the name of its story.
        let name = world.story().source().name();
        let stem = Path::new(name).file_stem().filter(|_| name != files::STDIN);
        let words = stem.map_or("chronicle".into(), |stem| stem.to_string_lossy().replace(['-', '_'], " "));
        let mut letters = words.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    fn export(&self, world: &World) -> Outcome {
        let focus: Vec<_> = self.filter.entity.iter().map(|it| entities::find(world, it)).collect::<Outcome<_>>()?;
        let ids: Vec<_> = focus.iter().map(ToString::to_string).collect();
        let mut filter = Filter::new(&self.filter, &ids);
        let title = self.title.clone().unwrap_or_default();
        let options = ExportOptions { title, seed: world.seed(), secrets: self.secrets, focus };
        let export = Export::new(world, options, |record| filter.passes(record)).or_titled(Self::default_title(world));
        let export = match &self.colour {
            Some(property) => export.coloured_by(property).map_err(Failure::WrongCall)?,
            None => export,
        };
        match self.format {
            Format::Map => self.write_text(world, &export, |out| export.map(out)),
            Format::Geojson => self.write_text(world, &export, |out| export.geojson(out)),
            Format::Json => self.write_text(world, &export, |out| export.json(out)),
            Format::Dot => self.write_text(world, &export, |out| export.dot(out)),
            Format::Markdown => self.write_text(world, &export, |out| export.markdown(out)),
            Format::Gazetteer => self.write_text(world, &export, |out| export.gazetteer(out)),
            Format::Gedcom => self.write_text(world, &export, |out| {
                if export.gedcom(out)? == 0 {
                    console::warning(
                        "there are no people to export: they are of a type with parents, a partner or `alive`",
                    );
                }
                Ok(())
            }),
            Format::Sqlite => self.write_file(world, &export, |target, _| file::database(target, &export)),
            Format::Vault => self.write_folder(world, &export, |folder| export.vault(folder)),
            Format::Html => self.write_folder(world, &export, |folder| export.html(folder)),
        }?;
        self.filter.warn_of_slips(world);
        notice(&export.withheld());
        let Some(fault) = export.display_fault() else { return Ok(()) };
        console::warning(
            "where a tale, a `@summary`, the `@title` or a `@display` failed, the export was written without it",
        );
        Err(Failure::fault(world.story(), fault))
    }

    fn write<T>(&self, world: &World, write: impl FnOnce(Target) -> io::Result<T>) -> Outcome<T> {
        let parent = std::fs::create_dir_all(files::folder(&self.out)).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => ErrorKind::NotADirectory.into(),
            _ => error,
        });
        // The run took time, and the path may lead somewhere only now.
        let checked = parent.and_then(|()| self.check_path(world.story()));
        let target = Target::output(&self.out, self.force, world.story());
        checked.and_then(|()| write(target)).map_err(|error| self.failure(error))
    }

    /// `write` gets a check to make last, which fails if a fault keeps an earlier export from being replaced.
    fn write_file(
        &self,
        world: &World,
        export: &Export,
        write: impl FnOnce(Target, &dyn Fn() -> io::Result<()>) -> io::Result<()>,
    ) -> Outcome {
        let would_replace = self.would_replace();
        let obstacle = || export.display_fault().filter(|_| would_replace);
        let check = || obstacle().map_or(Ok(()), |_| Err(ErrorKind::Other.into()));
        let outcome = self.write(world, |target| check().and_then(|()| write(target, &check)));
        obstacle().map_or(outcome, |fault| Err(self.withheld_for(Failure::fault(world.story(), fault))))
    }

    fn write_text(
        &self,
        world: &World,
        export: &Export,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        if files::is_stdin(&self.out) {
            let mut out = BufWriter::new(io::stdout().lock());
            return write(&mut out).and_then(|()| out.flush()).map_err(Failure::output);
        }
        self.write_file(world, export, |target, check| file::text(target, |out| write(out).and_then(|()| check())))
    }

    fn write_folder(
        &self,
        world: &World,
        export: &Export,
        write: impl FnOnce(&mut dyn Folder) -> io::Result<()>,
    ) -> Outcome {
        let would_replace = self.would_replace();
        let report = self.write(world, |_| {
            let mut draft = folder::Draft::new(&self.out)?;
            draft.fill(write)?;
            export.display_fault().filter(|_| would_replace).map_or_else(|| draft.commit().map(Ok), |it| Ok(Err(it)))
        })?;
        self.tell_of(&report.map_err(|fault| self.withheld_for(Failure::fault(world.story(), fault)))?);
        Ok(())
    }

    fn tell_of(&self, report: &folder::Report) {
        if !report.annotated.is_empty() {
            let notes = counted(report.annotated.len() as u64, "note");
            let readers = if self.secrets { "" } else { " Players who get this folder can read it." };
            let moved = first_few(&report.moved, FILES_SHOWN, |(from, to)| format!("{from} is now {to}"));
            console::tell(&format!("Kept what you wrote in {notes}.{readers}{moved}"));
        }
        for (paths, what) in [
            (
                &report.unsure,
                "no record says which lines of these notes are yours, so old lines and secrets may remain",
            ),
            (
                &report.blocked,
                "these files are yours, so they stay, with any secrets; move them away to get the export's",
            ),
            (
                &report.left,
                "these files of an earlier export were edited, so they stay, with any secrets that they hold",
            ),
        ] {
            if !paths.is_empty() {
                console::warning(&format!("{what}:{}", first_few(paths, FILES_SHOWN, String::clone)));
            }
        }
    }
}

fn notice(withheld: &Withheld) {
    let Withheld { records, entities, types, properties, .. } = *withheld;
    let counts = [(records, "record"), (entities, "entity"), (types, "type"), (properties, "property")];
    let parts: Vec<_> = counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count as u64, noun)).collect();
    if !parts.is_empty() {
        console::tell(&format!("Left out as secret: {}. --secrets includes them.", parts.join(", ")));
    }
}
