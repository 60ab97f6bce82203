//! Reads a `PoolSpec`'s entry, such as `Hail, {boss=person|cap}!`, into pieces.

use indexmap::IndexSet;

use super::{HoleId, Modifier, ModifierDef, PieceDef, SlotDef, WordsError};

/// The names of the context slots. A name's index is its `HoleId`.
pub(super) type ContextNames = IndexSet<String, foldhash::fast::FixedState>;

/// An entry's pieces, each with the text that it was read from.
pub(super) fn parse<'a>(
    pool: &'a str,
    entry: &'a str,
    context: &mut ContextNames,
) -> Result<Vec<(PieceDef, &'a str)>, WordsError> {
    let mut parser = Parser { pool, entry, context, bindings: IndexSet::default() };
    let mut pieces = Vec::new();
    let mut rest = entry;
    while !rest.is_empty() {
        let (piece, length) = parser.piece(rest)?;
        pieces.push((piece, &rest[..length]));
        rest = &rest[length..];
    }
    Ok(pieces)
}

/// Every `&'a str` that its methods take is a part of `entry`.
struct Parser<'a, 'c> {
    pool: &'a str,
    entry: &'a str,
    context: &'c mut ContextNames,
    bindings: IndexSet<&'a str, foldhash::fast::FixedState>,
}

impl<'a> Parser<'a, '_> {
    /// The piece that `rest` starts with, and its length.
    fn piece(&mut self, rest: &'a str) -> Result<(PieceDef, usize), WordsError> {
        let brace = |text: &str| text.find(['{', '}']);
        match rest.as_bytes() {
            [b'{', b'{', ..] | [b'}', b'}', ..] => Ok((PieceDef::Literal(rest[..1].into()), 2)),
            [b'}', ..] => Err(self.malformed(rest, "this `}` closes nothing; write `}}` for a brace")),
            [b'{', ..] => match brace(&rest[1..]).map(|at| &rest[..at + 2]).filter(|slot| slot.ends_with('}')) {
                Some(slot) => Ok((self.slot(slot)?, slot.len())),
                None => Err(self.malformed(rest, "this `{` is not closed; write `{{` for a brace")),
            },
            _ => {
                let length = brace(rest).unwrap_or(rest.len());
                Ok((PieceDef::Literal(rest[..length].into()), length))
            }
        }
    }

    fn slot(&mut self, written: &'a str) -> Result<PieceDef, WordsError> {
        let mut parts = written[1..written.len() - 1].split('|');
        let head = parts.next().unwrap_or_default();
        let (binding, target) = match head.split_once('=') {
            Some((binding, target)) => (Some(self.name(binding)?), self.name(target)?),
            None => (None, self.name(head)?),
        };
        let mut slot = SlotDef { pool: target.into(), binding: binding.map(Into::into), ..SlotDef::default() };
        for part in parts {
            match self.name(part)? {
                "once" => slot.once = true,
                "sticky" => slot.sticky = true,
                "hide" => slot.hide = true,
                modifier => slot.modifiers.push(self.modifier(written, modifier)?),
            }
        }
        if let Some(binding) = binding.filter(|binding| binding.starts_with('$') || binding.contains('.')) {
            return Err(self.malformed(binding, "a binding's name may not start with `$` or hold `.`"));
        }
        let draws = binding.is_some() || slot.once || slot.sticky || slot.hide;
        if let Some(name) = target.strip_prefix('$') {
            if draws {
                return Err(self.misplaced(written, "a context slot takes no binding, `once`, `sticky` or `hide`"));
            }
            return Ok(PieceDef::Hole { hole: self.hole(name)?, modifiers: slot.modifiers, draws: Vec::new() });
        }
        let (recalled, form) = target.split_once('.').map_or((target, None), |(name, form)| (name.trim(), Some(form)));
        if self.bindings.contains(recalled) {
            if draws {
                return Err(self.misplaced(written, "a recall takes no binding, `once`, `sticky` or `hide`"));
            }
            let form = form.map(|form| self.name(form)).transpose()?.map(Into::into);
            return Ok(PieceDef::Recall { binding: recalled.into(), form, modifiers: slot.modifiers });
        }
        self.bindings.extend(binding);
        Ok(PieceDef::Slot(slot))
    }

    fn modifier(&mut self, slot: &str, written: &'a str) -> Result<ModifierDef, WordsError> {
        let (name, count) = written.split_once('(').map_or((written, None), |(name, rest)| (name.trim(), Some(rest)));
        let modifier = Modifier::from_name(name).ok_or_else(|| WordsError::UnknownModifier {
            pool: self.pool.into(),
            entry: self.entry.into(),
            slot: slot.into(),
            modifier: name.into(),
        })?;
        let Some(count) = count else { return Ok(ModifierDef::BuiltIn { modifier, count: None }) };
        if !modifier.takes_count() {
            return Err(self.misplaced(slot, "only `s` takes a count"));
        }
        match count.strip_suffix(')').and_then(|count| count.trim_start().strip_prefix('$')) {
            Some(name) => Ok(ModifierDef::BuiltIn { modifier, count: Some(self.hole(name)?) }),
            None => Err(self.malformed(count, "a count is a context name in parentheses, as in `s($n)`")),
        }
    }

    fn hole(&mut self, name: &'a str) -> Result<HoleId, WordsError> {
        let name = self.name(name)?;
        Ok(HoleId(self.context.insert_full(name.into()).0 as u32))
    }

    fn name(&self, text: &'a str) -> Result<&'a str, WordsError> {
        Some(text.trim()).filter(|name| !name.is_empty()).ok_or_else(|| self.malformed(text, "a name is missing"))
    }

    fn malformed(&self, at: &'a str, reason: &'static str) -> WordsError {
        let offset = at.as_ptr().addr() - self.entry.as_ptr().addr();
        WordsError::Malformed { pool: self.pool.into(), entry: self.entry.into(), offset, reason }
    }

    fn misplaced(&self, slot: &str, reason: &'static str) -> WordsError {
        WordsError::Misplaced { pool: self.pool.into(), entry: self.entry.into(), slot: slot.into(), reason }
    }
}
