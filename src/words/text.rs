//! Text under construction, with marks that stay on their words while it is copied and rewritten.

use std::ops::Range;

/// A tagged stretch of a [`Text`], in bytes. A story's links are marks; an empty one is a participant with no link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// Means nothing to this module.
    pub(crate) tag: u64,
}

/// A moment in the writing of a [`Text`]. The default is its beginning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    /// The length of the text then.
    pub(crate) byte: u32,
    /// The number of marks then.
    pub(crate) marks: u32,
}

/// A string and its marks, which are kept in the order of insertion and may nest.
///
/// Offsets are 32 bits wide, so callers limit the length. A mark added after a [`Position`] must not start before it
/// if that position is later used to copy or rewrite the text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text {
    string: String,
    marks: Vec<Mark>,
}

impl Text {
    #[inline]
    pub(crate) fn as_str(&self) -> &str {
        &self.string
    }

    /// The length in bytes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.string.len()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.truncate(Position::default());
    }

    #[inline]
    pub(crate) fn push_str(&mut self, string: &str) {
        self.string.push_str(string);
    }

    /// Appends another text with its marks.
    #[inline]
    pub(crate) fn push_text(&mut self, other: &Text) {
        self.push_range(other, Position::default(), other.position());
    }

    /// Appends a string with the marks that it had on its own.
    pub(crate) fn push_marked(&mut self, (string, marks): (&str, &[Mark])) {
        let start = self.len();
        self.push_str(string);
        self.push_marks(marks, |at| start + at);
    }

    /// Adds the marks of another text, whose offsets `moved` turns into ones that are written here.
    pub(crate) fn push_marks(&mut self, marks: &[Mark], moved: impl Fn(usize) -> usize) {
        let moved = |at: u32| moved(at as usize) as u32;
        marks.iter().for_each(|mark| self.mark(moved(mark.start), moved(mark.end), mark.tag));
    }

    #[inline]
    pub(crate) fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Marks the bytes from `start` to `end`, which are already written.
    #[inline]
    pub(crate) fn mark(&mut self, start: u32, end: u32, tag: u64) {
        debug_assert!(start <= end && end as usize <= self.len());
        self.marks.push(Mark { start, end, tag });
    }

    #[inline]
    pub(crate) fn position(&self) -> Position {
        Position { byte: self.string.len() as u32, marks: self.marks.len() as u32 }
    }

    /// Drops the characters and marks added since `to`.
    #[inline]
    pub(crate) fn truncate(&mut self, to: Position) {
        self.string.truncate(to.byte as usize);
        self.marks.truncate(to.marks as usize);
    }

    /// The characters added since `from`.
    #[inline]
    pub(crate) fn since(&self, from: Position) -> &str {
        &self.string[from.byte as usize..]
    }

    /// Appends what `other` gained between two of its positions, with the marks.
    #[inline]
    pub(crate) fn push_range(&mut self, other: &Text, from: Position, to: Position) {
        let copy = self.position();
        self.string.push_str(&other.string[from.byte as usize..to.byte as usize]);
        if from.marks < to.marks {
            self.marks.extend_from_slice(&other.marks[from.marks as usize..to.marks as usize]);
            self.move_marks(copy, |offset| offset.saturating_sub(from.byte) + copy.byte);
        }
    }

    /// The string itself, for appending only: any other change would leave the marks behind.
    #[inline]
    pub(crate) fn string_mut(&mut self) -> &mut String {
        &mut self.string
    }

    /// The heap memory held, in bytes.
    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.string.capacity() + self.marks.capacity() * size_of::<Mark>()
    }

    /// What was added since `from`, to be rewritten.
    #[inline]
    pub(super) fn tail(&mut self, from: Position) -> Tail<'_> {
        Tail { text: self, from }
    }

    fn move_marks(&mut self, from: Position, mut moved: impl FnMut(u32) -> u32) {
        for mark in &mut self.marks[from.marks as usize..] {
            (mark.start, mark.end) = (moved(mark.start), moved(mark.end));
        }
    }
}

/// The end of a [`Text`], with edits that keep its marks in place. Offsets count from the start of the tail.
pub(super) struct Tail<'a> {
    text: &'a mut Text,
    from: Position,
}

impl Tail<'_> {
    #[inline]
    pub(super) fn as_str(&self) -> &str {
        self.text.since(self.from)
    }

    /// For changes that keep every length.
    #[inline]
    pub(super) fn as_mut_str(&mut self) -> &mut str {
        &mut self.text.string[self.from.byte as usize..]
    }

    /// Inserts words that stay outside the marks on either side.
    pub(super) fn insert(&mut self, at: usize, words: &str) {
        self.splice(at..at, words, false);
    }

    /// Replaces a part of a word, or adds to its end if `range` is empty. A mark on the word covers the new letters.
    pub(super) fn replace(&mut self, range: Range<usize>, letters: &str) {
        self.splice(range, letters, true);
    }

    /// Replaces the whole tail. `moved` is given the old tail and an offset in it, and gives the new offset.
    pub(super) fn rewrite(&mut self, new: &str, mut moved: impl FnMut(&str, usize) -> usize) {
        let base = self.from.byte;
        let old = &self.text.string[base as usize..];
        for mark in &mut self.text.marks[self.from.marks as usize..] {
            for offset in [&mut mark.start, &mut mark.end] {
                *offset = base + moved(old, offset.saturating_sub(base) as usize) as u32;
            }
        }
        self.text.string.truncate(base as usize);
        self.text.string.push_str(new);
    }

    fn splice(&mut self, range: Range<usize>, new: &str, joins_word: bool) {
        let base = self.from.byte as usize;
        let (start, end) = (base + range.start, base + range.end);
        if end == self.text.len() {
            self.text.string.truncate(start);
            self.text.string.push_str(new);
        } else if start == end {
            self.text.string.insert_str(start, new);
        } else {
            self.text.string.replace_range(start..end, new);
        }
        let (start, end, new_end) = (start as u32, end as u32, (start + new.len()) as u32);
        for mark in &mut self.text.marks[self.from.marks as usize..] {
            let was_empty = mark.start == mark.end;
            mark.start = if mark.start >= end { mark.start - end + new_end } else { mark.start.min(start) };
            if was_empty {
                mark.end = mark.start;
            } else if mark.end > start || (joins_word && mark.end == end) {
                mark.end = mark.end.saturating_sub(end) + new_end;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &Text) -> Vec<(&str, u64)> {
        text.marks().iter().map(|mark| (&text.as_str()[mark.start as usize..mark.end as usize], mark.tag)).collect()
    }

    /// "Hail, Ada!" with two marks, and the positions around the name.
    fn greeting() -> (Text, Position, Position) {
        let mut text = Text::default();
        text.push_str("Hail, ");
        text.mark(0, 4, 1);
        let from = text.position();
        text.push_str("Ada");
        text.mark(6, 9, 2);
        let to = text.position();
        text.push_str("!");
        (text, from, to)
    }

    #[test]
    fn copies_carry_their_own_marks() {
        let (source, from, to) = greeting();
        let mut text = Text::default();
        text.push_range(&source, from, to);
        text.push_text(&source);
        assert_eq!(text.as_str(), "AdaHail, Ada!");
        assert_eq!(marked(&text), [("Ada", 2), ("Hail", 1), ("Ada", 2)]);
    }

    #[test]
    fn truncating_drops_later_marks_and_keeps_the_memory() {
        let (mut text, from, _) = greeting();
        let held = text.bytes();
        text.truncate(from);
        assert_eq!((text.as_str(), marked(&text)), ("Hail, ", vec![("Hail", 1)]));
        text.clear();
        assert!(text.as_str().is_empty() && text.marks().is_empty());
        assert_eq!(text.bytes(), held);
    }
}
