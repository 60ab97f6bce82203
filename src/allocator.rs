//! The command's allocator.
//!
//! A tree is many small blocks, on which the system's allocator spends a third of a load, and mimalloc almost nothing.
//! A world is a few large ones, which the system's can grow in place and give back at once.

use std::alloc::{GlobalAlloc, Layout, System};

use mimalloc::MiMalloc;

const LARGE: usize = 16 << 10;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

struct BySize;

// SAFETY: callers state a block's size rightly, so each block goes back to the allocator that made it.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on, here and below.
        unsafe { owner(layout.size()).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { owner(layout.size()).alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { owner(layout.size()).dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `size` makes a layout with this alignment, and both blocks hold the bytes copied.
        unsafe {
            if (layout.size() < LARGE) == (size < LARGE) {
                return owner(size).realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[inline(always)]
fn owner(size: usize) -> &'static dyn GlobalAlloc {
    if size < LARGE { &MiMalloc } else { &System }
}

#[test]
fn a_list_keeps_its_items_as_it_moves_between_the_allocators() {
    let mut list = vec![];
    (0..LARGE).for_each(|item| list.push(item));
    assert!(list.iter().copied().eq(0..LARGE));
    list.truncate(9);
    list.shrink_to_fit();
    assert!(list.into_iter().eq(0..9));
}
