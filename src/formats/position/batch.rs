//! Cuts a stream of lines into boards.

use super::block::Blocks;
use super::grid::{Grid, Layout};
use super::line::{Alphabet, ArrayLine, EXPECTED_CELL, Form};
use super::popeye::{Opening, PopeyeProblem, Twin};
use super::row::Row;
use super::source::{LineSource, TextLine};
use crate::board::Board;
use crate::error::Result;
use crate::text::{Lines, excerpt};

/// The text of one board.
pub(crate) struct BoardText {
    pub(super) title: Option<String>,
    pub(super) body: Body,
}

pub(super) enum Body {
    Grid(Grid),
    Popeye(Twin),
}

/// The boards of a file, one at a time, so that a batch takes no more memory than its largest.
pub(crate) struct BoardTexts<'a> {
    source: LineSource<'a>,
    blocks: Blocks,
    /// The board for Popeye's lists, which do not show one.
    board: Result<Board>,
    /// The boards of a Popeye file that are still to come.
    waiting: Box<dyn Iterator<Item = Result<BoardText>>>,
    boards: usize,
    /// Whether the lines that come are the explanation of one of TopCoder's examples.
    follows_answer: bool,
}

impl<'a> BoardTexts<'a> {
    pub(super) fn new(
        lines: Lines<'a>,
        alphabet: Alphabet,
        board: Result<Board>,
        is_batch: bool,
    ) -> BoardTexts<'a> {
        let (source, blocks) = (LineSource::new(lines, alphabet), Blocks::new(is_batch));
        let waiting = Box::new(std::iter::empty());
        BoardTexts { source, blocks, board, waiting, boards: 0, follows_answer: false }
    }

    fn board(&mut self) -> Result<Option<BoardText>> {
        let mut heading: Vec<TextLine> = Vec::new();
        self.source.taken = 0;
        let grid = loop {
            let Some(mut line) = self.source.take_if(|_| true)? else {
                return self.after_the_last(heading);
            };
            let is_explanation = !matches!(line.form, Form::Example | Form::Array(_));
            self.follows_answer &= is_explanation;
            line.follows_blank |= !heading.is_empty();
            match line.form {
                _ if self.follows_answer => {}
                Form::Example => {}
                Form::Returns if self.boards > 0 => self.follows_answer = true,
                Form::Returns | Form::Popeye(Opening::Command | Opening::Rules) => {
                    heading.push(line)
                }
                Form::Words if !self.is_like_next_row(&line)? => heading.push(line),
                Form::Popeye(_) => return self.popeye(heading, line),
                Form::Faulty(column, cause) => return Err(self.faulty(&line, column, cause)),
                Form::Tag(..) => break self.game(line)?,
                Form::Array(array) => break self.array(array, line.number, &line.text)?,
                Form::Joined(rows, fields) => break self.joined(rows, fields, line.number)?,
                _ => {
                    if let Some(grid) = self.blocks.read(&mut self.source, line, self.boards)? {
                        break grid;
                    }
                }
            }
        };
        if let Some(line) =
            heading.iter().find(|line| matches!(line.form, Form::Popeye(Opening::Rules)))
        {
            let cause = format!(
                "`{}` is read only with Popeye's `Pieces` or `Forsyth`; if it is a title, begin it with #",
                excerpt(line.text.trim())
            );
            return Err(self.source.fault(line.number, cause));
        }
        self.boards += 1;
        Ok(Some(BoardText { title: title(&heading), body: Body::Grid(grid) }))
    }

    /// Words with no board below them may be a board with wrong letters.
    fn after_the_last(&mut self, mut heading: Vec<TextLine>) -> Result<Option<BoardText>> {
        match heading.pop() {
            Some(line) => {
                let row = Row::read(&line.text, line.number, 1)
                    .map_err(|column| self.source.fault_at(line.number, column, EXPECTED_CELL))?;
                self.boards += 1;
                let grid = Grid::new(self.source.name(), vec![row], Layout::Lines);
                Ok(Some(BoardText { title: title(&heading), body: Body::Grid(grid) }))
            }
            None if self.boards > 0 => Ok(None),
            None => Err(self.source.fault(self.source.number.max(1), "there is no board")),
        }
    }

    /// Whether some words are as wide as the line below, and so may be a row with wrong letters.
    fn is_like_next_row(&mut self, line: &TextLine) -> Result<bool> {
        let row = |line: &TextLine| Row::read(&line.text, line.number, 1).ok();
        let (Some(own), Some(next)) = (row(line), self.source.peek()?) else { return Ok(false) };
        let width = match &next.form {
            Form::Row(next) => Some(next.written_width()),
            Form::Words if own.gaps() == 0 => row(next).map(|next| next.written_width()),
            _ => None,
        };
        Ok(!next.follows_blank && width == Some(own.written_width()))
    }

    fn faulty(&self, line: &TextLine, column: usize, cause: &str) -> crate::error::Error {
        let strings_after_close =
            line.text.split_once(['}', ']']).map(|(_, rest)| rest.contains('"'));
        let cause = match line.text.matches(['{', '[']).count() {
            2.. if line.text.trim_start().get(1..2).is_some_and(|next| "{[".contains(next)) => {
                "an array holds rows in quotes, and no other arrays"
            }
            2.. if strings_after_close == Some(true) => "write each board on a line of its own",
            _ => cause,
        };
        self.source.fault_at(line.number, column, cause)
    }

    /// A line that ends in `/` runs on, as does a next line that begins with one.
    fn joined(
        &mut self,
        mut rows: Vec<Row>,
        mut fields: String,
        mut number: usize,
    ) -> Result<Grid> {
        let mut in_line = rows.len();
        while fields.trim().is_empty() {
            let is_open = rows.pop_if(|row| row.marks.is_empty()).is_some();
            let continues = |next: &TextLine| match &next.form {
                Form::Joined(more, _) if more[0].marks.is_empty() => true,
                Form::Joined(..) | Form::Row(_) => is_open && !next.follows_blank,
                _ => false,
            };
            let Some(next) = self.source.take_if(continues)? else { break };
            let mut more = match next.form {
                Form::Joined(..) if is_open && in_line > 2 => {
                    let cause = "this line ends in `/`, so the next may be more of it or another \
                                 board: join the two lines, or remove the `/`";
                    return Err(self.source.fault(number, cause));
                }
                Form::Joined(more, after) => {
                    fields = after;
                    more
                }
                Form::Row(row) => vec![row],
                _ => unreachable!("no other form continues a board"),
            };
            if more[0].marks.is_empty() {
                more.remove(0);
            }
            (in_line, number) = (more.len(), next.number);
            rows.extend(more);
        }
        Ok(Grid { fields, ..Grid::new(self.source.name(), rows, Layout::Joined) })
    }

    /// A board in one string, as rows joined by `/` or a FEN.
    fn in_string(&self, text: &str, line: usize, column: usize) -> Result<Grid> {
        let (rows, fields) = Row::read_joined(text, line, column)
            .map_err(|column| self.source.fault_at(line, column, EXPECTED_CELL))?;
        Ok(Grid {
            fields: fields.to_owned(),
            ..Grid::new(self.source.name(), rows, Layout::Joined)
        })
    }

    fn array(&mut self, mut array: ArrayLine, mut number: usize, text: &str) -> Result<Grid> {
        let (is_bracketed, mut ends_in_comma) = (array.opens, text.trim_end().ends_with(','));
        if let ([(only, column)], false) = (&array.strings[..], is_bracketed)
            && only.contains('/')
        {
            return self.in_string(only, number, *column);
        }
        let mut rows = Vec::new();
        loop {
            for (string, column) in &array.strings {
                let row = Row::read(string, number, *column);
                rows.push(row.map_err(|at| self.source.fault_at(number, at, EXPECTED_CELL))?);
            }
            self.follows_answer = array.has_answer;
            // Without brackets, several rows with no comma after them are a whole board.
            let runs_on = array.strings.len() == 1 || ends_in_comma;
            let continues = |next: &TextLine| {
                is_bracketed
                    || runs_on && matches!(next.form, Form::Array(_)) && !next.follows_blank
            };
            let next = if array.closes { None } else { self.source.take_if(continues)? };
            match next {
                Some(TextLine { form: Form::Array(more), number: next, text, .. })
                    if !more.opens =>
                {
                    (array, number, ends_in_comma) = (more, next, text.trim_end().ends_with(','));
                }
                Some(line @ TextLine { form: Form::Faulty(column, cause), .. }) => {
                    return Err(self.faulty(&line, column, cause));
                }
                None if array.closes || !is_bracketed => {
                    return Ok(Grid::new(self.source.name(), rows, Layout::Strings));
                }
                _ => return Err(self.source.fault(number, "this array is never closed")),
            }
        }
    }

    /// The starting position of a game in PGN. Its moves run to the next tag.
    fn game(&mut self, first: TextLine) -> Result<Grid> {
        let (number, mut grid, mut next) = (first.number, None, Some(first));
        while let Some(TextLine { form: Form::Tag(name, value, column), number, .. }) = next {
            let is_fen = |name: &str| name.eq_ignore_ascii_case("fen");
            if is_fen(&name) {
                grid = Some(self.in_string(&value, number, column)?);
            }
            next = self.source.take_if(|next| match &next.form {
                Form::Tag(name, ..) => !(next.follows_blank || is_fen(name) && grid.is_some()),
                _ => false,
            })?;
        }
        let begins_moves = |next: &TextLine| {
            let text = next.text.trim();
            let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_numbered = after_number.len() < text.len() && after_number.starts_with('.');
            let is_comment = text.starts_with('{') && !matches!(next.form, Form::Array(_));
            is_numbered || is_comment || ["*", "1-0", "0-1", "1/2-1/2"].contains(&text)
        };
        if self.source.take_if(begins_moves)?.is_some() {
            while self
                .source
                .take_if(|next| !next.follows_blank && !matches!(next.form, Form::Tag(..)))?
                .is_some()
            {}
        }
        grid.ok_or_else(|| self.source.fault(number, "this game has no FEN tag to give a position"))
    }

    /// A bare list of pieces runs on until it names a side again. With any other of Popeye's
    /// commands, all that is left is a Popeye file.
    fn popeye(&mut self, mut heading: Vec<TextLine>, first: TextLine) -> Result<Option<BoardText>> {
        let commands = heading.iter().position(|line| matches!(line.form, Form::Popeye(_)));
        let mut lines = heading.split_off(commands.unwrap_or(heading.len()));
        lines.push(first);
        let is_command = |line: &TextLine| matches!(line.form, Form::Popeye(opening) if !matches!(opening, Opening::List(_)));
        let named = |line: &TextLine| {
            if let Form::Popeye(Opening::List(named)) = line.form { named } else { 0 }
        };
        let (mut is_file, mut so_far) = (lines.iter().any(is_command), named(&lines[0]));
        while !is_file {
            let continues = |next: &TextLine| {
                !next.follows_blank
                    || matches!(next.form, Form::Popeye(_)) && named(next) & so_far == 0
            };
            let Some(next) = self.source.take_if(continues)? else { break };
            if named(&next) & so_far != 0 {
                let cause = "this side is listed twice: join its lists, or put a blank line between two boards";
                return Err(self.source.fault(next.number, cause));
            }
            (is_file, so_far) = (is_command(&next), so_far | named(&next));
            lines.push(next);
        }
        let mut lines = Vec::from_iter(lines.into_iter().map(|line| (line.number, line.text)));
        if is_file {
            lines.extend(self.source.rest()?);
        }
        let problems = PopeyeProblem::read_lines(self.source.name(), &lines, &self.board.clone()?)?;
        let title = title(&heading);
        self.waiting = Box::new(problems.into_iter().flat_map(move |problem| {
            let title = problem.credits.summary().or(title.clone());
            problem.twins().map(move |(label, twin)| {
                let title =
                    [title.clone(), label].into_iter().flatten().reduce(|a, b| a + " " + &b);
                Ok(BoardText { title, body: Body::Popeye(twin?) })
            })
        }));
        self.boards += 1;
        self.waiting.next().transpose()
    }
}

fn title(heading: &[TextLine]) -> Option<String> {
    let lines = heading.iter().map(|line| line.text.trim_matches([' ', '\t', ',', ';', '"']));
    (!heading.is_empty()).then(|| excerpt(&Vec::from_iter(lines).join(" ")))
}

impl Iterator for BoardTexts<'_> {
    type Item = Result<BoardText>;

    fn next(&mut self) -> Option<Result<BoardText>> {
        self.waiting.next().or_else(|| self.board().transpose())
    }
}
