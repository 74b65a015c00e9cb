//! Guards by table lookup, on boards of up to 64 cells.

/// A set of cells is one word.
pub(super) const MAX_CELLS: usize = 64;
/// The most cells that index one table.
const MAX_INDEX_BITS: u32 = 12;
/// The most entries for a piece on one cell. Routes that would need more are tested one by one.
const MAX_ENTRIES: usize = 1 << 15;

/// The guards of one piece on a board of up to 64 cells, as fast as a chess engine's.
///
/// Sets of cells are words: the cell on a file and rank is bit `rank * width + file`.
///
/// ```
/// use leaprider::{Board, GuardTable, Library, Side};
///
/// let piece = Library::standard().piece("ride(0,1)")?;
/// let table = GuardTable::new(&piece, Side::White, &Board::new(8, 1)?)?;
/// assert_eq!(table.guards(0, 0b0000_1001), 0b0000_1110);
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GuardTable {
    origins: Box<[Origin; MAX_CELLS]>,
    entries: Vec<u64>,
    /// What the first two lookups of each cell leave out.
    extras: Vec<(Vec<Lookup>, Vec<WordRoute>)>,
    has_pext: bool,
}

/// Every piece makes two lookups, so that the processor has no branch to guess.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Origin {
    masks: [u64; 2],
    offsets: [u32; 2],
    has_extras: bool,
}

/// The occupancy of the cells in `mask`, packed, is an index from `offset`.
#[derive(Clone, Copy, Debug)]
struct Lookup {
    mask: u64,
    offset: u32,
}

/// `target` is guarded if, of the cells in `mask`, exactly those in `occupied` are.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordRoute {
    pub target: u64,
    pub mask: u64,
    pub occupied: u64,
}

impl GuardTable {
    /// From the routes of each cell that is not a hole.
    pub(super) fn of(routes: Vec<(usize, Vec<WordRoute>)>) -> GuardTable {
        let mut table = GuardTable {
            origins: Box::new([Origin::default(); MAX_CELLS]),
            entries: vec![0],
            extras: vec![Default::default(); MAX_CELLS],
            has_pext: has_pext(),
        };
        routes.into_iter().for_each(|(origin, routes)| table.add(origin, routes));
        table
    }

    /// The cells guarded from the cell with this bit number. Whether that cell is in `occupied`
    /// does not matter. A hole guards nothing.
    ///
    /// # Panics
    /// If `cell` is 64 or more.
    #[inline]
    pub fn guards(&self, cell: usize, occupied: u64) -> u64 {
        let Origin { masks, offsets, has_extras } = self.origins[cell];
        if has_extras || !self.has_pext {
            return self.guards_in_full(cell, occupied);
        }
        self.entries[offsets[0] as usize + self.pack(occupied, masks[0])]
            | self.entries[offsets[1] as usize + self.pack(occupied, masks[1])]
    }

    #[inline(never)]
    fn guards_in_full(&self, cell: usize, occupied: u64) -> u64 {
        let (Origin { masks, offsets, .. }, (lookups, routes)) =
            (self.origins[cell], &self.extras[cell]);
        let look_up = |mask, offset: u32| self.entries[offset as usize + self.pack(occupied, mask)];
        let mut guards = look_up(masks[0], offsets[0]) | look_up(masks[1], offsets[1]);
        lookups.iter().for_each(|lookup| guards |= look_up(lookup.mask, lookup.offset));
        let open = routes.iter().filter(|route| occupied & route.mask == route.occupied);
        open.fold(guards, |guards, route| guards | route.target)
    }

    #[inline(always)]
    fn pack(&self, bits: u64, mask: u64) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.has_pext {
            let packed: usize;
            // SAFETY: `has_pext` is set only where the processor has BMI2, and the instruction
            // touches only these registers. The intrinsic would not inline into portable code.
            unsafe {
                std::arch::asm!("pext {}, {}, {}", lateout(reg) packed, in(reg) bits, in(reg) mask,
                    options(nomem, nostack, preserves_flags));
            }
            return packed;
        }
        portable_pack(bits, mask)
    }

    #[cfg(any(test, fuzzing))]
    pub(super) fn portable(self) -> GuardTable {
        GuardTable { has_pext: false, ..self }
    }

    fn add(&mut self, origin: usize, mut routes: Vec<WordRoute>) {
        routes.sort_by_key(|route| std::cmp::Reverse(route.mask.count_ones()));
        // The narrowest pair of tables that hold everything take the least cache.
        let mut fits = (0..=MAX_INDEX_BITS).map(|bits| group(&routes, bits));
        let (mut groups, rest) = fits
            .find(|(groups, rest)| groups.len() <= 2 && rest.is_empty())
            .unwrap_or_else(|| group(&routes, MAX_INDEX_BITS));
        groups.resize(groups.len().max(2), (0, Vec::new()));
        let mut lookups: Vec<Lookup> =
            groups.iter().map(|(mask, routes)| self.fill(*mask, routes)).collect();
        let more = lookups.split_off(2);
        self.origins[origin] = Origin {
            masks: [lookups[0].mask, lookups[1].mask],
            offsets: [lookups[0].offset, lookups[1].offset],
            has_extras: !more.is_empty() || !rest.is_empty(),
        };
        self.extras[origin] = (more, rest);
    }

    fn fill(&mut self, mask: u64, routes: &[WordRoute]) -> Lookup {
        let (offset, size) = (self.entries.len(), 1usize << mask.count_ones());
        self.entries.resize(offset + size, 0);
        for route in routes {
            let free = (size - 1) & !portable_pack(route.mask, mask);
            let fixed = portable_pack(route.occupied, mask);
            let subsets =
                std::iter::successors(Some(free), |&set| (set != 0).then(|| (set - 1) & free));
            subsets.for_each(|subset| self.entries[offset + (fixed | subset)] |= route.target);
        }
        Lookup { mask, offset: offset as u32 }
    }
}

type Group = (u64, Vec<WordRoute>);

/// Puts each route with those that it shares most cells with, in groups that test at most `bits`
/// cells. Also gives the routes that fit none.
fn group(routes: &[WordRoute], bits: u32) -> (Vec<Group>, Vec<WordRoute>) {
    let (mut groups, mut rest): (Vec<Group>, _) = (Vec::new(), Vec::new());
    for &route in routes {
        let may_add_one =
            route.mask.count_ones() <= bits && groups.len() < MAX_ENTRIES >> MAX_INDEX_BITS;
        let with_room =
            groups.iter_mut().filter(|(mask, _)| (mask | route.mask).count_ones() <= bits);
        match with_room.min_by_key(|(mask, _)| (route.mask & !mask).count_ones()) {
            Some((mask, members)) => {
                *mask |= route.mask;
                members.push(route);
            }
            None if may_add_one => groups.push((route.mask, vec![route])),
            None => rest.push(route),
        }
    }
    (groups, rest)
}

/// The bits under the mask, moved together to the low end.
fn portable_pack(bits: u64, mut mask: u64) -> usize {
    let (mut packed, mut position) = (0, 0);
    while mask != 0 {
        packed |= ((bits >> mask.trailing_zeros() & 1) as usize) << position;
        (mask, position) = (mask & (mask - 1), position + 1);
    }
    packed
}

fn has_pext() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The widths of the tables for routes that pass these cells, and the routes left over.
    fn layout(masks: impl IntoIterator<Item = u64>) -> (Vec<u32>, usize) {
        let routes = masks.into_iter().map(|mask| WordRoute { target: 1, mask, occupied: 0 });
        let table = GuardTable::of(vec![(0, routes.collect())]);
        let (origin, (more, rest)) = (table.origins[0], &table.extras[0]);
        assert_eq!(origin.has_extras, more.len() + rest.len() > 0);
        let masks = origin.masks.into_iter().chain(more.iter().map(|lookup| lookup.mask));
        (masks.map(u64::count_ones).collect(), rest.len())
    }

    #[test]
    fn tables_are_as_few_and_as_narrow_as_will_do() {
        assert_eq!(layout([0b1, 0b11, 0b111, 0b1000, 0b11000]), (vec![3, 2], 0));
        assert_eq!(layout([0b1111, 0b111_0000, 0b1100_0000]), (vec![4, 4], 0));
        assert_eq!(layout([0b1111, 0b11_0000, 0b0011]), (vec![4, 2], 0));
        assert_eq!(layout([0xfff, 0xfff << 12, 0xfff << 24]), (vec![12; 3], 0));
        assert_eq!(layout([0x1fff, 0b1]), (vec![1, 0], 1));
        assert_eq!(layout((0..10).map(|shift| 0xfff << shift)), (vec![12; 8], 2));
    }
}
