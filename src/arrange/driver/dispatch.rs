//! The one place that chooses an engine for a problem.

use std::sync::Arc;

use super::engine::Engine;
use super::plain::{self, Plain};
use super::run::Run;
use super::solve::{Counting, SolverQuery};
use crate::arrange::domination::{self, Property};
use crate::arrange::problem::graph::{GraphProblem, Rule};
use crate::arrange::problem::{Goal, Problem};
use crate::arrange::{cover, general, unguard};
use crate::error::{Error, Result};
use crate::limits::{Attempt, Claim};
use crate::text::{excerpt, nearest_or_all};

/// Alone, or before a dash and an engine's name, it asks for the general search.
const GENERAL: &str = "general";

/// A family of engines, and perhaps one of them by name, ready for a problem.
pub(crate) struct Choice {
    problem: Arc<Problem>,
    /// The guard graph, with the claim on its memory. `None` for the general search.
    graph: Option<(Arc<GraphProblem>, Claim)>,
    /// What an engine on the graph must see to, beyond its rule.
    property: Option<Property>,
    name: Option<String>,
}

impl Choice {
    /// `size` is the number of pieces where that is set, so that no best one is sought.
    pub(crate) fn new(
        problem: &Arc<Problem>,
        size: Option<usize>,
        query: &SolverQuery,
        run: &Run,
    ) -> Attempt<Choice> {
        let (name, has_size) = (query.engine.as_deref(), size.is_some());
        let general = name.and_then(|name| name.strip_prefix(GENERAL));
        let (rule, name) = match general {
            Some(rest) => (None, rest.strip_prefix('-')),
            None => (graph_rule(problem, has_size), name),
        };
        let graph = rule.map(|rule| GraphProblem::new(problem, rule, run)).transpose()?;
        // The smallest coverings are all minimal, and so is every independent one.
        let is_minimal_anyway = rule == Some(Rule::IndependentCover)
            || !has_size && problem.goal == Goal::Fewest && query.counting != Counting::EveryScore;
        let property = match (problem.connected, problem.minimal) {
            (true, _) => Some(Property::Connected),
            (_, true) if !is_minimal_anyway => Some(Property::Minimal),
            _ => None,
        };
        Ok(Choice {
            property,
            problem: problem.clone(),
            graph: graph.map(|(graph, claim)| (Arc::new(graph), claim)),
            name: name.map(str::to_owned),
        })
    }

    pub(crate) fn is_general(&self) -> bool {
        self.graph.is_none()
    }

    /// A new engine, which has learnt nothing yet.
    pub(crate) fn engine(&self) -> Result<Box<dyn Engine>> {
        let name = self.name.as_deref();
        let engine = match self.graph.as_ref().map(|(graph, _)| graph.clone()) {
            None if self.problem.arbiter.is_some() => return self.engine_for_rules(),
            None => general::engine(self.problem.clone(), name),
            Some(_) if name == Some(plain::NAME) && self.property.is_some() => {
                Some(Box::new(Plain::new(self.problem.clone())) as _)
            }
            Some(graph) if name == Some(plain::NAME) => Some(Box::new(Plain::new(graph)) as _),
            Some(graph) if graph.rule == Rule::Unguard => unguard::engine(graph, name),
            Some(graph) => match self.property {
                Some(property) => {
                    domination::engine(graph, property, self.problem.goal.most_is_best(), name)
                }
                None => cover::engine(graph, name),
            },
        };
        engine.ok_or_else(|| self.declined())
    }

    fn engine_for_rules(&self) -> Result<Box<dyn Engine>> {
        match self.name.as_deref() {
            None | Some(plain::NAME) => Ok(Box::new(Plain::new(self.problem.clone()))),
            Some(name) => Err(Error::new(format!(
                "the {name} engine declines this problem, since under its rules a guard may depend \
                 on any cell; name no engine, or try {}",
                plain::NAME
            ))),
        }
    }

    /// The engine's name, as `--engine` takes it.
    pub(crate) fn name_of(&self, engine: &dyn Engine) -> String {
        let name = engine.name();
        if self.is_general() { format!("{GENERAL}-{name}") } else { name.to_owned() }
    }

    fn declined(&self) -> Error {
        let family = match &self.graph {
            None => general::ENGINES,
            Some((graph, _)) if graph.rule == Rule::Unguard => unguard::ENGINES,
            Some(_) => cover::ENGINES,
        };
        let name = self.name.as_deref().unwrap_or(GENERAL);
        let others = family.iter().filter(|&&other| other != name);
        let others: Vec<&str> = others.copied().chain([plain::NAME]).collect();
        Error::new(format!(
            "the {name} engine declines this problem on {}; name no engine, or try {}",
            self.problem.board.in_words(),
            others.join(", ")
        ))
    }
}

/// The rule under which a fixed graph settles the problem, if one does.
fn graph_rule(problem: &Problem, has_size: bool) -> Option<Rule> {
    let rule = Rule::of(problem).filter(|_| problem.arbiter.is_none())?;
    let [squad] = &problem.squads[..] else { return None };
    let best = if rule == Rule::Unguard { Goal::Most } else { Goal::Fewest };
    let is_plain_covering = matches!(rule, Rule::Cover | Rule::TotalCover);
    let is_preset = problem.goal.counts_pieces()
        && (has_size || problem.goal == best || problem.minimal && is_plain_covering)
        && (!problem.connected || is_plain_covering && !problem.minimal)
        && problem.sides == 1
        && !problem.opposite_colours;
    let is_settled = || match rule {
        Rule::Unguard | Rule::IndependentCover => squad.mover.blocking_is_harmless_to_unguards(),
        Rule::Cover | Rule::TotalCover => {
            // A blocker that is joined to both ends of a route keeps them connected.
            let blocking = squad.mover.blocking();
            blocking.harmless_to_coverings && (blocking.harmless_to_unguards || !problem.connected)
        }
    };
    (is_preset && is_settled()).then_some(rule)
}

/// Every name that `--engine` takes.
pub(crate) fn engine_names() -> Vec<String> {
    let on_graphs = unguard::ENGINES.iter().chain(cover::ENGINES).chain([&plain::NAME, &GENERAL]);
    let general = general::ENGINES.iter().chain([&plain::NAME]);
    let general = general.map(|name| format!("{GENERAL}-{name}"));
    let mut names: Vec<String> = Vec::new();
    for name in on_graphs.map(|&name| name.to_owned()).chain(general) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The name of an engine as a user typed it, made regular.
pub(crate) fn checked_engine_name(text: &str) -> Result<String> {
    let (name, names) = (text.trim().to_lowercase().replace('_', "-"), engine_names());
    if names.contains(&name) {
        return Ok(name);
    }
    let help = nearest_or_all(&name, names.iter().map(String::as_str));
    Err(Error::new(format!("there is no engine `{}`; {help}", excerpt(text))))
}
