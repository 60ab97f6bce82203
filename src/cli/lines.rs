//! A story's text on standard output: one line for each result, whatever it holds, and nothing that steers a terminal.

use super::console;
use super::failure::Outcome;

/// How much is gathered for each write: what a pipe holds.
pub(super) const BUFFER_BYTES: usize = 64 << 10;

/// The text with a space for each line break, and U+FFFD for every other control character but the tab.
pub(super) fn one_line(text: &str) -> String {
    let plain = |c| match c {
        '\t' => c,
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// Counts the bytes that could start a character that [`one_line`] changes. It is written so as to vectorise.
fn suspects(bytes: &[u8]) -> usize {
    let suspect = |&byte: &u8| u8::from((byte < 0x20) | (byte == 0x7f) | (byte | 0x20 == 0xe2));
    bytes.chunks(128).map(|chunk| usize::from(chunk.iter().map(suspect).fold(0, u8::wrapping_add))).sum()
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_check_misses_no_character_that_must_change() {
        for text in ('\0'..='\u{ffff}').map(String::from) {
            assert!(one_line(&text) == text || suspects(text.as_bytes()) > 0, "{text:?}");
        }
        assert_eq!(suspects(&[b'\n'; 1000]), 1000);
        assert_eq!(suspects("Åke of the 7th".as_bytes()), 0);
    }
}
