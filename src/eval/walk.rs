//! Follows a piece's automaton over a position, on a board of any size.
//!
//! Most positions and visitors are trait objects, so that a walk is compiled once for all callers.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::automaton::AutomatonNode;
use super::content::{Content, Ground};
use super::lists::{List, Lists};
use super::meter::{Meter, growing};
use super::mover::{Mover, Place};
use crate::lang::Junction;
use crate::limits::{Limited, Limits, unlimited};

/// The most hurdles on one route for which plays name them all. Beyond it they name only the last,
/// since the lists of a repeated hop multiply without bound.
pub(super) const MAX_LISTED_HURDLES: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    node: u32,
    place: Place,
    victims: List,
    hurdles: List,
    /// The cell of the victim that is only imagined.
    imagined: Option<u32>,
}

/// What a walk is for, which decides what it must remember and which legs it may leave out.
#[derive(Clone, Copy, PartialEq)]
enum Purpose<'a> {
    /// To find the routes that take nothing.
    Moves,
    /// To find guards where no route touches a cell twice. Each may take one imagined enemy.
    Guards,
    /// To find the cells that routes touch, without hopping this one.
    Reach(Option<usize>),
    /// To find victims and hurdles. If victims are given, no others are taken and they are not hopped.
    Plays(Option<&'a [usize]>),
}

impl Purpose<'_> {
    #[inline]
    fn may_hop(self, cell: usize) -> bool {
        match self {
            Purpose::Reach(Some(victim)) => cell != victim,
            Purpose::Plays(Some(victims)) => !victims.contains(&cell),
            _ => true,
        }
    }

    #[inline]
    fn may_take(self, cell: usize) -> bool {
        match self {
            Purpose::Moves => false,
            Purpose::Plays(Some(victims)) => victims.contains(&cell),
            _ => true,
        }
    }
}

/// Receives a play: its landing cell, its victims and its hurdles.
type PlayVisitor<'v> = dyn FnMut(usize, &[usize], &[usize]) + 'v;

/// A route that has come to a cell of the board.
struct Arrival<'w, 'g> {
    state: &'w State,
    lists: &'w Lists,
    node: &'w AutomatonNode,
    cell: Option<usize>,
    index: usize,
    content: Content<'g>,
}

/// The walks for a caller that has no limits.
impl Mover {
    pub(crate) fn for_each_guard<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        guard: impl FnMut(usize),
    ) {
        unlimited(|limits| self.for_each_guard_within(origin, ground, limits, guard));
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn for_each_play<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        play: &mut PlayVisitor,
    ) {
        unlimited(|limits| self.for_each_play_within(origin, ground, limits, play));
    }

    pub(crate) fn guards<'g>(&self, origin: usize, ground: &dyn Ground<'g>) -> Vec<usize> {
        unlimited(|limits| self.guards_within(origin, ground, limits))
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn moves<'g>(&self, origin: usize, ground: &dyn Ground<'g>) -> Vec<usize> {
        unlimited(|limits| self.moves_within(origin, ground, limits))
    }
}

/// Only a long walk looks at its limits, so a caller that makes many walks must tick between them.
impl Mover {
    /// Gives each cell that the piece guards. A cell may come more than once. Only this walk is
    /// compiled for each caller, since `safe` on a large board does little else.
    pub(crate) fn for_each_guard_within<'g>(
        &self,
        origin: usize,
        ground: &(impl Ground<'g> + ?Sized),
        limits: &Limits,
        mut guard: impl FnMut(usize),
    ) -> Limited<()> {
        let meter = &mut Meter::new(limits);
        if self.automaton.revisits {
            return self.guards_of_revisits(origin, &ground, meter, &mut guard);
        }
        // An enemy imagined on a cell cannot change the route up to it, so one walk does.
        self.walk(origin, ground, Purpose::Guards, meter, |arrival| match arrival.state.imagined {
            Some(victim) if self.can_end(arrival, arrival.content) => guard(victim as usize),
            None if self.seizes(arrival) => guard(arrival.index),
            _ => {}
        })
    }

    /// The guards of a piece whose routes can come back to a cell. An enemy imagined there cannot
    /// change the first route to touch it, unless that has taken its own hurdle on the way. Any
    /// other cell needs its own walk.
    fn guards_of_revisits<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        meter: &mut Meter,
        guard: &mut dyn FnMut(usize),
    ) -> Limited<()> {
        let facts = self.piece.routes().facts();
        let may_take_a_hurdle = facts.takes > 0 && facts.hops > 0;
        let (mut touched, mut doubtful) = (FxHashSet::default(), Vec::new());
        self.walk(origin, ground, Purpose::Reach(None), meter, |arrival| {
            if arrival.index == origin || !touched.insert(arrival.index) {
                return;
            }
            if self.seizes(arrival) && (!may_take_a_hurdle || arrival.state.victims.is_empty()) {
                guard(arrival.index);
            } else {
                doubtful.push(arrival.index);
            }
        })?;
        for target in doubtful {
            let with_enemy = |index| match ground(index) {
                content if index == target => content.imagined(self.side),
                content => content,
            };
            let mut is_guarded = false;
            if may_take_a_hurdle {
                self.plays(origin, &with_enemy, meter, &mut |_, victims, _| {
                    is_guarded |= victims.contains(&target);
                })?;
            } else {
                self.walk(origin, &with_enemy, Purpose::Reach(Some(target)), meter, |arrival| {
                    let is_victim = arrival.lists.contains(arrival.state.victims, target);
                    is_guarded |= (arrival.index == target || is_victim)
                        && self.can_end(arrival, arrival.content);
                })?;
            }
            if is_guarded {
                guard(target);
            }
        }
        Ok(())
    }

    /// Gives each play of the piece among the pieces that are really there: its landing cell, its
    /// victims in the order taken, and its hurdles in order. The landing cell is the last victim
    /// if the piece captures there, and the origin if it returns. A play may come more than once.
    pub(crate) fn for_each_play_within<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        limits: &Limits,
        play: &mut PlayVisitor,
    ) -> Limited<()> {
        self.plays(origin, ground, &mut Meter::new(limits), play)
    }

    /// The cells that the piece guards, in rising order.
    pub(crate) fn guards_within<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        limits: &Limits,
    ) -> Limited<Vec<usize>> {
        let mut cells = Vec::new();
        self.for_each_guard_within(origin, ground, limits, |index| cells.push(index))?;
        Ok(in_order(cells))
    }

    /// The cells that the piece can move to without capturing, in rising order.
    pub(crate) fn moves_within<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        limits: &Limits,
    ) -> Limited<Vec<usize>> {
        let mut cells = Vec::new();
        self.walk(origin, ground, Purpose::Moves, &mut Meter::new(limits), |arrival| {
            if arrival.content == Content::Vacant && self.can_end(arrival, arrival.content) {
                cells.push(arrival.index);
            }
        })?;
        Ok(in_order(cells))
    }

    fn plays<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        meter: &mut Meter,
        play: &mut PlayVisitor,
    ) -> Limited<()> {
        // A route that has forgotten its earlier hurdles may have captured one of them, so its
        // victims get a walk of their own, which does not hop them.
        let forgets = self.automaton.revisits && !self.lists_every_hurdle();
        let mut doubtful = BTreeSet::new();
        self.walk_plays(origin, ground, None, meter, &mut |landing, victims, hurdles| {
            if forgets && !victims.is_empty() && !hurdles.is_empty() {
                doubtful.insert(victims.to_vec());
            } else {
                play(landing, victims, hurdles);
            }
        })?;
        doubtful.iter().try_for_each(|wanted| {
            self.walk_plays(
                origin,
                ground,
                Some(wanted),
                meter,
                &mut |landing, victims, hurdles| {
                    if victims == wanted {
                        play(landing, victims, hurdles);
                    }
                },
            )
        })
    }

    fn lists_every_hurdle(&self) -> bool {
        self.piece.routes().facts().hops <= MAX_LISTED_HURDLES
    }

    /// The hurdles that a play names, once it has gone over one more.
    pub(super) fn with_hurdle(&self, lists: &mut Lists, hurdles: List, cell: usize) -> List {
        lists.and(if self.lists_every_hurdle() { hurdles } else { List::EMPTY }, cell)
    }

    fn walk_plays<'g>(
        &self,
        origin: usize,
        ground: &dyn Ground<'g>,
        wanted: Option<&[usize]>,
        meter: &mut Meter,
        play: &mut PlayVisitor,
    ) -> Limited<()> {
        let (mut victims, mut hurdles) = (Vec::new(), Vec::new());
        self.walk(origin, ground, Purpose::Plays(wanted), meter, |arrival| {
            if !self.can_end(arrival, arrival.content) {
                return;
            }
            arrival.lists.write(arrival.state.victims, &mut victims);
            arrival.lists.write(arrival.state.hurdles, &mut hurdles);
            if arrival.content != Content::Vacant {
                if hurdles.contains(&arrival.index) {
                    return;
                }
                victims.push(arrival.index);
            }
            play(arrival.index, &victims, &hurdles);
        })
    }

    #[inline]
    fn can_end(&self, arrival: &Arrival, content: Content) -> bool {
        self.may_end(arrival.node, arrival.cell, content)
    }

    /// Whether the route could end by capturing an enemy on its cell.
    #[inline]
    fn seizes(&self, arrival: &Arrival) -> bool {
        self.can_end(arrival, arrival.content.imagined(self.side))
    }

    #[inline]
    fn walk<'g>(
        &self,
        origin: usize,
        ground: &(impl Ground<'g> + ?Sized),
        purpose: Purpose,
        meter: &mut Meter,
        mut arrive: impl FnMut(&Arrival<'_, 'g>),
    ) -> Limited<()> {
        let nodes = &self.automaton.nodes;
        let (mut seen, mut lists) = (FxHashSet::default(), Lists::default());
        // The top of the stack is kept apart, so that a step along a ride touches no memory.
        let mut pending = Vec::with_capacity(nodes[0].legs.len());
        let mut top = Some(State {
            node: 0,
            place: self.place(origin),
            victims: List::EMPTY,
            hurdles: List::EMPTY,
            imagined: None,
        });
        while let Some(state) = top.take().or_else(|| pending.pop()) {
            let node = &nodes[state.node as usize];
            meter.spend(1 + node.legs.len(), || {
                growing::<State>(seen.capacity() + pending.capacity()) + lists.bytes()
            })?;
            let (cell, index) = self.locate(state.place);
            let content = match index {
                None => Content::Void,
                Some(index) if index == origin || lists.contains(state.victims, index) => {
                    Content::Vacant
                }
                Some(index) => ground(index),
            };
            let elsewhere = index.filter(|&index| index != origin);
            if let Some(index) = if node.is_return { index } else { elsewhere } {
                arrive(&Arrival { state: &state, lists: &lists, node, cell, index, content });
            }
            for leg in &node.legs {
                let mut go = |state: State| {
                    let next =
                        State { node: leg.to, place: self.follow(state.place, leg), ..state };
                    let node = &nodes[leg.to as usize];
                    // Where routes end, to arrive twice costs less than to remember each arrival.
                    if (node.is_unique || node.legs.is_empty() || seen.insert(next))
                        && let Some(below) = top.replace(next)
                    {
                        pending.push(below);
                    }
                };
                let is_open = self.may_follow(leg, cell, content);
                match (leg.junction, elsewhere) {
                    (Junction::Take, Some(victim)) if purpose == Purpose::Guards => {
                        if is_open {
                            go(state);
                        }
                        if state.imagined.is_none()
                            && self.may_follow(leg, cell, content.imagined(self.side))
                        {
                            go(State { imagined: Some(victim as u32), ..state });
                        }
                    }
                    _ if !is_open => {}
                    (Junction::Take, Some(victim)) => {
                        if purpose.may_take(victim) && !lists.contains(state.hurdles, victim) {
                            go(State { victims: lists.and(state.victims, victim), ..state });
                        }
                    }
                    (Junction::Over, Some(hurdle)) if !purpose.may_hop(hurdle) => {}
                    (Junction::Over, Some(hurdle)) if matches!(purpose, Purpose::Plays(_)) => {
                        let hurdles = self.with_hurdle(&mut lists, state.hurdles, hurdle);
                        go(State { hurdles, ..state });
                    }
                    _ => go(state),
                }
            }
        }
        Ok(())
    }
}

fn in_order(mut cells: Vec<usize>) -> Vec<usize> {
    cells.sort_unstable();
    cells.dedup();
    cells
}
