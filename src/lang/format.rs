//! Lays out a piece file in the standard way. It changes only white space, and keeps line breaks.

use super::diagnostic::report;
use super::layout::{chunks, first_word};
use super::parser;
use super::source::{Source, split_comment};
use crate::error::Result;

const INDENT: &str = "    ";
/// The words after which a bracket opens a group, and not a list of arguments.
const OPERATORS: [&str; 8] = ["then", "over", "take", "via", "and", "or", "not", "assert"];

/// Fails on a fault of syntax. Names are not looked up.
pub(crate) fn formatted(name: &str, text: &str) -> Result<String> {
    let source = Source::new(name, text, false);
    let (chunks, mut faults) = (chunks(&source), Vec::new());
    chunks.iter().for_each(|chunk| drop(parser::item(chunk, &mut faults)));
    if !faults.is_empty() {
        return Err(report(faults));
    }
    let mut items = chunks.iter().peekable();
    let mut nesting = Nesting::default();
    let (mut output, mut offset, mut follows_blank) = (String::new(), 0, false);
    let mut last = "";
    for line in source.text.split('\n') {
        while items.next_if(|item| item.span.range.end < offset).is_some() {}
        let is_continued = items.peek().is_some_and(|item| item.span.range.start < offset);
        let is_rule = items.peek().is_some_and(|item| item.rule_name().is_some());
        offset += line.len() + 1;
        let (code, comment) = split_comment(line);
        let (code, comment) = (code.trim(), comment.trim_end());
        if code.is_empty() && comment.is_empty() {
            follows_blank = !output.is_empty();
            continue;
        }
        if std::mem::take(&mut follows_blank) {
            output.push('\n');
        }
        let depth = match is_rule {
            true => nesting.depth_of(code, last),
            false => usize::from(is_continued && !code.starts_with([')', '}'])),
        };
        output += &INDENT.repeat(depth);
        push_code(&mut output, code, &mut last, is_rule);
        if !code.is_empty() && !comment.is_empty() {
            output.push_str("  ");
        }
        output.extend([comment, "\n"]);
    }
    Ok(output)
}

/// The brackets that are open in a game or a rule, each with the depth of the line that opened it.
#[derive(Default)]
struct Nesting(Vec<(char, usize)>);

impl Nesting {
    /// A clause is one step in, the rest of it two, and what is in brackets one more than its start.
    fn depth_of(&mut self, code: &str, last: &str) -> usize {
        let depth = match self.0.last() {
            None => 0,
            Some(&(_, outer)) if code.starts_with([')', '}']) => outer,
            Some(&('{', outer)) if !matches!(last, "{" | ",") => outer + 2,
            Some(&(_, outer)) => outer + 1,
        };
        for token in tokens(code) {
            match token {
                "(" => self.0.push(('(', depth)),
                "{" => self.0.push(('{', depth)),
                ")" | "}" => _ = self.0.pop(),
                _ => {}
            }
        }
        depth
    }
}

/// `last` is the token before, which may be on an earlier line. In a rule, many words may be either
/// a keyword or a call, so a bracket after a word keeps its space or its lack of one.
fn push_code<'t>(output: &mut String, code: &'t str, last: &mut &'t str, is_rule: bool) {
    let tokens = tokens(code);
    // A list of numbers alone, such as a vector, has no spaces.
    let is_numeric = |token: &&&str| token.bytes().all(|byte| b"0123456789,-".contains(&byte));
    let mut in_vector = false;
    let mut is_signed = false;
    for (at, &token) in tokens.iter().enumerate() {
        let is_operator =
            |word: &str| OPERATORS.iter().any(|known| known.eq_ignore_ascii_case(word));
        let is_word = !first_word(last).is_empty() && !is_operator(last);
        if matches!(token, "(" | ")") {
            in_vector = token == "("
                && tokens[at + 1..].iter().find(|next| !is_numeric(next)) == Some(&")");
        }
        let is_vector = in_vector && *last == ",";
        let is_spaced = code[..token.as_ptr().addr() - code.as_ptr().addr()].ends_with([' ', '\t']);
        let is_tight = at == 0
            || is_signed
            || is_vector
            || *last == ":" && token.starts_with(|c: char| c.is_ascii_digit())
            || *last == "("
            || matches!(token, ")" | "," | ":")
            || token == "(" && is_word && !(is_rule && is_spaced);
        if !is_tight {
            output.push(' ');
        }
        output.push_str(token);
        is_signed =
            token == "-" && !is_word && *last != ")" || token == "+" && matches!(*last, "," | "{");
        *last = token;
    }
}

fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let length = match first {
            '"' => code[1..].find('"').map_or(code.len(), |end| end + 2),
            _ => first_word(code).len().max(first.len_utf8()),
        };
        tokens.push(&code[..length]);
        code = code[length..].trim_start();
    }
    tokens
}
