//! Which version of the language a story is read in.

/// A saved world goes on under the rules that made it, so only a save chooses [`Edition::First`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Edition {
    /// That of version-1 saves. A trigger can see a change twice, a float is cut toward zero however near a whole
    /// number it is, every space in a string is a plain one, and ambiguous numbers and names are no errors.
    First,
    #[default]
    Current,
}
