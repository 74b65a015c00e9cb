//! Branch and bound with the linear relaxation solved afresh, approximately, at every branch.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::branch::Branch;
use super::pricing::{self, Accounts, Each, FULL, Market, WIDTH};
use super::tree::Tree;
use super::worker::Worker;
use crate::arrange::shared::counts::Window;
use crate::arrange::unguard::bound::Relaxation;
use crate::arrange::unguard::bound::cliques::Clique;
use crate::arrange::unguard::bound::packing::{PackingRow, UNIT};
use crate::arrange::unguard::conflicts::{Conflicts, NONE, Vertex};
use crate::arrange::unguard::effort::Effort;
use crate::limits::Limited;

/// How many rows a vertex is kept in, on average.
const MEMBERS_PER_VERTEX: usize = 24;
/// More passes give fewer branches, at about the same cost in all.
const PASSES: usize = 20;

pub(crate) struct Priced {
    graph: Arc<Conflicts>,
    rows: Vec<PackingRow>,
    /// What one piece is worth, so that the heaviest vertex is worth about `FULL`.
    piece: i64,
    is_unweighted: bool,
    /// The mean number of neighbours.
    degree: usize,
    start: Arc<Guess>,
}

/// Where pricing starts from: a share for each vertex and a price for each row.
struct Guess {
    shares: Vec<f32>,
    prices: Vec<f32>,
}

#[derive(Clone)]
pub(crate) struct Open {
    vertices: FixedBitSet,
    guess: Arc<Guess>,
}

/// A market, with the vertex and the row behind each of its entries.
struct Batch {
    market: Market,
    vertices: Vec<Vertex>,
    rows: Vec<usize>,
}

impl Priced {
    pub(crate) fn new(graph: &Arc<Conflicts>, relaxation: &Relaxation) -> Priced {
        let Relaxation { rows, prices, shares } = relaxation;
        let piece = i64::from(FULL) / i64::from(graph.weights.iter().copied().fold(1, u32::max));
        // Where there are many cliques, the long and the full ones are those that will matter.
        let load = |row: usize| {
            rows[row].members.iter().map(|&v| shares[v as usize] + UNIT / 8).sum::<u64>()
                / u64::from(rows[row].capacity)
        };
        let mut kept: Vec<usize> = (0..rows.len()).collect();
        kept.sort_by_cached_key(|&row| (prices[row] == 0, std::cmp::Reverse(load(row)), row));
        let mut room = MEMBERS_PER_VERTEX * graph.len();
        kept.retain(|&row| {
            room = room.saturating_sub(rows[row].members.len());
            room > 0 || prices[row] > 0 || rows[row].capacity > 1
        });
        kept.sort_unstable();
        let scale = piece as f32 / FULL as f32 / UNIT as f32;
        let start = Guess {
            shares: shares.iter().map(|&share| share as f32 / UNIT as f32).collect(),
            prices: kept.iter().map(|&row| prices[row] as f32 * scale).collect(),
        };
        Priced {
            graph: graph.clone(),
            rows: kept.iter().map(|&row| rows[row].clone()).collect(),
            piece,
            is_unweighted: graph.is_unweighted(),
            degree: graph.ends() / graph.len().max(1),
            start: Arc::new(start),
        }
    }

    fn gather(&self, branches: &[Branch<Open>]) -> Batch {
        let mut lanes = vec![0u16; self.graph.len()];
        for (lane, branch) in branches.iter().enumerate() {
            branch.open.vertices.ones().for_each(|vertex| lanes[vertex] |= 1 << lane);
        }
        let guesses: [&Guess; WIDTH] =
            std::array::from_fn(|lane| &*branches[lane.min(branches.len() - 1)].open.guess);
        let mut batch = Batch { market: Market::default(), vertices: Vec::new(), rows: Vec::new() };
        let market = &mut batch.market;
        let mut numbers = vec![NONE; lanes.len()];
        for (vertex, &open) in lanes.iter().enumerate().filter(|&(_, &open)| open != 0) {
            let worth = (self.piece * self.graph.weight(vertex as Vertex) as i64) as i32;
            numbers[vertex] = batch.vertices.len() as u32;
            batch.vertices.push(vertex as Vertex);
            market
                .worths
                .push(Each(std::array::from_fn(|lane| worth * i32::from(open >> lane & 1))));
            market.shares.push(Each(guesses.map(|guess| guess.shares[vertex])));
        }
        for (index, PackingRow { members, capacity }) in self.rows.iter().enumerate() {
            let (once, twice) = members.iter().fold((0, 0), |(once, twice), &member| {
                (once | lanes[member as usize], twice | once & lanes[member as usize])
            });
            let open = || members.iter().map(|&v| numbers[v as usize]).filter(|&n| n != NONE);
            let can_bind = match capacity {
                1 => twice != 0 || once != 0 && members.len() == 1,
                _ => open().count() >= 2 * *capacity as usize,
            };
            if can_bind {
                market.capacities.push(*capacity);
                market.members.extend(open());
                market.ends.push(market.members.len());
                market.prices.push(Each(guesses.map(|guess| guess.prices[index])));
                batch.rows.push(index);
            }
        }
        batch
    }

    /// Takes and closes the vertices that the slack decides. `None` if that shows the branch dead.
    fn deduce(
        &self,
        branch: &mut Branch<Open>,
        batch: &Batch,
        accounts: &Accounts,
        lane: usize,
        slack: i64,
    ) -> Option<()> {
        let mut needed = Vec::new();
        for (vertex, profit) in batch.vertices.iter().zip(&accounts.profits) {
            let profit = i64::from(profit.0[lane]);
            if -profit > slack {
                self.close(&mut branch.open, *vertex);
            } else if profit > slack {
                needed.push(std::slice::from_ref(vertex));
            }
        }
        let dear = batch
            .rows
            .iter()
            .zip(&accounts.prices)
            .filter(|(_, price)| i64::from(price.0[lane]) > slack);
        needed.extend(dear.map(|(&row, _)| &self.rows[row].members[..]));
        let mut is_taken = FixedBitSet::with_capacity(self.graph.len());
        loop {
            let mut pending = Vec::new();
            for &clique in needed.iter().rev() {
                if clique.iter().any(|&member| is_taken.contains(member as usize)) {
                    continue;
                }
                let mut open = clique.iter().filter(|&&member| self.is_open(&branch.open, member));
                let (&first, second) = (open.next()?, open.next());
                if second.is_some() {
                    pending.push(clique);
                } else {
                    is_taken.insert(first as usize);
                    self.take(branch, first);
                }
            }
            if pending.len() == needed.len() {
                return Some(());
            }
            needed = pending;
        }
    }

    /// Keeps the lane's prices for the branch's children, and picks a vertex that has a large share
    /// and many open neighbours: to take it or to close it then lowers the bound.
    fn choose(&self, branch: &mut Branch<Open>, batch: &Batch, lane: usize) -> Clique {
        let mut guess =
            Guess { shares: vec![0.0; self.graph.len()], prices: vec![0.0; self.rows.len()] };
        for (&row, price) in batch.rows.iter().zip(&batch.market.prices) {
            guess.prices[row] = price.0[lane];
        }
        let mut best = (-1.0, None);
        for (&vertex, share) in batch.vertices.iter().zip(&batch.market.shares) {
            if self.is_open(&branch.open, vertex) {
                guess.shares[vertex as usize] = share.0[lane];
                let (keenness, around) =
                    ((share.0[lane] + 0.01) * (2.0 - share.0[lane]), self.graph.around(vertex));
                if keenness * around.len() as f32 > best.0 {
                    let open = around.iter().filter(|&&other| self.is_open(&branch.open, other));
                    let merit = keenness * open.count() as f32;
                    best = if merit > best.0 { (merit, Some(vertex)) } else { best };
                }
            }
        }
        branch.open.guess = Arc::new(guess);
        Vec::from_iter(best.1)
    }
}

impl Tree for Priced {
    type Open = Open;

    const BATCH: usize = WIDTH;

    fn graph(&self) -> &Conflicts {
        &self.graph
    }

    fn name(&self) -> &[PackingRow] {
        &self.rows
    }

    fn all_open(&self) -> Open {
        let mut vertices = FixedBitSet::with_capacity(self.graph.len());
        vertices.insert_range(..);
        Open { vertices, guess: self.start.clone() }
    }

    fn branch_bytes(&self) -> usize {
        200 + 6 * self.graph.len() + 4 * self.rows.len()
    }

    fn is_open(&self, open: &Open, vertex: Vertex) -> bool {
        open.vertices.contains(vertex as usize)
    }

    fn open_count(&self, open: &Open) -> usize {
        open.vertices.count_ones(..)
    }

    fn close(&self, open: &mut Open, vertex: Vertex) {
        open.vertices.remove(vertex as usize);
    }

    fn close_neighbours(&self, open: &mut Open, vertex: Vertex) {
        self.graph.around(vertex).iter().for_each(|&other| self.close(open, other));
    }

    fn assess(&self, branches: &mut [Branch<Open>], least: usize) -> (Vec<Option<Clique>>, Effort) {
        if branches.is_empty() {
            return (Vec::new(), 0);
        }
        let mut batch = self.gather(branches);
        // The first branch has its prices from the relaxation itself.
        let passes = if Arc::ptr_eq(&branches[0].open.guess, &self.start) { 0 } else { PASSES };
        let accounts = pricing::settle(&mut batch.market, passes);
        let verdict = |(lane, branch): (usize, &mut Branch<Open>)| {
            let slack =
                accounts.bounds.0[lane] + (branch.weight as i64 - least as i64) * self.piece;
            (slack >= 0).then(|| self.deduce(branch, &batch, &accounts, lane, slack))??;
            Some(self.choose(branch, &batch, lane))
        };
        let verdicts = branches.iter_mut().enumerate().map(verdict).collect();
        let entries = batch.market.members.len() + batch.rows.len() + batch.vertices.len();
        (verdicts, (2000 + entries * (2 * PASSES + 25) + 10 * self.rows.len()) as Effort)
    }

    fn last_effort(&self, branch: &Branch<Open>, window: Window) -> Option<Effort> {
        let to_go = window.most.saturating_sub(branch.weight);
        let degree = self.degree as Effort;
        let each = if to_go == 3 { 5 + degree * degree / 2 } else { 5 + degree };
        (self.is_unweighted && to_go <= 3)
            .then(|| 50 + each * self.open_count(&branch.open) as Effort)
    }

    /// With three pieces to go, inclusion and exclusion over the conflicts gives the counts.
    fn finish(&self, branch: &Branch<Open>, worker: &mut Worker) -> Limited<bool> {
        if worker.wants_one() || self.last_effort(branch, worker.window).is_none() {
            return Ok(false);
        }
        let (open, wants_triples) =
            (&branch.open.vertices, branch.weight + 3 == worker.window.most);
        let (mut singles, mut edges, mut wedges, mut triangles) = (0i128, 0, 0, 0);
        let mut near_to = vec![NONE; self.graph.len()];
        for vertex in open.ones().map(|vertex| vertex as Vertex) {
            let near = self.graph.around(vertex).iter().filter(|&&v| open.contains(v as usize));
            let (mut degree, mut looked_at) = (0, self.graph.around(vertex).len());
            for &other in near {
                wedges += degree;
                degree += 1;
                edges += i128::from(other < vertex);
                if wants_triples && other < vertex {
                    let earlier =
                        self.graph.around(other).iter().take_while(|&&third| third < other);
                    triangles +=
                        earlier.filter(|&&third| near_to[third as usize] == vertex).count() as i128;
                    near_to[other as usize] = vertex;
                    looked_at += self.degree;
                }
            }
            singles += 1;
            worker.meter.spend(0, looked_at as Effort)?;
        }
        let pairs = singles * (singles - 1) / 2;
        let triples = (pairs - 3 * edges) * (singles - 2) / 3 + wedges - triangles;
        for (weight, count) in
            (branch.weight..=worker.window.most).zip([1, singles, pairs - edges, triples])
        {
            worker.add(weight, count as u128 * u128::from(branch.copies));
        }
        worker.meter.spend(1, 0).map(|()| true)
    }
}
