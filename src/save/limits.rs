//! The limits that a save remembers.

use std::collections::BTreeMap;

use crate::limits::Limits;

/// A limit's name in a save, its value, and how to lower it.
type Limit = (&'static str, u64, fn(&mut Limits, u64));

/// The limits of a run. Those of a load have done their work by the time that there is a world.
fn named(limits: Limits) -> [Limit; 5] {
    [
        ("call_depth", limits.call_depth as u64, |limits, to| limits.call_depth = to as usize),
        ("cascade_depth", limits.cascade_depth.into(), |limits, to| limits.cascade_depth = to as u32),
        ("steps", limits.steps, |limits, to| limits.steps = to),
        ("text_bytes", limits.text_bytes as u64, |limits, to| limits.text_bytes = to as usize),
        ("memory_bytes", limits.memory_bytes, |limits, to| limits.memory_bytes = to),
    ]
}

/// Those that are not the defaults.
pub(super) fn changed(limits: Limits) -> BTreeMap<String, u64> {
    let changed = named(limits).into_iter().zip(named(Limits::default())).filter(|(a, b)| a.1 != b.1);
    changed.map(|((name, value, _), _)| (name.to_owned(), value)).collect()
}

/// A save may come from anyone, so it can lower a limit that the host has left alone, and never raise one.
pub(super) fn lowered(given: Limits, saved: &BTreeMap<String, u64>) -> Limits {
    let mut limits = given;
    for ((name, own, set), (_, default, _)) in named(given).into_iter().zip(named(Limits::default())) {
        if let Some(&saved) = saved.get(name).filter(|&&saved| own == default && saved < own) {
            set(&mut limits, saved);
        }
    }
    limits
}
