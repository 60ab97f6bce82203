//! Many small lists in one allocation, so that a new family or a new set allocates nothing.

use super::pages;

/// A list in a [`Lists`]. The default is empty, and an empty list holds no space.
#[derive(Clone, Copy, Default)]
pub(crate) struct List {
    start: u32,
    /// The length, with the logarithm of the capacity in the top bits.
    size: u32,
}

const LENGTH_BITS: u32 = 27;

impl List {
    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.size & ((1 << LENGTH_BITS) - 1)) as usize
    }

    #[inline]
    fn class(self) -> usize {
        (self.size >> LENGTH_BITS) as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Lists<T> {
    items: Vec<T>,
    /// The starts of unused blocks, by the logarithm of their capacity.
    free: Vec<Vec<u32>>,
}

impl<T: Copy + Default> Lists<T> {
    #[inline]
    pub(crate) fn get(&self, list: List) -> &[T] {
        &self.items[list.start as usize..][..list.len()]
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, list: List) -> &mut [T] {
        &mut self.items[list.start as usize..][..list.len()]
    }

    #[inline]
    pub(crate) fn push(&mut self, list: &mut List, item: T) {
        if list.len() == 0 || list.len() == 1 << list.class() {
            self.grow(list);
        }
        self.items[list.start as usize + list.len()] = item;
        list.size += 1;
    }

    #[inline]
    pub(crate) fn truncate(&mut self, list: &mut List, len: usize) {
        if len == 0 {
            self.release(std::mem::take(list));
        } else {
            list.size -= (list.len() - len) as u32;
        }
    }

    fn grow(&mut self, list: &mut List) {
        let class = (list.class() + 1).max(2);
        if self.free.len() <= class {
            self.free.resize_with(class + 1, Vec::new);
        }
        let start = self.free[class].pop().unwrap_or_else(|| {
            let start = self.items.len();
            pages::reserve(&mut self.items, 1 << class);
            self.items.resize(start + (1 << class), T::default());
            start as u32
        });
        self.items.copy_within(list.start as usize..list.start as usize + list.len(), start as usize);
        let size = list.len() as u32 | (class as u32) << LENGTH_BITS;
        self.release(std::mem::replace(list, List { start, size }));
    }

    #[inline]
    fn release(&mut self, list: List) {
        if list.len() > 0 {
            self.free[list.class()].push(list.start);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.free.iter_mut().for_each(Vec::clear);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + self.free.iter().map(|starts| size_of_val(&starts[..])).sum::<usize>()
    }
}

/// The item at an index, with default items added up to it.
#[inline(always)]
pub(crate) fn slot<T: Clone + Default>(items: &mut Vec<T>, at: usize) -> &mut T {
    #[cold]
    fn extend<T: Clone + Default>(items: &mut Vec<T>, at: usize) {
        pages::reserve(items, at + 64 - items.len());
        items.resize(at + 64, T::default());
    }
    if items.len() <= at {
        extend(items, at);
    }
    &mut items[at]
}
