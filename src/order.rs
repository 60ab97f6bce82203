//! Sorting for lists that are not on a hot path.
//!
//! The standard sort is compiled anew for each type and comparison, at several kilobytes each. Here all lists share one
//! copy, which sorts their positions. That keeps the WebAssembly small.

use std::cmp::Ordering;

/// Stable sorts, which do as the slice's `sort`, `sort_by` and `sort_by_key` do.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])).into_iter().enumerate() {
            self.swap(a, b);
        }
    }
}

/// Sorts a list, and keeps one of each item.
pub(crate) fn dedup<T: Ord>(items: &mut Vec<T>) {
    items.order();
    items.dedup();
}

/// For each position in turn, the one to swap it with so that the list ends up in order.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return vec![];
    }
    let mut wanted: Vec<_> = (0..length).collect();
    let (mut holder, mut held) = (wanted.clone(), wanted.clone());
    wanted.sort_by(|&a, &b| compare(a, b));
    for (at, item) in wanted.iter_mut().enumerate() {
        let (from, displaced) = (holder[*item], held[at]);
        (holder[displaced], held[from], *item) = (from, displaced, from);
    }
    wanted
}

#[cfg(test)]
mod tests {
    use super::Order;
    use crate::words::Rng;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut rng = Rng::from_key(1);
        for length in 0..200 {
            let mut list: Vec<_> = (0..length).map(|at| (rng.below(20), at)).collect();
            let mut wanted = list.clone();
            wanted.sort_by_key(|item| item.0);
            list.order_by_key(|item| item.0);
            assert_eq!(list, wanted);
        }
    }
}
