//! Phrases that the messages of several commands share.

/// `1 seed`, `2 seeds`, `3 properties`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// The first few items, each on a new line and indented, and the number of the rest.
pub(super) fn first_few<T>(items: &[T], most: usize, describe: impl Fn(&T) -> String) -> String {
    let rest = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    items.iter().take(most).map(describe).chain(rest).map(|line| format!("\n  {line}")).collect()
}
