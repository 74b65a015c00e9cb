//! Counts the ways to take one side of each block: the closed sets of the blocks' partial order.
//!
//! Once the consequences of a choice are drawn, what remains depends only on which blocks are still
//! open. So each connected set of open blocks is solved once, and the results form a diagram that
//! counts, lists and samples. Blocks are decided in nested-dissection order, to part the sets soon.

use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigUint;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::Blocks;
use crate::arrange::driver::run::Run;
use crate::arrange::shared::graph::components;
use crate::arrange::symmetry::orbits::Orbits;
use crate::arrange::unguard::conflicts::{Conflicts, Vertex};
use crate::board::Point;
use crate::frontier::random_below;
use crate::limits::Limited;

pub(crate) struct ClosedSets {
    settled: Vec<Vertex>,
    /// The sides of `Blocks`, with those that a symmetry exchanges made one.
    sides: Vec<Vec<Vertex>>,
    /// The sets of blocks that are open at the start. `None` if a symmetry turns a block round.
    roots: Option<Vec<u32>>,
    /// For each connected set of blocks, the two ways to decide its first.
    forks: Vec<[Prong; 2]>,
}

#[derive(Clone, Default)]
struct Prong {
    /// The side chosen and those that it forces. Empty if they contradict one another.
    taken: Vec<u32>,
    /// The connected sets that stay open.
    rest: Vec<u32>,
    count: BigUint,
}

impl ClosedSets {
    pub(crate) fn new(
        graph: &Conflicts,
        blocks: &Blocks,
        orbits: &Orbits,
        run: &Run,
    ) -> Limited<ClosedSets> {
        let settled = blocks.settled.clone();
        let Some((sides, excludes)) = merged(graph, blocks, orbits) else {
            return Ok(ClosedSets { settled, sides: Vec::new(), roots: None, forks: Vec::new() });
        };
        let mut builder = ForkBuilder::new(&excludes);
        let all: Vec<u32> = (0..sides.len() as u32 / 2).collect();
        builder.open(&all);
        let roots = Some(builder.split(&all));
        let mut forks = Vec::new();
        let mut claim = run.claim(0)?;
        while let Some(set) = builder.sets.get(forks.len()).cloned() {
            run.tick(1)?;
            claim.resize(builder.bytes)?;
            forks.push([0, 1].map(|side| builder.prong(&set, 2 * set[0] + side)));
        }
        let mut by_size: Vec<usize> = (0..forks.len()).collect();
        by_size.sort_by_cached_key(|&set| builder.sets[set].len());
        let mut sets = ClosedSets { settled, sides, roots, forks };
        for (turn, set) in by_size.into_iter().enumerate() {
            run.tick_every(256, turn)?;
            for side in 0..2 {
                if !sets.forks[set][side].taken.is_empty() {
                    sets.forks[set][side].count = sets.ways(&sets.forks[set][side].rest);
                }
            }
        }
        Ok(sets)
    }

    pub(crate) fn count(&self) -> BigUint {
        self.roots.as_ref().map_or(BigUint::ZERO, |roots| self.ways(roots))
    }

    /// Multiplies by halves, since a board may have very many independent blocks.
    fn ways(&self, sets: &[u32]) -> BigUint {
        match sets {
            [] => 1u8.into(),
            [set] => self.forks[*set as usize].iter().map(|prong| &prong.count).sum(),
            _ => self.ways(&sets[..sets.len() / 2]) * self.ways(&sets[sets.len() / 2..]),
        }
    }

    /// The set that results when `choose` picks a prong at every fork.
    fn walk(&self, mut choose: impl FnMut(&[Prong; 2]) -> usize) -> Vec<Vertex> {
        let mut vertices = self.settled.clone();
        let mut open = self.roots.clone().unwrap_or_default();
        while let Some(set) = open.pop() {
            let fork = &self.forks[set as usize];
            let prong = &fork[choose(fork)];
            vertices.extend(prong.taken.iter().flat_map(|&side| &self.sides[side as usize]));
            open.extend(&prong.rest);
        }
        vertices
    }

    pub(crate) fn sample(&self, rng: &mut ChaCha8Rng) -> Option<Vec<Vertex>> {
        let choose = |[first, second]: &[Prong; 2]| {
            usize::from(random_below(&(&first.count + &second.count), rng) >= first.count)
        };
        (self.count() != BigUint::ZERO).then(|| self.walk(choose))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Vec<Vertex>> {
        // The choices at the forks where both prongs lead somewhere, counted through in binary.
        let mut next = (self.count() != BigUint::ZERO).then(Vec::new);
        std::iter::from_fn(move || {
            let (mut choices, mut made) = (next.take()?, 0);
            let vertices = self.walk(|fork| {
                if let Some(dead) = fork.iter().position(|prong| prong.count == BigUint::ZERO) {
                    return 1 - dead;
                }
                made += 1;
                choices.resize(choices.len().max(made), 0);
                choices[made - 1]
            });
            let last_first = choices.iter().rposition(|&choice| choice == 0);
            next = last_first.map(|at| [&choices[..at], &[1]].concat());
            Some(vertices)
        })
    }
}

type Lists = Vec<Vec<u32>>;

/// The sides and exclusions of the blocks' orbits, numbered in the order of decision.
fn merged(graph: &Conflicts, blocks: &Blocks, orbits: &Orbits) -> Option<(Lists, Lists)> {
    let name = |side: &Vec<Vertex>| side.iter().map(|&vertex| orbits.orbit_of(vertex)).min();
    let mut by_name = FxHashMap::default();
    let (mut numbers, mut points) = (Vec::new(), Vec::new());
    for pair in blocks.sides.chunks(2) {
        let names = [name(&pair[0])?, name(&pair[1])?];
        if names[0] == names[1] {
            return None;
        }
        let leader = orbits.members()[names[0].min(names[1])][0];
        let block = *by_name.entry(leader).or_insert_with(|| {
            points.push(graph.points[leader as usize]);
            points.len() as u32 - 1
        });
        let first = 2 * block + u32::from(names[0] > names[1]);
        numbers.extend([first, first ^ 1]);
    }
    let gather = |numbers: &[u32]| {
        let (mut sides, mut excludes) =
            (vec![Vec::new(); 2 * points.len()], vec![Vec::new(); 2 * points.len()]);
        for (side, &number) in numbers.iter().enumerate() {
            sides[number as usize].extend(&blocks.sides[side]);
            excludes[number as usize]
                .extend(blocks.excludes[side].iter().map(|&other| numbers[other as usize]));
        }
        (sides, excludes)
    };
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    dissect(&mut order, &points, &gather(&numbers).1, &mut vec![false; points.len()]);
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, block)| places[block as usize] = place);
    numbers.iter_mut().for_each(|number| *number = 2 * places[*number as usize / 2] + *number % 2);
    Some(gather(&numbers))
}

fn both_sides(block: u32) -> Range<usize> {
    2 * block as usize..2 * block as usize + 2
}

/// Halves the blocks across their longest extent, and puts those along the cut first.
fn dissect(blocks: &mut [u32], points: &[Point], excludes: &[Vec<u32>], is_beyond: &mut [bool]) {
    if blocks.len() < 2 {
        return;
    }
    let extent = |&axis: &usize| {
        let places = blocks.iter().map(|&block| points[block as usize][axis]);
        places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)
    };
    let longest = [2, 0, 1].into_iter().max_by_key(extent).unwrap_or_default();
    blocks.sort_by_key(|&block| (points[block as usize][longest], points[block as usize]));
    let (near, far) = blocks.split_at_mut(blocks.len() / 2);
    far.iter().for_each(|&block| is_beyond[block as usize] = true);
    let is_clear = |&block: &u32| {
        excludes[both_sides(block)].iter().flatten().all(|&side| !is_beyond[side as usize / 2])
    };
    near.sort_by_cached_key(is_clear);
    let (cut, clear) = near.split_at_mut(near.partition_point(|block| !is_clear(block)));
    far.iter().for_each(|&block| is_beyond[block as usize] = false);
    for blocks in [cut, clear, far] {
        dissect(blocks, points, excludes, is_beyond);
    }
}

struct ForkBuilder<'a> {
    excludes: &'a [Vec<u32>],
    /// The connected sets met so far, each in rising order.
    sets: Vec<Rc<[u32]>>,
    numbers: FxHashMap<Rc<[u32]>, u32>,
    /// Whether each block is open. Between calls no block is open and no side is taken.
    is_open: Vec<bool>,
    is_taken: Vec<bool>,
    bytes: usize,
}

impl<'a> ForkBuilder<'a> {
    fn new(excludes: &'a [Vec<u32>]) -> ForkBuilder<'a> {
        ForkBuilder {
            excludes,
            sets: Vec::new(),
            numbers: FxHashMap::default(),
            is_open: vec![false; excludes.len() / 2],
            is_taken: vec![false; excludes.len()],
            bytes: 0,
        }
    }

    fn open(&mut self, blocks: &[u32]) {
        blocks.iter().for_each(|&block| self.is_open[block as usize] = true);
    }

    fn prong(&mut self, set: &[u32], side: u32) -> Prong {
        self.open(set);
        self.is_open[side as usize / 2] = false;
        self.is_taken[side as usize] = true;
        let (mut taken, mut next, mut is_sound) = (vec![side], 0, true);
        while let Some(&side) = taken.get(next) {
            next += 1;
            for &barred in &self.excludes[side as usize] {
                is_sound &= !self.is_taken[barred as usize];
                if std::mem::take(&mut self.is_open[barred as usize / 2]) {
                    self.is_taken[barred as usize ^ 1] = true;
                    taken.push(barred ^ 1);
                }
            }
        }
        taken.iter().for_each(|&side| self.is_taken[side as usize] = false);
        if !is_sound {
            set.iter().for_each(|&block| self.is_open[block as usize] = false);
            return Prong::default();
        }
        let rest = self.split(set);
        self.bytes += 8 * (taken.len() + rest.len()) + set.len() / 8;
        Prong { taken, rest, count: BigUint::ZERO }
    }

    /// Numbers the connected sets of the blocks that are open among these, and closes them.
    fn split(&mut self, blocks: &[u32]) -> Vec<u32> {
        let excludes = self.excludes;
        let near = |block| excludes[both_sides(block)].iter().flatten().map(|side| side / 2);
        let pieces = components(blocks.iter().copied(), &mut self.is_open, near);
        let number = |piece: Vec<u32>| {
            *self.numbers.entry(piece.into()).or_insert_with_key(|set| {
                self.bytes += 4 * set.len() + 4 * size_of::<Prong>();
                self.sets.push(set.clone());
                self.sets.len() as u32 - 1
            })
        };
        pieces.into_iter().map(number).collect()
    }
}
