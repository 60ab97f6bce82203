//! The options that report on a run once it is over.

use std::time::Instant;

use clap::Args;
use moirai::{Story, World};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::{console, reports};

#[derive(Args)]
pub(in crate::cli) struct ReportArgs {
    /// Keep the whole history in memory, and report its counts, size and time
    #[arg(long)]
    stats: bool,
    /// Report what each rule costs in time and memory
    #[arg(long)]
    profile: bool,
    /// Report the rules that never ran or never completed, and why
    #[arg(long)]
    pub coverage: bool,
}

impl ReportArgs {
    pub(super) fn needs_history(&self, story: &Story) -> bool {
        self.stats || self.coverage && story.defines_tales()
    }

    pub(in crate::cli) fn clock(&self) -> Option<fn() -> u64> {
        self.profile.then_some(reports::clock)
    }

    /// It fails if the story's tales do, once it has told the rest.
    pub(in crate::cli) fn tell(&self, world: &World, start: Instant) -> Outcome {
        let (story, time) = (world.story(), start.elapsed());
        let tales = if self.coverage { world.tale_reports() } else { Ok(vec![]) };
        let reports = [
            self.stats.then(|| reports::stats(world, time)),
            self.profile.then(|| reports::profile(&world.report(), story.source())),
            self.coverage
                .then(|| reports::coverage(&world.report(), tales.as_deref().unwrap_or_default(), story.source())),
        ];
        console::tell(&reports.into_iter().flatten().collect::<Vec<_>>().join("\n"));
        tales.map(drop).map_err(|halt| Failure::halt(story, halt))
    }
}
