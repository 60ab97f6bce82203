//! What each firing of a cascade did to the entities that steps wait on, as a trigger would see it.

use super::cascade::Cascade;
use crate::program::{Awaited, Program, PropId, TypeId};
use crate::world::ledger::{Packing, Raw};
use crate::world::table::Row;

/// A creation, or a write. For a set, the value is a member, and `old` and `new` tell whether the set held it.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub node: u32,
    pub ty: TypeId,
    pub row: Row,
    /// None for a creation, whose `new` tells whether it was secret.
    pub prop: Option<PropId>,
    pub member: u64,
    pub old: u64,
    pub new: u64,
}

pub(super) struct Touches {
    /// By type: whether any step waits on it.
    types: Vec<bool>,
    /// By property, if its changes matter: each row's value so far.
    values: Vec<Option<Vec<u64>>>,
    /// Those of one cascade that changed something in the end: by firing, then by entity, a creation first.
    pub all: Vec<Touch>,
}

impl Touches {
    pub(super) fn new(program: &Program) -> Touches {
        let schema = &program.schema;
        let (mut types, mut values) = (vec![false; schema.types.len()], vec![None; schema.props.len()]);
        for pattern in program.tales.iter().flat_map(|tale| tale.patterns()) {
            match &pattern.awaits {
                Awaited::Event(_) => {}
                Awaited::Created(ty) => types[ty.index()] = true,
                Awaited::Changed(ty, watched) => {
                    types[ty.index()] = true;
                    let props = if watched.is_empty() { &schema.types[ty.index()].props } else { watched };
                    props.iter().for_each(|prop| values[prop.index()] = Some(vec![]));
                }
            }
        }
        types.truncate(if types.contains(&true) { types.len() } else { 0 });
        Touches { types, values, all: vec![] }
    }

    /// Cascades must come in order, and none may be left out.
    pub(super) fn read(&mut self, program: &Program, cascade: &Cascade) {
        self.all.clear();
        if self.types.is_empty() {
            return;
        }
        for &(node, ref deed) in &cascade.deeds {
            match *deed {
                Raw::Created(ty, row, secret) if self.types[ty.index()] => {
                    self.all.push(Touch { node, ty, row, prop: None, member: 0, old: 2, new: secret.into() });
                }
                Raw::Changed(prop, row, value) | Raw::Added(prop, row, value) | Raw::Removed(prop, row, value) => {
                    let Some(values) = &mut self.values[prop.index()] else { continue };
                    let declared = &program.schema.props[prop.index()];
                    let value = Packing::of(declared.ty).unpack(value);
                    let (member, old, new) = match deed {
                        Raw::Added(..) => (value, 0, 1),
                        Raw::Removed(..) => (value, 1, 0),
                        _ => {
                            values.resize(values.len().max(row as usize + 1), 0);
                            (0, std::mem::replace(&mut values[row as usize], value), value)
                        }
                    };
                    self.all.push(Touch { node, ty: declared.owner, row, prop: Some(prop), member, old, new });
                }
                _ => {}
            }
        }
        let place = |it: &Touch| (it.node, it.ty, it.row, it.prop, it.member);
        self.all.sort_by_key(place);
        self.all.dedup_by(|later, first| (place(later) == place(first)).then(|| first.new = later.new).is_some());
        self.all.retain(|touch| touch.old != touch.new);
    }

    pub(super) fn bytes(&self) -> usize {
        self.values.iter().flatten().map(|values| 8 * values.len()).sum::<usize>() + size_of_val(&self.all[..])
    }
}
