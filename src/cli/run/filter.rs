//! Which records to give.

use std::fmt::Write;

use clap::Args;
use moirai::{Record, RecordSearch};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Filters")]
pub(crate) struct FilterArgs {
    /// Only records with this tag (repeat for any of several)
    #[arg(long)]
    tag: Vec<String>,
    /// No records with this tag (repeatable)
    #[arg(long, value_name = "TAG")]
    exclude_tag: Vec<String>,
    /// Only records of at least this weight
    #[arg(long, value_name = "WEIGHT", value_parser = weight, allow_negative_numbers = true)]
    min_weight: Option<f64>,
    /// Only records about this entity: Person:12, or a name (repeat for any of several)
    #[arg(long)]
    pub(crate) entity: Vec<String>,
    /// Only records of this year or later
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    from: Option<i64>,
    /// Only records of this year or earlier
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    to: Option<i64>,
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|weight: &f64| weight.is_finite()).ok_or("write a number, such as 2 or 0.5")
}

pub(crate) struct Filter<'a> {
    search: RecordSearch,
    /// The entities asked for, as `Person:12`. They need not exist yet.
    ids: &'a [String],
    scratch: String,
}

impl<'a> Filter<'a> {
    /// There is none if every record would pass.
    pub(crate) fn new(args: &'a FilterArgs, ids: &'a [String]) -> Option<Self> {
        let (tags, exclude_tags) = (args.tag.clone(), args.exclude_tag.clone());
        let FilterArgs { min_weight, from, to, .. } = *args;
        let search = RecordSearch { tags, exclude_tags, min_weight, from, to, ..RecordSearch::default() };
        (*args != FilterArgs::default()).then_some(Filter { search, ids, scratch: String::new() })
    }

    pub(crate) fn passes(&mut self, record: &Record<'_>) -> bool {
        self.search.admits(record) && (self.ids.is_empty() || self.names_an_entity(record))
    }

    fn names_an_entity(&mut self, record: &Record<'_>) -> bool {
        record.entities().iter().any(|entity| {
            self.scratch.clear();
            let _ = write!(self.scratch, "{entity}");
            self.ids.contains(&self.scratch)
        })
    }
}
