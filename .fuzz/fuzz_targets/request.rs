//! Any text, as a query, a call, a param or a name to watch, is answered or refused, and the world goes on.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

use std::sync::LazyLock;

use moirai::{Limits, LoadOptions, Source, Story, World, WorldOptions};

static STORY: LazyLock<Story> = LazyLock::new(|| {
    let mut limits = Limits::default();
    (limits.steps, limits.text_bytes, limits.memory_bytes) = (10_000, 4096, 64 << 20);
    let source = Source::new("world.moi", include_str!("../world.moi"));
    Story::load(source, &LoadOptions { limits, ..LoadOptions::default() }).expect("it is sound")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut world = World::new(&STORY, 1, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(3, &mut ()).expect("it is sound");
    let refusals = [world.query(text).err(), world.call(text, &mut ()).err(), world.watch(&[text]).err()];
    refusals.iter().flatten().for_each(|refusal| assert!(!refusal.to_string().is_empty()));
    world.run(1, &mut ()).expect("a request leaves it whole");

    let params = vec![("a".into(), text.into())];
    let options = LoadOptions { params, calls: vec![text.into()], ..LoadOptions::default() };
    drop(Story::load(Source::new("fuzz.moi", "param a = 5% event birth($n: number) {}"), &options));
});
