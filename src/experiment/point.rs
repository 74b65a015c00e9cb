//! One point of a sweep, and the formulas and texts that are worked out at it.

use num_bigint::BigInt;
use serde::de::Error as _;

use super::document::{Place, unknown};
use super::misfit::Misfit;
use crate::error::{Error, Result};
use crate::formats::datum::Datum;
use crate::formats::formula::Formula;
use crate::text::excerpt;

/// The most memory in the points of an experiment and their queries. A text with gaps can double
/// with each variable.
const MAX_BYTES: usize = 400 << 20;

/// The memory that values hold so far.
#[derive(Default)]
pub(super) struct Held {
    pub bytes: usize,
}

impl Held {
    pub(super) fn add(&mut self, bytes: usize) -> std::result::Result<(), Misfit> {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Misfit::custom(format!(
                "the sweeps' values come to over the limit of {limit} MB"
            )));
        }
        Ok(())
    }
}

/// A formula, and where it is written.
#[derive(Clone)]
pub(super) struct Written {
    pub formula: Formula,
    pub text: String,
    pub place: Place,
}

impl Written {
    pub(super) fn new(text: &str, place: &Place) -> Result<Written> {
        let formula = Formula::parse(text).map_err(|cause| place.fault(cause, None))?;
        Ok(Written { formula, text: text.trim().to_owned(), place: place.clone() })
    }

    pub(super) fn at(place: &Place) -> Result<Written> {
        Written::new(&place.text()?, place)
    }

    pub(super) fn fault(&self, cause: String, point: &Point) -> Error {
        self.place.fault(cause, point.whereabouts())
    }

    pub(super) fn check_names(self, variables: &[&str]) -> Result<Written> {
        match stranger(&self.formula, variables) {
            Some((message, help)) => Err(self.place.fault(message, help)),
            None => Ok(self),
        }
    }
}

/// The first name in a formula that is not a variable, as a message and its help.
fn stranger(formula: &Formula, variables: &[&str]) -> Option<(String, Option<String>)> {
    let mut heads = formula.names().into_iter().filter_map(|name| name.split('.').next());
    heads.find(|head| !variables.contains(head)).map(|head| unknown("variable", head, variables))
}

/// A value for each variable: a record.
#[derive(Clone)]
pub(super) struct Point(pub Datum);

impl Point {
    pub(super) fn look_up(&self, name: &str) -> Datum {
        self.0.get(name).cloned().unwrap_or(Datum::Null)
    }

    pub(super) fn values(&mut self) -> &mut Vec<(String, Datum)> {
        let Datum::Record(values) = &mut self.0 else { unreachable!("a point is a record") };
        values
    }

    /// The point in words, as `n = 8, r = 2`.
    pub(super) fn in_words(&self) -> String {
        let values = self
            .0
            .fields()
            .iter()
            .map(|(name, value)| format!("{name} = {}", excerpt(&value.to_string())));
        Vec::from_iter(values).join(", ")
    }

    pub(super) fn whereabouts(&self) -> Option<String> {
        (!self.0.fields().is_empty()).then(|| format!("this is at {}", self.in_words()))
    }

    pub(super) fn integer(&self, written: &Written) -> Result<BigInt> {
        match written.formula.value(&|name| self.look_up(name)) {
            Ok(Datum::Integer(integer)) => Ok(integer),
            Ok(_) => Err(written.fault("a range runs between whole numbers".to_owned(), self)),
            Err(cause) => Err(written.fault(cause, self)),
        }
    }

    /// A value with every `{formula}` in its texts worked out.
    pub(super) fn fill(
        &self,
        template: &Datum,
        held: &mut Held,
    ) -> std::result::Result<Datum, Misfit> {
        Ok(match template {
            Datum::Text(text) => self.fill_text(text, held)?,
            Datum::List(items) => {
                let filled = items
                    .iter()
                    .enumerate()
                    .map(|(i, item)| self.fill(item, held).map_err(|m| m.within(i)));
                Datum::List(filled.collect::<std::result::Result<_, _>>()?)
            }
            Datum::Record(fields) => {
                let filled = fields.iter().map(|(name, value)| {
                    Ok((
                        name.clone(),
                        self.fill(value, held).map_err(|misfit| misfit.within(name))?,
                    ))
                });
                Datum::Record(filled.collect::<std::result::Result<_, _>>()?)
            }
            other => {
                held.add(other.bytes())?;
                other.clone()
            }
        })
    }

    /// Text that is one gap and no more becomes the value itself, which may be a list or a record.
    fn fill_text(&self, text: &str, held: &mut Held) -> std::result::Result<Datum, Misfit> {
        let variables: Vec<&str> = self.0.fields().iter().map(|(name, _)| name.as_str()).collect();
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('{') {
            let (gap, after) =
                after.split_once('}').ok_or_else(|| Misfit::custom("a `{` is never closed"))?;
            let formula = Formula::parse(gap).map_err(Misfit::custom)?;
            if let Some((message, help)) = stranger(&formula, &variables) {
                return Err(Misfit { help, ..Misfit::custom(message) });
            }
            if let Some(name) = formula.names().into_iter().find(|name| self.0.get(name).is_none())
            {
                return Err(Misfit::custom(format!("there is no `{}`", excerpt(name))));
            }
            let value = formula.value(&|name| self.look_up(name)).map_err(Misfit::custom)?;
            if gap.len() + 2 == text.len() {
                return held.add(value.bytes()).map(|()| value);
            }
            let more = format!("{before}{value}");
            held.add(more.len())?;
            filled += &more;
            rest = after;
        }
        held.add(Datum::Null.bytes() + rest.len())?;
        Ok(Datum::Text(filled + rest))
    }
}

impl Misfit {
    /// The error, for a value that is written at `place` and was filled in at `point`.
    pub(super) fn shown_in(self, place: &Place, point: &Point) -> Error {
        let help = self.help.or_else(|| point.whereabouts());
        place.follow(&self.path, self.is_of_name).fault(self.message, help)
    }
}
