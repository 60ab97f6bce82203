//! Applies modifiers to plain pools at load, so that `{Beast|a|cap}` costs a draw no more than `{Beast}`.

use indexmap::IndexMap;

use super::{Entry, Grammar, Hasher, ModifierDef, PoolId, Source, Span};
use crate::words::{Modifier, Position, Text};

/// How many bytes may pass through modifiers at load. Slots past that are modified as they are drawn.
const BUDGET: usize = 1 << 22;
/// What an entry costs beside its text.
const ENTRY_COST: usize = size_of::<Entry>();

pub(super) fn bake(grammar: &mut Grammar) {
    let mut copies = IndexMap::<(PoolId, Vec<Modifier>), u32, Hasher>::default();
    let mut budget = BUDGET;
    for index in 0..grammar.ops.len() {
        let Source::Slot(slot) = grammar.ops[index].source else { continue };
        let modifiers = &grammar.modifiers[grammar.ops[index].modifiers.range()];
        if modifiers.is_empty() || !grammar.is_plain(slot.pool) {
            continue;
        }
        let Some(modifiers) = modifiers.iter().map(ModifierDef::fixed).collect() else { continue };
        let key = (slot.pool, modifiers);
        let baked = *copies.entry(key).or_insert_with_key(|(pool, modifiers)| {
            // A copy that ran out of budget part of the way is never used.
            copy(grammar, *pool, modifiers, &mut budget).unwrap_or(0)
        });
        grammar.ops[index].source = Source::Slot(super::Slot { baked, ..slot });
    }
}

/// Appends modified copies of a pool's entries, and gives how far they lie after the originals.
fn copy(grammar: &mut Grammar, pool: PoolId, modifiers: &[Modifier], budget: &mut usize) -> Option<u32> {
    let entries = grammar.pool(pool).entries;
    let distance = grammar.entries.len() as u32 - entries.start;
    let (mut text, mut scratch) = (Text::default(), String::new());
    for entry in entries.range() {
        let original = &grammar.literals[grammar.entries[entry].tail.range()];
        *budget = budget.checked_sub(original.len() + ENTRY_COST)?;
        text.clear();
        text.push_str(original);
        for modifier in modifiers {
            *budget = budget.checked_sub(text.len() + 1)?;
            modifier.apply(&mut text, Position::default(), None, &mut scratch);
        }
        let tail = Span::new(grammar.literals.len(), grammar.literals.len() + text.len());
        grammar.literals.push_str(text.as_str());
        grammar.entries.push(Entry { ops: Span::default(), tail });
    }
    Some(distance)
}
