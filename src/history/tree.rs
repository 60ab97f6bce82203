//! The part of a family that is drawn around one entity.

use super::{Entity, History, Partnership};
use crate::maps::Map;
use std::collections::BTreeMap;

/// An entity with its ancestors, siblings and descendants, and the partners and other parents that go with them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FamilyTree {
    /// Each once and the entity first, with a generation: -1 for a parent, 1 for a child. Someone who is related in
    /// two ways has that of the first that was found.
    pub people: Vec<(Entity, i32)>,
    /// Each pair of those, older first, that were partners or have a child in the tree, with their partnerships.
    pub couples: BTreeMap<(Entity, Entity), Vec<Partnership>>,
    /// Whether anyone was left out for lack of room.
    pub truncated: bool,
}

impl History {
    /// The tree from `up` generations above an entity to `down` below it, with at most `most` people, nearest first.
    pub fn family_tree(&self, entity: &Entity, (up, down): (u32, u32), most: usize) -> FamilyTree {
        let (mut people, mut truncated) = (Map::<Entity, i32>::default(), false);
        // Tells whether someone is new in the tree.
        let mut add = |person: &Entity, generation: i32| {
            let (new, room) = (!people.contains_key(person), people.len() < most);
            truncated |= new && !room;
            new && room && people.insert(person.clone(), generation).is_none()
        };
        add(entity, 0);
        let (mut above, mut below) = (vec![entity.clone()], vec![entity.clone()]);
        for step in 0..=up.max(down).min(most as u32) {
            let generation = step as i32;
            let parents = above.iter().filter(|_| step < up).flat_map(|person| self.parents(person));
            above = parents.filter(|parent| add(parent, -generation - 1)).collect();
            let children = below.iter().filter(|_| step < down).flat_map(|person| self.children(person));
            let children: Vec<_> = children.filter(|child| add(child, generation + 1)).collect();
            let siblings = if step == 0 && up > 0 { self.siblings(entity) } else { vec![] };
            for sibling in siblings {
                if add(&sibling.entity, 0) {
                    self.parents(&sibling.entity).iter().for_each(|parent| _ = add(parent, -1));
                }
            }
            let partners = below.iter().flat_map(|person| self.partners(person)).map(|union| union.partner);
            for spouse in partners.chain(children.iter().flat_map(|child| self.parents(child))) {
                add(&spouse, generation);
            }
            below = children;
        }
        let mut couples = BTreeMap::<_, Vec<_>>::new();
        for person in people.keys() {
            for union in self.partners(person) {
                if *person < union.partner && people.contains_key(&union.partner) {
                    couples.entry((person.clone(), union.partner.clone())).or_default().push(union);
                }
            }
            if let [a, b] = &self.parents(person)[..]
                && people.contains_key(a)
                && people.contains_key(b)
            {
                couples.entry((a.min(b).clone(), a.max(b).clone())).or_default();
            }
        }
        FamilyTree { people: people.into_iter().collect(), couples, truncated }
    }
}
