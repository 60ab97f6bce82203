//! A story that loads runs to an end or to a fault, and the planner gives what plain scans give.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use libfuzzer_sys::Corpus;
use moirai::{Halt, Limits, LoadOptions, Source, Story, World, WorldOptions};

/// The history, and whether it came to its end.
fn history(text: &str, plain_scans: bool) -> Option<(Vec<String>, bool)> {
    let mut limits = Limits::default();
    (limits.steps, limits.text_bytes, limits.memory_bytes) = (10_000, 4096, 64 << 20);
    let options = LoadOptions { limits, plain_scans, examine_picks: !plain_scans, ..LoadOptions::default() };
    let story = Story::load(Source::new("fuzz.moi", text), &options).ok()?;
    let mut world = World::new(&story, 1, WorldOptions { keep_history: true, ..WorldOptions::default() });
    let ended = world.run(5, &mut ());
    if let Err(Halt::Fault(fault)) = &ended {
        assert!(fault.render(story.source(), false).contains(fault.code));
    }
    world.report();
    let records = world.records().map(|record| format!("{record} {:?} {:?}", record.links(), record.entities()));
    Some((records.collect(), ended.is_ok()))
}

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let Some(planned) = history(text, false) else { return Corpus::Reject };
    match history(text, true) {
        Some(plain @ (_, true)) => assert_eq!(planned, plain),
        // A plan may skip a fault, and then goes further.
        Some((plain, false)) => assert!(planned.0.starts_with(&plain)),
        None => {}
    }
    Corpus::Keep
});
