//! An experiment whose queries are answered here, or by an executor's workers.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;

use super::library::Library;
use super::limits::{Limits, control, duration};
use super::waiting::wait_for;
use crate::experiment::{self, Experiment, ExperimentReport, usual_store};
use crate::limits::locked;
use crate::request::Control;

#[pyclass(frozen, module = "leaprider._native")]
pub(super) struct Run(Arc<Mutex<experiment::Run>>);

#[pymethods]
impl Run {
    /// `saving` is whether to keep results, and where, if not in the usual place.
    #[new]
    fn new(
        library: &Library,
        path: PathBuf,
        studies: Vec<String>,
        saving: (bool, Option<PathBuf>),
        time_limit: Option<f64>,
        poll: &Bound<PyAny>,
    ) -> PyResult<Run> {
        let (library, time_limit) = (library.0.clone(), duration(time_limit)?);
        let start = move |control: &Control| {
            let chosen = |experiment: Experiment, name: &String| experiment.study(name);
            let mut experiment = studies.iter().fold(Experiment::open(&path)?, chosen);
            if saving.0 {
                experiment = experiment.results(saving.1.unwrap_or_else(|| usual_store(&path)));
            }
            let mut run = experiment.start(&library, control)?;
            run.plan.time_limit = time_limit.or(run.plan.time_limit);
            Ok(run)
        };
        Ok(Run(Arc::new(Mutex::new(wait_for(start, Control::new(), poll)?))))
    }

    /// What a worker needs: the library, the time limit, and each pending job's number and query.
    fn pending(&self) -> (Library, Option<f64>, Vec<(usize, String)>) {
        let run = locked(&self.0);
        let (library, time_limit) = (&run.plan.library, run.plan.time_limit);
        let jobs = run.pending().into_iter().map(|job| (job, run.query(job))).collect();
        (Library(library.clone()), time_limit.map(|limit| limit.as_secs_f64()), jobs)
    }

    /// `text` is a report in JSON, or else the message of an error.
    fn record(&self, py: Python, job: usize, is_report: bool, text: String) -> PyResult<()> {
        let answer = if is_report { Ok(text) } else { Err(crate::Error::new(text)) };
        Ok(py.detach(|| locked(&self.0).record(job, answer))?)
    }

    fn work(&self, limits: Limits, poll: &Bound<PyAny>) -> PyResult<()> {
        let run = self.0.clone();
        wait_for(move |control| locked(&run).work(control, &|| ()), control(limits)?, poll)
    }

    /// The rows in JSON, the tables and summary as text, the differences, and how many searches
    /// were stopped.
    fn findings(&self, py: Python) -> PyResult<(Vec<String>, String, Vec<String>, usize)> {
        let report = py.detach(|| ExperimentReport::of(&locked(&self.0)))?;
        let rows = report.rows.iter().map(ToString::to_string).collect();
        let differences = report.differences.iter().map(ToString::to_string).collect();
        Ok((rows, report.to_string(), differences, report.stopped))
    }
}
