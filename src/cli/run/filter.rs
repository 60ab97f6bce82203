//! Which records to give.

use std::fmt::Write;

use clap::Args;
use moirai::Record;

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
    args: &'a FilterArgs,
    /// The entities asked for, as `Person:12`. They need not exist yet.
    ids: &'a [String],
    scratch: String,
}

impl<'a> Filter<'a> {
    /// There is none if every record would pass.
    pub(crate) fn new(args: &'a FilterArgs, ids: &'a [String]) -> Option<Self> {
        (*args != FilterArgs::default()).then_some(Filter { args, ids, scratch: String::new() })
    }

    pub(crate) fn passes(&mut self, record: &Record<'_>) -> bool {
        let args = self.args;
        let has_any = |tags: &[String]| record.tags().any(|tag| tags.iter().any(|wanted| wanted == tag));
        args.from.is_none_or(|from| record.year() >= from)
            && args.to.is_none_or(|to| record.year() <= to)
            && args.min_weight.is_none_or(|least| record.weight() >= least)
            && (args.tag.is_empty() || has_any(&args.tag))
            && !has_any(&args.exclude_tag)
            && (self.ids.is_empty() || self.names_an_entity(record))
    }

    fn names_an_entity(&mut self, record: &Record<'_>) -> bool {
        record.entities().iter().any(|entity| {
            self.scratch.clear();
            let _ = write!(self.scratch, "{entity}");
            self.ids.contains(&self.scratch)
        })
    }
}
