//! A Tracery grammar is refused, or gives a story that loads.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use moirai::{LoadOptions, Source, Story};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(imported) = moirai::internal::import_tracery(json) else { return };
    if let Err(error) = Story::load(Source::new("fuzz.moi", &*imported.story), &LoadOptions::default()) {
        panic!("{}\n{error}", imported.story);
    }
});
