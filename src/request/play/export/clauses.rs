//! The clauses that the engine has a switch for.

use super::pattern::{Bindings, NUMBERED, Patterns};
use super::pieces::{KING, PAWN, SHOGI_PAWN};
use super::{SIDES, Section, bitboard, refusal};
use crate::board::{Cell, Side};
use crate::error::{Error, Result};
use crate::lang::{Clause, Diagnostic, Stated};
use crate::play::Owner;
use crate::text::excerpt;

/// Sets the switches for a pattern that has matched. It gives false or `None` if they cannot say
/// what the variables stand for.
type Reading = Box<dyn Fn(&mut Section, &Bindings) -> Option<bool>>;

/// Our word for each verdict, and the engine's.
const VERDICTS: [(&str, &str); 3] = [("win", "win"), ("lose", "loss"), ("draw", "draw")];

/// Each pattern with its reading. Of two that match, the first is taken.
fn readings(files: u32, kinds: usize) -> Vec<(String, Reading)> {
    let mut all: Vec<(String, Reading)> = Vec::new();
    let mut add = |pattern: &str, reading: Reading| all.push((pattern.to_owned(), reading));
    let switch = |options: &'static [(&str, &str)]| -> Reading {
        Box::new(|section, _| Some(section.set_all(options)))
    };
    add("prefer captures", switch(&[("mustCapture", "true")]));
    add("reject afterwards(other_side(checked))", switch(&[("checking", "false")]));
    add(
        "bare_king",
        switch(&[
            ("extinctionValue", "loss"),
            ("extinctionPieceTypes", "*"),
            ("extinctionClaim", "true"),
            ("extinctionPieceCount", "1"),
            ("extinctionOpponentPieceCount", "2"),
        ]),
    );
    add("capture_in_passing(is(piece), captors)", Box::new(en_passant));
    add("let piece also move as step(0,1) then step(0,1)", Box::new(double_step));
    add("explosions", Box::new(explosions));
    add("hands", Box::new(hands));
    add("shogi_promotion(zone, piece, better, dead)", Box::new(shogi_promotion));
    add("after takes(piece): keep victim", Box::new(keeping));
    add("no_doubling(piece)", Box::new(no_doubling));
    add("losing_drop_mate(piece)", Box::new(drop_mate));
    add("win if any(friend and piece)", Box::new(flag));
    for file in 1..files {
        let (east, west) = (file + 1, file);
        let pattern = format!("castling_wing(eastward, {east}, {west}, \"\")");
        add(&pattern, Box::new(move |section, found| castling(section, found, "Kingside", east)));
        let pattern = format!("castling_wing(westward, {west}, {east}, \"\")");
        add(&pattern, Box::new(move |section, found| castling(section, found, "Queenside", west)));
    }
    for (ours, theirs) in VERDICTS {
        for (proviso, first) in [("stuck", 0), ("stuck and checked", 1)] {
            let reading = move |section: &mut Section, _: &Bindings| {
                section.when_stuck[first..].fill(theirs);
                Some(true)
            };
            add(&format!("{ours} if {proviso}"), Box::new(reading));
        }
        for count in 1..=kinds.min(NUMBERED) {
            let each = (0..count).map(|number| format!("any(friend and piece_{number})"));
            let pattern = format!("{ours} if not ({})", Vec::from_iter(each).join(" and "));
            add(&pattern, Box::new(move |section, found| extinction(section, found, theirs)));
        }
    }
    all
}

impl Section<'_> {
    pub(super) fn read_clauses(&mut self, patterns: &Patterns) -> Result<()> {
        self.check_royalty()?;
        self.read_promotions()?;
        let readings = readings(self.laws.board.width(), self.laws.kinds.len()).into_iter();
        let readings = readings.map(|(pattern, reading)| Ok((patterns.read(pattern)?, reading)));
        let readings = readings.collect::<Result<Vec<_>>>()?;
        let mut clauses = &self.laws.book.clauses[..];
        while let [first, ..] = clauses {
            // These are read from what they come to, above and in the start's castling field.
            if matches!(
                first.clause,
                Clause::Royal(_) | Clause::Promote { .. } | Clause::Remember(_)
            ) {
                clauses = &clauses[1..];
                continue;
            }
            let found = readings.iter().find_map(|(pattern, reading)| {
                Some((pattern.len(), patterns.matching(pattern, clauses)?, reading))
            });
            let Some((length, bindings, reading)) = found else {
                return Err(refused(first, "Fairy-Stockfish has no rule of this form"));
            };
            if reading(self, &bindings) != Some(true) {
                let cause = "Fairy-Stockfish has such a rule, but not for these pieces and cells, \
                             or not along with the game's earlier rules";
                return Err(refused(first, cause));
            }
            clauses = &clauses[length..];
        }
        self.finish_en_passant()?;
        self.finish_hands()?;
        let [stalemate, mate] = self.when_stuck;
        self.set_default("castling", "false");
        self.set_default("promotionPieceTypesWhite", "-");
        self.set_default("promotionPieceTypesBlack", "-");
        _ = self.set_regions("promotionRegion", |_| Vec::new());
        self.set_default("stalemateValue", stalemate);
        self.set_default("checkmateValue", mate);
        Ok(())
    }

    /// The engine has one royal kind, and a side never has two of it.
    fn check_royalty(&self) -> Result<()> {
        let (laws, kings) = (self.laws, self.roster.kinds_as(KING));
        let is_even = |kind: usize| {
            let is_royal =
                |side, cell| laws.unit(&laws.kinds[kind], Owner::Side(side), cell).is_royal;
            let agrees =
                |side| laws.board.indices().all(|at| is_royal(side, at) == kings.contains(&kind));
            agrees(Side::White) && agrees(Side::Black)
        };
        let royals = |side| self.start.state.army(side).filter(|(_, unit)| unit.is_royal).count();
        let most = royals(Side::White).max(royals(Side::Black));
        if kings.len() <= 1 && most <= 1 && self.roster.kinds().into_iter().all(is_even) {
            return Ok(());
        }
        Err(refusal("these royal pieces: Fairy-Stockfish has one royal kind, and one of it a side"))
    }

    /// Every piece that promotes must have the same zone, and the same choices all over it.
    fn read_promotions(&mut self) -> Result<()> {
        let (laws, referee, mut pawns) = (self.laws, self.referee, Vec::new());
        for kind in self.roster.kinds() {
            let choices = |side, cell| referee.promotions(kind, side, cell);
            let zone = |side| {
                Vec::from_iter(laws.board.indices().filter(|&at| !choices(side, at).is_empty()))
            };
            if zone(Side::White).is_empty() && zone(Side::Black).is_empty() {
                continue;
            }
            let fault =
                |cause| refusal(format_args!("the promotion of the {}: {cause}", laws.kinds[kind]));
            let mut is_even = self.set_regions("promotionRegion", zone);
            for (side, name) in SIDES {
                for choices in zone(side).into_iter().map(|cell| choices(side, cell)) {
                    if self
                        .roster
                        .kinds_as(KING)
                        .iter()
                        .any(|&king| king == kind || choices.contains(&king))
                    {
                        return Err(fault(
                            "Fairy-Stockfish's royal piece takes no part in promotion",
                        ));
                    }
                    let letters = self.roster.letters(&choices);
                    let letters =
                        letters.ok_or_else(|| fault("one of its choices has no letter"))?;
                    is_even &= self.set(&format!("promotionPieceTypes{name}"), letters);
                }
            }
            if !is_even {
                return Err(fault(
                    "Fairy-Stockfish has one zone and one list of choices for a side",
                ));
            }
            pawns.push(kind);
        }
        let pawn = self.roster.kinds_as(PAWN);
        if !pawns.is_empty() && pawn.iter().any(|pawn| !pawns.contains(pawn)) {
            return Err(refusal("a pawn that does not promote, beside another piece that does"));
        }
        let letters = self.roster.letters(&pawns).filter(|letters| !letters.is_empty());
        letters.inspect(|letters| self.set_default("promotionPawnTypes", letters));
        Ok(())
    }

    /// The engine lists the cells on which a pawn may be taken, where we list those that it leaves.
    fn finish_en_passant(&mut self) -> Result<()> {
        let (board, pawns) = (&self.laws.board, self.roster.kinds_as(PAWN));
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for (side, _) in SIDES {
            for &from in &self.roster.double_steps[side as usize] {
                let width = board.width() as usize;
                let passed = if side == Side::White { from + width } else { from - width };
                let is_open =
                    self.passable.as_ref().is_some_and(|cells| cells.has(pawns[0], side, from));
                if is_open { open.push(passed) } else { closed.push(passed) }
            }
        }
        if open.iter().any(|cell| closed.contains(cell)) {
            return Err(refusal("en passant that only one side may play on some cell"));
        }
        open.sort_unstable();
        open.dedup();
        self.set_default("enPassantRegion", &bitboard(board, &open));
        Ok(())
    }

    fn finish_hands(&mut self) -> Result<()> {
        if self.kept.is_empty() && !self.laws.has_hands() {
            return Ok(());
        }
        let kings = self.roster.kinds_as(KING);
        let times_kept = |kind| self.kept.iter().filter(|&&kept| kept == kind).count();
        let is_whole = |&kind: &usize| kings.contains(&kind) || times_kept(kind) == 1;
        let limits_pawn_drops = self.get("firstRankPawnDrops").is_some();
        if !self.laws.has_hands()
            || !self.roster.kinds().iter().all(is_whole)
            || !self.roster.kinds_as(PAWN).is_empty() && !limits_pawn_drops
            || self.get("blastOnCapture").is_some()
        {
            return Err(refusal(
                "these hands: Fairy-Stockfish keeps every victim once, as in crazyhouse or shogi",
            ));
        }
        self.set_default("pieceDrops", "true");
        self.set_default("capturesToHand", "true");
        if self.promotable.is_empty() {
            return Ok(());
        }
        let letter = |kind| self.roster.letters(&[kind]).unwrap_or_default();
        let pairs =
            self.promotable.iter().map(|&(old, new)| format!("{}:{}", letter(old), letter(new)));
        self.set_default("promotedPieceType", &Vec::from_iter(pairs).join(" "));
        // The engine's limit on moves and drops to dead cells is for all pieces or for none.
        let is_free = |kind: &usize| self.promotable.iter().all(|(old, _)| old != kind);
        for kind in self.roster.kinds().into_iter().filter(is_free) {
            if SIDES.into_iter().any(|(side, _)| !self.dead_cells(kind, side).is_empty()) {
                let piece = &self.laws.kinds[kind];
                return Err(refusal(format_args!("the {piece}, which can be left with no move")));
            }
        }
        self.set_default("immobilityIllegal", "true");
        Ok(())
    }

    /// The cells from which a piece has no move on the empty board.
    fn dead_cells(&self, kind: usize, side: Side) -> Vec<usize> {
        let laws = self.laws;
        let is_dead = |&cell: &usize| {
            let mut state = laws.empty_state();
            state.units[cell] = Some(laws.unit(&laws.kinds[kind], Owner::Side(side), cell));
            self.referee.plays_of(&state, cell, side).is_ok_and(|plays| plays.is_empty())
        };
        laws.board.indices().filter(is_dead).collect()
    }

    /// The kinds among these that are in play.
    fn in_play(&self, mut kinds: Vec<usize>) -> Vec<usize> {
        kinds.retain(|kind| self.roster.kinds().contains(kind));
        kinds
    }
}

fn refused(stated: &Stated, cause: &str) -> Error {
    let what = stated
        .within
        .last()
        .map_or("this rule".to_owned(), |name| format!("this part of `{}`", excerpt(name)));
    let message = format!("cannot export {what}: {cause}");
    Diagnostic::new(&stated.span, message).help("docs/games.md lists what can be exported").into()
}

fn en_passant(section: &mut Section, found: &Bindings) -> Option<bool> {
    let pawns = section.roster.kinds_as(PAWN);
    let is_for_pawns = section.in_play(found["piece"].kinds()) == pawns
        && section.in_play(found["captors"].whole_kinds()?) == pawns;
    Some(is_for_pawns && section.passable.replace(found["piece"].clone()).is_none())
}

fn double_step(section: &mut Section, found: &Bindings) -> Option<bool> {
    let (board, pawns) = (&section.laws.board, section.roster.kinds_as(PAWN));
    for (side, _) in SIDES {
        let has_room = |&cell: &usize| board.rank_of(cell, side) + 2 < board.height();
        let cells = &mut section.roster.double_steps[side as usize];
        cells.extend(found["piece"].cells(*pawns.first()?, side).into_iter().filter(has_room));
        cells.sort_unstable();
        cells.dedup();
    }
    Some(section.in_play(found["piece"].kinds()) == pawns)
}

fn castling(section: &mut Section, found: &Bindings, wing: &str, file: u32) -> Option<bool> {
    let (board, roster) = (&section.laws.board, &section.roster);
    let king = roster.letters(&[found["king"].only_kind()?])?;
    let rooks = roster.letters(&section.in_play(found["rook"].whole_kinds()?))?;
    let file_name = |file| Cell::new(file, 0).file_name();
    let mut is_said = section.set("castling", true)
        && section.set("castlingKingPiece", king)
        && section.set("castlingRookPieces", if rooks.is_empty() { "-" } else { &rooks })
        && section.set(&format!("castling{wing}File"), file_name(file - 1));
    for (side, _) in SIDES {
        for (king, _) in section.referee.partnerships(&section.start.state, side).ok()? {
            is_said &= section.set("castlingRank", board.rank_of(king, side) + 1)
                && section.set("castlingKingFile", file_name(board.file_of(king, Side::White)));
        }
    }
    Some(is_said)
}

fn explosions(section: &mut Section, found: &Bindings) -> Option<bool> {
    let king = found["king"].only_kind()?;
    let is_usual = section.roster.kinds_as(KING) == [king]
        && section.in_play(found["pawn"].whole_kinds()?) == section.roster.kinds_as(PAWN);
    section.roster.depose_king()?;
    let king = section.roster.letters(&[king])?;
    let options = [
        ("blastOnCapture", "true"),
        ("extinctionValue", "loss"),
        ("extinctionPieceTypes", &king),
        ("extinctionPseudoRoyal", "true"),
    ];
    Some(is_usual && section.set_all(&options))
}

/// The engine drops no pawn in the zone of promotion, where `hands` drops none on the last rank.
fn hands(section: &mut Section, found: &Bindings) -> Option<bool> {
    let (board, pawn) = (&section.laws.board, found["pawn"].only_kind()?);
    let last_rank = |side| {
        Vec::from_iter(
            board.indices().filter(|&cell| board.rank_of(cell, side) + 1 == board.height()),
        )
    };
    section.kept.extend(section.roster.kinds());
    let is_usual = section.roster.kinds_as(PAWN) == [pawn]
        && section.get("promotionPawnTypes") == section.roster.letters(&[pawn]).as_deref();
    Some(
        is_usual
            && section.set_regions("promotionRegion", last_rank)
            && section.set("firstRankPawnDrops", false),
    )
}

fn shogi_promotion(section: &mut Section, found: &Bindings) -> Option<bool> {
    let (piece, better) = (found["piece"].only_kind()?, found["better"].only_kind()?);
    if section.in_play(vec![piece, better]).is_empty() {
        return Some(true);
    }
    let zone = |side| found["zone"].cells(piece, side);
    let is_forced_where_dead = SIDES.into_iter().all(|(side, _)| {
        let dead = found["dead"].cells(piece, side);
        dead == section.dead_cells(piece, side) && dead.iter().all(|cell| zone(side).contains(cell))
    });
    let is_its_promotion = section.in_play(vec![piece, better]).len() == 2
        && section.laws.letter(better)?.strip_prefix('+') == section.laws.letter(piece);
    let is_plain = section.get("promotionPawnTypes").is_none();
    section.kept.extend([piece, better]);
    section.promotable.push((piece, better));
    Some(
        is_forced_where_dead
            && is_its_promotion
            && is_plain
            && section.set_regions("promotionRegion", zone),
    )
}

fn keeping(section: &mut Section, found: &Bindings) -> Option<bool> {
    section.kept.extend(found["piece"].whole_kinds()?);
    Some(section.get("promotionPawnTypes").is_none())
}

fn no_doubling(section: &mut Section, found: &Bindings) -> Option<bool> {
    let letter = section.roster.letters(&[found["piece"].only_kind()?])?;
    Some(section.set("dropNoDoubled", letter))
}

fn drop_mate(section: &mut Section, found: &Bindings) -> Option<bool> {
    let is_usual = section.roster.kinds_as(SHOGI_PAWN) == [found["piece"].only_kind()?]
        && section.roster.kinds_as(KING) == [found["king"].only_kind()?];
    Some(is_usual && section.set("shogiPawnDropMateIllegal", true))
}

/// The engine takes one kind, or all of them.
fn one_or_all(section: &Section, kinds: Vec<usize>) -> Option<String> {
    match &section.in_play(kinds)[..] {
        kinds if kinds == section.roster.kinds() => Some("*".to_owned()),
        [kind] => section.roster.letters(&[*kind]),
        _ => None,
    }
}

fn flag(section: &mut Section, found: &Bindings) -> Option<bool> {
    let (region, kinds) = (&found["piece"], section.in_play(found["piece"].kinds()));
    let piece = one_or_all(section, kinds.clone())?;
    let is_even = kinds
        .iter()
        .all(|&kind| section.set_regions("flagRegion", |side| region.cells(kind, side)));
    Some(is_even && section.set("flagPiece", piece))
}

fn extinction(section: &mut Section, found: &Bindings, verdict: &str) -> Option<bool> {
    let each = found.values().map(|piece| one_or_all(section, piece.whole_kinds()?));
    let mut letters = each.collect::<Option<Vec<String>>>()?;
    letters.sort();
    let is_first = section.get("extinctionValue").is_none();
    let letters = letters.concat();
    Some(
        is_first
            && section.set_all(&[("extinctionValue", verdict), ("extinctionPieceTypes", &letters)]),
    )
}
