//! A story's text, with its files and their lines.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Span};

/// The text of a story, and the name by which errors call it. Loading adds the files that the story imports, so that
/// one [`Span`] can point into any of them.
///
/// ```
/// let source = moirai::Source::decode("tale.moi", b"\xef\xbb\xbfenum Job {\r\n  Smith\r\n}").unwrap();
/// assert_eq!(source.line_column(source.text().find("Smith").unwrap() as u32), (2, 3));
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    /// Each file's name and its offset in the text, the story's own first. A line feed lies between two files.
    files: Vec<(String, usize)>,
    text: String,
    /// Found when first needed, which for a sound story is never.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// A source from text that is already decoded.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { files: vec![(name.into(), 0)], text: text.into(), line_starts: OnceLock::new() }
    }

    /// A source from a file's bytes, which are UTF-8, or UTF-8 or UTF-16 with a byte order mark. WebAssembly reads no UTF-16.
    ///
    /// # Errors
    ///
    /// For other bytes, gives what could be read of them, and an error to render against that.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Source, Box<(Source, Diagnostic)>> {
        let (text, error) = decode(bytes, 0);
        let source = Source::new(name, text);
        match error {
            Some(error) => Err(Box::new((source, error))),
            None => Ok(source),
        }
    }

    /// Adds a file, and gives its offset. One that does not decode is added too, for its error to point into.
    pub(crate) fn append(&mut self, name: String, bytes: &[u8]) -> Result<usize, Box<Diagnostic>> {
        let (text, error) = decode(bytes, self.text.len() + 1);
        let start = self.append_text(name, &text);
        error.map_or(Ok(start), |error| Err(error.into()))
    }

    /// The same for text that is decoded already.
    pub(crate) fn append_text(&mut self, name: String, text: &str) -> usize {
        let start = self.text.len() + 1;
        self.text.extend(["\n", text]);
        self.files.push((name, start));
        self.line_starts.take();
        start
    }

    /// Keeps only the story's own file.
    pub(crate) fn drop_imports(&mut self) {
        if let Some(&(_, start)) = self.files.get(1) {
            self.text.truncate(start - 1);
            self.files.truncate(1);
            self.line_starts.take();
        }
    }

    /// The name of the story's own file, usually a path.
    pub fn name(&self) -> &str {
        &self.files[0].0
    }

    /// The names of all the files: the story's own, then those that it imports.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| &**name)
    }

    /// The name of the file that holds a byte offset.
    pub fn file_name(&self, offset: u32) -> &str {
        &self.file(offset).0
    }

    /// Each file's name, and where its text lies.
    pub fn files(&self) -> impl Iterator<Item = (&str, Span)> {
        self.files.iter().map(|(name, start)| (&**name, self.file_span(*start as u32)))
    }

    /// The whole of the file that holds a byte offset.
    pub fn file_span(&self, offset: u32) -> Span {
        let next = self.files.partition_point(|&(_, start)| start <= offset as usize);
        let end = self.files.get(next).map_or(self.text.len(), |&(_, start)| start - 1);
        Span { start: self.files[next - 1].1 as u32, end: end as u32 }
    }

    fn file(&self, offset: u32) -> &(String, usize) {
        &self.files[self.files.partition_point(|&(_, start)| start <= offset as usize) - 1]
    }

    /// The text of all the files, without byte order marks. Spans are offsets into it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column of a byte offset within its file, both from 1. Columns count characters, and lines end
    /// in LF, CRLF or CR. An offset inside a character means that character, and one past the text means its end.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let at = self.boundary(offset);
        let (line, first) = (self.line_index(at), self.line_index(self.file(offset).1));
        (line - first + 1, self.text[self.line_starts()[line]..at].chars().count() + 1)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The start of the character at this offset.
    pub(crate) fn boundary(&self, offset: u32) -> usize {
        (0..=self.text.len().min(offset as usize)).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
    }

    /// The bytes of the line that holds an offset, without its line end.
    pub(crate) fn line_around(&self, offset: u32) -> Range<usize> {
        let line = self.line_index(self.boundary(offset));
        let start = self.line_starts()[line];
        let end = self.line_starts().get(line + 1).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| crate::lines::line_starts(&self.text))
    }
}

/// What can be read of a file's bytes, and the error if that is not all. The text will lie at the offset `start`.
fn decode(bytes: &[u8], start: usize) -> (Cow<'_, str>, Option<Diagnostic>) {
    let (text, malformed) = to_text(bytes);
    let error = nul_error(&text, start).or_else(|| {
        let (at, encoding) = malformed?;
        let message = format!("this line holds bytes that are not {encoding}");
        let error = Diagnostic::error("encoding", character_at(start + at, char::REPLACEMENT_CHARACTER), message);
        Some(error.help("save the file as UTF-8"))
    });
    (text, error)
}

/// The text, and where in it the first fault is, with the name of the encoding.
#[cfg(not(target_family = "wasm"))]
fn to_text(bytes: &[u8]) -> (Cow<'_, str>, Option<(usize, &'static str)>) {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    // A search for U+FFFD could find one that the author wrote.
    let first_fault = || {
        let mut decoder = encoding.new_decoder_with_bom_removal();
        let mut sound = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string_without_replacement(bytes, &mut sound, true);
        (sound.len(), encoding.name())
    };
    (text, malformed.then(first_fault))
}

/// UTF-8 alone, since encoding_rs brings the tables of all its encodings, which would be a sixth of the download.
#[cfg(target_family = "wasm")]
fn to_text(bytes: &[u8]) -> (Cow<'_, str>, Option<(usize, &'static str)>) {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    (String::from_utf8_lossy(bytes), str::from_utf8(bytes).err().map(|fault| (fault.valid_up_to(), "UTF-8")))
}

fn character_at(offset: usize, character: char) -> Span {
    let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
    Span { start: narrow(offset), end: narrow(offset + character.len_utf8()) }
}

/// The error for text with a NUL in it, as UTF-16 has when it is read as UTF-8. The text lies at `start`.
pub(crate) fn nul_error(text: &str, start: usize) -> Option<Diagnostic> {
    let span = character_at(start + text.find('\0')?, '\0');
    let unread = if cfg!(target_family = "wasm") { "UTF-16" } else { "UTF-16 without a byte order mark" };
    let message = format!("this file holds NUL characters, so it is probably {unread}, or not text");
    Some(Diagnostic::error("encoding", span, message).help("save the file as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "é\r\n𝔸b\rc\n";

    fn refusal(bytes: &[u8]) -> ((usize, usize), String) {
        let (source, error) = *Source::decode("s", bytes).unwrap_err();
        (source.line_column(error.span.start), error.message)
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [TEXT.into(), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into()] {
            assert_eq!(Source::decode("s", &bytes).unwrap().text(), TEXT);
        }
    }

    #[test]
    fn bad_bytes_are_placed_even_after_a_written_replacement_character() {
        let bytes = ["\u{feff}\u{fffd}\ncaf".as_bytes(), b"\xe9\n"].concat();
        assert_eq!(refusal(&bytes), ((2, 4), "this line holds bytes that are not UTF-8".into()));
        let bytes = [utf16("\u{feff}a\nb", u16::to_le_bytes), vec![0x00, 0xd8]].concat();
        assert_eq!(refusal(&bytes), ((2, 2), "this line holds bytes that are not UTF-16LE".into()));
    }

    #[test]
    fn utf16_without_a_mark_is_named() {
        assert!(refusal(&utf16(TEXT, u16::to_le_bytes)).1.contains("UTF-16 without a byte order mark"));
    }

    #[test]
    fn places_count_characters_and_every_line_end() {
        let source = Source::new("s", TEXT);
        let places = [0, 1, 2, 4, 8, 10, 12, 99].map(|offset| source.line_column(offset));
        assert_eq!(places, [(1, 1), (1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (4, 1), (4, 1)]);
    }
}
