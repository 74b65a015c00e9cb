//! A formula that has been read, and its value.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::formats::datum::Datum;
use crate::text::excerpt;

/// The most bits in a number that a formula makes.
const MAX_BITS: u64 = 1 << 20;
const MAX_BINOMIAL: u32 = 100_000;

/// The error is its cause, in words. The caller knows the place.
pub(crate) type Worked<T> = Result<T, String>;

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Constant(Datum),
    Name(String),
    /// An operator or a function.
    Apply(String, Vec<Formula>),
    /// `a < b <= c` compares each with the next.
    Comparisons(Vec<String>, Vec<Formula>),
}

impl Formula {
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Formula::Constant(_) => Vec::new(),
            Formula::Name(name) => vec![name],
            Formula::Apply(_, parts) | Formula::Comparisons(_, parts) => {
                parts.iter().flat_map(Formula::names).collect()
            }
        }
    }

    /// Arithmetic or order on a missing value gives a missing value.
    pub(crate) fn value(&self, look_up: &dyn Fn(&str) -> Datum) -> Worked<Datum> {
        let values = |parts: &[Formula]| -> Worked<Vec<Datum>> {
            parts.iter().map(|part| part.value(look_up)).collect()
        };
        match self {
            Formula::Constant(datum) => Ok(datum.clone()),
            Formula::Name(name) => Ok(look_up(name)),
            Formula::Apply(joiner, parts) if joiner == "and" || joiner == "or" => {
                let (decisive, mut is_known) = (joiner == "or", true);
                for part in parts {
                    match part.truth(look_up)? {
                        Some(truth) if truth == decisive => return Ok(Datum::Truth(decisive)),
                        truth => is_known &= truth.is_some(),
                    }
                }
                Ok(if is_known { Datum::Truth(!decisive) } else { Datum::Null })
            }
            Formula::Apply(operator, parts) if operator == "not" => {
                Ok(parts[0].truth(look_up)?.map_or(Datum::Null, |truth| Datum::Truth(!truth)))
            }
            Formula::Apply(operator, parts) => apply(operator, &values(parts)?),
            Formula::Comparisons(signs, parts) => {
                let values = values(parts)?;
                for (sign, pair) in signs.iter().zip(values.windows(2)) {
                    match compare(sign, &pair[0], &pair[1])? {
                        Datum::Truth(true) => {}
                        other => return Ok(other),
                    }
                }
                Ok(Datum::Truth(true))
            }
        }
    }

    /// Whether the formula holds. `None` if it rests on a missing value.
    pub(crate) fn truth(&self, look_up: &dyn Fn(&str) -> Datum) -> Worked<Option<bool>> {
        match self.value(look_up)? {
            Datum::Truth(truth) => Ok(Some(truth)),
            Datum::Null => Ok(None),
            other => Err(mismatch("true or false", &other)),
        }
    }
}

fn mismatch(wanted: &str, found: &Datum) -> String {
    format!("expected {wanted}, found `{}`", excerpt(&found.ron()))
}

fn compare(sign: &str, a: &Datum, b: &Datum) -> Worked<Datum> {
    let decimal = |datum: &Datum| match datum {
        Datum::Integer(integer) => Ok(integer.to_f64().unwrap_or_default()),
        Datum::Decimal(decimal) => Ok(*decimal),
        other => Err(mismatch("a number", other)),
    };
    let order = match (sign, a, b) {
        ("==" | "!=", ..) => return Ok(Datum::Truth(a.agrees_with(b) == (sign == "=="))),
        (_, Datum::Null, _) | (_, _, Datum::Null) => return Ok(Datum::Null),
        (_, Datum::Integer(a), Datum::Integer(b)) => a.cmp(b),
        (_, Datum::Text(a), Datum::Text(b)) => a.cmp(b),
        _ => decimal(a)?.total_cmp(&decimal(b)?),
    };
    Ok(Datum::Truth(match order {
        Ordering::Less => sign.starts_with('<'),
        Ordering::Equal => sign.ends_with('='),
        Ordering::Greater => sign.starts_with('>'),
    }))
}

fn apply(operator: &str, operands: &[Datum]) -> Worked<Datum> {
    let mut integers: Vec<&BigInt> = Vec::new();
    for operand in operands {
        match (operator, operand) {
            (_, Datum::Null) => return Ok(Datum::Null),
            ("len", Datum::List(items)) => return Ok(Datum::Integer(items.len().into())),
            ("len", other) => return Err(mismatch("a list", other)),
            (_, Datum::Integer(integer)) => integers.push(integer),
            (_, other) => return Err(mismatch("a whole number", other)),
        }
    }
    let (a, b) = (integers[0], integers[integers.len() - 1]);
    let too_large = || format!("`{operator}` makes a number over the limit of {MAX_BITS} bits");
    Ok(Datum::Integer(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" if a.bits() + b.bits() > MAX_BITS => return Err(too_large()),
        "*" => a * b,
        "/" | "%" if b.is_zero() => return Err("this divides by 0".to_owned()),
        "/" => a.div_floor(b),
        "%" => a.mod_floor(b),
        "^" if b.is_negative() => return Err(format!("the power {b} is negative")),
        "^" => {
            let fits = |&power: &u32| a.bits().saturating_sub(1) * u64::from(power) <= MAX_BITS;
            a.pow(b.to_u32().filter(fits).ok_or_else(too_large)?)
        }
        "binomial" if *a > MAX_BINOMIAL.into() => {
            return Err(format!("`binomial` takes numbers up to the limit of {MAX_BINOMIAL}"));
        }
        "binomial" if b.is_negative() || b > a => BigInt::ZERO,
        "binomial" => num_integer::binomial(a.clone(), b.clone()),
        "gcd" => a.gcd(b),
        "max" => a.max(b).clone(),
        "min" => a.min(b).clone(),
        "abs" => a.abs(),
        _ => unreachable!("the parser knows no other operator"),
    }))
}
