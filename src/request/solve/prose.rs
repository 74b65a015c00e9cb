//! A report in words.

use std::fmt;

use super::arrangement::{Arrangement, heading};
use super::report::{SolveReport, Timing};
use super::rows::Layout;
use super::subject::Measure;
use crate::arrange::Stop;
use crate::formats::diagram::Diagram;
use crate::request::Report;
use crate::text::{counted, one_line};

impl SolveReport {
    /// Two lines: the pieces and the board, and then the problem in words.
    pub(crate) fn heading(&self) -> String {
        heading(&self.subject)
    }

    /// One line that is true of every board in a range.
    pub(crate) fn caption(&self) -> String {
        self.subject.caption()
    }

    /// The best score in words, as `8 pieces`, if it is known.
    pub(crate) fn best_in_words(&self) -> Option<String> {
        self.score.map(|score| self.score_in_words(score))
    }

    /// A sentence on what stopped the search and what is known, if it was stopped.
    pub(crate) fn stop_in_words(&self) -> Option<String> {
        let cause = match self.stop? {
            Stop::Time => "The time limit stopped the search",
            Stop::Memory => "The memory limit stopped the search",
            Stop::Cancelled => "The search was interrupted",
        };
        let [low, high] = self.bounds;
        let number = match self.subject.measure {
            Measure::Pieces => "P",
            Measure::Safe => "the number of safe cells",
            Measure::Unguarded => "the number of unguarded cells",
        };
        let known = match (self.score, &self.example) {
            (Some(_), _) => String::new(),
            (None, Some(_)) => format!(": {number} is from {low} to {high}"),
            (None, None) if low == high => " before any arrangement was found".to_owned(),
            (None, None) => {
                format!(
                    " before any arrangement was found; if there is one, {number} is from {low} to {high}"
                )
            }
        };
        Some(format!("{cause}{known}."))
    }

    fn figures(&self) -> Vec<String> {
        let Some(score) = self.score else {
            let best = self.example.iter().map(|best| self.score_in_words(best.score()));
            return match self.stop {
                Some(_) => best.map(|best| format!("The best so far has {best}.")).collect(),
                None => vec!["There is no such arrangement.".to_owned()],
            };
        };
        let is_best_size = self.subject.size.is_none();
        let letter = if is_best_size { "P = " } else { "" };
        let mut lines = vec![format!("{letter}{}", self.score_in_words(score))];
        if let Some(total) = &self.tally.total {
            lines.push(format!("T = {}", counted(total, "arrangement")));
        }
        if let Some(distinct) = &self.tally.distinct {
            lines.push(match !self.subject.has_classes() {
                true => format!("G = {distinct} distinct"),
                false => format!("G = {distinct} distinct: {}", self.tally.classes_in_words()),
            });
        }
        lines
    }

    fn score_in_words(&self, score: usize) -> String {
        let each = if self.subject.sides() > 1 { " a side" } else { "" };
        let open = self.subject.open_kind().map(|(name, others)| {
            format!(", {} of them {}", score.saturating_sub(others), one_line(name))
        });
        match self.subject.measure {
            Measure::Pieces => counted(score, "piece") + each + &open.unwrap_or_default(),
            Measure::Safe => counted(score, "safe cell"),
            Measure::Unguarded => counted(score, "unguarded cell"),
        }
    }
}

impl Report for SolveReport {
    fn text(&self) -> String {
        let timing = self.timing.as_ref().map(|Timing { seconds, nodes, engine }| {
            let engine = engine.as_ref().map(|name| format!(", engine {name}")).unwrap_or_default();
            format!("{seconds:.3} s, {}{engine}", counted(nodes, "node"))
        });
        let seed = self.seed.map(|seed| format!("Drawn at random, from seed {seed}"));
        let lines =
            self.stop_in_words().into_iter().chain(self.figures()).chain(seed).chain(timing);
        let text = lines.fold(self.heading(), |text, line| text + &line + "\n");
        match self.sizes.as_ref().filter(|sizes| !sizes.is_empty()) {
            Some(_) => format!("{text}\n{}\n", Layout::sizes_as_text(self).trim_end()),
            None => text,
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        self.example.as_ref().map(Arrangement::diagram)
    }

    fn stopped(&self) -> Option<Stop> {
        self.stop
    }
}

impl fmt::Display for SolveReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}
