//! What a host is handed of a story and its worlds: types, entities, values and records.

mod entity;
mod record;
mod schema;

pub use entity::{Entity, Value};
pub(crate) use entity::{print_name, value_of};
pub use record::{Link, Record};
pub use schema::{EntityType, EnumType, Property, Roles, ValueType};
