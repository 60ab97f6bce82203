//! When each event with a frequency runs next. Only runs cost anything: a year without one draws nothing.

use crate::compile::Loaded;
use crate::program::{Frequency, RuleId, RuleKind};
use crate::words::Rng;
use serde::{Deserialize, Serialize};

const TIMING: u64 = Rng::label("timing");

pub(super) struct Timing {
    pub rule: RuleId,
    /// What its firings are forked from.
    pub key: Rng,
    due: Due,
}

/// When an event runs next, and what decides the runs after that. Saves hold it, so its shape may not change.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Due {
    frequency: Frequency,
    /// The number of years before the next run. For `EveryXDay`, these and those of the window are days that count.
    years: u64,
    /// The key of an [`Rng`].
    luck: u64,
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

impl Timing {
    /// For `EveryXDay`: which of its year's days that count the next run is on, from 0.
    #[inline(always)]
    pub(super) fn nth_day(&self) -> Option<u32> {
        let Frequency::Daily { in_year, .. } = self.due.frequency else { return None };
        Some((self.due.years % in_year) as u32)
    }
}

impl Timetable {
    pub(super) fn new(story: &Loaded, seed: Rng) -> Timetable {
        Timetable::resumed(story, seed, [0; 2], &[], false)
    }

    /// For a world that is `years` old. `earlier` is by rule, and holds as it is unless the luck or the frequency is new.
    /// A new frequency begins after `whole_years`, which is one less while a year is under way.
    pub(super) fn resumed(
        story: &Loaded,
        seed: Rng,
        [years, whole_years]: [u64; 2],
        earlier: &[Option<Due>],
        has_new_luck: bool,
    ) -> Timetable {
        let timings = (0..).map(RuleId).zip(&story.program.rules).filter_map(|(rule, declared)| {
            let RuleKind::Event { frequency: Some(frequency), .. } = declared.kind else { return None };
            let key = seed.fork(story.code.labels[rule.index()]);
            let earlier = earlier.get(rule.index()).copied().flatten().filter(|it| it.is_for(frequency));
            let years = if earlier.is_some() { years } else { whole_years };
            let rng = if years == 0 { key.fork(TIMING) } else { key.fork(TIMING).fork(years) };
            let due = earlier.filter(|_| !has_new_luck).unwrap_or_else(|| Due::new(frequency, rng, years, earlier));
            Some(Timing { rule, key, due })
        });
        let timings: Vec<_> = timings.collect();
        let due: Vec<_> = timings.iter().map(|timing| timing.due.year()).collect();
        Timetable { hints: due.iter().map(|&due| due as u8).collect(), due, timings }
    }

    /// By rule.
    pub(super) fn due(&self, rules: usize) -> Vec<Option<Due>> {
        let mut all = vec![None; rules];
        self.timings.iter().for_each(|timing| all[timing.rule.index()] = Some(timing.due));
        all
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
        let due = self.timings[at].due.advance(years);
        (self.due[at], self.hints[at]) = (due, due as u8);
        due
    }
}

/// Exponential gaps make the count in each year a Poisson draw, whatever the mean.
#[inline(always)]
fn gap(rng: &mut Rng, mean: f64) -> f64 {
    -libm::log(1.0 - rng.unit()) / mean
}

impl Due {
    pub(super) fn is_for(&self, frequency: Frequency) -> bool {
        self.frequency == frequency
    }

    /// The number of years before the next run.
    #[inline(always)]
    fn year(&self) -> u64 {
        if let Frequency::Daily { in_year, .. } = self.frequency { self.years / in_year } else { self.years }
    }

    /// The first run from `now` on. A window that is under way keeps the count of runs that `earlier` left in it, or
    /// else gets its share of them.
    fn new(frequency: Frequency, mut rng: Rng, now: u64, earlier: Option<Due>) -> Due {
        let now = if let Frequency::Daily { in_year, .. } = frequency { now.saturating_mul(in_year) } else { now };
        let (fraction, gap, window, left) = match frequency {
            Frequency::Mean(mean) => (0.0, gap(&mut rng, mean), 0, 0),
            Frequency::Exact { runs, years } | Frequency::Daily { runs, days: years, .. } => {
                let (window, rest) = (now - now % years, (years - now % years) as f64 / years as f64);
                let left = match earlier {
                    _ if window == now => runs,
                    Some(earlier) if earlier.window == window => earlier.left.saturating_add(1).min(runs),
                    Some(_) => 0,
                    None => ((runs as f64 * rest + rng.unit()) as u64).min(runs),
                };
                (rest, 0.0, window, left)
            }
        };
        let mut due = Due { frequency, years: 0, luck: rng.key(), fraction, gap, window, left };
        due.advance(now);
        due
    }

    /// Places the next run, given the year of the last.
    #[inline]
    fn advance(&mut self, year: u64) -> u64 {
        let mut rng = Rng::from_key(self.luck);
        (self.years, self.luck) = (self.next(year, &mut rng).max(year), rng.key());
        self.year()
    }

    #[inline(always)]
    fn next(&mut self, year: u64, rng: &mut Rng) -> u64 {
        match self.frequency {
            Frequency::Mean(0.0) | Frequency::Exact { runs: 0, .. } | Frequency::Daily { runs: 0, .. } => u64::MAX,
            Frequency::Mean(mean) => {
                let time = self.fraction + std::mem::replace(&mut self.gap, gap(rng, mean));
                let years = time as u64;
                self.fraction = time - years as f64;
                year.saturating_add(years)
            }
            Frequency::Exact { runs, years } | Frequency::Daily { runs, days: years, .. } => {
                if self.left == 0 {
                    (self.window, self.left, self.fraction) = (self.window.saturating_add(years), runs, 1.0);
                }
                self.left -= 1;
                let offset = match (runs, years) {
                    (_, 1) => 0,
                    (1, _) if self.fraction == 1.0 => rng.below(years),
                    // The earliest of the remaining runs, each of which is uniform over what is left of the window.
                    _ => {
                        self.fraction *= libm::pow(1.0 - rng.unit(), 1.0 / (self.left + 1) as f64);
                        (((1.0 - self.fraction) * years as f64) as u64).min(years - 1)
                    }
                };
                self.window.saturating_add(offset)
            }
        }
    }
}
