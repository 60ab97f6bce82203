//! What a generator remembers between draws, by name, so that it outlasts edits to the grammar.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// All that earlier draws leave for later ones. Saves hold it, so its shape may not change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Kept {
    /// The results that may not come again.
    pub(super) claims: BTreeMap<Claimant, BTreeSet<String>>,
    /// The decks that have been drawn from.
    pub(super) decks: BTreeMap<String, Dealt>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Claimant {
    /// The distinct pool, or `None` for a cast.
    pub(super) owner: Option<String>,
    /// The pool that gave the texts: the owner, or one of its components.
    pub(super) pool: String,
}

/// A deck's entries are known by their text as written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Dealt {
    /// How often each has come since it was last shuffled in.
    pub(super) times: BTreeMap<String, u64>,
    pub(super) last: Option<String>,
}

impl Kept {
    /// Files what the pool `old` holds under `new`, along with anything that is there already.
    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        let renamed = |name: String| if name == old { new.to_owned() } else { name };
        for (Claimant { owner, pool }, texts) in std::mem::take(&mut self.claims) {
            self.claims.entry(Claimant { owner: owner.map(renamed), pool: renamed(pool) }).or_default().extend(texts);
        }
        if let Some(dealt) = self.decks.remove(old) {
            self.decks.insert(new.to_owned(), dealt);
        }
        // An entry that draws the pool is written with its name.
        let [old, new] = [old, new].map(|name| format!("{{{name}}}"));
        let reworded = |entry: String| entry.replace(&old, &new);
        for Dealt { times, last } in self.decks.values_mut() {
            *times = std::mem::take(times).into_iter().map(|(entry, times)| (reworded(entry), times)).collect();
            *last = last.take().map(reworded);
        }
    }
}
