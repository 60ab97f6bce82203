//! `moirai import-map`: from an export of Azgaar's Fantasy Map Generator to an ordinary story and its data files.

mod export;
mod land;
mod names;
mod sheets;

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Args;
use moirai::Limits;

use super::failure::{Failure, Outcome};
use super::target::{write_failure, write_together};
use super::wording::counted;
use super::{console, files};
use export::Export;
use names::Names;

const EXAMPLES: &str = "\
Examples:
  moirai import-map Sania.json --out sania   Writes sania/sania.moi, its rules and its data
  moirai serve sania/sania.moi --years 500";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ImportMap {
    /// The generator's Full or Pack Cells export as JSON, or - for standard input
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
    /// The folder to write, which also names the story
    #[arg(long, short, value_name = "NAME")]
    out: PathBuf,
    /// Overwrite the files of an earlier import, with any edits to them
    #[arg(long)]
    force: bool,
    /// The size of the input
    #[arg(long, value_name = "SIZE", default_value = "512MiB")]
    max_source: ByteSize,
}

impl ImportMap {
    pub(super) fn execute(&self) -> Outcome {
        let Some(name) = self.out.file_name().filter(|_| !files::is_stdin(&self.out)) else {
            return Err(Failure::WrongCall("--out needs the name of a folder, such as `--out sania`".into()));
        };
        let story = format!("{}.moi", name.display());
        let bytes =
            files::read(&self.file, self.max_source.0.try_into().unwrap_or(usize::MAX)).map_err(Failure::Error)?;
        let refusal = |why: String| Failure::Error(format!("cannot import {}: {why}", files::name(&self.file)));
        let export = Export::read(&bytes).map_err(refusal)?;
        let parts = parts(&export, &story).map_err(refusal)?;

        let paths = parts.iter().map(|(name, text)| (self.out.join(name), text.as_str()));
        if let Some((taken, _)) = paths.clone().find(|(path, _)| !self.force && path.symlink_metadata().is_ok()) {
            return Err(Failure::Error(format!("{} exists already; --force overwrites it", taken.display())));
        }
        let parent = files::folder(&self.out);
        std::fs::create_dir_all(parent).map_err(|error| write_failure(parent, &error))?;
        write_together(&self.out, paths, self.force)?;
        let counts = [(export.cells.len(), "cell"), (export.states.len(), "realm"), (export.burgs.len(), "town")];
        let [cells, realms, towns] = counts.map(|(count, noun)| counted(count as u64, noun));
        let story = self.out.join(story);
        console::tell(&format!(
            "Wrote {}, with {cells}, {realms} and {towns}. `moirai serve` shows its history.",
            story.display()
        ));
        let size: usize = parts.iter().map(|part| part.1.len()).sum();
        if size > Limits::default().source_bytes {
            console::warning(&format!("it is so large that commands need `--max-source {}MiB`", (size >> 20) + 2));
        }
        Ok(())
    }
}

/// Each file's name and text. The story comes last, so that one that is there is complete.
fn parts(export: &Export, story: &str) -> Result<Vec<(String, String)>, String> {
    let names = Names::new(export);
    let rules = if story.eq_ignore_ascii_case("rules.moi") { "its-rules.moi" } else { "rules.moi" };
    let mut parts =
        vec![("land.geojson".into(), land::geojson(export)?), (rules.into(), include_str!("rules.moi").into())];
    parts.extend(sheets::all(export, &names).map(|(name, text)| (name.into(), text)));
    parts.extend(names.files());
    let blanks = [
        ("@RULES@", rules.into()),
        ("@YEAR@", export.year.to_string()),
        ("@STRIDE@", land::stride(export).to_string()),
        ("@NAMES@", names.definitions()),
        ("@SCALE@", export.scale.as_ref().map_or(String::new(), |scale| format!(", each of which is {scale}"))),
    ];
    let text =
        blanks.iter().fold(include_str!("story.moi").to_owned(), |text, (blank, filling)| text.replace(blank, filling));
    parts.push((story.into(), text));
    Ok(parts)
}
