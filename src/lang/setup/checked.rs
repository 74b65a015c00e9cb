//! A setup, with every name looked up.

use crate::board::Board;
use crate::lang::piece::Piece;

/// Some kinds of piece: bit `i` stands for the army's member `i`.
pub(crate) type KindGroup = u64;

/// The bit that stands, in a group, for the pieces of the second rank.
pub(crate) const FRONT: KindGroup = 1 << 63;

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub piece: Piece,
    pub letter: char,
    /// The letter of the piece that this is another name for. Ranks may have it too.
    pub other_letter: Option<char>,
    pub count: usize,
}

impl Member {
    /// The member with its other letter for its only one.
    pub(super) fn giving_way(self) -> Member {
        let letter = self.other_letter.unwrap_or(self.letter);
        Member { letter, other_letter: None, ..self }
    }
}

/// What a rule asks of White's pieces. Black's face them on the same files.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    /// Each of the first has one of the second on one side, and one of the third on the other.
    Between(KindGroup, KindGroup, KindGroup),
    /// Each of the first is on the other colour than each of the second.
    OppositeColours(KindGroup, KindGroup),
    /// The pieces are shared between the colours as evenly as they can be.
    SplitByColour(KindGroup),
    SameColour(KindGroup),
    /// Each of the first is to the left of each of the second.
    LeftOf(KindGroup, KindGroup),
    /// Each of the first has one of the second beside it.
    NextTo(KindGroup, KindGroup),
    /// Each stands on a cell from which this piece guards something.
    Stands(KindGroup, Piece),
    /// Each of the first is guarded by one of the second.
    Guarded(KindGroup, KindGroup),
    /// No piece of the group is guarded by Black.
    Unattacked(KindGroup),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    /// This test and all its parts.
    pub(crate) fn parts(&self) -> Vec<&Test> {
        let (mut parts, mut next) = (vec![self], 0);
        while let Some(&part) = parts.get(next) {
            match part {
                Test::Not(inner) => parts.push(inner),
                Test::All(inner) | Test::Any(inner) => parts.extend(inner),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    /// The pieces that it speaks of.
    pub(crate) fn subjects(&self) -> KindGroup {
        let own = |part: &&Test| match **part {
            Test::Between(a, b, c) => a | b | c,
            Test::OppositeColours(a, b) | Test::LeftOf(a, b) | Test::NextTo(a, b) => a | b,
            Test::SplitByColour(a) | Test::SameColour(a) | Test::Stands(a, _) => a,
            Test::Guarded(a, _) | Test::Unattacked(a) => a,
            Test::Not(_) | Test::All(_) | Test::Any(_) => 0,
        };
        self.parts().iter().map(own).fold(0, |all, group| all | group)
    }

    /// Whether it depends on how the pieces move, and so on where every piece stands.
    pub(crate) fn needs_position(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Test::Guarded(..) | Test::Unattacked(_)))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SetupRule {
    /// The rule's name, as the setup writes it.
    pub name: String,
    pub help: String,
    pub test: Test,
}

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub name: String,
    pub help: String,
    /// A board as wide as the army is large.
    pub board: Board,
    /// The members, in the order of their letters.
    pub army: Vec<Member>,
    /// The piece that fills the second rank.
    pub front: Option<Member>,
    pub rules: Vec<SetupRule>,
}

impl Setup {
    /// Text that changes whenever an answer about the setup may have.
    pub(crate) fn fingerprint(&self) -> String {
        let members = self.army.iter().chain(&self.front).map(|member| &member.piece);
        let parts = self.rules.iter().flat_map(|rule| rule.test.parts());
        let probes = parts.filter_map(|part| match part {
            Test::Stands(_, probe) => Some(probe),
            _ => None,
        });
        let pieces: Vec<String> = members.chain(probes).map(Piece::fingerprint).collect();
        format!("{self:?} {pieces:?}")
    }
}
