//! The one way out of the library: every error and every panic becomes a status and a report.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use moirai::{Diagnostic, LoadError, SaveError, Source};

use crate::data::{Arena, MoiraiReport};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoiraiStatus {
    Ok,
    /// An argument is NULL, is not UTF-8, or names what does not exist. Nothing has changed.
    BadArgument,
    /// A story, a save, a query, a call or a draw is wrong. A world can still run.
    Refused,
    /// A fault of the story has stopped the world for good. It can still be read.
    Fault,
    /// The world was cancelled. It can still be read, but has stopped for good unless that was in a slice.
    Cancelled,
    /// A bug in Moirai. The world that it happened in can only be freed.
    Panic,
}

pub(crate) struct Failure {
    pub status: MoiraiStatus,
    pub error: Box<LoadError>,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(status: MoiraiStatus, source: Source, diagnostic: Diagnostic) -> Failure {
        Failure { status, error: Box::new(LoadError { source, diagnostics: vec![diagnostic] }) }
    }

    pub(crate) fn plain(status: MoiraiStatus, code: &'static str, message: impl Into<String>) -> Failure {
        Failure::new(status, Source::new("", ""), Diagnostic::error(code, moirai::Span::NOWHERE, message))
    }

    pub(crate) fn argument(message: String) -> Failure {
        Failure::plain(MoiraiStatus::BadArgument, "bad-argument", message)
    }
}

impl From<Box<LoadError>> for Failure {
    fn from(error: Box<LoadError>) -> Failure {
        Failure { status: MoiraiStatus::Refused, error }
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Failure {
        Failure::new(MoiraiStatus::Refused, Source::new("", ""), *error.0)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<Option<(MoiraiReport, Arena)>> = const { RefCell::new(None) };
}

#[inline]
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> MoiraiStatus {
    let attempt = || work().map_or_else(leave, |()| MoiraiStatus::Ok);
    // A panic poisons the world's lock, so no one sees what it left half done.
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("Moirai has met a bug of its own: {}", message.unwrap_or("it left no message"));
        leave(Failure::plain(MoiraiStatus::Panic, "panic", message))
    })
}

#[cold]
fn leave(failure: Failure) -> MoiraiStatus {
    let mut arena = Arena::default();
    let report = arena.report(&failure.error.source, &failure.error.diagnostics);
    // While a thread is ending there is nowhere to leave it.
    let _ = LAST_ERROR.try_with(|last| last.replace(Some((report, arena))));
    failure.status
}

/// Why this thread's last failed call failed, with at least one diagnostic, or NULL if none has. It lasts until the
/// next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn moirai_last_error() -> *const MoiraiReport {
    let report = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|(report, _)| std::ptr::from_ref(report)));
    report.ok().flatten().unwrap_or(std::ptr::null())
}

#[cfg(test)]
pub(crate) fn last_message() -> String {
    // SAFETY: a call has failed on this thread, and the text ends in a NUL.
    unsafe { std::ffi::CStr::from_ptr((*moirai_last_error()).text.bytes) }.to_str().unwrap().into()
}
