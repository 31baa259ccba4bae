//! Hides the latency of tables that are read at random: prefetches, and huge pages to spare the TLB.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;

const HUGE_PAGE: usize = 2 << 20;

/// Starts to load `place` into the cache.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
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

/// A boxed slice that lies on huge pages, where the system has them and it fills most of one.
pub struct HugeSlice<T> {
    bytes: Box<[u8]>,
    used: Range<usize>,
    item: PhantomData<T>,
}

impl<T: Pod> HugeSlice<T> {
    pub fn zeroed(length: usize) -> Self {
        let size = length * size_of::<T>();
        let huge = (size + HUGE_PAGE / 4) / HUGE_PAGE * HUGE_PAGE;
        let alignment = if huge > 0 { HUGE_PAGE } else { align_of::<T>() };
        // The padding is never touched, and so takes no memory.
        let mut bytes = vec![0; size.max(huge) + alignment].into_boxed_slice();
        let start = bytes.as_ptr().addr().wrapping_neg() % alignment;
        ask_for_huge_pages(&mut bytes[start..start + huge]);
        Self { bytes, used: start..start + size, item: PhantomData }
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables, reason = "only Linux takes the advice"))]
fn ask_for_huge_pages(pages: &mut [u8]) {
    #[cfg(target_os = "linux")]
    // SAFETY: the memory is ours, and this advice changes none of it. A refusal costs only speed.
    unsafe {
        libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE);
    }
}

impl<T: Pod> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes[self.used.clone()])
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
