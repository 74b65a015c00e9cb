//! Boards drawn as rows of letters, FEN among them.

use std::fmt::Display;
use std::sync::Arc;

use super::diagram::{key_legend, plain_rows};
use super::doubts::is_vacant_letter;
use super::fields::read_fields;
use super::row::{Colour, Mark, Row};
use super::{PositionReader, ReadPosition};
use crate::board::{Board, Cell, Shape, Side};
use crate::error::{Error, Result};
use crate::eval::{Mover, Position};
use crate::lang::{Legend, Library, Piece};
use crate::text::{counted, letter_of_figurine, listed};

pub(super) struct Grid {
    pub source: String,
    /// The rows, from the top.
    pub rows: Vec<Row>,
    pub layout: Layout,
    /// What follows the rows of a FEN.
    pub fields: String,
}

pub(super) enum Layout {
    /// One row to a line.
    Lines,
    Joined,
    /// The strings of an array.
    Strings,
    /// Numbered ranks, with the number of files that are named and the entries of the key.
    Diagram {
        files: Option<usize>,
        key: Vec<(usize, String)>,
    },
}

impl Grid {
    pub(super) fn new(source: &str, rows: Vec<Row>, layout: Layout) -> Grid {
        Grid { source: source.to_owned(), rows, layout, fields: String::new() }
    }

    pub(super) fn fault(&self, row: &Row, column: usize, cause: impl Display) -> Error {
        Error::new(cause.to_string()).at_line(&self.source, row.line, Some(column))
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = Mark> {
        self.rows.iter().flat_map(Row::cells)
    }

    fn has_vacant_letter(&self, legend: &Legend) -> bool {
        self.marks()
            .any(|mark| matches!(mark, Mark::Letter(letter) if is_vacant_letter(legend, letter)))
    }

    fn has_numbers(&self) -> bool {
        self.marks().any(|mark| matches!(mark, Mark::Run(_)))
    }

    /// Reads `.PA` as a code and `-g` as Black's, if every dot and sign can be read so.
    fn prefer_forsyth(&mut self) {
        let read = |row: &Row| Row::read_forsyth(row.text.trim(), row.line, row.column).ok()?.pop();
        let is_one_line = self.rows.len() == 1 || matches!(self.layout, Layout::Joined);
        if is_one_line
            && self.has_numbers()
            && let Some(rows) = self.rows.iter().map(read).collect()
        {
            self.rows = rows;
        }
    }

    /// Every mark with its row, column and cell, filling the ranks of a board from the top.
    pub(super) fn placed(&self, board: &Board) -> impl Iterator<Item = (&Row, usize, Cell, Mark)> {
        let (width, height, mut index) = (u64::from(board.width()), board.height(), 0);
        let marks = self.rows.iter().flat_map(|row| row.marks.iter().map(move |&mark| (row, mark)));
        let is_rectangle = matches!(board.shape(), Shape::Rectangle(..));
        let order: Option<Vec<usize>> =
            (!is_rectangle).then(|| board.rows().into_iter().flatten().collect());
        marks.map(move |(row, (column, mark))| {
            let cell = match &order {
                Some(order) => board.cell(order[index as usize]),
                None => Cell::new((index % width) as u32, height - 1 - (index / width) as u32),
            };
            index += mark.width();
            (row, column as usize, cell, mark)
        })
    }

    /// Checks that there is a row for each rank of a board that is not a rectangle, and of its length.
    fn check_ranks(&self, board: &Board) -> Result<()> {
        let ranks = board.rows();
        for (number, (row, rank)) in (1..).zip(self.rows.iter().zip(&ranks)) {
            if row.width() != rank.len() as u64 {
                let (found, wanted) = (counted(row.width(), "cell"), rank.len());
                let cause = format!("row {number} has {found}, but on {board} it has {wanted}");
                return Err(self.fault(row, row.column, cause));
            }
        }
        match self.rows.last().filter(|_| self.rows.len() != ranks.len()) {
            Some(row) => {
                let (found, wanted) = (counted(self.rows.len(), "row"), ranks.len());
                Err(self.fault(
                    row,
                    row.column,
                    format!("this has {found}, but {board} has {wanted}"),
                ))
            }
            None => Ok(()),
        }
    }

    /// Checks that the rows fill ranks of a board as Forsyth's may: a `/` falls between two ranks,
    /// and the last cells may be left out.
    pub(super) fn check_flow(&self, board: &Board) -> Result<()> {
        let mut cells = 0;
        for (number, row) in (1..).zip(&self.rows) {
            if let Some(&(column, _)) = row.marks.iter().find(|(_, mark)| mark.width() == 0) {
                return Err(self.fault(row, column as usize, BAD_RUN));
            }
            cells += row.width();
            let cause = if cells > board.area() as u64 {
                format!("these rows run over the {} cells of {board}", board.area())
            } else if number < self.rows.len() && !cells.is_multiple_of(board.width().into()) {
                let (found, files) = (counted(row.width(), "cell"), board.width());
                format!("row {number} has {found}, but the board has {files} files")
            } else {
                continue;
            };
            return Err(self.fault(row, row.column, cause));
        }
        Ok(())
    }
}

/// What a mark puts on its cell.
type Occupant = Option<(Piece, Side)>;

const BAD_RUN: &str = "a run of vacant cells is a number from 1, and not so large";

/// The piece and side that a letter or a figurine stands for. `None` is a vacant cell.
pub(super) fn meaning<'l>(
    mark: char,
    legend: &'l Legend,
    fen: &'l Legend,
) -> Result<Option<(&'l Piece, Side)>> {
    let (letter, legend) = match letter_of_figurine(mark) {
        Some('P' | 'p') if legend.ignores_case => {
            let name = &legend.name;
            return Err(Error::new(format!(
                "{mark} may mean the P of FEN or that of the {name} legend: write a letter"
            )));
        }
        Some(letter) => (letter, fen),
        None => (mark, legend),
    };
    let side =
        if letter.is_lowercase() && !legend.ignores_case { Side::Black } else { Side::White };
    match legend.letters.get(&letter.to_uppercase().next().unwrap_or(letter)) {
        Some(piece) => Ok(piece.as_ref().map(|piece| (piece, side))),
        None => Err(Error::new(format!(
            "unknown letter {mark:?}: the {} legend has {}",
            legend.name,
            listed(legend.letters.keys())
        ))),
    }
}

/// The piece and side of a mark, if it is a piece's.
fn piece_of(mark: Mark, library: &Library, legend: &Legend, fen: &Legend) -> Result<Occupant> {
    let (letter, side) = match mark {
        Mark::Letter(letter) | Mark::Promoted(letter) | Mark::OncePawn(letter) => (letter, None),
        Mark::Coded(colour, first, second) => {
            let side = if colour == Colour::Black { Side::Black } else { Side::White };
            if let Some(second) = second {
                return Ok(Some((library.coded(legend, &format!("{first}{second}"))?, side)));
            }
            (first, Some(side))
        }
        _ => return Ok(None),
    };
    let Some((piece, by_case)) = meaning(letter, legend, fen)? else { return Ok(None) };
    let piece = match mark {
        Mark::Promoted(_) => {
            legend.promoted.get(&letter.to_ascii_uppercase()).cloned().ok_or_else(|| {
                Error::new(format!(
                    "the {} legend has no +{letter}: name one that has, as in --letters shogi",
                    legend.name
                ))
            })?
        }
        // A diagram should show the letters that the user wrote.
        _ if letter.is_alphabetic() => piece.with_letter(letter),
        _ => piece.clone(),
    };
    Ok(Some((piece, side.unwrap_or(by_case))))
}

impl PositionReader<'_> {
    pub(super) fn read_grid(
        &mut self,
        mut grid: Grid,
        title: Option<&str>,
    ) -> Result<ReadPosition> {
        let [with_vacant_letter, fen, _] = &self.defaults;
        let mut own_legend = None;
        if let Layout::Diagram { files, key } = &grid.layout {
            own_legend = key_legend(&grid, key, self.library, self.frame.topology, fen)?;
            // Our reports name the legend in the line above their diagram.
            let named = title
                .and_then(|title| title.split_once(", legend ")?.1.split([')', ':', ' ']).next());
            if let (None, None, Some(name)) = (&own_legend, &self.chosen, named) {
                own_legend = Some(self.library.legend(name)?);
            }
            let legend = own_legend.as_ref().or(self.chosen.as_ref()).unwrap_or(fen);
            grid.rows = plain_rows(&grid, *files, !key.is_empty(), legend)?;
        }
        let default =
            if grid.has_vacant_letter(with_vacant_letter) { with_vacant_letter } else { fen };
        let legend = own_legend.as_ref().or(self.chosen.as_ref()).unwrap_or(default);
        let has_codes = self.library.has_codes(legend);
        if has_codes && legend.promoted.is_empty() {
            grid.prefer_forsyth();
        }
        let pieces = self.pieces_of(&grid, legend)?;
        grid.settle_gaps(legend)?;
        grid.check_strays(legend)?;
        let board = self.board_of(&grid, has_codes)?;
        let mut state = read_fields(&grid.fields, legend, fen).map_err(|error| {
            error.at_line(&grid.source, grid.rows[grid.rows.len() - 1].line, None)
        })?;

        let mut position = Position::new(board.clone());
        let mut movers: Vec<Option<Arc<Mover>>> = vec![None; pieces.len()];
        for (row, column, cell, mark) in grid.placed(&board) {
            let Some(known) = pieces.iter().position(|(known, _)| *known == mark) else { continue };
            let Some((piece, side)) = &pieces[known].1 else { continue };
            let mut put = || match &mut movers[known] {
                Some(mover) => position.put(cell, mover),
                none => position.put(cell, none.insert(self.movers.get(piece, *side, &board)?)),
            };
            put().map_err(|error| error.at_line(&grid.source, row.line, Some(column)))?;
            match mark {
                Mark::Promoted(_) | Mark::OncePawn(_) => state.promoted.push(cell),
                Mark::Coded(Colour::Neutral, ..) => state.neutral.push(cell),
                _ => {}
            }
        }
        Ok(ReadPosition { legend: Some(legend.name.clone()), state, ..ReadPosition::new(position) })
    }

    /// What each different mark stands for. Finds the first fault in reading order, ahead of any
    /// in the shape that it may have caused.
    fn pieces_of(&self, grid: &Grid, legend: &Legend) -> Result<Vec<(Mark, Occupant)>> {
        let (mut pieces, has_vacant_letter) = (Vec::new(), grid.has_vacant_letter(legend));
        for (number, row) in grid.rows.iter().enumerate() {
            for &(column, mark) in &row.marks {
                let cause = match mark {
                    Mark::Run(0) => BAD_RUN.to_owned(),
                    Mark::Run(_) if has_vacant_letter => {
                        "a number among these letters: write each vacant cell".to_owned()
                    }
                    Mark::Run(_) | Mark::Empty | Mark::Vacant(_) | Mark::Hole => continue,
                    _ if pieces.iter().any(|(known, _)| *known == mark) => continue,
                    _ => match piece_of(mark, self.library, legend, &self.defaults[1]) {
                        Ok(piece) => {
                            pieces.push((mark, piece));
                            continue;
                        }
                        Err(error)
                            if number == 0 && grid.rows[grid.rows.len() - 1].line > row.line =>
                        {
                            format!("{error}; if this line is a title, begin it with #")
                        }
                        Err(error) if self.chosen.is_none() && !has_vacant_letter => {
                            format!("{error}; --letters names another")
                        }
                        Err(error) => error.to_string(),
                    },
                };
                return Err(grid.fault(row, column as usize, cause));
            }
        }
        Ok(pieces)
    }

    fn board_of(&self, grid: &Grid, is_forsyth: bool) -> Result<Board> {
        let first = grid
            .rows
            .first()
            .ok_or_else(|| Error::new(format!("{}: the board has no rows", grid.source)))?;
        let at_first = |error: Error| error.at_line(&grid.source, first.line, Some(first.column));
        let other_shape = self
            .frame
            .shape
            .as_ref()
            .filter(|board| !matches!(board.shape(), Shape::Rectangle(..)));
        let flow = self.flow_board(grid, is_forsyth).map_err(at_first)?;
        let shown = match (other_shape, flow) {
            (Some(board), _) => grid.check_ranks(board).map(|()| Ok(board.clone()))?,
            (None, Some(board)) => {
                grid.check_flow(&board)?;
                Board::new(board.width(), board.height())
            }
            (None, None) => {
                let width = first.width();
                if let Some((number, row)) =
                    (1..).zip(&grid.rows).find(|(_, row)| row.width() != width)
                {
                    let cause = format!(
                        "row {number} has {}, but row 1 has {width}",
                        counted(row.width(), "cell")
                    );
                    return Err(grid.fault(row, row.column, cause));
                }
                Board::new(width.try_into().unwrap_or(u32::MAX), grid.rows.len() as u32)
            }
        };
        let shown = shown.map_err(at_first)?;
        let holes = Vec::from_iter(
            grid.placed(&shown)
                .filter(|&(.., mark)| mark == Mark::Hole)
                .map(|(_, _, cell, _)| cell),
        );
        shown.with_holes(holes).and_then(|board| self.frame.fit(board)).map_err(at_first)
    }

    /// The board that the rows fill, if they are not one to a rank. Popeye's Forsyth notation may
    /// leave out each `/`, and the cells after the last piece.
    fn flow_board(&self, grid: &Grid, is_forsyth: bool) -> Result<Option<Board>> {
        let is_one_row = grid.rows.len() == 1;
        let is_one_line = matches!(grid.layout, Layout::Joined)
            || is_one_row && matches!(grid.layout, Layout::Lines);
        if !is_one_line || !grid.fields.trim().is_empty() {
            return Ok(None);
        }
        let (cells, standard) = (grid.rows.iter().map(Row::width).sum::<u64>(), Board::standard());
        let (side, area) = (u64::from(standard.width()), standard.area() as u64);
        let has_long_run = grid.marks().any(|mark| mark.width() > side);
        if let Some(shape) = &self.frame.shape {
            let is_rank = |row: &Row| row.width() == u64::from(shape.width());
            let is_misfit = grid.rows.len() > 1
                && grid.rows.iter().all(|row| {
                    row.width() == grid.rows[0].width()
                        && !is_rank(row)
                        && row.width() % u64::from(shape.width()) != 0
                });
            let flows =
                !is_misfit && (grid.has_numbers() || is_one_row && cells == shape.area() as u64);
            return Ok(flows.then(|| shape.clone()));
        }
        let is_ragged = grid.rows.iter().any(|row| row.width() != grid.rows[0].width());
        if is_forsyth && cells == area && grid.has_numbers() && (is_one_row || is_ragged) {
            return Ok(Some(standard));
        }
        if is_one_row
            && (cells == area
                || has_long_run
                    && (2 * side..area).contains(&cells)
                    && grid.rows[0].marks.len() > 2)
        {
            return Err(Error::new(format!(
                "these {cells} cells may be one rank, or the ranks of {standard} with no / between them: \
                 pass --board {side} or --board {cells}x1"
            )));
        }
        Ok(None)
    }
}
