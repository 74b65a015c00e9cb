//! A problem in words.

use super::army::Army;
use super::problem::Problem;
use super::size::Size;
use crate::arrange::{Goal, Guardians, Rule, Statement};
use crate::board::Cell;
use crate::request::play::Rules;
use crate::text::{counted, listed};

/// More cells than this are counted, and not named.
const MOST_CELLS_NAMED: usize = 12;

/// An army as it would be typed. A piece whose number is open needs no army.
pub(super) fn army(army: &Army) -> String {
    if let [(piece, None)] = army.members() {
        return piece.name().to_owned();
    }
    let entries = army.members().iter().enumerate().map(|(place, (piece, count))| match count {
        Some(count) => format!("{} {count}", piece.name()),
        None if army.is_tied(place) => format!("{} =", piece.name()),
        None => format!("{} *", piece.name()),
    });
    entries.collect::<Vec<_>>().join(", ")
}

/// The question in words, as "Unguard: the most pieces, with no piece guarding another." It is the
/// same on every board.
pub(super) fn question(problem: &Problem, statement: &Statement) -> String {
    let rule = Rule::of(statement);
    let name = match rule {
        Some(Rule::Unguard) if statement.sides == 2 => "Two-sided unguard",
        Some(Rule::Unguard) => "Unguard",
        Some(Rule::Cover) => "Covering",
        Some(Rule::TotalCover) => "Total covering",
        Some(Rule::IndependentCover) => "Independent covering",
        None => "Arrangement",
    };
    let kinds = [(statement.minimal, "minimal"), (statement.connected, "connected"), (true, name)];
    let name =
        Vec::from_iter(kinds.iter().filter(|(is_so, _)| *is_so).map(|(_, word)| *word)).join(" ");
    let name = match statement.sides {
        sides @ 3.. => format!("{name} with {sides} sides"),
        _ => name,
    };
    let name = name[..1].to_uppercase() + &name[1..].to_lowercase();
    let mut demands = match rule {
        Some(Rule::TotalCover) if statement.sides == 1 => {
            vec!["every cell guarded, vacant or not".to_owned()]
        }
        _ => [vacant(statement.vacant), occupied(statement)].into_iter().flatten().collect(),
    };
    if statement.connected {
        demands.push("the pieces joined by their guards".to_owned());
    }
    if statement.minimal {
        demands.push("no piece to spare".to_owned());
    }
    if let Some(region) = &problem.within {
        demands.push(format!("pieces only on `{}`", region.text));
    }
    if statement.opposite_colours {
        demands.push("like colour-bound pieces on opposite colours".to_owned());
    }
    let given: Vec<Cell> = statement.given.iter().map(|&(cell, _)| cell).collect();
    demands.extend(cells(given).map(|cells| format!("{cells} given")));
    demands.extend(cells(problem.forbidden.clone()).map(|cells| format!("{cells} forbidden")));
    let demands = match &demands[..] {
        [] => String::new(),
        [only] => format!(", with {only}"),
        [first @ .., last] => format!(", with {} and {last}", first.join(", ")),
    };
    let shifts = if problem.up_to_shifts { " In G, shifts count as one too." } else { "" };
    let rules = Rules::in_words(&problem.rules.names());
    format!("{name}: {}{demands}{rules}.{shifts}", sought(problem, statement))
}

fn sought(problem: &Problem, statement: &Statement) -> String {
    let each = if statement.sides > 1 { " a side" } else { "" };
    let pieces = match &problem.size {
        Size::Exactly(size) => format!("exactly {}{each}", counted(size, "piece")),
        Size::Formula(text) if text == "n" => format!("as many pieces{each} as there are files"),
        Size::Formula(text) => format!("exactly {text} pieces{each}"),
        Size::Every => format!("any number of pieces{each}"),
        Size::Best if !problem.army.is_open() => format!("exactly these pieces{each}"),
        Size::Best if statement.goal == Goal::Most => format!("the most pieces{each}"),
        Size::Best => format!("the fewest pieces{each}"),
    };
    match statement.goal {
        Goal::Most | Goal::Fewest => pieces,
        Goal::MostSafe => format!("{pieces}, leaving the most safe cells"),
        Goal::FewestSafe => format!("{pieces}, leaving the fewest safe cells"),
        Goal::FewestUnguarded => {
            format!("{pieces}, leaving the fewest cells unguarded, vacant or not")
        }
    }
}

fn occupied(statement: &Statement) -> Option<String> {
    let range = statement.occupied;
    let enemy = if statement.sides == 2 { "the other side" } else { "another side" };
    Some(match (range, statement.sides > 1) {
        (Guardians::ANY, _) => return None,
        (Guardians::NONE, false) => "no piece guarding another".to_owned(),
        (Guardians::NONE, true) => format!("no piece guarding one of {enemy}"),
        (_, false) => format!("every piece guarded by {}", number(range)),
        (_, true) => format!("every piece guarded by {} of {enemy}", number(range)),
    })
}

fn vacant(range: Guardians) -> Option<String> {
    Some(match range {
        Guardians::ANY => return None,
        Guardians::NONE => "no vacant cell guarded".to_owned(),
        Guardians::SOME => "every vacant cell guarded".to_owned(),
        _ => format!("every vacant cell guarded by {}", number(range)),
    })
}

fn number(range: Guardians) -> String {
    match (range.least, range.most) {
        (least, None) => format!("at least {least}"),
        (least, Some(most)) if least == most => format!("exactly {least}"),
        (0, Some(most)) => format!("at most {most}"),
        (least, Some(most)) => format!("{least} to {most}"),
    }
}

fn cells(mut cells: Vec<Cell>) -> Option<String> {
    cells.sort_unstable();
    cells.dedup();
    match cells.len() {
        0 => None,
        1..=MOST_CELLS_NAMED => Some(listed(cells)),
        many => Some(counted(many, "cell")),
    }
}
