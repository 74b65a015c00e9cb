//! Matches clauses against patterns, which are clauses too.
//!
//! Every piece that a pattern names is a variable, and stands for any pieces on any cells. The rest
//! must agree in form, once all names are written out, except that regions agree by their cells.

use std::mem::discriminant;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::board::Side;
use crate::error::Result;
use crate::lang::{
    Action, Clause, Criterion, Formula, Kind, Lender, Library, Operation, Stated, Ware,
};
use crate::play::Referee;

/// The variables that are not the names of standard pieces.
const VARIABLES: [&str; 5] = ["piece", "better", "zone", "dead", "captors"];
/// The number of further variables, which are numbered as `piece_0` is.
pub(super) const NUMBERED: usize = 26;

/// Pieces on cells: what a criterion of kinds and regions holds for.
#[derive(Clone, PartialEq)]
pub(super) struct Region {
    area: usize,
    /// By kind, then side, then cell.
    members: FixedBitSet,
}

impl Region {
    pub(super) fn has(&self, kind: usize, side: Side, cell: usize) -> bool {
        self.members[(2 * kind + side as usize) * self.area + cell]
    }

    pub(super) fn cells(&self, kind: usize, side: Side) -> Vec<usize> {
        (0..self.area).filter(|&cell| self.has(kind, side, cell)).collect()
    }

    /// The kinds that it holds for anywhere.
    pub(super) fn kinds(&self) -> Vec<usize> {
        let mut kinds = Vec::from_iter(self.members.ones().map(|bit| bit / (2 * self.area)));
        kinds.dedup();
        kinds
    }

    /// The kinds that it holds for, if it does so on every cell.
    pub(super) fn whole_kinds(&self) -> Option<Vec<usize>> {
        Some(self.kinds())
            .filter(|kinds| kinds.len() * 2 * self.area == self.members.count_ones(..))
    }

    pub(super) fn only_kind(&self) -> Option<usize> {
        <[usize; 1]>::try_from(self.whole_kinds()?).ok().map(|[kind]| kind)
    }

    fn inverted(mut self) -> Region {
        self.members.toggle_range(..);
        self
    }
}

/// What each variable stands for, by its name.
pub(super) type Bindings = FxHashMap<String, Region>;

pub(super) struct Patterns<'p> {
    library: Library,
    referee: &'p Referee<'p>,
}

impl<'p> Patterns<'p> {
    pub(super) fn new(referee: &'p Referee<'p>) -> Result<Patterns<'p>> {
        let numbered = (0..NUMBERED).map(|number| format!("piece_{number}"));
        let names = VARIABLES.into_iter().map(str::to_owned).chain(numbered);
        let mut library = Library::standard();
        library
            .load_text("patterns", &String::from_iter(names.map(|name| name + " = step(0,1)\n")))?;
        Ok(Patterns { library, referee })
    }

    pub(super) fn read(&self, pattern: String) -> Result<Vec<Stated>> {
        Ok(self.library.rules_alone(&[pattern])?.clauses)
    }

    /// How a pattern matches the first of some clauses, if it does.
    pub(super) fn matching(&self, wanted: &[Stated], clauses: &[Stated]) -> Option<Bindings> {
        let mut attempt = Match { referee: self.referee, bindings: Bindings::default() };
        let is_match = wanted.len() <= clauses.len()
            && wanted.iter().zip(clauses).all(|(a, b)| attempt.clause(&a.clause, &b.clause));
        is_match.then_some(attempt.bindings)
    }
}

struct Match<'m> {
    referee: &'m Referee<'m>,
    bindings: Bindings,
}

impl Match<'_> {
    fn clause(&mut self, pattern: &Clause, actual: &Clause) -> bool {
        use Clause::{Effect, End, Loan, Offer, Prefer};
        let is_alike = match (pattern, actual) {
            (Prefer { preference: a, .. }, Prefer { preference: b, .. }) => {
                discriminant(a) == discriminant(b)
            }
            (Loan(a), Loan(b)) => {
                (a.adds, a.mode) == (b.adds, b.mode)
                    && matches!((&a.lender, &b.lender), (Lender::Piece(a), Lender::Piece(b)) if a.routes() == b.routes())
            }
            (Offer(a), Offer(b)) => a.taking.is_some() == b.taking.is_some(),
            (Effect { duty: a, action: first, .. }, Effect { duty: b, action: second, .. }) => {
                a == b && self.action(first, second)
            }
            (End { verdict: a, .. }, End { verdict: b, .. }) => a == b,
            _ => discriminant(pattern) == discriminant(actual),
        };
        is_alike && self.each(pattern.criteria(), actual.criteria())
    }

    fn action(&mut self, pattern: &Action, actual: &Action) -> bool {
        match (pattern, actual) {
            (Action::Keep(Ware::Piece(a)), Action::Keep(Ware::Piece(b))) => {
                let [a, b] =
                    [a, b].map(|piece| Criterion::new(Formula::Kind(piece.kind().clone())));
                self.criterion(&a, &b)
            }
            _ => discriminant(pattern) == discriminant(actual),
        }
    }

    fn each(&mut self, patterns: Vec<&Criterion>, actual: Vec<&Criterion>) -> bool {
        patterns.len() == actual.len()
            && patterns.into_iter().zip(actual).all(|(a, b)| self.criterion(a, b))
    }

    fn criterion(&mut self, pattern: &Criterion, actual: &Criterion) -> bool {
        if pattern.is_of_kinds_and_regions() {
            return actual.is_of_kinds_and_regions() && self.bind(pattern, self.region(actual));
        }
        let is_alike = match (pattern.formula(), actual.formula()) {
            (Formula::All(_), _) => return self.list(pattern, actual, Formula::All),
            (Formula::Any(_), _) => return self.list(pattern, actual, Formula::Any),
            (Formula::Word(a), Formula::Word(b)) => a == b,
            (Formula::Apply(a, _), Formula::Apply(b, _)) => match (a, b) {
                (Operation::AtLeast(a), Operation::AtLeast(b)) => a == b,
                (Operation::Reach(a), Operation::Reach(b))
                | (Operation::Sight(a), Operation::Sight(b)) => a.routes() == b.routes(),
                _ => discriminant(a) == discriminant(b),
            },
            (a, b) => discriminant(a) == discriminant(b),
        };
        is_alike && self.each(pattern.formula().parts(), actual.formula().parts())
    }

    /// Matches the parts of an `and` or an `or`. Those of kinds and regions count as one.
    fn list(
        &mut self,
        pattern: &Criterion,
        actual: &Criterion,
        join: fn(Vec<Criterion>) -> Formula,
    ) -> bool {
        let [pattern, actual] = [pattern, actual].map(|whole| {
            let parts = flattened(whole, &join(Vec::new())).into_iter();
            let (fixed, others): (Vec<_>, _) =
                parts.partition(|part| part.is_of_kinds_and_regions());
            (Criterion::new(join(fixed.into_iter().cloned().collect())), others)
        });
        self.criterion(&pattern.0, &actual.0) && self.each(pattern.1, actual.1)
    }

    /// Gives a variable its value, or if the pattern has none that is free, compares the two.
    fn bind(&mut self, pattern: &Criterion, actual: Region) -> bool {
        match pattern.formula() {
            Formula::Kind(kind) => {
                *self.bindings.entry(variable(kind).to_owned()).or_insert(actual.clone()) == actual
            }
            Formula::Not(inner) => self.bind(inner, actual.inverted()),
            Formula::All(parts) | Formula::Any(parts) if parts.len() == 1 => {
                self.bind(&parts[0], actual)
            }
            _ => self.tabulate(|kind, side, cell| self.holds(pattern, kind, side, cell)) == actual,
        }
    }

    fn holds(&self, pattern: &Criterion, kind: usize, side: Side, cell: usize) -> bool {
        let part = |part: &Criterion| self.holds(part, kind, side, cell);
        match pattern.formula() {
            Formula::Kind(named) => {
                self.bindings.get(variable(named)).is_some_and(|value| value.has(kind, side, cell))
            }
            Formula::Not(inner) => !part(inner),
            Formula::All(parts) => parts.iter().all(part),
            Formula::Any(parts) => parts.iter().any(part),
            _ => self.referee.is(pattern, kind, side, cell),
        }
    }

    fn region(&self, actual: &Criterion) -> Region {
        self.tabulate(|kind, side, cell| self.referee.is(actual, kind, side, cell))
    }

    fn tabulate(&self, holds: impl Fn(usize, Side, usize) -> bool) -> Region {
        let laws = self.referee.laws();
        let area = laws.board.area();
        let mut members = FixedBitSet::with_capacity(2 * laws.kinds.len() * area);
        for bit in 0..members.len() {
            let side = [Side::White, Side::Black][bit / area % 2];
            members.set(bit, holds(bit / (2 * area), side, bit % area));
        }
        Region { area, members }
    }
}

fn variable(kind: &Kind) -> &str {
    match kind {
        Kind::Standard(name) | Kind::User(name) | Kind::Expression(name) => name,
        Kind::Inert => "dummy",
    }
}

/// The parts of nested lists that are joined as this formula's are.
fn flattened<'c>(criterion: &'c Criterion, like: &Formula) -> Vec<&'c Criterion> {
    if discriminant(criterion.formula()) != discriminant(like) {
        return vec![criterion];
    }
    criterion.formula().parts().into_iter().flat_map(|part| flattened(part, like)).collect()
}
