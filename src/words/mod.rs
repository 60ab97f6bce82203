//! A seeded text generator.

mod modifiers;
mod text;

pub(crate) use modifiers::Modifier;
pub(crate) use text::{Mark, Position, Text};

mod drawer;
mod grammar;
mod rng;

pub(crate) use drawer::{DrawError, Drawer, Step};
pub use drawer::{Limit, Limits};
pub(crate) use grammar::{
    EntryDef, Feature, Fix, Grammar, GrammarError, GrammarErrorKind, HoleId, ModifierDef, PieceDef, Place, PoolDef,
    PoolId, Reached, SlotDef,
};
pub use rng::Rng;
