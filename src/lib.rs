//! Moirai generates world histories from `.moi` stories.

mod check;
mod diagnostic;
mod syntax;
pub mod words;
