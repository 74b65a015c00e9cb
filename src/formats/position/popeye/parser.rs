//! Reads the commands of a Popeye file.

use std::collections::BTreeMap;

use super::keywords::{ChangeWord, Command, Found, KEYWORDS, Language};
use super::twin::{Change, Twin, Twinning, Unit};
use super::words::{Word, Words, cells, placed};
use super::{Credits, Options, PopeyeProblem, SHORTEST_OPENING};
use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::formats::position::grid::{Grid, Layout};
use crate::formats::position::row::{Colour, Mark, Row};
use crate::text::{counted, excerpt};

pub(super) struct Parser<'a> {
    pub words: Words<'a>,
    pub language: Language,
    board: &'a Board,
}

impl<'a> Parser<'a> {
    pub(super) fn new(words: Words<'a>, language: Language, board: &'a Board) -> Parser<'a> {
        Parser { words, language, board }
    }

    pub(super) fn problems(mut self) -> Vec<PopeyeProblem> {
        let mut problems = Vec::new();
        loop {
            self.words.next_if(|word| {
                self.language.command(word.text).filter(|&found| found == Command::Begin)
            });
            let Some(first) = self.words.peek() else { return problems };
            let (mut problem, is_empty, end) = self.problem(first.line);
            if end == Some(Command::End) {
                problem.notes.extend(self.skip_to_beginning());
            }
            if !is_empty {
                problems.push(problem);
            }
        }
    }

    /// Popeye stops at `EndProblem`, and people keep notes below it. Files joined end to end go on.
    fn skip_to_beginning(&mut self) -> Option<String> {
        let mut lines = 0;
        let begins = |word: Word| {
            word.text.len() >= SHORTEST_OPENING
                && self.language.command(word.text) == Some(Command::Begin)
        };
        while self.words.next_if(|word| (!begins(word)).then_some(())).is_some() {
            self.words.rest_of_line();
            lines += 1;
        }
        (lines > 0)
            .then(|| format!("not read: {} after the end of the problems", counted(lines, "line")))
    }

    /// The problem, whether it had nothing in it, and the command that ended it.
    fn problem(&mut self, line: usize) -> (PopeyeProblem, bool, Option<Command>) {
        let mut problem = PopeyeProblem {
            line,
            credits: Credits::default(),
            options: Options::default(),
            notes: Vec::new(),
            diagram: Ok(Twin::new(self.board.clone())),
            is_zero_position: false,
            twinnings: Vec::new(),
        };
        let mut diagram = Twin::new(self.board.clone());
        let (mut refusal, mut is_empty, mut is_lost) = (None, true, false);
        let end = loop {
            let before = self.words;
            let Some(word) = self.words.next() else { break None };
            // After a fault, short words may be its arguments rather than abbreviations.
            let command = self
                .language
                .command(word.text)
                .filter(|_| !is_lost || word.text.len() >= SHORTEST_OPENING);
            let read = match command {
                Some(Command::Next | Command::End | Command::Begin) => break command,
                Some(command) => self.command(command, word, &mut problem, &mut diagram),
                // A bare list has no `Pieces` before it.
                None if !is_lost && self.language.colour(word.text).is_some() => {
                    self.words = before;
                    self.command(Command::Pieces, word, &mut problem, &mut diagram)
                }
                None => Err(self.unknown(word, "a command of Popeye's")),
            };
            is_empty &= matches!(command, Some(Command::Remark | Command::Output));
            is_lost = read.is_err();
            match (read, problem.twinnings.last_mut()) {
                (Ok(()), _) => {}
                (Err(error), Some(twinning)) => {
                    twinning.refusal = twinning.refusal.take().or(Some(error))
                }
                (Err(error), None) => refusal = refusal.or(Some(error)),
            }
        };
        problem.diagram = refusal.map_or(Ok(diagram), Err);
        (problem, is_empty, end)
    }

    fn command(
        &mut self,
        command: Command,
        word: Word<'a>,
        problem: &mut PopeyeProblem,
        diagram: &mut Twin,
    ) -> Result<()> {
        let credits = &mut problem.credits;
        let lines = match command {
            Command::Author => &mut credits.authors,
            Command::Origin => &mut credits.origins,
            Command::Title => &mut credits.titles,
            Command::Award => &mut credits.awards,
            Command::Remark => &mut credits.remarks,
            Command::Output => {
                let file = excerpt(self.words.rest_of_line());
                problem.notes.push(format!("`{} {file}` writes no file: use --output", word.text));
                return Ok(());
            }
            Command::Twin | Command::Zero => {
                problem.is_zero_position |=
                    command == Command::Zero && problem.twinnings.is_empty();
                let (mut twinning, start) = (Twinning::default(), self.words);
                let read = self.twinning(word, &mut twinning);
                let end = self.words.peek().map(|word| (word.line, word.column));
                let said = start
                    .take_while(|word| Some((word.line, word.column)) != end)
                    .map(|word| word.text);
                twinning.text = excerpt(&Vec::from_iter(said).join(" "));
                problem.twinnings.push(twinning);
                return read;
            }
            _ if !problem.twinnings.is_empty() => {
                return Err(self
                    .words
                    .fault(word, format!("`{}` belongs before the first twin", word.text)));
            }
            _ => return self.diagram_command(command, word, problem, diagram),
        };
        lines.extend(Some(self.words.rest_of_line().to_owned()).filter(|line| !line.is_empty()));
        Ok(())
    }

    fn diagram_command(
        &mut self,
        command: Command,
        word: Word<'a>,
        problem: &mut PopeyeProblem,
        diagram: &mut Twin,
    ) -> Result<()> {
        let units = match command {
            Command::Stipulation if diagram.stipulation.is_some() => {
                return Err(self
                    .words
                    .fault(word, "a second stipulation: put `NextProblem` between two problems"));
            }
            Command::Stipulation => {
                diagram.stipulation = Some(self.argument(word, "a stipulation")?.text.to_owned());
                return Ok(());
            }
            Command::Condition => return self.conditions(word, &mut diagram.conditions),
            Command::Options => return self.options(word, problem, diagram),
            Command::Pieces => self.pieces(word)?,
            Command::Forsyth => {
                let text = self.argument(word, "a position in Forsyth notation")?;
                self.forsyth(text, self.language)?
            }
            Command::Array => {
                self.forsyth(Word { text: &KEYWORDS.array, ..word }, Language::English)?
            }
            _ => {
                return Err(self
                    .words
                    .fault(word, format!("the command `{}` is not supported", word.text)));
            }
        };
        for (cell, unit) in units {
            if let Some(other) = diagram.units.get(&cell) {
                let cause = format!("{cell} is given two pieces: {} and {}", other.code, unit.code);
                return Err(unit.place.blame(Error::new(cause)));
            }
            diagram.units.insert(cell, unit);
        }
        Ok(())
    }

    /// The word that must follow a keyword.
    pub(super) fn argument(&mut self, keyword: Word, what: &str) -> Result<Word<'a>> {
        self.words.next().ok_or_else(|| {
            self.words.fault(keyword, format!("expected {what} after `{}`", keyword.text))
        })
    }

    pub(super) fn cells(&mut self, keyword: Word) -> Result<Vec<Cell>> {
        let found = self.words.next_if(|word| Some((word, cells(word.text)?)));
        let (word, cells) = found.ok_or_else(|| {
            self.words.fault(keyword, format!("expected cells after `{}`", keyword.text))
        })?;
        self.on_board(word, cells)
    }

    fn cell(&mut self, keyword: Word) -> Result<Cell> {
        match self.cells(keyword)?[..] {
            [cell] => Ok(cell),
            _ => Err(self.words.fault(
                keyword,
                format!("`{}` takes two cells with a space between them", keyword.text),
            )),
        }
    }

    fn on_board(&self, word: Word, cells: Vec<Cell>) -> Result<Vec<Cell>> {
        let check = |cell| {
            self.board
                .checked_index(cell)
                .map(|_| cell)
                .map_err(|error| self.words.fault(word, error))
        };
        cells.into_iter().map(check).collect()
    }

    /// Whether a list of pieces, conditions or options stops before a word.
    pub(super) fn ends_list(&self, word: Word) -> bool {
        let is_change = self.language.find(&KEYWORDS.changes, word.text).meaning().is_some();
        (word.begins_line || word.text.len() >= SHORTEST_OPENING)
            && (is_change || self.language.command(word.text).is_some())
    }

    pub(super) fn unknown(&self, word: Word, what: &str) -> Error {
        let found = excerpt(word.text);
        self.words.fault(
            word,
            match self.language.find(&KEYWORDS.commands, word.text) {
                Found::Several(first, second) => format!("`{found}` may be {first} or {second}"),
                _ => format!("`{found}` is not {what}"),
            },
        )
    }

    /// Colours, each with pieces and their cells.
    pub(super) fn pieces(&mut self, keyword: Word) -> Result<Vec<(Cell, Unit)>> {
        let (mut units, mut colour, mut is_royal) = (Vec::new(), None, false);
        while let Some(word) = self.words.peek() {
            let mut after = self.words;
            after.next();
            let apart = after
                .peek()
                .filter(|_| word.text.chars().count() <= 2)
                .and_then(|next| cells(next.text));
            let together =
                placed(word.text, self.board).map_err(|error| self.words.fault(word, error))?;
            match (together, apart, colour) {
                (Some((code, cells)), _, Some(colour)) => {
                    units.extend(self.units(word, code, cells, colour, is_royal)?)
                }
                (None, Some(cells), Some(colour)) => {
                    after.next();
                    units.extend(self.units(word, word.text, cells, colour, is_royal)?);
                }
                _ if self.language.colour(word.text).is_some() => {
                    colour = self.language.colour(word.text)
                }
                (_, _, None) => {
                    return Err(self.words.fault(
                        word,
                        format!(
                            "expected a colour after `{}`, but found `{}`",
                            keyword.text,
                            excerpt(word.text)
                        ),
                    ));
                }
                _ if self.language.abbreviates(word.text, &KEYWORDS.royal) => {
                    (self.words, is_royal) = (after, true);
                    continue;
                }
                _ if self.ends_list(word) => break,
                _ => {
                    let found = excerpt(word.text);
                    let is_attribute = word.text.len() > 2
                        && word.text.chars().all(char::is_alphabetic)
                        && after.peek().is_some_and(|next| !next.begins_line);
                    return Err(self.words.fault(word, match is_attribute {
                        true => format!("`{found}` pieces are not supported"),
                        false => format!("expected a piece's letters and its cells, as in Pa2b2, but found `{found}`"),
                    }));
                }
            }
            // As in Popeye, `Royal` holds for one kind of piece.
            (self.words, is_royal) = (after, false);
        }
        Ok(units)
    }

    fn units(
        &self,
        word: Word,
        code: &str,
        cells: Vec<Cell>,
        colour: Colour,
        is_royal: bool,
    ) -> Result<Vec<(Cell, Unit)>> {
        let unit = Unit {
            code: self.code(word, code, self.language)?,
            colour,
            is_royal,
            place: self.words.place(word),
        };
        Ok(self.on_board(word, cells)?.into_iter().map(|cell| (cell, unit.clone())).collect())
    }

    fn code(&self, word: Word, code: &str, language: Language) -> Result<String> {
        language.english(code).ok_or_else(|| {
            self.words.fault(
                word,
                format!("`{}` is not the code of a piece in {language:?}", excerpt(code)),
            )
        })
    }

    fn forsyth(&self, word: Word, language: Language) -> Result<Vec<(Cell, Unit)>> {
        let rows = Row::read_forsyth(word.text, word.line, word.column).map_err(|column| {
            self.words.fault(
                Word { column, ..word },
                "expected a piece, a number or / in this Forsyth notation",
            )
        })?;
        let grid = Grid::new(self.words.source, rows, Layout::Joined);
        grid.check_flow(self.board)?;
        let mut units = BTreeMap::new();
        for (_, column, cell, mark) in grid.placed(self.board) {
            if let Mark::Coded(colour, first, second) = mark {
                let word = Word { column, ..word };
                let code = self.code(
                    word,
                    &String::from_iter([first].into_iter().chain(second)),
                    language,
                )?;
                units.insert(
                    cell,
                    Unit { code, colour, is_royal: false, place: self.words.place(word) },
                );
            }
        }
        Ok(units.into_iter().collect())
    }

    fn twinning(&mut self, keyword: Word, twinning: &mut Twinning) -> Result<()> {
        let language = self.language;
        while let Some((word, change)) = self
            .words
            .next_if(|word| Some((word, *language.find(&KEYWORDS.changes, word.text).meaning()?)))
        {
            let change = match change {
                ChangeWord::Continued if twinning.changes.is_empty() => {
                    twinning.is_continued = true;
                    continue;
                }
                ChangeWord::Continued => {
                    return Err(self
                        .words
                        .fault(word, format!("`{}` comes first in a twin", word.text)));
                }
                ChangeWord::Move => Change::Move(self.cell(word)?, self.cell(word)?),
                ChangeWord::Exchange => Change::Exchange(self.cell(word)?, self.cell(word)?),
                ChangeWord::Shift => Change::Shift(self.cell(word)?, self.cell(word)?),
                ChangeWord::Remove => Change::Remove(self.cells(word)?),
                ChangeWord::Add => Change::Add(self.pieces(word)?),
                ChangeWord::SwapColours => Change::SwapColours,
                ChangeWord::Substitute => {
                    let (old, new) =
                        (self.argument(word, "two pieces")?, self.argument(word, "two pieces")?);
                    Change::Substitute(
                        self.code(old, old.text, language)?,
                        self.code(new, new.text, language)?,
                    )
                }
                ChangeWord::Rotate | ChangeWord::Mirror => {
                    let how = self.argument(word, "an angle or two corners")?;
                    Change::turn(how.text, change == ChangeWord::Mirror)
                        .map_err(|error| self.words.fault(how, error))?
                }
                ChangeWord::Stipulation => {
                    Change::Stipulation(self.argument(word, "a stipulation")?.text.to_owned())
                }
                ChangeWord::Condition => {
                    let mut conditions = Default::default();
                    self.conditions(word, &mut conditions)?;
                    Change::Conditions(conditions)
                }
            };
            twinning.changes.push((self.words.place(word), change));
        }
        match self.words.peek() {
            Some(word) if language.command(word.text).is_none() => {
                Err(self.unknown(word, "a change that a twin can make"))
            }
            _ if twinning.changes.is_empty() => {
                Err(self.words.fault(keyword, "this twin changes nothing"))
            }
            _ => Ok(()),
        }
    }
}
