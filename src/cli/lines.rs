//! A story's text on standard output: one line for each result, whatever it holds, and nothing that steers a terminal.

use moirai::internal::suspects;
pub(super) use moirai::one_line;

use super::console;
use super::failure::Outcome;

/// How much is gathered for each write: what a pipe holds.
pub(super) const BUFFER_BYTES: usize = 64 << 10;

/// Gathers lines, and checks them a buffer at a time, which costs much less than a line at a time.
pub(super) struct Lines {
    buffer: Vec<u8>,
    /// Where each line's own line feed is.
    ends: Vec<usize>,
}

impl Lines {
    pub(super) fn new() -> Lines {
        Lines { buffer: Vec::with_capacity(BUFFER_BYTES), ends: Vec::new() }
    }

    /// Adds the line that `write` appends to the buffer.
    #[inline]
    pub(super) fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Outcome {
        write(&mut self.buffer);
        self.ends.push(self.buffer.len());
        self.buffer.push(b'\n');
        // The margin lets the next line fit, unless it is a very long one.
        if self.buffer.len() > BUFFER_BYTES - 1024 { self.flush() } else { Ok(()) }
    }

    /// Standard output passes whole lines straight on, without copying them.
    pub(super) fn flush(&mut self) -> Outcome {
        let clean = suspects(&self.buffer) == self.ends.len();
        let outcome = if clean { console::print(&self.buffer) } else { console::print(self.cleaned()) };
        self.buffer.clear();
        self.ends.clear();
        outcome
    }

    fn cleaned(&self) -> Vec<u8> {
        let mut cleaned = Vec::with_capacity(self.buffer.len());
        let mut start = 0;
        for &end in &self.ends {
            match &self.buffer[start..end] {
                line if suspects(line) == 0 => cleaned.extend(line),
                line => cleaned.extend(one_line(&String::from_utf8_lossy(line)).as_bytes()),
            }
            cleaned.push(b'\n');
            start = end + 1;
        }
        cleaned
    }
}
