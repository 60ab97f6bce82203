//! Word lists that are compiled into tries at build time, so that a look-up costs a few steps and no allocation.

/// The part of a word that a lexicon's patterns match. In a pattern, `|` stands for the word's other edge.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Start,
    End,
    Whole,
}

/// Declares a static [`Lexicon`] from groups of a value and its patterns, which are lower case and set apart by spaces.
macro_rules! lexicon {
    ($(#[$doc:meta])* static $name:ident: $part:ident -> $value:ty = $groups:expr;) => {
        $(#[$doc])*
        static $name: $crate::words::modifiers::lexicon::Lexicon<$value> = {
            use $crate::words::modifiers::lexicon::{Lexicon, Node, Part, build, size};
            const GROUPS: &[($value, &str)] = &$groups;
            const NODES: &[Node] = &build::<_, { size(GROUPS) }>(Part::$part, GROUPS);
            Lexicon { part: Part::$part, groups: GROUPS, nodes: NODES }
        };
    };
}
pub(super) use lexicon;

const EDGE: u8 = b'|';
/// The first nodes stand for the letters that a pattern can begin with, and are reached without a search.
const ROOTS: usize = 26;

pub(super) struct Lexicon<V: 'static> {
    pub(super) part: Part,
    pub(super) groups: &'static [(V, &'static str)],
    pub(super) nodes: &'static [Node],
}

/// One letter of a pattern. A link of 0 leads nowhere.
#[derive(Clone, Copy)]
pub(super) struct Node {
    letter: u8,
    /// The group of the pattern that ends here.
    group: Option<u8>,
    child: u16,
    sibling: u16,
}

impl<V: Copy> Lexicon<V> {
    /// The value of the longest pattern that fits `word`, ignoring case.
    #[inline]
    pub(super) fn get(&self, word: &str) -> Option<V> {
        let word = word.as_bytes();
        let mut node = self.nodes[..ROOTS].get(letter(self.part, word, 0).wrapping_sub(b'a') as usize)?;
        let mut group = node.group;
        for index in 1..=word.len() {
            let next = find_child(self.nodes, node.child, letter(self.part, word, index));
            if next == 0 {
                break;
            }
            node = &self.nodes[next];
            group = node.group.or(group);
        }
        group.map(|group| self.groups[usize::from(group)].0)
    }
}

/// The letter at `index` in the order of matching, and then the edge.
#[inline]
const fn letter(part: Part, word: &[u8], index: usize) -> u8 {
    match part {
        _ if index >= word.len() => EDGE,
        Part::End => word[word.len() - 1 - index].to_ascii_lowercase(),
        Part::Start | Part::Whole => word[index].to_ascii_lowercase(),
    }
}

#[inline]
const fn find_child(nodes: &[Node], first: u16, letter: u8) -> usize {
    let mut at = first as usize;
    while at != 0 && nodes[at].letter != letter {
        at = nodes[at].sibling as usize;
    }
    at
}

/// Enough nodes for these groups.
pub(super) const fn size<V>(groups: &[(V, &str)]) -> usize {
    match groups {
        [] => ROOTS,
        [(_, patterns), rest @ ..] => patterns.len() + size(rest),
    }
}

pub(super) const fn build<V, const N: usize>(part: Part, groups: &[(V, &str)]) -> [Node; N] {
    let mut nodes = [Node { letter: 0, group: None, child: 0, sibling: 0 }; N];
    let (mut used, mut group) = (ROOTS, 0);
    while group < groups.len() {
        let mut rest = groups[group].1.as_bytes();
        while !rest.is_empty() {
            let mut length = 0;
            while length < rest.len() && !rest[length].is_ascii_whitespace() {
                length += 1;
            }
            let (pattern, after) = rest.split_at(length);
            rest = after.trim_ascii_start();

            let (mut at, mut index) = ((letter(part, pattern, 0) - b'a') as usize, 1);
            while index < length + matches!(part, Part::Whole) as usize {
                let letter = letter(part, pattern, index);
                let mut next = find_child(&nodes, nodes[at].child, letter);
                if next == 0 {
                    next = used;
                    used += 1;
                    nodes[next] = Node { letter, group: None, child: 0, sibling: nodes[at].child };
                    nodes[at].child = next as u16;
                }
                (at, index) = (next, index + 1);
            }
            assert!(nodes[at].group.is_none(), "a pattern is listed twice");
            nodes[at].group = Some(group as u8);
        }
        group += 1;
    }
    nodes
}
