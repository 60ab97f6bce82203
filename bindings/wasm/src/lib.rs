//! The engine for `js/engine.ts`. All that crosses the boundary is text or bytes in a buffer, so no generator of glue is needed.
//!
//! `embed` and `explore` are each a module of their own, so that neither a game nor the explorer downloads the other's code.

mod handles;

use std::cell::RefCell;

use moirai::Limits;

pub use self::handles::Handles;

thread_local! {
    /// The request on its way in, or the answer on its way out.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// The module has 4 GiB in all, and a list that grows is there twice for a moment.
pub fn default_limits() -> Limits {
    let mut limits = Limits::default();
    limits.memory_bytes = 1 << 30;
    limits
}

/// Sets the length of the buffer, and tells where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

pub fn take_bytes() -> Vec<u8> {
    BUFFER.take()
}

pub fn take() -> String {
    String::from_utf8(take_bytes()).expect("JavaScript writes UTF-8")
}

pub fn give(text: String) -> usize {
    let length = text.len();
    BUFFER.set(text.into_bytes());
    length
}
