//! Work on many seeds at once, whose results come out in order.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use crate::cli::failure::{Failure, Outcome};

/// Quick worlds are handed out in batches that take about this long, so that waking threads costs little.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: u64 = 256;
/// How many batches for each job may be started and not yet taken. It bounds memory, and is how far the other jobs can
/// run ahead of a slow world.
const BATCHES_AHEAD: usize = 32;
/// How often `take` is called while no result comes.
const PULSE: Duration = Duration::from_millis(50);
/// More threads than this are refused, as a slip.
const MOST_JOBS: usize = 4096;

/// Gives `take` the results in the order of their seeds, a few or none at a time. If it fails, the flag tells the work
/// under way to stop.
pub(super) fn in_order<T: Send>(
    mut seeds: RangeInclusive<u64>,
    (jobs, stack_bytes): (usize, usize),
    work: &(dyn Fn(u64, &AtomicBool) -> T + Sync),
    mut take: impl FnMut(Vec<T>) -> Outcome,
) -> Outcome {
    if jobs > MOST_JOBS {
        return Err(Failure::WrongCall(format!("--jobs is at most {MOST_JOBS}")));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(stack_bytes).build();
    let pool = pool.map_err(|error| Failure::Error(format!("cannot start {jobs} jobs: {error}")))?;
    let stop = &AtomicBool::new(false);
    pool.in_place_scope_fifo(|scope| {
        let (mut started, mut size) = (VecDeque::new(), 1);
        loop {
            while started.len() < jobs * BATCHES_AHEAD && !seeds.is_empty() {
                // Batches shrink towards the end, so that the jobs finish together.
                let share = ((seeds.end() - seeds.start()) / jobs as u64).clamp(1, size);
                let batch: Vec<_> = seeds.by_ref().take(share as usize).collect();
                let (sender, receiver) = sync_channel(1);
                started.push_back(receiver);
                scope.spawn_fifo(move |_| {
                    let (start, wanted) =
                        (Instant::now(), batch.into_iter().take_while(|_| !stop.load(Ordering::Relaxed)));
                    let results: Vec<T> = wanted.map(|seed| work(seed, stop)).collect();
                    let _ = sender.send((results, start.elapsed()));
                });
            }
            let Some(next) = started.front() else { return Ok(()) };
            let results = match next.recv_timeout(PULSE) {
                Ok((results, time)) => {
                    started.pop_front();
                    let fitting = BATCH_TIME.as_nanos() * results.len() as u128 / time.as_nanos().max(1);
                    size = (fitting as u64).clamp(1, LARGEST_BATCH);
                    results
                }
                Err(RecvTimeoutError::Timeout) => vec![],
                // The job has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => break Err(Failure::Reported),
            };
            if let Err(failure) = take(results) {
                break Err(failure);
            }
        }
        .inspect_err(|_| stop.store(true, Ordering::Relaxed))
    })
}
