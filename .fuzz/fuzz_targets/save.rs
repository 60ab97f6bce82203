//! Whatever follows the first line of a save, of either version, gives an error or a world, and never a panic.
#![no_main]
#![allow(clippy::disallowed_methods, reason = "the macro of libFuzzer writes a file")]

#[path = "../../tests/support/spoiling.rs"]
mod spoiling;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    spoiling::use_it(&spoiling::sealed(if body.starts_with(b"{") { 1 } else { 2 }, body));
});
