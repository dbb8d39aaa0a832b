//! Stable sorting that is compiled once.
//!
//! The standard library's sort is compiled again for each place that calls it. With fifty such places, those copies
//! were a tenth of the library's machine code, and of the time that a newcomer waits for the first build.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// The same order as `sort_by` gives.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// The same order as `sort_by_cached_key` gives.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys = Vec::from_iter(self.iter().map(key));
        let swaps = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(place, other)| self.swap(place, other));
    }
}

/// For each place in turn, the place to swap it with, so that the items end up in order.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item that started at an earlier place has been swapped away from it since.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Sort;

    proptest! {
        #[test]
        fn it_gives_the_order_of_the_standard_sort(items: Vec<(u8, u16)>) {
            let (mut expected, mut by_key, mut by_comparison) = (items.clone(), items.clone(), items);
            expected.sort_by_key(|item| item.0 % 4);
            by_key.order_by_key(|item| item.0 % 4);
            by_comparison.order_by(|a, b| (a.0 % 4).cmp(&(b.0 % 4)));
            prop_assert_eq!((&by_key, &by_comparison), (&expected, &expected));
        }
    }
}
