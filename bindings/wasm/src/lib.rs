//! The engine for `js/engine.ts`. All that crosses the boundary is text in one buffer, so no generator of glue is needed.

mod embed;
mod host;
mod values;

use std::cell::RefCell;

use moirai::Limits;
use moirai::api::{Session, SessionOptions};

thread_local! {
    /// The request on its way in, or the answer on its way out.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static OBJECTS: RefCell<embed::Objects> = RefCell::default();
    static SESSIONS: RefCell<embed::Handles<Session>> = RefCell::default();
}

/// The module has 4 GiB in all, and a list that grows is there twice for a moment.
fn default_limits() -> Limits {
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

fn take() -> String {
    String::from_utf8(BUFFER.take()).expect("JavaScript writes UTF-8")
}

fn give(text: String) -> usize {
    let length = text.len();
    BUFFER.set(text.into_bytes());
    length
}

/// Answers the request of the embedding API that is in the buffer, and gives the answer's length.
#[unsafe(no_mangle)]
pub extern "C" fn embed() -> usize {
    give(OBJECTS.with_borrow_mut(|objects| objects.handle(&take())))
}

/// Makes a session of the explorer's API.
#[unsafe(no_mangle)]
pub extern "C" fn new_session() -> u32 {
    let mut options = SessionOptions::new(host::clock);
    options.limits = default_limits();
    SESSIONS.with_borrow_mut(|sessions| sessions.add(Session::new(options)))
}

/// Answers the request to a session that is in the buffer, and gives the answer's length.
#[unsafe(no_mangle)]
pub extern "C" fn explore(session: u32) -> usize {
    give(SESSIONS.with_borrow_mut(|sessions| sessions.get(session).handle(&take())))
}

/// Drops a session and its worlds.
#[unsafe(no_mangle)]
pub extern "C" fn free_session(session: u32) {
    SESSIONS.with_borrow_mut(|sessions| sessions.remove(session));
}
