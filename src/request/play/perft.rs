//! Counts the series of legal moves from a position.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::game::PlaySpec;
use super::setting::Setting;
use crate::error::{Error, Result};
use crate::lang::Library;
use crate::limits::{Limits, Stop};
use crate::play::{named_moves, perft};
use crate::request::{Control, Question, Report};
use crate::text::counted;

/// The greatest depth, which bounds the stack.
const MAX_DEPTH: u32 = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PerftRequest {
    #[serde(default)]
    pub play: PlaySpec,
    pub depth: u32,
    /// Whether to give the count for each first move.
    #[serde(default)]
    pub divide: bool,
}

impl Question for PerftRequest {
    type Report = PerftReport;
    const COLUMNS: &[&str] = &["nodes"];

    fn meaning(&self, library: &Library) -> Result<String> {
        self.play.meaning(library)
    }

    fn answer(&self, library: &Library, control: &Control) -> Result<PerftReport> {
        control.run(|limits| {
            PerftReport::new(
                &self.play.setting(library, None, limits)?,
                self.depth,
                self.divide,
                limits,
            )
        })
    }
}

#[derive(Serialize)]
pub(crate) struct PerftReport {
    /// The number of series. `None` if a limit stopped the count.
    pub nodes: Option<u64>,
    pub depth: u32,
    pub exact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// What a stopped count had come to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at_least: Option<u64>,
    /// The count for each first move. A stopped count has only the moves that it finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub divide: Option<BTreeMap<String, u64>>,
}

impl PerftReport {
    pub(crate) fn new(
        setting: &Setting,
        depth: u32,
        divide: bool,
        limits: &Limits,
    ) -> Result<PerftReport> {
        if depth > MAX_DEPTH {
            return Err(Error::too_large(format!("the depth is over the limit of {MAX_DEPTH}")));
        }
        let moves = match depth {
            0 => Vec::new(),
            _ => named_moves(&setting.referee(limits), &setting.state)?,
        };
        let states: Vec<_> = moves.iter().map(|named| &named.play.after).collect();
        let (counts, stopped) = perft(&setting.laws, &states, depth.saturating_sub(1), limits)?;
        let total = u64::from(depth == 0) + counts.iter().flatten().sum::<u64>();
        let finished = moves
            .iter()
            .zip(counts)
            .filter_map(|(named, count)| Some((named.spelling.clone(), count?)));
        Ok(PerftReport {
            nodes: stopped.is_none().then_some(total),
            depth,
            exact: stopped.is_none(),
            stopped,
            at_least: stopped.map(|_| total),
            divide: divide.then(|| finished.collect()),
        })
    }
}

impl Report for PerftReport {
    fn text(&self) -> String {
        let lines =
            self.divide.iter().flatten().map(|(first, nodes)| format!("{first}: {nodes}\n"));
        let total = match (self.nodes, self.at_least) {
            (Some(nodes), _) => counted(nodes, "node"),
            (None, least) => {
                format!("Stopped early: at least {}", counted(least.unwrap_or(0), "node"))
            }
        };
        lines.chain([format!("{total} at depth {}\n", self.depth)]).collect()
    }

    fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}
