//! The value of a cell in a data file, unless it is a reference.

use super::Checker;
use super::types::Ty;
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::value::from_float;
use crate::program::{EnumId, PropId, Type};
use crate::sheet::numbers::{doubtful_mark, other_mark, plain, shown_mark};
use crate::sheet::{self, folded};
use crate::syntax::quoted;

/// What tells the decimal mark in a number that does not show it.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// That of the file's other numbers, if they agree.
    pub shown: Option<char>,
    pub usual: Option<char>,
}

/// The digits of a numeric cell.
pub(super) fn amount(text: &str, ty: Type) -> &str {
    if ty == Type::Percentage { text.strip_suffix('%').unwrap_or(text).trim_end() } else { text }
}

/// The values in a cell: one, or a set's members.
pub(super) fn members(text: &str, is_set: bool) -> impl Iterator<Item = &str> {
    text.split(move |c| is_set && c == ';').map(str::trim).filter(|member| !member.is_empty())
}

impl Marks {
    fn of(self, digits: &str, ty: Type) -> Result<char, Help> {
        let Some(mark) = doubtful_mark(digits) else { return Ok(shown_mark(digits).unwrap_or('.')) };
        let is_usual = self.usual == Some(mark);
        let likely = match ty {
            Type::Percentage => Some(mark),
            Type::Number => (!is_usual).then(|| other_mark(mark)),
            _ => is_usual.then_some(mark),
        };
        self.shown.or(likely).ok_or_else(|| {
            let (grouped, decimal) = (digits.replace(mark, ""), digits.replace(mark, "."));
            let decimal = decimal.trim_end_matches('0').trim_end_matches('.');
            format!("it could be {grouped} or {decimal}: write `{grouped}`, or `{digits}0` for the smaller").into()
        })
    }

    fn number(self, text: &str, ty: Type) -> Result<u64, Help> {
        /// Whole numbers up to this size are exact as floats.
        const EXACT: f64 = (1_u64 << 53) as f64;
        let digits = amount(text, ty);
        let plain = plain(digits, self.of(digits, ty)?).unwrap_or_default();
        if ty == Type::Number
            && let Ok(whole) = plain.parse::<i64>()
        {
            return Ok(whole as u64);
        }
        match (plain.parse::<f64>().ok().filter(|value| value.is_finite()), ty) {
            (Some(value), Type::Number) if value.fract() == 0.0 && value.abs() <= EXACT => Ok(value as i64 as u64),
            (Some(value), Type::Number) if value.fract() != 0.0 => {
                Err("write a whole number, or make the property a `float`".into())
            }
            (Some(_), Type::Number) => {
                Err("a number reaches about 9.2e18; for more, make the property a `float`".into())
            }
            (Some(value), Type::Percentage) if !(0.0..=100.0).contains(&value) => {
                Err("a percentage lies from 0% to 100%; for others, make the property a `float`".into())
            }
            (Some(value), _) => Ok(from_float(value)),
            (None, Type::Percentage) => Err("write a percentage, such as `35%`, or leave the cell empty".into()),
            (None, _) if text.ends_with('%') => Err("leave out the `%`, or make the property a `percentage`".into()),
            (None, _) => Err("write digits alone, such as `1200`, or leave the cell empty".into()),
        }
    }
}

impl Checker<'_> {
    /// A bool, a numeric value or an enum's, as a world holds it, or else what to write instead.
    pub(super) fn cell_value(&self, text: &str, ty: Type, marks: Marks) -> Result<u64, Help> {
        match ty {
            Type::Bool => {
                sheet::truth(text).map(u64::from).ok_or_else(|| "write `true` or `false`, or `yes` or `no`".into())
            }
            Type::Enum(id) => self.enum_cell(text, id),
            _ => marks.number(text, ty),
        }
    }

    fn enum_cell(&self, text: &str, id: EnumId) -> Result<u64, Help> {
        let info = &self.enums[id.index()];
        let word = text.split_once('.').filter(|(name, _)| folded(name).eq(folded(info.name))).map_or(text, |it| it.1);
        let values = || info.values.keys().copied();
        let exact = info.values.get_index_of(word);
        let index = exact.or_else(|| values().position(|value| folded(value).eq(folded(word))));
        index.map(|index| index as u64 + 1).ok_or_else(|| {
            let help = self.speller.suggest_or_list("", word, "write one of", values());
            help.map_or_else(|| format!("write a value of `{}`", info.name).into(), Help::words_only)
        })
    }

    pub(super) fn bad_cell(&self, prop: PropId, text: &str, span: Span, help: Help) -> Diagnostic {
        let declared = &self.schema.props[prop.index()];
        let (each, holds) = if declared.is_set { ("each member of ", "is") } else { ("", "holds") };
        let wanted = self.describe(Ty::Is(declared.ty));
        let message = format!("{each}`{}` {holds} {wanted}, but this is {}", declared.name, quoted(text));
        let has_commas = declared.is_set && text.contains(',');
        Diagnostic::error("bad-cell", span, message).help(if has_commas {
            "put `;` between the members".into()
        } else {
            help
        })
    }
}
