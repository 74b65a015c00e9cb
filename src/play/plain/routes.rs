//! The routes that a piece has under the rules, and who guards whom by them.

use super::{Attempted, Referee};
use crate::board::Side;
use crate::eval::{Content, Ground};
use crate::lang::{Clause, Kind, Lender, Loan, Mode, Reads};
use crate::play::laws::{IN_PLAY, Level};
use crate::play::state::State;

/// The routes of one walk, as a piece may use them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Routing {
    pub walk: usize,
    pub start: usize,
    pub moves: bool,
    pub captures: bool,
}

impl<'g> Referee<'g> {
    pub(super) fn routes(
        &self,
        state: &State,
        side: Side,
        cell: usize,
        level: Level,
    ) -> Vec<Routing> {
        let Some(unit) = state.units[cell] else { return Vec::new() };
        let mut routes =
            vec![Routing { walk: unit.kind, start: cell, moves: true, captures: true }];
        for (index, clause) in self.laws.clauses() {
            let Clause::Loan(loan) = clause else { continue };
            let scene = self.scene(state, side).at_level(index).about(cell, Some(unit));
            if !self.laws.obeys(level, index) || !self.contains(&loan.who, scene, cell) {
                continue;
            }
            let (moves, captures) =
                (loan.mode != Some(Mode::Capture), loan.mode != Some(Mode::Move));
            let whole = |walk| Routing { walk, start: cell, moves, captures };
            let mut borrowed: Vec<Routing> = match &loan.lender {
                Lender::Itself => routes
                    .iter()
                    .map(|own| Routing {
                        moves: own.moves && moves,
                        captures: own.captures && captures,
                        ..*own
                    })
                    .collect(),
                Lender::Piece(piece) => vec![whole(self.laws.walk_of(piece))],
                Lender::LastMover => state.last_mover.map(whole).into_iter().collect(),
                Lender::ThoseOn(cells) => {
                    let lenders = self.cells(cells, scene, &self.laws.cells);
                    lenders.ones().filter_map(|at| state.units[at]).map(|u| whole(u.kind)).collect()
                }
                Lender::Attackers(_) | Lender::Defenders(_) => (0..self.laws.movers.len())
                    .filter(|&walk| {
                        self.is_lent(state, (index, loan), walk, side, cell, &mut Vec::new())
                    })
                    .map(whole)
                    .collect(),
            };
            if borrowed.is_empty() {
                continue;
            }
            if let Some(from) = &loan.from {
                let starts = self.cells(from, scene, &self.laws.cells);
                let starts = starts.ones().filter(|&start| start == cell || state.is_vacant(start));
                borrowed = starts
                    .flat_map(|start| borrowed.iter().map(move |route| Routing { start, ..*route }))
                    .collect();
            }
            for own in routes.iter_mut().filter(|_| !loan.adds) {
                (own.moves, own.captures) = (own.moves && !moves, own.captures && !captures);
            }
            routes.retain(|route| route.moves || route.captures);
            for route in borrowed {
                if !routes.contains(&route) {
                    routes.push(route);
                }
            }
        }
        routes
    }

    /// Whether a lender guards the borrower by this walk: its own, or one that it has borrowed in
    /// the same way along a chain that begins with a real piece.
    fn is_lent(
        &self,
        state: &State,
        (index, loan): (usize, &Loan),
        walk: usize,
        side: Side,
        cell: usize,
        visited: &mut Vec<(usize, Side)>,
    ) -> bool {
        visited.push((cell, side));
        let (among, lending) = match &loan.lender {
            Lender::Attackers(among) => (among, side.opponent()),
            Lender::Defenders(among) => (among, side),
            _ => return false,
        };
        let scene = self.scene(state, side).at_level(index).about(cell, state.units[cell]);
        let lenders = self.cells(among, scene, &self.laws.cells);
        state.army(lending).filter(|&(at, _)| lenders[at] && at != cell).any(|(at, _)| {
            let guards = |route: &Routing| self.guards_by(state, lending, at, route, cell, index);
            self.routes(state, lending, at, index).iter().any(|own| own.walk == walk && guards(own))
                || !visited.contains(&(at, lending))
                    && loan.mode != Some(Mode::Move)
                    && self.contains(&loan.who, self.scene(state, lending).at_level(index), at)
                    && guards(&Routing { walk, start: at, moves: false, captures: true })
                    && self.is_lent(state, (index, loan), walk, lending, at, visited)
        })
    }

    /// Whether the piece on `origin`, playing for this side, guards the target.
    pub(super) fn guards_cell(
        &self,
        state: &State,
        side: Side,
        origin: usize,
        target: usize,
        level: Level,
    ) -> bool {
        let routes = self.routes(state, side, origin, level);
        routes.iter().any(|route| self.guards_by(state, side, origin, route, target, level))
    }

    pub(super) fn guards_by(
        &self,
        state: &State,
        side: Side,
        origin: usize,
        route: &Routing,
        target: usize,
        level: Level,
    ) -> bool {
        if !route.captures || origin == target || state.holes[target] {
            return false;
        }
        let ground = self.ground_without(state, side, origin);
        let imagined = |cell| match ground(cell) {
            Content::Piece(_, kind) if cell == target => Content::Piece(side.opponent(), kind),
            _ if cell == target => Content::Piece(side.opponent(), &Kind::Inert),
            content => content,
        };
        let attempts = self.attempts_by(state, side, origin, route, &imagined);
        attempts.iter().filter(|attempt| attempt.victims.contains(&target)).any(|attempt| {
            match level == IN_PLAY && self.laws.check_needs_effects() {
                true => self.possible(state, side, attempt).is_ok(),
                false => self.prohibition(state, side, attempt, level).is_none(),
            }
        })
    }

    /// The clause that forbids a route whatever its effects, if one does.
    pub(super) fn prohibition(
        &self,
        state: &State,
        side: Side,
        attempt: &Attempted,
        level: Level,
    ) -> Option<usize> {
        let forbids = |&(index, clause): &(usize, &Clause)| match clause {
            Clause::Forbid(when) if self.laws.obeys(level, index) => {
                self.holds(when, self.scene(state, side).at_level(index).making(attempt))
            }
            _ => false,
        };
        self.laws.clauses().find(forbids).map(|(index, _)| index)
    }

    pub(super) fn attempts_by<'s>(
        &self,
        state: &State,
        side: Side,
        origin: usize,
        route: &Routing,
        ground: &dyn Ground<'s>,
    ) -> Vec<Attempted> {
        let mut attempts = Vec::new();
        let Some(unit) = state.units[origin].filter(|_| !self.must_stop()) else { return attempts };
        let names_hurdles = self.laws.reads(Reads::HURDLE);
        let mover = self.laws.mover(route.walk, side);
        let walked = mover.for_each_play_within(
            route.start,
            ground,
            self.limits,
            &mut |landing, victims, hurdles| {
                if if victims.is_empty() { route.moves } else { route.captures } {
                    let (origin, mut victims) = (Some(origin), victims.to_vec());
                    victims.sort_unstable();
                    let hurdle = hurdles.last().copied().filter(|_| names_hurdles);
                    attempts.push(Attempted {
                        unit,
                        origin,
                        landing,
                        victims,
                        hurdle,
                        partner: None,
                        offer: None,
                    });
                }
            },
        );
        self.unless_stopped(walked);
        attempts
    }

    /// The position once a piece has been lifted, which matters if its routes start elsewhere.
    pub(super) fn ground_without<'s>(
        &self,
        state: &'s State,
        side: Side,
        lifted: usize,
    ) -> impl Ground<'s> + use<'s, 'g>
    where
        'g: 's,
    {
        let ground = self.laws.ground(state, side);
        move |cell| if cell == lifted { Content::Vacant } else { ground(cell) }
    }
}
