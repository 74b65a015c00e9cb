//! Rules out positions in which the pieces are too far from any mate or stalemate.
//!
//! The royal piece must end on some cell. There each of its flights must be within range of an
//! enemy or hold a friend, and every piece needs at least as many moves to get into place as it
//! would on an empty board. If no cell can be closed in so within the moves that are left, the
//! position is hopeless. This holds while rules only forbid moves or promote, so a piece that could
//! come to make any other kind of move leaves the question open.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Runner;
use super::packed::{GROUND, Packed, ROYAL, UNMOVED};
use super::plan::HAND;
use super::table::CAPTURE;
use crate::board::Bits;
use crate::play::generator::Allowance;

/// A set of the cells of a `Field`, by their places in it.
type FieldPart = u16;

/// The most cells in a field. To leave flights out only weakens the test.
const FIELD_CELLS: usize = FieldPart::BITS as usize;
/// A block that takes more moves than this is counted as taking so many.
const FARTHEST_BLOCK: usize = 7;
/// The most partial mates that are tried for one cell, before it is taken to be possible.
const MOST_TRIES: u32 = 300;
const NEVER: u32 = u32::MAX;

/// By kind, side and cell, each worked out when it is first needed.
pub(super) struct Distances<const W: usize> {
    journeys: Vec<OnceLock<Option<Box<Journey<W>>>>>,
    fields: Vec<OnceLock<Box<Field<W>>>>,
}

impl<const W: usize> Distances<W> {
    pub(super) fn new(kinds: usize, area: usize) -> Distances<W> {
        let slots = 0..2 * kinds * area;
        Distances {
            journeys: slots.clone().map(|_| OnceLock::new()).collect(),
            fields: slots.map(|_| OnceLock::new()).collect(),
        }
    }
}

/// Where a piece could go from one cell.
struct Journey<const W: usize> {
    /// By rising moves, itself first.
    stops: Vec<JourneyStop>,
    /// The cells that it reaches within no moves, one move and so on; and last, in any number.
    within: [Bits<W>; FARTHEST_BLOCK + 1],
    promotes: bool,
    /// Whether it might castle or the like, so long as it is unmoved.
    may_have_partner: bool,
    /// By the cell of the enemy's royal piece, with the kind that it was worked out for.
    posts: Vec<OnceLock<(usize, Vec<Post>)>>,
}

#[derive(Clone, Copy)]
struct JourneyStop {
    moves: u32,
    kind: usize,
    cell: usize,
}

/// A royal piece's cell, and then its flights.
struct Field<const W: usize> {
    cells: Vec<usize>,
    /// The cells on which no royal enemy can stand.
    barred: Bits<W>,
}

/// Where a piece could guard part of a field from.
#[derive(Clone, Copy)]
struct Post {
    moves: u32,
    guards: FieldPart,
    suits_royal: bool,
}

impl Post {
    fn is_no_worse_than(&self, other: &Post) -> bool {
        self.moves <= other.moves
            && other.guards & !self.guards == 0
            && self.suits_royal >= other.suits_royal
    }
}

/// A search for a way to close in one field.
struct Siege<'a> {
    /// The posts of each attacker, with whether it is royal.
    posts: SmallVec<[(&'a [Post], bool); 16]>,
    /// The moves that it takes to block each cell.
    blocks: [u32; FIELD_CELLS],
    tries: u32,
}

impl Siege<'_> {
    /// Whether the `open` cells can be guarded by the first `attackers`, or blocked by so many
    /// `blockers`, with the moves left to each side.
    fn closes(
        &mut self,
        open: FieldPart,
        [attackers, blockers]: [usize; 2],
        moves: [u32; 2],
    ) -> bool {
        self.tries += 1;
        if open == 0 || self.tries > MOST_TRIES {
            return true;
        }
        let (mut guardable, cell) = (0, open & open.wrapping_neg());
        for (posts, is_royal) in &self.posts[..attackers] {
            let near = posts.iter().take_while(|post| post.moves <= moves[0]);
            guardable |= near
                .filter(|post| post.suits_royal >= *is_royal)
                .fold(0, |all, post| all | post.guards);
        }
        let blocked = open & !guardable;
        if blocked != 0 {
            return self.closes_by_blocks(open, blocked, [attackers, blockers], moves);
        }
        for attacker in 0..attackers {
            self.posts.swap(attacker, attackers - 1);
            let (posts, is_royal) = self.posts[attackers - 1];
            let closes = posts.iter().take_while(|post| post.moves <= moves[0]).any(|post| {
                let left = [moves[0] - post.moves, moves[1]];
                post.guards & cell != 0
                    && post.suits_royal >= is_royal
                    && self.closes(open & !post.guards, [attackers - 1, blockers], left)
            });
            self.posts.swap(attacker, attackers - 1);
            if closes {
                return true;
            }
        }
        self.closes_by_blocks(open, cell, [attackers, blockers], moves)
    }

    fn closes_by_blocks(
        &mut self,
        open: FieldPart,
        blocked: FieldPart,
        [attackers, blockers]: [usize; 2],
        moves: [u32; 2],
    ) -> bool {
        let mut cells = Bits([blocked.into()]).iter();
        let left = cells.try_fold(moves[1], |left, cell| left.checked_sub(self.blocks[cell]));
        let blockers = blockers.checked_sub(blocked.count_ones() as usize);
        left.zip(blockers).is_some_and(|(left, blockers)| {
            self.closes(open & !blocked, [attackers, blockers], [moves[0], left])
        })
    }
}

impl<'g, const W: usize> Runner<'g, W> {
    /// Whether the goal is proved to be out of reach. `None` if that is left open.
    pub(super) fn is_too_far(&self, position: &Packed<W>, allowance: Allowance) -> Option<bool> {
        let (game, side) = (self.game, position.turn() ^ usize::from(!allowance.attacker_moves));
        let (attackers, defenders) = (position.army(side), position.army(side ^ 1));
        let royal = position.planes[ROYAL] & defenders;
        // Where a side must choose among its moves, there is too little play to repay the test.
        if game.sides.iter().any(|rules| !rules.preferences.is_empty())
            || game.has_borrowers
            || game.has_hands
            || royal.len() != 1
            || attackers.intersects(&defenders)
            || position.planes[GROUND] != game.all
        {
            return None;
        }
        let journey = |side, cell| {
            let journey = self.journey(side, position.kind_on(cell), cell)?;
            (!journey.may_have_partner || !position.planes[UNMOVED].contains(cell))
                .then_some(journey)
        };
        let flight = journey(side ^ 1, royal.first()?).filter(|journey| !journey.promotes)?;
        let mut journeys = SmallVec::<[_; 16]>::new();
        for cell in attackers.iter() {
            journeys.push((journey(side, cell)?, position.planes[ROYAL].contains(cell)));
        }
        let mut blockable = [Bits::<W>::EMPTY; FARTHEST_BLOCK + 1];
        for cell in (defenders - royal).iter() {
            let within = &journey(side ^ 1, cell)?.within;
            blockable.iter_mut().zip(within).for_each(|(all, own)| *all |= *own);
        }
        let [attacks, defences] = allowance.moves;
        for end in flight.stops.iter().take_while(|stop| stop.moves <= defences) {
            let field = self.field(side ^ 1, end);
            let mut siege =
                Siege { posts: SmallVec::new(), blocks: [NEVER; FIELD_CELLS], tries: 0 };
            for (moves, &cell) in siege.blocks.iter_mut().zip(&field.cells).skip(1) {
                *moves = blockable
                    .iter()
                    .position(|cells| cells.contains(cell))
                    .map_or(NEVER, |n| n as u32);
            }
            for &(journey, is_royal) in &journeys {
                let posts = || (end.kind, self.posts(side, journey, field));
                let (kind, posts) = journey.posts[end.cell].get_or_init(posts);
                siege.posts.push(((*kind == end.kind).then_some(posts)?, is_royal));
            }
            let open = FieldPart::MAX >> (FIELD_CELLS - field.cells.len())
                & !FieldPart::from(!allowance.is_check);
            if siege.closes(
                open,
                [journeys.len(), defenders.len() - 1],
                [attacks, defences - end.moves],
            ) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn field(&self, side: usize, &JourneyStop { kind, cell, .. }: &JourneyStop) -> &'g Field<W> {
        let game = self.game;
        game.distances.fields[(kind * 2 + side) * game.area + cell].get_or_init(|| {
            let plan = self.plan(side, kind, cell);
            let [quiet, captures] = plan.sure_leaps();
            let cells = [cell].into_iter().chain((quiet & captures).iter()).take(FIELD_CELLS);
            let barred = plan.spot.leaps[CAPTURE].only_if(game.is_direct);
            Box::new(Field { cells: cells.collect(), barred })
        })
    }

    /// By rising moves, and none that another is as good as.
    fn posts(&self, side: usize, journey: &Journey<W>, field: &Field<W>) -> Vec<Post> {
        let mut posts: Vec<Post> = Vec::new();
        for &JourneyStop { moves, kind, cell } in
            journey.stops.iter().filter(|s| s.cell != field.cells[0])
        {
            let targets = self.game.targets(side, kind, cell);
            let guards = field
                .cells
                .iter()
                .rfold(0, |part, &at| part << 1 | FieldPart::from(targets.contains(at)));
            let post = Post { moves, guards, suits_royal: !field.barred.contains(cell) };
            if guards != 0 && !posts.iter().any(|known| known.is_no_worse_than(&post)) {
                posts.retain(|known| !post.is_no_worse_than(known));
                posts.push(post);
            }
        }
        posts
    }

    /// Where a piece can get to from a cell. `None` if it could come to make a move that does more
    /// than move, capture and promote.
    fn journey(&self, side: usize, kind: usize, cell: usize) -> Option<&'g Journey<W>> {
        let slot = &self.game.distances.journeys[(kind * 2 + side) * self.game.area + cell];
        slot.get_or_init(|| {
            self.new_journey(side, JourneyStop { moves: 0, kind, cell }).map(Box::new)
        })
        .as_deref()
    }

    #[cold]
    fn new_journey(&self, side: usize, start: JourneyStop) -> Option<Journey<W>> {
        let (game, rules) = (self.game, &self.game.sides[side]);
        let (mut stops, mut reached) = (vec![start], vec![Bits::<W>::EMPTY; game.kinds]);
        let (mut within, mut may_have_partner) = ([Bits::EMPTY; FARTHEST_BLOCK + 1], false);
        reached[start.kind].insert(start.cell);
        let mut done = 0;
        while let Some(&JourneyStop { moves, kind, cell }) = stops.get(done) {
            done += 1;
            within[FARTHEST_BLOCK.min(moves as usize)..]
                .iter_mut()
                .for_each(|all| all.insert(cell));
            let plan = Some(self.plan(side, kind, cell)).filter(|plan| plan.is_ordinary)?;
            let mut landings = plan.possible;
            for (index, offer) in &plan.offers {
                if offer.partner.is_some() {
                    // No ordinary move makes a piece unmoved, so only its first cell can matter.
                    rules.offers[*index].1.lies_in(UNMOVED).then_some(())?;
                    may_have_partner |= moves == 0;
                } else {
                    self.plan(side, kind, HAND).is_ordinary.then_some(())?;
                    landings |= offer
                        .to
                        .at_most(game.all)
                        .only_if(!offer.when.needs_guard_from(side, cell));
                }
            }
            let mut arrive = |kind: usize, cells: Bits<W>| {
                let fresh = (cells - reached[kind]).iter();
                stops.extend(fresh.map(|cell| JourneyStop { moves: moves + 1, kind, cell }));
                reached[kind] |= cells;
            };
            arrive(kind, landings);
            for landing in (landings & rules.zones[kind]).iter() {
                for promoted in Bits([rules.promotions[kind * game.area + landing].into()]).iter() {
                    (!rules.homes[promoted].contains(landing))
                        .then(|| arrive(promoted, Bits::one(landing)))?;
                }
            }
        }
        let promotes = stops.iter().any(|stop| stop.kind != start.kind);
        let posts = (0..game.area).map(|_| OnceLock::new()).collect();
        Some(Journey { stops, within, promotes, may_have_partner, posts })
    }
}
