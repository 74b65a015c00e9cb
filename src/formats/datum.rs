//! A value in an experiment or a result. Integers have any size, and fields keep their order.

use std::fmt;

use num_bigint::BigInt;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::json_line;

/// About the memory of a value or a name, less its text.
const PART_BYTES: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum {
    Null,
    Truth(bool),
    Integer(BigInt),
    Decimal(f64),
    Text(String),
    List(Vec<Datum>),
    Record(Vec<(String, Datum)>),
}

impl Datum {
    pub(crate) fn from_json(json: &str) -> serde_json::Result<Datum> {
        let json = json.trim();
        let nested = |raw: &RawValue| Datum::from_json(raw.get());
        Ok(match json.as_bytes().first() {
            Some(b'{') => {
                let Entries(entries) = serde_json::from_str(json)?;
                let fields = entries.into_iter().map(|(name, raw)| Ok((name, nested(raw)?)));
                Datum::Record(fields.collect::<serde_json::Result<_>>()?)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(json)?;
                Datum::List(items.into_iter().map(nested).collect::<Result<_, _>>()?)
            }
            Some(b'"') => Datum::Text(serde_json::from_str(json)?),
            Some(b't' | b'f') => Datum::Truth(serde_json::from_str(json)?),
            Some(b'n') => Datum::Null,
            _ => match json.parse() {
                Ok(integer) => Datum::Integer(integer),
                Err(_) => Datum::Decimal(serde_json::from_str(json)?),
            },
        })
    }

    pub(crate) fn json(&self) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        match self {
            Datum::Null => "null".to_owned(),
            Datum::Text(text) => json_line(text),
            Datum::List(items) => format!("[{}]", join(items.iter().map(Datum::json).collect())),
            Datum::Record(fields) => {
                let field = |(name, value): &(String, Datum)| json_line(name) + ":" + &value.json();
                format!("{{{}}}", join(fields.iter().map(field).collect()))
            }
            Datum::Truth(_) | Datum::Integer(_) | Datum::Decimal(_) => self.to_string(),
        }
    }

    /// Makes text of each integer that a double cannot hold, as in jq and JavaScript.
    pub(crate) fn quote_big(&mut self) {
        match self {
            Datum::Integer(integer) if integer.bits() > f64::MANTISSA_DIGITS.into() => {
                *self = Datum::Text(integer.to_string());
            }
            Datum::List(items) => items.iter_mut().for_each(Datum::quote_big),
            Datum::Record(fields) => fields.iter_mut().for_each(|(_, value)| value.quote_big()),
            _ => {}
        }
    }

    /// An integer beyond 64 bits is written as text, since RON readers would round it.
    pub(crate) fn ron(&self) -> String {
        let quoted = |text: &str| ron::to_string(text).expect("any text can be written");
        match self {
            Datum::Null => "None".to_owned(),
            Datum::Text(text) => quoted(text),
            Datum::Integer(integer)
                if i64::try_from(integer).is_err() && u64::try_from(integer).is_err() =>
            {
                quoted(&integer.to_string())
            }
            Datum::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Datum::ron)).join(", "))
            }
            Datum::Record(fields) => {
                let are_names = !fields.is_empty() && fields.iter().all(|(name, _)| is_name(name));
                let field = |(name, value): &(String, Datum)| {
                    format!(
                        "{}: {}",
                        if are_names { name.clone() } else { quoted(name) },
                        value.ron()
                    )
                };
                let fields = Vec::from_iter(fields.iter().map(field)).join(", ");
                if are_names { format!("({fields})") } else { format!("{{{fields}}}") }
            }
            Datum::Truth(_) | Datum::Integer(_) | Datum::Decimal(_) => self.to_string(),
        }
    }

    /// A whole number, or a decimal that is finite.
    pub(crate) fn number(text: &str) -> Option<Datum> {
        let decimal = || text.parse().ok().filter(|d: &f64| d.is_finite()).map(Datum::Decimal);
        text.parse().ok().map(Datum::Integer).or_else(decimal)
    }

    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        let beside = match self {
            Datum::Null | Datum::Truth(_) | Datum::Decimal(_) => 0,
            Datum::Integer(integer) => integer.bits() as usize / 8,
            Datum::Text(text) => text.len(),
            Datum::List(items) => items.iter().map(Datum::bytes).sum(),
            Datum::Record(fields) => {
                fields.iter().map(|(name, part)| PART_BYTES + name.len() + part.bytes()).sum()
            }
        };
        PART_BYTES + beside
    }

    pub(crate) fn fields(&self) -> &[(String, Datum)] {
        if let Datum::Record(fields) = self { fields } else { &[] }
    }

    /// The part at a path such as `classes.axial` or `bounds.0`.
    pub(crate) fn get(&self, path: &str) -> Option<&Datum> {
        path.split('.').try_fold(self, |whole, step| match whole {
            Datum::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => whole.fields().iter().find(|(name, _)| name == step).map(|(_, part)| part),
        })
    }

    /// Equality as a reader of results means it: cells in any order, and digits in quotes or not.
    pub(crate) fn agrees_with(&self, other: &Datum) -> bool {
        match (self, other) {
            (Datum::List(a), Datum::List(b)) => match (sorted_texts(a), sorted_texts(b)) {
                (Some(a), Some(b)) => a == b,
                _ => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.agrees_with(b)),
            },
            (Datum::Record(a), Datum::Record(b)) => {
                let has_twin = |(name, value): &(String, Datum)| {
                    b.iter().any(|(twin, other)| twin == name && value.agrees_with(other))
                };
                a.len() == b.len() && a.iter().all(has_twin)
            }
            (Datum::Integer(integer), Datum::Text(text))
            | (Datum::Text(text), Datum::Integer(integer)) => integer.to_string() == *text,
            (Datum::Integer(integer), Datum::Decimal(decimal))
            | (Datum::Decimal(decimal), Datum::Integer(integer)) => {
                integer.to_string() == decimal.to_string()
            }
            _ => self == other,
        }
    }
}

fn sorted_texts(items: &[Datum]) -> Option<Vec<&String>> {
    let texts =
        items.iter().map(|item| if let Datum::Text(text) = item { Some(text) } else { None });
    let mut texts: Vec<&String> = texts.collect::<Option<_>>()?;
    texts.sort_unstable();
    Some(texts)
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Writes a datum as a table shows it, and as it fills a gap in a query.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Datum::Null => Ok(()),
            Datum::Truth(truth) => write!(f, "{truth}"),
            Datum::Integer(integer) => write!(f, "{integer}"),
            Datum::Decimal(decimal) => write!(f, "{decimal:?}"),
            Datum::Text(text) => f.write_str(text),
            Datum::List(items) => {
                let is_flat =
                    !items.iter().any(|item| matches!(item, Datum::List(_) | Datum::Record(_)));
                let items = Vec::from_iter(items.iter().map(Datum::to_string));
                f.write_str(&items.join(if is_flat { " " } else { "; " }))
            }
            Datum::Record(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name} {value}"));
                f.write_str(&Vec::from_iter(fields).join(", "))
            }
        }
    }
}

/// The fields of a JSON object, in their order and still unread.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Entries<'a>, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Entries<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Entries<'a>, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
