//! Between byte offsets and the protocol's positions, whose columns count UTF-16 code units.

use std::cell::Cell;

use lsp_types::{Position, Range};
use moirai::Span;

/// One file's text, which may lie within a story's.
pub(super) struct Lines<'a> {
    pub text: &'a str,
    /// The offset of its first byte.
    pub base: u32,
    starts: Vec<usize>,
    /// The last answer, from which the next on the same line is counted. Without it a long line would cost its square.
    last: Cell<(usize, Position)>,
}

pub(super) fn utf16_length(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.encode_utf16().count() as u32 }
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, base: u32) -> Self {
        Lines { text, base, starts: moirai::internal::line_starts(text), last: Cell::default() }
    }

    /// A line without its end.
    pub(super) fn line(&self, line: u32) -> &'a str {
        let start = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        self.text[start(line as usize)..start((line as usize).saturating_add(1))].trim_end_matches(['\n', '\r'])
    }

    /// A column past the end of its line means that end, and one inside a character means its start.
    pub(super) fn offset(&self, position: Position) -> u32 {
        let (line, mut units) = (self.line(position.line), 0);
        let column = line.char_indices().find(|(_, c)| {
            units += c.len_utf16();
            units > position.character as usize
        });
        let start = self.starts.get(position.line as usize).copied().unwrap_or(self.text.len());
        self.base + (start + column.map_or(line.len(), |(at, _)| at)) as u32
    }

    pub(super) fn span(&self, range: Range) -> Span {
        let (a, b) = (self.offset(range.start), self.offset(range.end));
        Span { start: a.min(b), end: a.max(b) }
    }

    pub(super) fn position(&self, offset: u32) -> Position {
        let at = offset.saturating_sub(self.base) as usize;
        let line = self.starts.partition_point(|&start| start <= at) - 1;
        let end = at.min(self.starts[line] + self.line(line as u32).len());
        let at = (0..=end).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let (from, known) = Some(self.last.get())
            .filter(|&(from, known)| known.line as usize == line && from <= at)
            .unwrap_or((self.starts[line], Position::new(line as u32, 0)));
        let position = Position { character: known.character + utf16_length(&self.text[from..at]), ..known };
        self.last.set((at, position));
        position
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_end() {
        let lines = Lines::new("é😀x\r\na\rb\n", 10);
        for (offset, line, column) in
            [(10, 0, 0), (12, 0, 1), (16, 0, 3), (17, 0, 4), (19, 1, 0), (21, 2, 0), (23, 3, 0)]
        {
            assert_eq!(lines.position(offset), Position::new(line, column));
            assert_eq!(lines.offset(Position::new(line, column)), offset);
        }
    }

    #[test]
    fn a_place_that_does_not_exist_is_the_nearest_that_does() {
        let lines = Lines::new("é😀x\r\na", 0);
        assert_eq!([(0, 2), (0, 99), (u32::MAX, u32::MAX)].map(|(l, c)| lines.offset(Position::new(l, c))), [2, 7, 10]);
        assert_eq!([3, 8, 99].map(|at| lines.position(at)), [(0, 1), (0, 4), (1, 1)].map(|(l, c)| Position::new(l, c)));
    }
}
