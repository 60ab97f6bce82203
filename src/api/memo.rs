//! Keeps the last few results, so that turning a page does not search again.

use super::Answer;

/// The latest last.
pub(super) struct Memo<K, V, const MOST: usize>(Vec<(K, V)>);

impl<K, V, const MOST: usize> Default for Memo<K, V, MOST> {
    fn default() -> Self {
        Memo(vec![])
    }
}

impl<K: PartialEq, V, const MOST: usize> Memo<K, V, MOST> {
    pub(super) fn get(&mut self, key: K, make: impl FnOnce(&K) -> Answer<V>) -> Answer<&mut V> {
        let entry = match self.0.iter().position(|(known, _)| *known == key) {
            Some(at) => self.0.remove(at),
            None => {
                // First, since a result may be as large as a world.
                self.0.drain(..self.0.len().saturating_sub(MOST - 1));
                make(&key).map(|value| (key, value))?
            }
        };
        self.0.push(entry);
        Ok(&mut self.0.last_mut().expect("it was just added").1)
    }
}
