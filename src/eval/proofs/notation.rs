//! Finds a Betza string for a piece, by what it does and not by how it is written.

use crate::board::{Board, Side};
use crate::eval::demands::{Aim, Route, Tenant, VACANT};
use crate::eval::mover::Mover;
use crate::lang::{Condition, Form, Library, Piece, Vector};

/// Betza's atoms, in the order in which strings usually have them, as in `WAD` and `KNAD`.
const ATOMS: [&str; 9] = ["W", "F", "N", "A", "D", "H", "C", "Z", "G"];
/// Where two mean the same for an atom, the first is used.
const DIRECTIONS: [&str; 23] = [
    "", "v", "s", "f", "b", "l", "r", "fh", "bh", "lh", "rh", "fs", "bs", "lv", "rv", "fl", "fr",
    "bl", "br", "lf", "rf", "lb", "rb",
];
const AIMS: [Aim; 2] = [Aim::Move, Aim::Guard];
/// The longest range or leap that is looked for.
const MAX_EXTENT: i64 = 100;

/// A string with no mode: its modifiers, and the rest.
type BetzaTerm = (String, String);

/// The middle of a board that is wide enough to show all of a piece's behaviour.
struct Bench {
    library: Library,
    board: Board,
    tenants: Vec<Tenant>,
    /// The piece's moves and guards.
    wanted: [Vec<Route>; 2],
}

/// A string that has been proved to say a piece.
pub(crate) struct Betza {
    pub text: String,
    /// Why Fairy-Stockfish would play the string as another piece, if it would.
    pub caveat: Option<String>,
}

/// A Betza string for a piece. `None` if no sum of the terms that are tried says this piece.
pub(crate) fn betza_of(piece: &Piece) -> Option<Betza> {
    let extent = Some(piece.routes().extent()).filter(|&extent| extent <= MAX_EXTENT)?;
    let side = 2 * (extent as u32 + 10) + 1;
    let board = Board::new(side, side).ok()?;
    let mover = Mover::new(piece, Side::White, &board).ok()?;
    let mut is_local = |part: &Condition| {
        use Condition::*;
        matches!(
            part,
            Outside | Edge | Dark | Medium | FarHalf | Files(..) | Ranks(..) | Levels(..)
        )
    };
    if mover.automaton.conditions.iter().any(|condition| condition.mentions(&mut is_local)) {
        return None;
    }
    let tenants = Mover::telling_tenants(&[&mover]);
    let mut bench =
        Bench { library: Library::standard(), board, tenants, wanted: Default::default() };
    bench.wanted = bench.routes(&mover)?;
    let terms = bench.chosen(bench.terms());
    let text: String = terms.iter().flat_map(|(modifiers, body)| [&**modifiers, body]).collect();
    let caveat = terms.iter().find_map(foreign_part);
    let caveat =
        caveat.map(|part| format!("Fairy-Stockfish plays this differently: it has no {part}"));
    let found = bench.mover(&text)?;
    let difference = mover.difference(&found, [bench.middle()].into_iter());
    (!text.is_empty() && matches!(difference, Ok(None))).then_some(Betza { text, caveat })
}

impl Bench {
    fn middle(&self) -> usize {
        self.board.area() / 2
    }

    fn piece(&self, text: &str) -> Option<Piece> {
        self.library.piece(&format!("betza(\"{text}\")")).ok()
    }

    fn mover(&self, text: &str) -> Option<Mover> {
        Mover::new(&self.piece(text)?, Side::White, &self.board).ok()
    }

    fn routes(&self, mover: &Mover) -> Option<[Vec<Route>; 2]> {
        let [moves, guards] = AIMS.map(|aim| mover.routes(self.middle(), aim, &self.tenants));
        Some([moves?, guards?])
    }

    fn routes_of(&self, text: &str) -> [Vec<Route>; 2] {
        self.mover(text).and_then(|mover| self.routes(&mover)).unwrap_or_default()
    }

    fn vectors(&self, text: &str) -> Vec<Vector> {
        match self.piece(text).as_ref().map(|piece| piece.routes().form()) {
            Some(Form::Leaps(vectors)) => vectors.clone(),
            _ => Vec::new(),
        }
    }

    /// Every term worth trying, those that say most first.
    fn terms(&self) -> Vec<BetzaTerm> {
        let whole = |text: String| (String::new(), text);
        let [near, beyond] = [1, 2].map(|times| self.atoms_reached(times));
        let mut terms = Vec::from_iter((near.len() == ATOMS.len()).then(|| whole("U".into())));
        for atom in near.iter().copied().chain(near.starts_with(&["W", "F"]).then_some("K")) {
            terms.extend([("z".into(), spelt(atom, None)), ("q".into(), atom.into())]);
        }
        for last in ['R', 'B'] {
            terms.extend(near.iter().map(|atom| whole(format!("[{atom}?{last}]"))));
            terms.extend(ATOMS.map(|atom| whole(format!("[{atom}-{last}]"))));
        }
        let mut demands = self.wanted.iter().flatten().flat_map(|route| &route.demands);
        let hopped =
            if demands.any(|(_, allowed)| allowed & VACANT == 0) { &beyond[..] } else { &[] };
        for (manner, atoms) in [("", &near[..]), ("n", &near), ("p", hopped), ("g", hopped)] {
            terms.extend(atoms.iter().flat_map(|atom| self.straight_terms(manner, atom)));
        }
        terms.push(whole("[F-W]".into()));
        terms
    }

    /// The atoms that have a vector whose multiple is the end of some route.
    fn atoms_reached(&self, times: i64) -> Vec<&'static str> {
        let is_reached = |vector: &Vector| {
            let offset = (vector.y * i64::from(self.board.width()) + vector.x) * times;
            let target = self.middle().wrapping_add_signed(offset as isize);
            self.wanted.iter().flatten().any(|route| route.target == target)
        };
        ATOMS.into_iter().filter(|atom| self.vectors(atom).iter().any(is_reached)).collect()
    }

    /// The terms of one atom and manner, for each range that the piece has along its vectors.
    fn straight_terms(&self, manner: &str, atom: &str) -> Vec<BetzaTerm> {
        let mut directions: Vec<(&str, Vec<Vector>)> = Vec::new();
        for direction in DIRECTIONS {
            let vectors = self.vectors(&format!("{direction}{atom}"));
            if !vectors.is_empty() && directions.iter().all(|(_, known)| *known != vectors) {
                directions.push((direction, vectors));
            }
        }
        directions.sort_by_cached_key(|(_, vectors)| std::cmp::Reverse(vectors.len()));
        let mut limits = Vec::new();
        for (direction, _) in directions.iter().filter(|(_, vectors)| vectors.len() == 1) {
            let ray = self.routes_of(&format!("{direction}{manner}{}", spelt(atom, None)));
            for (mut ray, wanted) in ray.into_iter().zip(&self.wanted) {
                ray.sort_by_cached_key(|route| route.demands.len());
                match ray.iter().position(|route| !is_covered(route, wanted)) {
                    Some(length) if length == 0 || manner == "p" || manner == "g" => {}
                    limit => limits.push(limit),
                }
            }
        }
        // A step and a leap may say what a short rider does, in a more usual way.
        if manner.is_empty() && !limits.is_empty() {
            limits.push(Some(1));
        }
        limits.sort_by_cached_key(|limit| std::cmp::Reverse(limit.unwrap_or(usize::MAX)));
        limits.dedup();
        let terms = limits.iter().flat_map(|&limit| {
            directions
                .iter()
                .map(move |(direction, _)| (format!("{direction}{manner}"), spelt(atom, limit)))
        });
        terms.collect()
    }

    /// The terms that the piece has, in each mode, less those that add nothing.
    fn chosen(&self, terms: Vec<BetzaTerm>) -> Vec<BetzaTerm> {
        let mut chosen: Vec<(BetzaTerm, [Vec<Route>; 2], [bool; 2])> = Vec::new();
        for (modifiers, body) in terms {
            let routes = self.routes_of(&format!("{modifiers}{body}"));
            let has = [0, 1].map(|aim| {
                !routes[aim].is_empty()
                    && routes[aim].iter().all(|r| is_covered(r, &self.wanted[aim]))
            });
            if has.contains(&true) {
                chosen.push(((modifiers, body), routes, has));
            }
        }
        // Where either would do, drop the bent and the lame before the plain, a short rider before
        // the leapers that make it needless, and the narrow before the wide.
        let mut order: Vec<usize> = (0..chosen.len()).rev().collect();
        order.sort_by_cached_key(|&term| {
            let (modifiers, body) = &chosen[term].0;
            let is_bent = body.starts_with('[') || modifiers.contains(['z', 'q']);
            (!is_bent, !modifiers.contains(['n', 'p', 'g']), range_of(body).is_none())
        });
        for (term, aim) in order.into_iter().flat_map(|term| [(term, 0), (term, 1)]) {
            let had = std::mem::replace(&mut chosen[term].2[aim], false);
            let others_have = |route| {
                chosen.iter().any(|(_, routes, has)| has[aim] && is_covered(route, &routes[aim]))
            };
            chosen[term].2[aim] = had && !chosen[term].1[aim].iter().all(others_have);
        }
        let with_mode = |((modifiers, body), _, has): (BetzaTerm, _, [bool; 2])| match has {
            [true, true] => Some((modifiers, body)),
            [true, false] => Some((in_mode('m', modifiers), body)),
            [false, true] => Some((in_mode('c', modifiers), body)),
            [false, false] => None,
        };
        shortened(chosen.into_iter().filter_map(with_mode).collect())
    }
}

/// The list must be in the order of its targets.
fn is_covered(route: &Route, list: &[Route]) -> bool {
    let rivals = &list[list.partition_point(|rival| rival.target < route.target)..];
    rivals.iter().take_while(|rival| rival.target == route.target).any(|rival| rival.covers(route))
}

fn spelt(atom: &str, limit: Option<usize>) -> String {
    let rider = match atom {
        "W" => "R",
        "F" => "B",
        "K" => "Q",
        _ => atom,
    };
    match limit {
        Some(1) => atom.to_owned(),
        Some(limit) => format!("{rider}{limit}"),
        // XBoard does not read a doubled atom.
        None if rider == atom => format!("{atom}0"),
        None => rider.to_owned(),
    }
}

/// Uses the shorthands, and puts the terms with no modifiers first, so that none reads as a doubling.
fn shortened(mut terms: Vec<BetzaTerm>) -> Vec<BetzaTerm> {
    for (straight, diagonal, both) in [("W", "F", "K"), ("R", "B", "Q")] {
        for at in 0..terms.len() {
            let (modifiers, body) = terms[at].clone();
            let Some(range) = body
                .strip_prefix(straight)
                .filter(|_| !modifiers.contains(|c| "fblrvszq".contains(c)))
            else {
                continue;
            };
            let partner = (modifiers, format!("{diagonal}{range}"));
            if let Some(other) = terms.iter().position(|term| *term == partner) {
                (terms[at].1, terms[other]) = (format!("{both}{range}"), BetzaTerm::default());
            }
        }
    }
    // Fairy-Stockfish keeps only the last range that is given for a line, so the longest goes last.
    terms.sort_by_cached_key(|(modifiers, body)| {
        let range = range_of(body).unwrap_or(usize::MAX);
        (!modifiers.is_empty()).then(|| (range, modifiers.contains('p'), modifiers.contains('c')))
    });
    terms.retain(|(_, body)| !body.is_empty());
    terms
}

/// XBoard reads directions only at the start of a term.
fn in_mode(mode: char, mut modifiers: String) -> String {
    let after_directions = modifiers.find(['n', 'p', 'g', 'z', 'q']).unwrap_or(modifiers.len());
    modifiers.insert(after_directions, mode);
    modifiers
}

/// The range that is written after an atom, unless it is 0.
fn range_of(body: &str) -> Option<usize> {
    body.get(1..)?.parse().ok().filter(|&range| range > 0)
}

/// What Fairy-Stockfish does not read as we do in a term, if anything.
fn foreign_part((modifiers, body): &BetzaTerm) -> Option<&'static str> {
    let is_line = body.starts_with(['R', 'B', 'Q']);
    let rides = is_line || body.len() > 1;
    Some(match modifiers.chars().next_back() {
        _ if body.starts_with('[') => "brackets",
        _ if body == "U" => "`U`",
        Some('z' | 'q') => "`z` or `q`",
        Some('p' | 'g') if !is_line => "hoppers but those of R, B and Q",
        Some('n') if rides || !body.starts_with(['N', 'A', 'D', 'Z']) => {
            "lame pieces but nN, nA, nD and nZ"
        }
        _ if rides && !is_line && !body.starts_with('N') => "riders but those of W, F and N",
        _ if range_of(body) > Some(9) => "ranges above 9",
        _ => return None,
    })
}
