//! Arrangements one after another, or one at random.

use std::io::Write;
use std::time::{Duration, Instant};

use clap::Args;

use super::reports::{OutputArgs, Printer};
use crate::arrange::go_on_if;
use crate::cli::console::{Console, Outcome, Status, note};
use crate::cli::input::new_seed;
use crate::cli::progress::Watcher;
use crate::error::Error;
use crate::formats::diagram::{Diagram, side_by_side};

use crate::formats::table::TableFormat;
use crate::request::solve::{
    Arrangement, Boards, Layout, PointGroup, Problem, Selection, SolveReport, gallery,
};
use crate::text::counted;

/// The most cells, over all its diagrams, that a gallery holds.
const MAX_GALLERY_CELLS: usize = 2_000_000;
/// Output that comes faster than this is left to the buffer.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Args)]
#[command(next_help_heading = "Listing")]
pub(super) struct ListArgs {
    /// List the arrangements as they are found, instead of counting them
    #[arg(long)]
    list: bool,
    /// List only one of those that are rotations or reflections of each other: G in all
    #[arg(long, requires = "list")]
    distinct: bool,
    /// List only this class: asymmetric, axial, rotary, biaxial, birotary or octonary; or
    /// on other cells a point group, such as C3v
    #[arg(long, value_name = "NAME", requires = "list", alias = "symmetry")]
    class: Option<PointGroup>,
    /// List no more than so many on each board
    #[arg(long, value_name = "N", requires = "list")]
    limit: Option<u64>,
    /// Draw one of the T arrangements, uniformly at random
    #[arg(long, conflicts_with_all = ["list", "distinct", "class", "limit"])]
    random: bool,
    /// The same seed gives the same arrangement [default: a new one, which is reported]
    #[arg(long, value_name = "N", requires = "random", conflicts_with = "list")]
    seed: Option<u64>,
}

impl ListArgs {
    pub(super) fn is_asked(&self) -> bool {
        self.list || self.random
    }

    pub(super) fn run(
        &self,
        problem: &Problem,
        boards: Boards,
        output: &OutputArgs,
        watcher: &Watcher,
        console: &mut Console,
    ) -> Outcome {
        if !matches!(output.format(false, console)?, TableFormat::Text | TableFormat::Json) {
            return Err(Error::new("arrangements are drawn as text or written as JSON").into());
        }
        if self.random {
            return self.draw(problem, boards, output, watcher, console);
        }
        output.check_svg()?;
        let selection = Selection {
            distinct: self.distinct,
            class: None,
            point_group: self.class,
            limit: self.limit,
        };
        let mut pages = Pages::new(console, watcher, output.svg.is_some());
        let mut status = Status::Done;
        for board in boards.iter() {
            let (problem, mut written) = (problem.on(&board), Ok(()));
            let report = problem.list_and_report(&watcher.control, selection, |arrangement| {
                written = pages.add(arrangement);
                go_on_if(written.is_ok())
            })?;
            written?;
            watcher.aside(|| pages.end_board(&report, selection))?;
            status = pages.console.heed(report.stopped());
            if status == Status::Stopped {
                break;
            }
        }
        if let (Some(path), Some(kept)) = (&output.svg, &pages.kept) {
            pages.console.save(path, &gallery(kept).svg())?;
        }
        Ok(status)
    }

    fn draw(
        &self,
        problem: &Problem,
        boards: Boards,
        output: &OutputArgs,
        watcher: &Watcher,
        console: &mut Console,
    ) -> Outcome {
        boards.only_board("a random draw")?;
        let layout = |format, figure| Layout::of_problem(problem, &boards, format, figure);
        let mut printer = Printer::new(output, boards.clone(), None, console, layout)?;
        let report =
            problem.draw_and_report(&watcher.control, self.seed.unwrap_or_else(new_seed))?;
        watcher.aside(|| printer.print(&report))?;
        printer.finish()
    }
}

/// Writes a listing, with as many diagrams side by side as fit.
struct Pages<'a> {
    console: &'a mut Console,
    watcher: &'a Watcher,
    /// The diagrams that wait for their row to fill.
    row: Vec<Diagram>,
    row_length: usize,
    /// The number of arrangements listed on this board.
    listed: u64,
    /// The arrangements for the gallery, if there is to be one.
    kept: Option<Vec<Arrangement>>,
    kept_cells: usize,
    flushed: Option<Instant>,
}

impl<'a> Pages<'a> {
    fn new(console: &'a mut Console, watcher: &'a Watcher, has_gallery: bool) -> Pages<'a> {
        let kept = has_gallery.then(Vec::new);
        Pages {
            console,
            watcher,
            row: Vec::new(),
            row_length: 1,
            listed: 0,
            kept,
            kept_cells: 0,
            flushed: None,
        }
    }

    fn add(&mut self, arrangement: Arrangement) -> Outcome<()> {
        self.listed += 1;
        let watcher = self.watcher;
        watcher.aside(|| self.write(&arrangement))?;
        if let Some(kept) = &mut self.kept {
            self.kept_cells += arrangement.board().area();
            if self.kept_cells > MAX_GALLERY_CELLS {
                let cause = format!(
                    "a gallery holds {MAX_GALLERY_CELLS} cells, which is {} of these; choose fewer \
                     with --limit, --distinct or --class",
                    kept.len()
                );
                return Err(Error::new(cause).into());
            }
            kept.push(arrangement);
        }
        Ok(())
    }

    fn write(&mut self, arrangement: &Arrangement) -> Outcome<()> {
        if self.console.json {
            self.console.json_line(arrangement)?;
        } else {
            if self.listed == 1 {
                self.write_heading(&arrangement.heading())?;
                self.row_length = self.most_in_a_row(arrangement.diagram());
            }
            let caption = format!("{}. {}", self.listed, arrangement.point_group());
            self.row.push(Diagram { caption, ..arrangement.diagram() });
            if self.row.len() == self.row_length {
                self.end_row()?;
            }
        }
        if self.watcher.is_shown() || self.flushed.is_none_or(|at| at.elapsed() > FLUSH_INTERVAL) {
            self.console.flush()?;
            self.flushed = Some(Instant::now());
        }
        Ok(())
    }

    fn write_heading(&mut self, heading: &str) -> Outcome<()> {
        let gap = if self.flushed.is_some() { "\n" } else { "" };
        Ok(write!(self.console, "{gap}{heading}")?)
    }

    /// How many diagrams like this one fit side by side, with long captions.
    fn most_in_a_row(&self, diagram: Diagram) -> usize {
        let diagram = Diagram { caption: format!("1000. {}", PointGroup::C1), ..diagram };
        let height = |copies| {
            let row = vec![diagram.clone(); copies];
            side_by_side(&row, self.console.style, self.console.width).lines().count()
        };
        let alone = height(1);
        (1..self.console.width).find(|&copies| height(copies + 1) > alone).unwrap_or(1)
    }

    fn end_row(&mut self) -> Outcome<()> {
        if !self.row.is_empty() {
            let text = side_by_side(&self.row, self.console.style, self.console.width);
            write!(self.console, "\n{text}")?;
            self.row.clear();
        }
        Ok(())
    }

    fn end_board(&mut self, report: &SolveReport, selection: Selection) -> Outcome<()> {
        self.end_row()?;
        let stop = report.stop_in_words().map(|words| words + " The list is not complete.");
        match (self.console.json, stop) {
            (true, None) => {}
            (true, Some(stop)) => {
                self.console.report(report)?;
                note(&stop);
            }
            (false, stop) => {
                if self.listed == 0 {
                    self.write_heading(&report.heading())?;
                }
                let summary = summary(self.listed, report, selection);
                writeln!(self.console, "\n{summary}")?;
                stop.map_or(Ok(()), |stop| writeln!(self.console, "{stop}"))?;
            }
        }
        (self.listed, self.flushed) = (0, Some(Instant::now()));
        Ok(self.console.flush()?)
    }
}

/// As "Listed 3 distinct birotary arrangements of 32 pieces."
fn summary(listed: u64, report: &SolveReport, selection: Selection) -> String {
    let distinct = if selection.distinct { "distinct " } else { "" };
    let class = selection.symmetry().map(|class| format!("{class} ")).unwrap_or_default();
    let what = counted(listed, &format!("{distinct}{class}arrangement"));
    let score = report.best_in_words().map(|score| format!(" with {score}")).unwrap_or_default();
    let limit = if selection.limit == Some(listed) { ", which is the limit" } else { "" };
    format!("Listed {what}{score}{limit}.")
}
