//! A node of the search: some pieces placed, and the sites still open to each company.

use super::starts::Company;
use super::tables::Tables;
use crate::board::Bits;

/// A site for a piece of a company.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decision {
    pub company: u16,
    pub site: u16,
}

impl Decision {
    /// The last branch at a cell that may go unguarded: it takes none of the others.
    pub(super) const PASS: Decision = Decision { company: u16::MAX, site: 0 };

    #[inline(always)]
    pub(super) fn new(company: usize, site: usize) -> Decision {
        Decision { company: company as u16, site: site as u16 }
    }
}

/// What is left of one company.
#[derive(Clone, Copy)]
pub(super) struct Reserve<const W: usize> {
    pub open: Bits<W>,
    pub count: usize,
    pub squad: usize,
}

#[derive(Clone)]
pub(super) struct Branch<const W: usize> {
    pub reserves: Vec<Reserve<W>>,
    /// The pieces still to place, in all.
    pub lacking: usize,
    /// Each placement made, with the sites that it may still guard.
    pub pieces: Vec<(usize, Bits<W>)>,
    pub occupied: Bits<W>,
    /// The sites that cannot be safe.
    pub spoiled: Bits<W>,
    /// On a crowded board: the sites that a piece on each site would close, as things stand.
    pub clashes: Vec<Bits<W>>,
    /// Every arrangement below takes one of these, and is found under the first that it takes.
    pub branches: Vec<Decision>,
    pub next: usize,
}

impl<const W: usize> Branch<W> {
    pub(super) fn root(
        tables: &Tables<W>,
        companies: &[Company<W>],
        counts: &[usize],
    ) -> Branch<W> {
        let reserve = |(company, &count): (&Company<W>, _)| Reserve {
            open: company.region,
            count,
            squad: company.squad,
        };
        Branch {
            reserves: companies.iter().zip(counts).map(reserve).collect(),
            lacking: counts.iter().sum(),
            pieces: Vec::new(),
            occupied: Bits::EMPTY,
            spoiled: Bits::EMPTY,
            clashes: match tables.is_crowded(counts.iter().sum()) {
                true => tables.clashes[0].clone(),
                false => Vec::new(),
            },
            branches: Vec::new(),
            next: 0,
        }
    }

    #[inline(always)]
    pub(super) fn copy(&mut self, parent: &Branch<W>) {
        self.reserves.clone_from(&parent.reserves);
        self.pieces.clone_from(&parent.pieces);
        if !parent.clashes.is_empty() {
            self.clashes.clone_from(&parent.clashes);
        }
        (self.lacking, self.occupied, self.spoiled) =
            (parent.lacking, parent.occupied, parent.spoiled);
    }

    #[inline(always)]
    pub(super) fn close(&mut self, branch: Decision) {
        self.reserves[usize::from(branch.company)].open.remove(branch.site.into());
    }

    /// Puts a piece down, and says whether it may go there.
    #[inline(always)]
    pub(super) fn place(&mut self, tables: &Tables<W>, branch: Decision) -> bool {
        let (site, sites) = (usize::from(branch.site), tables.sites);
        let own = &mut self.reserves[usize::from(branch.company)];
        if own.count == 0 || !own.open.contains(site) {
            return false;
        }
        let piece = own.squad * sites + site;
        own.count -= 1;
        self.lacking -= 1;
        self.occupied.insert(site);
        for reserve in &mut self.reserves {
            reserve.open -=
                *self.clashes.get(site).unwrap_or(&tables.clashes[reserve.squad][piece]);
        }
        if !self.clashes.is_empty() {
            for (clashes, more) in self.clashes.iter_mut().zip(&tables.triples[site * sites..]) {
                *clashes |= *more;
            }
        } else if !tables.triples.is_empty() {
            for &(other, _) in &self.pieces {
                self.reserves
                    .iter_mut()
                    .for_each(|r| r.open -= tables.triples[site * sites + other]);
            }
        }
        let mut reach = tables.reach[piece];
        if !tables.shadows.is_empty() {
            for (other, theirs) in &mut self.pieces {
                *theirs -= tables.shadows[*other * sites + site];
            }
            for blocker in self.occupied.iter() {
                reach -= tables.shadows[piece * sites + blocker];
            }
        }
        self.pieces.push((piece, reach));
        if let Some(&spoiled) = tables.spoiled.get(piece) {
            self.spoiled |= spoiled;
        }
        true
    }

    /// Closes the sites that would leave fewer than `safe` cells safe. False if it is too late.
    #[inline(always)]
    pub(super) fn keep_safe(&mut self, tables: &Tables<W>, safe: usize) -> bool {
        let unspoiled = tables.board - self.spoiled;
        for reserve in self.reserves.iter_mut().filter(|reserve| reserve.count > 0) {
            let spoiled = &tables.spoiled[reserve.squad * tables.sites..];
            for site in reserve.open.iter() {
                reserve.open.remove_if(site, (unspoiled - spoiled[site]).len() < safe);
            }
        }
        unspoiled.len() >= safe
    }

    /// Chooses the branches by room alone. False if some company has too little.
    #[inline(always)]
    pub(super) fn branch_on_room(&mut self, tables: &Tables<W>, companies: &[Company<W>]) -> bool {
        let mut first = None;
        for (number, reserve) in self.reserves.iter().enumerate().filter(|(_, r)| r.count > 0) {
            let room = reserve.open.first().and_then(|site| companies[number].room.get(site));
            if reserve.open.len() < reserve.count || room.is_some_and(|&room| room < reserve.count)
            {
                return false;
            }
            first = first.or(Some(number));
        }
        let Some(first) = first else { return true };
        for other in first + 1..self.reserves.len() {
            let Reserve { open, count, squad } = self.reserves[other];
            if count == 0 || !tables.has_clashes {
                continue;
            }
            if self.beyond_cliques(tables, other).is_empty() {
                return false;
            }
            let own = &mut self.reserves[first];
            if squad != own.squad {
                let clashes = &tables.clashes[squad][own.squad * tables.sites..];
                for site in own.open.iter() {
                    own.open.remove_if(site, (open - clashes[site]).len() < count);
                }
            }
        }
        let room = &companies[first].room;
        let (lowest, count) = (self.reserves[first].open, self.reserves[first].count);
        let beyond = self.beyond_cliques(tables, first);
        let has_room = |&site: &usize| room.get(site).is_none_or(|&room| room >= count);
        // Either set of sites meets every arrangement, so take the smaller.
        let early =
            (!room.is_empty()).then(|| lowest.iter().take_while(has_room).collect::<Bits<W>>());
        let sites = early.filter(|early| early.len() <= beyond.len()).unwrap_or(beyond);
        self.branches.extend(sites.iter().map(|site| Decision::new(first, site)));
        !sites.is_empty()
    }

    /// A company's open sites, less some that could not hold all its pieces.
    #[inline(always)]
    fn beyond_cliques(&self, tables: &Tables<W>, company: usize) -> Bits<W> {
        let Reserve { mut open, count, squad } = self.reserves[company];
        let fixed = &tables.clashes[squad][squad * tables.sites..];
        let clashes = if self.clashes.is_empty() { fixed } else { &self.clashes };
        for _ in 1..count {
            let mut joinable = open;
            while let Some(site) = joinable.last() {
                open.remove(site);
                joinable &= clashes[site] & open;
            }
        }
        open
    }
}

/// What the search needs of a set, beyond the usual.
pub(super) trait SetExt {
    fn remove_if(&mut self, member: usize, condition: bool);
    fn last(&self) -> Option<usize>;
}

impl<const W: usize> SetExt for Bits<W> {
    #[inline(always)]
    fn remove_if(&mut self, member: usize, condition: bool) {
        self.0[member / 64 % W] &= !(u64::from(condition) << (member % 64));
    }

    #[inline(always)]
    fn last(&self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(word * 64 + self.0[word].ilog2() as usize)
    }
}
