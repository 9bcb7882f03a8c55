//! Hands out runs of a table's texels.
//!
//! An `Allocator` has a fixed size, and takes its memory at once. So there is one for each doubling
//! of the table, made when it is first needed.

use offset_allocator::{Allocation, Allocator};

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) len: u32,
    page: u8,
    allocation: Allocation,
}

struct Page {
    allocator: Allocator,
    runs: u32,
}

pub(super) struct Pages {
    pages: Vec<Option<Page>>,
    first_size: u32,
    /// A page has room to keep track of runs this short. Shorter ones cannot fill it.
    shortest_run: u32,
}

impl Pages {
    pub(super) fn new(first_size: u32, shortest_run: u32) -> Self {
        Self { pages: Vec::new(), first_size, shortest_run }
    }

    fn end_of(&self, page: usize) -> u32 {
        self.first_size << page
    }

    /// The end of the last page in use.
    pub(super) fn end(&self) -> u32 {
        let is_used = |page: &Option<Page>| page.as_ref().is_some_and(|page| page.runs > 0);
        self.end_of(self.pages.iter().rposition(is_used).unwrap_or(0))
    }

    /// From the first page that has room, so that the last ones empty as things come and go.
    pub(super) fn take(&mut self, len: u32, limit: u32) -> Option<Run> {
        let mut start = 0;
        for index in 0.. {
            let end = Some(self.end_of(index)).filter(|end| *end <= limit)?;
            self.pages.resize_with(self.pages.len().max(index + 1), || None);
            let size = end - start;
            if len <= size {
                // The allocator keeps one record for the rest of the page, and one in reserve.
                let records = size / self.shortest_run + 2;
                let page = self.pages[index].get_or_insert_with(|| Page {
                    allocator: Allocator::with_max_allocs(size, records),
                    runs: 0,
                });
                if let Some(allocation) = page.allocator.allocate(len) {
                    page.runs += 1;
                    return Some(Run {
                        start: start + allocation.offset,
                        len,
                        page: index as u8,
                        allocation,
                    });
                }
            }
            start = end;
        }
        None
    }

    pub(super) fn give_back(&mut self, run: Run) {
        if let Some(page) = &mut self.pages[usize::from(run.page)] {
            page.allocator.free(run.allocation);
            page.runs -= 1;
        }
    }

    /// Frees the pages past `end`, which is at least [`Self::end`].
    pub(super) fn shrink_to(&mut self, end: u32) {
        self.pages.truncate((end / self.first_size).ilog2() as usize + 1);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_shortest_runs_fill_every_texel() {
        for shortest in [1, 4] {
            let mut pages = Pages::new(64, shortest);
            let taken = core::iter::from_fn(|| pages.take(shortest, 1024)).count();
            assert_eq!((taken as u32 * shortest, pages.end()), (1024, 1024));
        }
    }

    proptest! {
        #![proptest_config(crate::version::seeded())]

        #[test]
        fn runs_never_overlap_and_all_their_room_comes_back(
            turns in prop::collection::vec((1_u32..200, prop::option::of(any::<prop::sample::Index>())), 1..200),
        ) {
            let (mut pages, mut held) = (Pages::new(64, 1), Vec::<Run>::new());
            for (len, freed) in turns {
                if let Some(run) = pages.take(len, 4096) {
                    prop_assert!(run.start + len <= pages.end() && pages.end() <= 4096);
                    prop_assert!(held.iter().all(|other| other.start + other.len <= run.start || run.start + len <= other.start));
                    held.push(run);
                }
                if let Some(freed) = freed.filter(|_| !held.is_empty()) {
                    pages.give_back(held.swap_remove(freed.index(held.len())));
                }
                pages.shrink_to(pages.end());
            }
            held.into_iter().for_each(|run| pages.give_back(run));
            prop_assert_eq!(pages.end(), 64);
            prop_assert_eq!(pages.take(2048, 4096).map(|run| run.start), Some(2048));
        }
    }
}
