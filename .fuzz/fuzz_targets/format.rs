//! What the printer gives prints as itself, and loads if the story did.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use moirai::{LoadOptions, Source, Story};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("fuzz.moi", text);
    let Ok(printed) = moirai::format(&source) else { return };
    let again = Source::new("fuzz.moi", &*printed);
    assert_eq!(moirai::format(&again).as_ref(), Ok(&printed));
    let loads = |source| Story::load(source, &LoadOptions::default()).is_ok();
    assert_eq!(loads(source), loads(again));
});
