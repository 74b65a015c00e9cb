//! A rulebook fitted to one board and one set of pieces.

use rustc_hash::FxHashMap;

use super::plain::Referee;
use super::state::{Cells, Owner, State, Unit};
use crate::board::{Board, Side};
use crate::error::{Error, Result};
use crate::eval::{Content, Ground, Mover};
use crate::lang::{
    Clause, Criterion, Diagnostic, Duty, Formula, Kind, Legend, Lender, Loan, Operation, Piece,
    Reads, Rulebook, Stated,
};
use crate::limits::Limits;

/// The most kinds of piece in one game.
const MAX_KINDS: usize = 256;

/// The pieces of a game's starting position, by the indices of their cells.
pub(crate) type Array = Vec<(usize, Piece, Side)>;

/// The clause up to which the rules are known when it is asked who guards whom. An observation
/// obeys every clause that makes none, and of the others those before it, so none depends on itself.
pub(super) type Level = usize;

/// The level of real moves, which obey every clause.
pub(super) const IN_PLAY: Level = usize::MAX;

#[derive(Debug)]
pub(crate) struct Laws {
    pub board: Board,
    pub book: Rulebook,
    /// Every kind of piece that can stand on the board.
    pub kinds: Vec<Piece>,
    /// The movers of White and of Black for each walk: first the kinds, and then the pieces that
    /// clauses lend or measure with.
    pub(super) movers: Vec<[Mover; 2]>,
    /// The walks after the kinds, by the addresses of their routes.
    walks: FxHashMap<usize, usize>,
    /// The kind that a name in a clause means, after substitutions.
    meant: FxHashMap<Kind, usize>,
    pub(super) is_guest: Vec<bool>,
    /// The game's starting position, which is empty if that is for another board.
    pub(super) array: State,
    /// What each clause depends on.
    pub(super) reads: Vec<Reads>,
    pub(super) cells: Cells,
    /// Each kind's letter in a FEN, and its name in a move and in notation.
    names: Vec<(Option<String>, [String; 2])>,
}

impl Laws {
    /// `pieces` are those of the position to be played from, whose rules the rulebook must have.
    pub(crate) fn new(
        book: Rulebook,
        board: &Board,
        array: Option<&Array>,
        pieces: &[Piece],
        limits: &Limits,
    ) -> Result<Laws> {
        let own: Vec<&Piece> = book.legend.iter().flat_map(|legend| legend.pieces()).collect();
        let named = book.pieces.iter().map(|piece| match own.contains(&piece) {
            true => piece,
            false => book.substitute(piece.kind()).unwrap_or(piece),
        });
        let mut kinds: Vec<Piece> = Vec::new();
        let arrayed = array.into_iter().flatten().map(|(_, piece, _)| piece);
        for piece in own.iter().copied().chain(pieces).chain(arrayed).chain(named) {
            if kinds.iter().all(|known| known.kind() != piece.kind()) {
                kinds.push(piece.clone());
            }
            if kinds.len() > MAX_KINDS {
                return Err(Error::new(format!(
                    "over the limit of {MAX_KINDS} kinds of piece in play"
                )));
            }
        }
        let among = |piece: &Piece, other: &Piece| piece.kind() == other.kind();
        let is_guest = kinds
            .iter()
            .map(|kind| {
                pieces.iter().any(|p| among(p, kind)) && !own.iter().any(|p| among(p, kind))
            })
            .collect();
        let mut meant: FxHashMap<Kind, usize> =
            kinds.iter().enumerate().map(|(id, piece)| (piece.kind().clone(), id)).collect();
        for (old, _) in &book.substitutions {
            let new = book.substitute(old).map_or(old, Piece::kind);
            meant.extend(
                kinds.iter().position(|kind| kind.kind() == new).map(|id| (old.clone(), id)),
            );
        }

        let both_sides = |piece: &Piece| -> Result<[Mover; 2]> {
            let mover = |side| Mover::within(piece, side, board, limits);
            Ok([mover(Side::White)?, mover(Side::Black)?])
        };
        let mut movers = kinds.iter().map(both_sides).collect::<Result<Vec<_>>>()?;
        let mut walks = FxHashMap::default();
        for piece in book.clauses.iter().flat_map(|stated| lent_and_measured(&stated.clause)) {
            if *walks.entry(piece.routes().address()).or_insert(movers.len()) == movers.len() {
                movers.push(both_sides(&piece)?);
            }
        }

        let mut cells = Cells::with_capacity(board.area());
        cells.insert_range(..);
        let mut holes = cells.clone();
        board.indices().for_each(|cell| holes.remove(cell));
        cells.difference_with(&holes);
        let empty = State {
            turn: Side::White,
            units: vec![None; board.area()],
            holes,
            marked: Cells::with_capacity(board.area()),
            hands: [vec![0; kinds.len()], vec![0; kinds.len()]],
            last_mover: None,
        };
        let reads = book.clauses.iter().map(|stated| stated.clause.reads()).collect();
        let board = board.clone();
        let mut laws = Laws {
            board,
            book,
            kinds,
            movers,
            walks,
            meant,
            is_guest,
            array: empty,
            reads,
            cells,
            names: Vec::new(),
        };
        laws.check_clauses(array.is_some())?;
        for (cell, piece, side) in array.into_iter().flatten() {
            laws.array.units[*cell] = Some(laws.unit(piece, Owner::Side(*side), *cell));
        }
        Ok(laws)
    }

    /// Gives the kinds their names: the letters of a legend, or else any codes that do not clash
    /// with those, or else their own. Notation prefers the codes.
    pub(crate) fn name_kinds(
        &mut self,
        legend: Option<&Legend>,
        codes: Option<Vec<Option<String>>>,
    ) {
        let letters = legend.into_iter().flat_map(|legend| {
            let plain = legend
                .letters
                .iter()
                .filter_map(|(l, piece)| Some((l.to_string(), piece.as_ref()?)));
            plain.chain(legend.promoted.iter().map(|(letter, piece)| (format!("+{letter}"), piece)))
        });
        let letters: Vec<(String, &Piece)> = letters.collect();
        let name = |(kind, piece): (usize, &Piece)| {
            // Where two letters mean one piece, the one that the game starts with is its own.
            let own = letters.iter().filter(|(_, known)| known.kind() == piece.kind());
            let start = self.book.start.as_ref().map_or("", |start| start.text());
            let letter =
                own.min_by_key(|(letter, _)| !start.contains(letter)).map(|(l, _)| l.clone());
            let code = codes.as_ref().and_then(|codes| codes[kind].clone());
            let free = code.clone().filter(|code| letters.iter().all(|(letter, _)| letter != code));
            let or_name = |short: Option<String>| {
                short.unwrap_or_else(|| format!("({piece})").replace(' ', ""))
            };
            (letter.clone(), [or_name(letter.clone().or(free)), or_name(code.or(letter))])
        };
        self.names = self.kinds.iter().enumerate().map(name).collect();
    }

    pub(crate) fn letter(&self, kind: usize) -> Option<&str> {
        self.names[kind].0.as_deref()
    }

    /// What the spelling of a move calls a kind.
    pub(crate) fn label(&self, kind: usize) -> &str {
        &self.names[kind].1[0]
    }

    /// What notation calls a kind.
    pub(crate) fn code(&self, kind: usize) -> &str {
        &self.names[kind].1[1]
    }

    /// Text that changes whenever what the laws allow may have, or how a move is spelt.
    pub(crate) fn fingerprint(&self) -> String {
        // The kinds and their names stand for the legend and the pieces.
        let Rulebook {
            start,
            is_shuffled,
            substitutions,
            board: _,
            legend: _,
            pieces: _,
            clauses: _,
        } = &self.book;
        let walks = self.movers.iter().map(|[mover, _]| mover.piece.fingerprint());
        let clauses = self.clauses().map(|(_, clause)| format!("{clause:?}"));
        let start = start.as_ref().map(|start| start.text());
        let rest =
            format!("{start:?} {is_shuffled} {:?} {substitutions:?} {:?}", self.board, self.names);
        walks.chain(clauses).chain([rest]).collect()
    }

    fn check_clauses(&self, has_array: bool) -> Result<()> {
        let refuse = |stated: &Stated, message: &str, help: &str| {
            Err(Diagnostic::new(&stated.span, message).help(help).into())
        };
        for (stated, reads) in self.book.clauses.iter().zip(&self.reads) {
            if reads.meets(Reads::ARRAY) && !has_array {
                let message = format!(
                    "this needs a game's array, and there is none for {}",
                    self.board.in_words()
                );
                return refuse(stated, &message, "name a game with a `start` on this board");
            }
            let is_effect = matches!(stated.clause, Clause::Effect { .. } | Clause::GoOn { .. });
            if is_effect && reads.meets(Reads::CHECK) && self.check_needs_effects() {
                let help = "another rule makes check depend on effects, by `must`, `go to` or `forbid afterwards`";
                return refuse(
                    stated,
                    "these rules depend on each other: this effect asks about check",
                    help,
                );
            }
        }
        Ok(())
    }

    /// Whether the capture of a royal piece has to be played out to know if it can be made.
    pub(super) fn check_needs_effects(&self) -> bool {
        self.clauses().any(|(index, clause)| match clause {
            Clause::Forbid(_) => self.reads[index].meets(Reads::OUTCOME),
            Clause::Effect { duty, .. } => *duty == Duty::Must,
            Clause::GoOn { .. } => true,
            _ => false,
        })
    }

    pub(super) fn clauses(&self) -> impl DoubleEndedIterator<Item = (usize, &Clause)> {
        self.book.clauses.iter().map(|stated| &stated.clause).enumerate()
    }

    pub(crate) fn reads(&self, what: Reads) -> bool {
        self.reads.iter().any(|reads| reads.meets(what))
    }

    pub(crate) fn has_hands(&self) -> bool {
        self.clauses().any(|(_, clause)| matches!(clause, Clause::Drop(_)))
    }

    /// Whether an observation at this level obeys a clause that narrows or lends routes.
    pub(super) fn obeys(&self, level: Level, clause: usize) -> bool {
        let reads = self.reads[clause];
        !reads.meets(Reads::OUTCOME) && (clause < level || !reads.meets(Reads::GUARDS))
    }

    /// The last `royal` clause, which replaces any before it.
    pub(super) fn royalty(&self) -> Option<&Criterion> {
        self.clauses().rev().find_map(|(_, clause)| match clause {
            Clause::Royal(who) => Some(who),
            _ => None,
        })
    }

    /// The kind that a name in a clause means, if it is in play.
    pub(super) fn meant(&self, kind: &Kind) -> Option<usize> {
        self.meant.get(kind).copied()
    }

    /// The kind of a piece that the game was made with.
    pub(crate) fn kind_of(&self, piece: &Piece) -> usize {
        let known = self.kinds.iter().position(|kind| kind.kind() == piece.kind());
        known.expect("the game was made with this piece")
    }

    /// The walk of a piece that a clause lends or measures with.
    pub(super) fn walk_of(&self, piece: &Piece) -> usize {
        self.walks[&piece.routes().address()]
    }

    pub(super) fn mover(&self, walk: usize, side: Side) -> &Mover {
        &self.movers[walk][side as usize]
    }

    /// The board with no pieces, and White to move.
    pub(crate) fn empty_state(&self) -> State {
        State { units: vec![None; self.board.area()], ..self.array.clone() }
    }

    /// A piece set down on a cell. It is royal if the rules say so, and is taken to have moved.
    pub(crate) fn unit(&self, piece: &Piece, owner: Owner, cell: usize) -> Unit {
        Referee::new(self, &Limits::none()).new_unit(self.kind_of(piece), owner, cell)
    }

    /// A position as a piece of one side meets it. It may capture a neutral piece as an enemy.
    pub(super) fn ground<'g>(&'g self, state: &'g State, side: Side) -> impl Ground<'g> {
        move |cell: usize| match state.units[cell] {
            Some(unit) => {
                Content::Piece(unit.owner.or(side.opponent()), self.kinds[unit.kind].kind())
            }
            None if state.holes[cell] => Content::Void,
            None => Content::Vacant,
        }
    }
}

fn lent_and_measured(clause: &Clause) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if let Clause::Loan(Loan { lender: Lender::Piece(piece), .. }) = clause {
        pieces.push(piece.clone());
    }
    clause.visit(|formula| {
        if let Formula::Apply(Operation::Reach(piece) | Operation::Sight(piece), _) = formula {
            pieces.push(piece.clone());
        }
    });
    pieces
}

/// The square of the distance that a move's piece and its partner go in all.
pub(super) fn length(
    board: &Board,
    own: Option<(usize, usize)>,
    partner: Option<(usize, usize)>,
) -> f64 {
    let squared =
        |leg: Option<_>| leg.map_or(0, |(from, to)| board.squared_distance(from, to)) as f64;
    let (own, partner) = (squared(own), squared(partner));
    // Written out, so that it is exact whenever it is a whole number.
    own + partner + 2.0 * (own * partner).sqrt()
}
