//! Changes to how the past reads. The log stays as it was written, and these apply as it is read.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::SaveError;
use super::format::{Contents, Epoch, Packed, item};
use super::state::{Held, State};
use super::values::{Marked, SavedTag};
use crate::world::table::Row;

/// A record is known by its id, and an entity by the number of its type and its own.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Amended {
    Rename(Rename),
    Reword { record: u64, text: String },
    Replace { old: String, new: String },
    Secrecy { record: u64, secret: bool },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rename {
    pub ty: u32,
    pub row: Row,
    pub old: String,
    pub new: String,
    /// Whether the log holds no name for it, so that `old` is a default one.
    pub is_unnamed: bool,
    /// Whether nothing else was ever called `old`, so that a string which is just that means this entity.
    pub is_alone: bool,
}

impl Marked {
    /// Puts other words in a range. A link around it stays around them, and one within it covers them all.
    fn splice(&mut self, range: Range<usize>, words: &str) {
        let (start, end, new_end) = (range.start as u32, range.end as u32, (range.start + words.len()) as u32);
        self.text.replace_range(range, words);
        for (from, to, _) in &mut self.marks {
            let is_empty = from == to;
            *from = if *from >= end { *from - end + new_end } else { (*from).min(start) };
            *to = match *to {
                _ if is_empty => *from,
                to if to > start => to.saturating_sub(end) + new_end,
                to => to,
            };
        }
    }

    /// Renames an entity wherever a link spells out that name, through any modifier of case or number.
    pub(super) fn rename(&mut self, Rename { ty, row, old, new, .. }: &Rename) {
        let capital =
            |name: &str| name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
        let title = |name: &str| Vec::<String>::from_iter(name.split(' ').map(capital)).join(" ");
        let cases: [&dyn Fn(&str) -> String; 5] =
            [&str::to_owned, &capital, &title, &str::to_uppercase, &str::to_lowercase];
        for at in 0..self.marks.len() {
            let (start, end, tag) = self.marks[at];
            if tag != SavedTag::Name(*ty, *row) {
                continue;
            }
            let printed = &self.text[start as usize..end as usize];
            let fitting = cases.iter().find_map(|case| {
                let ending = printed.strip_prefix(&case(old))?;
                let is_ending = ["", "s", "es", "'", "'s", "’", "’s"].iter().any(|it| it.eq_ignore_ascii_case(ending));
                is_ending.then(|| (printed.len() - ending.len(), case(new)))
            });
            if let Some((length, name)) = fitting {
                self.splice(start as usize..start as usize + length, &name);
            }
        }
    }

    /// A link whose words are gone leaves its entity as one that takes part.
    pub(super) fn reword(&mut self, text: &str) {
        for (start, end, tag) in &mut self.marks {
            let words = &self.text[*start as usize..*end as usize];
            let is_whole = |&(at, _): &(usize, &str)| {
                !text[..at].ends_with(char::is_alphanumeric)
                    && !text[at + words.len()..].starts_with(char::is_alphanumeric)
            };
            let found = text.match_indices(words).find(is_whole).filter(|_| !words.is_empty());
            (*start, *end) = found.map_or((0, 0), |(at, _)| (at as u32, (at + words.len()) as u32));
            if let (None, SavedTag::Name(ty, row)) = (found, *tag) {
                *tag = SavedTag::Mention(ty, row);
            }
        }
        self.text = text.into();
    }

    pub(super) fn replace(&mut self, old: &str, new: &str) {
        // What the two share at their ends stays, and so do the links on it.
        let same = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| -> usize {
            a.zip(b).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
        };
        let found: Vec<_> = self.text.match_indices(old).map(|(at, _)| at).collect();
        if found.is_empty() {
            return;
        }
        let lead = same(&mut old.chars(), &mut new.chars());
        let tail = same(&mut old[lead..].chars().rev(), &mut new[lead..].chars().rev());
        for at in found.into_iter().rev() {
            self.splice(at + lead..at + old.len() - tail, &new[lead..new.len() - tail]);
        }
    }
}

impl Contents {
    /// Leaves out any amendment to a record or an entity that this world has not come to.
    pub(crate) fn amend(&mut self, mut amendments: Vec<Amended>) -> Result<(), SaveError> {
        let last = self.last();
        let Some(state) = last.state.as_ref().filter(|_| !amendments.is_empty()) else { return Ok(()) };
        let mut state: State = state.value()?;
        amendments.retain(|amendment| match amendment {
            Amended::Rename(Rename { ty, row, .. }) => state.types.get(*ty as usize).is_some_and(|it| *row <= it.count),
            Amended::Reword { record, .. } | Amended::Secrecy { record, .. } => *record <= last.records,
            Amended::Replace { .. } => true,
        });
        if amendments.is_empty() {
            return Ok(());
        }
        for amendment in &amendments {
            if let Amended::Rename(rename) = amendment {
                state.rename(item(&last.shape.types, rename.ty)?.name, rename)?;
            }
        }
        if last.amendments.is_empty() {
            let (dropped, deeds, answers, log) = Default::default();
            self.epochs.push(Epoch { dropped, deeds, answers, log, ..last.clone() });
        }
        let last = self.epochs.last_mut().expect("a save has an epoch");
        last.amendments.extend(amendments);
        last.state = Some(Packed::of(&state));
        self.prune();
        Ok(())
    }
}

impl State {
    fn rename(&mut self, prop: u32, rename: &Rename) -> Result<(), SaveError> {
        let row = (rename.row as usize).wrapping_sub(1);
        let name = *item(&item(&self.props, prop)?.values, row)?;
        let is_it = if name == 0 { rename.is_unnamed } else { *item(&self.texts, name.wrapping_sub(1))? == rename.old };
        if is_it {
            self.texts.push(rename.new.clone());
            self.props[prop as usize].values[row] = self.texts.len() as i64;
            let awaited = self.named.iter_mut().filter(|it| (it.0, &it.1, it.2) == (rename.ty, &rename.new, 0));
            awaited.for_each(|it| it.2 = rename.row);
        }
        for held in self.pending.iter_mut().flat_map(|block| &mut block.variables) {
            if let Held::Text(text) = held
                && text.marks.iter().all(|&(start, end, _)| text.text.get(start as usize..end as usize).is_some())
            {
                text.rename(rename);
            }
        }
        Ok(())
    }
}
