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

#[cfg(test)]
mod tests {
    use super::Rng;
    use std::collections::BTreeSet;

    /// The values that come up in a thousand draws.
    fn drawn(mut draw: impl FnMut(&mut Rng) -> usize) -> Vec<usize> {
        let mut rng = Rng::new(1);
        Vec::from_iter(BTreeSet::from_iter((0..1000).map(|_| draw(&mut rng))))
    }

    #[test]
    fn a_range_reaches_both_of_its_ends_and_nothing_beyond() {
        const MAX: usize = usize::MAX;
        assert_eq!(drawn(|rng| rng.range(3..=6)), [3, 4, 5, 6]);
        assert_eq!(drawn(|rng| rng.range(7..=7)), [7]);
        assert_eq!(drawn(|rng| rng.range(MAX - 1..=MAX)), [MAX - 1, MAX]);
        assert_eq!(drawn(|rng| rng.range(0..=MAX) / (MAX / 2 + 1)), [0, 1]);
    }

    #[test]
    fn every_item_is_picked() {
        assert_eq!(drawn(|rng| rng.pick(&[4, 5, 9])), [4, 5, 9]);
    }

    #[test]
    fn every_index_comes_up_unless_its_weight_is_zero() {
        assert_eq!(drawn(|rng| rng.weighted(&[0, 1, 0, 5, 1, 0])), [1, 3, 4]);
    }

    /// The numbers are those of Java's `new SplittableRandom(1)`.
    #[test]
    fn a_seed_gives_the_numbers_of_splitmix64() {
        let mut rng = Rng::new(1);
        assert_eq!(
            [rng.next_u64(), rng.next_u64()],
            [0x910a_2dec_8902_5cc1, 0xbeeb_8da1_658e_ec67]
        );
    }
}
