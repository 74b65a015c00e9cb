//! One result of a study, and what names mean in it.

use super::document::{Place, unknown};
use super::lenient::read;
use super::point::{Point, Written};
use crate::error::Result;
use crate::formats::datum::Datum;
use crate::request::solve::PointGroup;

/// Reaches a result's field even where a variable has its name.
const RESULT: &str = "result.";
/// Fields that results leave out when they have nothing to say.
const OPTIONAL: [&str; 7] =
    ["bounds", "stopped", "holes", "hands", "at_least", "set_play", "tries"];

pub(super) struct ResultRow<'a> {
    pub point: &'a Point,
    pub result: Datum,
    /// By heading, those that have been worked out so far.
    pub columns: Vec<(&'a str, Datum)>,
}

impl<'a> ResultRow<'a> {
    pub(super) fn is_exact(&self) -> bool {
        self.result.get("exact") != Some(&Datum::Truth(false))
    }

    /// A variable, a column or a field of the result.
    pub(super) fn look_up(&self, name: &str) -> Datum {
        self.point.0.get(name).cloned().or_else(|| self.outcome(name)).unwrap_or(Datum::Null)
    }

    /// A column or a field of the result. `None` if the name means nothing here.
    pub(super) fn outcome(&self, name: &str) -> Option<Datum> {
        let column = self.columns.iter().find(|(heading, _)| *heading == name);
        column
            .map(|(_, value)| value.clone())
            .or_else(|| self.field(name.strip_prefix(RESULT).unwrap_or(name)))
    }

    fn field(&self, path: &str) -> Option<Datum> {
        if let Some(value) = self.result.get(path) {
            return Some(value.clone());
        }
        let Some((parent, last)) = path.rsplit_once('.') else {
            return OPTIONAL.contains(&path).then_some(Datum::Null);
        };
        match self.field(parent)? {
            Datum::Null => Some(Datum::Null),
            Datum::List(_) => last.parse::<usize>().ok().map(|_| Datum::Null),
            // A class with no arrangement is left out.
            _ if parent == "classes" => {
                let class = read::<PointGroup>(&Datum::Text(last.to_owned())).ok()?;
                (class.to_string() == last).then(|| Datum::Integer(0.into()))
            }
            _ => None,
        }
    }

    pub(super) fn value(&self, written: &Written) -> Result<Datum> {
        written
            .formula
            .value(&|name| self.look_up(name))
            .map_err(|cause| written.fault(cause, self.point))
    }

    pub(super) fn truth(&self, written: &Written) -> Result<Option<bool>> {
        written
            .formula
            .truth(&|name| self.look_up(name))
            .map_err(|cause| written.fault(cause, self.point))
    }
}

/// Refuses a name that means nothing in any of the rows, so that a slip cannot pass for a blank.
pub(super) fn check_name(
    rows: &[ResultRow],
    name: &str,
    place: &Place,
    may_be_variable: bool,
) -> Result<()> {
    let is_variable = |row: &ResultRow| may_be_variable && row.point.0.get(name).is_some();
    // A stopped result may lack any field.
    let Some(first) = rows.iter().find(|row| row.is_exact()) else { return Ok(()) };
    if rows.iter().any(|row| is_variable(row) || row.outcome(name).is_some()) {
        return Ok(());
    }
    let mut known: Vec<String> =
        first.columns.iter().map(|(heading, _)| heading.to_string()).collect();
    let variables = if may_be_variable { first.point.0.fields() } else { &[] };
    for (field, value) in variables.iter().chain(first.result.fields()) {
        known.push(field.clone());
        known.extend(value.fields().iter().map(|(inner, _)| format!("{field}.{inner}")));
    }
    let (message, help) = unknown("field", name, &Vec::from_iter(known.iter().map(String::as_str)));
    Err(place.fault(message, help))
}

pub(super) fn check_names(rows: &[ResultRow], written: &Written) -> Result<()> {
    written.formula.names().iter().try_for_each(|name| check_name(rows, name, &written.place, true))
}
