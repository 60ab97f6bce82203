//! However a query is answered, the history is that of a plain scan.
//!
//! `ORACLE_STORIES=5000 cargo test --test engine oracle` tries more stories, from the seed `ORACLE_FIRST` on.

mod predicates;
mod stories;

use crate::support::{KEEP, difference, explain, ledger, load_with, setting};
use moirai::{LoadOptions, World};

/// The history, and the report of the fault that ended it.
fn history(text: &str, seed: u64, options: &LoadOptions) -> (Vec<String>, Option<String>) {
    let story = load_with(text, options);
    let mut world = World::new(&story, seed, KEEP);
    let fault = world.run(stories::YEARS, &mut ()).err().map(|halt| explain(&story, &halt));
    (ledger(&world), fault)
}

/// Tells whether the scan ran to the end.
fn compare(text: &str, seed: u64) -> Result<bool, String> {
    let (mut plain, plain_fault) = history(text, seed, &LoadOptions { plain_scans: true, ..LoadOptions::default() });
    let options = LoadOptions { examine_picks: seed.is_multiple_of(4), ..LoadOptions::default() };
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
    let (first, count) = (setting("ORACLE_FIRST", 0), setting("ORACLE_STORIES", 12));
    let (mut whole, mut failures) = (0, vec![]);
    for seed in first..first + count {
        let text = stories::story(seed);
        match std::panic::catch_unwind(|| compare(&text, seed)).unwrap_or_else(|_| Err("a panic".into())) {
            Ok(ran_to_the_end) => whole += u64::from(ran_to_the_end),
            Err(why) => {
                let path = format!("{}/oracle-{seed}.moi", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&path, text).unwrap();
                failures.push(format!("{path}, with seed {seed}: {why}"));
            }
        }
    }
    assert!(failures.is_empty(), "{} of {count} failed\n\n{}", failures.len(), failures.join("\n\n"));
    println!("{whole} of {count} stories ran to their end");
    assert!(whole * 2 >= count, "most stories fault, and so test little");
}
