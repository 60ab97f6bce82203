//! What a grammar is built from. A story's tables and a game's `PoolSpec`s both become these.

use crate::words::Modifier;

/// A pool's index among the definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PoolId(pub(crate) u32);

/// The caller's number for something that it evaluates during a draw: a text, a guard or a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct HoleId(pub(crate) u32);

/// What a draw takes from the world's seed alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Fix {
    /// Nothing.
    #[default]
    Fresh,
    /// The whole result.
    Once,
    /// Which entry is taken.
    Sticky,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PoolDef {
    pub(crate) name: String,
    pub(crate) avoid: Vec<String>,
    /// `Some` if no result may come twice, with the names of the pools whose results may not either.
    pub(crate) distinct: Option<Vec<String>>,
    pub(crate) entries: Vec<EntryDef>,
}

/// An entry. One that stands for a value other than a string is the literal text that the value prints as.
#[derive(Clone, Debug)]
pub(crate) struct EntryDef {
    pub(crate) weight: u64,
    pub(crate) guard: Option<HoleId>,
    pub(crate) pieces: Vec<PieceDef>,
}

#[derive(Clone, Debug)]
pub(crate) enum PieceDef {
    Literal(String),
    Slot(SlotDef),
    /// The text of an earlier binding in this entry, or the part of it that came from the pool `form`.
    Recall {
        binding: String,
        form: Option<String>,
        modifiers: Vec<ModifierDef>,
    },
    /// Text that the caller supplies. `draws` names the pools that it draws from to make that text.
    Hole {
        hole: HoleId,
        modifiers: Vec<ModifierDef>,
        draws: Vec<String>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SlotDef {
    pub(crate) pool: String,
    /// The binding holds the text as it was before this slot's modifiers.
    pub(crate) binding: Option<String>,
    pub(crate) once: bool,
    pub(crate) sticky: bool,
    pub(crate) hide: bool,
    pub(crate) modifiers: Vec<ModifierDef>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ModifierDef {
    pub(crate) modifier: Modifier,
    pub(crate) count: Option<HoleId>,
}
