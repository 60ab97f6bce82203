//! A formatted story loads as it did, and gives the same history.

use std::ops::ControlFlow;
use std::path::Path;

use super::{corpus, format};
use crate::{Diagnostic, Halt, Host, Limits, LoadOptions, Loader, Record, Source, Story, World, WorldOptions};

const YEARS: u64 = 40;

/// Enough to show a difference, and few enough to keep the largest worlds quick.
const MOST_LINES: usize = 3000;

/// Reads files from disk, and passes each through a function.
struct Files(fn(&str) -> String);

impl Loader for Files {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let path = Path::new(importer).with_file_name(path).canonicalize().map_err(|error| error.to_string())?;
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string())?;
        Ok((path.display().to_string(), self.0(&text).into_bytes()))
    }
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    /// Those of the load's errors and warnings, and of a fault.
    codes: Vec<&'static str>,
    lines: Vec<String>,
}

impl Host for Outcome {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        let text = record.text();
        self.lines.push(format!("{} {} {} {text}", record.year(), record.rule(), record.weight()));
        if self.lines.len() < MOST_LINES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

fn outcome(name: &str, text: &str, files: &Files) -> Outcome {
    let codes = |diagnostics: &[Diagnostic]| diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    // Some cases never end by themselves.
    let limits = Limits { steps: 200_000, ..Limits::default() };
    let options = LoadOptions { limits, loader: Some(files), ..LoadOptions::default() };
    let story = match Story::load(Source::new(name, files.0(text)), &options) {
        Ok(story) => story,
        Err(error) => return Outcome { codes: codes(&error.diagnostics), lines: vec![] },
    };
    let mut outcome = Outcome { codes: codes(story.warnings()), lines: vec![] };
    if let Err(Halt::Fault(fault)) = World::new(&story, 7, WorldOptions::default()).run(YEARS, &mut outcome) {
        outcome.codes.push(fault.code);
    }
    outcome
}

#[test]
fn every_story_and_case_keeps_its_history() {
    let formatted = Files(|text| format(&Source::new("story", text)).unwrap_or_else(|_| text.to_owned()));
    let mut with_records = 0;
    for (name, text) in corpus() {
        let before = outcome(&name, &text, &Files(str::to_owned));
        assert_eq!(before, outcome(&name, &text, &formatted), "{name}");
        with_records += usize::from(!before.lines.is_empty());
    }
    assert!(with_records > 10, "only {with_records} stories ran");
}
