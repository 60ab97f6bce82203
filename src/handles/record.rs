//! A sentence of the history. Its text is made only when it is asked for.

use super::{Entity, Value, value_of};
use crate::compile::Loaded;
use crate::diagnostic::Span;
use crate::maps::Set;
use crate::program::value::to_float;
use crate::program::{RuleId, Stance, Type, TypeId};
use crate::words::Text;
use crate::world::prose::{Amends, Page, Piece, Printer, Tag, Template, values_after};
use crate::world::table::Row;
use crate::world::texts::Texts;
use std::fmt;
use std::ops::Range;

/// A sentence of the history.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) story: &'a Loaded,
    pub(crate) texts: &'a Texts,
    pub(crate) template: &'a Template,
    pub(crate) values: &'a [u64],
    /// The arguments of its firing.
    pub(crate) given: &'a [u64],
    pub(crate) id: u64,
    pub(crate) year: i64,
    pub(crate) rule: RuleId,
    /// Whether its firing is.
    pub(crate) secret: bool,
    pub(crate) amends: Amends,
}

/// A stretch of a record's text that stands for an entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// In bytes.
    pub range: Range<usize>,
    /// What it leads to.
    pub entity: Entity,
}

impl Link {
    /// In the order of their starts, and the outer before the inner.
    pub(crate) fn all_in(story: &Loaded, text: &Text) -> Vec<Link> {
        let link = |mark: &crate::words::Mark| {
            let (ty, row) = Tag::from_bits(mark.tag).link().filter(|_| mark.start < mark.end)?;
            Some(Link { range: mark.start as usize..mark.end as usize, entity: Entity::new(story, ty, row) })
        };
        let mut links: Vec<_> = text.marks().iter().rev().filter_map(link).collect();
        links.sort_by_key(|link| (link.range.start, std::cmp::Reverse(link.range.end)));
        links
    }
}

/// A page that keeps no text, and hands on each tag.
struct Tags<F>(F);

impl<F: FnMut(Tag)> Page for Tags<F> {
    fn len(&self) -> usize {
        0
    }
    fn put(&mut self, _: &str) {}
    fn put_stored(&mut self, _: &Texts, _: u32) {}
    fn put_utf8(&mut self, _: &[u8]) {}
    fn tag(&mut self, _: usize, _: usize, tag: Tag) {
        self.0(tag);
    }
}

impl<'a> Record<'a> {
    /// Its number in the history, from 1.
    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The year in which it was made.
    #[inline]
    pub fn year(&self) -> i64 {
        self.year
    }

    /// Its date as the story's `@date` printed it when it was made, or else its year.
    pub fn date(&self) -> String {
        self.dated().map_or_else(|| self.year.to_string(), |date| date.text())
    }

    /// Whether a `@date` gave it a date.
    #[inline]
    pub fn has_date(&self) -> bool {
        self.template.date.is_some()
    }

    /// Appends its [`date`](Record::date) as UTF-8.
    #[inline]
    pub fn write_date(&self, out: &mut Vec<u8>) {
        match self.dated() {
            Some(date) => date.print(out),
            None => out.put(itoa::Buffer::new().format(self.year)),
        }
    }

    /// A record whose text is what `@date` printed for this one.
    #[inline]
    pub(crate) fn dated(&self) -> Option<Record<'a>> {
        let (template, (pieces, values)) = (self.template.date.as_deref()?, self.holes());
        Some(Record { template, values: values_after(pieces, values), amends: Amends::default(), ..*self })
    }

    /// 0 is noise, 1 is usual, and higher is a turning point.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.template.weight.unwrap_or_else(|| to_float(self.values[0]))
    }

    /// The name of the event or trigger that made it, or that scheduled the block that did.
    pub fn rule(&self) -> &'a str {
        &self.story.code.heads[self.rule.index()].name
    }

    /// What the event that made it was called with, by the names of its parameters. A trigger and a schedule block
    /// have none. They may be secret even where the record is not, so keep them from players.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let (story, texts) = (self.story, self.texts);
        let given = story.code.heads[self.rule.index()].parameters.iter().zip(self.given);
        given.map(move |((name, ty), &bits)| (&**name, value_of(story, texts, *ty, bits)))
    }

    /// The `record` statement that made it.
    pub fn span(&self) -> Span {
        self.template.span
    }

    /// The tags of its rule, then its own, each once. `secret` and `public` come from a rule's callers too.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let all = self.written_tags();
        let is_same = |a: &str, b: &str| a == b || a.eq_ignore_ascii_case(b) && Stance::of([a].iter()) != Stance::Plain;
        all.clone()
            .enumerate()
            .filter(move |&(at, tag)| !all.clone().take(at).any(|known| is_same(known, tag)))
            .map(|(_, tag)| tag)
    }

    fn written_tags(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let all = self.story.code.heads[self.rule.index()].tags.iter().chain(&self.template.tags).map(String::as_str);
        let is_revealed = self.amends.is_secret == Some(false);
        all.filter(move |tag| !is_revealed || !tag.eq_ignore_ascii_case(crate::program::SECRET))
    }

    /// Its tags as players may see them. A `public` record has none, which would give a cover story away.
    pub fn public_tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_plain = self.stance() == Stance::Plain && self.amends.is_secret.is_none();
        self.tags().filter(move |_| is_plain)
    }

    fn stance(&self) -> Stance {
        Stance::of(self.written_tags())
    }

    /// Whether it is to be kept from players: it is tagged `secret`, it prints a secret, or it turns on one and is not
    /// tagged `public`.
    pub fn is_secret(&self) -> bool {
        self.is_of_secret_kind() || self.prints_secret()
    }

    /// The part of that which its statement and its firing decide.
    pub(crate) fn is_of_secret_kind(&self) -> bool {
        self.amends.is_secret.unwrap_or_else(|| match self.stance() {
            Stance::Plain => self.secret,
            stance => stance == Stance::Secret,
        })
    }

    /// Whether it prints a secret, if that is not for the story to judge.
    pub(crate) fn verdict(&self) -> Option<bool> {
        self.amends.is_secret.map(|_| false).or(self.amends.prints_secret)
    }

    pub(crate) fn prints_secret(&self) -> bool {
        if let Some(verdict) = self.verdict() {
            return verdict;
        }
        let mut secret = false;
        self.print(&mut Tags(|tag: Tag| secret |= tag.is_secret(|id| self.story.program.schema.secrecy(id))));
        secret
    }

    #[inline(always)]
    fn holes(&self) -> (&'a [Piece], &'a [u64]) {
        let pieces = if self.amends.is_rewritten { &[Piece::Value(Type::Text)] } else { &self.template.pieces[..] };
        (pieces, &self.values[usize::from(self.template.weight.is_none())..])
    }

    #[inline(always)]
    pub(crate) fn print(&self, page: &mut impl Page) {
        let (pieces, values) = self.holes();
        Printer { schema: &self.story.program.schema, texts: self.texts }.record(pieces, values, page);
    }

    pub(crate) fn marked(&self) -> Text {
        let mut text = Text::default();
        self.print(&mut text);
        text
    }

    /// Appends its text as UTF-8, and allocates only if the buffer must grow.
    #[inline]
    pub fn write_text(&self, out: &mut Vec<u8>) {
        self.print(out);
    }

    /// Its text, as it read when the record was made.
    pub fn text(&self) -> String {
        std::mem::take(self.marked().string_mut())
    }

    /// Its participants, each once, in the order in which the text comes to them.
    pub fn entities(&self) -> Vec<Entity> {
        let mut found = Set::<(TypeId, Row)>::default();
        self.for_participants(|ty, row| _ = found.insert((ty, row)));
        found.into_iter().map(|(ty, row)| Entity::new(self.story, ty, row)).collect()
    }

    /// Those of its participants whose types are not secret. Only a record that has been revealed can have others.
    pub fn public_entities(&self) -> Vec<Entity> {
        let mut entities = self.entities();
        entities.retain(|entity| !self.story.program.schema.types[entity.ty.index()].secret);
        entities
    }

    /// Visits a participant each time that the text comes to it.
    #[inline]
    pub(crate) fn for_participants(&self, mut visit: impl FnMut(TypeId, Row)) {
        self.print(&mut Tags(|tag| {
            if let Tag::Name(ty, row) | Tag::Mention(ty, row) = tag {
                visit(ty, row);
            }
        }));
    }

    /// Visits all that it gives away: its participants, and what it links to.
    pub(crate) fn for_named(&self, mut visit: impl FnMut(TypeId, Row)) {
        self.print(&mut Tags(|tag| {
            if let Tag::Name(ty, row) | Tag::Mention(ty, row) | Tag::Link(ty, row) = tag {
                visit(ty, row);
            }
        }));
    }

    /// The links in its text, in the order of their starts. One may lie inside another, and then comes after it.
    pub fn links(&self) -> Vec<Link> {
        Link::all_in(self.story, &self.marked())
    }
}

/// `DATE: text`.
impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.date(), self.marked().as_str())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Record").field(&self.id).field(&self.to_string()).finish()
    }
}
