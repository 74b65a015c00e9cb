//! Follows a piece's automaton over a position, on a board of any size.

use rustc_hash::FxHashSet;

use super::automaton::Node;
use super::content::{Content, Ground};
use super::mover::{Mover, Place};
use crate::board::Cell;
use crate::lang::Junction;

/// The cells of the pieces that a route has taken so far.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Victims {
    cells: [u32; crate::lang::MAX_TAKES as usize],
    count: u8,
}

impl Victims {
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.cells[..self.count.into()].iter().map(|&cell| cell as usize)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        self.iter().any(|victim| victim == index)
    }

    pub(super) fn and(mut self, index: usize) -> Victims {
        self.cells[usize::from(self.count)] = index as u32;
        Victims { count: self.count + 1, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    node: u32,
    place: Place,
    victims: Victims,
    /// The victim that is only imagined.
    imagined: Option<u32>,
}

/// The cell that a walk asks about, which may hold a piece only in imagination.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    None,
    /// A route may take one imagined enemy on its way.
    Any,
    /// The ground shows an enemy here. It is no hurdle, since no route captures its own hurdle.
    Only(usize),
}

/// A route that has come to a cell other than its start.
struct Arrival<'w, 'g> {
    state: &'w State,
    node: &'w Node,
    cell: Option<Cell>,
    index: usize,
    content: Content<'g>,
}

impl Mover {
    /// Gives each cell that the piece guards. A cell may come more than once.
    pub(crate) fn for_each_guard<'g>(
        &self,
        origin: usize,
        ground: &impl Ground<'g>,
        mut guard: impl FnMut(usize),
    ) {
        let seizes = |arrival: &Arrival| self.can_end(arrival, arrival.content.imagined(self.side));
        if !self.automaton.revisits {
            // An enemy imagined on a cell cannot change the route up to it, so one walk does.
            return self.walk(origin, ground, Target::Any, |arrival| {
                match arrival.state.imagined {
                    Some(victim) if self.can_end(arrival, arrival.content) => {
                        guard(victim as usize)
                    }
                    None if seizes(arrival) => guard(arrival.index),
                    _ => {}
                }
            });
        }
        // That holds too for the first route to touch a cell. Any other cell needs its own walk.
        let (mut touched, mut doubtful) = (FxHashSet::default(), Vec::new());
        self.walk(origin, ground, Target::None, |arrival| match touched.insert(arrival.index) {
            true if seizes(arrival) => guard(arrival.index),
            true => doubtful.push(arrival.index),
            false => {}
        });
        for target in doubtful {
            let with_enemy = |index| match ground(index) {
                content if index == target => content.imagined(self.side),
                content => content,
            };
            let mut is_guarded = false;
            self.walk(origin, &with_enemy, Target::Only(target), |arrival| {
                is_guarded |= (arrival.index == target || arrival.state.victims.contains(target))
                    && self.can_end(arrival, arrival.content);
            });
            if is_guarded {
                guard(target);
            }
        }
    }

    /// The cells that the piece guards, in rising order.
    pub(crate) fn guards<'g>(&self, origin: usize, ground: &impl Ground<'g>) -> Vec<usize> {
        let mut cells = Vec::new();
        self.for_each_guard(origin, ground, |index| cells.push(index));
        in_order(cells)
    }

    /// The vacant cells that the piece can move to, in rising order.
    pub(crate) fn moves<'g>(&self, origin: usize, ground: &impl Ground<'g>) -> Vec<usize> {
        let mut cells = Vec::new();
        self.walk(origin, ground, Target::None, |arrival| {
            let is_quiet = arrival.content == Content::Vacant && arrival.state.victims.is_empty();
            if is_quiet && self.can_end(arrival, arrival.content) {
                cells.push(arrival.index);
            }
        });
        in_order(cells)
    }

    #[inline]
    fn can_end(&self, arrival: &Arrival, content: Content) -> bool {
        self.may_end(arrival.node, arrival.cell, content)
    }

    #[inline]
    fn walk<'g>(
        &self,
        origin: usize,
        ground: &impl Ground<'g>,
        target: Target,
        mut arrive: impl FnMut(&Arrival<'_, 'g>),
    ) {
        let nodes = &self.automaton.nodes;
        let mut seen = FxHashSet::default();
        let mut pending = Vec::with_capacity(nodes[0].legs.len() + 1);
        pending.push(State {
            node: 0,
            place: self.place(origin),
            victims: Victims::default(),
            imagined: None,
        });
        while let Some(state) = pending.pop() {
            let node = &nodes[state.node as usize];
            let (cell, index) = self.locate(state.place);
            let content = match index {
                None => Content::Void,
                Some(index) if index == origin || state.victims.contains(index) => Content::Vacant,
                Some(index) => ground(index),
            };
            let elsewhere = index.filter(|&index| index != origin);
            if let Some(index) = elsewhere {
                arrive(&Arrival { state: &state, node, cell, index, content });
            }
            let is_target = index.is_some_and(|index| target == Target::Only(index));
            for leg in node.legs.iter().filter(|leg| !(is_target && leg.junction == Junction::Over))
            {
                let mut go = |victims, imagined| {
                    let next = State {
                        node: leg.to,
                        place: self.follow(state.place, leg),
                        victims,
                        imagined,
                    };
                    if nodes[leg.to as usize].is_unique || seen.insert(next) {
                        pending.push(next);
                    }
                };
                let Some(victim) = elsewhere.filter(|_| leg.junction == Junction::Take) else {
                    if self.may_follow(leg, cell, content) {
                        go(state.victims, state.imagined);
                    }
                    continue;
                };
                if self.may_follow(leg, cell, content) {
                    go(state.victims.and(victim), state.imagined);
                }
                if target == Target::Any
                    && state.imagined.is_none()
                    && self.may_follow(leg, cell, content.imagined(self.side))
                {
                    go(state.victims.and(victim), Some(victim as u32));
                }
            }
        }
    }
}

fn in_order(mut cells: Vec<usize>) -> Vec<usize> {
    cells.sort_unstable();
    cells.dedup();
    cells
}
