//! Conjectures a formula for a sequence of whole numbers, in exact arithmetic.
//!
//! Every kind of formula is a linear recurrence, which is held as the denominator of a generating
//! function. Multiplying the sequence by that denominator leaves zeros wherever the recurrence
//! holds, so one exact test judges every candidate.

mod polynomial;
mod recurrence;
#[cfg(test)]
mod tests;

use num_bigint::BigInt;
use num_traits::Zero;
use serde::Serialize;

use polynomial::Polynomial;

/// The fewest terms, beyond those that determine a formula, that must agree with it.
pub(crate) const LEAST_CONFIRMED: usize = 5;
const MAX_PERIOD: usize = 60;
const MAX_DEGREE: usize = 32;

/// Terms whose indices are evenly spaced.
#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    /// The index of the first term.
    pub first: usize,
    pub step: usize,
    pub terms: Vec<BigInt>,
}

/// A formula that fits the last terms of a sequence. Nothing about it is proved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Conjecture {
    pub kind: ConjectureKind,
    /// The equations, such as `a(n) = n^2`. A quasi-polynomial has one for each remainder of n.
    pub equations: Vec<String>,
    /// The first index at which the equations hold.
    pub from: usize,
    /// The terms that agree with it, beyond those that determine it.
    pub confirmed: usize,
    /// The sum of a(n)*x^n from the sequence's first term, regular or not.
    pub generating_function: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ConjectureKind {
    Polynomial,
    QuasiPolynomial,
    Recurrence,
}

/// A recurrence that the last terms obey.
struct Candidate {
    denominator: Polynomial,
    /// The period and the degree, if the terms are values of polynomials.
    shape: Option<(usize, usize)>,
    /// How many of the last terms follow from those before them.
    predicted: usize,
    confirmed: usize,
}

impl Sequence {
    /// The formula that most terms confirm, and of those the simplest kind.
    pub(crate) fn conjecture(&self) -> Option<Conjecture> {
        let periodic = (1..=MAX_PERIOD).filter_map(|period| self.quasi_polynomial(period));
        let candidates = periodic.chain(self.recurrence());
        let best = candidates.reduce(|a, b| if b.confirmed > a.confirmed { b } else { a })?;

        let order = best.denominator.degree();
        let start = self.terms.len() - best.predicted - order;
        let needed = best.shape.map_or(0, |(period, degree)| period * (degree + 1));
        let mut regular = self.terms[start..][..order].to_vec();
        recurrence::extend(&mut regular, &best.denominator, needed.max(2 * order));
        let shortest = recurrence::shortest(&regular[..2 * order]);
        let is_right =
            |shorter: &Polynomial| predicted(&regular, shorter) + shorter.degree() == regular.len();
        let denominator = Some(shortest).filter(is_right).unwrap_or(best.denominator);
        let (kind, equations, from) = match best.shape {
            Some((1, degree)) => {
                (ConjectureKind::Polynomial, self.polynomials(start, &regular, 1, degree), start)
            }
            Some((period, degree)) => (
                ConjectureKind::QuasiPolynomial,
                self.polynomials(start, &regular, period, degree),
                start,
            ),
            None => {
                let equation = format!("a(n) = {}", denominator.as_recurrence(self.step));
                (ConjectureKind::Recurrence, vec![equation], start + denominator.degree())
            }
        };
        let mut numerator = Polynomial(self.terms.clone()).times(&denominator);
        numerator.0.truncate(start + denominator.degree());
        Some(Conjecture {
            kind,
            equations,
            from: self.index(from),
            confirmed: best.confirmed,
            generating_function: numerator.as_fraction(&denominator, self.first, self.step),
        })
    }

    fn index(&self, term: usize) -> usize {
        self.first + term * self.step
    }

    /// The best denominator (1 - x^period)^a (1 - x)^b. The second factor lets the leading
    /// coefficients be the same for every remainder, as they usually are, so fewer terms are needed.
    fn quasi_polynomial(&self, period: usize) -> Option<Candidate> {
        let differences = |terms: &[BigInt], gap: usize| -> Vec<BigInt> {
            terms.iter().skip(gap).zip(terms).map(|(later, earlier)| later - earlier).collect()
        };
        let (mut periodic, mut best) = (self.terms.clone(), None);
        // Each remainder must be confirmed at least once.
        let mut most_zeros = LEAST_CONFIRMED.max(period) - 1;
        for cycles in 1..=if period == 1 { 1 } else { MAX_DEGREE + 1 } {
            periodic = differences(&periodic, period);
            let mut terms = periodic.clone();
            for steps in 0..=MAX_DEGREE + 1 - cycles {
                let zeros = terms.iter().rev().take_while(|term| term.is_zero()).count();
                if zeros > most_zeros {
                    (most_zeros, best) = (zeros, Some((cycles, steps)));
                }
                if terms.len() <= most_zeros {
                    break;
                }
                terms = differences(&terms, 1);
            }
        }
        let (cycles, steps) = best?;
        let gaps = std::iter::repeat_n(period, cycles).chain(std::iter::repeat_n(1, steps));
        let denominator = gaps.fold(Polynomial::one(), |product, gap| {
            product.times(&Polynomial::one_less_power(gap))
        });
        let shape = Some((period, cycles + steps - 1));
        Some(Candidate { denominator, shape, predicted: most_zeros, confirmed: most_zeros })
    }

    fn recurrence(&self) -> Option<Candidate> {
        let denominator = recurrence::shortest(recurrence::regular_tail(&self.terms));
        let predicted = predicted(&self.terms, &denominator);
        // Each coefficient took one term to find.
        let confirmed = predicted.checked_sub(denominator.degree())?;
        let is_offered = confirmed >= LEAST_CONFIRMED && denominator.degree() > 0;
        is_offered.then_some(Candidate { denominator, shape: None, predicted, confirmed })
    }

    /// An equation for each remainder. `regular` continues the sequence from term `start`.
    fn polynomials(
        &self,
        start: usize,
        regular: &[BigInt],
        period: usize,
        degree: usize,
    ) -> Vec<String> {
        let modulus = period * self.step;
        let mut offsets: Vec<usize> = (0..period).collect();
        offsets.sort_by_cached_key(|offset| self.index(start + offset) % modulus);
        let equation = |offset: usize| {
            let values = regular[offset..].iter().step_by(period).take(degree + 1).cloned();
            let index = self.index(start + offset);
            let (numerator, divisor) = Polynomial::through(index, modulus, values.collect());
            let formula = numerator.in_factors(&divisor);
            match modulus {
                1 => format!("a(n) = {formula}"),
                _ => format!("a(n) = {formula} if n % {modulus} == {}", index % modulus),
            }
        };
        offsets.into_iter().map(equation).collect()
    }
}

/// How many of the last terms follow from those before them by the recurrence.
fn predicted(terms: &[BigInt], denominator: &Polynomial) -> usize {
    let obeys = |window: &&[BigInt]| {
        window
            .iter()
            .rev()
            .zip(&denominator.0)
            .map(|(term, by)| term * by)
            .sum::<BigInt>()
            .is_zero()
    };
    terms.windows(denominator.degree() + 1).rev().take_while(obeys).count()
}
