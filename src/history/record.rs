//! A sentence of the history. Its text is made only when it is asked for.

use super::{Entity, EntityType};
use crate::compile::Loaded;
use crate::diagnostic::Span;
use crate::maps::Set;
use crate::program::{RuleId, TypeId};
use crate::words::Text;
use crate::world::prose::{Page, Printer, Tag, Template};
use crate::world::table::Row;
use crate::world::texts::Texts;
use crate::world::value::to_float;
use std::fmt;
use std::ops::Range;

const SECRET: &str = "secret";

/// A sentence of the history.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) story: &'a Loaded,
    pub(crate) texts: &'a Texts,
    pub(crate) template: &'a Template,
    pub(crate) values: &'a [u64],
    pub(crate) id: u64,
    pub(crate) year: i64,
    pub(crate) rule: RuleId,
    /// Whether its firing is.
    pub(crate) secret: bool,
}

/// A stretch of a record's text that stands for an entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// In bytes.
    pub range: Range<usize>,
    /// What it leads to.
    pub entity: Entity,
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

    /// 0 is noise, 1 is usual, and higher is a turning point.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.template.weight.unwrap_or_else(|| to_float(self.values[0]))
    }

    /// The name of the event or trigger that made it, or that scheduled the block that did.
    pub fn rule(&self) -> &'a str {
        &self.story.program.rules[self.rule.index()].name
    }

    /// The `record` statement that made it.
    pub fn span(&self) -> Span {
        self.template.span
    }

    /// The tags of its rule, then its own, each once.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let written = self.story.program.rules[self.rule.index()].tags.iter().chain(&self.template.tags);
        let all = written.map(String::as_str).chain(self.secret.then_some(SECRET));
        all.clone()
            .enumerate()
            .filter(move |&(at, tag)| !all.clone().take(at).any(|known| known == tag))
            .map(|(_, tag)| tag)
    }

    /// Whether it is tagged `secret`, or prints a secret entity or property.
    pub fn is_secret(&self) -> bool {
        self.tags().any(|tag| tag == SECRET) || self.prints_secret()
    }

    pub(super) fn prints_secret(&self) -> bool {
        let mut secret = false;
        self.print(&mut Tags(|tag: Tag| secret |= tag.is_secret(|id| EntityType { story: self.story, id }.secrecy())));
        secret
    }

    #[inline(always)]
    pub(crate) fn print(&self, page: &mut impl Page) {
        let values = &self.values[usize::from(self.template.weight.is_none())..];
        Printer { schema: &self.story.program.schema, texts: self.texts }.record(&self.template.pieces, values, page);
    }

    fn marked(&self) -> Text {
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

    /// Visits a participant each time that the text comes to it.
    #[inline]
    pub(super) fn for_participants(&self, mut visit: impl FnMut(TypeId, Row)) {
        self.print(&mut Tags(|tag| {
            if let Tag::Name(ty, row) | Tag::Mention(ty, row) = tag {
                visit(ty, row);
            }
        }));
    }

    /// The links in its text, in the order of their starts. One may lie inside another, and then comes after it.
    pub fn links(&self) -> Vec<Link> {
        let link = |mark: &crate::words::Mark| {
            let (ty, row) = Tag::from_bits(mark.tag).link().filter(|_| mark.start < mark.end)?;
            Some(Link { range: mark.start as usize..mark.end as usize, entity: Entity::new(self.story, ty, row) })
        };
        let mut links: Vec<_> = self.marked().marks().iter().rev().filter_map(link).collect();
        links.sort_by_key(|link| (link.range.start, std::cmp::Reverse(link.range.end)));
        links
    }
}

/// `YEAR: text`.
impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.year, self.marked().as_str())
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Record").field(&self.id).field(&self.to_string()).finish()
    }
}
