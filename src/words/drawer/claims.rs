//! The results that may not come again. Claims form a stack, so that a refused draw can take its own back.

use hashbrown::HashTable;

use crate::words::PoolId;
use crate::words::fold::{hash_folded, same_folded};

/// The bytes reserved for each claim that is expected.
const TYPICAL_TEXT: usize = 48;

/// Whose rule a claim is made under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Owner(pub(super) u32);

impl Owner {
    /// The cast being drawn. Any other owner is a distinct pool.
    pub(super) const CAST: Owner = Owner(u32::MAX);
}

#[derive(Clone, Copy, Debug)]
struct Claim {
    hash: u64,
    owner: Owner,
    /// The pool that gave the text: the owner itself, or one of its components.
    pool: PoolId,
    /// Where the text ends in `Claims::texts`. It starts where the one before ends.
    end: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Claims {
    stack: Vec<Claim>,
    texts: String,
    /// Indexes into `stack`.
    table: HashTable<u32>,
}

impl Claims {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.stack.len()
    }

    /// Claims a text, or gives the index of the claim that already holds it.
    pub(super) fn claim(&mut self, owner: Owner, pool: PoolId, text: &str, scratch: &mut String) -> Result<(), usize> {
        let hash = hash_folded(text, u64::from(owner.0) << 32 | u64::from(pool.0), scratch);
        let same = |&index: &u32| {
            let claim = &self.stack[index as usize];
            (claim.hash, claim.owner, claim.pool) == (hash, owner, pool)
                && same_folded(self.get(index as usize).1, text)
        };
        if let Some(&index) = self.table.find(hash, same) {
            return Err(index as usize);
        }
        self.table.insert_unique(hash, self.stack.len() as u32, |&index| self.stack[index as usize].hash);
        self.texts.push_str(text);
        self.stack.push(Claim { hash, owner, pool, end: self.texts.len() });
        Ok(())
    }

    /// A claim's pool, and its text in the case that it was drawn in.
    pub(super) fn get(&self, index: usize) -> (PoolId, &str) {
        let claim = &self.stack[index];
        (claim.pool, &self.texts[self.start(index)..claim.end])
    }

    pub(super) fn owner(&self, index: usize) -> Owner {
        self.stack[index].owner
    }

    /// Takes back all but the first `len` claims.
    pub(super) fn truncate(&mut self, len: usize) {
        self.texts.truncate(self.start(len));
        for (index, claim) in (len..).zip(self.stack.drain(len..)) {
            if let Ok(entry) = self.table.find_entry(claim.hash, |&other| other as usize == index) {
                entry.remove();
            }
        }
    }

    pub(super) fn reserve(&mut self, claims: usize) {
        self.stack.reserve(claims);
        self.texts.reserve(claims * TYPICAL_TEXT);
        self.table.reserve(claims, |&index| self.stack[index as usize].hash);
    }

    pub(super) fn bytes(&self) -> usize {
        self.stack.capacity() * size_of::<Claim>() + self.texts.capacity() + self.table.allocation_size()
    }

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.stack[before].end)
    }
}
