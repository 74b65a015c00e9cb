//! Diagrams as lines of text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::cast::{Cast, DrawnKind, Symbol};
use super::layout::{file_name, hexagonal_names, level_name, spot};
use super::marks::{COUNT_MEANING, Contents, Grid, Sign};
use super::{Diagram, joined_edges, printable, wrap};
use crate::board::{Lattice, Side};
use crate::text::FIGURINES;

/// The columns between diagrams that stand side by side.
const GUTTER: usize = 4;
const HOLE: &str = "#";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextStyle {
    /// ASCII, for pipes and for `NO_COLOR`.
    Plain,
    /// Chequered by escape codes, with Unicode figures.
    Colour,
}

impl Diagram {
    /// The caption, board and legend, each line ended. A board wider than `width` columns is cut
    /// into strips of files, one below another.
    pub(crate) fn text(&self, style: TextStyle, width: usize) -> String {
        side_by_side(std::slice::from_ref(self), style, width)
    }
}

/// Rows of as many diagrams as fit in `width` columns, with one legend below them all.
pub(crate) fn side_by_side(diagrams: &[Diagram], style: TextStyle, width: usize) -> String {
    let mut pen = Pen { cast: Cast::of(diagrams), style, signs: BTreeSet::new(), counts: false };
    let rows = in_rows(diagrams.iter().flat_map(|diagram| pen.blocks(diagram, width)), width);
    let mut paragraphs: Vec<String> = rows.iter().map(Block::text).collect();
    let legend = wrap(pen.legend(diagrams), "   ", width);
    if !legend.is_empty() {
        paragraphs.push(legend.join("\n") + "\n");
    }
    paragraphs.join("\n")
}

fn in_rows(blocks: impl Iterator<Item = Block>, width: usize) -> Vec<Block> {
    let mut rows: Vec<Block> = Vec::new();
    for block in blocks {
        match rows.last_mut() {
            Some(row) if row.width + GUTTER + block.width <= width => row.append(block),
            _ => rows.push(block),
        }
    }
    rows
}

/// A rectangle of text. Escape codes take no room, so each line carries its width.
#[derive(Default)]
struct Block {
    lines: Vec<(String, usize)>,
    width: usize,
}

impl Block {
    fn push(&mut self, line: String, width: usize) {
        self.lines.push((line, width));
        self.width = self.width.max(width);
    }

    fn push_plain(&mut self, line: String) {
        let width = line.chars().count();
        self.push(line, width);
    }

    fn stack(&mut self, below: Block) {
        below.lines.into_iter().for_each(|(line, width)| self.push(line, width));
    }

    /// Puts another block on the right, with their last lines level.
    fn append(&mut self, other: Block) {
        let missing = other.lines.len().saturating_sub(self.lines.len());
        self.lines.splice(..0, vec![(String::new(), 0); missing]);
        let start = self.width + GUTTER;
        for ((line, used), (more, width)) in
            self.lines.iter_mut().rev().zip(other.lines.iter().rev())
        {
            line.extend([&" ".repeat(start - *used), more.as_str()]);
            *used = start + width;
        }
        self.width = start + other.width;
    }

    fn text(&self) -> String {
        self.lines.iter().flat_map(|(line, _)| [line.trim_end(), "\n"]).collect()
    }
}

/// Draws diagrams, and remembers what the legend must explain.
struct Pen<'a> {
    cast: Cast<'a>,
    style: TextStyle,
    signs: BTreeSet<Sign>,
    counts: bool,
}

impl Pen<'_> {
    fn blocks(&mut self, diagram: &Diagram, width: usize) -> Vec<Block> {
        let mut grid = Grid::of(diagram);
        for &(_, target) in &diagram.arrows {
            let contents = &mut grid.cells[diagram.board.index(target)];
            if contents.piece.is_some() && contents.count == 0 {
                contents.sign.get_or_insert(Sign::GuardedPiece);
            }
        }
        self.signs.extend(grid.cells.iter().flat_map(Contents::signs));
        self.counts |= grid.has_counts();

        let faces = grid.cells.iter().map(|contents| self.face(contents).chars().count());
        let pitch = match (self.style, faces.max().unwrap_or(1)) {
            (TextStyle::Plain, widest @ ..=2) => widest + 1,
            (_, widest) => widest.max(3),
        };
        let mut blocks = match diagram.board.lattice() {
            Lattice::Square => self.level(&grid, 0, pitch, width),
            Lattice::Hexagonal => self.hexagons(&grid, pitch, width),
            Lattice::Cubic => vec![self.levels(&grid, pitch, width)],
        };
        let mut caption = Block::default();
        let lines = wrap(printable(&diagram.caption).split_whitespace(), " ", width);
        lines.into_iter().for_each(|line| caption.push_plain(line));
        caption.stack(std::mem::take(&mut blocks[0]));
        blocks[0] = caption;
        blocks
    }

    /// The levels of a box side by side, in as many rows as they need.
    fn levels(&self, grid: &Grid, pitch: usize, width: usize) -> Block {
        let strips =
            (0..grid.board.levels()).flat_map(|level| self.level(grid, level, pitch, width));
        let mut block = Block::default();
        for row in in_rows(strips, width) {
            if !block.lines.is_empty() {
                block.push_plain(String::new());
            }
            block.stack(row);
        }
        block
    }

    /// A rectangle of cells, in strips that fit the width.
    fn level(&self, grid: &Grid, level: u32, pitch: usize, width: usize) -> Vec<Block> {
        let margins = if grid.board.topology().is_twisted() {
            2 * rank_margin(grid) + 2
        } else {
            rank_margin(grid) + 1
        };
        let files = grid.board.width();
        let strip = (width.saturating_sub(margins) / pitch).clamp(1, files as usize);
        let strips = (0..files).step_by(strip).map(|first| first..files.min(first + strip as u32));
        strips.map(|files| self.strip(grid, level, files, pitch)).collect()
    }

    fn strip(&self, grid: &Grid, level: u32, files: Range<u32>, pitch: usize) -> Block {
        let (board, margin, mut block) = (grid.board, rank_margin(grid), Block::default());
        if board.lattice() == Lattice::Cubic {
            block.push_plain(format!("{:margin$} {:^pitch$}", "", level_name(level)));
        }
        for rank in (0..board.height()).rev() {
            let mut line = format!("{:>margin$} ", rank + 1);
            let cells = files.clone().filter_map(|file| board.index_on([file, rank, level]));
            line.extend(cells.map(|index| self.cell(grid, index, pitch, true)));
            line += self.plain_paper();
            // Beyond a twisted seam, the rank that this one meets.
            let is_seam = board.topology().is_twisted() && files.end == board.width();
            let met = if is_seam { format!("~{}", board.height() - rank) } else { String::new() };
            block.push(line + &met, margin + 1 + pitch * files.len() + met.len());
        }
        // Names of several letters are read downwards, so that they need no wider cells.
        let names: Vec<String> = files.map(|file| file_name(board, file)).collect();
        for depth in 0..names.last().map_or(0, String::len) {
            let letters = names.iter().map(|name| name.get(depth..=depth).unwrap_or(""));
            let letters: String = letters.map(|letter| format!("{letter:^pitch$}")).collect();
            block.push_plain(format!("{:margin$} {letters}", ""));
        }
        block
    }

    /// Hexagons two lines high, in strips that fit the width. Each file is half a cell off the last.
    fn hexagons(&self, grid: &Grid, pitch: usize, width: usize) -> Vec<Block> {
        let (board, names) = (grid.board, hexagonal_names(grid.board, 1));
        // Three columns to a file make the hexagons nearly regular.
        let pitch = names.iter().map(|(_, name)| name.len()).fold(pitch.max(3), usize::max);
        let in_a_strip = (width / pitch).max(1) as i64;
        let mut strips: BTreeMap<i64, BTreeMap<i64, BTreeMap<usize, String>>> = BTreeMap::new();
        let mut put = |(file, depth): (i64, i64), text: String| {
            let (strip, column) = ((file + 1) / in_a_strip, (file + 1) % in_a_strip);
            strips
                .entry(strip)
                .or_default()
                .entry(depth)
                .or_default()
                .insert(column as usize, text);
        };
        for index in 0..board.area() {
            let (file, depth) = spot(board, index);
            put((file, depth), self.cell(grid, index, pitch, true) + self.plain_paper());
            put((file, depth + 1), self.cell(grid, index, pitch, false) + self.plain_paper());
        }
        names.into_iter().for_each(|(spot, name)| put(spot, format!("{name:^pitch$}")));
        let block = |lines: BTreeMap<i64, BTreeMap<usize, String>>| {
            let mut block = Block::default();
            let depths = lines.keys().next().zip(lines.keys().last());
            for depth in depths.into_iter().flat_map(|(&top, &bottom)| top..=bottom) {
                let (mut line, mut columns) = (String::new(), 0);
                for (&column, text) in lines.get(&depth).into_iter().flatten() {
                    line.extend([&" ".repeat((column - columns) * pitch), text.as_str()]);
                    columns = column + 1;
                }
                block.push(line, columns * pitch);
            }
            block
        };
        strips.into_values().map(block).collect()
    }

    /// Ends the colours of a cell.
    fn plain_paper(&self) -> &'static str {
        if self.style == TextStyle::Colour { "\x1b[0m" } else { "" }
    }

    /// One line of a cell: that with its face, or one of bare paper.
    fn cell(&self, grid: &Grid, index: usize, pitch: usize, has_face: bool) -> String {
        let (contents, hole) = (&grid.cells[index], grid.board.is_hole(index));
        let face = match (has_face, hole) {
            (false, _) => String::new(),
            (true, true) => HOLE.to_owned(),
            (true, false) => self.face(contents),
        };
        match self.style {
            TextStyle::Plain => format!("{face:^pitch$}"),
            TextStyle::Colour if hole => format!("\x1b[0m{face:^pitch$}"),
            TextStyle::Colour => {
                let paper = match (grid.board.colour(index), grid.board.colours()) {
                    (0, 2) | (1, 3) => 180,
                    (0, _) => 137,
                    _ => 230,
                };
                let ink = match contents.sign {
                    Some(Sign::Fault | Sign::Capture) => 124,
                    Some(Sign::Safe) => 22,
                    _ if contents.piece.is_some() => 16,
                    _ => 19,
                };
                format!("\x1b[1;38;5;{ink};48;5;{paper}m{face:^pitch$}")
            }
        }
    }

    fn face(&self, contents: &Contents) -> String {
        let mut face = contents.piece.map(|piece| self.piece(self.cast.kind(piece), piece.side));
        if contents.count > 0 {
            face.get_or_insert_default().push_str(&contents.count.to_string());
        }
        if face.is_none() && contents.signs().next().is_none() {
            return if self.style == TextStyle::Plain { "." } else { "" }.to_owned();
        }
        let bare = face.unwrap_or_else(|| " ".repeat(usize::from(contents.sign.is_none())));
        contents.signs().fold(bare, |face, sign| self.sign(sign, &face))
    }

    fn piece(&self, kind: &DrawnKind, side: Side) -> String {
        // Few terminal fonts have Unicode's turned figures, so those pieces keep their letters.
        match (self.style, kind.symbol, side) {
            (TextStyle::Colour, Some(Symbol { figure, degrees: 0 }), _) => {
                FIGURINES[side as usize][figure].into()
            }
            (_, _, Side::White) => kind.label.clone(),
            (_, _, Side::Black) => kind.label.to_lowercase(),
        }
    }

    /// A sign, round whatever else is on its cell.
    fn sign(&self, sign: Sign, inside: &str) -> String {
        match sign {
            Sign::Safe => "o".to_owned(),
            Sign::Guarded | Sign::MoveAndGuard if self.style == TextStyle::Colour => "•".to_owned(),
            Sign::Guarded | Sign::MoveAndGuard => "*".to_owned(),
            Sign::GuardOnly => ":".to_owned(),
            Sign::MoveOnly => "+".to_owned(),
            Sign::GuardedPiece => format!("({inside})"),
            Sign::Capture => format!("[{inside}]"),
            Sign::Hurdle => format!("/{inside}\\"),
            Sign::Fault => format!("!{inside}!"),
            Sign::Landing => format!("<{inside}>"),
        }
    }

    fn legend(&self, diagrams: &[Diagram]) -> Vec<String> {
        let mut entries = Vec::new();
        for kind in &self.cast.kinds {
            let faces: Vec<_> = kind.sides.iter().map(|&side| self.piece(kind, side)).collect();
            entries.push(format!("{} {}", faces.join("/"), kind.name));
        }
        let lettered = |kind: &DrawnKind| self.piece(kind, Side::Black).is_ascii();
        if self.cast.kinds.iter().any(|kind| kind.sides.contains(&Side::Black) && lettered(kind)) {
            entries.push("(Black in lower case)".to_owned());
        }
        entries.extend(
            self.signs.iter().map(|&sign| format!("{} {}", self.sign(sign, " "), sign.meaning())),
        );
        if self.counts {
            entries.push(format!("1,2,.. {COUNT_MEANING}"));
        }
        let boards = || diagrams.iter().map(|diagram| &diagram.board);
        if boards().any(|board| board.has_holes()) {
            entries.push(format!("{HOLE} hole"));
        }
        let joins: BTreeSet<_> = boards().filter_map(joined_edges).collect();
        entries.extend(joins.into_iter().map(str::to_owned));
        entries
    }
}

fn rank_margin(grid: &Grid) -> usize {
    grid.board.height().to_string().len()
}
