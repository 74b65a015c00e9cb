//! What a study expects of its results, and where they differ.

use ron::value::RawValue;
use serde::Deserialize;

use super::document::{Field, Place, unknown};
use super::point::{Point, Written};
use super::row::{ResultRow, check_name, check_names};
use crate::error::{Error, Result};
use crate::formats::datum::Datum;
use crate::text::{counted, excerpt, listed};

/// More differences than this are counted but not shown.
const MOST_SHOWN: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expect<'a> {
    #[serde(borrow)]
    at: Option<&'a RawValue>,
    want: Option<&'a RawValue>,
    series: Option<&'a RawValue>,
    holds: Option<&'a RawValue>,
}

pub(super) struct Expectation {
    /// The numbers of the points that it is about.
    cases: Vec<usize>,
    /// Each with one value for all the points, or a value for each.
    wanted: Vec<(Field, Vec<Datum>)>,
    holds: Option<Written>,
}

/// How the expectations have fared.
#[derive(Default)]
pub(crate) struct Verdict {
    pub met: usize,
    pub failed: usize,
    /// The expectations left unchecked for want of an exact result.
    pub unchecked: usize,
    /// The first few of the failures.
    pub differences: Vec<Error>,
}

impl Verdict {
    fn note(&mut self, is_met: Option<bool>, difference: impl FnOnce() -> Error) {
        match is_met {
            None => self.unchecked += 1,
            Some(true) => self.met += 1,
            Some(false) => {
                self.failed += 1;
                if self.failed <= MOST_SHOWN {
                    self.differences.push(difference());
                }
            }
        }
    }
}

impl Expectation {
    /// `fallback` is the place to blame for an expectation that has no parts.
    pub(super) fn new(
        expect: &Expect,
        document: &Place,
        fallback: &Place,
        points: &[Point],
    ) -> Result<Expectation> {
        let place = |raw: Option<&RawValue>| raw.map(|raw| document.of(raw));
        let fields = |raw| place(raw).map_or(Ok(Vec::new()), |place| place.fields());
        let mut cases: Vec<usize> = (0..points.len()).collect();
        for Field { name, label, value } in fields(expect.at)? {
            if points[0].0.get(&name).is_none() {
                let variables = points[0].0.fields().iter().map(|(name, _)| name.as_str());
                let (message, help) = unknown("variable", &name, &Vec::from_iter(variables));
                return Err(label.fault(message, help));
            }
            let allowed = match value.datum()? {
                Datum::List(several) => several,
                one => vec![one],
            };
            let is_at = |case: usize, wanted: &Datum| {
                points[case].0.get(&name).is_some_and(|v| v.agrees_with(wanted))
            };
            if allowed.is_empty()
                || !allowed.iter().all(|one| cases.iter().any(|&case| is_at(case, one)))
            {
                return Err(
                    value.fault("the sweep has no such point, so this would check nothing", None)
                );
            }
            cases.retain(|&case| allowed.iter().any(|one| is_at(case, one)));
        }
        let mut wanted = Vec::new();
        for field in fields(expect.want)? {
            let value = field.value.datum()?;
            wanted.push((field, vec![value]));
        }
        for field in fields(expect.series)? {
            match field.value.datum()? {
                Datum::List(values) if values.len() == cases.len() => wanted.push((field, values)),
                _ => {
                    let message = format!(
                        "expected a list of {}, one for each point",
                        counted(cases.len(), "value")
                    );
                    return Err(field.value.fault(message, None));
                }
            }
        }
        let holds = place(expect.holds).as_ref().map(Written::at).transpose()?;
        if wanted.is_empty() && holds.is_none() {
            let place = place(expect.at).unwrap_or_else(|| fallback.clone());
            return Err(place.fault("an expectation needs `want`, `series` or `holds`", None));
        }
        Ok(Expectation { cases, wanted, holds })
    }

    /// `row_of` gives each point's place among the rows, if its query was answered.
    pub(super) fn judge(
        &self,
        rows: &[ResultRow],
        row_of: &[Option<usize>],
        verdict: &mut Verdict,
    ) -> Result<()> {
        let rows_met = || self.cases.iter().map(|&case| row_of[case].map(|row| &rows[row]));
        for (Field { name, label, value }, values) in &self.wanted {
            check_name(rows, name, label, false)?;
            for (index, row) in rows_met().enumerate() {
                let Some(row) = row else {
                    verdict.unchecked += 1;
                    continue;
                };
                let (wanted, found) =
                    (&values[index % values.len()], row.outcome(name).unwrap_or(Datum::Null));
                // What a stopped search gives as a number it has proved; its lists are partial.
                let is_proved =
                    matches!(row.result.get(name), Some(Datum::Integer(_) | Datum::Truth(_)));
                let is_known = row.is_exact() || is_proved;
                verdict.note(is_known.then(|| found.agrees_with(wanted)), || {
                    let place = if values.len() > 1 {
                        value.follow(&[index.to_string()], false)
                    } else {
                        value.clone()
                    };
                    place.fault(difference(name, wanted, &found), row.point.whereabouts())
                });
            }
        }
        let Some(holds) = &self.holds else { return Ok(()) };
        check_names(rows, holds)?;
        for row in rows_met() {
            let Some(row) = row.filter(|row| row.is_exact()) else {
                verdict.unchecked += 1;
                continue;
            };
            verdict.note(Some(row.truth(holds)? == Some(true)), || {
                let mut names = holds.formula.names();
                names.retain(|name| row.point.0.get(name).is_none());
                names.sort_unstable();
                names.dedup();
                let values =
                    names.iter().map(|name| format!(", {name} is {}", row.look_up(name).ron()));
                holds.fault(
                    format!(
                        "`{}` does not hold{}",
                        excerpt(&holds.text),
                        String::from_iter(values)
                    ),
                    row.point,
                )
            });
        }
        Ok(())
    }
}

fn difference(name: &str, wanted: &Datum, found: &Datum) -> String {
    if let (Datum::List(wanted), Datum::List(found)) = (wanted, found) {
        let lacking =
            |from: &[Datum], of: &[Datum]| listed(of.iter().filter(|item| !from.contains(item)));
        let (missing, extra) = (lacking(found, wanted), lacking(wanted, found));
        if missing != extra {
            return format!(
                "`{name}` differs; expected but not found: {missing}; found but not expected: {extra}"
            );
        }
    }
    format!("expected `{name}` to be {}, but it is {}", wanted.ron(), found.ron())
}
