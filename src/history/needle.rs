//! Looking for a text, whatever its case and accents, in prose that is never put together.

use unicode_normalization::UnicodeNormalization;

use crate::world::prose::Page;
use crate::world::texts::{TextId, Texts};

/// A page that keeps only how much of the text sought it ends with, as Knuth, Morris and Pratt do. It reads each stored
/// string once, however often that is printed.
pub(super) struct Needle {
    sought: Vec<u8>,
    /// By the length of a match that goes no further: the next longest that ends there.
    fallbacks: Vec<usize>,
    /// How many bytes match. Once all do, it stays so.
    matched: usize,
    /// By stored string: one more than how many match after it alone, or 0 if it has not been read.
    known: Vec<u32>,
}

/// Lower case with no accents, and with one form of sigma and of the apostrophe.
pub(super) fn fold(text: &str) -> impl Iterator<Item = char> {
    let bare = text.nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter));
    bare.flat_map(char::to_lowercase).map(|letter| match letter {
        'ς' => 'σ',
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        '’' | '‘' | 'ʼ' | 'ʻ' | '´' => '\'',
        letter => letter,
    })
}

impl Needle {
    pub(super) fn new(text: &str, texts: &Texts) -> Needle {
        let sought = String::from_iter(fold(text)).into_bytes();
        let mut needle = Needle { sought, fallbacks: vec![0, 0], matched: 0, known: vec![0; texts.id_count()] };
        for at in 1..needle.sought.len() {
            needle.step(needle.sought[at]);
            needle.fallbacks.push(needle.matched);
        }
        needle
    }

    /// Whether the text is in what `print` writes.
    #[inline]
    pub(super) fn is_in(&mut self, print: impl FnOnce(&mut Needle)) -> bool {
        self.matched = 0;
        print(self);
        self.is_found()
    }

    #[inline]
    fn is_found(&self) -> bool {
        self.matched == self.sought.len()
    }

    #[inline]
    fn step(&mut self, byte: u8) {
        while let Some(&next) = self.sought.get(self.matched) {
            if next == byte {
                return self.matched += 1;
            } else if self.matched == 0 {
                return;
            }
            self.matched = self.fallbacks[self.matched];
        }
    }

    /// Reads on while the match reaches back before this text. Tells whether it still does at the end, or is whole.
    fn carries_through(&mut self, text: &str) -> bool {
        for (read, byte) in (1..).zip(text.bytes()) {
            if !byte.is_ascii() {
                self.put(&text[read - 1..]);
                break;
            }
            self.step(byte.to_ascii_lowercase());
            if self.is_found() {
                break;
            } else if self.matched <= read {
                return false;
            }
        }
        true
    }
}

impl Page for Needle {
    fn len(&self) -> usize {
        0
    }

    fn put(&mut self, text: &str) {
        if text.is_ascii() {
            return self.put_utf8(text.as_bytes());
        }
        fold(text).for_each(|letter| letter.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| self.step(byte)));
    }

    fn put_utf8(&mut self, bytes: &[u8]) {
        if !bytes.is_ascii() {
            return self.put(&String::from_utf8_lossy(bytes));
        }
        let mut rest = bytes.iter().map(u8::to_ascii_lowercase);
        while !self.is_found() {
            let first = self.sought[0];
            let Some(byte) = (if self.matched == 0 { rest.find(|&byte| byte == first) } else { rest.next() }) else {
                return;
            };
            self.step(byte);
        }
    }

    #[inline]
    fn put_stored(&mut self, texts: &Texts, id: TextId) {
        if self.is_found() || self.matched > 0 && self.carries_through(texts.get(id)) {
            return;
        }
        if self.known[id as usize] == 0 {
            self.matched = 0;
            self.put(texts.get(id));
            self.known[id as usize] = self.matched as u32 + 1;
        }
        self.matched = self.known[id as usize] as usize - 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::Rng;

    #[test]
    fn it_finds_what_a_search_of_the_whole_text_does() {
        let (mut rng, mut texts, mut found) = (Rng::new(3), Texts::default(), 0);
        let mut word = |most| {
            let letters = ['a', 'a', 'A', 'a', 'b', 'B', 'a', 'É', 'é', '\u{212A}', 'k'];
            String::from_iter((0..rng.below(most)).map(|_| letters[rng.below(11) as usize]))
        };
        let ids: Vec<_> = (0..40).map(|_| texts.intern(&word(6))).collect();
        for _ in 0..300 {
            let sought = word(7);
            let mut needle = Needle::new(&sought, &texts);
            for (turn, pieces) in ids.windows(4).enumerate() {
                let print = |page: &mut Needle| {
                    for (at, &id) in pieces.iter().enumerate() {
                        if at == turn % 6 { page.put(texts.get(id)) } else { page.put_stored(&texts, id) }
                    }
                };
                let whole = String::from_iter(pieces.iter().map(|&id| texts.get(id)));
                let plain = |text: &str| text.to_lowercase().replace('é', "e");
                let wanted = plain(&whole).contains(&plain(&sought));
                assert_eq!(needle.is_in(print), wanted, "{sought} in {whole}");
                found += usize::from(wanted);
            }
        }
        assert!((2000..9000).contains(&found));
    }

    #[test]
    fn a_sigma_is_found_wherever_it_stands() {
        for (sought, text) in [("ΟΔΟΣ", "οδοσημα"), ("Σ", "οδος"), ("οδος", "ΟΔΟΣ")] {
            assert!(Needle::new(sought, &Texts::default()).is_in(|page| page.put(text)));
        }
    }
}
