//! One step of a sweep: expand every node, then merge the equal ones.
//!
//! A big layer is expanded in chunks, and the offspring are dealt by hash into buckets that fit the
//! cache and merge independently. Where nodes have many offspring, those are merged in waves, so
//! that they need not all be held at once. The split depends on the layer's size alone, so the order of the
//! nodes is the same for any number of threads.

use std::hash::{Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use multiversion::multiversion;

use super::counts::{Column, Overflow};
use super::paths::{Edge, Record};
use super::programme::{Node, Packable, Programme, UNIT};
use crate::limits::{Claim, Limited, Limits, Stop, each_in_parallel, locked};

/// The nodes that one job expands, until there are as many jobs as there may be buckets.
const CHUNK: usize = 1 << 12;
const MOST_BUCKETS: usize = 256;
/// So many chunks are expanded first, which shows how many more will make a wave.
const FEWEST_CHUNKS: usize = if cfg!(test) { 1 } else { 16 };
/// A wave has at least so many offspring, and twice as many as the layer has nodes.
const LEAST_WAVE: usize = if cfg!(test) { 1 } else { 1 << 21 };

/// The nodes after some steps, with the number of paths to each.
pub(super) struct Layer<State> {
    pub nodes: Vec<Node<State>>,
    pub counts: Column,
    /// The edges from the layer before, if they are recorded.
    pub edges: Vec<Edge>,
}

impl<State> Default for Layer<State> {
    fn default() -> Self {
        Layer { nodes: Vec::new(), counts: Column::default(), edges: Vec::new() }
    }
}

/// Which offspring are kept.
#[derive(Clone, Copy)]
pub(crate) struct Sieve {
    pub most_is_best: bool,
    /// Whether a state keeps only its best score.
    pub best_only: bool,
    /// The worst final score that is wanted.
    pub limit: Option<usize>,
    /// Scores never fall, so one above this is of no use.
    pub ceiling: usize,
    pub record: Record,
}

impl Sieve {
    #[inline(always)]
    fn admits<P: Programme>(&self, programme: &P, step: usize, node: &Node<P::State>) -> bool {
        if node.score as usize > self.ceiling {
            return false;
        }
        // No closure here: it would not be compiled with the hot loop's instructions.
        let Some(limit) = self.limit else { return true };
        let (prospect, limit) = (prospect(programme, step, node), limit as i64 * UNIT);
        if self.most_is_best { prospect >= limit } else { prospect <= limit }
    }

    #[inline(always)]
    fn hash<State: Hash>(&self, node: &Node<State>) -> u64 {
        let mut hasher = WordHasher(0);
        node.state.hash(&mut hasher);
        if !self.best_only {
            hasher.write_u32(node.score);
        }
        hasher.finish()
    }
}

/// Hashes a state word by word, where a general hasher would treat an array as a string.
struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word)) * 0x9e37_79b9_7f4a_7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0xd6e8_feb8_6659_fd93)
    }
}

/// The best final score that a node after `step` may reach, in `UNIT`s.
#[inline(always)]
pub(super) fn prospect<P: Programme>(programme: &P, step: usize, node: &Node<P::State>) -> i64 {
    let further = if step + 1 < programme.steps() { programme.bound(step, &node.state) } else { 0 };
    further.saturating_add(i64::from(node.score) * UNIT)
}

/// The bits of a hash below those that choose the bucket.
#[inline(always)]
fn within_bucket(hash: u64) -> u32 {
    (hash >> 24) as u32
}

struct Offspring<State> {
    state: State,
    score: u32,
    hash: u32,
    parent: u32,
    choice: u32,
}

/// The offspring of one chunk, bucket by bucket.
type Brood<State> = Vec<Vec<Offspring<State>>>;

struct Bucket<State> {
    merged: Layer<State>,
    /// Open addressing: 0, or a node's position plus one.
    table: Vec<u32>,
}

impl<State> Default for Bucket<State> {
    fn default() -> Self {
        Bucket { merged: Layer::default(), table: Vec::new() }
    }
}

/// Buffers that are reused from step to step.
pub(super) struct Stepper<State> {
    broods: Vec<Brood<State>>,
    buckets: Vec<Bucket<State>>,
}

impl<State> Default for Stepper<State> {
    fn default() -> Self {
        Stepper { broods: Vec::new(), buckets: Vec::new() }
    }
}

impl<State: Packable> Stepper<State> {
    /// Replaces `layer` by the next one. The claim grows to the most that any step has needed.
    pub(super) fn advance<P: Programme<State = State>>(
        &mut self,
        programme: &P,
        step: usize,
        sieve: Sieve,
        layer: &mut Layer<State>,
        (limits, claim): (&Limits, &mut Claim),
    ) -> Limited<()> {
        while self.merge_offspring(programme, step, sieve, layer, (limits, claim))?.is_err() {
            layer.counts.widen();
        }
        if let [only] = &mut self.buckets[..] {
            std::mem::swap(layer, &mut only.merged);
            return Ok(());
        }
        layer.nodes.clear();
        layer.edges.clear();
        layer.counts.reset(layer.counts.width());
        for Bucket { merged, .. } in &self.buckets {
            let offset = layer.nodes.len() as u32;
            layer.nodes.extend_from_slice(&merged.nodes);
            layer.counts.append(&merged.counts);
            layer
                .edges
                .extend(merged.edges.iter().map(|edge| Edge { to: edge.to + offset, ..*edge }));
        }
        Ok(())
    }

    /// Leaves the next layer in the buckets.
    fn merge_offspring<P: Programme<State = State>>(
        &mut self,
        programme: &P,
        step: usize,
        sieve: Sieve,
        layer: &Layer<State>,
        (limits, claim): (&Limits, &mut Claim),
    ) -> Limited<Result<(), Overflow>> {
        let nodes = layer.nodes.len();
        let chunks = nodes.div_ceil(CHUNK).clamp(1, MOST_BUCKETS);
        let buckets = chunks.next_power_of_two();
        let edge = if sieve.record == Record::Nothing { 0 } else { size_of::<Edge>() };
        let node_bytes = 2 * (size_of::<Node<State>>() + 8 * layer.counts.width() + edge) + 12;
        let offspring_bytes = size_of::<Offspring<State>>() * 3 / 2 + node_bytes;
        // Which edges a listing keeps is known only once all the offspring have been seen.
        let wave = if sieve.record == Record::All { usize::MAX } else { LEAST_WAVE.max(2 * nodes) };
        self.buckets.resize_with(buckets, Bucket::default);
        self.buckets.iter_mut().for_each(|bucket| bucket.clear(layer.counts.width()));
        let (ledger, mut expanded) = (Mutex::new((0, claim)), 0);
        while expanded < chunks {
            let merged: usize = self.buckets.iter().map(|bucket| bucket.merged.nodes.len()).sum();
            let (start, mut broods) = (expanded, 0);
            locked(&ledger).0 = 0;
            while expanded < chunks && locked(&ledger).0 < wave {
                let held = locked(&ledger).0;
                let fitting = held.checked_div(broods).map_or(0, |each| (wave - held) / (each + 1));
                expanded = chunks.min(expanded.saturating_add(fitting.max(FEWEST_CHUNKS)));
                let done = std::mem::replace(&mut broods, expanded - start);
                self.broods.resize_with(broods.max(self.broods.len()), Vec::new);
                each_in_parallel(&mut self.broods[done..broods], &|number, brood| {
                    let chunk = start + done + number;
                    let [first, end] = [chunk, chunk + 1].map(|chunk| chunk * nodes / chunks);
                    brood.resize_with(buckets, Vec::new);
                    brood.iter_mut().for_each(Vec::clear);
                    expand_chunk(programme, step, sieve, &layer.nodes[first..end], first, brood);
                    limits.tick((end - first) as u64)?;
                    let (total, claim) = &mut *locked(&ledger);
                    *total += brood.iter().map(Vec::len).sum::<usize>();
                    if merged + *total >= u32::MAX as usize {
                        return Err(Stop::Memory);
                    }
                    claim.try_resize(
                        claim.bytes().max(merged * node_bytes + *total * offspring_bytes),
                    )
                })?;
            }
            let overflows = AtomicBool::new(false);
            each_in_parallel(&mut self.buckets, &|index, bucket| {
                let offspring = self.broods[..broods].iter().map(|brood| &brood[index][..]);
                if bucket.merge(offspring, sieve, &layer.counts).is_err() {
                    overflows.store(true, Relaxed);
                }
                if buckets > 1 { limits.tick(0) } else { Ok(()) }
            })?;
            if overflows.into_inner() {
                return Ok(Err(Overflow));
            }
        }
        Ok(Ok(()))
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
fn expand_chunk<P: Programme>(
    programme: &P,
    step: usize,
    sieve: Sieve,
    nodes: &[Node<P::State>],
    first: usize,
    brood: &mut Brood<P::State>,
) {
    let bucket_mask = brood.len() - 1;
    for (parent, node) in (first as u32..).zip(nodes) {
        programme.successors(
            step,
            &node.state,
            #[inline(always)]
            |state, gain, choice| {
                let score = node.score + gain;
                let child = Node { state, score };
                if sieve.admits(programme, step, &child) {
                    let hash = sieve.hash(&child);
                    let bucket = &mut brood[(hash >> 56) as usize & bucket_mask];
                    bucket.push(Offspring {
                        state,
                        score,
                        hash: within_bucket(hash),
                        parent,
                        choice,
                    });
                }
            },
        );
    }
}

impl<State: Copy + Eq + Hash> Bucket<State> {
    fn clear(&mut self, width: usize) {
        self.merged.nodes.clear();
        self.merged.edges.clear();
        self.merged.counts.reset(width);
    }

    /// Adds offspring to the nodes that it has.
    fn merge<'a>(
        &mut self,
        offspring: impl Iterator<Item = &'a [Offspring<State>]> + Clone,
        sieve: Sieve,
        source: &Column,
    ) -> Result<(), Overflow>
    where
        State: 'a,
    {
        let total: usize = offspring.clone().map(<[_]>::len).sum();
        let Layer { nodes, counts, edges } = &mut self.merged;
        let slots = 3 * (nodes.len() + total) + 1;
        let home = |hash: u32| ((u128::from(hash) * slots as u128) >> 32) as usize;
        let after = |slot: usize| if slot + 1 == slots { 0 } else { slot + 1 };
        self.table.clear();
        self.table.resize(slots, 0);
        for (entry, node) in (1..).zip(nodes.iter()) {
            let mut slot = home(within_bucket(sieve.hash(node)));
            while self.table[slot] != 0 {
                slot = after(slot);
            }
            self.table[slot] = entry;
        }
        for child in offspring.clone().flatten() {
            let Offspring { state, score, hash, parent, choice } = *child;
            let mut slot = home(hash);
            let (to, is_first) = loop {
                let Some(to) = (self.table[slot] as usize).checked_sub(1) else {
                    nodes.push(Node { state, score });
                    counts.push(source, parent as usize);
                    self.table[slot] = nodes.len() as u32;
                    break (nodes.len() - 1, true);
                };
                let node = &mut nodes[to];
                if node.state == state {
                    if node.score == score {
                        counts.add(to, source, parent as usize)?;
                        break (to, false);
                    }
                    if sieve.best_only {
                        let is_better = (score > node.score) == sieve.most_is_best;
                        if is_better {
                            node.score = score;
                            counts.set(to, source, parent as usize);
                        }
                        break (to, is_better);
                    }
                }
                slot = after(slot);
            };
            let edge = Edge { from: parent, to: to as u32, choice };
            match sieve.record {
                Record::Example if is_first && to < edges.len() => edges[to] = edge,
                Record::Example if !is_first => {}
                Record::Example | Record::All => edges.push(edge),
                Record::Nothing => {}
            }
        }
        if sieve.record == Record::All {
            let mut children = offspring.flatten();
            edges.retain(|edge| {
                children.next().is_some_and(|child| child.score == nodes[edge.to as usize].score)
            });
            Edge::sort_by_end(edges);
        }
        Ok(())
    }
}
