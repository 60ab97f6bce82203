//! What a page is made of, and how one with long lists becomes several.

use std::borrow::Cow;

use crate::export::annals::Linked;
use crate::history::Entity;
use crate::program::TypeId;

/// The most items of a list on one page.
pub(super) const PAGE: usize = 500;
/// The most items of a side list on its subject's first page.
const GLIMPSE: usize = 30;
/// The most records of a chapter whose first page prints all of it. They are some 400 sheets.
const MOST_PRINTED: usize = 20_000;

#[derive(Clone, PartialEq)]
pub(in crate::export) enum Subject {
    Home,
    /// From 0.
    Chapter(usize),
    Index(TypeId),
    Entity(Entity),
}

#[derive(Clone, PartialEq)]
pub(in crate::export) struct Address {
    pub subject: Subject,
    /// Which of the subject's pages, from 0.
    pub part: usize,
    /// The id of a record there.
    pub anchor: Option<u32>,
}

impl Address {
    /// The entity whose first page this is.
    pub(in crate::export) fn entity(&self) -> Option<&Entity> {
        if let (Subject::Entity(entity), 0) = (&self.subject, self.part) { Some(entity) } else { None }
    }
}

impl From<Subject> for Address {
    fn from(subject: Subject) -> Address {
        Address { subject, part: 0, anchor: None }
    }
}

#[derive(Clone)]
pub(in crate::export) struct Item {
    pub text: Linked<Address>,
    /// Set small beside it. It may be empty.
    pub note: String,
    pub moment: Option<Moment>,
}

impl Item {
    pub(super) fn listed(text: Linked<Address>, note: String) -> Item {
        Item { text, note, moment: None }
    }
}

/// What an item has if it is a record.
#[derive(Clone)]
pub(in crate::export) struct Moment {
    pub date: String,
    /// Its place in the chronicle.
    pub home: Address,
    pub is_turning_point: bool,
    pub is_noise: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::export) enum Style {
    /// Records in their own place.
    Annals,
    /// Records that are repeated from the chronicle.
    Timeline,
    /// A list that is the point of its page.
    Index,
    /// A list beside the main matter.
    Aside,
}

pub(in crate::export) struct Section {
    pub heading: Cow<'static, str>,
    pub style: Style,
    pub items: Vec<Item>,
    /// If the list is split: some of its pages by number, each a link but for this one.
    pub pager: Vec<Linked<Address>>,
    /// On a chapter's first page, what its other pages hold, for printing.
    pub rest: Vec<Item>,
}

impl Section {
    pub(super) fn new(heading: impl Into<Cow<'static, str>>, style: Style, items: Vec<Item>) -> Section {
        Section { heading: heading.into(), style, items, pager: vec![], rest: vec![] }
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = &Address> {
        self.items.iter().flat_map(|item| &item.text.links).map(|(_, target)| target)
    }
}

pub(in crate::export) struct Page {
    pub address: Address,
    /// The way up.
    pub above: Option<Linked<Address>>,
    pub title: String,
    pub subtitle: String,
    /// What `@summary` says of its subject.
    pub summary: Option<Item>,
    pub sections: Vec<Section>,
    /// The chapters before and after.
    pub neighbours: [Option<Linked<Address>>; 2],
}

impl Page {
    pub(super) fn new(subject: Subject, title: String) -> Page {
        let (above, subtitle, summary, sections, neighbours) = Default::default();
        Page { address: subject.into(), above, title, subtitle, summary, sections, neighbours }
    }

    /// This page without its empty lists and with the start of each long one, and then pages for the rest.
    pub(super) fn split(mut self) -> impl Iterator<Item = Page> {
        self.sections.retain(|section| !section.items.is_empty());
        let (subject, mut pages) = (&self.address.subject, vec![]);
        for section in &mut self.sections {
            let kept = if section.style == Style::Aside { GLIMPSE } else { PAGE }.min(section.items.len());
            if section.style == Style::Annals && section.items.len() <= MOST_PRINTED {
                section.rest = section.items[kept..].to_vec();
            }
            let mut rest = section.items.split_off(kept).into_iter();
            let (before, count) = (pages.len(), 1 + rest.len().div_ceil(PAGE));
            let address = |at| Address { part: if at == 0 { 0 } else { before + at }, ..subject.clone().into() };
            let style = if section.style == Style::Aside { Style::Index } else { section.style };
            for at in 1..count {
                let (heading, items) = (section.heading.clone(), rest.by_ref().take(PAGE).collect());
                pages.push(Page {
                    address: address(at),
                    above: self.above.clone(),
                    subtitle: format!("{heading}, page {} of {count}", at + 1),
                    sections: vec![Section { pager: pager(at, count, address), ..Section::new(heading, style, items) }],
                    neighbours: self.neighbours.clone(),
                    ..Page::new(subject.clone(), self.title.clone())
                });
            }
            section.pager = if count > 1 { pager(0, count, address) } else { vec![] };
        }
        std::iter::once(self).chain(pages)
    }
}

/// Steps grow tenfold, so that any page is a few links away and the pager stays short.
fn pager(current: usize, count: usize, address: impl Fn(usize) -> Address) -> Vec<Linked<Address>> {
    let steps = [0, 1, 2, 10, 100, 1000, 10_000].into_iter();
    let near = steps.flat_map(|step| [current.checked_sub(step), Some(current + step)]).flatten();
    let shown: std::collections::BTreeSet<_> = near.filter(|&at| at < count).chain([0, count - 1]).collect();
    let link = |at: usize| match (at + 1).to_string() {
        number if at == current => Linked::plain(number),
        number => Linked::link(number, address(at)),
    };
    shown.into_iter().map(link).collect()
}
