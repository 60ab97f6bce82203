//! The short way through a pool that has nothing in or below it but literals, fresh slots and modifiers.

use super::{Drawer, Limit};
use crate::words::grammar::{Entry, Source};
use crate::words::{Grammar, PoolId, Position, Rng};

/// An entry that waits for one of its slots.
#[derive(Clone, Copy, Debug)]
pub(super) struct Return {
    /// What is left of the entry, starting with that slot.
    rest: Entry,
    key: Rng,
    slot_text: Position,
}

impl Drawer {
    /// The text of a draw from a simple pool, on a drawer that was just reset.
    #[inline]
    pub(in crate::words) fn draw_simple(&mut self, grammar: &Grammar, pool: PoolId, key: Rng) -> Result<&str, Limit> {
        self.expand_simple(grammar, pool, key)?;
        Ok(self.text.as_str())
    }

    /// Appends the text that frames would give for this key, spending the same steps.
    pub(super) fn expand_simple(&mut self, grammar: &Grammar, pool: PoolId, mut key: Rng) -> Result<(), Limit> {
        self.returns.clear();
        let mut rest = self.visit(grammar, pool, key)?;
        loop {
            let start = self.text.position();
            if let Some(op) = grammar.ops[rest.ops.range()].first() {
                let Source::Slot(slot) = &op.source else { unreachable!("a simple pool has only slots") };
                grammar.write(op.lead, self.text.string_mut());
                self.measure(start)?;
                self.returns.push(Return { rest, key, slot_text: self.text.position() });
                key = key.fork(slot.label);
                rest = self.visit(grammar, slot.pool, key)?;
                continue;
            }
            grammar.write(rest.tail, self.text.string_mut());
            self.measure(start)?;
            let Some(waiting) = self.returns.pop() else { return Ok(()) };
            (rest, key) = (waiting.rest, waiting.key);
            for modifier in &grammar.modifiers[grammar.ops[rest.ops.start as usize].modifiers.range()] {
                modifier.modifier.apply(&mut self.text, waiting.slot_text, None, &mut self.scratch);
                self.measure(waiting.slot_text)?;
            }
            rest.ops.start += 1;
        }
    }

    #[inline(always)]
    fn visit(&mut self, grammar: &Grammar, pool: PoolId, key: Rng) -> Result<Entry, Limit> {
        self.spend(1)?;
        if self.frames.len() + self.returns.len() >= self.limits.depth {
            return Err(Limit::Depth);
        }
        Ok(grammar.entries[grammar.pick(pool, key) as usize])
    }
}
