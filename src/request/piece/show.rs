//! The library's definitions, as `list` and `show` give them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::picture::picture;
use crate::board::Side;
use crate::error::Result;
use crate::eval::{Mover, betza_of};
use crate::formats::diagram::Diagram;
use crate::formats::json_line;
use crate::lang::{Entry, Library, RuleEntry};
use crate::limits::Limits;
use crate::request::{BoardSpec, Control, Question, Report};

/// Where a piece is drawn if it cannot play on a chessboard, and no board is given.
const OTHER_BOARDS: [&str; 2] = ["hexagon:6", "5x5x5"];

#[derive(Serialize)]
pub(crate) struct ListedDefinition {
    pub name: String,
    pub parameters: Vec<String>,
    /// If not, it is an operator, a condition, a number, a game or a rule.
    pub is_piece: bool,
    /// For a game or a rule, the words that open it: `game`, `rule` or `rule for`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<&'static str>,
    pub help: String,
    pub definition: String,
    pub file: String,
    pub standard: bool,
}

impl ListedDefinition {
    fn new(library: &Library, entry: Entry) -> ListedDefinition {
        let Entry { name, parameters, help, text, file, is_standard } = entry;
        let is_piece = parameters.is_empty() && library.piece(&name).is_ok();
        ListedDefinition {
            name,
            parameters,
            is_piece,
            item: None,
            help,
            definition: text,
            file,
            standard: is_standard,
        }
    }

    fn of_rule(entry: RuleEntry) -> ListedDefinition {
        let RuleEntry { name, is_game, is_for_piece, parameters, help, text, file, is_standard } =
            entry;
        let item = match (is_game, is_for_piece) {
            (true, _) => "game",
            (_, true) => "rule for",
            _ => "rule",
        };
        ListedDefinition {
            name,
            parameters,
            is_piece: false,
            item: Some(item),
            help,
            definition: text,
            file,
            standard: is_standard,
        }
    }

    /// The name, with its parameters.
    pub(crate) fn heading(&self) -> String {
        let item = self.item.map(|item| format!("{item} ")).unwrap_or_default();
        match &self.parameters[..] {
            [] => format!("{item}{}", self.name),
            parameters => format!("{item}{}({})", self.name, parameters.join(", ")),
        }
    }
}

impl Report for ListedDefinition {
    fn text(&self) -> String {
        format!("{}\n", format!("  {:<25} {}", self.heading(), self.help).trim_end())
    }
}

/// Every definition, game and rule that a name can reach, file by file.
pub(crate) fn definitions(library: &Library) -> Vec<ListedDefinition> {
    let mut all = Vec::from_iter(library.entries().map(|it| ListedDefinition::new(library, it)));
    all.extend(library.rule_entries().into_iter().map(ListedDefinition::of_rule));
    let mut places = FxHashMap::default();
    for (place, listed) in all.iter().enumerate() {
        places.entry(listed.file.clone()).or_insert(place);
    }
    all.sort_by_cached_key(|listed| (!listed.standard, places[&listed.file]));
    all
}

/// The definition of this name, and then its games and rules, since these have names of their own.
fn named(library: &Library, name: &str) -> Vec<ListedDefinition> {
    let definition = library.entry(name).map(|entry| ListedDefinition::new(library, entry));
    let mut rules = library.rule_entries();
    rules.retain(|rule| rule.name.eq_ignore_ascii_case(name.trim()));
    definition.into_iter().chain(rules.into_iter().map(ListedDefinition::of_rule)).collect()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ShowRequest {
    pub piece: String,
    pub board: BoardSpec,
}

#[derive(Serialize)]
pub(crate) struct ShowReport {
    pub piece: String,
    /// The definition's help. This and the next two fields are `None` for an expression.
    pub help: Option<String>,
    pub definition: Option<String>,
    pub file: Option<String>,
    pub betza: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    betza_note: Option<String>,
    /// The games and rules of the same name, such as the rule that a piece brings with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<ListedDefinition>,
    #[serde(skip)]
    diagram: Option<Diagram>,
}

impl Question for ShowRequest {
    type Report = ShowReport;
    const COLUMNS: &[&str] = &["definition", "betza"];

    /// The report rests on comments too, and is quick to make.
    fn meaning(&self, library: &Library) -> Result<String> {
        Ok(json_line(&self.report(library, &Limits::none())?))
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<ShowReport> {
        control.run(|limits| self.report(library, limits))
    }
}

impl ShowRequest {
    pub(super) fn report(&self, library: &Library, limits: &Limits) -> Result<ShowReport> {
        let mut named = named(library, &self.piece).into_iter();
        let listed = named.next();
        let is_piece = listed.as_ref().is_none_or(|listed| listed.is_piece);
        let piece = is_piece.then(|| library.piece(&self.piece)).transpose()?;
        let mut board = self.board.board()?;
        if let Some(piece) = piece.as_ref().filter(|_| self.board == BoardSpec::default()) {
            let others = OTHER_BOARDS.iter().filter_map(|size| size.parse().ok());
            let mut boards = [board.clone()].into_iter().chain(others);
            board = boards.find(|board| piece.fitted(board).is_ok()).unwrap_or(board);
        }
        let field = |field: fn(&ListedDefinition) -> &String| listed.as_ref().map(field).cloned();
        let draw =
            |piece| picture(&Arc::new(Mover::within(piece, Side::White, &board, limits)?), limits);
        let (betza, betza_note) =
            piece.as_ref().and_then(betza_of).map(|found| (found.text, found.caveat)).unzip();
        Ok(ShowReport {
            piece: piece
                .as_ref()
                .map(ToString::to_string)
                .or(field(|listed| &listed.name))
                .unwrap_or_default(),
            help: field(|listed| &listed.help),
            definition: field(|listed| &listed.definition),
            file: field(|listed| &listed.file),
            betza,
            betza_note: betza_note.flatten(),
            rules: named.collect(),
            diagram: piece.as_ref().map(draw).transpose()?,
        })
    }
}

impl Report for ShowReport {
    fn text(&self) -> String {
        let comment = |help: &String| (!help.is_empty()).then(|| format!("# {help}"));
        let rules =
            self.rules.iter().flat_map(|rule| [comment(&rule.help), Some(rule.definition.clone())]);
        let definition = [
            self.help.as_ref().and_then(comment),
            self.definition.clone().or_else(|| Some(self.piece.clone())),
        ];
        let facts = [
            self.file.as_ref().map(|file| format!("File:  {file}")),
            self.betza.as_ref().map(|betza| format!("Betza: {betza}")),
            self.betza_note.as_ref().map(|note| format!("Note:  {note}")),
        ];
        definition.into_iter().chain(rules).chain(facts).flatten().map(|line| line + "\n").collect()
    }

    fn diagram(&self) -> Option<Diagram> {
        self.diagram.clone()
    }
}
