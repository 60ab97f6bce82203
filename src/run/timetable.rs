//! When each event with a frequency runs next. Only runs cost anything: a year without one draws nothing.

use crate::compile::Loaded;
use crate::program::{Frequency, RuleId, RuleKind};
use crate::words::Rng;

const TIMING: u64 = Rng::label("timing");

pub(super) struct Timing {
    pub rule: RuleId,
    /// What its firings are forked from.
    pub key: Rng,
    frequency: Frequency,
    rng: Rng,
    /// `PerXYear`: how far into its year the next run falls. `EveryXYear`: the part of the window after that run.
    fraction: f64,
    /// `PerXYear`: the gap after that run. It is drawn ahead, so that nothing waits for the logarithm.
    gap: f64,
    /// `EveryXYear`: the years before the window, and the runs in it that are not yet placed.
    window: u64,
    left: u64,
}

pub(super) struct Timetable {
    /// In written order, the number of years before each event's next run.
    due: Vec<u64>,
    /// The lowest byte of each, which a year searches many at a time.
    hints: Vec<u8>,
    pub timings: Vec<Timing>,
}

impl Timetable {
    pub(super) fn new(story: &Loaded, seed: Rng) -> Timetable {
        let timings = (0..).map(RuleId).zip(&story.program.rules).filter_map(|(rule, declared)| {
            let RuleKind::Event { frequency: Some(frequency), .. } = declared.kind else { return None };
            let key = seed.fork(story.code.labels[rule.index()]);
            let mut rng = key.fork(TIMING);
            let (fraction, gap, left) = match frequency {
                Frequency::Mean(mean) => (0.0, gap(&mut rng, mean), 0),
                Frequency::Exact { runs, .. } => (1.0, 0.0, runs),
            };
            Some(Timing { rule, key, frequency, rng, fraction, gap, window: 0, left })
        });
        let mut timings: Vec<_> = timings.collect();
        let due: Vec<_> = timings.iter_mut().map(|timing| timing.next(0)).collect();
        Timetable { hints: due.iter().map(|&due| due as u8).collect(), due, timings }
    }

    /// The first event from `from` on that runs after `years` years.
    #[inline(always)]
    pub(super) fn first_due(&self, from: usize, years: u64) -> Option<usize> {
        memchr::memchr_iter(years as u8, &self.hints[from..])
            .map(|ahead| from + ahead)
            .find(|&at| self.due[at] == years)
    }

    /// Places an event's next run, and gives it.
    #[inline(always)]
    pub(super) fn advance(&mut self, at: usize, years: u64) -> u64 {
        let due = self.timings[at].next(years);
        (self.due[at], self.hints[at]) = (due, due as u8);
        due
    }
}

/// Exponential gaps make the count in each year a Poisson draw, whatever the mean.
#[inline(always)]
fn gap(rng: &mut Rng, mean: f64) -> f64 {
    -libm::log(1.0 - rng.unit()) / mean
}

impl Timing {
    /// Places the next run, given the year of the last.
    #[inline]
    fn next(&mut self, year: u64) -> u64 {
        match self.frequency {
            Frequency::Mean(0.0) | Frequency::Exact { runs: 0, .. } => u64::MAX,
            Frequency::Mean(mean) => {
                let time = self.fraction + std::mem::replace(&mut self.gap, gap(&mut self.rng, mean));
                let years = time as u64;
                self.fraction = time - years as f64;
                year.saturating_add(years)
            }
            Frequency::Exact { runs, years } => {
                if self.left == 0 {
                    (self.window, self.left, self.fraction) = (self.window.saturating_add(years), runs, 1.0);
                }
                self.left -= 1;
                let offset = match (runs, years) {
                    (_, 1) => 0,
                    (1, _) => self.rng.below(years),
                    // The earliest of the remaining runs, each of which is uniform over what is left of the window.
                    _ => {
                        self.fraction *= libm::pow(1.0 - self.rng.unit(), 1.0 / (self.left + 1) as f64);
                        (((1.0 - self.fraction) * years as f64) as u64).min(years - 1)
                    }
                };
                self.window.saturating_add(offset)
            }
        }
    }
}
