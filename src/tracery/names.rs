//! Gives symbols and variables names that a story allows.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::Map;
use super::rule::Grammar;

/// The reserved words, and those that would start something else in a slot.
const UNUSABLE: &str = "entity singleton enum table event trigger function prop var set create pick each if else match \
                        return and or not true false null random_weighted _";

/// The names given so far.
#[derive(Default)]
pub(super) struct Names {
    /// With each, the last number tried after it.
    taken: Map<String, usize>,
}

impl Names {
    pub(super) fn holding<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: names.into_iter().map(|name| (name.into(), 1)).collect() }
    }

    /// Those that a story gives a meaning of its own after a `$`.
    pub(super) fn of_variables() -> Self {
        Self::holding(["self", "old", "new"])
    }

    /// Names all of `wanted`. Those that are legal already keep their names, whatever comes before them.
    pub(super) fn give_all<'a>(&mut self, wanted: impl Iterator<Item = &'a String> + Clone) -> Vec<String> {
        let keeps: Vec<_> =
            wanted.clone().map(|name| *name == legal(name) && self.taken.insert(name.clone(), 1).is_none()).collect();
        let give =
            |(name, keeps): (&String, bool)| if keeps { name.clone() } else { self.give(name, &Self::default()) };
        wanted.zip(keeps).map(give).collect()
    }

    /// A legal name like `wanted` that is neither given yet nor among `others`.
    pub(super) fn give(&mut self, wanted: &str, others: &Self) -> String {
        let base = legal(Grammar::shown(wanted));
        let (mut name, mut number) = (base.clone(), self.taken.get(&base).copied().unwrap_or(1));
        while self.taken.contains_key(&name) || others.taken.contains_key(&name) {
            number += 1;
            name = format!("{base}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        self.taken.insert(base, number);
        name
    }
}

fn legal(name: &str) -> String {
    let name: String = name.chars().map(|c| if is_xid_continue(c) { c } else { '_' }).collect();
    if !name.starts_with(|c| c == '_' || is_xid_start(c)) {
        format!("n{name}")
    } else if UNUSABLE.split(' ').any(|word| word == name) {
        format!("{name}_")
    } else {
        name
    }
}
