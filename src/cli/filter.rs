//! Which records to give.

use std::fmt::Write;

use clap::Args;
use moirai::{Record, RecordSearch, World};

use super::console;

#[derive(Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct FilterArgs {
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
    pub(super) entity: Vec<String>,
    /// Only records of this year or later
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    from: Option<i64>,
    /// Only records of this year or earlier
    #[arg(long, value_name = "YEAR", allow_negative_numbers = true)]
    pub(super) to: Option<i64>,
}

impl FilterArgs {
    /// All but the entities.
    pub(super) fn search(&self) -> RecordSearch {
        let (tags, exclude_tags) = (self.tag.clone(), self.exclude_tag.clone());
        let FilterArgs { min_weight, from, to, .. } = *self;
        RecordSearch { tags, exclude_tags, min_weight, from, to, ..RecordSearch::default() }
    }

    /// Tells of a tag or a span of years that no record of this world could have.
    pub(super) fn warn_of_slips(&self, world: &World) {
        let known = world.story().tags();
        for tag in self.tag.iter().chain(&self.exclude_tag).filter(|tag| !known.contains(tag.as_str())) {
            let all = Vec::from_iter(known.iter().copied()).join("`, `");
            let others = if known.is_empty() { "it has none".into() } else { format!("it has `{all}`") };
            console::warning(&format!("the story has no tag `{tag}`; {others}"));
        }
        let (first, last) = (world.first_year(), world.year());
        match (self.from, self.to) {
            (Some(from), Some(to)) if from > to => console::warning("--from is later than --to"),
            (Some(from), _) if from > last => console::warning(&format!("the history ends in {last}, before --from")),
            (_, Some(to)) if to < first => console::warning(&format!("the history begins in {first}, after --to")),
            _ => {}
        }
    }
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|weight: &f64| weight.is_finite()).ok_or("write a number, such as 2 or 0.5")
}

#[derive(Default)]
pub(super) struct Filter<'a> {
    search: RecordSearch,
    /// The entities asked for, as `Person:12`. They need not exist yet.
    ids: &'a [String],
    scratch: String,
}

impl<'a> Filter<'a> {
    pub(super) fn new(args: &FilterArgs, ids: &'a [String]) -> Self {
        Filter { search: args.search(), ids, scratch: String::new() }
    }

    /// Whether every record would pass.
    pub(super) fn is_empty(&self) -> bool {
        self.ids.is_empty() && self.search == RecordSearch::default()
    }

    pub(super) fn passes(&mut self, record: &Record<'_>) -> bool {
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
