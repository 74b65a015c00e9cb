//! Writes reports as they come: singly, as a table or as JSON.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::board::Board;
use crate::cli::console::{Console, Outcome, Status, note};
use crate::cli::files::is_stdout;
use crate::error::{Error, Result};
use crate::formats::diagram::{Diagram, DiagramGroup, Gallery, side_by_side};
use crate::formats::table::TableFormat;
use crate::request::Report;
use crate::request::solve::{Boards, Figure, Fitting, Layout, SolveReport};
use crate::text::AtomicFile;

/// An example on a board with a longer side is drawn only if it is asked for.
const LONGEST_SIDE_DRAWN: u32 = 40;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(in crate::cli) struct OutputArgs {
    /// text, json, csv, markdown or bfile (for the OEIS)
    #[arg(long, value_name = "FORMAT")]
    format: Option<TableFormat>,
    /// What a b-file or formula gives: pieces, total, distinct, sum, sum_distinct, safe, open or a
    /// symmetry class
    #[arg(long, value_name = "NAME")]
    pub column: Option<Figure>,
    /// Draw the example of each board in a range, or of a large board
    #[arg(long)]
    pub diagram: bool,
    /// Draw the example in an SVG file, or a gallery of those listed or of a range
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

impl OutputArgs {
    /// Settles the format, and tells the console whether the output is JSON.
    pub(super) fn format(&self, has_formula: bool, console: &mut Console) -> Result<TableFormat> {
        let usual = if console.json { TableFormat::Json } else { TableFormat::Text };
        let format = self.format.unwrap_or(usual);
        let clash = if console.json && format != TableFormat::Json {
            "--json and --format ask for different formats"
        } else if self.column.is_some() && format != TableFormat::BFile && !has_formula {
            "--column chooses the numbers of a b-file or a formula, so it needs --format bfile or --formula"
        } else if self.diagram && format != TableFormat::Text {
            "--diagram draws among text only; --svg goes with any format"
        } else {
            console.json = format == TableFormat::Json;
            return Ok(format);
        };
        Err(Error::new(clash))
    }

    /// Tries the drawing's path first, so that a long search is not lost to one that cannot be
    /// written.
    pub(super) fn check_svg(&self) -> Result<()> {
        let is_new_or_plain = |path: &&PathBuf| !path.exists() || path.is_file() || path.is_dir();
        let path = self.svg.as_ref().filter(is_new_or_plain).filter(|path| !is_stdout(path));
        path.map_or(Ok(()), |path| AtomicFile::create(path).map(drop))
    }
}

pub(super) struct Printer<'a> {
    args: &'a OutputArgs,
    boards: Boards,
    console: &'a mut Console,
    /// The table that is being written. `None` unless the output is a table.
    layout: Option<Layout>,
    fitting: Option<Fitting>,
    /// The examples still to be drawn.
    examples: Vec<Diagram>,
    title: String,
    printed: usize,
    status: Status,
}

impl<'a> Printer<'a> {
    /// Refuses what it could not print, before any search.
    pub(super) fn new(
        args: &'a OutputArgs,
        boards: Boards,
        fitting: Option<Fitting>,
        console: &'a mut Console,
        layout: impl FnOnce(TableFormat, Option<Figure>) -> Result<Layout>,
    ) -> Result<Printer<'a>> {
        args.check_svg()?;
        let format = args.format(fitting.is_some(), console)?;
        let is_single = format == TableFormat::Text && !boards.is_range();
        let is_table = !is_single && format != TableFormat::Json;
        Ok(Printer {
            layout: is_table.then(|| layout(format, args.column)).transpose()?,
            examples: Vec::new(),
            title: String::new(),
            printed: 0,
            status: Status::Done,
            fitting,
            args,
            boards,
            console,
        })
    }

    pub(super) fn print(&mut self, report: &SolveReport) -> Outcome<()> {
        match &mut self.layout {
            Some(layout) => self.console.write_all(layout.rows(report).as_bytes())?,
            None => self.console.report(report)?,
        }
        let is_prose = self.layout.is_none() && !self.console.json;
        let is_drawn = is_prose && (self.args.diagram || is_small(report.board()));
        if let Some(example) = report.example().filter(|_| is_drawn) {
            writeln!(self.console)?;
            self.console.draw(&example.diagram())?;
        }
        self.console.flush()?;
        self.status = self.status.max(self.console.heed(report.stopped()));
        if let Some(words) = report.stop_in_words().filter(|_| !is_prose) {
            note(&format!("{}: {words}", report.board()));
        }
        if self.args.svg.is_some() || self.args.diagram && !is_prose {
            self.title = report.caption();
            self.examples.extend(captioned(report, self.boards.is_range()));
        }
        if let Some(fitting) = &mut self.fitting {
            fitting.add(report);
        }
        self.printed += 1;
        Ok(())
    }

    pub(super) fn finish(self) -> Outcome {
        let Printer { args, boards, console, layout, fitting, examples, title, .. } = self;
        if let Some(report) = fitting.map(|fitting| fitting.report()) {
            match layout.map(|layout| layout.remarks(&report.text())) {
                Some(Some(remarks)) => console.write_all(remarks.as_bytes())?,
                Some(None) => report.text().lines().for_each(note),
                None => console.report(&report)?,
            }
        }
        if let Some(next) = boards.iter().nth(self.printed) {
            note(&format!("{next} and any boards after it were not tried"));
        }
        if args.diagram && !examples.is_empty() && boards.is_range() {
            write!(console, "\n{}", side_by_side(&examples, console.style, console.width))?;
        }
        match (&args.svg, &examples[..]) {
            (None, _) => {}
            (Some(path), []) => note(&format!("there is nothing to draw in {}", path.display())),
            (Some(path), [only]) if !boards.is_range() => console.save(path, &only.svg())?,
            (Some(path), _) => {
                let groups = vec![DiagramGroup { title: String::new(), diagrams: examples }];
                console.save(path, &Gallery { title, groups }.svg())?;
            }
        }
        Ok(self.status)
    }
}

fn is_small(board: &Board) -> bool {
    (board.width() * board.levels()).max(board.height()) <= LONGEST_SIDE_DRAWN
}

fn captioned(report: &SolveReport, is_among_others: bool) -> Option<Diagram> {
    let example = report.example()?;
    let mut caption = match is_among_others {
        true => format!("{}: {}", report.board(), example.score()),
        false => report.heading().trim_end().replacen('\n', ". ", 1),
    };
    if report.bounds().is_some_and(|[low, high]| low < high) {
        caption += " (the best so far)";
    }
    Some(Diagram { caption, ..example.diagram() })
}
