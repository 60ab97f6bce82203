//! New words in the manner of a few examples.
//!
//! An example is cut into *sounds*: runs of vowels, and runs of other letters. A word is a chain of sounds in which
//! each pair stands together in some example, and which starts and ends as examples do. So no cluster is new, which
//! keeps it sayable. A draw takes an example's length, and leans towards longer stretches that the examples have.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::Rng;
use super::fold::{FoldedSet, fold};

/// The most characters in an example.
pub(crate) const LONGEST: usize = 64;
/// How much likelier a sound is for each example that has it after the same two sounds.
const LEANING: f64 = 3.0;
/// A search goes through at most this many words, spread evenly over all.
const MOST_LISTED: u64 = 1 << 30;
/// How many words are tried at load, to see that there is a new one.
const TRIALS: u32 = 4096;

/// Stands before the first sound.
const START: usize = 0;

/// A sound that may come next.
#[derive(Clone, Debug)]
struct Link {
    /// As the example has it, with its capitals.
    text: Box<str>,
    letters: usize,
    /// `None` if it ends the word.
    to: Option<usize>,
    weight: f64,
    /// The sounds that stand two before it in some example, sorted.
    after: Vec<usize>,
}

/// The ways to finish a word from one sound, in an exact number of letters.
#[derive(Clone, Copy, Debug, Default)]
struct Ways {
    count: u64,
    chance: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Inventor {
    /// By sound.
    links: Vec<Vec<Link>>,
    /// By the number of letters, and then by sound.
    ways: Vec<Vec<Ways>>,
    /// Each length that a word can have, and its weight.
    lengths: Vec<(usize, f64)>,
    examples: FoldedSet,
    avoided: Vec<String>,
    /// Some example says a syllable twice running.
    stutters: bool,
}

impl Inventor {
    /// Takes texts with their weights. Gives `None` if they make no new word.
    pub(super) fn new(examples: &[(String, u64)], avoid: &[String]) -> Option<Inventor> {
        let folded = |text: &str| {
            let mut out = String::new();
            fold(text, &mut out);
            out
        };
        let taught = || examples.iter().filter(|example| example.1 > 0).map(|(text, weight)| (text.trim(), *weight));
        let mut inventor = Inventor {
            links: link(taught(), folded),
            ways: Vec::new(),
            lengths: Vec::new(),
            examples: FoldedSet::new(examples.iter().map(|(text, _)| text.trim())),
            avoided: avoid.iter().filter(|text| !text.is_empty()).map(|text| folded(text)).collect(),
            stutters: taught().any(|(text, _)| stutters(&folded(text))),
        };
        let lengths = || taught().map(|(text, weight)| (text.chars().count(), weight as f64));
        let (shortest, longest) = (lengths().map(|it| it.0).min()?, lengths().map(|it| it.0).max()?);
        inventor.count_ways(longest + 2);
        // Mostly an example's length, at times one off, and seldom any other.
        let nearness = |a: usize, b: usize| [1.0, 0.25].get(a.abs_diff(b)).unwrap_or(&0.001);
        let weight = |length| lengths().map(|(other, weight)| weight * nearness(length, other)).sum();
        let possible = (shortest.max(2) - 1..=longest + 2).filter(|&length| inventor.ways[length][START].count > 0);
        inventor.lengths = possible.map(|length| (length, weight(length))).collect();

        let (listed, mut word, mut scratch) = (inventor.listed(), String::new(), String::new());
        let is_new = |index| {
            word.clear();
            inventor.write_listed(index, &mut word);
            !inventor.refuses(&word, &mut scratch)
        };
        (0..listed).step_by(listed.div_ceil(TRIALS).max(1) as usize).any(is_new).then_some(inventor)
    }

    fn count_ways(&mut self, longest: usize) {
        self.ways = vec![vec![Ways::default(); self.links.len()]];
        for letters in 1..=longest {
            let from = |links: &Vec<Link>| {
                let all: f64 = links.iter().map(|link| link.weight).sum();
                links.iter().fold(Ways::default(), |sum, link| {
                    let Ways { count, chance } = self.through(link, letters);
                    // However rare, a way must not round to none.
                    let chance = if count == 0 { 0.0 } else { (chance * link.weight / all).max(f64::MIN_POSITIVE) };
                    Ways { count: sum.count.saturating_add(count), chance: sum.chance + chance }
                })
            };
            self.ways.push(self.links.iter().map(from).collect());
        }
    }

    /// The ways to write exactly that many more letters, starting with this link.
    fn through(&self, link: &Link, letters: usize) -> Ways {
        match (link.to, letters.checked_sub(link.letters)) {
            (None, Some(0)) => Ways { count: 1, chance: 1.0 },
            (Some(sound), Some(rest)) => self.ways[rest][sound],
            _ => Ways::default(),
        }
    }

    /// An upper bound on the number of words.
    pub(super) fn capacity(&self) -> u64 {
        self.lengths.iter().map(|&(length, _)| self.ways[length][START].count).fold(0, u64::saturating_add)
    }

    /// How many words a search goes through.
    pub(super) fn listed(&self) -> u32 {
        self.capacity().min(MOST_LISTED) as u32
    }

    /// Appends a word, by luck.
    pub(super) fn write(&self, mut key: Rng, out: &mut String) {
        let Some(&(mut letters, _)) = by_share(&self.lengths, &mut key, |length| length.1) else { return };
        let (mut before, mut sound) = (START, START);
        loop {
            let share = |link: &Link| {
                let alike =
                    link.after.partition_point(|&it| it <= before) - link.after.partition_point(|&it| it < before);
                let leaning = if sound == START { 0.0 } else { LEANING * alike as f64 / link.after.len() as f64 };
                self.through(link, letters).chance * link.weight * (1.0 + leaning)
            };
            let Some(link) = by_share(&self.links[sound], &mut key, share) else { return };
            out.push_str(&link.text);
            let Some(next) = link.to else { return };
            (before, sound, letters) = (sound, next, letters - link.letters);
        }
    }

    /// Appends one of the [`listed`](Inventor::listed) words.
    pub(super) fn write_listed(&self, index: u32, out: &mut String) {
        let mut rank = u64::from(index) * (self.capacity() / u64::from(self.listed()));
        let mut holds_it = |count: u64| rank.checked_sub(count).map(|rest| rank = rest).is_none();
        let length = self.lengths.iter().find(|&&(length, _)| holds_it(self.ways[length][START].count));
        let (mut letters, mut sound) = (length.map_or(0, |length| length.0), Some(START));
        while let Some(links) = sound.map(|sound| &self.links[sound])
            && let Some(link) = links.iter().find(|link| holds_it(self.through(link, letters).count))
        {
            out.push_str(&link.text);
            (letters, sound) = (letters - link.letters, link.to);
        }
    }

    pub(super) fn refuses(&self, word: &str, scratch: &mut String) -> bool {
        self.examples.contains(word, scratch) || {
            fold(word, scratch);
            self.avoided.iter().any(|text| scratch.contains(text)) || (!self.stutters && stutters(scratch))
        }
    }
}

/// The links that leave each sound. Sounds that differ only in case are one.
fn link<'a>(examples: impl Iterator<Item = (&'a str, u64)>, folded: impl Fn(&str) -> String) -> Vec<Vec<Link>> {
    let mut sounds = IndexMap::<String, IndexMap<(&str, bool), Link, FixedState>, FixedState>::default();
    sounds.insert(String::new(), IndexMap::default());
    for (example, weight) in examples {
        let (mut before, mut from, mut parts) = (START, START, self::sounds(example).peekable());
        while let Some(text) = parts.next() {
            let to = parts.peek().is_some().then(|| {
                let sound = sounds.entry(folded(text));
                let index = sound.index();
                sound.or_default();
                index
            });
            let new = || Link { text: text.into(), letters: text.chars().count(), to, weight: 0.0, after: Vec::new() };
            let link = sounds[from].entry((text, to.is_some())).or_insert_with(new);
            link.weight += weight as f64;
            link.after.push(before);
            (before, from) = (from, to.unwrap_or(START));
        }
    }
    let sorted = |mut link: Link| {
        link.after.sort_unstable();
        link
    };
    sounds.into_values().map(|links| links.into_values().map(sorted).collect()).collect()
}

fn by_share<'a, T>(options: &'a [T], key: &mut Rng, share: impl Fn(&T) -> f64) -> Option<&'a T> {
    let (mut point, mut last) = (key.unit() * options.iter().map(&share).sum::<f64>(), None);
    for (option, share) in options.iter().map(|option| (option, share(option))).filter(|&(_, share)| share > 0.0) {
        (point, last) = (point - share, Some(option));
        if point < 0.0 {
            break;
        }
    }
    last
}

#[derive(Clone, Copy, PartialEq)]
enum Letter {
    Vowel,
    /// Spaces, hyphens and apostrophes too, which so keep the letters on both sides of them.
    Consonant,
    /// Of a script that has no vowels of their own, or none known here. Each is a sound.
    Other,
}

fn letter(c: char) -> Letter {
    let mut base = None;
    decompose_canonical(c.to_lowercase().next().unwrap_or(c), |part| _ = base.get_or_insert(part));
    match base.unwrap_or(c) {
        _ if matches!(c, 'й' | 'Й') => Letter::Consonant,
        base if "aeiouyæœøıəɛɔαεηιουωаеиоуыэюяієәөү".contains(base) => Letter::Vowel,
        base if base < '\u{530}' || !base.is_alphabetic() => Letter::Consonant,
        _ => Letter::Other,
    }
}

fn sounds(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let kind_at = |at: usize, c: char| match rest[at + c.len_utf8()..].chars().next() {
            // As in Yara and Kyoko.
            Some(next) if matches!(c, 'y' | 'Y') && letter(next) == Letter::Vowel => Letter::Consonant,
            _ => letter(c),
        };
        let mut letters = rest.char_indices();
        let kind = letters.next().map(|(at, c)| kind_at(at, c))?;
        let next = letters.find(|&(at, c)| !is_combining_mark(c) && (kind == Letter::Other || kind_at(at, c) != kind));
        let sound;
        (sound, rest) = rest.split_at(next.map_or(rest.len(), |(at, _)| at));
        Some(sound)
    })
}

/// Whether two sounds come twice running, as in "Bararan".
fn stutters(word: &str) -> bool {
    let mut last = [""; 4];
    sounds(word).any(|sound| {
        last = [last[1], last[2], last[3], sound];
        last[..2] == last[2..]
    })
}
