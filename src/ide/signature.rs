//! The signature of the call that the cursor is in.

use std::ops::Range;

use serde::Serialize;

use super::cursor::Cursor;
use super::symbols::{Kind, Symbol};
use super::{Analysis, vocabulary};
use crate::check::{ATTRIBUTES, BUILTINS};
use crate::syntax::token::{Kind as TokenKind, Token};

/// How a function, an event or an attribute is called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Signature {
    /// Its name, parameters and result.
    pub label: String,
    /// Each parameter's bytes in the label.
    pub parameters: Vec<Range<usize>>,
    /// The argument that the cursor is in, from 0. It may be past the last parameter.
    pub active: usize,
    /// Its `///` text, or a line on what is built in. Show it as plain text.
    pub doc: Option<String>,
}

impl Signature {
    /// Finds the parameters in a label such as `record(text[, weight][, 'tag'…])`.
    fn new(label: String, doc: Option<String>, position: usize) -> Signature {
        let inside = label.find('(').map_or(0..0, |open| open + 1..label.rfind(')').unwrap_or(label.len()));
        let (mut parameters, mut start) = (Vec::<Range<usize>>::new(), inside.start);
        for part in label[inside].split(',') {
            let name = part.trim_matches([' ', '[', ']']);
            let at = start + part.find(name).unwrap_or(0);
            parameters.extend((!name.is_empty()).then_some(at..at + name.len()));
            start += part.len() + 1;
        }
        let repeats = parameters.last().is_some_and(|last| label[last.clone()].ends_with('…'));
        let active = if repeats { position.min(parameters.len() - 1) } else { position };
        Signature { label, parameters, active, doc }
    }
}

impl Analysis {
    /// The signature of the innermost call whose parentheses are open at an offset.
    pub fn signature(&self, offset: u32) -> Option<Signature> {
        let cursor = self.cursor(offset);
        let (name, before, position) = cursor.calls().next()?;
        let written = cursor.written(name);
        let builtin = |label: &str, doc: &str| Signature::new(label.into(), Some(doc.into()), position);
        if let Some(name) = written.strip_prefix('@') {
            return ATTRIBUTES.iter().find(|it| it.name == name).map(|it| builtin(it.signature, it.doc));
        }
        let symbol = match before {
            Some(TokenKind::Dot) => Some(self.method(&cursor, name)?),
            Some(TokenKind::Event | TokenKind::Function | TokenKind::Trigger | TokenKind::Table | TokenKind::Bar) => {
                return None;
            }
            _ => {
                let tables = self.symbols.of_kinds(&[Kind::Table]).filter(|it| !it.parameters.is_empty());
                self.symbols.of_kinds(&[Kind::Event, Kind::Function]).chain(tables).find(|it| it.name == written)
            }
        };
        if let Some(symbol) = symbol {
            return Some(Signature::new(
                self.symbols.heading(symbol, self.source.text()),
                symbol.doc.clone(),
                position,
            ));
        }
        let label = match written {
            "repeat" => "repeat(times)",
            "schedule" => "schedule(entity, year)",
            _ => return BUILTINS.iter().find(|it| it.name == written).map(|it| builtin(it.signature, it.doc)),
        };
        vocabulary::WORDS.iter().find(|word| word.name == written).map(|word| builtin(label, word.doc))
    }

    fn method(&self, cursor: &Cursor, name: Token) -> Option<&Symbol> {
        let bases = self.reach(&self.cursor(cursor.place(name).start)).bases;
        let mut members = bases.iter().flat_map(|ty| self.symbols.members(ty));
        members.find(|member| member.kind == Kind::Method && member.name == cursor.written(name))
    }
}
