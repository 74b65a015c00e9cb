//! A sheet of many arrangements in the small style, where a cell's shade says what is on it.

use super::super::Diagram;
use super::super::cast::Cast;
use super::super::marks::Grid;
use super::board::{
    board_entries, border, centre, corner, extent, hole, is_hexagonal, level_extent, on_each_level,
    outline_at,
};
use super::canvas::{Canvas, Frame, LegendEntry, text_width};
use super::style::{CELL, INK, PAPER};
use super::{font, hexagons, signs};
use crate::board::Side;

const VACANT: &str = "#a9a9a9";
const RULING: &str = "#6e6e6e";
const PIXELS_PER_UNIT: f64 = 0.14;
/// The sheet's measures are in pixels.
const SHEET_WIDTH: f64 = 720.0;
const GAP: f64 = 16.0;
const CAPTION_SIZE: f64 = 11.0;

/// Arrangements in titled groups.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gallery {
    pub title: String,
    pub groups: Vec<DiagramGroup>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DiagramGroup {
    pub title: String,
    /// A piece is black if a `Guard` or `Count` mark or an arrow says that it is guarded.
    pub diagrams: Vec<Diagram>,
}

impl Gallery {
    pub(crate) fn svg(&self) -> String {
        let diagrams = || self.groups.iter().flat_map(|group| &group.diagrams);
        let cast = Cast::of(diagrams());
        let mut canvas = Canvas::default();
        let mut sheet = Frame { left: 0.0, top: 0.0, width: SHEET_WIDTH, height: 0.0 };
        canvas.paragraph(&self.title, &mut sheet, 20.0, r#" font-weight="bold""#);
        let mut shades = Vec::new();
        for group in &self.groups {
            sheet.height += GAP / 2.0;
            canvas.paragraph(&group.title, &mut sheet, 15.0, r#" font-style="italic""#);
            let mut at = (0.0, sheet.height + GAP / 2.0);
            for diagram in &group.diagrams {
                let (width, height) = extent(&diagram.board);
                let scale = PIXELS_PER_UNIT.min(SHEET_WIDTH / width.max(height));
                let room = (width * scale).max(text_width(&diagram.caption, CAPTION_SIZE));
                if at.0 > 0.0 && at.0 + room > SHEET_WIDTH {
                    at = (0.0, sheet.height + GAP / 2.0);
                }
                canvas.draw(&format!(
                    r#"<g class="arrangement" transform="translate({:.0} {:.0}) scale({scale:.5})">"#,
                    at.0, at.1
                ));
                miniature(&mut canvas, diagram, &cast, &mut shades);
                canvas.draw("</g>");
                let mut bottom = at.1 + height * scale;
                if !diagram.caption.is_empty() {
                    bottom += CAPTION_SIZE * 1.3;
                    canvas.text(&diagram.caption, (at.0, bottom), CAPTION_SIZE, "");
                }
                sheet.width = sheet.width.max(room);
                sheet.height = sheet.height.max(bottom + GAP / 2.0);
                at.0 += room + GAP;
            }
        }

        let mut legend = vec![LegendEntry::new(signs::swatch(VACANT), "vacant")];
        for (shade, meaning) in [(PAPER, "unguarded piece"), (INK, "guarded piece")] {
            legend.extend(
                shades.contains(&shade).then(|| LegendEntry::new(signs::swatch(shade), meaning)),
            );
        }
        if is_mixed(&cast) {
            for (kind, &side) in
                cast.kinds.iter().flat_map(|kind| kind.sides.iter().map(move |side| (kind, side)))
            {
                let owner = if side == Side::Black { "Black's " } else { "" };
                legend.push(LegendEntry::new(
                    label(&kind.label, side, INK),
                    &format!("{owner}{}", kind.name),
                ));
            }
        }
        legend.extend(board_entries(diagrams().map(|diagram| &diagram.board)));
        canvas.legend(&legend, &mut sheet, 12.0);
        canvas.finish(&self.title, &sheet, GAP, 1.0, true)
    }
}

impl Diagram {
    /// The board alone, in the small style.
    pub(crate) fn svg_thumbnail(&self) -> String {
        let (mut canvas, (width, height)) = (Canvas::default(), extent(&self.board));
        miniature(&mut canvas, self, &Cast::of([self]), &mut Vec::new());
        let frame = Frame { left: 0.0, top: 0.0, width, height };
        // The arrowheads of a twisted seam stand out from the border.
        let margin = if self.board.topology().is_twisted() { 35.0 } else { 10.0 };
        canvas.finish(&self.caption, &frame, margin, PIXELS_PER_UNIT, false)
    }
}

/// Whether pieces need letters to be told apart.
fn is_mixed(cast: &Cast) -> bool {
    cast.kinds.iter().map(|kind| kind.sides.len()).sum::<usize>() > 1
}

/// Black's letters are underlined, since shade is taken.
fn label(text: &str, side: Side, colour: &str) -> String {
    let letter = font::write(text, (50.0, 50.0), (70.0, 54.0), colour);
    match side {
        Side::White => letter,
        Side::Black => {
            format!(r#"{letter}<path d="M20 90h60" stroke="{colour}" stroke-width="7"/>"#)
        }
    }
}

/// Draws one arrangement, and adds the shades of its pieces to `shades`.
fn miniature(canvas: &mut Canvas, diagram: &Diagram, cast: &Cast, shades: &mut Vec<&'static str>) {
    let (board, grid) = (&diagram.board, Grid::of(diagram));
    let (width, height) = level_extent(board);
    let (ground, lines) = if is_hexagonal(board) {
        let cells = hexagons::cells(board, |_| true);
        (cells.clone(), cells)
    } else {
        let files =
            (1..board.width()).map(|file| format!("M{} 0V{height}", f64::from(file) * CELL));
        let ranks =
            (1..board.height()).map(|rank| format!("M0 {}H{width}", f64::from(rank) * CELL));
        (format!("M0 0h{width}v{height}H0z"), files.chain(ranks).collect())
    };
    canvas.draw(&on_each_level(board, &format!(r#"<path d="{ground}" fill="{VACANT}"/>"#)));
    for (guarded, shade, contrast) in [(false, PAPER, INK), (true, INK, PAPER)] {
        let pieces =
            || diagram.pieces.iter().filter(|piece| grid.at(piece.cell).guarded == guarded);
        let cells: String =
            pieces().map(|piece| outline_at(board, centre(board, piece.cell))).collect();
        if cells.is_empty() {
            continue;
        }
        canvas.draw(&format!(r#"<path d="{cells}" fill="{shade}"/>"#));
        if !shades.contains(&shade) {
            shades.push(shade);
        }
        for piece in pieces().filter(|_| is_mixed(cast)) {
            let id = canvas.define(label(&cast.kind(piece).label, piece.side, contrast));
            canvas.place(&id, "piece", corner(board, piece.cell));
        }
    }
    if board.has_holes() {
        let id = canvas.define(hole(board));
        board.holes().for_each(|hole| canvas.place(&id, "hole", corner(board, hole)));
    }
    let ruling = format!(r#"<path d="{lines}" fill="none" stroke="{RULING}" stroke-width="5"/>"#);
    canvas.draw(&on_each_level(board, &ruling));
    canvas.draw(&border(board, 10.0));
}
