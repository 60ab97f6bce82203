//! Narrowing and ordering lists of entities.

use super::needle::Needle;
use super::{Entity, History, Property};
use crate::handles::print_name;
use crate::program::{Type, TypeId};
use crate::world::table::Row;
use crate::world::texts::TextId;
use std::borrow::Cow;

/// The texts that a list is sorted by, so that each is compared once, however many entities have it.
struct Words<'a> {
    world: &'a History,
    all: Vec<Cow<'a, str>>,
    /// One more than the place in `all` of each stored string, and then of each row's default name, or else 0.
    places: Vec<u32>,
}

impl<'a> Words<'a> {
    fn place(&mut self, id: usize, text: impl FnOnce(&'a History) -> Cow<'a, str>) -> i64 {
        if self.places.len() <= id {
            self.places.resize(id + 1, 0);
        }
        if self.places[id] == 0 {
            self.all.push(text(self.world));
            self.places[id] = self.all.len() as u32;
        }
        self.places[id].into()
    }

    fn stored(&mut self, id: u64) -> i64 {
        self.place(id as usize, |world| world.machine.store.texts.get(id as TextId).into())
    }

    fn name(&mut self, ty: TypeId, row: Row) -> i64 {
        let (story, store) = (&*self.world.story.0, &self.world.machine.store);
        match self.world.bits(row, story.program.schema.types[ty.index()].name_prop) {
            0 => self.place(store.texts.id_count() + row as usize, |_| {
                Entity::new(story, ty, row).name(story, store).into()
            }),
            id => self.stored(id),
        }
    }

    /// By what [`Words::place`] gave, and 0 for 0.
    fn ranks(&self) -> Vec<i64> {
        let (mut order, mut ranks) = (Vec::from_iter(0..self.all.len()), vec![0; self.all.len() + 1]);
        order.sort_by_cached_key(|&at| self.all[at].to_lowercase());
        (1..).zip(order).for_each(|(rank, at)| ranks[at + 1] = rank);
        ranks
    }
}

impl History {
    /// Keeps the entities whose name holds a text, whatever its case and accents.
    pub fn retain_named(&self, entities: &mut Vec<Entity>, part: &str) {
        let (story, store) = (&*self.story.0, &self.machine.store);
        let mut needle = Needle::new(part, &store.texts);
        entities.retain(|it| self.holds(it) && needle.is_in(|page| print_name(story, store, (it.ty, it.row), page)));
    }

    /// Sorts entities by a property: an enum in written order, a reference by its name and a set by its size. What is
    /// unset is least, and equals keep their order.
    pub fn sort_entities(&self, entities: &mut Vec<Entity>, property: Property, descending: bool) {
        let (prop, is_name) = (property.id, property == property.owner().name_property());
        let ty = property.story.program.schema.props[prop.index()].ty;
        let mut words = Words { world: self, all: vec![], places: vec![] };
        let key = |entity: &Entity| {
            if !self.has(entity, property) {
                return 0;
            } else if property.is_set() {
                return self.machine.store.sets(prop).len(entity.row) as i64;
            }
            match (ty, self.bits(entity.row, prop)) {
                _ if is_name => words.name(entity.ty, entity.row),
                (Type::Text, id @ 1..) => words.stored(id),
                (Type::Entity(ty), row @ 1..) => words.name(ty, row as Row),
                // A float is held so that it orders as a whole number does.
                (_, bits) => bits as i64,
            }
        };
        let keys: Vec<_> = entities.iter().map(key).collect();
        let ranks = words.ranks();
        let keys = keys.into_iter().map(|key| if words.all.is_empty() { key } else { ranks[key as usize] });
        let mut keyed: Vec<_> = keys.map(|key| if descending { !key } else { key }).zip(0..).collect();
        keyed.sort_by_key(|&(key, _): &(i64, u32)| key);
        let mut unsorted: Vec<_> = std::mem::take(entities).into_iter().map(Some).collect();
        *entities = keyed.iter().filter_map(|&(_, at)| unsorted[at as usize].take()).collect();
    }
}
