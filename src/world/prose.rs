//! How values print, and how a record is held: as its template and its values, with text made only when it is read.

use super::table::Row;
use super::texts::{TextId, Texts, UNKNOWN};
use crate::diagnostic::Span;
use crate::program::value::to_float;
use crate::program::{Schema, Type, TypeId};
use crate::words::Text;

/// A piece of a string. All but `Literal` and `Secret` take a value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Literal(TextId),
    /// The value of an entity also holds its name at that moment: see [`named`].
    Value(Type),
    Mention(TypeId),
    Secret,
}

/// What the records made at one place in a story share.
pub(crate) struct Template {
    pub pieces: Vec<Piece>,
    /// If it is not fixed, it is the first value.
    pub weight: Option<f64>,
    pub tags: Vec<String>,
    pub span: Span,
    /// What `@date` prints. A record's values for it follow those of its text.
    pub date: Option<Box<Template>>,
}

impl Template {
    pub(crate) fn of_date(pieces: Vec<Piece>) -> Box<Template> {
        Box::new(Template { pieces, weight: Some(0.0), tags: vec![], span: Span::NOWHERE, date: None })
    }
}

/// What has been done to a record since it was made. The ledger holds it in the top bits of the record's template.
#[derive(Clone, Copy, Default)]
pub(crate) struct Amends {
    /// After any weight, its only value is its whole text.
    pub is_rewritten: bool,
    /// Whether it printed a secret under the story of its time, where today's might judge otherwise.
    pub prints_secret: Option<bool>,
    pub is_secret: Option<bool>,
}

impl Amends {
    /// The most templates, of all a world's stories.
    pub(crate) const TEMPLATES: u32 = 1 << 23;

    pub(crate) fn join(self, template: u32) -> u32 {
        let code = |verdict: Option<bool>| verdict.map_or(0, |verdict| 2 | u32::from(verdict));
        template
            + Amends::TEMPLATES
                * (code(self.is_secret) << 3 | code(self.prints_secret) << 1 | u32::from(self.is_rewritten))
    }

    #[inline(always)]
    pub(crate) fn split(joined: u32) -> (usize, Amends) {
        let (bits, verdict) = (joined / Amends::TEMPLATES, |code: u32| (code & 2 != 0).then_some(code & 1 != 0));
        let amends =
            Amends { is_rewritten: bits & 1 != 0, prints_secret: verdict(bits >> 1), is_secret: verdict(bits >> 3) };
        ((joined % Amends::TEMPLATES) as usize, amends)
    }
}

/// What a mark in a text means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// A link to a participant.
    Name(TypeId, Row),
    Link(TypeId, Row),
    Mention(TypeId, Row),
    Secret,
}

impl Tag {
    #[inline]
    pub(crate) fn bits(self) -> u64 {
        let (kind, ty, row) = match self {
            Tag::Name(ty, row) => (0, ty.0, row),
            Tag::Link(ty, row) => (1, ty.0, row),
            Tag::Mention(ty, row) => (2, ty.0, row),
            Tag::Secret => (3, 0, 0),
        };
        kind << 62 | u64::from(ty) << 32 | u64::from(row)
    }

    /// What it leads to, if it is a link.
    #[inline]
    pub(crate) fn link(self) -> Option<(TypeId, Row)> {
        let (Tag::Name(ty, row) | Tag::Link(ty, row)) = self else { return None };
        Some((ty, row))
    }

    /// `secrecy` tells whether a type is secret, and whether its names are.
    #[inline]
    pub(crate) fn is_secret(self, secrecy: impl FnOnce(TypeId) -> [bool; 2]) -> bool {
        let (Tag::Name(ty, _) | Tag::Link(ty, _) | Tag::Mention(ty, _)) = self else { return true };
        let [type_is, name_is] = secrecy(ty);
        type_is || name_is && matches!(self, Tag::Name(..))
    }

    pub(crate) fn from_bits(bits: u64) -> Tag {
        let (ty, row) = (TypeId((bits << 2 >> 34) as u32), bits as Row);
        [Tag::Name(ty, row), Tag::Link(ty, row), Tag::Mention(ty, row), Tag::Secret][(bits >> 62) as usize]
    }
}

/// Where prose is written.
pub(crate) trait Page {
    fn len(&self) -> usize;
    fn put(&mut self, text: &str);
    fn put_stored(&mut self, texts: &Texts, id: TextId) {
        self.put(texts.get(id));
    }
    fn put_utf8(&mut self, bytes: &[u8]) {
        self.put(&String::from_utf8_lossy(bytes));
    }
    fn tag(&mut self, _start: usize, _end: usize, _tag: Tag) {}
}

impl Page for Vec<u8> {
    #[inline(always)]
    fn len(&self) -> usize {
        Vec::len(self)
    }
    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
    }
    #[inline(always)]
    fn put_stored(&mut self, texts: &Texts, id: TextId) {
        texts.append(id, self);
    }
    #[inline(always)]
    fn put_utf8(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

impl Page for Text {
    #[inline]
    fn len(&self) -> usize {
        Text::len(self)
    }
    #[inline]
    fn put(&mut self, text: &str) {
        self.push_str(text);
    }
    #[inline]
    fn tag(&mut self, start: usize, end: usize, tag: Tag) {
        self.mark(start as u32, end as u32, tag.bits());
    }
}

/// An entity with its name.
#[inline(always)]
pub(crate) fn named(row: Row, name: u64) -> u64 {
    u64::from(row) | name << 32
}

/// Prints pieces. Any text among their values is a stored string.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub schema: &'a Schema,
    pub texts: &'a Texts,
}

impl Printer<'_> {
    #[inline(always)]
    pub(crate) fn piece(self, piece: Piece, value: u64, page: &mut impl Page) {
        let (start, row) = (page.len(), value as Row);
        match piece {
            Piece::Literal(id) => page.put_stored(self.texts, id),
            Piece::Value(Type::Entity(ty)) => {
                match (value >> 32) as TextId {
                    0 if row != 0 => self.default_name(ty, row, page),
                    name => page.put_stored(self.texts, name),
                }
                if row != 0 {
                    page.tag(start, page.len(), Tag::Name(ty, row));
                }
            }
            Piece::Value(Type::Text) => page.put_stored(self.texts, value as TextId),
            Piece::Value(ty) => self.scalar(ty, value, page),
            Piece::Mention(_) if row == 0 => {}
            Piece::Mention(ty) => page.tag(start, start, Tag::Mention(ty, row)),
            Piece::Secret => page.tag(start, start, Tag::Secret),
        }
    }

    pub(crate) fn default_name(self, ty: TypeId, row: Row, page: &mut impl Page) {
        let ty = &self.schema.types[ty.index()];
        page.put(&ty.name);
        if !ty.singleton {
            page.put(" ");
            page.put(itoa::Buffer::new().format(row));
        }
    }

    fn scalar(self, ty: Type, value: u64, page: &mut impl Page) {
        match ty {
            Type::Bool => page.put(if value == 0 { "false" } else { "true" }),
            Type::Enum(_) if value == 0 => page.put(UNKNOWN),
            Type::Enum(id) => page.put(&self.schema.enums[id.index()].values[value as usize - 1]),
            Type::Float => print_float(to_float(value), page),
            Type::Percentage => {
                print_float(to_float(value), page);
                page.put("%");
            }
            _ => page.put(itoa::Buffer::new().format(value as i64)),
        }
    }

    /// Prints a record from the values that the ledger holds for it, after its weight.
    #[inline(always)]
    pub(crate) fn record(self, pieces: &[Piece], mut values: &[u64], page: &mut impl Page) {
        for &piece in pieces {
            if let Piece::Literal(id) = piece {
                page.put_stored(self.texts, id);
                continue;
            }
            let mut value = 0;
            if !matches!(piece, Piece::Secret) {
                (value, values) = (values[0], &values[1..]);
            }
            if matches!(piece, Piece::Value(Type::Text)) && value & INLINE != 0 {
                values = print_inline(value, values, page);
            } else {
                self.piece(piece, value, page);
            }
        }
    }
}

/// The values that follow those of some pieces.
#[inline]
pub(crate) fn values_after<'a>(pieces: &[Piece], values: &'a [u64]) -> &'a [u64] {
    pieces.iter().fold(values, |values, piece| match piece {
        Piece::Literal(_) | Piece::Secret => values,
        Piece::Value(Type::Text) if values[0] & INLINE != 0 => &values[1 + words_after(values[0])..],
        _ => &values[1..],
    })
}

/// At most two decimals, with no trailing zeros.
pub(crate) fn print_float(float: f64, page: &mut impl Page) {
    if float.abs() >= 1e15 {
        return page.put(format!("{float:.2}").trim_end_matches('0').trim_end_matches('.'));
    }
    // The fraction is exact, and so is its product up to the rounding error, which settles a near tie.
    let fraction = float.abs().fract();
    let (scaled, whole) = (fraction * 100.0, float.abs() as i64);
    let nudge = if scaled.fract() == 0.5 { libm::fma(fraction, 100.0, -scaled) } else { 0.0 };
    let rounded = if nudge == 0.0 { scaled.round_ties_even() } else { scaled + 0.5_f64.copysign(nudge) };
    let hundredths = whole * 100 + rounded as i64;
    if float < 0.0 && hundredths != 0 {
        page.put("-");
    }
    page.put(itoa::Buffer::new().format(hundredths / 100));
    let (tens, units) = ((hundredths / 10 % 10) as u8, (hundredths % 10) as u8);
    let decimals = [b'.', b'0' + tens, b'0' + units];
    page.put_utf8(&decimals[..if units != 0 { 3 } else { 2 * usize::from(tens != 0) }]);
}

/// Set in a record's value for text that is no stored string: its marks and bytes follow it.
pub(crate) const INLINE: u64 = 1 << 63;

/// The number of words that [`hold_inline`] adds after the first.
#[inline]
pub(crate) fn inline_words(text: &Text) -> usize {
    2 * text.marks().len() + text.len().div_ceil(8)
}

/// That number again, from the first word.
pub(crate) fn words_after(header: u64) -> usize {
    2 * ((header ^ INLINE) >> 32) as usize + (header as u32 as usize).div_ceil(8)
}

pub(crate) fn hold_inline(text: &Text, words: &mut Vec<u64>) {
    words.push(INLINE | (text.marks().len() as u64) << 32 | text.len() as u64);
    let (whole, rest) = text.as_str().as_bytes().as_chunks();
    words.extend(whole.iter().map(|bytes| u64::from_ne_bytes(*bytes)));
    if !rest.is_empty() {
        words.push(rest.iter().rev().fold(0_u64, |word, &byte| word << 8 | u64::from(byte)).to_le());
    }
    for mark in text.marks() {
        words.extend([u64::from(mark.start) | u64::from(mark.end) << 32, mark.tag]);
    }
}

/// Gives the values that follow the text.
pub(crate) fn print_inline<'a>(header: u64, values: &'a [u64], page: &mut impl Page) -> &'a [u64] {
    let (start, len, marks) = (page.len(), header as u32 as usize, ((header ^ INLINE) >> 32) as usize);
    let (bytes, rest) = values.split_at(len.div_ceil(8));
    page.put_utf8(&bytemuck::cast_slice(bytes)[..len]);
    let (marks, rest) = rest.split_at(2 * marks);
    for &[span, tag] in marks.as_chunks().0 {
        page.tag(start + span as u32 as usize, start + (span >> 32) as usize, Tag::from_bits(tag));
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Rng;

    #[test]
    fn floats_print_as_their_exact_value_rounds() {
        let mut rng = Rng::new(5);
        let near_ties = (0..20_000).map(|n| f64::from(n - 10_000) / 200.0);
        let spread = (0..20_000).map(|n| (rng.unit() - 0.5) * libm::exp10(f64::from(n % 22) - 4.0));
        for float in near_ties.chain(spread) {
            let mut page = vec![];
            print_float(float, &mut page);
            let exact = format!("{float:.2}");
            let wanted = exact.trim_end_matches('0').trim_end_matches('.');
            assert_eq!(String::from_utf8(page).unwrap(), if wanted == "-0" { "0" } else { wanted }, "{float}");
        }
    }
}
