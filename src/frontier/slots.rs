//! Bits of a state, lent to items while they are on the frontier.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Lets a state be as wide as the frontier, and not the board.
#[derive(Clone, Debug)]
pub(crate) struct Slots {
    /// The bit of each item. One with an empty span has none.
    pub of: Vec<Option<u32>>,
    /// The number of bits in use.
    pub width: usize,
}

impl Slots {
    /// Each item needs a bit in the states that follow the steps in its span. The step at the
    /// span's end reads the bit for the last time, and must clear it before it sets any other.
    pub(crate) fn new(spans: &[Range<usize>]) -> Slots {
        let mut items: Vec<usize> =
            (0..spans.len()).filter(|&item| !spans[item].is_empty()).collect();
        items.sort_by_cached_key(|&item| spans[item].start);
        let mut slots = Slots { of: vec![None; spans.len()], width: 0 };
        let (mut lent, mut free) = (BinaryHeap::new(), BinaryHeap::new());
        for item in items {
            while let Some(&Reverse((end, slot))) = lent.peek()
                && end <= spans[item].start
            {
                lent.pop();
                free.push(Reverse(slot));
            }
            let slot = free.pop().map_or(slots.width as u32, |Reverse(slot)| slot);
            slots.width = slots.width.max(slot as usize + 1);
            slots.of[item] = Some(slot);
            lent.push(Reverse((spans[item].end, slot)));
        }
        slots
    }
}
