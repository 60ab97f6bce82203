//! People and the households that join them, as family trees have them.

use std::collections::{BTreeMap, BTreeSet};

use super::Export;
use super::view::Kind;
use crate::history::{Entity, Partnership};

/// One adult or two, the older entity first.
pub(super) type Couple = (Entity, Option<Entity>);

#[derive(Default)]
pub(super) struct Family {
    /// From 1.
    pub id: usize,
    /// The times when they were partners. Two may have a child and none.
    pub unions: Vec<Partnership>,
    pub children: Vec<Entity>,
}

pub(super) struct Families {
    pub people: BTreeSet<Entity>,
    pub all: BTreeMap<Couple, Family>,
}

impl Kind<'_> {
    pub(super) fn has_kin(&self) -> bool {
        (!self.parents.is_empty() || self.has_partner) && !self.ty.is_internal()
    }
}

impl Export<'_> {
    pub(super) fn families(&self) -> Families {
        let people = self.people();
        let mut all = BTreeMap::<Couple, Family>::new();
        for person in &people {
            let parents = self.parents(person).into_iter().map(|(_, parent)| parent);
            let mut parents: BTreeSet<_> = parents.filter(|parent| people.contains(parent)).collect();
            if let Some(first) = parents.pop_first() {
                all.entry((first, parents.pop_first())).or_default().children.push(person.clone());
            }
            for union in self.partners(person) {
                if *person < union.partner && people.contains(&union.partner) {
                    all.entry((person.clone(), Some(union.partner.clone()))).or_default().unions.push(union);
                }
            }
        }
        all.values_mut().zip(1..).for_each(|(family, id)| family.id = id);
        Families { people, all }
    }

    fn people(&self) -> BTreeSet<Entity> {
        let population = self.population().map(|kind| kind.ty);
        let kinds: Vec<_> = self.kinds().filter(|kind| kind.has_kin() || Some(kind.ty) == population).collect();
        let everyone = kinds.iter().flat_map(|&kind| self.entities(kind).map(move |person| (kind, person)));
        if self.options.focus.is_empty() {
            return everyone.map(|(_, person)| person).collect();
        }
        let shown = self.options.focus.iter().filter(|entity| self.knows(entity));
        let (persons, others): (BTreeSet<_>, BTreeSet<_>) =
            shown.cloned().partition(|entity| kinds.iter().any(|kind| kind.ty.id == entity.ty));
        let parents = |person: &Entity| self.parents(person).into_iter().map(|(_, parent)| parent).collect();
        let mut people = closure(&persons, parents);
        for heir in closure(&persons, |person| self.children(person)) {
            people.extend(parents(&heir));
            people.extend(self.partners(&heir).into_iter().map(|union| union.partner));
            people.insert(heir);
        }
        // A house or a town stands for those who belong to it.
        let belongs = |(kind, person): &(&Kind, Entity)| {
            kind.fields.iter().flat_map(|&field| self.targets(person, field)).any(|target| others.contains(&target))
        };
        people.extend(everyone.filter(belongs).map(|(_, person)| person));
        people
    }
}

/// The start, and all that steps lead to from it.
fn closure(start: &BTreeSet<Entity>, step: impl Fn(&Entity) -> Vec<Entity>) -> BTreeSet<Entity> {
    let (mut found, mut pending) = (start.clone(), Vec::from_iter(start.iter().cloned()));
    while let Some(next) = pending.pop() {
        pending.extend(step(&next).into_iter().filter(|entity| found.insert(entity.clone())));
    }
    found
}
