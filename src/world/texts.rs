//! Stored strings, each held once, so that equal text is an equal id.

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// A stored string. 0 is `null`, and reads as `unknown`.
pub(crate) type TextId = u32;

#[derive(Clone)]
pub(crate) struct Texts {
    chars: String,
    /// The start and length of each string.
    spans: Vec<(usize, u32)>,
    /// With the hash of each, so that neither growing nor a miss has to read the strings.
    ids: HashTable<(TextId, u32)>,
    free: Vec<TextId>,
    longest: usize,
}

/// How `null` prints.
pub(crate) const UNKNOWN: &str = "unknown";

impl Default for Texts {
    fn default() -> Texts {
        Texts {
            chars: UNKNOWN.into(),
            spans: vec![(0, UNKNOWN.len() as u32)],
            ids: HashTable::new(),
            free: vec![],
            longest: 0,
        }
    }
}

fn hash(text: &str) -> u32 {
    FixedState::default().hash_one(text.as_bytes()) as u32
}

/// The table looks at both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn bytes(chars: &str, (start, len): (usize, u32)) -> &[u8] {
    &chars.as_bytes()[start..][..len as usize]
}

impl Texts {
    #[inline]
    pub(crate) fn get(&self, id: TextId) -> &str {
        let (start, len) = self.spans[id as usize];
        &self.chars[start..start + len as usize]
    }

    /// Appends a string. Most are short, and copying a fixed number of bytes is quicker than an exact copy.
    #[inline(always)]
    pub(crate) fn append(&self, id: TextId, out: &mut Vec<u8>) {
        let (start, len) = self.spans[id as usize];
        match self.chars.as_bytes()[start..].first_chunk::<32>() {
            Some(padded) if len <= 32 => {
                let end = out.len() + len as usize;
                out.extend_from_slice(padded);
                out.truncate(end);
            }
            _ => out.extend_from_slice(bytes(&self.chars, (start, len))),
        }
    }

    #[inline]
    fn find_hashed(&self, hash: u32, text: &str) -> Option<TextId> {
        let is_it = |&(id, known): &(TextId, u32)| {
            known == hash && bytes(&self.chars, self.spans[id as usize]) == text.as_bytes()
        };
        self.ids.find(widen(hash), is_it).map(|&(id, _)| id)
    }

    pub(crate) fn find(&self, text: &str) -> Option<TextId> {
        self.find_hashed(hash(text), text)
    }

    pub(crate) fn intern(&mut self, text: &str) -> TextId {
        let text_hash = hash(text);
        if let Some(id) = self.find_hashed(text_hash, text) {
            return id;
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.spans.push((0, 0));
            self.spans.len() as TextId - 1
        });
        self.spans[id as usize] = (self.chars.len(), text.len() as u32);
        self.chars.push_str(text);
        self.longest = self.longest.max(text.len());
        self.ids.insert_unique(widen(text_hash), (id, text_hash), |&(_, hash)| widen(hash));
        id
    }

    /// No string is longer than this.
    #[inline(always)]
    pub(crate) fn longest(&self) -> usize {
        self.longest
    }

    /// One more than the highest id.
    pub(crate) fn id_count(&self) -> usize {
        self.spans.len()
    }

    /// Forgets every string that is not marked as used. The others keep their ids.
    pub(super) fn sweep(&mut self, used: &[bool]) {
        self.ids.retain(|(id, _)| used[*id as usize]);
        self.free.clear();
        let old = std::mem::take(&mut self.chars);
        for (id, (start, len)) in self.spans.iter_mut().enumerate() {
            if used[id] {
                let text = &old[*start..][..*len as usize];
                *start = self.chars.len();
                self.chars.push_str(text);
            } else {
                (*start, *len) = (0, 0);
                self.free.push(id as TextId);
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.chars.len() + (self.spans.len() - self.free.len()) * 32
    }
}
