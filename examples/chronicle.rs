//! Steps a world year by year, and prints its history as `moirai run` does.
//!
//! `cargo run --release --example chronicle -- STORY SEED YEARS`
#![allow(clippy::disallowed_methods, reason = "a host reads files")]

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use moirai::{Batch, Halt, LoadOptions, Loader, Source, Story, World, WorldOptions};

struct Disk;

impl Loader for Disk {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let path = Path::new(importer).with_file_name(path);
        Ok((path.display().to_string(), fs::read(&path).map_err(|error| error.to_string())?))
    }

    fn identity(&self, name: &str) -> String {
        fs::canonicalize(name).map_or(name.into(), |path| path.display().to_string())
    }
}

fn chronicle(path: &str, seed: &str, years: &str) -> Result<(), Box<dyn Error>> {
    let source = Source::decode(path, &fs::read(path)?).map_err(|error| error.1.render(&error.0, false))?;
    let story = Story::load(source, &LoadOptions { loader: Some(&Disk), ..LoadOptions::default() })?;
    let mut world = World::new(&story, moirai::seed(seed).ok_or("the seed is blank")?, WorldOptions::default());
    let (mut batch, mut out) = (Batch::new(&story), BufWriter::new(io::stdout().lock()));
    // A run of no years is the start.
    for step in 0..=years.parse::<u64>()? {
        let ran = world.run(step.min(1), &mut batch);
        batch.records().try_for_each(|record| writeln!(out, "{record}"))?;
        batch.clear();
        ran.map_err(|halt| match halt {
            Halt::Fault(fault) => fault.render(story.source(), false),
            Halt::Cancelled => halt.to_string(),
        })?;
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let [_, path, seed, years] = &Vec::from_iter(env::args())[..] else {
        eprintln!("usage: chronicle STORY SEED YEARS");
        return ExitCode::from(2);
    };
    chronicle(path, seed, years)
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
