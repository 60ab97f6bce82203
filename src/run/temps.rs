//! Values too large for a register: text that is not stored, and the old members of sets.
//!
//! A register holds a handle. Registers have no tags, so whatever looks like a handle keeps its value alive.

use super::meter::Meter;

/// The high half of a handle. It is no stored string, and an unlikely number.
const HANDLE: u64 = 0x5A17_C3E9 << 32;
/// At least this many are made between two collections.
const FEW: usize = 256;

#[inline(always)]
pub(super) fn is_temp(text: u64) -> bool {
    text >> 32 != 0
}

#[derive(Default)]
pub(super) struct Temps<T> {
    /// Those past `used` are kept for their memory.
    items: Vec<T>,
    used: usize,
    free: Vec<u32>,
    /// Since the last collection.
    made: usize,
    /// How many more than [`FEW`] may be made before the next.
    allowance: usize,
    alive: Vec<bool>,
}

impl<T: Default> Temps<T> {
    /// A handle, and a place with stale contents.
    #[inline]
    pub(super) fn make(&mut self, meter: &mut Meter) -> (u64, &mut T) {
        let at = self.free.pop().map_or(self.used, |at| at as usize);
        self.used = self.used.max(at + 1);
        if at == self.items.len() {
            self.items.push(T::default());
        }
        self.made += 1;
        if self.made > FEW + self.allowance {
            meter.interrupt();
        }
        (HANDLE | at as u64, &mut self.items[at])
    }

    pub(super) fn copy(&mut self, value: &T, meter: &mut Meter) -> u64
    where
        T: Clone,
    {
        let (handle, place) = self.make(meter);
        place.clone_from(value);
        handle
    }

    #[inline(always)]
    pub(super) fn get(&self, handle: u64) -> &T {
        &self.items[handle as u32 as usize]
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, handle: u64) -> &mut T {
        &mut self.items[handle as u32 as usize]
    }

    /// Frees them all.
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        (self.used, self.made, self.allowance) = (0, 0, 0);
        self.free.clear();
    }

    /// If enough have been made, frees those that no root names.
    pub(super) fn collect(&mut self, roots: impl Iterator<Item = u64>) {
        if self.made <= FEW + self.allowance {
            return;
        }
        self.alive.clear();
        self.alive.resize(self.used, false);
        let mut seen = 0;
        for root in roots {
            seen += 1;
            if root ^ HANDLE < self.used as u64 {
                self.alive[root as u32 as usize] = true;
            }
        }
        self.free.clear();
        self.free.extend((0..self.used as u32).filter(|&at| !self.alive[at as usize]));
        // The next collection waits until it is paid for.
        (self.made, self.allowance) = (0, self.used - self.free.len() + (seen + self.used) / 16);
    }

    pub(super) fn bytes(&self, of: impl Fn(&T) -> usize) -> usize {
        self.items.iter().map(|item| size_of::<T>() + of(item)).sum()
    }
}
