//! `moirai amend`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use moirai::Amendment;

use super::failure::{Failure, Outcome};
use super::options::{LimitArgs, count};
use super::target::Target;
use super::{files, load};

const EXAMPLES: &str = "\
Examples:
  moirai amend camp.moisave --rename Person:12 'Ada Stone'
  moirai amend camp.moisave --reword 120 'The king is found dead'
  moirai amend camp.moisave --replace 'a apple' 'an apple'
  moirai amend camp.moisave --reveal 87                      The players have found out

A record's id is the one that show and run --format jsonl give, with secrets.
Entities are renamed first. Then records are reworded, texts replaced, and records hidden and revealed.";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("amendments").required(true).multiple(true))]
pub(super) struct Amend {
    /// The save, which is changed in place
    save: PathBuf,
    /// It has always had this name in place of its present one (repeatable, as are all)
    #[arg(long, num_args = 2, value_names = ["ENTITY", "NAME"], group = "amendments", allow_hyphen_values = true)]
    rename: Vec<String>,
    /// Give a record another text
    #[arg(long, num_args = 2, value_names = ["RECORD", "TEXT"], group = "amendments", allow_hyphen_values = true)]
    reword: Vec<String>,
    /// Put one text in place of another, in every record so far
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], group = "amendments", allow_hyphen_values = true)]
    replace: Vec<String>,
    /// Make a record secret
    #[arg(long, value_name = "RECORD", value_parser = count, group = "amendments")]
    hide: Vec<u64>,
    /// Make a record public
    #[arg(long, value_name = "RECORD", value_parser = count, group = "amendments")]
    reveal: Vec<u64>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

fn pairs(values: &[String]) -> impl Iterator<Item = [String; 2]> {
    values.as_chunks().0.iter().cloned()
}

impl Amend {
    pub(super) fn execute(&self) -> Outcome {
        if files::is_stdin(&self.save) {
            return Err(Failure::WrongCall("amend changes a save in place; give it a path".into()));
        }
        let mut amendments: Vec<_> =
            pairs(&self.rename).map(|[entity, name]| Amendment::Rename { entity, name }).collect();
        for [record, text] in pairs(&self.reword) {
            let no_id = |_| Failure::WrongCall(format!("--reword takes a record's id first, and `{record}` is none"));
            amendments.push(Amendment::Reword { record: record.parse().map_err(no_id)?, text });
        }
        amendments.extend(pairs(&self.replace).map(|[old, new]| Amendment::Replace { old, new }));
        amendments.extend(self.hide.iter().copied().map(Amendment::Hide));
        amendments.extend(self.reveal.iter().copied().map(Amendment::Reveal));
        let limits = self.limits.get();
        let amended = load::save(&self.save, limits, "amend")?.amend(&amendments, limits)?;
        Target::story(&self.save, true).write(amended.to_bytes())
    }
}
