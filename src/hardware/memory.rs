//! Hides the latency of tables that are read at random: prefetches, and huge pages to spare the TLB.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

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

/// Zeroed memory that the system provides when it is first written, on huge pages if it has them.
pub fn map_huge(bytes: usize) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = pages.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages: {error}");
    }
    Ok(pages)
}

/// A boxed slice on huge pages.
pub struct HugeSlice<T> {
    pages: MmapMut,
    bytes: usize,
    item: PhantomData<T>,
}

impl<T: Pod> HugeSlice<T> {
    pub fn zeroed(length: usize) -> Self {
        let bytes = length * size_of::<T>();
        // Linux aligns only a whole number of huge pages.
        let mapped = if bytes > HUGE_PAGE { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        Self { pages: map_huge(mapped).expect("memory for a table"), bytes, item: PhantomData }
    }
}

impl<T: Pod> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.pages[..self.bytes])
    }
}

impl<T: Pod> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.pages[..self.bytes])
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
