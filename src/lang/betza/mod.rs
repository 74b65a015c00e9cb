//! Reads Betza notation, as Fairy-Stockfish and XBoard use it.

mod directions;
mod legs;

use std::ops::Range;

use super::condition::Condition;
use super::diagnostic::Diagnostic;
use super::expand::MAX_SIZE;
use super::routes::{Bend, Form, Junction, Routes};
use super::source::Span;
use super::vector::Vector;
use crate::board::Lattice;
use directions::{Angles, Direction, Turns, takes_in, turns};
use legs::{Leg, Modes, chained};

const DIRECTIONS: &str = "fblrvsh";
const MANNERS: &str = "npgzqj";
const MOST_LEGS: usize = 32;

type Read<T> = Result<T, Diagnostic>;

pub(super) fn read(text: &Span) -> Read<Routes> {
    let mut reader = Reader { text, at: 0 };
    let mut terms = Vec::new();
    while reader.peek().is_some() {
        let prefixes = reader.prefixes()?;
        let routes = match reader.peek() {
            Some('[') => reader.bracket(&reader.only(&prefixes)?)?,
            Some('U') => reader.universal(&reader.only(&prefixes)?)?,
            _ => reader.term(&prefixes)?,
        };
        terms.push(match prefixes[0].has('i') {
            true => Routes::new(Form::From(Condition::Ranks(2, 2).into(), routes)),
            false => routes,
        });
    }
    Ok(Routes::sum(terms))
}

/// The modifiers of one leg.
#[derive(Clone, Default)]
struct Prefix {
    range: Range<usize>,
    directions: Vec<Direction>,
    /// The letters among `m`, `c`, `e`, `i` and `y` that it has.
    flags: String,
    manner: Option<char>,
}

impl Prefix {
    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    /// An `e` alone leaves none, since capture en passant is a rule of a game and not a route.
    fn modes(&self) -> Modes {
        let is_plain = !self.flags.contains(['m', 'c', 'e']);
        Modes { moves: is_plain || self.has('m'), captures: is_plain || self.has('c') }
    }

    /// On a leg that is not the last, `p` and `g` say that it ends on the hurdle.
    fn ends_on_hurdle(&self) -> bool {
        matches!(self.manner, Some('p' | 'g'))
    }

    fn junctions(&self) -> Vec<Junction> {
        let (takes, hops) = (self.has('c'), self.ends_on_hurdle());
        let all = [
            (Junction::Then, self.has('m') || !takes && !hops),
            (Junction::Take, takes),
            (Junction::Over, hops),
        ];
        all.into_iter().filter_map(|(junction, has)| has.then_some(junction)).collect()
    }
}

#[derive(Clone)]
struct Atom {
    letter: char,
    shapes: Vec<Vector>,
    /// The range that the atom itself gives.
    limit: Option<u32>,
    has_number: bool,
    end: usize,
}

impl Atom {
    fn vectors(&self) -> Vec<Vector> {
        self.shapes.iter().flat_map(|shape| shape.orientations(Lattice::Square)).collect()
    }

    fn is_oblique(&self) -> bool {
        self.shapes.iter().any(|shape| shape.x != 0 && shape.x != shape.y)
    }

    /// With the atom that a turn of 45 degrees makes of it, as F is to W.
    fn with_partner(&self) -> Atom {
        let length = self.shapes[0].y;
        let both = vec![Vector::new(0, length), Vector::new(length, length)];
        Atom { shapes: if self.is_oblique() { self.shapes.clone() } else { both }, ..self.clone() }
    }
}

struct Reader<'a> {
    text: &'a Span,
    at: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        let rest = &self.text.text()[self.at..];
        self.at += rest.len() - rest.trim_start().len();
        rest.trim_start().chars().next()
    }

    /// Takes the very next character, with no space before it, if it passes the test.
    fn eat(&mut self, test: impl Fn(char) -> bool) -> Option<char> {
        let next = self.text.text()[self.at..].chars().next().filter(|&next| test(next))?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn fault(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.text.part(range), message)
    }

    /// The modifiers before an atom, which each `a` divides into legs. There is at least one.
    fn prefixes(&mut self) -> Read<Vec<Prefix>> {
        self.peek();
        let mut all = vec![self.prefix()?];
        while self.eat(|letter| letter == 'a').is_some() {
            if all.len() == MOST_LEGS {
                let message = format!("this term is over the limit of {MOST_LEGS} legs");
                return Err(self.fault(all[0].range.start..self.at, message));
            }
            all.push(self.prefix()?);
        }
        Ok(all)
    }

    fn only(&self, prefixes: &[Prefix]) -> Read<Prefix> {
        let after = prefixes[0].range.end;
        match prefixes {
            [only] if only.has('y') => Err(self.needless_toggle(only)),
            [only] => Ok(only.clone()),
            _ => Err(self.fault(after..after + 1, "`a` does not go with a bracket or with `U`")),
        }
    }

    fn needless_toggle(&self, prefix: &Prefix) -> Diagnostic {
        self.fault(prefix.range.clone(), "the modifier `y` needs an `a` after it")
    }

    fn prefix(&mut self) -> Read<Prefix> {
        let (start, mut prefix) = (self.at, Prefix::default());
        while let Some(letter) = self.eat(|letter| letter.is_ascii_lowercase() && letter != 'a') {
            let here = self.at - 1..self.at;
            match letter {
                'm' | 'c' | 'e' | 'i' | 'y' => prefix.flags.push(letter),
                _ if DIRECTIONS.contains(letter) => {
                    let is_across = |a, b| "fbvh".contains(a) && "lrsh".contains(b);
                    let pairs =
                        |next| next == letter || is_across(letter, next) || is_across(next, letter);
                    prefix.directions.push((letter, self.eat(pairs).unwrap_or(letter)));
                }
                _ if MANNERS.contains(letter) => {
                    if let Some(other) = prefix.manner.replace(letter) {
                        return Err(self.fault(
                            here,
                            format!("the modifiers `{other}` and `{letter}` cannot be combined"),
                        ));
                    }
                }
                _ => {
                    let help = match letter {
                        'o' => "wrapping belongs to the board; use `--topology cylinder`",
                        _ => "the modifiers are m c e i, f b l r v s h, n j p g z q and a y",
                    };
                    let message = format!("the modifier `{letter}` is not supported");
                    return Err(self.fault(here, message).help(help));
                }
            }
        }
        Ok(Prefix { range: start..self.at, ..prefix })
    }

    fn universal(&mut self, prefix: &Prefix) -> Read<Routes> {
        self.at += 1;
        if !prefix.directions.is_empty() || prefix.manner.is_some() {
            let message = "`U` takes only the modifiers `m`, `c` and `i`";
            return Err(self.fault(prefix.range.clone(), message));
        }
        Ok(prefix.modes().applied(Routes::new(Form::Anywhere { shortest: false })))
    }

    /// `modifiers` is where those before it begin.
    fn atom(&mut self, modifiers: usize) -> Read<Atom> {
        self.peek();
        let start = self.at;
        let help = "the atoms are W F D N A H C L Z J G, K Q R B and U";
        let Some(letter) = self.eat(|_| true) else {
            return Err(self.fault(modifiers..start, "an atom is missing here").help(help));
        };
        let shapes: &[(i64, i64)] = match letter {
            'W' | 'R' => &[(0, 1)],
            'F' | 'B' => &[(1, 1)],
            'K' | 'Q' => &[(0, 1), (1, 1)],
            'D' => &[(0, 2)],
            'N' => &[(1, 2)],
            'A' => &[(2, 2)],
            'H' => &[(0, 3)],
            'C' | 'L' => &[(1, 3)],
            'Z' | 'J' => &[(2, 3)],
            'G' => &[(3, 3)],
            'U' => return Err(self.fault(start..self.at, "`U` is not supported in a bracket")),
            _ => {
                let fault = self.fault(start..self.at, format!("{letter:?} is not an atom"));
                return Err(fault.help(help));
            }
        };
        let rides = self.eat(|next| next == letter).is_some() || "RBQ".contains(letter);
        let before = self.at;
        let limit = self.range((!rides).then_some(1))?;
        Ok(Atom {
            letter,
            shapes: shapes.iter().map(|&(a, b)| Vector::new(a, b)).collect(),
            limit,
            has_number: self.at > before,
            end: self.at,
        })
    }

    /// Reads the most steps, which are `usual` if there is no number. 0 means no limit.
    fn range(&mut self, usual: Option<u32>) -> Read<Option<u32>> {
        const LONGEST: u32 = 9999;
        let start = self.at;
        while self.eat(|digit| digit.is_ascii_digit()).is_some() {}
        match self.text.text()[start..self.at].parse() {
            _ if start == self.at => Ok(usual),
            Ok(0) => Ok(None),
            Ok(limit @ ..=LONGEST) => Ok(Some(limit)),
            _ => Err(self.fault(start..self.at, format!("a range is at most {LONGEST}"))),
        }
    }

    /// An atom with its modifiers: one leg, or several that share the atom.
    fn term(&mut self, prefixes: &[Prefix]) -> Read<Routes> {
        let start = prefixes[0].range.start;
        let mut atom = self.atom(start)?;
        let mut legs = Vec::new();
        for (number, prefix) in prefixes.iter().enumerate() {
            let is_last = number + 1 == prefixes.len();
            let refusal = match prefix.manner {
                _ if is_last && prefix.has('y') => return Err(self.needless_toggle(prefix)),
                Some('z' | 'q') if prefixes.len() > 1 => Some("`z` and `q` do not go with `a`"),
                Some('g') if !is_last && prefix.flags.contains(['m', 'c', 'y']) => {
                    Some("before an `a`, `g` does not go with `m`, `c` or `y`")
                }
                _ => None,
            };
            if let Some(refusal) = refusal {
                return Err(self.fault(prefix.range.clone(), refusal));
            }
            legs.push(match number {
                0 => self.first_leg(prefix, &atom, is_last)?,
                _ => {
                    let turns = Some(self.turns_after_a(prefix, &atom)?);
                    Leg { turns, ..self.later_leg(prefix, &atom.with_partner(), is_last)? }
                }
            });
            if prefix.has('y') || prefix.manner == Some('g') {
                atom.limit = (atom.limit != Some(1)).then_some(1);
            }
        }
        self.chain(&legs, start)
    }

    fn chain(&self, legs: &[Leg], start: usize) -> Read<Routes> {
        let message = || format!("this term is over the limit of {MAX_SIZE} parts");
        chained(legs).ok_or_else(|| self.fault(start..self.at, message()))
    }

    /// A leg with all its atom's vectors. A route ends on it only if it is the last.
    fn leg(&self, prefix: &Prefix, atom: &Atom, is_last: bool) -> Read<Leg> {
        let manner = prefix.manner.filter(|_| is_last || !prefix.ends_on_hurdle());
        let curves = matches!(manner, Some('z' | 'q')) && !atom.has_number;
        let (letter, limit) = (atom.letter, atom.limit.filter(|_| !curves));
        let fault = |message: &str| self.fault(prefix.range.start..atom.end, message);
        match (manner, limit) {
            _ if prefix.has('e') && !is_last => {
                return Err(fault("the modifier `e` is supported only on the last leg"));
            }
            (Some('g'), Some(2..)) => return Err(fault("the modifier `g` takes no range")),
            (Some(hop @ ('p' | 'g')), Some(1)) => {
                let help = match letter {
                    'D' => "to hop a neighbour, write `jD` or `hopper(wazir, wazir)`".to_owned(),
                    'A' => "to hop a neighbour, write `jA` or `hopper(fers, fers)`".to_owned(),
                    _ => format!("`{hop}{letter}0` hops a piece on a line of such leaps"),
                };
                return Err(fault(&format!("the modifier `{hop}` needs a rider")).help(help));
            }
            (Some('j'), Some(1)) if "DA".contains(letter) => {}
            (Some('j'), None) if "RBQWFK".contains(letter) => {}
            (Some('j'), _) => {
                let fault =
                    fault("the modifier `j` has an agreed meaning only on D, A, R, B and Q");
                return Err(fault.help("write the route with `over` or `via`"));
            }
            _ => {}
        }
        Ok(Leg {
            vectors: atom.vectors(),
            all: atom.vectors(),
            manner,
            limit,
            turns: None,
            ending: is_last.then(|| prefix.modes()),
            junctions: prefix.junctions(),
        })
    }

    fn first_leg(&self, prefix: &Prefix, atom: &Atom, is_last: bool) -> Read<Leg> {
        let (leg, mut vectors) = (self.leg(prefix, atom, is_last)?, Vec::new());
        let name = format!("`{}`", atom.letter);
        if let Some(&pair) = prefix.directions.iter().find(|(a, b)| a != b && atom.shapes.len() > 1)
        {
            return Err(self.meaningless(prefix, pair, &name));
        }
        for &vector in &leg.all {
            if self.is_chosen(prefix, vector, &name)? {
                vectors.push(vector);
            }
        }
        Ok(Leg { vectors, ..leg })
    }

    fn later_leg(&self, prefix: &Prefix, atom: &Atom, is_last: bool) -> Read<Leg> {
        if prefix.has('i') {
            let message = "the modifier `i` belongs at the start of its term";
            return Err(self.fault(prefix.range.clone(), message));
        }
        self.leg(prefix, atom, is_last)
    }

    /// Whether the directions, if there are any, take in a vector of `what`.
    fn is_chosen(&self, prefix: &Prefix, vector: Vector, what: &str) -> Read<bool> {
        let mut is_chosen = prefix.directions.is_empty();
        for &direction in &prefix.directions {
            is_chosen |= takes_in(direction, vector)
                .ok_or_else(|| self.meaningless(prefix, direction, what))?;
        }
        Ok(is_chosen)
    }

    fn meaningless(&self, prefix: &Prefix, (first, second): Direction, what: &str) -> Diagnostic {
        let pair = if first == second { first.into() } else { format!("{first}{second}") };
        let message = format!("the direction `{pair}` has no agreed meaning for {what}");
        self.fault(prefix.range.clone(), message).help("write each direction as a term of its own")
    }

    /// The turns that a prefix names. `angles` is `None` where they are not multiples of 45 degrees.
    fn named_turns(&self, prefix: &Prefix, angles: Option<Angles>) -> Read<Turns> {
        let mut all = Vec::new();
        for &direction in &prefix.directions {
            let named = angles.and_then(|angles| turns(direction, angles));
            all.extend(named.ok_or_else(|| self.meaningless(prefix, direction, "this leg"))?);
        }
        Ok(all)
    }

    /// With no direction, a leg after `a` goes any way but back.
    fn turns_after_a(&self, prefix: &Prefix, atom: &Atom) -> Read<Turns> {
        let has_eight = atom.vectors().len() == 8;
        let is_paired = prefix.directions.iter().any(|(first, second)| first != second);
        let bends = match prefix.directions[..] {
            [] if has_eight => vec![Bend::Angle(0), Bend::Clockwise, Bend::Anticlockwise],
            [] => vec![Bend::Angle(0), Bend::Angle(2)],
            _ if atom.is_oblique() && is_paired => return self.named_turns(prefix, None),
            _ => return self.named_turns(prefix, Some(Angles::All)),
        };
        Ok(bends.into_iter().map(|bend| vec![bend]).collect())
    }

    /// With no direction, or with `f`, a leg in a bracket goes on outward.
    fn turns_in_bracket(&self, prefix: &Prefix, last: &Atom, next: &Atom) -> Read<Turns> {
        if matches!(prefix.directions[..], [] | [('f', 'f')]) {
            return Ok(vec![vec![Bend::Least]]);
        }
        if next.is_oblique() && last.shapes == next.shapes {
            return self.turns_after_a(prefix, next);
        }
        let angles = match (&last.shapes[..], &next.shapes[..]) {
            _ if last.is_oblique() || next.is_oblique() => None,
            ([last], [next]) if (last.x == 0) == (next.x == 0) => Some(Angles::Even),
            ([_], [_]) => Some(Angles::Odd),
            _ => Some(Angles::All),
        };
        self.named_turns(prefix, angles)
    }

    /// Legs that each have an atom. A route may stop before a `?`, but not before a `-`.
    fn bracket(&mut self, outer: &Prefix) -> Read<Routes> {
        if let Some(manner) = outer.manner {
            let message = format!("the modifier `{manner}` may not stand before a bracket");
            return Err(self.fault(outer.range.clone(), message).help("put it on a leg"));
        }
        let open = self.at..self.at + 1;
        self.at += 1;
        let (mut legs, mut last): (Vec<Leg>, Option<Atom>) = (Vec::new(), None);
        while legs.len() < MOST_LEGS {
            let prefixes = self.prefixes()?;
            let prefix = self.only(&prefixes)?;
            let atom = self.atom(prefix.range.start)?;
            self.peek();
            let Some(link) = self.eat(|link| "?-]".contains(link)) else {
                let message = "expected `?`, `-` or `]` after each leg in this bracket";
                return Err(self.fault(open, message));
            };
            let refusal = match (prefix.manner, link) {
                _ if prefix.has('i') => Some("the modifier `i` belongs before the bracket"),
                (Some('g'), '?' | '-') => {
                    Some("in a bracket, write a hop as two legs: `[pQ-K]` is the grasshopper")
                }
                (Some('p'), '?') => Some("a route cannot stop on a hurdle: write `-` after `p`"),
                _ => None,
            };
            if let Some(refusal) = refusal {
                return Err(self.fault(prefix.range.start..atom.end, refusal));
            }
            let leg = match &last {
                None => self.first_leg(&prefix, &atom, link == ']')?,
                Some(last) => Leg {
                    turns: Some(self.turns_in_bracket(&prefix, last, &atom)?),
                    ..self.later_leg(&prefix, &atom, link == ']')?
                },
            };
            legs.push(Leg { ending: (link != '-').then(|| prefix.modes()), ..leg });
            if link == ']' {
                return Ok(outer.modes().applied(self.directed(outer, &legs)?));
            }
            last = Some(atom);
        }
        Err(self.fault(open, format!("this bracket is over the limit of {MOST_LEGS} legs")))
    }

    /// A direction before a bracket chooses by the leap that one step of each of the first two legs
    /// makes, so that `v[F?R]` keeps the gryphon's upright lines.
    fn directed(&self, outer: &Prefix, legs: &[Leg]) -> Read<Routes> {
        let start = outer.range.start;
        let (first, second) = match legs {
            _ if outer.directions.is_empty() => return self.chain(legs, start),
            [first, second, ..] if first.manner.is_none() => (first, second),
            _ => {
                let message = "a direction before a bracket needs a plain first leg and a second";
                return Err(self.fault(outer.range.clone(), message));
            }
        };
        let mut terms = Vec::new();
        for &heading in &first.vectors {
            for next in second.after(heading) {
                if self.is_chosen(outer, heading + next, "this bracket")? {
                    let mut legs = legs.to_vec();
                    (legs[0].vectors, legs[1].vectors) = (vec![heading], vec![next]);
                    legs[1].turns = None;
                    terms.push(self.chain(&legs, start)?);
                }
            }
        }
        Ok(Routes::sum(terms))
    }
}
