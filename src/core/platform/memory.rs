//! Hides the latency of tables that are read at random: prefetches, and huge pages to spare the TLB.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::{Pod, Zeroable};

const HUGE_PAGE: usize = 2 << 20;

/// Starts to load `place` into the cache.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    let _ = place;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no state and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) place, options(nostack, readonly, preserves_flags));
    }
}

/// A value that threads write to, on cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct OwnLine<T>(pub T);

impl<T> Deref for OwnLine<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// A boxed slice that the system provides when it is first written, on huge pages if it has them. Its items are
/// never dropped.
pub struct HugeSlice<T> {
    items: NonNull<[T]>,
    block: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its items, as a box does.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

impl<T: Zeroable> HugeSlice<T> {
    pub fn zeroed(length: usize) -> Self {
        Self::try_zeroed(length).expect("memory for a table")
    }

    pub fn try_zeroed(length: usize) -> io::Result<Self> {
        let bytes = Layout::array::<T>(length).map_err(|_| io::ErrorKind::OutOfMemory)?.size();
        // The allocator would write all of a block that it has to align itself.
        let alignment = if bytes >= HUGE_PAGE { HUGE_PAGE } else { align_of::<T>().max(64) };
        let bytes = bytes.next_multiple_of(alignment);
        let layout =
            Layout::array::<u8>(bytes.saturating_add(alignment)).map_err(|_| io::ErrorKind::OutOfMemory)?;
        // SAFETY: the size is not zero.
        let block = NonNull::new(unsafe { System.alloc_zeroed(layout) }).ok_or(io::ErrorKind::OutOfMemory)?;
        // SAFETY: the block has `alignment` bytes to spare.
        let start = unsafe { block.add(block.addr().get().wrapping_neg() % alignment) };
        if alignment == HUGE_PAGE {
            advise_huge_pages(start, bytes);
        }
        Ok(Self { items: NonNull::slice_from_raw_parts(start.cast(), length), block, layout })
    }
}

#[cfg(target_os = "linux")]
fn advise_huge_pages(start: NonNull<u8>, bytes: usize) {
    use std::ffi::{c_int, c_void};
    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(start: *mut c_void, bytes: usize, advice: c_int) -> c_int;
    }
    // SAFETY: this advice changes no contents, and the system is free to refuse it.
    unsafe { madvise(start.as_ptr().cast(), bytes, MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_: NonNull<u8>, _: usize) {}

impl<T> Drop for HugeSlice<T> {
    fn drop(&mut self) {
        // SAFETY: `try_zeroed` got this block from `System` with this layout.
        unsafe { System.dealloc(self.block.as_ptr(), self.layout) }
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are aligned, lie inside the block, and began as zeros, which `Zeroable` allows.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and nothing else points into the block.
        unsafe { self.items.as_mut() }
    }
}

impl<T: Pod> Clone for HugeSlice<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeroed(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T: Pod + PartialEq> PartialEq for HugeSlice<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_of_any_size_start_at_zero_and_copy_whole() {
        for length in [0, 1, 1000, HUGE_PAGE / 8 - 1, HUGE_PAGE / 8 + 1] {
            let mut slice = HugeSlice::<u64>::zeroed(length);
            assert!(slice.len() == length && slice.iter().all(|&item| item == 0));
            slice.iter_mut().zip(1..).for_each(|(item, number)| *item = number);
            assert!(slice.clone().iter().copied().eq(1..=length as u64));
        }
    }
}
