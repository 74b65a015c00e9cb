//! The bound on two sets that do not clash.
//!
//! Give each open site of the larger set to one open site of the smaller that clashes with it.
//! Whichever sites the smaller set takes, the larger loses all that were given to them. So the
//! bound is best when they are given evenly, which is done in rounds of one site each, with
//! augmenting paths as for a matching.

use super::Pair;
use crate::board::Bits;

/// Whether it is proved that the sets cannot take so many of these open sites, of which each has
/// enough.
#[inline(always)]
pub(super) fn refutes<const W: usize>(
    clashes: &[Vec<Bits<W>>; 2],
    open: &Pair<W>,
    needs: [usize; 2],
) -> bool {
    let sizes = [open[0].len(), open[1].len()];
    // Not even a perfectly even division would do.
    if needs[0] * sizes[1] + needs[1] * sizes[0] <= sizes[0] * sizes[1] {
        return false;
    }
    let small = usize::from(sizes[1] < sizes[0]);
    let (spare, mut room) = (sizes[small] - needs[small], sizes[1 - small] - needs[1 - small]);
    let (all, mut takers) = (open[1 - small], open[small]);
    let mut division = Division { clashes: &clashes[small], left: all, owners: [[0; 64]; W] };
    loop {
        let mut failed = Bits::<W>::EMPTY;
        for taker in takers.iter() {
            if !division.give(taker) {
                failed.insert(taker);
            }
        }
        if takers.len() - failed.len() <= spare + room {
            let mut unseen = all - division.left;
            for taker in failed.iter() {
                if !division.left.is_empty() && division.augment(taker, &mut unseen) {
                    failed.remove(taker);
                    unseen = all - division.left;
                }
            }
        }
        takers -= failed;
        // The smaller set can do without `spare` of the takers, but must have the rest.
        let lost = takers.len().saturating_sub(spare);
        if lost > room {
            return true;
        }
        room -= lost;
        if lost == 0 || division.left.len() <= spare + room {
            return false;
        }
    }
}

struct Division<'a, const W: usize> {
    clashes: &'a [Bits<W>],
    /// The sites that are not yet given.
    left: Bits<W>,
    owners: [[u16; 64]; W],
}

impl<const W: usize> Division<'_, W> {
    #[inline(always)]
    fn give(&mut self, taker: usize) -> bool {
        let Some(site) = (self.clashes[taker] & self.left).first() else { return false };
        self.left.remove(site);
        self.owners.as_flattened_mut()[site] = taker as u16;
        true
    }

    /// Gives the taker a site that another has, who gets a different one in its place.
    fn augment(&mut self, taker: usize, unseen: &mut Bits<W>) -> bool {
        let held = self.clashes[taker] & *unseen;
        *unseen -= held;
        for site in held.iter() {
            let owner = self.owners.as_flattened()[site].into();
            if self.give(owner) || self.augment(owner, unseen) {
                self.owners.as_flattened_mut()[site] = taker as u16;
                return true;
            }
        }
        false
    }
}
