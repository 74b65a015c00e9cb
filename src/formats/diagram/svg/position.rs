//! One diagram at full size.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::super::Diagram;
use super::super::cast::Cast;
use super::super::layout::{file_name, hexagonal_names, level_name};
use super::super::marks::{COUNT_MEANING, Contents, Grid, Sign};
use super::board::{
    board_entries, border, centre, corner, extent, hole, is_hexagonal, level_corners, level_extent,
    on_each_level, piece_entries,
};
use super::canvas::{Canvas, Frame, LegendEntry};
use super::style::CELL;
use super::{figures, hexagons, signs};
use crate::board::{Board, Cell, Lattice, Side};

const LIGHT: &str = "#f7f1e3";
const DARK: &str = "#cdb891";
const MEDIUM: &str = "#e4d6b8";
const PIXELS_PER_UNIT: f64 = 0.48;
/// A board with a longer side than this is shown no larger, and its lettering no smaller.
const FULL_SIZE_CELLS: f64 = 16.0;

/// A diagram in parts, for a page that sets the legend itself.
#[derive(Debug, Serialize)]
pub(crate) struct Parts {
    /// A document in which a cell is 100 units square and the top left corner is the origin.
    pub board: String,
    pub legend: Vec<LegendLine>,
}

#[derive(Debug, Serialize)]
pub(crate) struct LegendLine {
    /// A document for each icon.
    pub icons: Vec<String>,
    pub meaning: String,
}

/// A drawing that may recur on many cells.
#[derive(PartialEq, Eq, Hash)]
enum Stamp<'a> {
    Hole,
    Sign(Sign),
    Piece(&'a str, Side),
    Count(u32),
    Badge(u32),
}

impl Diagram {
    /// The text of an SVG file: the board, then its caption and legend.
    pub fn svg(&self) -> String {
        let zoom = zoom(&self.board);
        let (mut canvas, legend) = self.draw_board(zoom);
        let mut frame = coordinates(&mut canvas, &self.board, zoom);
        let below = frame.top + frame.height + 12.0 * zoom;
        let width = extent(&self.board).0.max(5.0 * CELL * zoom);
        let mut notes = Frame { left: 0.0, top: below, width, height: 0.0 };
        canvas.paragraph(&self.caption, &mut notes, 34.0 * zoom, r#" font-weight="bold""#);
        canvas.legend(&legend, &mut notes, 26.0 * zoom);
        if notes.height > 0.0 {
            frame.width = frame.width.max(notes.width - frame.left);
            frame.height = below + notes.height - frame.top;
        }
        canvas.finish(&self.title(), &frame, 20.0 * zoom, PIXELS_PER_UNIT / zoom, true)
    }

    pub(crate) fn svg_parts(&self) -> Parts {
        // A page scrolls a large board instead of shrinking it.
        let zoom = zoom(&self.board).min(1.8);
        let (mut canvas, legend) = self.draw_board(zoom);
        let frame = coordinates(&mut canvas, &self.board, zoom);
        let line = |LegendEntry { icons, meaning }| {
            let icon = |drawing: &String| {
                let mut canvas = Canvas::default();
                canvas.draw(drawing);
                let square = Frame { left: 0.0, top: 0.0, width: CELL, height: CELL };
                canvas.finish(&meaning, &square, 0.0, PIXELS_PER_UNIT, false)
            };
            LegendLine { icons: icons.iter().map(icon).collect(), meaning }
        };
        let scale = PIXELS_PER_UNIT / zoom;
        Parts {
            board: canvas.finish(&self.title(), &frame, 0.0, scale, false),
            legend: legend.into_iter().map(line).collect(),
        }
    }

    fn title(&self) -> String {
        if self.caption.is_empty() { format!("{} board", self.board) } else { self.caption.clone() }
    }

    fn draw_board(&self, zoom: f64) -> (Canvas, Vec<LegendEntry>) {
        let (board, grid, cast) = (&self.board, Grid::of(self), Cast::of([self]));
        let mut canvas = Canvas::default();
        chequer(&mut canvas, board);
        let drawn = if is_hexagonal(board) { hexagons::sign } else { signs::sign };
        let mut ids = FxHashMap::default();
        let mut stamp = |canvas: &mut Canvas, index, stamp, draw: &dyn Fn() -> String| {
            let class = match stamp {
                Stamp::Hole => "hole",
                Stamp::Piece(..) => "piece",
                _ => "mark",
            };
            let id = ids.entry(stamp).or_insert_with(|| canvas.define(draw()));
            canvas.place(id, class, corner(board, board.cell(index)));
        };
        for (index, contents) in grid.cells.iter().enumerate() {
            if board.is_hole(index) {
                stamp(&mut canvas, index, Stamp::Hole, &|| hole(board));
            }
            for sign in contents.signs() {
                stamp(&mut canvas, index, Stamp::Sign(sign), &|| drawn(sign));
            }
            if let Some(piece) = contents.piece {
                let draw = || figures::piece(cast.kind(piece), piece.side);
                stamp(&mut canvas, index, Stamp::Piece(&piece.name, piece.side), &draw);
            }
        }
        if !self.arrows.is_empty() {
            let outline = |&(from, to): &(Cell, Cell)| {
                signs::arrow(centre(board, from), centre(board, to), 26.0)
            };
            canvas.draw(&signs::arrows(&self.arrows.iter().map(outline).collect::<String>()));
        }
        for (index, &Contents { count, piece, .. }) in grid.cells.iter().enumerate() {
            match (count, piece) {
                (0, _) => {}
                (_, None) => {
                    stamp(&mut canvas, index, Stamp::Count(count), &|| signs::count(count))
                }
                (_, Some(_)) => {
                    stamp(&mut canvas, index, Stamp::Badge(count), &|| signs::badge(count))
                }
            }
        }
        canvas.draw(&border(board, (5.0 * zoom).round()));
        (canvas, self.legend(&grid, &cast))
    }

    fn legend(&self, grid: &Grid, cast: &Cast) -> Vec<LegendEntry> {
        let mut legend = piece_entries(cast);
        let used: BTreeSet<Sign> = grid.cells.iter().flat_map(Contents::signs).collect();
        let icon = |sign| match is_hexagonal(&self.board) && hexagons::fills_cell(sign) {
            true => {
                format!(r#"<g transform="matrix(.7 0 0 .7 15 15)">{}</g>"#, hexagons::sign(sign))
            }
            false => signs::sign(sign),
        };
        legend.extend(used.into_iter().map(|sign| LegendEntry::new(icon(sign), sign.meaning())));
        if grid.has_counts() {
            legend.push(LegendEntry::new(signs::count(2), COUNT_MEANING));
        }
        if !self.arrows.is_empty() {
            let arrow = signs::arrow((0.0, 50.0), (CELL, 50.0), 8.0);
            legend.push(LegendEntry::new(signs::arrows(&arrow), "guards"));
        }
        legend.extend(board_entries([&self.board].into_iter()));
        legend
    }
}

/// How much larger than usual lettering must be, beside the cells, to be read.
fn zoom(board: &Board) -> f64 {
    let (width, height) = extent(board);
    // Levels side by side make a wide picture, but not a tall one.
    let width = if board.levels() > 1 { width / 2.0 } else { width };
    (width.max(height) / CELL / FULL_SIZE_CELLS).max(1.0)
}

fn chequer(canvas: &mut Canvas, board: &Board) {
    if is_hexagonal(board) {
        for (colour, fill) in (0..).zip([DARK, MEDIUM, LIGHT]) {
            let cells = hexagons::cells(board, |index| board.colour(index) == colour);
            canvas.draw(&format!(r#"<path d="{cells}" fill="{fill}"/>"#));
        }
        return;
    }
    let (width, height) = level_extent(board);
    canvas.draw(&on_each_level(
        board,
        &format!(r#"<path d="M0 0h{width}v{height}H0z" fill="{LIGHT}"/>"#),
    ));
    // The dark cells of a rank are the dashes of one thick line.
    let lines = board.rows().into_iter().rev().filter_map(|mut row| {
        let right = centre(board, board.cell(row.end - 1)).0 + CELL / 2.0;
        let (x, y) = centre(board, board.cell(row.find(|&index| board.colour(index) == 0)?));
        Some(format!("M{} {y}H{right}", x - CELL / 2.0))
    });
    canvas.draw(&format!(
        r#"<path d="{}" stroke="{DARK}" stroke-width="{CELL}" stroke-dasharray="{CELL}" stroke-linecap="butt"/>"#,
        lines.collect::<String>()
    ));
}

/// Names the files, ranks and levels, as many as there is room for. Gives the frame of the whole.
fn coordinates(canvas: &mut Canvas, board: &Board, zoom: f64) -> Frame {
    const CENTRED: &str = r#" text-anchor="middle""#;
    let (width, height) = extent(board);
    // Between levels there is no more room however large the box.
    let size = 28.0 * if board.levels() > 1 { zoom.min(1.5) } else { zoom };
    let every = (size * 1.8 / CELL).ceil() as usize;
    let numbers = size * (0.7 + 0.65 * board.height().to_string().len() as f64);
    if is_hexagonal(board) {
        for (spot, name) in hexagonal_names(board, every) {
            let (x, y) = hexagons::centre_of_spot(spot);
            // A name keeps closer to its cell than the next cell would.
            let nearer = if name.starts_with(char::is_alphabetic) { size - 55.0 } else { 0.0 };
            canvas.text(&name, (x, y + nearer + size * 0.33), size, CENTRED);
        }
        let rim = numbers + 10.0;
        return Frame {
            left: -rim,
            top: -rim,
            width: width + 2.0 * rim,
            height: height + 2.0 * rim,
        };
    }
    let ((level_width, level_height), is_twisted) =
        (level_extent(board), board.topology().is_twisted());
    for (level, (left, top)) in (0..).zip(level_corners(board)) {
        for file in (0..board.width()).step_by(every) {
            let at = (left + (f64::from(file) + 0.5) * CELL, top + level_height + size * 1.25);
            canvas.text(&file_name(board, file), at, size, CENTRED);
        }
        for rank in (0..board.height()).step_by(every) {
            let y = top + level_height - (f64::from(rank) + 0.5) * CELL + size * 0.33;
            canvas.text(
                &(rank + 1).to_string(),
                (left - size * 0.55, y),
                size,
                r#" text-anchor="end""#,
            );
            if is_twisted {
                let (met, x) = (board.height() - rank, left + level_width + size * 0.55);
                canvas.text(&met.to_string(), (x, y), size, r#" font-style="italic""#);
            }
        }
        if board.lattice() == Lattice::Cubic {
            let at = (left + level_width / 2.0, top - size * 0.6);
            canvas.text(
                &level_name(level),
                at,
                size * 1.2,
                &format!(r#"{CENTRED} font-weight="bold""#),
            );
        }
    }
    let rim = size * if every > 1 { 0.8 } else { 0.3 };
    let top = if board.lattice() == Lattice::Cubic { size * 1.8 } else { rim };
    let right = if is_twisted { numbers } else { rim };
    Frame {
        left: -numbers,
        top: -top,
        width: numbers + width + right,
        height: top + height + size * 1.6,
    }
}
