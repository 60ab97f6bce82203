//! However a query is answered, the history is that of a plain scan.
//!
//! `ORACLE_STORIES=5000 cargo test --test engine oracle` tries more stories, from the seed `ORACLE_FIRST` on.

mod grammar;
mod stories;

use crate::support::{KEEP, difference, explain, ledger, load_with, setting};
use moirai::{LoadOptions, World};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The history, and the report of the fault that ended it.
fn history(text: &str, seed: u64, options: &LoadOptions) -> (Vec<String>, Option<String>) {
    let story = load_with(text, options);
    let mut world = World::new(&story, seed, KEEP);
    let fault = world.run(stories::YEARS, &mut ()).err().map(|halt| explain(&story, &halt));
    (ledger(&world), fault)
}

/// Tells whether the scan ran to the end.
fn compare(text: &str, seed: u64) -> Result<bool, String> {
    let params = vec![("rehearsals".into(), "0".into())];
    let (mut plain, plain_fault) =
        history(text, seed, &LoadOptions { plain_scans: true, params, ..LoadOptions::default() });
    let options = LoadOptions { examine_picks: seed.is_multiple_of(5), ..LoadOptions::default() };
    let (mut planned, fault) = history(text, seed, &options);
    if plain_fault.is_some() {
        // A plan may skip the fault. If the firing at fault then does nothing, it has no entry.
        plain.pop();
        planned.truncate(plain.len());
    } else if let Some(fault) = fault {
        return Err(format!("only the plan faults:\n{fault}"));
    }
    difference(&plain, &planned).map_or(Ok(plain_fault.is_none()), Err)
}

#[test]
fn the_planner_gives_the_history_of_a_plain_scan() {
    let (first, count) = (setting("ORACLE_FIRST", 0), setting("ORACLE_STORIES", 400));
    let (next, whole, failures) = (AtomicU64::new(first), AtomicU64::new(0), Mutex::new(vec![]));
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        for seed in seeds.take_while(|&seed| seed < first + count && failures.lock().unwrap().is_empty()) {
            let text = stories::story(seed);
            match std::panic::catch_unwind(|| compare(&text, seed)).unwrap_or_else(|_| Err("a panic".into())) {
                Ok(ran_to_the_end) => _ = whole.fetch_add(ran_to_the_end.into(), Relaxed),
                Err(why) => {
                    let path = format!("{}/oracle-{seed}.moi", env!("CARGO_TARGET_TMPDIR"));
                    std::fs::write(&path, text).unwrap();
                    failures.lock().unwrap().push(format!("{path}, with seed {seed}: {why}"));
                }
            }
        }
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let (whole, failures) = (whole.into_inner(), failures.into_inner().unwrap());
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    println!("{whole} of {count} stories ran to their end");
    assert!(whole * 4 >= count * 3, "too many stories fault, and so test little");
}

#[test]
fn it_does_so_in_a_crowd() {
    assert_eq!(compare(include_str!("crowd.moi"), 1), Ok(true));
}
