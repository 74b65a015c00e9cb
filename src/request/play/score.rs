//! Writes play out with its moves numbered, as problemists do.

use std::fmt::Write;

use crate::play::{SolutionNode, Stipulation, Try};

/// A move at this many half-moves from the first, which has its number if it `opens` a line of text.
fn numbered(node: &SolutionNode, half: usize, opens: bool) -> String {
    match (half % 2, opens) {
        (0, _) => format!("{}.{}", half / 2 + 1, node.notation),
        (_, true) => format!("{}...{}", half / 2 + 1, node.notation),
        _ => node.notation.clone(),
    }
}

/// One line of play, in rows of so many whole moves.
pub(super) fn line_text(line: &[SolutionNode], moves_in_row: usize) -> String {
    let moves: Vec<String> =
        line.iter().zip(0..).map(|(node, half)| numbered(node, half, false)).collect();
    moves.chunks(2 * moves_in_row).map(|row| row.join(" ") + "\n").collect()
}

/// Each whole line on a row of its own.
pub(super) fn lines_text(nodes: &[SolutionNode], stipulation: Stipulation) -> String {
    fn write(
        text: &mut String,
        before: &str,
        nodes: &[SolutionNode],
        half: usize,
        is_forced: bool,
    ) {
        // The moves that a side is forced to make are the end of one solution, not of several.
        let join = is_forced && half % 2 == 1 && nodes.iter().all(|node| node.next.is_empty());
        for group in nodes.chunks(if join { nodes.len().max(1) } else { 1 }) {
            let played = group.iter().filter(|node| node.spelling.is_some());
            let moves: Vec<String> =
                played.map(|node| numbered(node, half, before.is_empty())).collect();
            let line = format!("{before} {}", moves.join(" or "));
            match &group[0].next[..] {
                [] => _ = writeln!(text, "{}", line.trim()),
                next => write(text, line.trim(), next, half + 1, is_forced),
            }
        }
    }
    let mut text = String::new();
    let skips_half = !stipulation.is_series() && stipulation.has_half();
    write(&mut text, "", nodes, skips_half.into(), stipulation.ends_forced());
    text
}

/// Keys or set play, with each choice of moves on rows of their own.
pub(super) fn variations_text(nodes: &[SolutionNode]) -> String {
    let mut text = String::new();
    for node in nodes {
        match node.spelling {
            Some(_) => write_first_move(&mut text, node, '!'),
            None => node.next.iter().for_each(|defence| write_row(&mut text, defence, 1, 1)),
        }
    }
    text
}

pub(super) fn tries_text(tries: &[Try]) -> String {
    let mut text = String::new();
    for Try { play, refutation } in tries {
        write_first_move(&mut text, play, '?');
        _ = writeln!(text, "  but {}!", numbered(refutation, 1, true));
    }
    text
}

fn write_first_move(text: &mut String, node: &SolutionNode, mark: char) {
    _ = write!(text, "{}{mark}", numbered(node, 0, true));
    write_rest(text, node, 0, 0);
}

fn write_row(text: &mut String, node: &SolutionNode, half: usize, indent: usize) {
    *text += &"  ".repeat(indent);
    if node.spelling.is_some() {
        *text += &numbered(node, half, true);
    } else {
        *text += "threat:";
    }
    write_rest(text, node, half, indent);
}

/// Goes on in the same row while there is only one move to show.
fn write_rest(text: &mut String, node: &SolutionNode, half: usize, indent: usize) {
    match &node.next[..] {
        [only] if only.spelling.is_some() && half > 0 => {
            _ = write!(text, " {}", numbered(only, half + 1, false));
            write_rest(text, only, half + 1, indent);
        }
        next => {
            text.push('\n');
            next.iter().for_each(|node| write_row(text, node, half + 1, indent + 1));
        }
    }
}
