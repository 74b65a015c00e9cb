//! Text to formula.

use num_bigint::BigInt;
use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};

use super::value::{Formula, Worked};
use crate::formats::datum::Datum;
use crate::text::{counted, excerpt, nearest_or_all, plain_text};

/// The most characters in a formula, and the deepest nesting. Both bound the recursion.
const MAX_LENGTH: usize = 1000;
const MAX_NESTING: usize = 32;

const FUNCTIONS: [(&str, usize); 6] =
    [("abs", 1), ("binomial", 2), ("gcd", 2), ("len", 1), ("max", 2), ("min", 2)];

#[derive(pest_derive::Parser)]
#[grammar = "grammar/formula.pest"]
struct Grammar;

impl Formula {
    pub(crate) fn parse(text: &str) -> Worked<Formula> {
        if text.len() > MAX_LENGTH {
            return Err(format!("a formula is over the limit of {MAX_LENGTH} characters"));
        }
        let text = plain_text(text).replace('≤', "<=").replace('≥', ">=").replace('≠', "!=");
        check_brackets(&text)?;
        let tree = Grammar::parse(Rule::formula, &text);
        next(&mut tree.map_err(|error| unexpected(&text, &error))?)
    }
}

fn check_brackets(text: &str) -> Worked<()> {
    let mut depth = 0usize;
    for character in text.split('\'').step_by(2).flat_map(str::chars) {
        depth =
            (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        if depth > MAX_NESTING {
            return Err(format!("a formula is nested over the limit of {MAX_NESTING}"));
        }
    }
    Ok(())
}

/// pest's own message names the grammar's rules.
fn unexpected(text: &str, error: &pest::error::Error<Rule>) -> String {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let wanted = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::close) => "`)`",
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::adds) => {
            "an operator"
        }
        _ => "a number or a name",
    };
    match text[at..].trim() {
        "" => format!("expected {wanted} at the end of the formula"),
        rest if rest.starts_with('=') => "equality is written `==`".to_owned(),
        rest if rest.starts_with('\'') && !rest[1..].contains('\'') => {
            "a `'` is never closed".to_owned()
        }
        rest => format!("expected {wanted}, found `{}`", excerpt(rest)),
    }
}

fn next(parts: &mut Pairs<Rule>) -> Worked<Formula> {
    formula(parts.next().expect("the grammar gives every operator its operands"))
}

fn formula(node: Pair<Rule>) -> Worked<Formula> {
    let (rule, text) = (node.as_rule(), node.as_str());
    let mut parts = node.into_inner();
    match rule {
        Rule::text => Ok(Formula::Constant(Datum::Text(text.trim_matches('\'').to_owned()))),
        Rule::call => call(parts),
        Rule::negation => {
            let inner = formula(parts.next_back().expect("the grammar demands an operand"))?;
            Ok(parts.fold(inner, |inner, _| Formula::Apply("not".to_owned(), vec![inner])))
        }
        Rule::power => power(parts),
        Rule::group => next(&mut parts),
        _ => {
            let (first, mut signs, mut others) = (next(&mut parts)?, Vec::new(), Vec::new());
            while let Some(sign) = parts.next() {
                signs.push(sign.as_str().to_lowercase());
                others.push(next(&mut parts)?);
            }
            if rule == Rule::comparison && !signs.is_empty() {
                return Ok(Formula::Comparisons(
                    signs,
                    [first].into_iter().chain(others).collect(),
                ));
            }
            let steps = signs.into_iter().zip(others);
            Ok(steps.fold(first, |left, (sign, right)| Formula::Apply(sign, vec![left, right])))
        }
    }
}

/// Reads powers from the right, and with each sign outside its power: `-2^2` is -4.
fn power(parts: Pairs<Rule>) -> Worked<Formula> {
    let mut exponent = None;
    for signed in parts.rev().step_by(2) {
        let mut signs = signed.into_inner();
        let base = formula(signs.next_back().expect("the grammar demands an operand"))?;
        let raised = match exponent {
            Some(exponent) => Formula::Apply("^".to_owned(), vec![base, exponent]),
            None => base,
        };
        let zero = || Formula::Constant(Datum::Integer(BigInt::ZERO));
        exponent = Some(
            signs.fold(raised, |inner, _| Formula::Apply("-".to_owned(), vec![zero(), inner])),
        );
    }
    Ok(exponent.expect("a power has a base"))
}

fn call(mut parts: Pairs<Rule>) -> Worked<Formula> {
    let word = parts.next().expect("a call begins with a word").as_str();
    let arguments = parts.filter(|part| part.as_rule() == Rule::either).map(formula);
    let arguments: Vec<Formula> = arguments.collect::<Worked<_>>()?;
    if arguments.is_empty() {
        return lone_word(word);
    }
    match FUNCTIONS.iter().find(|(name, _)| *name == word) {
        Some(&(_, arity)) if arguments.len() == arity => {
            Ok(Formula::Apply(word.to_owned(), arguments))
        }
        Some((_, arity)) => Err(format!("`{word}` takes {}", counted(arity, "argument"))),
        None => {
            let help = nearest_or_all(word, FUNCTIONS.map(|(name, _)| name));
            Err(format!("unknown function `{}`: {help}", excerpt(word)))
        }
    }
}

fn lone_word(word: &str) -> Worked<Formula> {
    Ok(Formula::Constant(match word {
        "true" | "false" => Datum::Truth(word == "true"),
        "None" | "null" => Datum::Null,
        _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
            Datum::number(word).ok_or_else(|| format!("`{}` is not a number", excerpt(word)))?
        }
        _ => return Ok(Formula::Name(word.to_owned())),
    }))
}
