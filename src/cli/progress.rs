//! The pulse of a run, and the bar that appears when it turns out to be long.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// How often the bar moves, and how long a record may wait in the buffer.
const TICK: Duration = Duration::from_millis(50);
/// Ticks are counted, not seconds, so that a run that is only waiting on a pager does not draw over it.
const TICKS_BEFORE_BAR: u64 = 10;

pub(super) struct Progress {
    total: u64,
    unit: &'static str,
    wants_bar: bool,
    last_tick: Instant,
    ticks: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(super) fn new(total: u64, wants_bar: bool) -> Progress {
        Progress { total, unit: "years", wants_bar, last_tick: Instant::now(), ticks: 0, bar: None }
    }

    /// For work that is counted in something other than years.
    pub(super) fn counting(self, unit: &'static str) -> Progress {
        Progress { unit, ..self }
    }

    /// Whether it is time for another tick. If so, the bar has moved.
    pub(super) fn tick(&mut self, done: u64) -> bool {
        let now = Instant::now();
        if now - self.last_tick < TICK {
            return false;
        }
        self.last_tick = now;
        self.ticks += 1;
        if self.wants_bar && self.ticks >= TICKS_BEFORE_BAR {
            self.bar.get_or_insert_with(|| bar(self.total, done).with_prefix(self.unit)).set_position(done);
        }
        true
    }

    /// Takes the bar off the screen while something else is written.
    pub(super) fn suspend(&self, write: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub(super) fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn bar(total: u64, done: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} {prefix}, {eta} left");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is sound")).with_position(done);
    // The work done so far was not done in no time.
    bar.reset_eta();
    bar
}
