//! Hands out runs of texels, each in logarithmic time.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

/// Fills the smallest gap that fits, and otherwise goes on at the end.
pub(super) struct FreeList {
    /// Nothing from here on is in use.
    end: u32,
    length_by_start: BTreeMap<u32, u32>,
    by_length: BTreeSet<(u32, u32)>,
}

impl FreeList {
    pub(super) fn starting_at(first: u32) -> Self {
        Self { end: first, length_by_start: BTreeMap::new(), by_length: BTreeSet::new() }
    }

    pub(super) fn end(&self) -> u32 {
        self.end
    }

    pub(super) fn take(&mut self, length: u32, limit: u32) -> Option<Range<u32>> {
        if let Some(&(gap, start)) = self.by_length.range((length, 0)..).next() {
            self.remove_gap(start);
            if gap > length {
                self.add_gap(start + length, gap - length);
            }
            return Some(start..start + length);
        }
        let start = self.end;
        self.end = start.checked_add(length).filter(|end| *end <= limit)?;
        Some(start..self.end)
    }

    pub(super) fn give_back(&mut self, Range { mut start, mut end }: Range<u32>) {
        if let Some((&before, &length)) = self.length_by_start.range(..start).next_back()
            && before + length == start
        {
            self.remove_gap(before);
            start = before;
        }
        end += self.remove_gap(end);
        if end == self.end {
            self.end = start;
        } else {
            self.add_gap(start, end - start);
        }
    }

    fn add_gap(&mut self, start: u32, length: u32) {
        self.length_by_start.insert(start, length);
        self.by_length.insert((length, start));
    }

    /// Returns its length, or 0 if no gap starts there.
    fn remove_gap(&mut self, start: u32) -> u32 {
        let length = self.length_by_start.remove(&start).unwrap_or(0);
        self.by_length.remove(&(length, start));
        length
    }
}

#[cfg(test)]
mod tests {
    use super::FreeList;

    #[test]
    fn gaps_are_reused_and_merge_back_into_the_end() {
        let mut list = FreeList::starting_at(10);
        let [a, b, c, d] = [4, 2, 6, 1].map(|length| list.take(length, 23).unwrap());
        assert_eq!(list.take(1, 23), None);
        list.give_back(a);
        list.give_back(c);
        let e = list.take(5, 23).unwrap();
        assert_eq!(e, 16..21);
        list.give_back(b);
        assert_eq!(list.take(6, 23), Some(10..16));
        [d, e, 10..16].into_iter().for_each(|range| list.give_back(range));
        assert_eq!(list.end(), 10);
    }
}
