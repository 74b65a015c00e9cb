//! A position in play: the moves that led to it, its picture, and the moves that can follow.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::definitions::EditorSource;
use super::limits::MAX_LINE;
use super::looks::Looks;
use super::opening::Opening;
use super::refusal::brief;
use crate::board::{Cell, Side, Topology};
use crate::error::{Error, Result};
use crate::formats::diagram::{Diagram, Parts};
use crate::lang::Library;
use crate::limits::Limits;
use crate::play::{Ending, read_move};
use crate::request::Control;
use crate::request::play::{MovesReport, Setting};

#[derive(Deserialize)]
pub(super) struct LineRequest {
    source: EditorSource,
    opening: Opening,
    /// Each may come after `--` and a space, for a turn that the other side has passed.
    moves: Vec<String>,
    /// How many of the moves lead to the position that is to be shown.
    ply: usize,
}

#[derive(Serialize)]
pub(super) struct Shown {
    #[serde(flatten)]
    report: MovesReport,
    topology: Topology,
    parts: Parts,
    /// Whose turn it is, or how the game has ended.
    status: String,
    /// The cell of a royal piece that is in check.
    checked: Option<Cell>,
    /// For each side, a picture of each piece that is in hand or can be promoted to.
    icons: [BTreeMap<String, String>; 2],
    /// The moves of the line, as far as they are legal.
    record: Vec<Recorded>,
    /// Why the next is not. Rules may have changed since it was played.
    fault: Option<String>,
}

#[derive(Serialize)]
struct Recorded {
    number: u32,
    side: Side,
    notation: String,
    /// The cells that the move left and reached.
    cells: Vec<Cell>,
}

/// A line, played out.
struct Replay {
    /// The position to be shown.
    setting: Setting,
    record: Vec<Recorded>,
    fault: Option<String>,
}

impl LineRequest {
    pub(super) fn show(self, base: &Library, control: &Control) -> Result<Shown> {
        let limits = &control.limits();
        let Replay { setting, record, fault } = self.replay(base, limits)?;
        let (report, looks) = (MovesReport::new(&setting, limits)?, Looks::of(&setting.laws));
        let held = report.hands.iter().map(|held| (&held.piece, held.side));
        let choices = report.details.iter().filter_map(|details| details.becomes.as_ref());
        let mut icons = [BTreeMap::new(), BTreeMap::new()];
        for (name, side) in held.chain(choices.map(|name| (name, report.turn))) {
            if !icons[side as usize].contains_key(name) {
                icons[side as usize].extend(looks.icon(name, side)?.map(|svg| (name.clone(), svg)));
            }
        }
        let (board, referee) = (&setting.laws.board, setting.referee(limits));
        Ok(Shown {
            topology: board.topology(),
            parts: diagram(&setting, &looks).svg_parts(),
            status: status(&setting, &report, limits)?,
            checked: referee.check(&setting.state, report.turn)?.map(|(_, at)| board.cell(at)),
            report,
            icons,
            record,
            fault,
        })
    }

    pub(super) fn svg(self, base: &Library, control: &Control) -> Result<String> {
        let setting = self.replay(base, &control.limits())?.setting;
        Ok(diagram(&setting, &Looks::of(&setting.laws)).svg())
    }

    fn replay(self, base: &Library, limits: &Limits) -> Result<Replay> {
        if self.moves.len() > MAX_LINE {
            let message = format!("over the playground's limit of {MAX_LINE} moves");
            return Err(Error::too_large(message));
        }
        let library = self.source.load(base)?;
        let mut setting = self.opening.spec(&library)?.setting(&library, None, limits)?;
        let mut replay = Replay { setting: setting.clone(), record: Vec::new(), fault: None };
        for text in &self.moves {
            match play(&mut setting, text, limits) {
                Ok(recorded) => replay.record.push(recorded),
                Err(error) if error.stop().is_some() => return Err(error),
                Err(error) => return Ok(Replay { fault: Some(brief(&error)), ..replay }),
            }
            if replay.record.len() <= self.ply {
                replay.setting = setting.clone();
            }
        }
        Ok(replay)
    }
}

fn play(setting: &mut Setting, text: &str, limits: &Limits) -> Result<Recorded> {
    let (passed, text) = text.split_once(' ').unwrap_or(("", text));
    setting.play_all(passed, limits)?;
    let (number, side) = (setting.move_number, setting.state.turn);
    let named = read_move(&setting.referee(limits), &setting.state, text)?;
    let details = setting.details(&setting.state, &named);
    setting.play(&named.play, limits);
    let (referee, state) = (setting.referee(limits), &setting.state);
    let sign = match referee.check(state, state.turn)? {
        None => "",
        Some(_) if !referee.has_move(state)? && !referee.is_over(state)? => "#",
        Some(_) => "+",
    };
    let cells = details.from.into_iter().chain([details.to]).collect();
    Ok(Recorded { number, side, notation: details.notation + sign, cells })
}

fn diagram(setting: &Setting, looks: &Looks) -> Diagram {
    let mut diagram = setting.diagram();
    looks.apply(&mut diagram);
    diagram
}

fn status(setting: &Setting, report: &MovesReport, limits: &Limits) -> Result<String> {
    let name = |side| if side == Side::White { "White" } else { "Black" };
    let (referee, mover) = (setting.referee(limits), name(report.turn));
    let Some(ending) = referee.ending(&setting.state, report.count > 0)? else {
        return Ok(format!("{mover} to move{}", if report.check { ", in check" } else { "" }));
    };
    let cause = match (referee.is_over(&setting.state)?, report.check) {
        (true, _) => String::new(),
        (false, true) => "Checkmate: ".to_owned(),
        (false, false) => format!("{mover} has no move: "),
    };
    Ok(match ending {
        Ending::Won(side) => format!("{cause}{} wins, {}", name(side), ending.score()),
        Ending::Drawn if cause.is_empty() => "A draw".to_owned(),
        Ending::Drawn => format!("{cause}a draw"),
    })
}
