//! Any question, as one value that can be keyed, sent and answered.

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::guards::GuardsRequest;
use super::piece::{DescribeRequest, GraphRequest, SameRequest, ShowRequest};
use super::play::{
    EndingRequest, ExportRequest, MovesRequest, PerftRequest, PopeyeRequest, StipulationRequest,
};
use super::question::{Answer, AnyQuestion};
use super::safe::SafeRequest;
use super::setup::{
    SetupCheckRequest, SetupListRequest, SetupNumberRequest, SetupRandomRequest, SetupSpec,
};
use super::solve::{FormulaRequest, ListRequest, ProblemKind, RandomRequest, SolveRequest};
use crate::error::{Error, Result};
use crate::lang::Library;

/// Experiments and Python know the questions by these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Query {
    Safe(SafeRequest),
    Guards(GuardsRequest),
    Moves(MovesRequest),
    Perft(PerftRequest),
    Stipulation(StipulationRequest),
    Popeye(PopeyeRequest),
    Ending(EndingRequest),
    Export(ExportRequest),
    Describe(DescribeRequest),
    Show(ShowRequest),
    Same(SameRequest),
    Unguard(SolveRequest),
    Cover(SolveRequest),
    TotalCover(SolveRequest),
    IndependentCover(SolveRequest),
    Arrange(SolveRequest),
    /// The problem is one of the request's fields, so that it can be swept.
    Solve(SolveRequest),
    List(ListRequest),
    Random(RandomRequest),
    Formula(FormulaRequest),
    Graph(GraphRequest),
    SetupCheck(SetupCheckRequest),
    SetupCount(SetupSpec),
    SetupList(SetupListRequest),
    SetupRandom(SetupRandomRequest),
    SetupNumber(SetupNumberRequest),
}

impl Query {
    fn question(&self) -> Result<Box<dyn AnyQuestion>> {
        Ok(match self.clone() {
            Query::Safe(request) => Box::new(request),
            Query::Guards(request) => Box::new(request),
            Query::Moves(request) => Box::new(request),
            Query::Perft(request) => Box::new(request),
            Query::Stipulation(request) => Box::new(request),
            Query::Popeye(request) => Box::new(request),
            Query::Ending(request) => Box::new(request),
            Query::Export(request) => Box::new(request),
            Query::Describe(request) => Box::new(request),
            Query::Show(request) => Box::new(request),
            Query::Same(request) => Box::new(request),
            Query::Unguard(_)
            | Query::Cover(_)
            | Query::TotalCover(_)
            | Query::IndependentCover(_)
            | Query::Arrange(_)
            | Query::Solve(_) => Box::new(self.problem()?),
            Query::List(request) => Box::new(request),
            Query::Random(request) => Box::new(request),
            Query::Formula(request) => Box::new(request),
            Query::Graph(request) => Box::new(request),
            Query::SetupCheck(request) => Box::new(request),
            Query::SetupCount(request) => Box::new(request),
            Query::SetupList(request) => Box::new(request),
            Query::SetupRandom(request) => Box::new(request),
            Query::SetupNumber(request) => Box::new(request),
        })
    }

    pub(crate) fn answer(&self, library: &Library, control: &Control) -> Result<Answer> {
        self.question()?.ask(library, control)
    }

    /// Text that changes whenever a definition that the answer rests on does.
    pub(crate) fn meaning(&self, library: &Library) -> Result<String> {
        self.question()?.meaning_in(library)
    }

    /// The fields that a table shows unless it is told otherwise, where a result has them.
    pub(crate) fn usual_columns(&self) -> &'static [&'static str] {
        self.question().map_or(&[], |question| question.columns())
    }

    /// The arrangement problem that it poses.
    pub(crate) fn problem(&self) -> Result<SolveRequest> {
        let request = self.problem_on_any_boards()?;
        if request.boards()?.is_range() {
            return Err(Error::new("a query takes one board; put the range in a sweep"));
        }
        Ok(request)
    }

    /// The arrangement problem that it poses, where the board may be a range.
    pub(super) fn problem_on_any_boards(&self) -> Result<SolveRequest> {
        let (request, problem) = match self {
            Query::Unguard(request) => (request, ProblemKind::Unguard),
            Query::Cover(request) => (request, ProblemKind::Cover),
            Query::TotalCover(request) => (request, ProblemKind::TotalCover),
            Query::IndependentCover(request) => (request, ProblemKind::IndependentCover),
            Query::Arrange(request) => (request, ProblemKind::Arrange),
            Query::Solve(request) => (request, request.problem),
            _ => return Err(Error::new("`of` takes an arrangement problem, such as `Unguard(…)`")),
        };
        if ![problem, ProblemKind::default()].contains(&request.problem) {
            return Err(Error::new(
                "the query's name sets the problem; `Solve` takes it as a field",
            ));
        }
        Ok(SolveRequest { problem, ..request.clone() })
    }
}
