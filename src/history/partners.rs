//! Partners past and present, read from the changes to a type's `@partner` property.

use super::groups::Pairs;
use super::growing::Mark;
use super::{Entity, History};
use crate::program::TypeId;
use crate::world::ledger::{Offset, Raw};
use crate::world::table::Row;

/// A time during which two entities were partners.
///
/// It begins when either names the other. It ends when either stops doing so, or dies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Partnership {
    /// The other one.
    pub partner: Entity,
    /// Its first year.
    pub from: i64,
    /// Its last year, unless it goes on.
    pub to: Option<i64>,
    /// Whether either died in that year.
    pub ended_by_death: bool,
}

/// For each entity, the changes by which it named a partner or was named as one, or stopped being so.
struct Vows;

impl Pairs for Vows {
    fn for_each(world: &History, _: Mark, mut visit: impl FnMut(TypeId, Row, u32)) {
        let (schema, tables) = (&world.story.0.program.schema, &world.machine.store.tables);
        // By property, if it is a partner: whom each row names.
        let mut named: Vec<Vec<Row>> = vec![vec![]; schema.props.len()];
        for (ty, table) in schema.types.iter().zip(tables) {
            ty.roles.partner.iter().for_each(|prop| named[prop.index()] = vec![0; table.count() as usize + 1]);
        }
        for (offset, entry) in world.ledger().entries() {
            if let Raw::Changed(prop, row, new) = entry
                && let Some(partner) = named[prop.index()].get_mut(row as usize)
            {
                let concerned = [row, new as Row, std::mem::replace(partner, new as Row)];
                let ty = schema.props[prop.index()].owner;
                concerned.into_iter().filter(|&row| row != 0).for_each(|row| visit(ty, row, offset));
            }
        }
    }
}

impl History {
    /// An entity's partnerships in the order in which they began, if the history is kept. Both partners have the same
    /// one, even if only one of them names the other.
    pub fn partners(&self, entity: &Entity) -> Vec<Partnership> {
        if self.type_of(entity).and_then(|ty| ty.roles().partner).is_none() {
            return vec![];
        }
        let year_of = |offset: Offset| self.entry(offset).map_or(0, |(position, _)| position.year);
        let (ty, me) = (entity.ty, entity.row);
        let mut all: Vec<Partnership> = vec![];
        // By partner, the place in `all` of a partnership that has not ended.
        let (mut open, mut mine) = (std::collections::BTreeMap::<Row, usize>::new(), 0);
        for offset in self.index.passing().partnerships.of::<Vows>(self, ty, me) {
            let Raw::Changed(_, row, new) = self.ledger().at(offset) else { continue };
            let (left, joined) = match (row == me, new as Row) {
                (true, new) => (std::mem::replace(&mut mine, new), new),
                (false, new) if new == me => (0, row),
                (false, _) => (row, 0),
            };
            if let Some(at) = open.remove(&left) {
                all[at].to = Some(year_of(offset));
            }
            if joined != 0 && joined != me {
                open.entry(joined).or_insert_with(|| {
                    let partner = Entity::new(&self.story.0, ty, joined);
                    all.push(Partnership { partner, from: year_of(offset), to: None, ended_by_death: false });
                    all.len() - 1
                });
            }
        }
        let my_death = self.life_of(ty, me).died;
        for union in &mut all {
            let deaths = [my_death, self.life_of(ty, union.partner.row).died];
            let death = deaths.into_iter().flatten().min().map(|year| year.max(union.from));
            if death.is_some_and(|death| union.to.is_none_or(|to| death <= to)) {
                (union.to, union.ended_by_death) = (death, true);
            }
        }
        all
    }
}
