//! The rows of a board as they are written, before any letter is looked up.

use pest::iterators::Pair;

use super::grammar::{Columns, Rule, parse};

pub(super) const VACANT_MARKS: [char; 4] = ['.', '_', '-', '·'];
pub(super) const HOLE_MARKS: [char; 2] = ['*', '#'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub(super) enum Colour {
    White,
    Black,
    Neutral,
}

/// One cell, or a run of vacant ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mark {
    /// So many vacant cells, as in FEN; 0 if the number is too large or begins with 0.
    Run(u32),
    /// A field of a spreadsheet with nothing in it.
    Empty,
    /// One of `VACANT_MARKS`.
    Vacant(char),
    Hole,
    /// A letter, a figurine, or a character that means nothing.
    Letter(char),
    /// A letter after `+`.
    Promoted(char),
    /// A letter before `~`.
    OncePawn(char),
    /// A piece of Popeye's Forsyth notation, by its code of one or two characters.
    Coded(Colour, char, Option<char>),
}

impl Mark {
    pub(super) fn of(character: char) -> Mark {
        match character {
            _ if VACANT_MARKS.contains(&character) => Mark::Vacant(character),
            _ if HOLE_MARKS.contains(&character) => Mark::Hole,
            _ => Mark::Letter(character),
        }
    }

    pub(super) fn width(self) -> u64 {
        if let Mark::Run(run) = self { run.into() } else { 1 }
    }

    fn run(digits: &str) -> Mark {
        Mark::Run(digits.parse().ok().filter(|_| !digits.starts_with('0')).unwrap_or(0))
    }

    fn unit(text: &str) -> Mark {
        let mut code = text.trim_start_matches(['+', '-', '=', '.']).chars();
        let first = code.next().expect("a unit has a code");
        let colour = match text.as_bytes()[0] {
            b'=' => Colour::Neutral,
            b'-' => Colour::Black,
            sign if sign != b'+' && first.is_lowercase() => Colour::Black,
            _ => Colour::White,
        };
        Mark::Coded(colour, first, code.next())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub text: String,
    pub line: usize,
    /// The column of its first character, from 1.
    pub column: usize,
    /// Each with its column.
    pub marks: Vec<(u32, Mark)>,
    /// Whether it is a spreadsheet's, with one cell in each field.
    pub is_table: bool,
}

impl Row {
    /// A row that fills a line or a string. Fails with the column of what no row may hold.
    pub(super) fn read(text: &str, line: usize, column: usize) -> Result<Row, usize> {
        let mut nodes = parse(Rule::row, text).map_err(|at| column + at - 1)?;
        let node = nodes.next().expect("a row is a table or a rank");
        Ok(Row::of(node, line, &mut Columns::new(text, column)))
    }

    /// The rows of a line that joins them with `/`, and a FEN's fields after them.
    pub(super) fn read_joined(
        text: &str,
        line: usize,
        column: usize,
    ) -> Result<(Vec<Row>, &str), usize> {
        let (mut rows, mut fields, mut columns) = (Vec::new(), "", Columns::new(text, column));
        for node in parse(Rule::joined, text).map_err(|at| column + at - 1)? {
            match node.as_rule() {
                Rule::rank | Rule::packed => rows.push(Row::of(node, line, &mut columns)),
                Rule::tail => fields = node.as_str(),
                _ => {}
            }
        }
        Ok((rows, fields))
    }

    /// The rows of a text in Popeye's Forsyth notation. One may run over several ranks.
    pub(super) fn read_forsyth(text: &str, line: usize, column: usize) -> Result<Vec<Row>, usize> {
        let begun =
            |column| Row { text: String::new(), line, column, marks: vec![], is_table: false };
        let (mut rows, mut row) = (Vec::new(), begun(column));
        let mut columns = Columns::new(text, column);
        for node in parse(Rule::forsyth, text).map_err(|at| column + at - 1)? {
            let at = columns.at(node.as_span().start());
            match node.as_rule() {
                Rule::run => row.marks.push((at as u32, Mark::run(node.as_str()))),
                Rule::unit => row.marks.push((at as u32, Mark::unit(node.as_str()))),
                _ => rows.push(std::mem::replace(&mut row, begun(at + 1))),
            }
        }
        rows.retain(|row| !row.marks.is_empty());
        Ok(rows)
    }

    fn of(node: Pair<Rule>, line: usize, columns: &mut Columns) -> Row {
        let (text, is_table) = (node.as_str().to_owned(), node.as_rule() == Rule::table);
        let (column, mut marks) = (columns.at(node.as_span().start()), Vec::new());
        for node in node.into_inner() {
            let (at, text) = (columns.at(node.as_span().start()) as u32, node.as_str());
            let letter = |place| text.chars().nth(place).expect("the grammar has it there");
            match node.as_rule() {
                Rule::run => marks.push((at, Mark::run(text))),
                Rule::empty => marks.push((at, Mark::Empty)),
                Rule::promoted => marks.push((at, Mark::Promoted(letter(1)))),
                Rule::once_pawn => marks.push((at, Mark::OncePawn(letter(0)))),
                _ => marks.extend((at..).zip(text.chars().map(Mark::of))),
            }
        }
        Row { text, line, column, marks, is_table }
    }

    pub(super) fn width(&self) -> u64 {
        self.cells().map(Mark::width).sum()
    }

    /// The width without a spreadsheet's empty fields.
    pub(super) fn written_width(&self) -> u64 {
        self.written().map(Mark::width).sum()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Mark> + Clone {
        self.marks.iter().map(|&(_, mark)| mark)
    }

    pub(super) fn written(&self) -> impl Iterator<Item = Mark> + Clone {
        self.cells().filter(|&mark| mark != Mark::Empty)
    }

    /// How many of its cells have a gap before them.
    pub(super) fn gaps(&self) -> usize {
        self.text.split([' ', '\t', ',', ';', '|']).filter(|part| !part.is_empty()).skip(1).count()
    }

    /// Whether it is the letters `a b c …` that name the files.
    pub(super) fn names_files(&self) -> bool {
        let is_file = |(mark, file): (Mark, char)| matches!(mark, Mark::Letter(letter) if letter.eq_ignore_ascii_case(&file));
        self.written().next().is_some() && self.written().zip('a'..).all(is_file)
    }

    /// The number before its first gap, which may be that of its rank.
    pub(super) fn label(&self) -> Option<u32> {
        let mut words = self.text.split([' ', '\t', ',', ';', '|']).filter(|part| !part.is_empty());
        words.next()?.parse().ok().filter(|_| words.next().is_some())
    }
}
