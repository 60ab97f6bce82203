//! `past`, `ing` and `third`, which change the verb that a phrase starts with.

use std::ops::Range;

use super::letters::{is_in_capitals, is_vowel};
use super::lexicon::lexicon;
use super::plural::words;
use crate::words::text::Tail;

/// How many letters a verb loses, and what it gains.
type Change = (usize, &'static str);

lexicon! {
    /// The irregular past tenses. They hold after one of the [`PREFIXES`] too.
    static PASTS: Whole -> Change = [
        ((0, ""), "beat beset bet bid broadcast burst cast cost cut hit hurt let must put quit read rid set shed shut \
                   slit split spread thrust"),
        ((0, "t"), "deal leap mean"),
        ((1, "t"), "bend build dwell lend rend send spend"),
        ((2, "de"), "make"),
        ((0, "d"), "hear"),
        ((1, "id"), "lay pay say"),
        ((2, "d"), "bleed breed feed lead speed"),
        ((1, "d"), "flee"),
        ((2, "pt"), "creep keep sleep sweep weep"),
        ((2, "lt"), "feel kneel"),
        ((2, "t"), "meet shoot"),
        ((1, "t"), "lose"),
        ((2, "ew"), "blow draw grow know slay throw"),
        ((1, "ew"), "fly"),
        ((2, "an"), "begin run"),
        ((2, "am"), "swim"),
        ((2, "at"), "sit spit"),
        ((2, "ot"), "get"),
        ((2, "on"), "win"),
        ((2, "un"), "spin"),
        ((2, "ug"), "dig"),
        ((2, "aw"), "see"),
        ((2, "ay"), "lie"),
        ((2, "ought"), "buy"),
        ((3, "ang"), "ring sing spring"),
        ((3, "ank"), "drink shrink sink stink"),
        ((3, "ung"), "cling fling hang sling sting string swing wring"),
        ((3, "unk"), "slink"),
        ((3, "uck"), "stick strike"),
        ((3, "ound"), "bind find grind wind"),
        ((3, "ore"), "bear swear tear wear"),
        ((3, "oke"), "awake break speak wake"),
        ((3, "ook"), "sake shake take"),
        ((3, "ole"), "steal"),
        ((3, "old"), "sell tell"),
        ((3, "ose"), "arise rise"),
        ((3, "ove"), "drive strive"),
        ((3, "ode"), "ride stride"),
        ((3, "ote"), "smite write"),
        ((3, "one"), "shine"),
        ((3, "od"), "tread"),
        ((3, "ame"), "come"),
        ((3, "ave"), "give"),
        ((3, "ell"), "fall"),
        ((3, "eld"), "hold"),
        ((3, "ood"), "stand"),
        ((3, "ft"), "leave bereave"),
        ((3, "se"), "choose"),
        ((3, "ought"), "bring seek think"),
        ((4, "ought"), "fight beseech"),
        ((4, "aught"), "catch teach"),
        ((4, "ove"), "weave"),
        ((4, "oze"), "freeze"),
        ((1, ""), "bite hide slide"),
        ((3, "t"), "light"),
        ((2, "ade"), "forbid"),
        ((3, "ate"), "eat"),
        ((2, "was"), "be am is"),
        ((3, "were"), "are"),
        ((2, "d"), "have"),
        ((1, "id"), "do"),
        ((2, "went"), "go"),
        ((2, "ould"), "can"),
        ((3, "ould"), "shall will"),
        ((2, "ight"), "may"),
        // These only look like a prefix and one of the above.
        ((0, "d"), "behave belie"),
        ((0, "ed"), "belay relay"),
    ];
}

const PREFIXES: [&str; 17] = [
    "over", "under", "fore", "for", "with", "out", "mis", "re", "un", "up", "be", "off", "inter", "way", "gain", "par",
    "counter",
];

lexicon! {
    /// Whether a longer verb that ends so doubles its last letter, as one does that is stressed there.
    static DOUBLES: End -> bool = [
        (true, "mit fer cur gin get gret quip quit |abet |abhor |abut |allot |aver |debar |unbar |demur |deter |inter \
                disinter |embed |rebut |befit |refit |outfit |outwit forbid outbid besot beset |inset |offset \
                |reset |upset undercut |input |output run |outsit babysit wrap step strip nap trap |worship \
                format program |handicap |hobnob eavesdrop |zigzag |unplug |unpin underpin |unman overlap |unzip \
                horsewhip sandbag |debug |bestir leapfrog |outgun |rewed"),
        (false, "limit vomit |summit offer uffer iffer pilfer |wafer margin budget fidget target parallel"),
    ];
}

lexicon! {
    static THIRDS: End -> Change = [
        ((0, "es"), "s x z sh ch |do redo undo outdo overdo |go forgo forego undergo echo veto torpedo embargo"),
        ((0, "zes"), "quiz whiz"),
        ((0, "s"), "stomach"),
        ((1, "ies"), "by cy dy fy gy hy ky ly my ny py ry sy ty vy wy xy zy quy"),
        ((2, "s"), "|have"),
        ((2, "is"), "|be |am"),
        ((3, "is"), "|are"),
        ((0, ""), "|is |can |may |must |shall |will"),
    ];
}

lexicon! {
    /// Whether a word that ends so is an adverb, and so not the verb of a phrase that goes on.
    static ADVERBS: End -> bool = [
        (true, "ly |never |always |often |seldom |soon |still |then |almost |also |again |once |not"),
        (false, "|ally |bully |dally |fly outfly overfly |jolly |ply apply comply imply multiply reply supply |rally \
                 |rely |sally |sully |tally |belly"),
    ];
}

pub(super) fn past(tail: &mut Tail, scratch: &mut String) {
    inflect(tail, scratch, |verb, ending| {
        let stems = PREFIXES.iter().filter_map(|prefix| {
            let (start, stem) = verb.split_at_checked(prefix.len())?;
            // A modal takes no prefix, and nor does "be".
            let is_free =
                ["be", "am", "is", "are", "can", "may", "will"].iter().any(|it| stem.eq_ignore_ascii_case(it));
            (start.eq_ignore_ascii_case(prefix) && !is_free).then_some(stem)
        });
        match ([verb].into_iter().chain(stems).find_map(|stem| PASTS.get(stem)), last_two(verb)) {
            (Some(change), _) => change,
            (_, [_, b'e']) => (0, "d"),
            (_, [before, b'y']) if !is_vowel(before) => (1, "ied"),
            _ => double(verb, ending, "ed"),
        }
    });
}

pub(super) fn ing(tail: &mut Tail, scratch: &mut String) {
    inflect(tail, scratch, |verb, ending| {
        let is = |words: &[&str]| words.iter().any(|word| verb.eq_ignore_ascii_case(word));
        match last_two(verb) {
            _ if is(&["be", "am", "is", "are"]) => (verb.len(), "being"),
            [b'i', b'e'] => (2, "ying"),
            [b'e' | b'o' | b'y', b'e'] => (0, "ing"),
            [_, b'e'] if is(&["singe", "swinge", "whinge"]) => (0, "ing"),
            [_, b'e'] => (1, "ing"),
            _ => double(verb, ending, "ing"),
        }
    });
}

pub(super) fn third(tail: &mut Tail, scratch: &mut String) {
    inflect(tail, scratch, |verb, _| THIRDS.get(verb).unwrap_or((0, "s")));
}

/// `change` may itself write what comes before the letters gained.
fn inflect(tail: &mut Tail, scratch: &mut String, change: impl FnOnce(&str, &mut String) -> Change) {
    let Range { start, end } = find_verb(tail.as_str());
    let verb = &tail.as_str()[start..end];
    if !verb.ends_with(char::is_alphabetic) {
        return;
    }
    let (lost, gained) = change(verb, scratch);
    scratch.push_str(gained);
    if is_in_capitals(verb) {
        scratch.make_ascii_uppercase();
    } else if lost == verb.len() && verb.starts_with(char::is_uppercase) {
        scratch[..1].make_ascii_uppercase();
    }
    tail.replace(end - lost..end, scratch);
}

/// The first word that is no adverb, or its last part if it has hyphens: boldly double-cross the king.
fn find_verb(text: &str) -> Range<usize> {
    let mut words = words(text);
    let mut verb = words.next().unwrap_or_default();
    for next in words {
        let gap = &text[verb.end..next.start];
        if gap != "-" && !(gap == " " && ADVERBS.get(&text[verb.clone()]) == Some(true)) {
            break;
        }
        verb = next;
    }
    verb
}

fn last_two(verb: &str) -> [u8; 2] {
    verb.as_bytes().last_chunk().copied().unwrap_or_default().map(|letter: u8| letter.to_ascii_lowercase())
}

/// Writes the second consonant of "robbed" or "panicking", if the verb takes one.
fn double(verb: &str, out: &mut String, ending: &'static str) -> Change {
    let letters = verb.as_bytes();
    let is_sounded = |at: usize| match letters[at].to_ascii_lowercase() {
        b'u' => at == 0 || !letters[at - 1].eq_ignore_ascii_case(&b'q'),
        b'y' => at > 0,
        letter => is_vowel(letter) || !letter.is_ascii(),
    };
    let [vowel, last] = last_two(verb);
    let length = letters.len();
    if length < 2 || !last.is_ascii_alphabetic() || b"aeiouhwxy".contains(&last) || !is_sounded(length - 2) {
        return (0, ending);
    }
    let is_single = length == 2 || !is_sounded(length - 3);
    let is_short = !(0..length - 2).any(is_sounded);
    if last == b'c' && vowel == b'i' {
        out.push('k');
    } else if is_single && (is_short || DOUBLES.get(verb).unwrap_or(last == b'l')) {
        out.push(last.into());
    }
    (0, ending)
}
