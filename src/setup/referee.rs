//! Judges ranks by the rules of a setup.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::board::{Cell, Side};
use crate::error::Result;
use crate::eval::{Content, Mover};
use crate::lang::{FRONT, KindGroup, Member, Setup, Test};
use crate::text::counted;

/// Cells of White's two ranks: the low half is the first rank, and the high half the second.
pub(super) type Cells = u64;

const SECOND_RANK: usize = 32;
const DARK: Cells = 0x5555_5555;

/// A rule that a rank breaks. [`Setup`](crate::Setup) has an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breach {
    /// The rule's name in the setup.
    pub rule: String,
    /// The cells at fault.
    pub cells: Vec<Cell>,
    /// The rule in words, or what is wrong with the army.
    pub help: String,
}

pub(crate) struct Referee {
    pub setup: Arc<Setup>,
    /// White's and Black's, for each member of the army and then for the second rank.
    movers: Vec<[Arc<Mover>; 2]>,
    /// The cells that each `stands` allows, by the address of its probe's routes.
    allowed: FxHashMap<usize, Cells>,
}

impl Referee {
    pub(crate) fn new(setup: Setup) -> Result<Referee> {
        let mover = |piece, side| Mover::new(piece, side, &setup.board).map(Arc::new);
        let both = setup.army.iter().chain(&setup.front).map(|Member { piece, .. }| {
            Ok([mover(piece, Side::White)?, mover(piece, Side::Black)?])
        });
        let movers = both.collect::<Result<_>>()?;
        let mut allowed = FxHashMap::default();
        for part in setup.rules.iter().flat_map(|rule| rule.test.parts()) {
            if let Test::Stands(_, probe) = part {
                let probing = mover(probe, Side::White)?;
                let files = 0..setup.board.width() as usize;
                let files = files.filter(|&file| !probing.guards_alone(file).is_empty());
                allowed.insert(probe.routes().address(), files.map(|file| 1 << file).sum());
            }
        }
        Ok(Referee { setup: Arc::new(setup), movers, allowed })
    }

    pub(super) fn width(&self) -> usize {
        self.setup.board.width() as usize
    }

    pub(super) fn first_rank(&self) -> Cells {
        (1 << self.width()) - 1
    }

    /// Every rule that these upper-case letters break. With a wrong army, a rule is still judged
    /// if the rank has the right length and the right numbers of the pieces that it speaks of.
    pub(crate) fn breaches(&self, letters: &str) -> Vec<Breach> {
        let mut breaches = Vec::from_iter(self.wrong_army(letters));
        if letters.chars().count() != self.width() {
            return breaches;
        }
        let army = &self.setup.army;
        let files_of = |member: &Member| {
            let found = letters.chars().enumerate().filter(|&(_, letter)| letter == member.letter);
            found.map(|(file, _)| 1 << file).sum()
        };
        let places: Vec<Cells> = army.iter().map(files_of).collect();
        let is_amiss = |&index: &usize| places[index].count_ones() as usize != army[index].count;
        let amiss: KindGroup = (0..army.len()).filter(is_amiss).map(|index| 1 << index).sum();
        let mut scene = Scene::new(self, &places);
        for rule in &self.setup.rules {
            let needed =
                if rule.test.needs_position() { KindGroup::MAX } else { rule.test.subjects() };
            if needed & amiss == 0
                && let Some(cells) = scene.faults(&rule.test)
            {
                let cell = |bit| Cell::new((bit % SECOND_RANK) as u32, (bit / SECOND_RANK) as u32);
                let cells = bits(cells).map(cell).collect();
                breaches.push(Breach { rule: rule.name.clone(), cells, help: rule.help.clone() });
            }
        }
        breaches
    }

    fn wrong_army(&self, letters: &str) -> Option<Breach> {
        let mut surplus: BTreeMap<char, isize> = BTreeMap::new();
        letters.chars().for_each(|letter| *surplus.entry(letter).or_default() += 1);
        for member in &self.setup.army {
            *surplus.entry(member.letter).or_default() -= member.count as isize;
        }
        let in_words = |(&letter, &surplus): (&char, &isize)| {
            let Some(member) = self.member(letter) else {
                return Some(format!("{letter} is not in the army"));
            };
            let which = if surplus > 0 { "many" } else { "few" };
            let pieces = counted(surplus.abs(), member.piece.name());
            (surplus != 0).then(|| format!("{pieces} too {which}"))
        };
        let faults: Vec<String> = surplus.iter().filter_map(in_words).collect();
        let extra = (0..).zip(letters.chars()).filter(|(_, letter)| surplus[letter] > 0);
        (!faults.is_empty()).then(|| Breach {
            rule: "army".to_owned(),
            cells: extra.map(|(file, _)| Cell::new(file, 0)).collect(),
            help: faults.join(", "),
        })
    }

    pub(crate) fn member(&self, letter: char) -> Option<&Member> {
        self.setup.army.iter().find(|member| member.letter == letter)
    }
}

/// One rank under judgement. Guards are worked out only as rules ask for them.
pub(super) struct Scene<'a> {
    referee: &'a Referee,
    /// The cells of each member of the army.
    places: &'a [Cells],
    /// What the pieces of one member and side guard.
    guards: Vec<((usize, Side), Cells)>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(referee: &'a Referee, places: &'a [Cells]) -> Scene<'a> {
        Scene { referee, places, guards: Vec::new() }
    }

    /// The cells at fault, or `None` if the test holds.
    pub(super) fn faults(&mut self, test: &Test) -> Option<Cells> {
        let cells = match *test {
            Test::Between(inner, a, b) => {
                let (a, b) = (self.cells(a), self.cells(b));
                let flanks =
                    |left, right, cell| left & before(cell) != 0 && right & after(cell) != 0;
                let stray = self.those(inner, |cell| !flanks(a, b, cell) && !flanks(b, a, cell));
                if stray == 0 { 0 } else { stray | a | b }
            }
            Test::OppositeColours(a, b) => {
                let clash = |own, others| {
                    let others = self.cells(others);
                    self.those(own, |cell| others & !cell & colour_of(cell) != 0)
                };
                clash(a, b) | clash(b, a)
            }
            Test::SplitByColour(group) => {
                let (dark, light) = (self.cells(group) & DARK, self.cells(group) & !DARK);
                match dark.count_ones() as i32 - light.count_ones() as i32 {
                    2.. => dark,
                    ..=-2 => light,
                    _ => 0,
                }
            }
            Test::SameColour(group) => {
                let cells = self.cells(group);
                if cells & DARK != 0 && cells & !DARK != 0 { cells } else { 0 }
            }
            Test::LeftOf(a, b) => {
                let (left, right) = (self.cells(a), self.cells(b));
                self.those(a, |cell| right & before(cell) != 0)
                    | self.those(b, |cell| left & after(cell) != 0)
            }
            Test::NextTo(a, b) => self.cells(a) & !self.beside(self.cells(b)),
            Test::Stands(group, ref probe) => {
                self.cells(group) & !self.referee.allowed[&probe.routes().address()]
            }
            Test::Guarded(group, by) => self.unguarded(self.cells(group), by, Side::White),
            Test::Unattacked(group) => {
                self.cells(group) & !self.unguarded(self.cells(group), KindGroup::MAX, Side::Black)
            }
            Test::Not(ref inner) => match self.faults(inner) {
                Some(_) => 0,
                None => self.cells(inner.subjects()),
            },
            Test::All(ref parts) => {
                parts.iter().filter_map(|part| self.faults(part)).fold(0, |all, some| all | some)
            }
            Test::Any(ref parts) => {
                parts.iter().try_fold(0, |all, part| Some(all | self.faults(part)?)).unwrap_or(0)
            }
        };
        (cells != 0).then_some(cells)
    }

    fn cells(&self, group: KindGroup) -> Cells {
        let front = if group & FRONT == 0 { 0 } else { self.referee.first_rank() << SECOND_RANK };
        bits(group & !FRONT).fold(front, |cells, member| cells | self.places[member])
    }

    fn those(&self, group: KindGroup, test: impl Fn(Cells) -> bool) -> Cells {
        bits(self.cells(group)).map(|bit| 1 << bit).filter(|&cell| test(cell)).sum()
    }

    fn beside(&self, cells: Cells) -> Cells {
        let last = self.referee.width() - 1;
        let wraps = last > 0 && self.referee.setup.board.wraps_files();
        let round = if wraps { cells >> last | (cells & 1) << last } else { 0 };
        cells << 1 | cells >> 1 | round
    }

    /// The cells among these that no piece of this group and side guards.
    fn unguarded(&mut self, mut cells: Cells, by: KindGroup, side: Side) -> Cells {
        for member in 0..self.referee.movers.len() {
            let bit = if member == self.places.len() { FRONT } else { 1 << member };
            if cells != 0 && by & bit != 0 {
                let known = self.guards.iter().find(|(key, _)| *key == (member, side));
                cells &= !known.map(|&(_, guards)| guards).unwrap_or_else(|| {
                    let guards = self.walk(member, side);
                    self.guards.push(((member, side), guards));
                    guards
                });
            }
        }
        cells
    }

    fn walk(&self, member: usize, side: Side) -> Cells {
        let Referee { setup, movers, .. } = self.referee;
        let (width, last) = (self.referee.width(), setup.board.height() as usize - 1);
        let mut standing = [0; SECOND_RANK];
        for (member, &cells) in self.places.iter().enumerate() {
            bits(cells).for_each(|file| standing[file] = member);
        }
        let ground = |index: usize| {
            let (rank, file) = (index / width, index % width);
            let (depth, owner) = (rank.min(last - rank), usize::from(rank > last - rank));
            match depth {
                0 => movers[standing[file]][owner].content(),
                1 => movers.get(self.places.len()).map_or(Content::Vacant, |m| m[owner].content()),
                _ => Content::Vacant,
            }
        };
        let (depth, files) =
            self.places.get(member).map_or((1, self.referee.first_rank()), |&c| (0, c));
        let (owner, rank) = if side == Side::White { (0, depth) } else { (1, last - depth) };
        let mut guards = 0;
        for file in bits(files) {
            movers[member][owner].for_each_guard(rank * width + file, &ground, |index| {
                if index < 2 * width {
                    guards |= 1 << (index / width * SECOND_RANK + index % width);
                }
            });
        }
        guards
    }
}

pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

fn before(cell: Cells) -> Cells {
    cell - 1
}

fn after(cell: Cells) -> Cells {
    !(cell | before(cell))
}

fn colour_of(cell: Cells) -> Cells {
    if cell & DARK != 0 { DARK } else { !DARK }
}
