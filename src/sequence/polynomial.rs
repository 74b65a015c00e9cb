//! Polynomials with whole coefficients, and how they are written.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// Roots up to this size are taken out as factors, for ease of reading.
const LARGEST_ROOT: i32 = 100;

/// The coefficients, from the constant up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Polynomial(pub Vec<BigInt>);

impl Polynomial {
    pub(super) fn one() -> Polynomial {
        Polynomial(vec![BigInt::one()])
    }

    /// 1 - x^power.
    pub(super) fn one_less_power(power: usize) -> Polynomial {
        let mut coefficients = vec![BigInt::ZERO; power + 1];
        (coefficients[0], coefficients[power]) = (BigInt::one(), -BigInt::one());
        Polynomial(coefficients)
    }

    /// x - root.
    fn with_root(root: impl Into<BigInt>) -> Polynomial {
        Polynomial(vec![-root.into(), BigInt::one()])
    }

    /// Newton's interpolation of values at `first`, `first + gap` and so on, as a polynomial and
    /// the number that divides it.
    pub(super) fn through(
        first: usize,
        gap: usize,
        mut values: Vec<BigInt>,
    ) -> (Polynomial, BigInt) {
        let (mut sum, mut divisor, mut basis) = (Vec::new(), BigInt::one(), Polynomial::one());
        for order in 0..values.len() {
            let scale = (order * gap).max(1);
            divisor *= scale;
            sum.push(BigInt::ZERO);
            for (own, part) in sum.iter_mut().zip(&basis.0) {
                *own = &*own * scale + part * &values[0];
            }
            basis = basis.times(&Polynomial::with_root(first + order * gap));
            values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        (Polynomial(sum).trimmed(), divisor)
    }

    pub(super) fn trimmed(mut self) -> Polynomial {
        while self.0.last().is_some_and(Zero::is_zero) {
            self.0.pop();
        }
        self
    }

    pub(super) fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub(super) fn times(&self, other: &Polynomial) -> Polynomial {
        let mut product = vec![BigInt::ZERO; self.0.len() + other.degree()];
        for (power, ours) in self.0.iter().enumerate() {
            product[power..]
                .iter_mut()
                .zip(&other.0)
                .for_each(|(sum, theirs)| *sum += ours * theirs);
        }
        Polynomial(product)
    }

    /// The quotient by a divisor whose leading coefficient is 1 or -1. `None` if it leaves a
    /// remainder. The divisor's leading coefficient is 1 or -1.
    fn over(&self, divisor: &Polynomial) -> Option<Polynomial> {
        let mut rest = self.0.clone();
        let mut quotient = vec![BigInt::ZERO; self.degree().checked_sub(divisor.degree())? + 1];
        for (power, part) in quotient.iter_mut().enumerate().rev() {
            *part = &rest[power + divisor.degree()] * &divisor.0[divisor.degree()];
            rest[power..].iter_mut().zip(&divisor.0).for_each(|(rest, by)| *rest -= by * &*part);
        }
        rest.iter().all(Zero::is_zero).then_some(Polynomial(quotient))
    }

    /// Divides by `factor` as often as it goes, and says how often.
    fn take_out(&mut self, factor: &Polynomial) -> usize {
        let mut times = 0;
        while let Some(quotient) = self.over(factor) {
            (*self, times) = (quotient, times + 1);
        }
        times
    }

    /// The polynomial in n over `divisor`, written in factors, as `n*(n - 1)/2`.
    pub(super) fn in_factors(&self, divisor: &BigInt) -> String {
        let Some(leading) = self.0.last() else { return "0".to_owned() };
        let content =
            self.0.iter().fold(BigInt::ZERO, |gcd, part| gcd.gcd(part)) * leading.signum();
        let mut rest = Polynomial(self.0.iter().map(|part| part / &content).collect());
        let in_n = |factor: &Polynomial| {
            bracketed(sum(factor
                .0
                .iter()
                .enumerate()
                .rev()
                .map(|(k, by)| (by.clone(), power("n", k)))))
        };
        let mut factors = Vec::new();
        for root in (0..=LARGEST_ROOT).flat_map(|size| [size, -size]) {
            let factor = Polynomial::with_root(root);
            factors.push(power(&in_n(&factor), rest.take_out(&factor)));
        }
        factors.push(power(&in_n(&rest), rest.degree().min(1)));
        factors.retain(|factor| !factor.is_empty());
        let common = content.gcd(divisor);
        let product = sum([(content / &common, factors.join("*"))].into_iter());
        match divisor / common {
            divisor if !divisor.is_one() => format!("{product}/{divisor}"),
            _ if factors == [product.as_str()] && product.ends_with(')') => {
                product[1..product.len() - 1].to_owned()
            }
            _ => product,
        }
    }

    /// The right side of the recurrence that has this denominator.
    pub(super) fn as_recurrence(&self, step: usize) -> String {
        sum(self
            .0
            .iter()
            .enumerate()
            .skip(1)
            .map(|(back, by)| (-by, format!("a(n-{})", back * step))))
    }

    /// x^first times this over the denominator, where each is taken at x^step.
    pub(super) fn as_fraction(
        &self,
        denominator: &Polynomial,
        first: usize,
        step: usize,
    ) -> String {
        let in_x = |parts: &[BigInt]| {
            bracketed(sum(parts
                .iter()
                .enumerate()
                .map(|(k, by)| (by.clone(), power("x", k * step)))))
        };
        let Some(lowest) = self.0.iter().position(|part| !part.is_zero()) else {
            return "0".to_owned();
        };
        let shift = power("x", first + lowest * step);
        let above = match &self.clone().trimmed().0[lowest..] {
            [only] => sum([(only.clone(), shift)].into_iter()),
            parts if shift.is_empty() => in_x(parts),
            parts => format!("{shift}*{}", in_x(parts)),
        };
        let (mut rest, mut factors) = (denominator.clone(), Vec::new());
        for gap in (1..=denominator.degree()).rev() {
            let factor = Polynomial::one_less_power(gap);
            factors.insert(0, power(&in_x(&factor.0), rest.take_out(&factor)));
        }
        factors.push(power(&in_x(&rest.0), rest.degree().min(1)));
        factors.retain(|factor| !factor.is_empty());
        match &factors[..] {
            [] => above,
            [only] => format!("{above}/{only}"),
            _ => format!("{above}/({})", factors.join("*")),
        }
    }
}

/// A power as it is written, which is empty for the exponent 0.
fn power(base: &str, exponent: usize) -> String {
    match exponent {
        0 => String::new(),
        1 => base.to_owned(),
        _ => format!("{base}^{exponent}"),
    }
}

/// Multiples of the named things, where an empty name is 1.
fn sum(terms: impl Iterator<Item = (BigInt, String)>) -> String {
    let mut text = String::new();
    for (by, name) in terms.filter(|(by, _)| !by.is_zero()) {
        text += match (text.is_empty(), by.is_negative()) {
            (true, true) => "-",
            (true, false) => "",
            (false, true) => " - ",
            (false, false) => " + ",
        };
        text += &match by.abs() {
            size if name.is_empty() => size.to_string(),
            size if size.is_one() => name,
            size => format!("{size}*{name}"),
        };
    }
    text
}

fn bracketed(sum: String) -> String {
    if sum.contains(' ') { format!("({sum})") } else { sum }
}
