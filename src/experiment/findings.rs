//! What a run found: its rows in each format, and how its expectations fared.

use std::fmt::Write;
use std::str::FromStr;

use super::expectation::Verdict;
use super::plan::{Study, blame};
use super::row::{ResultRow, check_names};
use super::run::Run;
use crate::error::{Error, Result};
use crate::formats::datum::Datum;
use crate::formats::table::{Column, Table, TableFormat, Value};
use crate::text::{counted, excerpt};

/// The version of the RON that is written.
const RON_VERSION: u32 = 1;
/// More failed queries than this are counted but not shown.
const MOST_SHOWN: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Table(TableFormat),
    Json,
    Ron,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Format> {
        match text.parse() {
            Ok(TableFormat::Json) => Ok(Format::Json),
            Ok(format) if format != TableFormat::BFile => Ok(Format::Table(format)),
            _ if text.trim().eq_ignore_ascii_case("ron") => Ok(Format::Ron),
            _ => Err(Error::new(format!(
                "`{}` is not a format: write table, csv, json, ron or markdown",
                excerpt(text)
            ))),
        }
    }
}

/// The rows that one study shows.
struct Sheet<'a> {
    study: &'a Study,
    /// The headings of the columns after the variables.
    headings: Vec<String>,
    rows: Vec<ResultRow<'a>>,
}

pub(crate) struct Findings<'a> {
    run: &'a Run,
    sheets: Vec<Sheet<'a>>,
    pub verdict: Verdict,
    /// Points whose search a limit stopped.
    pub stopped: usize,
    /// Points that were cancelled before their turn.
    pub unrun: usize,
    /// Points whose query failed, and the first few of their errors.
    pub failed: usize,
    pub errors: Vec<Error>,
}

impl<'a> Findings<'a> {
    pub(crate) fn of(run: &'a Run) -> Result<Findings<'a>> {
        let (sheets, verdict, errors) = Default::default();
        let mut findings =
            Findings { run, sheets, verdict, stopped: 0, unrun: 0, failed: 0, errors };
        run.plan.studies.iter().try_for_each(|study| findings.add(study))?;
        Ok(findings)
    }

    fn add(&mut self, study: &'a Study) -> Result<()> {
        let (mut rows, mut row_of) = (Vec::new(), Vec::new());
        for (point, job) in &study.cases {
            let answer = self.run.answers[*job].clone();
            row_of.push(matches!(answer, Some(Ok(_))).then_some(rows.len()));
            match answer {
                None => self.unrun += 1,
                Some(Ok(json)) => {
                    let result =
                        Datum::from_json(&json).map_err(|cause| Error::new(cause.to_string()))?;
                    rows.push(ResultRow { point, result, columns: Vec::new() });
                }
                Some(Err(error)) => {
                    self.failed += 1;
                    self.errors.extend(
                        (self.failed <= MOST_SHOWN).then(|| blame(error, &study.query, point)),
                    );
                }
            }
        }
        for (heading, written) in &study.columns {
            check_names(&rows, written)?;
            for row in &mut rows {
                // A formula may find nothing to work on in a stopped result.
                let value = row
                    .value(written)
                    .or_else(|error| if row.is_exact() { Err(error) } else { Ok(Datum::Null) });
                row.columns.push((heading, value?));
            }
        }
        for expectation in &study.expectations {
            expectation.judge(&rows, &row_of, &mut self.verdict)?;
        }
        self.stopped += rows.iter().filter(|row| !row.is_exact()).count();
        let headings = self.headings(study, &rows);
        if let Some(only) = &study.only {
            check_names(&rows, only)?;
            // A stopped search may belong in the table, so it stays.
            let is_kept = |row: &ResultRow| Ok(!row.is_exact() || row.truth(only)? == Some(true));
            let mut kept = rows.iter().map(is_kept).collect::<Result<Vec<_>>>()?.into_iter();
            rows.retain(|_| kept.next() == Some(true));
        }
        self.sheets.push(Sheet { study, headings, rows });
        Ok(())
    }

    fn headings(&self, study: &Study, rows: &[ResultRow]) -> Vec<String> {
        let mut headings: Vec<String> =
            study.columns.iter().map(|(heading, _)| heading.clone()).collect();
        let mut fields = Vec::new();
        if headings.is_empty() {
            fields.extend(self.run.plan.jobs[study.cases[0].1].query.usual_columns());
            fields.retain(|field: &&str| rows.iter().any(|row| row.result.get(field).is_some()));
        }
        if !rows.iter().all(ResultRow::is_exact) {
            let has_bounds = rows.iter().any(|row| row.result.get("bounds").is_some());
            let marks = ["exact", if has_bounds { "bounds" } else { "stopped" }];
            fields.extend(marks.into_iter().filter(|field| !headings.iter().any(|h| h == field)));
        }
        let is_hidden = |field: &str| study.variables.iter().any(|variable| variable == field);
        headings.extend(
            fields.iter().map(|&f| if is_hidden(f) { format!("result.{f}") } else { f.to_owned() }),
        );
        headings
    }

    /// Every field of every row that is shown.
    pub(crate) fn records(&self) -> impl Iterator<Item = Datum> + '_ {
        self.sheets.iter().flat_map(|sheet| sheet.rows.iter().map(|row| record(sheet.study, row)))
    }

    pub(crate) fn text(&self, format: Format) -> String {
        match format {
            Format::Json => self.records().map(|record| record.json() + "\n").collect(),
            Format::Ron => {
                let mut text = format!("(\n    version: {RON_VERSION},\n    results: [\n");
                self.records().for_each(|record| _ = writeln!(text, "        {},", record.ron()));
                text + "    ],\n)\n"
            }
            Format::Table(TableFormat::Csv) => table(TableFormat::Csv, &self.sheets),
            Format::Table(format) => {
                let caption = |text: &str| Table::new(format, Vec::new()).caption(text);
                let tables = self.sheets.iter().map(|sheet| {
                    let name = &sheet.study.name;
                    let is_plain = self.sheets.len() == 1 && name == "1";
                    let caption = if is_plain { String::new() } else { caption(name) };
                    caption + &table(format, std::slice::from_ref(sheet))
                });
                let title = self
                    .run
                    .plan
                    .title
                    .iter()
                    .map(|title| caption(title).trim_end().to_owned() + "\n");
                Vec::from_iter(title.chain(tables)).join("\n")
            }
        }
    }

    /// One line, without its end.
    pub(crate) fn summary(&self) -> String {
        let Verdict { met, failed, unchecked, .. } = self.verdict;
        let points: usize = self.sheets.iter().map(|sheet| sheet.study.cases.len()).sum();
        let notes = |notes: &[(usize, &str)]| -> String {
            notes
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, what)| format!(", {count} {what}"))
                .collect()
        };
        let work = [
            (self.run.reused, "saved earlier"),
            (self.stopped, "stopped by a limit"),
            (self.unrun, "not run"),
            (self.failed, "in error"),
        ];
        let mut summary = counted(points, "result") + &notes(&work);
        if met + failed + unchecked > 0 {
            let rest = notes(&[(failed, "failed"), (unchecked, "not checked")]);
            _ = write!(summary, "; {} met{rest}", counted(met, "expectation"));
        }
        summary
    }
}

fn record(study: &Study, row: &ResultRow) -> Datum {
    let mut fields = vec![
        ("study".to_owned(), Datum::Text(study.name.clone())),
        ("point".to_owned(), row.point.0.clone()),
    ];
    let columns = row.columns.iter().map(|(heading, value)| (*heading, value));
    let own = row.result.fields().iter().map(|(name, value)| (name.as_str(), value));
    for (name, value) in columns.chain(own) {
        if fields.iter().all(|(earlier, _)| earlier != name) {
            fields.push((name.to_owned(), value.clone()));
        }
    }
    Datum::Record(fields)
}

/// One table for all the sheets, with the columns that any of them has.
fn table(format: TableFormat, sheets: &[Sheet]) -> String {
    let mut headings: Vec<&str> = Vec::new();
    let variables = sheets.iter().flat_map(|sheet| &sheet.study.variables);
    for heading in variables.chain(sheets.iter().flat_map(|sheet| &sheet.headings)) {
        if !headings.contains(&heading.as_str()) {
            headings.push(heading);
        }
    }
    let names_studies = sheets.len() > 1;
    let mut rows: Vec<Vec<Value>> = Vec::new();
    for Sheet { study, headings: own, rows: found } in sheets {
        let has = |heading: &str| study.variables.iter().chain(own).any(|own| own == heading);
        rows.extend(found.iter().map(|row| {
            let cells = headings.iter().map(|&heading| match row.look_up(heading) {
                _ if !has(heading) => Value::Missing,
                Datum::Null => Value::Missing,
                plain @ (Datum::Integer(_) | Datum::Decimal(_) | Datum::Truth(_)) => {
                    Value::number(plain)
                }
                other => Value::text(other),
            });
            names_studies.then(|| Value::text(&study.name)).into_iter().chain(cells).collect()
        }));
    }
    let headings = names_studies.then_some("study").into_iter().chain(headings);
    let columns = headings.enumerate().map(|(index, heading)| {
        let has_text = rows.iter().any(|row| matches!(row[index], Value::Text(_)));
        if has_text { Column::text(heading, 0) } else { Column::numeric(heading, 0) }
    });
    Table::new(format, columns.collect()).whole(&rows)
}
