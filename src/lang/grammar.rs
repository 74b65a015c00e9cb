//! Text to pest's tree, with faults of syntax in our own words.

use std::collections::BTreeSet;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::diagnostic::Diagnostic;
use super::layout::{Chunk, check_brackets, first_word};
use super::source::Span;
use crate::text::excerpt;

/// pest takes some hundred times the size of an item in memory.
const MAX_ITEM_BYTES: usize = 1 << 20;

/// What messages call clauses that stand outside any file.
pub(super) const LONE_CLAUSES: &str = "<rule>";

#[derive(pest_derive::Parser)]
#[grammar = "grammar/fairy.pest"]
struct Grammar;

pub(super) type SyntaxNode<'a> = Pair<'a, Rule>;

pub(super) fn parse(rule: Rule, span: &Span) -> Result<SyntaxNode<'_>, Diagnostic> {
    if span.text().len() > MAX_ITEM_BYTES {
        let message = format!("this item is over the limit of {} MB", MAX_ITEM_BYTES >> 20);
        return Err(Diagnostic::new(span, message).help("give its parts names of their own"));
    }
    check_brackets(span)?;
    let mut nodes = Grammar::parse(rule, span.text()).map_err(|error| unexpected(span, &error))?;
    Ok(nodes.next().expect("each entry rule holds one node"))
}

/// pest's own message echoes the whole line and names the grammar's rules.
fn unexpected(span: &Span, error: &pest::error::Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    if is_about_play(span, rules) {
        return unexpected_in_play(span, at, rules);
    }
    let wanted: BTreeSet<&str> = rules.iter().filter_map(|&rule| in_words(rule, rules)).collect();
    let wanted = match Vec::from_iter(wanted).as_slice() {
        [] => "a definition, such as `name = leap(1,2)`".to_owned(),
        [only] => (*only).to_owned(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    };
    let is_about_rules = ["rule", "setup"].contains(&&*first_word(span.text()).to_lowercase());
    let wanted = if is_about_rules {
        wanted.replace("a piece", "a name").replace("`+`", "`and`")
    } else {
        wanted
    };
    let rest = &span.text()[at..];
    let Some(next) = rest.chars().next() else {
        return Diagnostic::new(&span.part(at..at), format!("expected {wanted} after this"));
    };
    let found = &rest[..first_word(rest).len().max(next.len_utf8())];
    let help = match next {
        '.' => Some("numbers are whole, and arguments have commas between them"),
        '\'' => Some("text goes in double quotes"),
        '/' | ';' => Some("a comment begins with `#`, and an item ends with its line"),
        '[' => Some("brackets are round"),
        _ if is_about_rules => Some(
            "write `rule NAME = RULE`, or `setup NAME = PIECE 2, PIECE behind PIECE where RULE, RULE`",
        ),
        _ if rules.contains(&Rule::equals) => {
            Some("a definition is `name = routes`; a title or a comment begins with `#`")
        }
        _ => None,
    };
    let message = format!("expected {wanted}, found `{}`", excerpt(found));
    Diagnostic::new(&span.part(at..at + found.len()), message).maybe_help(help.map(String::from))
}

fn is_about_play(span: &Span, wanted: &[Rule]) -> bool {
    let chunk = Chunk { span: span.clone(), help: String::new() };
    let claims = [Rule::play_claim, Rule::play_verb, Rule::after];
    span.source.name == LONE_CLAUSES
        || chunk.rule_name().is_some()
        || wanted.iter().any(|rule| claims.contains(rule))
}

/// Clauses have many words, and the grammar names each rule after its word.
fn unexpected_in_play(span: &Span, at: usize, rules: &[Rule]) -> Diagnostic {
    let has = |rule| rules.contains(&rule);
    let word = |rule: &Rule| match rule {
        Rule::colon => Some("`:`".to_owned()),
        Rule::play_claim | Rule::play_verb => {
            Some("`legal`, `allows`, `refuses`, `gives`, `is`".to_owned())
        }
        Rule::call | Rule::expression | Rule::negation | Rule::not | Rule::negative => {
            Some("a name".to_owned())
        }
        Rule::or | Rule::and | Rule::plus | Rule::minus | Rule::then | Rule::over => None,
        Rule::take | Rule::via | Rule::open | Rule::EOI | Rule::arguments => None,
        _ => in_words(*rule, &[])
            .map(str::to_owned)
            .or_else(|| Some(format!("`{}`", format!("{rule:?}").trim_end_matches("_word")))),
    };
    let wanted = match has(Rule::forbid_word) || has(Rule::clauses) {
        true => "a clause, such as `forbid …` or the name of a rule".to_owned(),
        false => Vec::from_iter(BTreeSet::from_iter(rules.iter().filter_map(word))).join(" or "),
    };
    let rest = &span.text()[at..];
    let found = &rest[..first_word(rest).len().max(rest.chars().next().map_or(0, char::len_utf8))];
    let message = match found {
        "" => format!("expected {wanted} after this"),
        _ => format!("expected {wanted}, found `{}`", excerpt(found)),
    };
    let opens_line = span.text()[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    let help = opens_line.then(|| "clauses have commas between them".to_owned());
    Diagnostic::new(&span.part(at..at + found.len()), message).maybe_help(help)
}

fn in_words(rule: Rule, all: &[Rule]) -> Option<&'static str> {
    let wants_operand = all.contains(&Rule::call) || all.contains(&Rule::negation);
    Some(match rule {
        _ if all.contains(&Rule::import_word) => return None,
        Rule::expression | Rule::conjunction | Rule::negation | Rule::sum | Rule::route => {
            "a piece"
        }
        Rule::call | Rule::negative | Rule::not => "a piece",
        Rule::minus | Rule::open | Rule::number | Rule::text | Rule::name if wants_operand => {
            "a piece"
        }
        Rule::minus if all.contains(&Rule::not) => "a piece",
        Rule::open | Rule::number | Rule::text | Rule::name
            if all.contains(&Rule::minus) && !all.contains(&Rule::plus) =>
        {
            "a piece"
        }
        Rule::plus | Rule::then => "an operator such as `+`",
        Rule::name | Rule::member | Rule::definition => "a name",
        Rule::behind => "`behind`",
        Rule::where_word => "`where`",
        Rule::number => "a number",
        Rule::text => "text in double quotes",
        Rule::initial | Rule::legend_entry => "one letter",
        Rule::cell => "a cell",
        Rule::size => "a board size",
        Rule::at => "`at`",
        Rule::on => "`on`",
        Rule::with => "`with`",
        Rule::side | Rule::company => "`friend`, `enemy`",
        Rule::verb | Rule::claim => "`guards`, `moves`, `captures`",
        Rule::no_cells => "`nothing`",
        Rule::cells_word => "`cells`",
        Rule::equals => "`=`",
        Rule::comma => "`,`",
        Rule::close => "`)`",
        Rule::open_list => "`{`",
        Rule::close_list => "`}`",
        Rule::EOI => "the end of the line",
        _ => return None,
    })
}
