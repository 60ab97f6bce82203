//! Holds back Ctrl-C while an export is written, so that the draft is cleared away and the output is never half moved.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(Clone, Default)]
pub(super) struct Interrupt {
    /// 0 until a signal comes.
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// Does the work, which should stop soon after [`Interrupt::check`] fails, and only then obeys the signal.
    pub(super) fn deferred<T>(work: impl FnOnce(&Interrupt) -> io::Result<T>) -> io::Result<T> {
        let interrupt = Interrupt::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, interrupt.signal.clone(), signal as usize)?;
        }
        // With a handler, passing a limit on file size is a failed write, as a full disk is.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let outcome = work(&interrupt);
        match interrupt.signal.load(Ordering::Relaxed) {
            0 => outcome,
            signal => signal_hook::low_level::emulate_default_handler(signal as i32).and(outcome),
        }
    }

    pub(super) fn check(&self) -> io::Result<()> {
        // Not `ErrorKind::Interrupted`, which writers retry.
        if self.signal.load(Ordering::Relaxed) == 0 { Ok(()) } else { Err(io::Error::other("interrupted")) }
    }
}

/// A writer that fails once a signal has come.
pub(super) struct Interruptible<'a, W>(pub(super) W, pub(super) &'a Interrupt);

impl<W: io::Write> io::Write for Interruptible<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
