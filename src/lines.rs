//! Where a text's lines start, and a story's text as one line that steers no terminal.

/// The offset of each line. Lines end in LF, CRLF or CR.
#[doc(hidden)]
pub fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
}

/// The text with a space for each line break, and U+FFFD for every other control character but the tab.
pub fn one_line(text: &str) -> String {
    let plain = |c| match c {
        '\t' => c,
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(plain).collect()
}

/// The first `most` characters, and `…` if there are more.
pub(crate) fn shortened(mut characters: impl Iterator<Item = char>, most: usize) -> String {
    let mut shown: String = characters.by_ref().take(most).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// The start of a text, with one space between its words.
#[doc(hidden)]
pub fn excerpt(text: &str, most: usize) -> String {
    shortened(text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars), most)
}

/// Counts the bytes that could start a character that [`one_line`] changes. It is written so as to vectorise.
#[doc(hidden)]
pub fn suspects(bytes: &[u8]) -> usize {
    let suspect = |&byte: &u8| u8::from((byte < 0x20) | (byte == 0x7f) | (byte | 0x20 == 0xe2));
    bytes.chunks(128).map(|chunk| usize::from(chunk.iter().map(suspect).fold(0, u8::wrapping_add))).sum()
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
