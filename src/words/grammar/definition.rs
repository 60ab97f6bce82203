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
    /// The name that its draws are keyed by, if not its own.
    pub(crate) luck: Option<String>,
    pub(crate) avoid: Vec<String>,
    /// `Some` if no result may come twice, with the names of the pools whose results may not either.
    pub(crate) distinct: Option<Vec<String>>,
    /// Each entry comes as often as its weight, and then they are shuffled again.
    pub(crate) deck: bool,
    /// The entries are examples, in whose manner it makes new words.
    pub(crate) invent: bool,
    /// How deep it may draw itself.
    pub(crate) recursive: Option<u32>,
    pub(crate) entries: Vec<EntryDef>,
}

/// An entry. One that stands for a value other than a string is the literal text that the value prints as.
#[derive(Clone, Debug, Default)]
pub(crate) struct EntryDef {
    pub(crate) weight: u64,
    pub(crate) guard: Option<HoleId>,
    pub(crate) pieces: Vec<PieceDef>,
    /// In the order of the pieces.
    pub(crate) loans: Vec<LoanDef>,
}

/// A binding, or a form of one, that the caller reads while it evaluates a hole.
#[derive(Clone, Debug)]
pub(crate) struct LoanDef {
    /// The caller's number for it. They count from 0 through the whole grammar.
    pub(crate) id: u32,
    /// The first piece that reads it.
    pub(crate) piece: usize,
    pub(crate) binding: String,
    pub(crate) form: Option<String>,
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
    /// The caller gives the pool a context of its own, and draws from these pools to make it.
    pub(crate) arguments: Option<(HoleId, Vec<String>)>,
    pub(crate) modifiers: Vec<ModifierDef>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ModifierDef {
    BuiltIn {
        modifier: Modifier,
        count: Option<HoleId>,
    },
    /// The caller rewrites the text.
    Own(HoleId),
}

impl ModifierDef {
    /// The modifier, if it needs nothing of the caller.
    #[inline]
    pub(crate) fn fixed(&self) -> Option<Modifier> {
        if let ModifierDef::BuiltIn { modifier, count: None } = *self { Some(modifier) } else { None }
    }
}
