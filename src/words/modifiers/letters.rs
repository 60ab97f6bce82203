//! Kinds of letter, and how to tell an initialism (NPC) from a word in capitals (NIGHT).

use super::lexicon::lexicon;

lexicon! {
    /// Whether these are read as letters, where their shape says otherwise.
    static KNOWN: Whole -> bool = [
        (
            true,
            "abc aoe api atm ceo cia coo diy eta faa faq fyi hiv hoa hov ied iou lapd led mia mmorpg naacp nyc nypd \
             nyse nyu poc pov pow raf rov sas sla sos spf sri suv uart ucla uefa unhcr usaf usda uuid vip ymca ywca",
        ),
        (false, "ah am an as at ax be by do go ha he hi ho if in is it lo ma me my no of oh on or ox so to up we ye"),
        (false, "ugh ulf ump urn use"),
    ];
}

lexicon! {
    /// The runs of consonants that can begin a word.
    static ONSETS: Whole -> () = [(
        (),
        "bh bj bl br ch chl chr cl cr cz dh dj dr dw fj fl fr gh gl gn gr gw hj hl hr hw kh kl kn kr kv kw ll mn ph \
         phl phr pl pn pr ps pt rh sc sch scl scr sh shr sk skr sl sm sn sp sph spl spr sq st str sv sw th thr thw \
         tr ts tw vl vr wh wr zh",
    )];
}

/// Whether it is an accent that is written as a character of its own, after its letter.
pub(super) fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}

pub(super) fn is_vowel(letter: u8) -> bool {
    matches!(letter.to_ascii_lowercase(), b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}

/// Whether a word has two or more letters, all of them capitals.
pub(super) fn is_in_capitals(word: &str) -> bool {
    !word.ends_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(char::is_uppercase)
        && word.chars().count() > 1
}

/// Whether a word in capitals is read letter by letter.
pub(super) fn is_initialism(word: &str) -> bool {
    if !word.is_ascii() {
        return false;
    }
    if let Some(known) = KNOWN.get(word) {
        return known;
    }
    let letters = word.as_bytes();
    let Some(onset) = letters.iter().position(|&letter| is_vowel(letter)) else { return true };
    let is_numeral = letters.iter().all(|letter| b"IVX".contains(letter));
    match (letters.len(), onset) {
        _ if is_numeral => true,
        (..=2, _) => true,
        // Hardly any short word begins with U, and many short names of things do: UFO, USB, USSR.
        (3, 0) => letters[0] == b'U',
        (4, 0) => letters[0] == b'U' && !letters[1..].iter().any(|&letter| is_vowel(letter)) && word != "URNS",
        (_, 0 | 1) | (6.., 2 | 3) => false,
        _ => ONSETS.get(&word[..onset]).is_none(),
    }
}
