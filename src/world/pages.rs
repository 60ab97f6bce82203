//! Asking for huge pages, which spare a growing world most of its page faults and misses in the TLB.

use std::sync::atomic::{AtomicBool, Ordering};

/// The size of a huge page on the usual systems.
const HUGE_PAGE: usize = 2 << 20;

/// A virtual machine can take milliseconds over one huge page, so a process that runs slices asks for no more.
static SHUNNED: AtomicBool = AtomicBool::new(false);

/// Asks that a large vector's memory be backed by huge pages. It is only a hint, and changes no contents.
pub(crate) fn prefer_huge<T>(items: &Vec<T>) {
    if !SHUNNED.load(Ordering::Relaxed) {
        hint(items, true);
    }
}

/// Takes that back, for this vector and for all to come.
pub(super) fn shun_huge<T>(items: &Vec<T>) {
    SHUNNED.store(true, Ordering::Relaxed);
    hint(items, false);
}

fn hint<T>(items: &Vec<T>, huge: bool) {
    let bytes = items.capacity() * size_of::<T>();
    if bytes >= 2 * HUGE_PAGE {
        advise(items.as_ptr().cast(), bytes, huge);
    }
}

#[cfg(target_os = "linux")]
fn advise(start: *const u8, bytes: usize, huge: bool) {
    let advice = if huge { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
    // The range takes in the allocator's header, since a mapping that is split cannot be grown in place.
    let lead = start.addr() % 4096;
    // SAFETY: this advice neither reads, writes nor unmaps memory, and a range that the kernel dislikes is only refused.
    unsafe { libc::madvise(start.wrapping_sub(lead).cast_mut().cast(), lead + bytes, advice) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize, _: bool) {}

/// Makes room for more items.
#[inline(always)]
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) {
    #[cold]
    fn grow<T>(items: &mut Vec<T>, more: usize) {
        // Doubling what is already huge could take twice the limit on memory in address space.
        let huge = size_of_val(&items[..]) >= 128 * HUGE_PAGE;
        if huge {
            items.reserve_exact(more.max(items.len() / 4))
        } else {
            items.reserve(more)
        }
        prefer_huge(items);
    }
    if items.capacity() - items.len() < more {
        grow(items, more);
    }
}
