//! Independent sets by dynamic programming along a frontier.
//!
//! A state is the set of vertices ahead that the pieces behind have blocked. Its bound is the price
//! of the cliques that still have an open vertex.

pub(super) mod order;
mod slots;

use super::bound::Relaxation;
use super::bound::packing;
use super::conflicts::{Conflicts, Vertex};
use super::effort::{ENDLESS, Effort};
use crate::arrange::driver::run::Run;
use crate::board::{Bits, with_words};
use crate::frontier::{self, GaveUp, Node, Pace, Programme, Sweep, Swept, Verdict, kernel};
use crate::limits::Limited;
use order::{Order, chosen};

/// A layer this large that still grows fast will go on growing for several steps.
const LARGE_LAYER: usize = 50_000;

impl Order {
    /// Gives up as soon as the sweep looks like costing more than the budget.
    pub(super) fn sweep(
        &self,
        graph: &Conflicts,
        relaxation: &Relaxation,
        sweep: Sweep,
        mut budget: Effort,
        run: &Run,
    ) -> Limited<Result<Swept, GaveUp>> {
        let mut kernel = with_words!(self.slots.width, WORDS in [1, 2, 4, 8, 16] => {
            kernel(|| Blocking::<WORDS>::new(self, graph, relaxation))
        }, else return Ok(Err(GaveUp)));
        // The layers to come are guessed at from the size and the growth of this one.
        let (is_endless, mut last_nodes, mut last_effort) = (budget >= ENDLESS, 1, 0);
        let mut overseer = |Pace { nodes, effort, steps_left, weight }| {
            let growth = (nodes / last_nodes).clamp(1, 8) as u64;
            let growth = if nodes > LARGE_LAYER { growth * growth } else { growth };
            (last_nodes, last_effort) = (nodes, if effort > 0 { effort } else { last_effort });
            let to_come = last_effort.saturating_mul(weight * growth * (steps_left as u64 / 4));
            let affords = is_endless || budget >= effort.saturating_add(to_come);
            budget = budget.saturating_sub(effort);
            Ok(if affords { Verdict::GoOn } else { Verdict::GiveUp })
        };
        let name = (&graph.links, &graph.weights, &self.steps);
        sweep.named(name, run).run_overseen(&mut *kernel, &mut overseer, run)
    }
}

fn bits<const WORDS: usize>(slots: impl Iterator<Item = u32>) -> Bits<WORDS> {
    slots.map(|slot| slot as usize).collect()
}

/// One way to take a step.
struct Pick<const WORDS: usize> {
    needs: Bits<WORDS>,
    blocks: Bits<WORDS>,
    gain: u32,
    label: u32,
}

/// The tables are those of the present step, so a sweep that is given up has cost little.
struct Blocking<'a, const WORDS: usize> {
    order: &'a Order,
    graph: &'a Conflicts,
    /// Cliques that the frontier has not reached, the next last, and those that it has.
    unreached: Vec<(usize, &'a [Vertex], u64)>,
    unreached_price: u64,
    reached: Vec<(&'a [Vertex], u64)>,
    /// The bit of each vertex ahead that has one, after the step.
    slot_of: Vec<u32>,
    freed: Bits<WORDS>,
    copies: &'a [(u32, u32)],
    choices: Vec<Pick<WORDS>>,
    /// The price of the cliques that no state can have closed.
    sure_price: u64,
    /// The other cliques.
    masks: Vec<Bits<WORDS>>,
    prices: Vec<u64>,
}

impl<'a, const WORDS: usize> Blocking<'a, WORDS> {
    fn new(order: &'a Order, graph: &'a Conflicts, relaxation: &'a Relaxation) -> Self {
        let start =
            |members: &[Vertex]| members.iter().map(|&v| order.spans[v as usize].start).min();
        debug_assert!(relaxation.rows.iter().all(|row| row.capacity == 1));
        let mut unreached: Vec<_> = (relaxation.priced())
            .filter_map(|(row, price)| Some((start(&row.members)?, &row.members[..], price)))
            .collect();
        unreached.sort_by_cached_key(|&(start, ..)| std::cmp::Reverse(start));
        Blocking {
            order,
            graph,
            unreached_price: unreached.iter().map(|&(.., price)| price).sum(),
            unreached,
            reached: Vec::new(),
            slot_of: vec![0; graph.len()],
            freed: Bits::EMPTY,
            copies: &[],
            choices: Vec::new(),
            sure_price: 0,
            masks: Vec::new(),
            prices: Vec::new(),
        }
    }

    fn prepare_choices(&mut self, step: usize) {
        let (graph, vertices) = (self.graph, &self.order.steps[step]);
        let slots = &self.order.slots.steps[step];
        let choice = |label: u32| {
            let taken = || Bits([label.into()]).iter().map(|place| &slots.vertices[place]);
            Pick {
                needs: bits(taken().filter_map(|(own, _)| *own)),
                blocks: bits(taken().flat_map(|(_, blocked)| blocked).copied()),
                gain: chosen(vertices, label).map(|vertex| graph.weights[vertex as usize]).sum(),
                label,
            }
        };
        self.choices = graph.independent_sets(vertices).into_iter().map(choice).collect();
        (self.freed, self.copies) = (bits(slots.freed.iter().copied()), &slots.copies);
        slots.moves.iter().for_each(|&(vertex, slot)| self.slot_of[vertex as usize] = slot);
    }

    fn prepare_bound(&mut self, step: usize) {
        let spans = &self.order.spans;
        while let Some((_, members, price)) = self.unreached.pop_if(|(start, ..)| *start <= step) {
            self.unreached_price -= price;
            self.reached.push((members, price));
        }
        let ahead = |members: &'a [Vertex]| {
            members.iter().copied().filter(move |&v| spans[v as usize].end > step)
        };
        self.reached.retain(|&(members, _)| ahead(members).next().is_some());
        self.sure_price = self.unreached_price;
        let mut closable = Vec::new();
        for &(members, price) in &self.reached {
            if ahead(members).any(|vertex| spans[vertex as usize].start > step) {
                self.sure_price += price;
            } else {
                closable
                    .push((bits::<WORDS>(ahead(members).map(|v| self.slot_of[v as usize])), price));
            }
        }
        closable.sort_unstable();
        let merged = closable.chunk_by(|one, other| one.0 == other.0);
        (self.masks, self.prices) = merged
            .map(|same| (same[0].0, same.iter().map(|&(_, price)| price).sum::<u64>()))
            .unzip();
    }
}

impl<const WORDS: usize> Programme for Blocking<'_, WORDS> {
    type State = Bits<WORDS>;

    fn most_is_best(&self) -> bool {
        true
    }

    fn steps(&self) -> usize {
        self.order.steps.len()
    }

    fn start(&self) -> Bits<WORDS> {
        Bits::EMPTY
    }

    fn prepare(&mut self, step: usize, _: &[Node<Bits<WORDS>>]) {
        self.prepare_choices(step);
        self.prepare_bound(step);
    }

    fn effort(&self, nodes: usize) -> Effort {
        let each = 40
            + 10 * WORDS
            + self.copies.len()
            + self.choices.len() * (4 + self.masks.len() * WORDS / 8);
        (nodes * each + 2000 + 50 * self.reached.len()) as Effort
    }

    fn touched(&self, step: usize) -> Bits<WORDS> {
        let slots = &self.order.slots.steps[step];
        let own = slots.vertices.iter().flat_map(|(own, blocked)| own.iter().chain(blocked));
        bits(own.copied().chain(slots.copies.iter().map(|&(old, _)| old)))
    }

    #[inline(always)]
    fn successors(
        &self,
        _: usize,
        state: &Bits<WORDS>,
        mut emit: impl FnMut(Bits<WORDS>, u32, u32),
    ) {
        let mut ahead = *state - self.freed;
        for &(old, new) in self.copies {
            let (old, new) = (old as usize, new as usize);
            ahead.0[new / 64 % WORDS] |=
                (state.0[old / 64 % WORDS] >> (old % 64) & 1) << (new % 64);
        }
        for choice in &self.choices {
            if !state.intersects(&choice.needs) {
                emit(ahead | choice.blocks, choice.gain, choice.label);
            }
        }
    }

    #[inline(always)]
    fn bound(&self, _: usize, state: &Bits<WORDS>) -> i64 {
        let mut price = self.sure_price;
        for (mask, &own) in self.masks.iter().zip(&self.prices) {
            price += own & u64::from(mask.is_subset(state)).wrapping_sub(1);
        }
        (price * frontier::UNIT as u64 / packing::UNIT) as i64
    }
}
