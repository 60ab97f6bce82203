//! A seeded text generator.

mod modifiers;
mod text;

pub(crate) use modifiers::Modifier;
pub(crate) use text::{Mark, Position, Text};
