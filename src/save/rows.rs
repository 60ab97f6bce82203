//! The rows of data files in a save, by which an edited file is known again.

use serde::{Deserialize, Serialize};

use super::shape::Numbers;
use crate::program::{DataRow, Program, PropId, Type};
use crate::words::Rng;
use crate::world::table::Row;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Imported {
    /// The number of its type, and its entity.
    pub ty: u32,
    pub row: Row,
    pub identity: String,
    /// Hashes of its name, which is 0 if it has none, and of all its values.
    pub name: u64,
    pub values: u64,
    /// Whether only an earlier file had it.
    pub gone: bool,
}

impl Imported {
    /// Those that have an entity.
    pub(super) fn all(program: &Program, entities: &[Row], numbers: &Numbers) -> impl Iterator<Item = Imported> {
        let rows = program.data.rows.iter().zip(entities).filter(|(_, row)| **row != 0);
        rows.map(|(from, &row)| Imported { row, ..Imported::new(program, from, numbers) })
    }

    /// The hashes do not depend on the names or the order of properties, nor on the order of an enum.
    pub(super) fn new(Program { data, schema, .. }: &Program, from: &DataRow, numbers: &Numbers) -> Imported {
        let hash = |&(prop, value): &(PropId, u64)| {
            let value = match schema.props[prop.index()].ty {
                Type::Text => Rng::label(data.text(value)),
                Type::Entity(to) if !schema.types[to.index()].singleton => {
                    Rng::label(data.text(data.rows[value as usize - 1].identity))
                }
                Type::Enum(id) => numbers.values[id.index()][value as usize].into(),
                _ => value,
            };
            Rng::new(numbers.props[prop.index()].into()).fork(value).key()
        };
        let cells = || data.cells(from).iter().filter(|cell| cell.1 != 0);
        Imported {
            ty: numbers.types[from.ty.index()],
            row: 0,
            identity: data.text(from.identity).into(),
            name: cells().find(|cell| cell.0 == schema.types[from.ty.index()].name_prop).map_or(0, hash),
            values: cells().map(hash).fold(0, u64::wrapping_add),
            gone: false,
        }
    }
}
