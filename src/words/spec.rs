//! A pool as a game writes it.

/// A named list of templates, for [`Words::new`](super::Words::new). The [module's page](super) has their syntax.
///
/// ```
/// use moirai::words::PoolSpec;
///
/// let pools = [
///     PoolSpec::new("bird", ["heron", "wren", "rook"]),
///     PoolSpec::weighted("hue", [("grey", 5), ("golden", 1)]),
///     PoolSpec::new("inn", ["The {hue|cap} {bird|cap}"]).avoiding(["The Grey Heron"]),
/// ];
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolSpec {
    pub(super) name: String,
    pub(super) entries: Vec<(String, u32)>,
    pub(super) avoid: Vec<String>,
}

impl PoolSpec {
    /// A pool whose entries are equally likely.
    pub fn new(name: impl AsRef<str>, entries: impl IntoIterator<Item = impl AsRef<str>>) -> PoolSpec {
        PoolSpec::weighted(name, entries.into_iter().map(|entry| (entry, 1)))
    }

    /// A pool whose entries are as likely as their weights. Weight 0 removes an entry.
    pub fn weighted(name: impl AsRef<str>, entries: impl IntoIterator<Item = (impl AsRef<str>, u32)>) -> PoolSpec {
        let entries = entries.into_iter().map(|(entry, weight)| (entry.as_ref().into(), weight)).collect();
        PoolSpec { name: name.as_ref().into(), entries, avoid: Vec::new() }
    }

    /// Adds texts that this pool never gives, wherever it is drawn. Case is ignored.
    #[must_use]
    pub fn avoiding(mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> PoolSpec {
        self.avoid.extend(texts.into_iter().map(|text| text.as_ref().into()));
        self
    }
}
