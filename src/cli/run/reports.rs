//! What `--stats`, `--profile` and `--coverage` say after a run.

use std::time::Duration;

use bytesize::ByteSize;
use moirai::World;

pub(super) fn stats(world: &World, time: Duration) -> String {
    let stats = world.stats();
    let total: u64 = stats.entities.iter().map(|(_, count)| count).sum();
    let kinds: Vec<_> = stats.entities.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    let rows = [
        ("year", world.year().to_string()),
        ("records", stats.records.to_string()),
        ("firings", stats.firings.to_string()),
        ("changes", stats.changes.to_string()),
        ("entities", format!("{total} ({})", kinds.join(", "))),
        ("memory", format!("{} (history {})", ByteSize(stats.bytes as u64), ByteSize(stats.history_bytes as u64))),
        ("time", format!("{time:.1?}")),
    ];
    rows.map(|(name, value)| format!("{name:<9} {value}\n")).concat()
}
