//! A seeded text generator for names, titles and barks. It runs a story's tables, and a game can use it alone.
//!
//! Its grammars take after Kate Compton's Tracery: named pools of entries, whose slots draw from other pools.
//!
//! ```
//! use moirai::words::{PoolSpec, Rng, Words};
//!
//! let words = Words::new(
//!     &[
//!         PoolSpec::new("given", ["Ines", "Odo", "Tamsin", "Wulf"]),
//!         PoolSpec::new("family", ["Reed", "Thorn", "Ashby"]),
//!         PoolSpec::weighted("trade", [("eel catcher", 3), ("heir", 1)]),
//!         PoolSpec::new("person", ["{given} {family}"]).avoiding(["Odo Reed"]),
//!         PoolSpec::new("rumour", ["{who=person} is {trade|a}. Don't tell {who.given} I said so."]),
//!     ],
//!     ["Wulf Thorn"],
//! )?;
//! let rng = Rng::new(7);
//!
//! let rumour = words.generate("rumour", &rng, 0)?;
//! assert_eq!(rumour, words.generate("rumour", &rng, 0)?);
//!
//! // Twelve pairs, less the two that are avoided.
//! assert_eq!(words.cast("person", &rng, 10)?.len(), 10);
//! # Ok::<(), moirai::words::WordsError>(())
//! ```
//!
//! # Entries
//!
//! | written | gives |
//! | --- | --- |
//! | `{person}` | A draw from that pool. Two such slots draw separately. |
//! | <code>{person\|a\|cap}</code> | The draw after its modifiers, from left to right. |
//! | `{who=person}` | A draw that is also bound to `who`, as it was before the slot's modifiers. |
//! | `{who}` | The bound text. A binding lasts to the end of its entry, and hides a pool of its name. |
//! | `{who.given}` | What the first `{given}` printed in it. Every entry of `person` must have that slot. |
//! | <code>{who=person\|hide}</code> | Nothing, but it binds. |
//! | <code>{theme\|once}</code> | The same text wherever it is used under one seed. It may not reach a context slot. |
//! | <code>{ladder\|sticky}</code> | The same entry under one seed, with its slots drawn afresh. |
//! | `{$town}` | The value that [`Words::generate_with`] is given for `town`. It is never read as a template. |
//! | `{{`, `}}` | A brace. |
//!
//! The modifiers are `cap`, `title`, `upper`, `lower`, `a`, `the`, `s` or `s($count)`, `possessive`, `past`, `ing`,
//! `third`, `ordinal`, `roman` and `spell`. A grammar in which a pool can come to draw itself is refused.
//!
//! # Avoiding and repeating
//!
//! Texts are compared ignoring case, by Unicode's case folding. A result that is avoided, or that a cast already has,
//! is drawn again up to 32 times. After that the draw takes the next allowed expansion in a seeded order, whatever
//! its weight. So luck never fails a draw: it fails when nothing is left, or at one of the [`Limits`].
//!
//! # What a seed promises
//!
//! - A seed and a request number name one result, on every platform and whatever was drawn before.
//! - A result depends only on the pools that it draws from. Others may be added, removed or reordered.
//! - A slot's luck comes from its pool's name and the number of slots of that pool before it in the entry. Literal
//!   text, context slots and slots of other pools do not move it, unless they make the result one that is refused.

mod cast;
mod drawer;
mod error;
mod fold;
mod generator;
mod grammar;
mod invent;
mod kept;
mod modifiers;
mod rng;
mod spec;
mod template;
mod text;

pub use cast::{Cast, Component, Member};
pub(crate) use drawer::{DrawError, Drawer, Step};
pub use drawer::{Limit, Limits};
pub use error::WordsError;
pub use generator::Words;
pub(crate) use grammar::{
    EntryDef, Feature, Fix, Grammar, GrammarError, GrammarErrorKind, HoleId, LoanDef, ModifierDef, PieceDef, Place,
    PoolDef, PoolId, Reached, SlotDef,
};
pub(crate) use invent::LONGEST as LONGEST_EXAMPLE;
pub(crate) use kept::Kept;
pub(crate) use modifiers::Modifier;
pub use rng::Rng;
pub use spec::PoolSpec;
pub(crate) use text::{Mark, Position, Text};

#[cfg(test)]
mod testing;
