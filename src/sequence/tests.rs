use rand::RngExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::*;

fn fit(first: usize, step: usize, terms: impl IntoIterator<Item = i128>) -> Option<Conjecture> {
    Sequence { first, step, terms: terms.into_iter().map(BigInt::from).collect() }.conjecture()
}

/// Three knights with none guarding another: OEIS A172134.
fn three_knights(n: i128) -> i128 {
    match n {
        1..=3 => [0, 4, 36][n as usize - 1],
        _ => (n - 2) * (n + 5) * (n.pow(4) - 3 * n.pow(3) - 8 * n * n + 66 * n - 108) / 6,
    }
}

#[test]
fn finds_a_polynomial_and_where_it_starts() {
    let found = fit(1, 1, (1..=16).map(three_knights)).unwrap();
    assert_eq!(found.equations, ["a(n) = (n - 2)*(n + 5)*(n^4 - 3*n^3 - 8*n^2 + 66*n - 108)/6"]);
    assert_eq!((found.kind, found.from, found.confirmed), (ConjectureKind::Polynomial, 4, 6));
    assert!(found.generating_function.starts_with("x^2*(4 + 8*x + 108*x^2 "));
    assert!(found.generating_function.ends_with(")/(1 - x)^7"));
}

#[test]
fn offers_nothing_that_fewer_than_five_spare_terms_confirm() {
    assert_eq!(fit(1, 1, (1..=15).map(three_knights)).unwrap().confirmed, 5);
    assert_eq!(fit(1, 1, (1..=14).map(three_knights)), None);
    assert_eq!(fit(0, 1, (0..6).map(|n| 3i128.pow(n))), None);
    assert_eq!(fit(0, 1, (0..7).map(|n| 3i128.pow(n))).unwrap().equations, ["a(n) = 3*a(n-1)"]);
    assert_eq!(fit(1, 1, []), None);
}

#[test]
fn finds_a_quasi_polynomial() {
    let found = fit(1, 1, (1..=12).map(|n| if n == 2 { 4 } else { (n * n + 1) / 2 })).unwrap();
    let equations = ["a(n) = n^2/2 if n % 2 == 0", "a(n) = (n^2 + 1)/2 if n % 2 == 1"];
    assert_eq!(found.equations, equations);
    assert_eq!((found.kind, found.from, found.confirmed), (ConjectureKind::QuasiPolynomial, 3, 6));
    assert!(found.generating_function.ends_with("/((1 - x)^2*(1 - x^2))"));
}

#[test]
fn finds_a_recurrence_after_irregular_terms() {
    let found = fit(1, 1, [7, 7, 2, 3, 5, 8, 13, 21, 34, 55, 89]).unwrap();
    assert_eq!(found.equations, ["a(n) = a(n-1) + a(n-2)"]);
    assert_eq!((found.kind, found.from, found.confirmed), (ConjectureKind::Recurrence, 5, 5));
    assert_eq!(found.generating_function, "x*(7 - 12*x^2 - 6*x^3)/(1 - x - x^2)");
}

#[test]
fn formulas_are_in_the_index_and_not_the_place_of_a_term() {
    let found = fit(4, 2, (2..10).map(|half| 4 * half - 2)).unwrap();
    assert_eq!(found.equations, ["a(n) = 2*(n - 1) if n % 2 == 0"]);
    assert_eq!(found.generating_function, "x^4*(6 - 2*x^2)/(1 - x^2)^2");
    assert_eq!(fit(2, 2, (0..8).map(|k| 1 << k)).unwrap().equations, ["a(n) = 2*a(n-2)"]);
    assert_eq!(fit(1, 1, (1..9).map(|n| n + 3)).unwrap().equations, ["a(n) = n + 3"]);
    let zeros = fit(1, 1, [0; 7]).unwrap();
    assert_eq!((&*zeros.equations[0], &*zeros.generating_function), ("a(n) = 0", "0"));
}

#[test]
fn finds_nothing_in_sequences_that_have_no_such_formula() {
    assert_eq!(fit(1, 1, (1..=30).map(|n| (1..=n).product())), None);
    assert_eq!(fit(1, 1, (1..=25).map(|n: i128| n.pow(n as u32))), None);
    // Halving fits, but cannot go on among whole numbers.
    assert_eq!(fit(1, 1, (0..12).map(|n| 4096 >> n)), None);
}

#[test]
fn recovers_random_recurrences() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for order in 2..20 {
        let mut number = || BigInt::from(rng.random_range(1..1000));
        let denominator =
            Polynomial([1.into()].into_iter().chain((0..order).map(|_| -number())).collect());
        let mut terms: Vec<BigInt> = (0..order + 3).map(|_| number()).collect();
        recurrence::extend(&mut terms, &denominator, 2 * order + 10);
        let found = Sequence { first: 0, step: 1, terms }.conjecture().unwrap();
        assert_eq!(found.equations, [format!("a(n) = {}", denominator.as_recurrence(1))]);
        assert_eq!((found.from, found.confirmed), (order + 3, 7));
    }
}
