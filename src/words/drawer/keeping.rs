//! Takes out what an idle drawer remembers, and puts it back; and takes back whole draws.

use super::Drawer;
use super::claims::Owner;
use crate::words::kept::Claimant;
use crate::words::{Grammar, Kept, PoolId};

impl Drawer {
    /// What later draws depend on, beside the seed and the grammar.
    pub(crate) fn kept(&self, grammar: &Grammar) -> Kept {
        let mut kept = self.dormant.clone();
        let name = |pool| grammar.name(pool).to_owned();
        for index in 0..self.claims.len() {
            let (owner, (pool, text)) = (self.claims.owner(index), self.claims.get(index));
            let claimant = Claimant { owner: (owner != Owner::CAST).then(|| name(PoolId(owner.0))), pool: name(pool) };
            kept.claims.entry(claimant).or_default().insert(text.to_owned());
        }
        kept.decks.extend(self.decks.all_dealt(grammar).map(|(pool, dealt)| (name(pool), dealt)));
        kept
    }

    /// Replaces all that it remembers. What `grammar` has no place for is carried along to the next [`Drawer::kept`].
    pub(crate) fn restore(&mut self, grammar: &Grammar, mut kept: Kept) {
        self.abort();
        self.reset(self.seed, self.limits);
        kept.claims.retain(|Claimant { owner, pool }, texts| {
            let owner = owner.as_ref().map_or(Some(Owner::CAST), |name| grammar.find(name).map(|pool| Owner(pool.0)));
            let (Some(owner), Some(pool)) = (owner, grammar.find(pool)) else { return true };
            for text in texts.iter() {
                // A text that is there twice is claimed all the same.
                let _ = self.claims.claim(owner, pool, text, &mut self.scratch);
            }
            false
        });
        (self.decks, self.checkpoint) = Default::default();
        kept.decks.retain(|name, dealt| {
            let deck = grammar.find(name).filter(|&pool| grammar.pool(pool).deck);
            deck.map(|pool| self.decks.restore(grammar, pool, dealt)).is_none()
        });
        self.dormant = kept;
    }

    /// From here to the next checkpoint, or to [`Drawer::commit`], draws can be taken back.
    pub(crate) fn checkpoint(&mut self) {
        self.decks.settle();
        self.checkpoint = Some(self.claims.len());
    }

    pub(crate) fn commit(&mut self) {
        self.checkpoint = None;
    }

    /// Takes back every draw since the checkpoint, which still stands.
    pub(crate) fn roll_back(&mut self) {
        self.abort();
        if let Some(claims) = self.checkpoint {
            self.release_claims(claims);
            self.decks.undo(0);
        }
    }
}
