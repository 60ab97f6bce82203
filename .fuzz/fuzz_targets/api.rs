//! Any text, as a request to the explorer's API about an open world, gets an answer.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use std::sync::atomic::{AtomicU64, Ordering};

use moirai::api::{Session, SessionOptions};

/// A millisecond passes at each look, so that slices and charts end.
fn clock() -> u64 {
    static NOW: AtomicU64 = AtomicU64::new(0);
    NOW.fetch_add(1_000_000, Ordering::Relaxed)
}

libfuzzer_sys::fuzz_target!(|request: &str| {
    let mut options = SessionOptions::new(clock);
    (options.limits.steps, options.limits.text_bytes, options.limits.memory_bytes) = (10_000, 4096, 64 << 20);
    let mut session = Session::new(options);
    let story = include_str!("../world.moi").replace('\n', "\\n");
    let open = format!(r#"{{"method":"open","params":{{"files":[{{"name":"a.moi","text":"{story}"}}]}}}}"#);
    for setup in [&open, r#"{"method":"run","params":{"world":1,"years":4}}"#] {
        assert!(session.handle(setup).starts_with(r#"{"ok""#));
    }
    let answer = session.handle(request);
    assert!(answer.starts_with(r#"{"ok""#) || answer.starts_with(r#"{"error""#));
});
