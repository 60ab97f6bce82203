//! Runs `tests/cases/*.cases`, and the stories in the manual, with the planner, with plain scans and watched.
//!
//! A case starts at a line `=== name [arguments]`, or in a page at a fence `moi [arguments]`. The arguments are
//! `--years` (0 unless given), `--seed` (42), `--set`, `--entity` and `--no-secrets`. In the story:
//!
//! - `//> TEXT` is the next record, and together these are all of them. A page may leave them out.
//! - `//! WORDS` means that the story fails, with a report that names this line and holds each word.
//! - `//!! WORDS` means the same, at any line.

use crate::support::{Files, KEEP, difference, explain, ledger, project};
use moirai::{LoadOptions, Record, Source, Story, World};
use std::fs;
use std::path::PathBuf;

const NO_SECRETS: &str = "--no-secrets";

struct Case {
    name: String,
    arguments: String,
    story: String,
    checks_records: bool,
}

#[derive(Default)]
struct Outcome {
    records: Vec<String>,
    ledger: Vec<String>,
    report: Option<String>,
    /// What goes wrong if it is watched.
    watched: Option<String>,
}

impl Case {
    fn values(&self, flag: &str) -> Vec<&str> {
        let words: Vec<_> = self.arguments.split_whitespace().filter(|&word| word != NO_SECRETS).collect();
        let is_known = |pair: &[&str]| matches!(pair, ["--years" | "--seed" | "--set" | "--entity", _]);
        assert!(words.chunks(2).all(is_known), "{}: unknown arguments in `{}`", self.name, self.arguments);
        words.chunks(2).filter(|pair| pair[0] == flag).map(|pair| pair[1]).collect()
    }

    fn number(&self, flag: &str, default: u64) -> u64 {
        self.values(flag).last().map_or(default, |value| value.parse().unwrap())
    }

    fn run(&self, files: &Files, plain_scans: bool) -> Outcome {
        let params = self.values("--set").into_iter().map(|pair| pair.split_once('=').unwrap());
        let params = params.map(|(name, value)| (name.into(), value.into())).collect();
        let options = LoadOptions { params, plain_scans, loader: Some(files), ..LoadOptions::default() };
        let story = match Story::load(Source::new("story.moi", &*self.story), &options) {
            Ok(story) => story,
            Err(error) => return Outcome { report: Some(error.to_string()), ..Outcome::default() },
        };
        let mut world = World::new(&story, self.number("--seed", 42), KEEP);
        let report = world.run(self.number("--years", 0), &mut ()).err().map(|halt| explain(&story, &halt));
        let watch = || crate::watching::compare(&story, self.number("--seed", 42), self.number("--years", 0)).err();
        let watched = (!plain_scans).then(watch).flatten();
        let about = self.values("--entity");
        let is_wanted = |record: &Record| {
            about.is_empty() || record.entities().iter().any(|entity| about.contains(&&*entity.to_string()))
        };
        let is_told = |record: &Record| !(self.arguments.contains(NO_SECRETS) && record.is_secret());
        let text: String =
            world.records().filter(is_told).filter(is_wanted).map(|record| record.to_string() + "\n").collect();
        Outcome { records: text.lines().map(String::from).collect(), ledger: ledger(&world), report, watched }
    }

    fn judge(&self, outcome: &Outcome) -> Result<(), String> {
        let marked =
            |mark| self.story.lines().zip(1..).filter_map(move |(line, at)| Some((line.split_once(mark)?.1, at)));
        let report = outcome.report.as_deref().unwrap_or("the story ran to its end");
        if outcome.report.is_some() != marked("//!").next().is_some() {
            return Err(report.into());
        }
        // The report quotes the source, whose marks must not count as its words.
        let said = report.lines().flat_map(|line| line.split("//!").next()).collect::<Vec<_>>().join("\n");
        for (words, at) in marked("//!") {
            let place = (!words.starts_with('!')).then(|| format!("story.moi:{at}:"));
            let mut wanted = words.trim_start_matches('!').split_whitespace().chain(place.as_deref());
            if let Some(word) = wanted.find(|word| !said.to_lowercase().contains(&word.to_lowercase())) {
                return Err(format!("`{word}` is not in\n{report}"));
            }
        }
        let wanted: Vec<_> = marked("//> ").map(|(text, _)| text.to_owned()).collect();
        difference(&wanted, &outcome.records).filter(|_| self.checks_records).map_or(Ok(()), Err)
    }

    fn check(&self, files: &Files) -> Result<(), String> {
        let (planned, plain) = (self.run(files, false), self.run(files, true));
        self.judge(&planned)?;
        planned.watched.clone().map_or(Ok(()), Err)?;
        self.judge(&plain).map_err(|why| format!("with plain scans, {why}"))?;
        difference(&planned.ledger, &plain.ledger).map_or(Ok(()), |why| Err(format!("plain scans differ {why}")))
    }
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    paths.sort();
    paths
}

/// Each fence `csv` or `txt` of a page, by the name that the text before it gives, as in "as `places.csv`".
fn data_files(page: &str) -> Files {
    let parts = Vec::from_iter(page.split("```"));
    let file = |pair: &[&str]| {
        let text = pair[1].strip_prefix("csv\n").or(pair[1].strip_prefix("txt\n"))?;
        Some((pair[0].rsplit_once(" as `")?.1.split('`').next()?.to_owned(), text.to_owned()))
    };
    Files(parts.windows(2).filter_map(file).collect())
}

/// Splits each file at the lines that start with `opening`, and checks the case that `read` makes of each part.
fn check_all(paths: &[PathBuf], opening: &str, read: impl Fn(&str, &str) -> Case) {
    let (mut count, mut failures) = (0, vec![]);
    for path in paths {
        let text = format!("\n{}", fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
        let data = data_files(&text);
        for part in text.split(&format!("\n{opening}")).skip(1) {
            let (head, rest) = part.split_once('\n').unwrap();
            let case = read(head, rest);
            count += 1;
            failures.extend(case.check(&data).err().map(|why| format!("{}, {}: {why}", path.display(), case.name)));
        }
    }
    assert!(count > 0, "no case was found");
    assert!(failures.is_empty(), "{} of {count} failed\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn every_case_gives_what_it_says() {
    check_all(&files("tests/cases", "cases"), "=== ", |head, story| {
        let (name, arguments) = head.split_once(' ').unwrap_or((head, ""));
        Case { name: name.into(), arguments: arguments.into(), story: story.into(), checks_records: true }
    });
}

#[test]
fn every_story_in_the_manual_gives_what_it_says() {
    let pages = [vec![project("README.md")], files("docs", "md")].concat();
    check_all(&pages, "```moi", |arguments, rest| {
        let story = rest.split("```").next().unwrap();
        let name = format!("the story that starts `{}`", story.lines().next().unwrap_or_default());
        Case { name, arguments: arguments.into(), story: story.into(), checks_records: story.contains("//>") }
    });
}
