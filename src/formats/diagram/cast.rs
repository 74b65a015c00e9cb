//! Gives each kind of piece a label and a symbol that no other kind in the picture has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagram, DrawnPiece, Mark, printable};
use crate::board::{Cell, Side};
use crate::text::FIGURES;

/// An orthodox figure, perhaps turned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Symbol {
    /// The figure's place in K, Q, R, B, N, P.
    pub figure: usize,
    pub degrees: u16,
}

pub(super) struct DrawnKind {
    pub name: String,
    /// Capital letters: one, until the alphabet runs out.
    pub label: String,
    pub symbol: Option<Symbol>,
    /// The sides that have one in the picture, White first.
    pub sides: Vec<Side>,
}

/// The kinds of piece in some diagrams, in order of appearance.
pub(super) struct Cast<'a> {
    pub kinds: Vec<DrawnKind>,
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Cast<'a> {
    pub(super) fn of(diagrams: impl IntoIterator<Item = &'a Diagram>) -> Cast<'a> {
        let mut by_name = FxHashMap::default();
        let mut firsts: Vec<(&DrawnPiece, Vec<Side>)> = Vec::new();
        let mut labels = FxHashSet::default();
        for diagram in diagrams {
            if diagram.marks.iter().any(|&(_, mark)| mark == Mark::Safe) {
                // Text marks a safe cell `o`.
                labels.insert("O".to_owned());
            }
            for piece in &diagram.pieces {
                let index = *by_name.entry(piece.name.as_str()).or_insert_with(|| {
                    firsts.push((piece, Vec::new()));
                    firsts.len() - 1
                });
                let sides = &mut firsts[index].1;
                if !sides.contains(&piece.side) {
                    sides.push(piece.side);
                    sides.sort();
                }
            }
        }

        // Letters that were asked for are handed out before any is made up.
        let mut claim = |label: &String| labels.insert(label.clone());
        let asked: Vec<_> = firsts
            .iter()
            .map(|(piece, _)| piece.letter.and_then(capital).filter(&mut claim))
            .collect();
        let mut spare = (0..).map(|file| Cell::new(file, 0).file_name().to_uppercase());
        let mut symbols = FxHashSet::default();
        let kinds = firsts.into_iter().zip(asked).map(|((piece, sides), asked)| {
            let label = asked
                .or_else(|| piece.name.chars().filter_map(capital).find(&mut claim))
                .or_else(|| spare.find(&mut claim))
                .unwrap_or_default();
            let symbol = piece.symbol.and_then(symbol).filter(|&symbol| symbols.insert(symbol));
            DrawnKind { name: printable(&piece.name), label, symbol, sides }
        });
        Cast { kinds: kinds.collect(), by_name }
    }

    pub(super) fn kind(&self, piece: &DrawnPiece) -> &DrawnKind {
        &self.kinds[self.by_name[piece.name.as_str()]]
    }
}

fn capital(letter: char) -> Option<String> {
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_uppercase().to_string())
}

fn symbol((letter, degrees): (char, u16)) -> Option<Symbol> {
    let figure = FIGURES.iter().position(|figure| figure.eq_ignore_ascii_case(&letter))?;
    Some(Symbol { figure, degrees: degrees % 360 })
}
