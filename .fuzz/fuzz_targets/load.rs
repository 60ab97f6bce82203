//! Any bytes load, or give errors that can be shown.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use moirai::{LoadOptions, Source, Story};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (source, diagnostics) = match Source::decode("fuzz.moi", bytes) {
        Err(refusal) => (refusal.0, vec![refusal.1]),
        Ok(source) => match Story::load(source, &LoadOptions::default()) {
            Ok(story) => {
                story.explain();
                (story.source().clone(), story.warnings().to_vec())
            }
            Err(error) => {
                assert!(!error.diagnostics.is_empty(), "a refusal gives its reason");
                (error.source, error.diagnostics)
            }
        },
    };
    // Rendering is slow, so only both ends are shown.
    for diagnostic in diagnostics.first().into_iter().chain(diagnostics.last()) {
        assert!(diagnostic.render(&source, false).contains(diagnostic.code));
    }
});
