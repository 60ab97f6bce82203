//! What an edit means to a saved world.

use std::fmt;

use serde::Serialize;

/// One way in which a story differs from the one that a world was saved under, and what follows for that world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Adjustment {
    /// `added`, `edited`, `renamed`, `converted`, `removed`, `returned`, `starts`, `missed`, `moved` or `dropped`.
    pub change: &'static str,
    /// `type`, `property`, `enum`, `value`, `event`, `trigger`, `fate`, `tale`, `function`, `table`, `row`, `param`, `calendar`
    /// or `block`.
    pub kind: &'static str,
    /// As in `Person.alive`. A pending block goes by its rule.
    pub name: String,
    /// All of that as a sentence.
    pub message: String,
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

#[derive(Default)]
pub(crate) struct Adjustments(pub Vec<Adjustment>);

impl Adjustments {
    /// `what` follows "the property `Person.alive`".
    pub(super) fn note(&mut self, change: &'static str, kind: &'static str, name: &str, what: impl fmt::Display) {
        self.say(change, kind, name, format!("the {kind} `{name}` {what}"));
    }

    pub(super) fn say(&mut self, change: &'static str, kind: &'static str, name: &str, message: String) {
        self.0.push(Adjustment { change, kind, name: name.into(), message });
    }
}
