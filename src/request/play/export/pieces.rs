//! Finds the engine's piece for each of a game's, by what it does on the game's board.

use super::{SIDES, bitboard, refusal};
use crate::board::{Board, Side};
use crate::error::{Error, Result};
use crate::eval::{Content, Mover, betza_of};
use crate::lang::{Library, Piece};
use crate::limits::Limits;
use crate::play::Owner;
use crate::request::play::Setting;
use crate::text::listed;

/// The engine's own pieces, whose values it knows, with their Betza strings.
const BUILT_IN: [(&str, &str); 28] = [
    ("knight", "N"),
    ("bishop", "B"),
    ("rook", "R"),
    ("queen", "Q"),
    ("fers", "F"),
    ("alfil", "A"),
    ("fersAlfil", "FA"),
    ("silver", "FfW"),
    ("aiwok", "RNF"),
    ("bers", "RF"),
    ("archbishop", "BN"),
    ("chancellor", "RN"),
    ("amazon", "QN"),
    ("knibis", "mNcB"),
    ("biskni", "mBcN"),
    ("kniroo", "mNcR"),
    ("rookni", "mRcN"),
    (SHOGI_PAWN, "fW"),
    ("lance", "fR"),
    ("shogiKnight", "fN"),
    ("gold", "WfF"),
    ("dragonHorse", "BW"),
    ("breakthrough", "fmWfF"),
    ("cannon", "mRcpR"),
    ("horse", "nN"),
    ("elephant", "nA"),
    ("wazir", "W"),
    (COMMONER, "K"),
];
pub(super) const PAWN: &str = "pawn";
pub(super) const SHOGI_PAWN: &str = "shogiPawn";
pub(super) const KING: &str = "king";
pub(super) const COMMONER: &str = "commoner";
const SOLDIER: &str = "soldier";
const CUSTOM: &str = "customPiece";
const MAX_CUSTOM: usize = 25;

/// The cells of something for White and for Black.
type BySide = [Vec<usize>; 2];

/// One of the engine's pieces.
struct Slot {
    name: String,
    letter: char,
    betza: Option<String>,
    /// The cells that it is kept to, if not all.
    region: Option<BySide>,
}

/// The engine's pieces for a game.
pub(super) struct Roster {
    slots: Vec<Slot>,
    /// The slot of each kind that can arise and has a letter.
    slot_of: Vec<Option<usize>>,
    /// The cells from which the engine's pawn has a double step.
    pub double_steps: BySide,
    /// The options that belong to single pieces.
    options: Vec<(String, String)>,
}

/// One of the game's pieces, to be compared with others.
struct Sample<'s> {
    library: &'s Library,
    piece: &'s Piece,
    board: &'s Board,
    limits: &'s Limits,
    movers: [Mover; 2],
}

impl Sample<'_> {
    /// Whether it plays, for each side, as an expression does.
    fn plays_as(&self, expression: impl Fn(Side) -> String, library: &Library) -> Result<bool> {
        for own in &self.movers {
            let other = library.piece(&expression(own.side))?;
            let other = Mover::within(&other, own.side, self.board, self.limits)?;
            if own.difference_within(&other, self.board.indices(), self.limits)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is(&self, expression: impl Fn(Side) -> String) -> Result<bool> {
        self.plays_as(expression, &Library::standard())
    }

    /// Every move on the empty board, as the cells left and reached.
    fn moves(&self, side: Side) -> Result<Vec<(usize, usize)>> {
        let (mover, mut moves) = (&self.movers[side as usize], Vec::new());
        for from in self.board.indices() {
            let reached = mover.moves_within(from, &|_| Content::Vacant, self.limits);
            moves.extend(reached.map_err(Error::from)?.into_iter().map(|to| (from, to)));
        }
        Ok(moves)
    }

    /// For each side, the cells that some of those moves give.
    fn cells(&self, pick: impl Fn(usize, usize) -> Option<usize>) -> Result<BySide> {
        let cells = |side| -> Result<Vec<usize>> {
            let mut cells =
                Vec::from_iter(self.moves(side)?.into_iter().filter_map(|(a, b)| pick(a, b)));
            cells.sort_unstable();
            cells.dedup();
            Ok(cells)
        };
        Ok([cells(Side::White)?, cells(Side::Black)?])
    }

    fn condition(&self, cells: &BySide, side: Side) -> String {
        match &cells[side as usize][..] {
            [] => "outside".to_owned(),
            cells => format!("cells(\"{}\")", listed(cells.iter().map(|&at| self.board.cell(at)))),
        }
    }

    /// The cells from which it has a double step, if it is a pawn.
    fn as_pawn(&self) -> Result<Option<BySide>> {
        let two_ranks = 2 * self.board.width() as usize;
        let cells = self.cells(|from, to| (from.abs_diff(to) == two_ranks).then_some(from))?;
        let pawn = |side| {
            let cells = self.condition(&cells, side);
            format!(
                "move(step(0,1) + from({cells}, step(0,1) then step(0,1))) + capture(forward(fers))"
            )
        };
        Ok(self.is(pawn)?.then_some(cells))
    }

    /// The rank from which it also steps sideways, if it is a xiangqi soldier.
    fn as_soldier(&self) -> Result<Option<u32>> {
        let [sideways, _] = self.cells(|from, to| (from.abs_diff(to) == 1).then_some(from))?;
        let Some(rank) = sideways.first().map(|&cell| self.board.cell(cell).rank() + 1) else {
            return Ok(None);
        };
        let soldier = |_| format!("step(0,1) + from(ranks({rank},-1), sideways(wazir))");
        Ok(self.is(soldier)?.then_some(rank))
    }

    /// The built-in piece that it plays as within a region. A flying one also captures its like
    /// along an open file, which can be said only in the library that has its name.
    fn as_built_in(
        &self,
        region: &BySide,
        flies: bool,
    ) -> Result<Option<(&'static str, &'static str)>> {
        for (name, betza) in BUILT_IN {
            let own = |side| format!("to({}, betza(\"{betza}\"))", self.condition(region, side));
            let flight = format!("capture(to(kind({}), forward(ride(0,1))))", self.piece.name());
            let is_alike = match flies {
                true => self.plays_as(|side| format!("{} + {flight}", own(side)), self.library)?,
                false => self.is(own)?,
            };
            if is_alike {
                return Ok(Some((name, betza)));
            }
        }
        Ok(None)
    }

    fn betza(&self) -> Result<String> {
        let piece = self.piece;
        match betza_of(piece).map(|betza| (betza.text, betza.caveat)) {
            Some((text, Some(caveat))) => Err(refusal(format_args!(
                "the {piece}, which is {text} in Betza notation. {caveat}"
            ))),
            Some((text, None)) if mixes_manners(&text) => Err(refusal(format_args!(
                "the {piece}, which is {text} in Betza notation. Fairy-Stockfish plays this \
                 differently: it gives two ways of going along one line the same directions and range"
            ))),
            Some((text, None)) if self.is(|_| format!("betza(\"{text}\")"))? => Ok(text),
            _ => Err(refusal(format_args!(
                "the {piece}: it is none of Fairy-Stockfish's pieces, and no Betza string says it"
            ))),
        }
    }
}

/// Whether a Betza string rides, hops or leaps lamely in two ways along lines of one sort, in one
/// mode, and narrows one of them. The engine takes every way as far as any of them goes.
fn mixes_manners(betza: &str) -> bool {
    let is_start = |&at: &usize| {
        let (before, here) = (betza.as_bytes()[at - 1], betza.as_bytes()[at]);
        !before.is_ascii_lowercase() && !here.is_ascii_digit()
    };
    let bounds = [0].into_iter().chain((1..betza.len()).filter(is_start)).chain([betza.len()]);
    let bounds = Vec::from_iter(bounds);
    let terms = bounds.windows(2).map(|ends| &betza[ends[0]..ends[1]]);
    let is_leap = |term: &&str| !term.contains(|c: char| "RBQn".contains(c) || c.is_ascii_digit());
    let terms = Vec::from_iter(terms.filter(|term| !is_leap(term)));
    let manner = |term: &str| term.chars().find(|&c| "pgn".contains(c));
    let is_narrowed = |term: &str| term.contains(|c| "fblrvshn123456789".contains(c));
    let clash = |a: &str, b: &str| {
        let share = |marks: [char; 3]| a.contains(marks) && b.contains(marks);
        let are_apart = a.contains('m') && b.contains('c') || a.contains('c') && b.contains('m');
        (share(['R', 'Q', 'D']) || share(['B', 'Q', 'A']) || share(['N'; 3]))
            && !are_apart
            && manner(a) != manner(b)
            && (is_narrowed(a) || is_narrowed(b))
    };
    terms.iter().any(|a| terms.iter().any(|b| clash(a, b)))
}

/// The kinds that a game starts with, on the board or in hand, and those that they are promoted to.
fn arising_kinds(start: &Setting, limits: &Limits) -> Vec<usize> {
    let (laws, state, referee) = (&start.laws, &start.state, start.referee(limits));
    let is_there = |&kind: &usize| {
        state.occupants().any(|(_, unit)| unit.kind == kind)
            || state.hands.iter().any(|hand| hand[kind] > 0)
    };
    let mut kinds = Vec::from_iter((0..laws.kinds.len()).filter(is_there));
    let mut next = 0;
    while let Some(&kind) = kinds.get(next) {
        for ((side, _), cell) in
            SIDES.into_iter().flat_map(|side| laws.board.indices().map(move |at| (side, at)))
        {
            let mut choices = referee.promotions(kind, side, cell);
            choices.retain(|choice| !kinds.contains(choice));
            kinds.extend(choices);
        }
        next += 1;
    }
    kinds
}

impl Roster {
    pub(super) fn new(library: &Library, start: &Setting, limits: &Limits) -> Result<Roster> {
        let (laws, board) = (&*start.laws, &start.laws.board);
        let (slots, double_steps, options) = Default::default();
        let mut roster =
            Roster { slots, slot_of: vec![None; laws.kinds.len()], double_steps, options };
        let mut lettered = Vec::from_iter(
            (0..laws.kinds.len()).filter_map(|kind| Some((laws.letter(kind)?, kind))),
        );
        let arising = arising_kinds(start, limits);
        let is_start_of =
            |letter: &str, kind: &usize| laws.letter(*kind) == letter.strip_prefix('+');
        lettered.retain(|(letter, kind)| {
            arising.contains(kind) || arising.iter().any(|other| is_start_of(letter, other))
        });
        lettered.sort_by_cached_key(|(letter, _)| letter.starts_with('+'));
        if let Some((_, unit)) =
            start.state.occupants().find(|(_, unit)| laws.letter(unit.kind).is_none())
        {
            return Err(refusal(format_args!("the {}: it has no letter", laws.kinds[unit.kind])));
        }
        let mut samples: Vec<Sample> = Vec::new();
        for (letter, kind) in lettered {
            let piece = &laws.kinds[kind];
            let mover = |side| Mover::within(piece, side, board, limits);
            let movers = [mover(Side::White)?, mover(Side::Black)?];
            let sample = Sample { library, piece, board, limits, movers };
            let is_royal = |side| laws.unit(piece, Owner::Side(side), 0).is_royal;
            let is_alike = |other: &Sample| {
                let same =
                    |(a, b): (&Mover, _)| matches!(a.difference(b, board.indices()), Ok(None));
                other.movers.iter().zip(&sample.movers).all(same)
            };
            // The engine remembers what a piece was promoted from, so all the golds can be one.
            let like = letter.starts_with('+').then(|| samples.iter().position(is_alike)).flatten();
            let like = like.filter(|&slot| roster.slots[slot].name != KING);
            roster.slot_of[kind] = Some(like.unwrap_or(roster.slots.len()));
            if like.is_none() {
                let letter = roster.free_letter(letter).ok_or_else(|| {
                    refusal(format_args!(
                        "the {piece}: Fairy-Stockfish has only the letters A to Z"
                    ))
                })?;
                let slot = roster.slot_for(&sample, letter, is_royal(Side::White))?;
                roster.slots.push(slot);
                samples.push(sample);
            }
        }
        Ok(roster)
    }

    /// A promoted piece, written as `+R`, needs a letter of its own there, though no FEN shows it.
    fn free_letter(&self, written: &str) -> Option<char> {
        match written.parse::<char>() {
            Ok(letter) => letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase()),
            Err(_) => ('a'..='z').find(|&free| self.slots.iter().all(|slot| slot.letter != free)),
        }
    }

    fn slot_for(&mut self, sample: &Sample, letter: char, is_royal: bool) -> Result<Slot> {
        let slot =
            |name: &str, betza, region| Slot { name: name.to_owned(), letter, betza, region };
        let everywhere = [(); 2].map(|()| Vec::from_iter(sample.board.indices()));
        let landings = sample.cells(|_, to| Some(to))?;
        // The engine takes an empty region for the whole board.
        let landings =
            if landings.iter().any(Vec::is_empty) { everywhere.clone() } else { landings };
        let (found, region) = match sample.as_built_in(&everywhere, false)? {
            Some(found) => (Some(found), None),
            None => (sample.as_built_in(&landings, false)?, Some(landings.clone())),
        };
        if is_royal {
            let flying = if found.is_none() { sample.as_built_in(&landings, true)? } else { None };
            self.options.extend(flying.map(|_| ("flyingGeneral".to_owned(), "true".to_owned())));
            return Ok(match found.or(flying) {
                Some((COMMONER, _)) => slot(KING, None, region),
                Some((_, betza)) => slot(KING, Some(betza.to_owned()), region),
                None => slot(KING, Some(sample.betza()?), None),
            });
        }
        if let Some(cells) = sample.as_pawn()?.filter(|_| !self.has(PAWN)) {
            self.double_steps = cells;
            return Ok(slot(PAWN, None, None));
        }
        if let Some((name, _)) = found.filter(|(name, _)| !self.has(name)) {
            return Ok(slot(name, None, region));
        }
        if let Some(rank) = sample.as_soldier()?.filter(|_| !self.has(SOLDIER)) {
            self.options.push(("soldierPromotionRank".to_owned(), rank.to_string()));
            return Ok(slot(SOLDIER, None, None));
        }
        let number = 1 + self.slots.iter().filter(|slot| slot.name.starts_with(CUSTOM)).count();
        if number > MAX_CUSTOM {
            return Err(refusal(format_args!(
                "over {MAX_CUSTOM} pieces that Fairy-Stockfish lacks"
            )));
        }
        let is_idle = sample.is(|_| "nothing".to_owned())?;
        let betza = if is_idle { String::new() } else { sample.betza()? };
        Ok(slot(&format!("{CUSTOM}{number}"), Some(betza), None))
    }

    fn has(&self, name: &str) -> bool {
        self.slots.iter().any(|slot| slot.name == name)
    }

    /// The kinds that are in play.
    pub(super) fn kinds(&self) -> Vec<usize> {
        (0..self.slot_of.len()).filter(|&kind| self.slot_of[kind].is_some()).collect()
    }

    /// The kinds that are this piece of the engine's.
    pub(super) fn kinds_as(&self, name: &str) -> Vec<usize> {
        let is_it =
            |&kind: &usize| self.slot_of[kind].is_some_and(|slot| self.slots[slot].name == name);
        (0..self.slot_of.len()).filter(is_it).collect()
    }

    /// The engine's letters for some kinds. `None` if one of them is not in play.
    pub(super) fn letters(&self, kinds: &[usize]) -> Option<String> {
        kinds.iter().map(|&kind| Some(self.slots[self.slot_of[kind]?].letter)).collect()
    }

    /// Makes the king a commoner, if it moves as one and there is no other.
    pub(super) fn depose_king(&mut self) -> Option<()> {
        let is_free = !self.has(COMMONER);
        let king = self.slots.iter_mut().find(|slot| slot.name == KING && slot.betza.is_none())?;
        is_free.then(|| king.name = COMMONER.to_owned())
    }

    pub(super) fn options(&self, board: &Board) -> Vec<(String, String)> {
        let mut options = Vec::new();
        for Slot { name, letter, betza, region } in &self.slots {
            let betza = betza.as_ref().map(|betza| format!(":{betza}")).unwrap_or_default();
            options.push((name.clone(), format!("{letter}{betza}")));
            for (cells, (_, side)) in region.iter().flatten().zip(SIDES) {
                let key = format!("mobilityRegion{side}{}{}", name[..1].to_uppercase(), &name[1..]);
                options.push((key, bitboard(board, cells)));
            }
        }
        for (cells, (_, side)) in self.double_steps.iter().zip(SIDES).filter(|_| self.has(PAWN)) {
            options.push((format!("doubleStepRegion{side}"), bitboard(board, cells)));
        }
        [options, self.options.clone()].concat()
    }
}
