//! The short way through a pool that has nothing in or below it but literals, fresh slots and modifiers.

use super::frame::{Form, Frame, Role};
use super::{Drawer, Limit};
use crate::words::grammar::{Entry, Op, Slot, Source};
use crate::words::{Grammar, ModifierDef, PoolId, Position, Rng};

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
        self.expand_simple::<false>(grammar, pool, key)?;
        Ok(self.text.as_str())
    }

    /// Whether the top frame is the root of a draw that can take the short way.
    #[inline]
    pub(super) fn is_simple(&self, grammar: &Grammar) -> bool {
        let &Frame { pool, role, sticky, setting, .. } = self.top();
        let has_components = role == Role::Member && !self.components.is_empty();
        grammar.pool(pool).simple && role.is_root() && !sticky && !has_components && setting.search.is_none()
    }

    /// Writes the text of a top frame that [is simple](Self::is_simple).
    #[inline]
    pub(super) fn expand_top(&mut self, grammar: &Grammar) -> Result<(), Limit> {
        let &Frame { pool, key, .. } = self.top();
        let entry = self.expand_simple::<true>(grammar, pool, key)?;
        self.top_mut().given = grammar.entry_infos[entry as usize].given;
        Ok(())
    }

    /// Appends the text that frames would give for this key, and gives the entry taken. If `ROOT`, the visit is that
    /// of the top frame, whose forms the caller may read.
    pub(super) fn expand_simple<const ROOT: bool>(
        &mut self,
        grammar: &Grammar,
        pool: PoolId,
        mut key: Rng,
    ) -> Result<u32, Limit> {
        let (start, entry) = (self.text.position(), grammar.pick(pool, key));
        let room = self.limits.depth.checked_sub(self.frames.len() + usize::from(!ROOT)).ok_or(Limit::Depth)?;
        let mut rest = grammar.entries[entry as usize];
        self.returns.clear();
        self.spend(1)?;
        loop {
            let (op, slot_text, modified);
            if rest.ops.is_empty() {
                grammar.write(rest.tail, self.text.string_mut());
                let Some(waiting) = self.returns.pop() else { break };
                (rest, key, slot_text) = (waiting.rest, waiting.key, waiting.slot_text);
                (op, modified) = (&grammar.ops[rest.ops.start as usize], false);
            } else {
                op = &grammar.ops[rest.ops.start as usize];
                self.spend(1)?;
                if self.returns.len() >= room {
                    return Err(Limit::Depth);
                }
                if self.text.len() > self.limits.text {
                    return Err(Limit::Text);
                }
                let slot = slot_of(op);
                let slot_key = key.fork(slot.label);
                let drawn = grammar.entries[(grammar.pick(slot.pool, slot_key) + slot.baked) as usize];
                grammar.write(op.lead, self.text.string_mut());
                slot_text = self.text.position();
                if !grammar.pool(slot.pool).plain {
                    self.returns.push(Return { rest, key, slot_text });
                    (rest, key) = (drawn, slot_key);
                    continue;
                }
                grammar.write(drawn.tail, self.text.string_mut());
                modified = slot.baked > 0;
            }
            let unapplied = op.modifiers.len() * u32::from(!modified);
            if unapplied > 0 {
                self.apply_all(grammar, op, slot_text)?;
            }
            if ROOT && self.returns.is_empty() {
                let to = self.text.position();
                self.forms.push(Form { pool: slot_of(op).pool, from: slot_text, to, hidden: false });
            }
            rest.ops.start += 1;
        }
        self.measure(start)?;
        Ok(entry)
    }

    #[inline]
    fn apply_all(&mut self, grammar: &Grammar, op: &Op, from: Position) -> Result<(), Limit> {
        for modifier in grammar.modifiers[op.modifiers.range()].iter().filter_map(ModifierDef::fixed) {
            modifier.apply(&mut self.text, from, None, &mut self.scratch);
            self.measure(from)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn slot_of(op: &Op) -> &Slot {
    let Source::Slot(slot) = &op.source else { unreachable!("a simple pool has only slots") };
    slot
}
