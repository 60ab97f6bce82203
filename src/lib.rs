//! Moirai generates world histories from `.moi` stories.

mod check;
mod diagnostic;
mod program;
mod syntax;
pub mod words;
