//! How often each of a story's tales occurs, over all the worlds of a sweep.

use moirai::{Source, TaleReport};

use crate::cli::reports::{never_ended, table};

/// For each shape: its totals, in how many worlds one ended, and the most in one world with that seed.
#[derive(Default)]
pub(super) struct Tales(Vec<(TaleReport, u64, (u64, u64))>);

impl Tales {
    pub(super) fn add(&mut self, reports: Vec<TaleReport>, seed: u64) {
        for (at, report) in reports.into_iter().enumerate() {
            let ended = report.ended();
            let Some((total, worlds, most)) = self.0.get_mut(at) else {
                self.0.push((report, (ended > 0).into(), (ended, seed)));
                continue;
            };
            total.add(&report);
            (*worlds, *most) = (*worlds + u64::from(ended > 0), if ended > most.0 { (ended, seed) } else { *most });
        }
    }

    pub(super) fn describe(&self, all_worlds: u64, source: &Source) -> String {
        let rows = self.0.iter().map(|(total, worlds, (most, seed))| {
            let most = if *most == 0 { "-".into() } else { format!("{most} (seed {seed})") };
            let [opened, ended] = [total.steps[0].taken, total.ended()].map(|count| count.to_string());
            [total.name.clone(), opened, ended, format!("{worlds} of {all_worlds}"), most]
        });
        let table = table(["tale", "opened", "ended", "ended in worlds", "most"], rows);
        let totals = Vec::from_iter(self.0.iter().map(|(total, ..)| total.clone()));
        if self.0.is_empty() { String::new() } else { format!("\n{table}{}", never_ended(&totals, source)) }
    }
}
