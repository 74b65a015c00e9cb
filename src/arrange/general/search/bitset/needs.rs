//! Pruning and branching by the guardians that cells still need.
//!
//! A piece is credited with all that it may yet guard, so a cell that is short even then needs a
//! piece that is still to come.

use std::cmp::Reverse;

use super::node::{Branch, Decision, SetExt};
use super::tables::{DEPTH, Tables};
use crate::board::Bits;

/// What [`Appraiser::branch`] made of a node.
#[derive(PartialEq)]
pub(super) enum Outlook {
    Hopeless,
    Branched,
    /// No piece is needed for any one cell.
    Free,
}

/// Buffers that are reused from node to node.
pub(super) struct Appraiser {
    /// By company and site: the most guards lacking that a piece there would make up.
    gains: Vec<u16>,
    /// For each company, the most that all its pieces would, and the least of those gains.
    tops: Vec<(usize, usize)>,
    best: Vec<u16>,
    ranked: Vec<(Reverse<u16>, Decision)>,
}

/// The guards that are lacking.
struct Shortfall<const W: usize> {
    sites: Bits<W>,
    total: usize,
    /// A piece makes up one for each of these that it stands on, by needing fewer than a vacant cell.
    reliefs: [Bits<W>; DEPTH],
    relief_count: usize,
}

impl<const W: usize> Shortfall<W> {
    #[inline(always)]
    fn of(node: &Branch<W>, tables: &Tables<W>) -> Shortfall<W> {
        let (needs, empty) = (tables.needs, Bits::EMPTY);
        let mut guarded = [empty; DEPTH];
        for &(_, reach) in &node.pieces {
            for times in (1..needs.most()).rev() {
                let fewer = guarded[times - 1];
                guarded[times] |= fewer & reach;
            }
            guarded[0] |= reach;
        }
        let mut short =
            Shortfall { sites: empty, total: 0, reliefs: [empty; DEPTH], relief_count: 0 };
        for (times, &guarded) in guarded.iter().enumerate().take(needs.most()) {
            let vacant = if times < needs.vacant { tables.board - node.occupied } else { empty };
            let occupied = if times < needs.occupied { node.occupied } else { empty };
            let lacking = (vacant | occupied) - guarded;
            short.sites |= lacking;
            short.total += lacking.len();
            if times >= needs.occupied {
                short.reliefs[short.relief_count] = lacking;
                short.relief_count += 1;
            }
        }
        short
    }
}

impl Appraiser {
    pub(super) fn new(companies: usize, sites: usize) -> Appraiser {
        let (gains, tops) = (vec![0; companies * sites], vec![(0, 0); companies]);
        Appraiser { gains, tops, best: Vec::new(), ranked: Vec::new() }
    }

    /// `spare` guards may be lacking at the end.
    #[inline(always)]
    pub(super) fn branch<const W: usize>(
        &mut self,
        node: &mut Branch<W>,
        tables: &Tables<W>,
        spare: usize,
    ) -> Outlook {
        let short = Shortfall::of(node, tables);
        if short.total <= spare {
            return Outlook::Free;
        }
        if node.lacking == 0 {
            return Outlook::Hopeless;
        }
        if node.lacking == 1 && spare == 0 {
            return Self::finish(node, tables, &short);
        }
        let Some(most) = self.appraise(node, tables, &short) else { return Outlook::Hopeless };
        let Some(surplus) = (most + spare).checked_sub(short.total) else {
            return Outlook::Hopeless;
        };
        let mut strongest = usize::MAX;
        for (company, reserve) in node.reserves.iter_mut().enumerate().filter(|(_, r)| r.count > 0)
        {
            let (gains, last) = (&self.gains[company * tables.sites..], self.tops[company].1);
            if last > surplus {
                for site in reserve.open.iter() {
                    reserve.open.remove_if(site, usize::from(gains[site]) + surplus < last);
                }
            }
            strongest = strongest.min(company);
        }
        let Some((target, ways, lost)) = Self::neediest(node, tables, &short, spare) else {
            return Outlook::Hopeless;
        };
        self.rank_company(node, tables, strongest, surplus);
        if self.ranked.len() > ways {
            self.ranked.clear();
            for (company, reserve) in node.reserves.iter().enumerate().filter(|(_, r)| r.count > 0)
            {
                let sites = Self::helpers(tables, &short, reserve.squad, target) & reserve.open;
                self.rank(company, sites, tables.sites);
            }
            self.ranked.sort_unstable();
            if lost < spare {
                self.ranked.push((Reverse(0), Decision::PASS));
            }
        }
        node.branches.extend(self.ranked.iter().map(|&(_, branch)| branch));
        Outlook::Branched
    }

    /// The last piece must help every cell that is short.
    #[inline(always)]
    fn finish<const W: usize>(
        node: &mut Branch<W>,
        tables: &Tables<W>,
        short: &Shortfall<W>,
    ) -> Outlook {
        for (company, reserve) in node.reserves.iter().enumerate().filter(|(_, r)| r.count > 0) {
            let mut sites = reserve.open;
            for target in short.sites.iter() {
                sites &= Self::helpers(tables, short, reserve.squad, target);
                if sites.is_empty() {
                    return Outlook::Hopeless;
                }
            }
            node.branches.extend(sites.iter().map(|site| Decision::new(company, site)));
        }
        Outlook::Branched
    }

    #[inline(always)]
    fn helpers<const W: usize>(
        tables: &Tables<W>,
        short: &Shortfall<W>,
        squad: usize,
        target: usize,
    ) -> Bits<W> {
        let mut sites = tables.sources[squad * tables.sites + target];
        if short.relief_count > 0 {
            sites.insert(target);
        }
        sites
    }

    /// Finds the gains, and the most that they add up to. `None` if a company has too few sites.
    #[inline(always)]
    fn appraise<const W: usize>(
        &mut self,
        node: &Branch<W>,
        tables: &Tables<W>,
        short: &Shortfall<W>,
    ) -> Option<usize> {
        let mut most = 0;
        for (company, reserve) in node.reserves.iter().enumerate().filter(|(_, r)| r.count > 0) {
            if reserve.open.len() < reserve.count {
                return None;
            }
            let gains = &mut self.gains[company * tables.sites..][..tables.sites];
            let reach = &tables.reach[reserve.squad * tables.sites..][..tables.sites];
            let (mut first, mut second) = (0, 0);
            for site in reserve.open.iter() {
                let mut gain = (reach[site] & short.sites).len()
                    + usize::from(short.reliefs[0].contains(site));
                if short.relief_count > 1 {
                    gain +=
                        short.reliefs[1..].iter().filter(|relief| relief.contains(site)).count();
                }
                gains[site] = gain as u16;
                second = second.max(first.min(gain));
                first = first.max(gain);
            }
            self.tops[company] = match reserve.count {
                1 => (first, first),
                2 => (first + second, second),
                count => {
                    // How many sites have each gain.
                    self.best.clear();
                    self.best.resize(first + 1, 0);
                    reserve.open.iter().for_each(|site| self.best[usize::from(gains[site])] += 1);
                    let (mut left, mut sum, mut gain) = (count, 0, first + 1);
                    while left > 0 {
                        gain -= 1;
                        let taken = left.min(self.best[gain].into());
                        (left, sum) = (left - taken, sum + taken * gain);
                    }
                    (sum, gain)
                }
            };
            most += self.tops[company].0;
        }
        Some(most)
    }

    /// The short cell that the fewest placements would help, their number, and the number of cells
    /// that none would. `None` if those are more than `spare`.
    #[inline(always)]
    fn neediest<const W: usize>(
        node: &Branch<W>,
        tables: &Tables<W>,
        short: &Shortfall<W>,
        spare: usize,
    ) -> Option<(usize, usize, usize)> {
        let (mut neediest, mut lost) = (None, 0);
        for target in short.sites.iter() {
            let mut ways = 0;
            for reserve in node.reserves.iter().filter(|reserve| reserve.count > 0) {
                ways += (Self::helpers(tables, short, reserve.squad, target) & reserve.open).len();
            }
            if ways == 0 {
                lost += 1;
                if lost > spare {
                    return None;
                }
            } else if neediest.is_none_or(|(_, fewest)| ways < fewest) {
                neediest = Some((target, ways));
            }
        }
        neediest.map(|(target, ways)| (target, ways * (1 + usize::from(lost < spare)), lost))
    }

    /// Ranks the sites where a company's most useful piece could stand.
    #[inline(always)]
    fn rank_company<const W: usize>(
        &mut self,
        node: &Branch<W>,
        tables: &Tables<W>,
        company: usize,
        surplus: usize,
    ) {
        let reserve = &node.reserves[company];
        let (gains, mut sites) = (&self.gains[company * tables.sites..], reserve.open);
        for site in reserve.open.iter() {
            sites.remove_if(
                site,
                usize::from(gains[site]) * reserve.count + surplus < self.tops[company].0,
            );
        }
        self.ranked.clear();
        self.rank(company, sites, tables.sites);
        if reserve.count > 1 {
            self.ranked.sort_unstable();
        }
    }

    #[inline(always)]
    fn rank<const W: usize>(&mut self, company: usize, sites: Bits<W>, stride: usize) {
        let gains = &self.gains[company * stride..];
        self.ranked
            .extend(sites.iter().map(|site| (Reverse(gains[site]), Decision::new(company, site))));
    }
}
