//! How an entity is introduced: who it was, and what it did.

use super::{Address, Item, Page, Wiki};
use crate::export::annals::{DEEDS, Linked};
use crate::export::text::{caption, full_stop};
use crate::history::Entity;
use crate::program::Schema;

/// How many a sentence names. A property by which more than these refer to an entity is no office of its own.
const MOST_NAMED: usize = 4;
/// How many offices introduce an entity that has no `@summary`.
const MOST_OFFICES: usize = 3;

impl Wiki<'_, '_> {
    /// For a page whose lists come after its records: the subject's offices unless it has a summary, and its nearest kin.
    pub(in crate::export) fn ties(&self, page: &Page) -> Option<Item> {
        let entity = page.address.entity()?;
        let offices = if page.summary.is_none() { self.offices(entity, |_| true) } else { vec![] };
        self.in_sentences([offices, self.kin(entity)].concat())
    }

    /// The `@summary` of `Time`, which introduces the world.
    pub(in crate::export) fn opening(&self) -> Option<Item> {
        self.summary(&Entity::new(&self.export.world.story.0, Schema::TIME, 1))
    }

    pub(in crate::export) fn summary(&self, entity: &Entity) -> Option<Item> {
        let summary = self.export.summary(entity)?;
        let mut text = summary.text.retarget(|other| self.address(Some(other).filter(|it| it != entity)?));
        text.text += full_stop(&text.text);
        Some(Item::listed(text, if summary.secret { "secret".into() } else { String::new() }))
    }

    /// Such as `Ruler of`, with the realms whose `ruler` it is.
    pub(in crate::export) fn offices(
        &self,
        entity: &Entity,
        keep: impl Fn(&Entity) -> bool,
    ) -> Vec<(String, Vec<Entity>)> {
        let kept = |(field, of): (_, Vec<_>)| (field, Vec::from_iter(of.into_iter().filter(&keep)));
        let held = self.referrers(entity).filter(|(field, _)| !field.is_set()).map(kept);
        let offices = held.filter(|(_, of)| (1..=MOST_NAMED).contains(&of.len()));
        offices.take(MOST_OFFICES).map(|(field, of)| (format!("{} of", caption(field.name())), of)).collect()
    }

    pub(in crate::export) fn kin(&self, entity: &Entity) -> Vec<(String, Vec<Entity>)> {
        let export = self.export;
        let mut partners: Vec<Entity> = vec![];
        for union in export.partners(entity) {
            if partners.len() > MOST_NAMED || !partners.contains(&union.partner) {
                partners.push(union.partner);
            }
        }
        let parents = export.parents(entity).into_iter().map(|(_, parent)| parent).collect();
        let ties = [("Child of", parents), ("Partner of", partners), ("Parent of", export.children(entity))];
        ties.into_iter().filter(|(_, kin)| !kin.is_empty()).map(|(tie, kin)| (tie.into(), kin)).collect()
    }

    /// `Child of Ada and Bram. Parent of Col.`
    pub(in crate::export) fn in_sentences(&self, ties: Vec<(String, Vec<Entity>)>) -> Option<Item> {
        let mut text = Linked::<Address>::plain("");
        for (tie, others) in ties {
            text.text.extend([if text.text.is_empty() { "" } else { " " }, &tie]);
            for (at, other) in others.iter().enumerate().take(MOST_NAMED) {
                text.text += if at == 0 { " " } else { [", ", " and "][usize::from(at + 1 == others.len())] };
                text.append(self.link(self.export.label(other), other.clone()));
            }
            text.text += if others.len() > MOST_NAMED { " and others." } else { full_stop(&text.text) };
        }
        (!text.text.is_empty()).then(|| Item::listed(text, String::new()))
    }

    /// The heaviest records of a life that is too long to take in at a glance.
    pub(super) fn remembered_for(&self, entity: &Entity) -> Vec<Item> {
        if self.annals.life(entity).len() <= 3 * DEEDS {
            return vec![];
        }
        let deeds = self.annals.deeds(entity, |it| it.weight());
        self.excerpts(deeds.iter().filter(|&&place| self.annals.record(place).weight() > 1.0), Some(entity))
    }
}
