//! The explorer's requests and answers.

pub mod types;
#[cfg(test)]
mod typescript;
