//! Sessions of the explorer's API.

use std::cell::RefCell;

use moirai::api::{Session, SessionOptions};

use moirai_wasm::Handles;
use moirai_wasm::{default_limits, give, take};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

thread_local! {
    static SESSIONS: RefCell<Handles<Session>> = RefCell::default();
}

/// Makes a session.
#[unsafe(no_mangle)]
extern "C" fn new_session() -> u32 {
    let mut options = SessionOptions::new(|| (milliseconds() * 1e6) as u64);
    options.limits = default_limits();
    SESSIONS.with_borrow_mut(|sessions| sessions.add(Session::new(options)))
}

/// Answers the request to a session that is in the buffer, and gives the answer's length.
#[unsafe(no_mangle)]
extern "C" fn explore(session: u32) -> usize {
    give(SESSIONS.with_borrow_mut(|sessions| sessions.get(session).handle(&take())))
}

/// Drops a session and its worlds.
#[unsafe(no_mangle)]
extern "C" fn free_session(session: u32) {
    SESSIONS.with_borrow_mut(|sessions| sessions.remove(session));
}
