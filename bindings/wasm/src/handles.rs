//! The things that JavaScript holds by number.

use std::collections::BTreeMap;

/// JavaScript never names one that it has freed.
pub struct Handles<T>(BTreeMap<u32, T>, u32);

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Handles(BTreeMap::new(), 0)
    }
}

impl<T> Handles<T> {
    pub fn add(&mut self, item: T) -> u32 {
        self.1 += 1;
        self.0.insert(self.1, item);
        self.1
    }

    pub fn get(&mut self, handle: u32) -> &mut T {
        self.0.get_mut(&handle).expect("the handle is live")
    }

    pub fn remove(&mut self, handle: u32) {
        self.0.remove(&handle);
    }
}
