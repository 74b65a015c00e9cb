//! All the rules run side by side, their states packed into a few words.

use std::hash::{Hash, Hasher};

use super::automaton::{Automaton, NOWHERE};
use super::bound::Bound;
use crate::frontier::{Packable, Programme};

/// What a choice does to one rule in one state.
#[derive(Clone, Copy, Hash)]
struct Effect {
    /// The next state, in its place in the word.
    bits: u64,
    /// The change in the cost to come.
    change: i32,
    /// [`NOWHERE`] if the rule is broken.
    points: u32,
}

/// Where a step finds one rule's state and effects.
#[derive(Clone, Copy, Hash)]
struct Reading {
    word: u32,
    shift: u32,
    mask: u32,
    first: u32,
}

#[derive(Default, Hash)]
struct Turn {
    readings: Vec<Reading>,
    /// The bits of the rules that the step does not read.
    kept: Vec<u64>,
    /// The points of each choice.
    gains: Vec<u32>,
    unshared: i64,
}

#[derive(Hash)]
pub(super) struct ProductAutomaton {
    turns: Vec<Turn>,
    effects: Vec<Effect>,
    pub words: usize,
    /// The least cost of all the steps.
    least_cost: i64,
    pub most_is_best: bool,
}

/// For each rule a word and a shift, such that rules which are open together do not overlap.
pub(super) fn fields(rules: &[Automaton]) -> Vec<(usize, u32)> {
    let mut order: Vec<usize> = (0..rules.len()).collect();
    order.sort_by_cached_key(|&rule| rules[rule].stages[0].step);
    let (mut fields, mut free_from) = (vec![(0, 0); rules.len()], Vec::<usize>::new());
    for number in order {
        let rule = &rules[number];
        let (bits, first) = (rule.bits() as usize, rule.stages[0].step);
        let is_free = |bit: usize| free_from.get(bit).is_none_or(|&from| from <= first);
        let mut start = 0;
        while start % 64 + bits > 64 || !(start..start + bits).all(is_free) {
            start += 1;
        }
        free_from.resize(free_from.len().max(start + bits), 0);
        free_from[start..start + bits].fill(rule.stages[rule.stages.len() - 1].step);
        fields[number] = (start / 64, start as u32 % 64);
    }
    fields
}

impl ProductAutomaton {
    /// Packs the rules' states and costs into words. `None` if a cost does not fit.
    pub(super) fn new(
        rules: &[Automaton],
        fields: &[(usize, u32)],
        gains: Vec<Vec<u32>>,
        bound: &Bound,
        most_is_best: bool,
    ) -> Option<ProductAutomaton> {
        let words = fields.iter().map(|&(word, _)| word + 1).max().unwrap_or(1);
        let turn =
            |(gains, &unshared)| Turn { kept: vec![!0; words], gains, unshared, readings: vec![] };
        let mut turns: Vec<Turn> = gains.into_iter().zip(&bound.unshared).map(turn).collect();
        let mut effects = Vec::new();
        for ((rule, &(word, shift)), to_come) in rules.iter().zip(fields).zip(&bound.to_come) {
            for (index, stage) in rule.stages.iter().enumerate() {
                let is_last = index + 1 == rule.stages.len();
                let mask = if index == 0 { 0 } else { (1 << rule.bits()) - 1 };
                let (first, turn) = (effects.len(), &mut turns[stage.step]);
                turn.kept[word] &= !(u64::from(mask) << shift);
                turn.readings.push(Reading { word: word as u32, shift, mask, first: first as u32 });
                let broken = Effect { bits: 0, change: 0, points: NOWHERE };
                effects.resize(first + stage.next.len(), broken);
                for (state, choice, next) in stage.edges() {
                    let (bits, points, after) = match is_last {
                        true => (0, rule.points[next], 0),
                        false => ((next as u64) << shift, 0, to_come[index + 1][next]),
                    };
                    let change = i32::try_from(after - to_come[index][state]).ok()?;
                    effects[first + state * stage.choices + choice] =
                        Effect { bits, change, points };
                }
            }
        }
        let least_cost = bound.to_come.iter().map(|rule| rule[0][0]).sum::<i64>()
            + bound.unshared.iter().sum::<i64>();
        Some(ProductAutomaton { turns, effects, words, least_cost, most_is_best })
    }

    /// A limit to the score, in `UNIT`s.
    pub(super) fn limit(&self) -> i64 {
        self.as_gain(self.least_cost)
    }

    #[inline(always)]
    fn as_gain(&self, cost: i64) -> i64 {
        if self.most_is_best { -cost } else { cost }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.effects[..])
    }
}

#[derive(Clone, Copy)]
pub(super) struct State<const WORDS: usize> {
    words: [u64; WORDS],
    /// The least cost to come, which the words determine.
    cost: i64,
}

impl<const WORDS: usize> PartialEq for State<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl<const WORDS: usize> Eq for State<WORDS> {}

impl<const WORDS: usize> Hash for State<WORDS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.words.iter().for_each(|&word| hasher.write_u64(word));
    }
}

impl<const W: usize> Packable for State<W> {
    const WORDS: usize = W + 1;

    fn pack(&self, words: &mut Vec<u64>) {
        words.extend(self.words);
        words.push(self.cost as u64);
    }

    fn unpack(words: &[u64]) -> Self {
        State { words: std::array::from_fn(|word| words[word]), cost: words[W] as i64 }
    }
}

/// A product as a programme with states of so many words.
pub(super) struct Running<'a, const WORDS: usize> {
    pub product: &'a ProductAutomaton,
}

impl<const WORDS: usize> Programme for Running<'_, WORDS> {
    type State = State<WORDS>;

    fn most_is_best(&self) -> bool {
        self.product.most_is_best
    }

    fn steps(&self) -> usize {
        self.product.turns.len()
    }

    fn start(&self) -> State<WORDS> {
        State { words: [0; WORDS], cost: self.product.least_cost }
    }

    #[inline(always)]
    fn successors(
        &self,
        step: usize,
        state: &State<WORDS>,
        mut emit: impl FnMut(State<WORDS>, u32, u32),
    ) {
        let turn = &self.product.turns[step];
        let mut kept = State { words: state.words, cost: state.cost - turn.unshared };
        kept.words.iter_mut().zip(&turn.kept).for_each(|(word, mask)| *word &= mask);
        'choices: for (choice, &gain) in turn.gains.iter().enumerate() {
            let (mut next, mut gain) = (kept, gain);
            for reading in &turn.readings {
                let word = reading.word as usize % WORDS;
                let own = (state.words[word] >> reading.shift) as u32 & reading.mask;
                let row = reading.first as usize + own as usize * turn.gains.len();
                let effect = self.product.effects[row + choice];
                if effect.points == NOWHERE {
                    continue 'choices;
                }
                next.words[word] |= effect.bits;
                next.cost += i64::from(effect.change);
                gain += effect.points;
            }
            emit(next, gain, choice as u32);
        }
    }

    #[inline(always)]
    fn bound(&self, _step: usize, state: &State<WORDS>) -> i64 {
        self.product.as_gain(state.cost)
    }

    fn touched(&self, step: usize) -> State<WORDS> {
        let kept = &self.product.turns[step].kept;
        State {
            words: std::array::from_fn(|word| kept.get(word).map_or(0, |kept| !kept)),
            cost: !0,
        }
    }
}
