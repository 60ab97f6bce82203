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

/// So a pause may fall within any kind of query, and a host may ask its own there.
#[test]
fn slices_give_the_history_of_one_run() {
    let (first, count) = (setting("ORACLE_FIRST", 0), setting("ORACLE_STORIES", 400) / 10);
    for seed in first..first + count {
        let options = LoadOptions { examine_picks: seed.is_multiple_of(5), ..LoadOptions::default() };
        let (story, (whole, fault)) =
            (load_with(&stories::story(seed), &options), history(&stories::story(seed), seed, &options));
        let (mut world, query) =
            (World::new(&story, seed, KEEP), story.query("count Person $p: (id % 3 = 1)").unwrap());
        world.queue_years(stories::YEARS);
        let mut slices = (0..).map(|at: u64| {
            _ = at.is_multiple_of(16).then(|| world.ask(&query, &mut ()).unwrap());
            world.run_slice(at * (seed + 1) % 61, &mut ())
        });
        let sliced_fault = slices.find(|it| *it != Ok(false)).unwrap().err().map(|halt| explain(&story, &halt));
        assert_eq!((difference(&whole, &ledger(&world)), sliced_fault), (None, fault), "seed {seed}");
    }
}

/// A cascade that asks every question and makes many changes is undone, by a fate or for a fault.
#[test]
fn what_is_undone_leaves_no_trace() {
    let (first, count, mut compared) = (setting("ORACLE_FIRST", 0), setting("ORACLE_STORIES", 400) / 8, 0);
    for seed in first..first + count {
        let text = stories::story(seed) + "\nsingleton Doom { prop come: bool }\nfate spared { not #Doom.come }\n";
        let (whole, None) = history(&text, seed, &LoadOptions::default()) else { continue };
        let events = text.split("EveryXYear, 1)\nevent ").skip(1).filter_map(|rest| Some(rest.split_once(' ')?.0));
        let calls: String =
            events.map(|event| format!("repeat(2) {{ stir()\narrive(any_person()) }}\n{event}()\n")).collect();
        let (years, end) = if seed % 3 == 0 { (13, "set #Doom.come = true") } else { (3, "assert(false)") };
        let havoc = format!("{text}@frequency(1, EveryXYear, {years})\nevent havoc {{\n{calls}{end}\n}}");
        let mut world = World::new(&load_with(&havoc, &LoadOptions::default()), seed, KEEP);
        world.survive_faults(true);
        world.run(stories::YEARS, &mut ()).unwrap();
        assert!(world.report().rules.iter().any(|rule| rule.name == "havoc" && rule.firings > 0));
        assert_eq!(difference(&whole, &ledger(&world)), None, "with seed {seed}");
        compared += 1;
    }
    assert!(compared * 2 >= count, "too many stories fault, and so test little");
}

/// Which cascades a fate watches, and when it is tested again, are judged from what it reads.
#[test]
fn a_fate_that_is_tested_only_at_need_gives_the_history_of_one_that_always_is() {
    let (first, count, mut undone) = (setting("ORACLE_FIRST", 0), setting("ORACLE_STORIES", 400) / 8, 0);
    for seed in first..first + count {
        let (text, fate) = (stories::story(seed), stories::fate(seed));
        // Nothing counts the changes to a table.
        let [sparing, always] = [fate.to_owned(), format!("{fate}, exhausted(Omen) or true")].map(|fate| {
            let story = load_with(&format!("{text}\nfate kept {{ {fate} }}"), &LoadOptions::default());
            let mut world = World::new(&story, seed, KEEP);
            let ended = world.run(stories::YEARS, &mut ()).is_ok();
            undone += world.report().fates[0].undid.len();
            (ledger(&world), ended)
        });
        assert_eq!((difference(&sparing.0, &always.0), sparing.1), (None, always.1), "with seed {seed}");
    }
    assert!(undone as u64 >= count / 2, "the fates undo too little");
}

#[test]
fn it_does_so_in_a_crowd() {
    assert_eq!(compare(include_str!("crowd.moi"), 1), Ok(true));
}

#[test]
fn watching_changes_no_history() {
    let first = setting("ORACLE_FIRST", 0);
    for seed in first..first + setting("ORACLE_STORIES", 400) / 16 {
        let story = load_with(&stories::story(seed), &LoadOptions::default());
        assert_eq!(crate::watching::compare(&story, seed, stories::YEARS), Ok(()), "with seed {seed}");
    }
}
