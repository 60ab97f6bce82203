//! Turns a grammar for Kate Compton's Tracery into the tables of a story.
//!
//! A Tracery action is seen by every symbol expanded after it, while a binding lasts only for its own entry. So a
//! table is given the variables that it reads as parameters, and hands back those that it sets as forms.

mod convert;
mod json;
mod layout;
mod modifiers;
mod names;
mod recursion;
mod rule;
#[cfg(test)]
mod tests;

use crate::maps::{Map, Set};
use std::fmt;

/// How deep actions may nest.
const MAX_DEPTH: usize = 200;
/// How much may be written in all, roughly in bytes, beyond what the size of the grammar explains.
const MAX_GROWTH: usize = 64 << 20;

/// A Tracery grammar as a story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// The text of a `.moi` file, with a table for each symbol, in the grammar's order.
    pub story: String,
    /// Each place where the story departs from the grammar. A host should show them all.
    pub warnings: Vec<ImportProblem>,
}

/// Something in one symbol of a Tracery grammar that has no equal in a story.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImportProblem {
    /// The symbol, as the grammar spells it.
    pub symbol: String,
    /// What is wrong, and what was done or can be done about it.
    pub message: String,
}

/// Why a Tracery grammar gave no story.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportError {
    /// The text is not JSON, or not an object of symbols.
    Json {
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
        /// What was found there.
        message: String,
    },
    /// Symbols that cannot be tables: their recursion never ends, or they pass a limit.
    Symbols(Vec<ImportProblem>),
}

/// Converts a Tracery grammar, given as JSON.
///
/// ```
/// let imported = moirai::internal::import_tracery(r##"{"origin": "#pet.a#!", "pet": ["owl", "cat"]}"##)?;
/// assert_eq!(imported.story, "table origin { '{pet|a}!' }\n\ntable pet { 'owl', 'cat' }\n");
/// assert!(imported.warnings.is_empty());
/// # Ok::<(), moirai::internal::ImportError>(())
/// ```
pub fn import_tracery(json: &str) -> Result<Imported, ImportError> {
    let mut report = Report::default();
    let grammar = rule::Grammar::parse(&json::read(json, &mut report)?, &mut report);
    report.check()?;
    let Some(made) = convert::convert(&grammar, MAX_GROWTH + json.len().saturating_mul(64), &mut report) else {
        let message = "its actions would take more text than the limit for a grammar of this size".into();
        return Err(ImportError::Symbols(vec![ImportProblem { symbol: grammar.name(0).into(), message }]));
    };
    let depths = recursion::depths(&grammar, &made.tables, &mut report);
    report.check()?;
    let story = layout::story(&grammar, &made, &depths, &mut report);
    Ok(Imported { story, warnings: report.warnings.into_iter().collect() })
}

/// The problems found so far, each once.
#[derive(Default)]
struct Report {
    errors: Set<ImportProblem>,
    warnings: Set<ImportProblem>,
}

impl Report {
    fn error(&mut self, symbol: &str, message: impl Into<String>) {
        self.errors.insert(ImportProblem { symbol: symbol.to_owned(), message: message.into() });
    }

    fn warn(&mut self, symbol: &str, message: impl Into<String>) {
        self.warnings.insert(ImportProblem { symbol: symbol.to_owned(), message: message.into() });
    }

    fn check(&self) -> Result<(), ImportError> {
        if self.errors.is_empty() { Ok(()) } else { Err(ImportError::Symbols(self.errors.iter().cloned().collect())) }
    }
}

impl fmt::Display for ImportProblem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "symbol `{}`: {}", self.symbol, self.message)
    }
}

/// One line for each problem.
impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Json { line, column, message } => write!(f, "line {line}, column {column}: {message}"),
            Self::Symbols(problems) => {
                f.write_str(&problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

impl std::error::Error for ImportError {}
