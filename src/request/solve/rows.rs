//! Reports as the rows of a table.

use std::str::FromStr;

use num_bigint::BigInt;

use super::boards::{Boards, Dimension};
use super::problem::Problem;
use super::report::{SolveReport, Tally};
use super::subject::{Measure, Subject};
use crate::arrange::PointGroup;
use crate::error::{Error, Result};
use crate::formats::table::{Column, Table, TableFormat, Value};
use crate::text::excerpt;

/// What a b-file has for a number of pieces or cells where there is no arrangement.
const IMPOSSIBLE: i32 = -1;

/// One of the numbers in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Figure {
    Pieces,
    /// The count that is open in a mixed army.
    Open,
    /// The safe or unguarded cells.
    Cells,
    Distinct,
    Total,
    Class(PointGroup),
    /// T and G over all sizes.
    Sum,
    SumDistinct,
}

impl FromStr for Figure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Figure> {
        match text.trim().to_lowercase().as_str() {
            "p" | "pieces" => Ok(Figure::Pieces),
            "g" | "distinct" => Ok(Figure::Distinct),
            "t" | "total" => Ok(Figure::Total),
            "sum" => Ok(Figure::Sum),
            "sum_distinct" | "sum-distinct" => Ok(Figure::SumDistinct),
            "open" => Ok(Figure::Open),
            "safe" | "unguarded" => Ok(Figure::Cells),
            other => other.parse().map(Figure::Class).map_err(|_| {
                Error::new(format!(
                    "`{}` is not a column: write pieces, total, distinct, sum, sum_distinct, open, \
                     safe, unguarded or a symmetry class",
                    excerpt(text)
                ))
            }),
        }
    }
}

impl Figure {
    /// The figure's name in JSON.
    pub(super) fn name(self, subject: &Subject) -> &'static str {
        match self {
            Figure::Pieces => "pieces",
            Figure::Open => "open",
            Figure::Cells if subject.measure == Measure::Unguarded => "unguarded",
            Figure::Cells => "safe",
            Figure::Distinct => "distinct",
            Figure::Total => "total",
            Figure::Class(class) => class.name(),
            Figure::Sum => "sum",
            Figure::SumDistinct => "sum_distinct",
        }
    }

    /// The figures that reports on this subject have.
    fn all(subject: &Subject) -> Vec<Figure> {
        let figures = [
            (Figure::Pieces, true),
            (Figure::Open, subject.open_kind().is_some()),
            (Figure::Cells, subject.measure != Measure::Pieces),
            (Figure::Distinct, subject.has_distinct()),
            (Figure::Total, subject.counts),
        ];
        let classes = PointGroup::on(subject.board.lattice())
            .map(|class| (Figure::Class(class), subject.has_classes()));
        let sums = [
            (Figure::Sum, subject.every_size),
            (Figure::SumDistinct, subject.every_size && subject.has_distinct()),
        ];
        let all = figures.into_iter().chain(classes).chain(sums);
        all.filter_map(|(it, has)| has.then_some(it)).collect()
    }

    fn is_sum(self) -> bool {
        matches!(self, Figure::Sum | Figure::SumDistinct)
    }

    /// The one that was asked for, or else the usual one, for a b-file or a formula.
    pub(super) fn for_sequence(
        asked: Option<Figure>,
        subject: &Subject,
        boards: &Boards,
    ) -> Result<Figure> {
        let figure = asked.unwrap_or(match subject.measure {
            Measure::Safe | Measure::Unguarded => Figure::Cells,
            _ if subject.every_size && boards.is_range() => Figure::Sum,
            _ if subject.counts && (subject.size.is_some() || subject.every_size) => Figure::Total,
            _ => Figure::Pieces,
        });
        let (name, mut figures) = (figure.name(subject), Figure::all(subject));
        // With every size on each of many boards, only a sum is one number for a board.
        figures.retain(|figure| figure.is_sum() || !(subject.every_size && boards.is_range()));
        if !figures.contains(&figure) {
            let names: Vec<_> = figures.iter().map(|figure| figure.name(subject)).collect();
            let names = names.join(", ");
            return Err(Error::new(format!("this answer has no column `{name}`; it has {names}")));
        }
        Ok(figure)
    }

    /// The figure's value in a report. `None` if it was not proved, or if it needs an arrangement
    /// and there is none.
    pub(super) fn of(self, report: &SolveReport) -> Option<BigInt> {
        match ReportLine::whole(report).value(self) {
            Value::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }
}

/// Which rows a report on every size has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Whole,
    Sizes,
    SizesAndSum,
}

/// One row: a report, one of its sizes, or their sum.
struct ReportLine<'a> {
    report: &'a SolveReport,
    pieces: Option<usize>,
    tally: &'a Tally,
    is_sum: bool,
}

impl ReportLine<'_> {
    fn whole(report: &SolveReport) -> ReportLine<'_> {
        ReportLine { report, pieces: report.pieces(), tally: &report.tally, is_sum: false }
    }

    fn all(report: &SolveReport, detail: Detail) -> Vec<ReportLine<'_>> {
        let sizes =
            report.sizes.as_ref().filter(|sizes| !sizes.is_empty() && detail != Detail::Whole);
        let Some(sizes) = sizes else { return vec![ReportLine::whole(report)] };
        let each = sizes.iter().map(|(size, tally)| ReportLine {
            report,
            pieces: Some(*size),
            tally,
            is_sum: false,
        });
        let sum = ReportLine { report, pieces: None, tally: &report.sum, is_sum: true };
        each.chain((detail == Detail::SizesAndSum).then_some(sum)).collect()
    }

    fn value(&self, figure: Figure) -> Value {
        let others = self.report.subject.open_kind().map_or(0, |(_, others)| others);
        match figure {
            Figure::Pieces => Value::maybe(self.pieces),
            Figure::Open => Value::maybe(self.pieces.and_then(|all| all.checked_sub(others))),
            Figure::Cells => Value::maybe(self.report.safe()),
            Figure::Distinct => Value::maybe(self.tally.distinct.as_ref()),
            Figure::Total => Value::maybe(self.tally.total.as_ref()),
            Figure::Sum => Value::maybe(self.report.sum()),
            Figure::SumDistinct => Value::maybe(self.report.sum_distinct()),
            Figure::Class(class) => Value::maybe(
                self.tally.classes.as_ref().map(|all| all.get(&class).cloned().unwrap_or_default()),
            ),
        }
    }

    /// A figure for people to read: where there is no number, it says why.
    fn readable(&self, figure: Figure) -> Value {
        let subject = &self.report.subject;
        let is_sought = match subject.measure {
            Measure::Pieces => figure == Figure::Pieces && subject.size.is_none(),
            _ => figure == Figure::Cells,
        };
        match (self.value(figure), self.report.bounds()) {
            _ if self.is_sum && matches!(figure, Figure::Pieces | Figure::Open) => {
                Value::text("all")
            }
            (Value::Missing, None) => Value::text("none"),
            (Value::Missing, Some([low, high])) if is_sought => {
                Value::text(format!("{low}..{high}"))
            }
            (Value::Missing, Some(_)) => Value::text("?"),
            (value, _) => value,
        }
    }
}

/// A column, and what a line has in it.
type Field = (Column, Box<dyn Fn(&ReportLine) -> Value + Send>);

fn field(column: Column, value: impl Fn(&ReportLine) -> Value + Send + 'static) -> Field {
    (column, Box::new(value))
}

/// A table of the reports on one request, which is written as they come.
pub(crate) struct Layout {
    format: TableFormat,
    table: Table,
    fields: Vec<Field>,
    detail: Detail,
    /// The caption, until the first rows are written.
    caption: Option<String>,
    /// A b-file may have no gap, so it ends at the first number that is not known.
    is_cut_off: bool,
}

impl Layout {
    /// The table of the reports on a problem, board by board. `figure` is the one that a b-file
    /// gives.
    pub(crate) fn of_problem(
        problem: &Problem,
        boards: &Boards,
        format: TableFormat,
        figure: Option<Figure>,
    ) -> Result<Layout> {
        let subject = Subject::new(problem, &problem.outline()?.0);
        Layout::new(&subject, boards, problem.is_timed, format, figure)
    }

    /// The table of one report.
    pub(crate) fn of_report(
        report: &SolveReport,
        format: TableFormat,
        figure: Option<Figure>,
    ) -> Result<Layout> {
        let boards = Boards::only(report.board());
        Layout::new(&report.subject, &boards, report.timing.is_some(), format, figure)
    }

    fn new(
        subject: &Subject,
        boards: &Boards,
        is_timed: bool,
        format: TableFormat,
        figure: Option<Figure>,
    ) -> Result<Layout> {
        if is_timed && format == TableFormat::BFile {
            return Err(Error::new("a b-file has no room for timings"));
        }
        let mut caption = subject.caption();
        let mut detail = Detail::Sizes;
        let mut fields = match format {
            TableFormat::Text | TableFormat::Markdown => {
                detail = Detail::SizesAndSum;
                fields_for_people(subject)
            }
            TableFormat::Csv | TableFormat::Json => fields_for_programs(subject),
            TableFormat::BFile => {
                let figure = Figure::for_sequence(figure, subject, boards)?;
                if figure.is_sum() {
                    detail = Detail::Whole;
                }
                b_file_fields(subject, figure, boards, &mut caption)?
            }
        };
        if is_timed {
            let seconds =
                |line: &ReportLine| line.report.timing.as_ref().map(|timing| timing.seconds);
            let nodes = |line: &ReportLine| line.report.timing.as_ref().map(|timing| timing.nodes);
            let timing = [
                field(Column::numeric("seconds", 8), move |line| {
                    Value::maybe(seconds(line).map(|seconds| format!("{seconds:.3}")))
                }),
                field(Column::numeric("nodes", 12), move |line| Value::maybe(nodes(line))),
            ];
            // The classes in words are of any length, so they stay last.
            let has_words = format == TableFormat::Text && subject.has_classes();
            let place = fields.len() - usize::from(has_words);
            fields.splice(place..place, timing);
        }
        Ok(Layout::with(format, fields, detail, caption))
    }

    fn with(format: TableFormat, fields: Vec<Field>, detail: Detail, caption: String) -> Layout {
        let table = Table::new(format, fields.iter().map(|(column, _)| column.clone()).collect());
        Layout { format, table, fields, detail, caption: Some(caption), is_cut_off: false }
    }

    /// The rows of a report, after the caption and the header if they are the first.
    pub(crate) fn rows(&mut self, report: &SolveReport) -> String {
        let rows = self.values(report);
        rows.iter().for_each(|row| self.table.make_room(row));
        let caption = self.caption.take();
        let mut text = caption.map_or_else(String::new, |caption| {
            self.table.caption(&caption) + &self.table.header()
        });
        for row in rows {
            self.is_cut_off |= self.format == TableFormat::BFile && row.contains(&Value::Missing);
            if !self.is_cut_off {
                text += &self.table.row(&row);
            }
        }
        text
    }

    /// Lines of prose to follow the rows, or `None` if the format has no place for them.
    pub(crate) fn remarks(&self, text: &str) -> Option<String> {
        match self.format {
            TableFormat::Text => Some(format!("\n{text}")),
            TableFormat::Markdown => Some(format!("\n```text\n{text}```\n")),
            TableFormat::BFile => Some(text.lines().map(|line| self.table.caption(line)).collect()),
            TableFormat::Csv | TableFormat::Json => None,
        }
    }

    /// The counts for each size, without the board.
    pub(super) fn sizes_as_text(report: &SolveReport) -> String {
        let fields = fields_for_people(&report.subject).split_off(1);
        let layout = Layout::with(TableFormat::Text, fields, Detail::SizesAndSum, String::new());
        let rows = layout.values(report);
        layout.table.whole(&rows)
    }

    fn values(&self, report: &SolveReport) -> Vec<Vec<Value>> {
        let row = |line: &ReportLine| self.fields.iter().map(|(_, value)| value(line)).collect();
        ReportLine::all(report, self.detail).iter().map(row).collect()
    }
}

fn board_field() -> Field {
    field(Column::text("board", 7), |line| Value::text(line.report.board()))
}

fn fields_for_people(subject: &Subject) -> Vec<Field> {
    let mut fields = vec![board_field()];
    for figure in Figure::all(subject) {
        let column = match figure {
            Figure::Pieces if subject.size.is_none() && !subject.every_size => {
                Column::numeric("P", 4)
            }
            Figure::Open => Column::numeric(subject.open_kind().unwrap_or_default().0, 4),
            Figure::Distinct => Column::numeric("G", 14),
            Figure::Total => Column::numeric("T", 15),
            Figure::Class(_) | Figure::Sum | Figure::SumDistinct => continue,
            Figure::Pieces | Figure::Cells => Column::numeric(figure.name(subject), 4),
        };
        fields.push(field(column, move |line| line.readable(figure)));
    }
    if subject.has_classes() {
        let classes = |line: &ReportLine| Value::Text(line.tally.classes_in_words());
        fields.push(field(Column::text("classes", 0), classes));
    }
    fields
}

fn fields_for_programs(subject: &Subject) -> Vec<Field> {
    let text = |name| Column::text(name, 0);
    let bound =
        |end: usize| move |line: &ReportLine| Value::maybe(line.report.bounds().map(|b| b[end]));
    let mut fields = vec![
        field(text("piece"), |line| Value::text(&line.report.subject.piece)),
        board_field(),
        field(text("topology"), |line| Value::text(line.report.board().topology())),
        field(text("problem"), |line| Value::text(line.report.subject.problem.name())),
        field(text("exact"), |line| Value::number(line.report.stopped().is_none())),
    ];
    let of = |figure: Figure| field(text(figure.name(subject)), move |line| line.value(figure));
    let (sums, figures): (Vec<_>, Vec<_>) =
        Figure::all(subject).into_iter().partition(|it| it.is_sum());
    fields.extend(figures.into_iter().map(of));
    fields.extend([field(text("low"), bound(0)), field(text("high"), bound(1))]);
    fields.extend(sums.into_iter().map(of));
    fields
}

fn b_file_fields(
    subject: &Subject,
    figure: Figure,
    boards: &Boards,
    caption: &mut String,
) -> Result<Vec<Field>> {
    let name = figure.name(subject);
    let index = b_file_index(boards, subject.every_size && !figure.is_sum())?;
    let meaning = match index.and(boards.in_terms_of_n()) {
        None => format!("of n pieces on {}", boards.first()),
        Some(size) => format!("on {size}"),
    };
    *caption += &format!(" Column `{name}` {meaning}");
    let is_count = !matches!(figure, Figure::Pieces | Figure::Open | Figure::Cells);
    *caption +=
        &if is_count { ".".to_owned() } else { format!(", or {IMPOSSIBLE} if there is none.") };
    Ok(vec![
        field(Column::numeric("n", 0), move |line| match index {
            Some(index) => Value::number(index(line.report.board())),
            None => Value::maybe(line.pieces),
        }),
        field(Column::numeric(name, 0), move |line| match line.value(figure) {
            Value::Missing if line.report.stopped().is_none() => Value::number(IMPOSSIBLE),
            value => value,
        }),
    ])
}

/// The side of the board that numbers the rows of a b-file, or `None` for the number of pieces.
fn b_file_index(boards: &Boards, every_size: bool) -> Result<Option<Dimension>> {
    match (every_size, boards.index()) {
        (true, _) if !boards.is_range() => Ok(None),
        (false, Some(index)) => Ok(Some(index)),
        _ => Err(Error::new(
            "a b-file has one index: give square boards, a range of one side as 3x1..20, or every \
             size on one board",
        )),
    }
}
