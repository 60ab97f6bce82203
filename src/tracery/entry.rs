//! The tables that a grammar becomes, before they have names.

use std::rc::Rc;

use super::effects::Variables;
use super::{Map, Set};
use crate::words::{Modifier, Position, Text};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    Text(Rc<str>),
    Slot(Source, Vec<Modifier>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// A fresh draw from the table with this index.
    Draw(usize),
    Recall(Binding),
    /// A variable that nothing has set, which whoever draws must supply.
    Context(usize),
}

/// One draw that an action made, however often it is printed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Binding {
    /// Counts up as bindings are made.
    pub(super) id: usize,
    pub(super) variable: usize,
    pub(super) table: usize,
}

/// A probability, and a number that makes it whole when multiplied by it.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    chance: f64,
    denominator: u64,
}

impl Odds {
    pub(super) const CERTAIN: Self = Self { chance: 1.0, denominator: 1 };
    /// The most that a table's weights add up to, give or take rounding.
    const MAX_TOTAL: u64 = 1_000_000_000;

    pub(super) fn one_in(count: usize) -> Self {
        Self { chance: 1.0 / count as f64, denominator: count as u64 }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { chance: self.chance * other.chance, denominator: self.denominator.saturating_mul(other.denominator) }
    }

    pub(super) fn or(self, other: Self) -> Self {
        let factor = other.denominator / gcd(self.denominator, other.denominator);
        Self { chance: self.chance + other.chance, denominator: self.denominator.saturating_mul(factor) }
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// A table's entries with their weights.
pub(super) type Entries = Vec<(Vec<Piece>, u64)>;

/// Merges equal entries and gives each the smallest whole weight. Also says whether the weights are exact.
pub(super) fn weigh(entries: impl IntoIterator<Item = (Vec<Piece>, Odds)>) -> (Entries, bool) {
    let mut merged = Map::<_, Odds>::default();
    for (pieces, odds) in entries {
        merged.entry(renumbered(joined(&pieces))).and_modify(|sum| *sum = sum.or(odds)).or_insert(odds);
    }
    let denominator = merged.values().copied().reduce(Odds::or).map_or(1, |all| all.denominator);
    let total = denominator.min(Odds::MAX_TOTAL) as f64;
    let weight = |odds: &Odds| ((odds.chance * total).round() as u64).max(1);
    let common = merged.values().map(weight).fold(0, gcd);
    let entries = merged.into_iter().map(|(pieces, odds)| (pieces, weight(&odds) / common)).collect();
    (entries, denominator <= Odds::MAX_TOTAL)
}

/// Numbers the bindings by their first use, so that entries that read the same are equal.
fn renumbered(mut pieces: Vec<Piece>) -> Vec<Piece> {
    let mut ids = Set::default();
    for piece in &mut pieces {
        if let Piece::Slot(Source::Recall(binding), _) = piece {
            binding.id = ids.insert_full(binding.id).0;
        }
    }
    pieces
}

#[derive(Default)]
pub(super) struct Table {
    /// The symbol that it is, or after which it is written.
    pub(super) symbol: usize,
    /// For a table that is no symbol, the name that it would like.
    pub(super) helper: Option<String>,
    pub(super) entries: Entries,
    /// The context slots that a draw can reach.
    pub(super) context: Variables,
    pub(super) may_be_empty: bool,
}

impl Piece {
    pub(super) fn draw(table: usize) -> Self {
        Self::Slot(Source::Draw(table), Vec::new())
    }

    pub(super) fn binding(&self) -> Option<Binding> {
        if let Self::Slot(Source::Recall(binding), _) = self { Some(*binding) } else { None }
    }

    /// Roughly the bytes that it takes to copy and to print.
    pub(super) fn size(&self) -> usize {
        16 + match self {
            Self::Text(text) => text.len(),
            Self::Slot(_, modifiers) => modifiers.len(),
        }
    }

    /// The table that its text comes from.
    pub(super) fn table(&self) -> Option<usize> {
        match *self {
            Self::Slot(Source::Draw(table) | Source::Recall(Binding { table, .. }), _) => Some(table),
            Self::Text(_) | Self::Slot(Source::Context(_), _) => None,
        }
    }

    pub(super) fn context(&self, tables: &[Table]) -> Variables {
        match *self {
            Self::Slot(Source::Context(variable), _) => Variables::of(variable),
            _ => self.table().map(|table| tables[table].context).unwrap_or_default(),
        }
    }

    pub(super) fn may_be_empty(&self, tables: &[Table]) -> bool {
        self.table().is_some_and(|table| tables[table].may_be_empty)
    }

    /// The text with `before` in front, modified, less `before` again. A slot just gains the modifier.
    fn modify(&mut self, modifier: Modifier, before: &str) {
        match self {
            Self::Slot(_, modifiers) => modifiers.push(modifier),
            Self::Text(old) => {
                let mut text = Text::default();
                text.push_str(before);
                text.push_str(old);
                modifier.apply(&mut text, Position::default(), None, &mut String::new());
                *old = text.as_str()[before.len()..].into();
            }
        }
    }
}

/// Joins neighbouring texts.
fn joined(pieces: &[Piece]) -> Vec<Piece> {
    let text = |piece: &Piece| if let Piece::Text(text) = piece { Some(Rc::clone(text)) } else { None };
    let runs = pieces.chunk_by(|a, b| matches!((a, b), (Piece::Text(_), Piece::Text(_))));
    runs.map(|run| match run {
        [one] => one.clone(),
        _ => Piece::Text(run.iter().filter_map(text).collect::<Vec<_>>().concat().into()),
    })
    .collect()
}

/// Applies a modifier to a run of pieces by handing it to those that it would change.
/// Returns whether that is sure to give what modifying their whole text would.
pub(super) fn modify(pieces: &mut Vec<Piece>, modifier: Modifier, tables: &[Table]) -> bool {
    *pieces = joined(pieces);
    let Some(last) = pieces.len().checked_sub(1) else { return true };
    let has_letters = |piece: &Piece| !matches!(piece, Piece::Text(text) if !text.contains(char::is_alphanumeric));
    let (first_word, last_word) = (pieces.iter().position(has_letters), pieces.iter().rposition(has_letters));
    let at = match modifier {
        Modifier::Cap => first_word.unwrap_or(0),
        Modifier::A => 0,
        Modifier::S => last_word.unwrap_or(last),
        Modifier::Title => return title(pieces),
        _ => {
            pieces.iter_mut().for_each(|piece| piece.modify(modifier, ""));
            return true;
        }
    };
    pieces[at].modify(modifier, "");
    last == 0 || (has_letters(&pieces[at]) && !pieces[at].may_be_empty(tables))
}

fn title(pieces: &mut [Piece]) -> bool {
    let (mut exact, mut in_word) = (true, false);
    for piece in pieces {
        match piece {
            // The rest of a word, which may hold further words.
            Piece::Slot(..) if in_word => exact = false,
            _ => piece.modify(Modifier::Title, if in_word { "X" } else { "" }),
        }
        in_word = match piece {
            Piece::Text(text) => text.trim_end_matches(['\'', '’']).ends_with(char::is_alphanumeric),
            Piece::Slot(..) => true,
        };
    }
    exact
}
