//! Holds back the signals that end a process while a draft is on disk, so that none is left and nothing is half moved.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

use super::console;

#[cfg(unix)]
const SIGNALS: [c_int; 9] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGVTALRM, SIGUSR1, SIGUSR2];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

struct Gate {
    /// 0 until a signal comes.
    signal: Arc<AtomicUsize>,
    /// Whether a signal takes effect at once.
    is_open: Arc<AtomicBool>,
    holds: Mutex<usize>,
}

static GATE: LazyLock<Gate> = LazyLock::new(|| {
    let gate = Gate { signal: Arc::default(), is_open: Arc::new(true.into()), holds: Mutex::new(0) };
    for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
        _ = flag::register_usize(signal, gate.signal.clone(), signal as usize);
        _ = flag::register_conditional_default(signal, gate.is_open.clone());
    }
    gate
});

/// As SIGHUP is under `nohup`.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Makes passing a limit on file size a failed write, as a full disk is.
pub(super) fn outlive_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// While there is one, a signal only makes [`check`] fail. It takes effect when the last is dropped.
pub(super) struct Hold(());

impl Hold {
    pub(super) fn new() -> Hold {
        let mut holds = GATE.holds.lock().unwrap_or_else(PoisonError::into_inner);
        *holds += 1;
        GATE.is_open.store(false, SeqCst);
        Hold(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = GATE.holds.lock().unwrap_or_else(PoisonError::into_inner);
        *holds -= 1;
        GATE.is_open.store(*holds == 0, SeqCst);
        let signal = GATE.signal.load(SeqCst) as c_int;
        if *holds == 0 && signal != 0 {
            let name = low_level::signal_name(signal).unwrap_or("a signal");
            console::error(&format!("stopped by {name}; nothing is left half written"));
            _ = low_level::emulate_default_handler(signal);
        }
    }
}

pub(super) fn check() -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which writers retry.
    if GATE.signal.load(SeqCst) == 0 { Ok(()) } else { Err(io::Error::other("interrupted")) }
}

/// A writer that fails once a signal has come.
pub(super) struct Interruptible<W>(pub(super) W);

impl<W: io::Write> io::Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check()?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
