//! The events that a host has called.

use std::fmt;

use super::History;
use crate::story::CALL_FILE;

/// A call that has been made. It prints as `YEAR: event(arguments)`, which is how
/// [`LoadOptions::calls`](crate::LoadOptions::calls) takes it to make the same history again. A host's
/// [edit](crate::World::create) counts as a call, whose text only sums it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The year at whose end it ran.
    pub year: i64,
    /// The event and its arguments, as written.
    pub text: String,
    pub(crate) event: String,
}

impl Call {
    /// What errors call the text of a call, in place of a file's name.
    pub const FILE: &str = CALL_FILE;
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.year, self.text)
    }
}

impl History {
    /// The calls so far, in order. With the story, its params and the seed, they decide the history.
    pub fn calls(&self) -> &[Call] {
        &self.calls
    }
}
