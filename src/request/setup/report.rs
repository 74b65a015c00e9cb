//! Answers about starting ranks.

use std::fmt::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use crate::board::{Cell, Side};
use crate::formats::Count;
use crate::formats::diagram::{Diagram, Mark};
use crate::lang::Setup;
use crate::request::Report;
use crate::request::position::drawn_piece;
use crate::setup::{Breach, Referee, chess960_number, fen};
use crate::text::{counted, listed};

/// A starting rank that has been judged. [`Setup`](super::Setup) has an example.
#[derive(Clone, Serialize)]
pub struct RankReport {
    /// White's pieces from the a-file, in upper case.
    pub rank: String,
    /// The name of the setup.
    pub rules: String,
    /// Whether it breaks no rule.
    pub valid: bool,
    /// The rules that it breaks.
    pub failed: Vec<Breach>,
    /// The rank's number, if it is valid and is one of Chess960.
    pub number: Option<usize>,
    /// The whole starting position, if the rank is valid.
    pub fen: Option<String>,
    #[serde(skip)]
    setup: Arc<Setup>,
}

impl RankReport {
    /// The letters are the setup's own, in upper case.
    pub(crate) fn new(referee: &Referee, letters: &str) -> RankReport {
        let failed = referee.breaches(letters);
        let valid = failed.is_empty();
        RankReport {
            rank: letters.to_owned(),
            rules: referee.setup.name.clone(),
            valid,
            failed,
            number: chess960_number(letters).filter(|_| valid),
            fen: valid.then(|| fen(&referee.setup, letters)),
            setup: referee.setup.clone(),
        }
    }
}

impl Report for RankReport {
    fn text(&self) -> String {
        let RankReport { rank, rules, .. } = self;
        if self.valid {
            let number = self.number.map(|n| format!(", Chess960 number {n}")).unwrap_or_default();
            return format!("{rank} is valid in {rules}{number}\n");
        }
        let mut text = format!("{rank} breaks {} of {rules}\n", counted(self.failed.len(), "rule"));
        for Breach { rule, cells, help } in &self.failed {
            let at =
                if cells.is_empty() { String::new() } else { format!(" at {}", listed(cells)) };
            _ = writeln!(text, "  {rule}{at}{}{help}", if help.is_empty() { "" } else { ": " });
        }
        text
    }

    fn diagram(&self) -> Option<Diagram> {
        let Setup { board, army, front, .. } = &*self.setup;
        let mut diagram = Diagram::new(board.clone());
        let mut letters = self.rank.chars();
        for file in 0..board.width() {
            let letter = letters.next();
            let member = army.iter().find(|member| Some(member.letter) == letter);
            for (depth, member) in [(0, member), (1, front.as_ref())] {
                for (rank, side) in
                    [(depth, Side::White), (board.height() - 1 - depth, Side::Black)]
                {
                    diagram
                        .pieces
                        .extend(member.map(|m| drawn_piece(Cell::new(file, rank), &m.piece, side)));
                }
            }
        }
        let faults = self.failed.iter().flat_map(|breach| breach.cells.iter().copied());
        diagram.mark(Mark::Fault, faults.filter(|cell| cell.file() < board.width()));
        Some(diagram)
    }

    fn is_no(&self) -> bool {
        !self.valid
    }
}

impl fmt::Display for RankReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for RankReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let RankReport { rank, rules, failed, .. } = self;
        let mut fields = f.debug_struct("RankReport");
        fields.field("rank", rank).field("rules", rules).field("failed", failed);
        fields.finish_non_exhaustive()
    }
}

#[derive(Serialize)]
pub(crate) struct RanksReport {
    pub ranks: Vec<String>,
}

impl Report for RanksReport {
    fn text(&self) -> String {
        self.ranks.iter().map(|rank| format!("{rank}\n")).collect()
    }
}

#[derive(Serialize)]
pub(crate) struct CountReport {
    pub count: Count,
    pub rules: String,
}

impl Report for CountReport {
    fn text(&self) -> String {
        format!("{} in {}\n", counted(&self.count, "starting rank"), self.rules)
    }
}

/// What a setup demands.
#[derive(Serialize)]
pub(crate) struct RulesReport {
    name: String,
    help: String,
    board: String,
    army: Vec<MemberReport>,
    /// The piece that fills the second rank.
    behind: Option<String>,
    rules: Vec<String>,
}

#[derive(Serialize)]
struct MemberReport {
    piece: String,
    letter: char,
    count: usize,
}

impl RulesReport {
    pub(super) fn new(setup: &Setup) -> RulesReport {
        let army = setup.army.iter().map(|member| MemberReport {
            piece: member.piece.name().to_owned(),
            letter: member.letter,
            count: member.count,
        });
        RulesReport {
            name: setup.name.clone(),
            help: setup.help.clone(),
            board: setup.board.in_words(),
            army: army.collect(),
            behind: setup.front.as_ref().map(|front| front.piece.name().to_owned()),
            rules: setup.rules.iter().map(|rule| rule.name.clone()).collect(),
        }
    }
}

impl Report for RulesReport {
    fn text(&self) -> String {
        let RulesReport { name, help, board, .. } = self;
        let letters = self.army.iter().map(|member| member.letter.to_string().repeat(member.count));
        let army: String = letters.collect();
        let behind =
            self.behind.as_ref().map(|piece| format!(" behind {piece}")).unwrap_or_default();
        let heading = if help.is_empty() { name.clone() } else { format!("{name}: {help}") };
        let rules: String = self.rules.iter().map(|rule| format!("  {rule}\n")).collect();
        format!("{heading}\n  {army} on {board}{behind}\n{rules}")
    }
}
