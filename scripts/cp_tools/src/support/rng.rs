//! A seeded random source that gives the same numbers everywhere.

use std::ops::RangeInclusive;

/// The SplitMix64 generator of Steele, Lea and Flood.
pub struct Rng(u64);

// Inlined, as tests build this crate without optimisation.
impl Rng {
    pub fn new(seed: u64) -> Self {
        Rng(seed)
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut mixed = self.0;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Panics if the range is empty.
    #[inline]
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty(), "empty range {range:?}");
        let count = (range.end() - range.start()) as u128 + 1;
        // The random bits are read as a fraction below 1, which picks that part of the count.
        let offset = (u128::from(self.next_u64()) * count) >> 64;
        range.start() + offset as usize
    }

    /// Panics if there are no items.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.range(1..=items.len()) - 1]
    }

    /// An index, with a chance proportional to its weight. Panics if all are 0.
    #[inline]
    pub fn weighted(&mut self, weights: &[usize]) -> usize {
        let mut ticket = self.range(1..=weights.iter().sum());
        let mut index = 0;
        while ticket > weights[index] {
            ticket -= weights[index];
            index += 1;
        }
        index
    }
}
