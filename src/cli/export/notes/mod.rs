//! Carries what someone has added to a vault's note into the same note of a later export.
//!
//! The manifest has a *mark*, a checksum, of each line and each property that the export wrote. Whatever has no mark
//! is the user's. So a note needs no fences, and the folder keeps no second copy of any secret.

mod body;
mod front;
mod unmarked;

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::manifest::Entry;
use body::Line;
use front::Property;
pub(super) use unmarked::looks_exported;

const BOM: &str = "\u{feff}";

pub(super) fn is_note(path: &str) -> bool {
    path.ends_with(".md")
}

/// Without what some editors add on saving.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
}

/// Of a note as an export makes it.
pub(super) fn marks(text: &str) -> Vec<u32> {
    let (front, body) = front::split(text).unwrap_or(("", text));
    let mut marks: Vec<_> = front::properties(front).iter().flat_map(Property::marks).collect();
    marks.extend(body::lines(body).iter().map(|line| line.mark));
    marks
}

/// The same for the spellings of a line that mean the same. Obsidian rewrites the targets of links when a file moves,
/// and formatters choose their own bullets, emphasis and escapes.
fn mark(line: &str) -> u32 {
    let line = line.trim_end();
    let (mut kept, mut rest) = (Vec::with_capacity(line.len()), line.as_bytes());
    if let [b'-' | b'*' | b'+', b' ', item @ ..] = rest {
        kept.extend(b"- ");
        rest = item.trim_ascii_start();
    }
    while let [byte, after @ ..] = rest {
        rest = after;
        match (byte, after) {
            (b'\\', _) => {}
            (b'_', _) => kept.push(b'*'),
            (b'[', [b'[', link @ ..]) => {
                let end = memchr::memchr2(b'|', b']', link).unwrap_or(0);
                let is_labelled = link.get(end) == Some(&b'|');
                rest = &link
                    [if is_labelled { end + 1 } else { memchr::memrchr(b'/', &link[..end]).map_or(0, |at| at + 1) }..];
                kept.extend(b"[[");
            }
            _ => kept.push(*byte),
        }
    }
    crc32fast::hash(&kept)
}

/// Whom a note is about, by its properties.
pub(super) struct Identity {
    /// The type and the id.
    pub key: (String, String),
    /// With its aliases.
    pub names: Vec<String>,
}

impl Identity {
    pub(super) fn of(text: &str) -> Option<Identity> {
        let text = plain(text);
        let (front, _) = front::extract(&text);
        let properties = front::properties(&front);
        let values = |key| properties.iter().filter(move |it| it.key == key).flat_map(|it| &it.values);
        let key = (values("type").next()?.to_string(), values("id").next()?.to_string());
        Some(Identity { key, names: values("name").chain(values("aliases")).map(ToString::to_string).collect() })
    }
}

/// A note of an earlier export, as someone has left it.
pub(super) struct Annotated<'a> {
    saved: &'a str,
    front: String,
    body: String,
    entry: Option<&'a Entry>,
}

pub(super) struct Merged {
    pub text: String,
    pub has_additions: bool,
    /// Whether the earlier export's lines were told only by their look.
    pub is_guess: bool,
}

/// The marks of what the earlier export wrote.
struct Base {
    marks: Vec<u32>,
    set: BTreeSet<u32>,
    is_guess: bool,
}

impl<'a> Annotated<'a> {
    pub(super) fn new(saved: &'a str, entry: Option<&'a Entry>) -> Self {
        let (front, body) = front::extract(&plain(saved));
        Annotated { saved, front, body, entry }
    }

    /// The marks of the lines that tell it from other notes: its records and the items of its lists.
    pub(super) fn items(&self) -> impl Iterator<Item = u32> {
        let marks = self.entry.map_or(&[][..], |entry| &entry.marks);
        let is_item = |line: &Line| line.text.starts_with("- ") || line.text.starts_with("**");
        let items = body::lines(&self.body).into_iter().filter(is_item).map(|line| line.mark);
        items.filter(move |mark| marks.is_empty() || marks.contains(mark))
    }

    /// The new note with the additions, saved as they were.
    pub(super) fn merge(&self, new: &str) -> Merged {
        let new = plain(new);
        let (new_front, new_body) = front::split(&new).unwrap_or(("", &new));
        let (their_lines, new_lines) = (body::lines(&self.body), body::lines(new_body));
        let their_front = front::properties(&self.front);
        let known = self.entry.and_then(|entry| match &entry.marks[..] {
            [] => unmarked::original(&plain(self.saved), &new, entry.sum).map(|text| marks(&text)),
            marks => Some(marks.to_vec()),
        });
        let is_guess = known.is_none();
        let marks = known.unwrap_or_else(|| unmarked::guess(&their_front, &their_lines, &new_lines));
        let base = Base { set: marks.iter().copied().collect(), marks, is_guess };

        let (front, in_front) = front::merge(&base, &their_front, &front::properties(new_front));
        let (body, in_body) = body::merge(&base, &their_lines, &new_lines);
        let mut text = format!("{}---\n{front}---\n{body}", if self.saved.starts_with(BOM) { BOM } else { "" });
        if self.saved.matches("\r\n").count() * 2 > self.saved.matches('\n').count() {
            text = text.replace('\n', "\r\n");
        }
        Merged { text, has_additions: in_front || in_body, is_guess }
    }
}

#[cfg(test)]
mod tests;
