//! Turns a definition into an automaton for one size of board.
//!
//! A node stands for the operators that a route is in the middle of, with the last leg's direction
//! and any displacement that they measure. Turns, filters and `-` are all settled here, so that a
//! walk has only cells to test.

mod envelope;
mod frame;
mod subtract;

use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::frame::{Frame, Subexpression, Task};
use self::subtract::{Survey, has_ray};
use super::automaton::{Automaton, AutomatonNode, End, Leg, Modes, Test};
use super::meter::Meter;
use crate::board::{Board, Lattice, Topology};
use crate::lang::{Bend, Condition, Form, Junction, Mode, Routes, Vector};
use crate::limits::{Limits, Stop};

/// The most nodes of one piece on one board.
pub(super) const MAX_NODES: usize = 500_000;
/// The most vectors tried and frames copied in making them.
const MAX_WORK: usize = 16_000_000;

/// What the builder holds for each node beside its frames and legs, with room for tables to grow.
const BYTES_OF_A_NODE: usize = 400;

/// Why a piece has no automaton.
pub(super) enum Refusal {
    TooLarge,
    /// The right side of a `-` can be proved neither to have this displacement nor to lack it.
    Undecided(Vector),
    Stopped(Stop),
}

/// What a repeat through `via` demands of each cell that it goes on from, so that it has an end.
static ON_THE_BOARD: LazyLock<Condition> =
    LazyLock::new(|| Condition::Not(Box::new(Condition::Outside)));

type Built<T = ()> = Result<T, Refusal>;

pub(super) fn compile(routes: &Routes, board: &Board, limits: &Limits) -> Built<Automaton> {
    let slack = overhang(routes, board);
    let (far, periods) = (board.far_corner(), board.periods());
    let room =
        Vector::from([0, 1, 2].map(|axis| periods[axis].map_or(far[axis] + slack, |_| 1 << 40)));
    let meter = Meter::new(limits);
    let mut shared = Shared { surveys: Default::default(), nodes: 0, work: 0, bytes: 0, meter };
    let mut builder = Builder::new(board, room, World::Board, &mut shared);
    builder.build(routes.terms().iter().map(|term| {
        (term, if term.facts().has_return { vec![Frame::new(Task::Whole)] } else { Vec::new() })
    }))?;
    let mut conditions = vec![Condition::Vacant; builder.tests.len()];
    for (parts, index) in builder.tests {
        conditions[index as usize] = Condition::All(parts.into_iter().cloned().collect());
    }
    Ok(Automaton::new(builder.nodes, conditions, board))
}

/// A bound on how far off the board a part may begin. Only a series of `via`s leads there, and each
/// round of a repeat begins on the board, so the series holds at most two rounds of any one.
fn overhang(routes: &Routes, board: &Board) -> i64 {
    let facts = routes.facts();
    let longest = if facts.has_anywhere { board.longest_side() } else { 1 };
    if facts.has_via { (facts.reach * i64::from(longest)).min(1 << 30) } else { 0 }
}

/// Where a builder follows its routes.
#[derive(Clone, Copy, PartialEq)]
enum World {
    Board,
    /// No edges and no contents, as for a subtracted part. A route is cut off when it leaves the room.
    Endless,
    /// Like `Endless`, but a route that leaves the room goes on, and forgets what it was measuring.
    /// So the automaton is finite, and has every true route and perhaps others.
    Forgetful,
}

/// What a builder shares with those that it starts for subtracted parts.
struct Shared<'r> {
    surveys: FxHashMap<Subexpression<'r>, Survey>,
    nodes: usize,
    work: usize,
    bytes: usize,
    meter: Meter<'r>,
}

#[derive(PartialEq, Eq, Hash)]
struct State<'r> {
    frames: Vec<Frame<'r>>,
    heading: Option<Vector>,
    is_return: bool,
}

/// What is known on the way down to the next leg.
#[derive(Clone)]
struct Departure<'r> {
    frames: Vec<Frame<'r>>,
    junction: Junction,
    conditions: Vec<&'r Condition>,
    heading: Option<Vector>,
    /// The displacement of the part before.
    span: Option<Vector>,
    bends: Vec<Bend>,
    /// Vectors that the leg must make the same angle as.
    tightest: Vec<Vector>,
}

impl<'r> Departure<'r> {
    fn new(frames: Vec<Frame<'r>>, junction: Junction) -> Departure<'r> {
        let (conditions, bends, tightest) = Default::default();
        Departure { frames, junction, conditions, heading: None, span: None, bends, tightest }
    }

    fn inside(mut self, task: Task<'r>) -> Departure<'r> {
        self.frames.push(Frame::new(task));
        self
    }

    /// Settles the filters that lie directly round a ride along one vector, where they do not
    /// depend on its length. False if they drop the whole ride.
    fn admits_ride(&mut self, vector: Vector) -> bool {
        for frame in self.frames.iter_mut().rev() {
            let is_fresh = frame.travelled == Some(Vector::ZERO);
            match frame.task {
                Task::Toward(direction) if is_fresh && vector.dot(direction) <= 0 => return false,
                Task::Toward(_) if is_fresh => *frame = frame.forgotten(),
                Task::Minus(dropped) if is_fresh && has_ray(dropped.0, vector) => return false,
                Task::Toward(_) | Task::Minus(_) | Task::Only(_) | Task::To(_) => {}
                _ => break,
            }
        }
        true
    }

    fn allows(&self, vector: Vector) -> bool {
        self.heading.is_none_or(|heading| {
            // A `return` from the first cell has no direction, and so makes no angle.
            self.bends.iter().all(|bend| vector != Vector::ZERO && bend.allows(heading, vector))
                && self.tightest.iter().all(|&least| heading.compare_angles(least, vector).is_eq())
        })
    }
}

struct Builder<'r, 's> {
    board: &'s Board,
    /// The greatest displacement of a part that is followed further.
    room: Vector,
    world: World,
    /// Whether some route has been cut off for leaving the room.
    is_cut: bool,
    shared: &'s mut Shared<'r>,
    ids: FxHashMap<Rc<State<'r>>, u32>,
    states: Vec<Rc<State<'r>>>,
    nodes: Vec<AutomatonNode>,
    /// The node being filled.
    node: AutomatonNode,
    tests: FxHashMap<Vec<&'r Condition>, u32>,
    recorded: FxHashMap<Vector, Modes>,
}

impl<'r, 's> Builder<'r, 's> {
    fn new(board: &'s Board, room: Vector, world: World, shared: &'s mut Shared<'r>) -> Self {
        let (ids, states, nodes, node, tests, recorded) = Default::default();
        Builder {
            board,
            room,
            world,
            is_cut: false,
            shared,
            ids,
            states,
            nodes,
            node,
            tests,
            recorded,
        }
    }

    /// Builds the sum of these terms, each inside its own frames.
    fn build(&mut self, terms: impl IntoIterator<Item = (&'r Routes, Vec<Frame<'r>>)>) -> Built {
        for (term, frames) in terms {
            self.depart(term, Departure::new(frames, Junction::Via))?;
        }
        loop {
            let mut node = std::mem::take(&mut self.node);
            node.legs.sort_unstable();
            node.legs.dedup();
            self.nodes.push(node);
            let Some(state) = self.states.get(self.nodes.len() - 1).cloned() else { return Ok(()) };
            self.arrive(&state)?;
        }
    }

    fn spend(&mut self, work: usize) -> Built {
        self.shared.work += work;
        if self.shared.work > MAX_WORK || self.shared.nodes > MAX_NODES {
            return Err(Refusal::TooLarge);
        }
        let bytes = self.shared.bytes;
        self.shared.meter.spend(work, || bytes).map_err(Refusal::Stopped)
    }

    /// Adds the first legs of these routes to the node being filled.
    fn depart(&mut self, routes: &'r Routes, mut from: Departure<'r>) -> Built {
        self.spend(1 + from.frames.len())?;
        match routes.form() {
            Form::Leaps(vectors) => {
                vectors.iter().try_for_each(|&vector| self.leg(vector, &from, false))
            }
            Form::Anywhere { shortest } => self.anywhere(*shortest, &from),
            Form::Return => {
                let travelled = from.frames[0].travelled.expect("a move that returns is measured");
                self.leg(-travelled, &from, true)
            }
            Form::Sum(terms) => terms.iter().try_for_each(|term| self.depart(term, from.clone())),
            Form::Minus(kept, dropped) => {
                self.depart(kept, from.inside(Task::Minus(Subexpression(dropped))))
            }
            Form::Join(first, junction, next) => {
                self.depart(first, from.inside(Task::Join(*junction, Subexpression(next))))
            }
            Form::Repeat(body, limit) => self.repeat(Junction::Then, body, *limit, from),
            Form::RepeatThrough(junction, body, limit) => {
                self.repeat(*junction, body, *limit, from)
            }
            Form::Only(mode, inner) => self.depart(inner, from.inside(Task::Only(*mode))),
            Form::Turn(bend, inner) => {
                match (bend, from.heading) {
                    (Bend::Least, Some(heading)) => from.tightest.extend(inner.least_turn(heading)),
                    _ => from.bends.push(*bend),
                }
                self.depart(inner, from)
            }
            Form::Again(factor, inner) => {
                if let Some(span) = from.span {
                    let owed = Frame::new(Task::Again(factor.abs())).advanced(span * -factor);
                    from.frames.push(owed);
                }
                self.depart(inner, from)
            }
            Form::Same(measure, inner) => match from.span {
                Some(span) => {
                    self.depart(inner, from.inside(Task::Same(*measure, measure.of(span))))
                }
                None => self.depart(inner, from),
            },
            Form::Mirrored(_) | Form::Unturned(_) => {
                unreachable!("a piece is given its side before it is compiled")
            }
            Form::Toward(direction, inner) => {
                self.depart(inner, from.inside(Task::Toward(*direction)))
            }
            Form::From(condition, inner) => {
                from.conditions.push(condition);
                self.depart(inner, from)
            }
            Form::To(condition, inner) => self.depart(inner, from.inside(Task::To(condition))),
        }
    }

    fn repeat(
        &mut self,
        junction: Junction,
        body: &'r Routes,
        limit: Option<u32>,
        mut from: Departure<'r>,
    ) -> Built {
        if body.only_vector().is_some_and(|vector| !from.admits_ride(vector)) {
            return Ok(());
        }
        let is_measured = from.frames.iter().any(|frame| frame.travelled.is_some());
        if is_measured && self.board.wraps_files() && self.world == World::Board {
            from = from.inside(Task::Lap);
        }
        let more = limit.filter(|&limit| self.counts_rounds(body, limit)).map(|limit| limit - 1);
        self.depart(body, from.inside(Task::Repeat(junction, Subexpression(body), more)))
    }

    /// Whether a repeat must keep to its range. On a board, the edge may always stop it first.
    fn counts_rounds(&self, body: &Routes, limit: u32) -> bool {
        let longest = match self.board.topology() {
            Topology::Flat => self.board.longest_side() as usize,
            topology if topology.is_twisted() => 2 * self.board.area(),
            _ => self.board.area(),
        };
        match self.world {
            World::Board => body.only_vector().is_none() || limit as usize <= longest,
            World::Endless => true,
            World::Forgetful => i64::from(limit) <= self.room.length(),
        }
    }

    fn anywhere(&mut self, shortest: bool, from: &Departure<'r>) -> Built {
        let room = Vector::from(self.board.far_corner());
        let is_square = self.board.lattice() == Lattice::Square;
        // Most fixed angles leave a line or two, which saves a pass over the whole board.
        let lines = from.bends.iter().find_map(|bend| match (bend, from.heading?) {
            (Bend::Angle(0), heading) => Some(vec![heading]),
            (Bend::Angle(4), heading) => Some(vec![-heading]),
            (&Bend::Angle(turn), heading) if is_square => {
                Some(vec![heading.turned(turn), heading.turned(8 - turn)])
            }
            _ => None,
        });
        let mut vectors: Box<dyn Iterator<Item = Vector>> = match lines {
            Some(lines) => Box::new(lines.into_iter().flat_map(move |line| {
                let multiples =
                    (1..).map(move |k| line * k).take(if shortest { 1 } else { usize::MAX });
                multiples.take_while(move |vector| vector.is_within(room))
            })),
            None => Box::new(
                Vector::spanning(self.board)
                    .filter(|&v| v != Vector::ZERO && (!shortest || v.common_factor() == 1)),
            ),
        };
        vectors.try_for_each(|vector| self.leg(vector, from, false))
    }

    fn leg(&mut self, vector: Vector, from: &Departure<'r>, is_return: bool) -> Built {
        let is_rejected = from.frames.last().is_some_and(|last| last.advanced(vector).rejects());
        if is_rejected || !from.allows(vector) {
            return self.spend(1);
        }
        self.spend(1 + from.frames.len())?;
        let advanced = |frame: &Frame<'r>| match frame.advanced(vector) {
            frame if self.world == World::Forgetful && !frame.fits(self.room) => frame.forgotten(),
            frame => frame,
        };
        let frames: Vec<Frame> = from.frames.iter().map(advanced).collect();
        let needs_heading = vector != Vector::ZERO && frames.iter().any(Frame::needs_heading);
        let heading = needs_heading.then(|| vector.reduced());
        let state = Rc::new(State { frames, heading, is_return });
        let to = *self.ids.entry(state.clone()).or_insert_with(|| {
            self.shared.bytes += BYTES_OF_A_NODE + size_of_val(&state.frames[..]);
            self.states.push(state);
            self.shared.nodes += 1;
            self.states.len() as u32
        });
        let test = self.test(&from.conditions);
        self.shared.bytes += 2 * size_of::<Leg>();
        self.node.legs.push(Leg { test, junction: from.junction, vector, to });
        Ok(())
    }

    fn test(&mut self, conditions: &[&'r Condition]) -> Test {
        let next = self.tests.len() as u32;
        (!conditions.is_empty()).then(|| *self.tests.entry(conditions.to_vec()).or_insert(next))
    }

    /// Whether a route goes on through a junction, having come with these frames and modes.
    fn goes_on(&mut self, junction: Junction, frames: &[Frame], modes: Modes) -> bool {
        let is_open = match junction {
            Junction::Then => modes.land,
            Junction::Take => modes.seize,
            Junction::Over | Junction::Via => true,
        };
        let fits = frames.iter().all(|frame| frame.fits(self.room));
        self.is_cut |= is_open && !fits;
        is_open && fits
    }

    /// Fills the node with all that may follow a leg, by closing its operators from the inside out.
    fn arrive(&mut self, state: &State<'r>) -> Built {
        self.node.is_return = state.is_return;
        let mut modes = Modes { land: true, seize: !state.is_return };
        let mut conditions = Vec::new();
        for (depth, frame) in state.frames.iter().enumerate().rev() {
            let (outer, open) = (&state.frames[..depth], &state.frames[..=depth]);
            let departure = |junction| Departure {
                conditions: conditions.clone(),
                heading: state.heading,
                span: frame.travelled,
                ..Departure::new(
                    outer.iter().map(|frame| frame.after(junction)).collect(),
                    junction,
                )
            };
            match frame.task {
                Task::Join(junction, next) => {
                    let goes_on = junction == Junction::Via || self.goes_on(junction, open, modes);
                    return if goes_on { self.depart(next.0, departure(junction)) } else { Ok(()) };
                }
                Task::Repeat(junction, body, more) => {
                    let has_rounds = more != Some(0) && !self.has_lapped(outer);
                    if has_rounds && self.goes_on(junction, open, modes) {
                        let task = Task::Repeat(junction, body, more.map(|more| more - 1));
                        let mut next = departure(junction).inside(task);
                        if junction == Junction::Via {
                            next.conditions.push(&ON_THE_BOARD);
                        }
                        self.depart(body.0, next)?;
                    }
                }
                Task::Only(Mode::Move) => {
                    modes = Modes { land: modes.land && !frame.took, seize: false }
                }
                Task::Only(Mode::Capture) => modes.land &= frame.took,
                Task::Minus(dropped) => {
                    if let Some(travelled) = frame.travelled {
                        let landing = if frame.took { Mode::Capture } else { Mode::Move };
                        modes.land = modes.land && !self.has(dropped.0, travelled, landing)?;
                        modes.seize =
                            modes.seize && !self.has(dropped.0, travelled, Mode::Capture)?;
                    }
                }
                Task::To(condition) => conditions.push(condition),
                Task::Record => {
                    let (land, seize) = (modes.land && !frame.took, modes.seize || frame.took);
                    modes = Modes { land, seize };
                    if let Some(travelled) = frame.travelled {
                        self.recorded.entry(travelled).or_default().add(modes);
                    }
                }
                Task::Lap | Task::Whole | Task::Toward(_) | Task::Again(_) | Task::Same(..) => {}
            }
            if frame.rejects() || modes == Modes::default() {
                return Ok(());
            }
        }
        let test = self.test(&conditions);
        self.node.ends.push(End { test, modes });
        Ok(())
    }

    /// Whether the repeat directly inside these frames has gone round the board to where it began.
    fn has_lapped(&self, outer: &[Frame]) -> bool {
        matches!(outer.last(), Some(&Frame { task: Task::Lap, travelled: Some(v), .. })
            if v != Vector::ZERO && self.board.wrapped(v.into()) == [0; 3])
    }
}
