//! Small helpers for reading lists and writing messages.

use std::fmt::Display;

use strum::VariantNames;

use crate::error::Error;

/// "did you mean `x`?", if one of the candidates is near enough to be a slip.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let length = word.chars().count();
    let allowed = (length / 3).clamp(1, 3);
    let near = candidates
        .into_iter()
        .filter(|candidate| length < 100 && candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length);
    near.min().map(|(_, candidate)| format!("did you mean `{candidate}`?"))
}

/// Help for a word that is not among a few that are known: the nearest, or else all of them.
pub(crate) fn nearest_or_all<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known = Vec::from_iter(known);
    let near = |word: &str| did_you_mean(word, known.iter().copied());
    let all = || format!("there are {}", known.join(", "));
    near(word).or_else(|| near(&word.to_lowercase())).unwrap_or_else(all)
}

/// The error for a word that names no variant of an enum, which is a `noun`.
pub(crate) fn not_among<T: VariantNames>(noun: &str, word: &str) -> Error {
    let (last, others) = T::VARIANTS.split_last().expect("an enum of choices has some");
    Error::new(format!("`{}` is not {noun}: write {} or {last}", excerpt(word), others.join(", ")))
}

/// "1 cell", "2 cells".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The items with spaces between them, or "none".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(" ") }
}

/// A user's text, made short enough and safe to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { '�' } else { c });
    shown.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

/// The parts between those commas and semicolons that are outside brackets and quotes, trimmed,
/// less the empty ones.
pub(crate) fn split_list(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0usize, false);
    let is_separator = move |character| {
        match character {
            '"' => quoted = !quoted,
            '(' if !quoted => depth += 1,
            ')' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        matches!(character, ',' | ';') && depth == 0 && !quoted
    };
    text.split(is_separator).map(str::trim).filter(|part| !part.is_empty())
}

/// A text without the characters that would end the line or steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
