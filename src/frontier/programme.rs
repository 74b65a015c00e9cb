//! What a problem must say about itself to be swept.

use std::hash::Hash;

use crate::board::Bits;

/// Bounds are in this many parts of a point, so that a beam can tell near ties apart.
pub(crate) const UNIT: i64 = 1 << 12;

/// A state, and the score gained on the way to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<State> {
    pub state: State,
    pub score: u32,
}

/// A state that can be written as words, so that a layer can be cut into parts and saved.
pub(crate) trait Packable: Copy + Eq + Hash + Send + Sync {
    const WORDS: usize;

    fn pack(&self, words: &mut Vec<u64>);

    fn unpack(words: &[u64]) -> Self;
}

impl<const W: usize> Packable for Bits<W> {
    const WORDS: usize = W;

    fn pack(&self, words: &mut Vec<u64>) {
        words.extend(self.0);
    }

    fn unpack(words: &[u64]) -> Self {
        Bits(std::array::from_fn(|word| words[word]))
    }
}

impl<const W: usize> Packable for [u64; W] {
    const WORDS: usize = W;

    fn pack(&self, words: &mut Vec<u64>) {
        words.extend(self);
    }

    fn unpack(words: &[u64]) -> Self {
        std::array::from_fn(|word| words[word])
    }
}

impl<const BYTES: usize> Packable for [u8; BYTES] {
    const WORDS: usize = BYTES.div_ceil(8);

    fn pack(&self, words: &mut Vec<u64>) {
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        words.extend(self.chunks(8).map(word));
    }

    fn unpack(words: &[u64]) -> Self {
        std::array::from_fn(|byte| words[byte / 8].to_le_bytes()[byte % 8])
    }
}

/// A fixed series of decisions. Each path through all the steps is one solution.
///
/// Mark `successors` and `bound` `#[inline(always)]`, so that they are compiled into the hot loop
/// with the processor's bit instructions.
pub(crate) trait Programme: Sync {
    /// All that the remaining steps need to know of the past. Equal states are merged.
    type State: Packable;

    fn most_is_best(&self) -> bool;

    fn steps(&self) -> usize;

    fn start(&self) -> Self::State;

    /// Calls `emit(next, gain, choice)` for each way to take this step. `choice` is any label;
    /// paths are told as their labels.
    fn successors(&self, step: usize, state: &Self::State, emit: impl FnMut(Self::State, u32, u32));

    /// A limit, in [`UNIT`]s, to the gain that can follow `step` when it has led to `state`: an
    /// upper one if most is best, else a lower one. It is not asked after the last step.
    fn bound(&self, step: usize, state: &Self::State) -> i64;

    /// Shows the nodes that are about to take `step`, for a programme that fits its bound to them.
    /// It is called once for each step in turn, with no nodes for a step that is already done.
    fn prepare(&mut self, _step: usize, _nodes: &[Node<Self::State>]) {}

    /// What the step that was last prepared costs for so many nodes, in the overseer's units.
    fn effort(&self, nodes: usize) -> u64 {
        nodes as u64
    }

    /// The bits of a state that a step reads or changes. A layer is cut into parts by the bits
    /// that are left alone for longest, since parts that differ in those share no work till then.
    fn touched(&self, _step: usize) -> Self::State {
        self.start()
    }
}
