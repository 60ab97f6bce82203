//! The modifiers of a slot, such as `{Beast|a|cap}`. Each rewrites the end of a text in place.

mod article;
mod case;
mod letters;
mod lexicon;
mod number;
mod plural;
#[cfg(test)]
mod tests;
mod verb;

use super::text::{Position, Text};

/// Declares the enum and its table together, so that each modifier is described once.
macro_rules! modifiers {
    ($($variant:ident $name:literal $needs_number:literal $doc:literal,)*) => {
        /// A change to the text that a slot gives.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Modifier {
            $(#[doc = $doc] $variant,)*
        }

        impl Modifier {
            /// Every modifier, in the order of the reference.
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];
            /// The names of [`Self::ALL`].
            pub(crate) const NAMES: &[&str] = &[$($name),*];

            /// One line on what it gives.
            pub(crate) fn doc(self) -> &'static str {
                [$($doc),*][self as usize]
            }

            /// Whether it is meant for a printed number. It leaves other text alone.
            pub(crate) fn needs_number(self) -> bool {
                [$($needs_number),*][self as usize]
            }
        }
    };
}

modifiers! {
    Cap "cap" false "Raises the first letter, past any quotes and brackets.",
    Title "title" false "Raises the first letter of each word, after a space or a hyphen: King's Road.",
    Upper "upper" false "Raises every letter.",
    Lower "lower" false "Lowers every letter.",
    A "a" false "Puts \"a\" or \"an\" before it, by sound, unless it starts with an article.",
    The "the" false "Puts \"the\" before it, unless it starts with an article.",
    S "s" false "The plural: wolves, Swords of Doom. `s(n)` leaves it alone if n is 1.",
    Possessive "possessive" false "The possessive: Ada's, the wolves'.",
    Past "past" false "A verb in the past tense: walked, gave up.",
    Ing "ing" false "A verb with -ing: walking, dying.",
    Third "third" false "A verb after he, she or it: walks, dies.",
    Ordinal "ordinal" true "A number as a rank: 21st.",
    Roman "roman" true "A number from 1 to 3999 in Roman numerals: XIV.",
    Spell "spell" true "A number in words: forty-two, or twenty-first after `ordinal`.",
}

impl Modifier {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|modifier| modifier.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether it may be given a count, as in `s($n)`.
    pub(crate) fn takes_count(self) -> bool {
        self == Self::S
    }

    /// Rewrites what `text` has gained since `from`, keeping the marks added since then on their words.
    ///
    /// `scratch` is working space, whose contents do not matter before or after.
    #[inline]
    pub(crate) fn apply(self, text: &mut Text, from: Position, count: Option<f64>, scratch: &mut String) {
        let tail = &mut text.tail(from);
        scratch.clear();
        match self {
            Self::Cap => case::cap(tail, scratch),
            Self::Title => case::title(tail, scratch),
            Self::Upper => case::upper(tail, scratch),
            Self::Lower => case::lower(tail, scratch),
            Self::A => article::indefinite(tail),
            Self::The => article::definite(tail),
            Self::S if count == Some(1.0) => {}
            Self::S => plural::plural(tail, scratch),
            Self::Possessive => plural::possessive(tail),
            Self::Past => verb::past(tail, scratch),
            Self::Ing => verb::ing(tail, scratch),
            Self::Third => verb::third(tail, scratch),
            Self::Ordinal => number::ordinal(tail, scratch),
            Self::Roman => number::roman(tail, scratch),
            Self::Spell => number::spell(tail, scratch),
        }
    }
}
