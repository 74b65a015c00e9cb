//! Guards by table lookup, on boards of up to 64 cells.

use super::index::{Index, has_fast_pext, packed};

/// A set of cells is one word.
pub(super) const MAX_CELLS: usize = 64;
/// The most cells that index one table, with PEXT and without. A multiplier for more would take
/// too long to find.
const MAX_INDEX_BITS: (u32, u32) = (12, 8);
/// The most tables for a piece on one cell. Routes that would need more are tested one by one.
const MAX_LOOKUPS: usize = 8;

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
    /// What the first two lookups of each cell leave out. Without PEXT, that is everything.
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

/// A table of the guards for each occupancy of some cells, which begins at `offset`.
#[derive(Clone, Copy, Debug)]
struct Lookup {
    index: Index,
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
    /// Builds the table from the routes of each cell that is not a hole.
    pub(super) fn of(routes: Vec<(usize, Vec<WordRoute>)>, may_use_pext: bool) -> GuardTable {
        let mut table = GuardTable {
            origins: Box::new([Origin::default(); MAX_CELLS]),
            entries: vec![0],
            extras: vec![Default::default(); MAX_CELLS],
            has_pext: may_use_pext && has_fast_pext(),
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
        let mut guards = 0;
        if self.has_pext {
            // SAFETY: `has_pext` is set only where the processor has the instruction.
            let [first, second] = masks.map(|mask| unsafe { Index::pext(occupied, mask) });
            guards = self.entries[offsets[0] as usize + first]
                | self.entries[offsets[1] as usize + second];
        }
        if has_extras { guards | self.extra_guards(cell, occupied) } else { guards }
    }

    #[inline(never)]
    fn extra_guards(&self, cell: usize, occupied: u64) -> u64 {
        let (lookups, routes) = &self.extras[cell];
        let look_up =
            |lookup: &Lookup| self.entries[lookup.offset as usize + lookup.index.of(occupied)];
        let open = routes.iter().filter(|route| occupied & route.mask == route.occupied);
        lookups
            .iter()
            .map(look_up)
            .chain(open.map(|route| route.target))
            .fold(0, |all, more| all | more)
    }

    fn add(&mut self, origin: usize, mut routes: Vec<WordRoute>) {
        routes.sort_by_key(|route| std::cmp::Reverse(route.mask.count_ones()));
        let (widest, inline) =
            if self.has_pext { (MAX_INDEX_BITS.0, 2) } else { (MAX_INDEX_BITS.1, 0) };
        // The narrowest pair of tables that hold everything take the least cache.
        let mut fits = (0..=widest).map(|bits| group(&routes, bits));
        let (mut groups, rest) = fits
            .find(|(groups, rest)| groups.len() <= 2 && rest.is_empty())
            .unwrap_or_else(|| group(&routes, widest));
        groups.resize(groups.len().max(inline), (0, Vec::new()));
        let mut lookups: Vec<Lookup> =
            groups.iter().map(|(mask, routes)| self.fill(*mask, routes)).collect();
        let more = lookups.split_off(inline);
        let entry = &mut self.origins[origin];
        entry.has_extras = !more.is_empty() || !rest.is_empty();
        for (number, lookup) in lookups.iter().enumerate() {
            (entry.masks[number], entry.offsets[number]) = (lookup.index.mask(), lookup.offset);
        }
        self.extras[origin] = (more, rest);
    }

    fn fill(&mut self, mask: u64, routes: &[WordRoute]) -> Lookup {
        let mut guards = vec![0; 1 << mask.count_ones()];
        for route in routes {
            let free = (guards.len() - 1) & !packed(route.mask, mask);
            let fixed = packed(route.occupied, mask);
            let subsets =
                std::iter::successors(Some(free), |&set| (set != 0).then(|| (set - 1) & free));
            subsets.for_each(|subset| guards[fixed | subset] |= route.target);
        }
        let (index, entries) = Index::arranging(mask, guards, self.has_pext);
        let offset = self.entries.len() as u32;
        self.entries.extend(entries);
        Lookup { index, offset }
    }
}

type RouteGroup = (u64, Vec<WordRoute>);

/// Puts each route with those that it shares most cells with, in groups that test at most `bits`
/// cells. Also gives the routes that fit none.
fn group(routes: &[WordRoute], bits: u32) -> (Vec<RouteGroup>, Vec<WordRoute>) {
    let (mut groups, mut rest): (Vec<RouteGroup>, _) = (Vec::new(), Vec::new());
    for &route in routes {
        let may_add_one = route.mask.count_ones() <= bits && groups.len() < MAX_LOOKUPS;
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The widths of the tables for routes that pass these cells, and the routes left over.
    fn layout(masks: impl IntoIterator<Item = u64>) -> (Vec<u32>, usize) {
        let routes = masks.into_iter().map(|mask| WordRoute { target: 1, mask, occupied: 0 });
        let mut table = GuardTable { has_pext: true, ..GuardTable::of(Vec::new(), false) };
        table.add(0, routes.collect());
        let (origin, (more, rest)) = (table.origins[0], &table.extras[0]);
        assert_eq!(origin.has_extras, more.len() + rest.len() > 0);
        let masks = origin.masks.into_iter().chain(more.iter().map(|lookup| lookup.index.mask()));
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
