//! Popeye's options.

use super::PopeyeProblem;
use super::keywords::{Found, KEYWORDS, OptionWord};
use super::parser::Parser;
use super::twin::Twin;
use super::words::Word;
use crate::error::Result;
use crate::text::excerpt;

/// What a problem asks of its solving. They hold for all its twins.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub set_play: bool,
    pub tries: bool,
    pub variations: bool,
    pub no_threat: bool,
    pub no_board: bool,
    /// The stipulation is also solved with the sides' parts exchanged.
    pub duplex: bool,
    /// The stipulation is solved only with the sides' parts exchanged.
    pub half_duplex: bool,
    /// Whether the first half-move of help play is left out.
    pub white_to_play: bool,
}

impl Parser<'_> {
    pub(super) fn options(
        &mut self,
        keyword: Word,
        problem: &mut PopeyeProblem,
        diagram: &mut Twin,
    ) -> Result<()> {
        let (options, mut is_first) = (&mut problem.options, true);
        while let Some(word) = self.words.peek() {
            let found = self.language.find(&KEYWORDS.options, word.text);
            if !is_first && !matches!(found, Found::One(..)) && self.ends_list(word) {
                break;
            }
            self.words.next();
            is_first = false;
            let (name, option) = match found {
                Found::One(spellings, option) => (self.language.spelling(spellings), option),
                Found::Several(first, second) => {
                    return Err(self
                        .words
                        .fault(word, format!("`{}` may be {first} or {second}", word.text)));
                }
                Found::None => {
                    return Err(self.words.fault(
                        word,
                        format!("the option `{}` is not supported", excerpt(word.text)),
                    ));
                }
            };
            let takes_number =
                matches!(option, OptionWord::Defences | OptionWord::Needless | OptionWord::Noted);
            let number =
                self.words.next_if(|word| word.text.parse::<u64>().ok().filter(|_| takes_number));
            match option {
                OptionWord::SetPlay => options.set_play = true,
                OptionWord::Tries => options.tries = true,
                OptionWord::Variations => options.variations = true,
                OptionWord::NoThreat => options.no_threat = true,
                OptionWord::NoBoard => options.no_board = true,
                OptionWord::Duplex => options.duplex = true,
                OptionWord::HalfDuplex => options.half_duplex = true,
                OptionWord::WhiteToPlay => options.white_to_play = true,
                OptionWord::Defences => {
                    options.tries = number != Some(0);
                    if number > Some(1) {
                        problem
                            .notes
                            .push(format!("`{name}`: only tries with one refutation are given"));
                    }
                }
                OptionWord::NoCastling => diagram.no_castling.extend(self.cells(word)?),
                OptionWord::EnPassant => match &self.cells(word)?[..] {
                    cells @ [_, _, _, ..] => diagram.en_passant = cells.to_vec(),
                    _ => {
                        return Err(self.words.fault(
                            word,
                            format!("`{name}` takes the cells of the last move, as in e2e3e4"),
                        ));
                    }
                },
                OptionWord::Needless if number.is_none() => {}
                OptionWord::Needless | OptionWord::Noted => {
                    problem
                        .notes
                        .push(format!("`{name}` is not applied: the whole answer is given"));
                }
                OptionWord::Unsupported => {
                    return Err(self
                        .words
                        .fault(word, format!("the option `{name}` is not supported")));
                }
            }
        }
        if is_first { self.argument(keyword, "an option").map(drop) } else { Ok(()) }
    }
}
