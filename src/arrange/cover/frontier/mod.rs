//! Covers by dynamic programming along a frontier: each step takes one site or leaves it.

mod bound;
mod layout;
mod order;

use bound::Bound;
use layout::{BitMove, Step};
pub(super) use layout::{Layout, MOST_BITS};
pub(super) use order::best_layout;

use super::set_cover::SetCover;
use crate::arrange::driver::run::Run;
use crate::board::{Bits, with_words};
use crate::frontier::{GaveUp, Goal, Kernel, Node, Overseer, Programme, Sweep, Swept, kernel};
use crate::limits::{Limited, Stop};

/// States of up to so many bits are too few to be worth a bound or a choice of method.
const FEW_BITS: usize = 8;
const FIRST_BEAM: usize = 256;

impl Layout {
    pub(super) fn is_narrow(&self) -> bool {
        self.width <= FEW_BITS
    }

    /// About how many nanoseconds a node takes.
    pub(super) fn node_time(&self) -> u64 {
        25 + self.width as u64
    }

    /// Looks for an example within `limit`, keeping only the most promising nodes of each layer.
    pub(super) fn beam(
        &self,
        cover: &SetCover,
        limit: usize,
        beam: usize,
        example: &mut Option<Vec<u32>>,
        run: &Run,
    ) -> Limited<()> {
        let sweep = Sweep::new(Goal::Best(Some(limit)));
        if let Some((_, choices)) = sweep.beam(&mut *self.kernel(cover)?, beam, run)? {
            *example = Some(self.sites(choices).collect());
        }
        Ok(())
    }

    /// A cover of the least cost, which is known, from wider and wider beams.
    pub(super) fn cheapest(
        &self,
        cover: &SetCover,
        cost: usize,
        run: &Run,
    ) -> Limited<Option<Vec<u32>>> {
        let (mut example, mut beam) = (None, FIRST_BEAM);
        while example.is_none() {
            self.beam(cover, cost, beam, &mut example, run)?;
            beam *= 8;
        }
        Ok(example)
    }

    pub(super) fn sweep(
        &self,
        cover: &SetCover,
        plan: Sweep,
        overseer: &mut Overseer,
        run: &Run,
    ) -> Limited<Result<Swept, GaveUp>> {
        let order = Vec::from_iter(self.steps.iter().map(|step| step.site));
        plan.named((cover, order), run).run_overseen(&mut *self.kernel(cover)?, overseer, run)
    }

    fn kernel<'a>(&'a self, cover: &'a SetCover) -> Limited<Box<dyn Kernel + 'a>> {
        let outlook = move || (!self.is_narrow()).then(|| Bound::new(cover, self.width));
        with_words!(self.width, W in [1, 2, 4, 16] => Ok(kernel(move || {
            Covers::<W> { cover, layout: self, outlook: outlook(), masks: Masks::new(&Step::default()) }
        })), else Err(Stop::Memory))
    }
}

/// A step as sets of bits.
struct Masks<const W: usize> {
    covered: Bits<W>,
    /// Targets that have no later guardian.
    due: Bits<W>,
    freed: Bits<W>,
    fresh: Bits<W>,
    /// Pairs of bits, of which the second is set if the first was.
    copies: Vec<(usize, usize)>,
    blocker: Bits<W>,
    blocked: Bits<W>,
}

impl<const W: usize> Masks<W> {
    fn new(step: &Step) -> Self {
        let set = |slots: &[u32]| slots.iter().map(|&slot| slot as usize).collect::<Bits<W>>();
        let blocker = set(step.blocker.as_slice());
        let mut masks = Masks {
            covered: set(&step.covered),
            due: Bits::EMPTY,
            freed: blocker,
            fresh: Bits::EMPTY,
            copies: Vec::new(),
            blocker,
            blocked: step.blocked.iter().map(|&(slot, _)| slot as usize).collect(),
        };
        for &BitMove { from, to, frees, .. } in &step.moves {
            match (from, to) {
                (Some(from), Some(to)) => masks.copies.push((from as usize, to as usize)),
                (_, None) => masks.due |= set(from.as_slice()),
                (None, _) => masks.fresh |= set(to.as_slice()),
            }
            masks.freed |= set(from.filter(|_| frees).as_slice());
        }
        masks.copies.dedup();
        masks
    }
}

struct Covers<'a, const W: usize> {
    cover: &'a SetCover,
    layout: &'a Layout,
    outlook: Option<Bound<'a>>,
    /// The masks of the present step.
    masks: Masks<W>,
}

impl<const W: usize> Programme for Covers<'_, W> {
    type State = Bits<W>;

    fn most_is_best(&self) -> bool {
        false
    }

    fn steps(&self) -> usize {
        self.layout.steps.len()
    }

    fn start(&self) -> Bits<W> {
        Bits::EMPTY
    }

    #[inline(always)]
    fn successors(&self, step: usize, state: &Bits<W>, mut emit: impl FnMut(Bits<W>, u32, u32)) {
        let (step, masks) = (&self.layout.steps[step], &self.masks);
        if !state.intersects(&masks.due) {
            let mut next = (*state - masks.freed) | masks.fresh;
            for &(from, to) in &masks.copies {
                next.0[to / 64 % W] |= (state.0[from / 64 % W] >> (from % 64) & 1) << (to % 64);
            }
            emit(next, 0, 0);
        }
        if !state.intersects(&masks.blocker) {
            emit((*state - masks.covered) | masks.blocked, self.cover.costs[step.site as usize], 1);
        }
    }

    #[inline(always)]
    fn bound(&self, _: usize, state: &Bits<W>) -> i64 {
        match &self.outlook {
            Some(outlook) => outlook.bound(state),
            None => 0,
        }
    }

    fn touched(&self, step: usize) -> Bits<W> {
        let Masks { covered, due, freed, fresh, copies, blocked, .. } =
            Masks::new(&self.layout.steps[step]);
        let copied = copies.into_iter().flat_map(<[usize; 2]>::from).collect();
        covered | due | freed | fresh | blocked | copied
    }

    fn prepare(&mut self, step: usize, nodes: &[Node<Bits<W>>]) {
        let step = &self.layout.steps[step];
        self.masks = Masks::new(step);
        if let Some(outlook) = &mut self.outlook {
            outlook.fit(nodes);
            outlook.advance(step, nodes.len());
        }
    }
}
