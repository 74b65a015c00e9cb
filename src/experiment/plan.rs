//! An experiment that has been read and checked: its studies, and the distinct queries in them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ron::value::RawValue;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::document::{Place, unknown, whole};
use super::expectation::{Expect, Expectation};
use super::lenient::read;
use super::outlines::Outlines;
use super::point::{Point, Written};
use super::store::key_of;
use super::sweep::{Spent, Sweep};
use crate::error::{Error, Result};
use crate::formats::datum::{Datum, is_name};
use crate::lang::Library;
use crate::limits::Stop;
use crate::request::{Control, Query, read_seconds};
use crate::text::excerpt;

/// The format of experiment files that this program reads.
const VERSION: u32 = 1;

type Unread<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
#[serde(rename = "Experiment", deny_unknown_fields)]
struct ExperimentFields<'a> {
    #[serde(borrow)]
    version: Unread<'a>,
    title: Option<String>,
    #[serde(default)]
    files: Vec<&'a RawValue>,
    definitions: Unread<'a>,
    time_limit: Unread<'a>,
    studies: Vec<StudyFields<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Study", deny_unknown_fields)]
struct StudyFields<'a> {
    #[serde(borrow)]
    name: Unread<'a>,
    sweep: Unread<'a>,
    #[serde(rename = "where")]
    filter: Unread<'a>,
    query: &'a RawValue,
    #[serde(default)]
    columns: Vec<&'a RawValue>,
    only: Unread<'a>,
    #[serde(default)]
    expect: Vec<Expect<'a>>,
}

pub(crate) struct Plan {
    pub(super) title: Option<String>,
    pub library: Library,
    /// The time limit of each query.
    pub time_limit: Option<Duration>,
    /// The piece files and outlines that it has read.
    pub files: Vec<PathBuf>,
    pub(super) studies: Vec<Study>,
    /// A query that several points ask is here once.
    pub(super) jobs: Vec<QueryJob>,
}

pub(super) struct Study {
    pub name: String,
    pub variables: Vec<String>,
    /// Each point, and the number of its job.
    pub cases: Vec<(Point, usize)>,
    pub query: Place,
    /// Each with its heading.
    pub columns: Vec<(String, Written)>,
    pub only: Option<Written>,
    pub expectations: Vec<Expectation>,
}

pub(super) struct QueryJob {
    pub key: String,
    pub query: Query,
}

/// The jobs of an experiment, as its studies are read.
struct QueryJobs<'a> {
    jobs: Vec<QueryJob>,
    numbers: FxHashMap<String, usize>,
    spent: Spent,
    outlines: Outlines<'a>,
    control: &'a Control,
}

impl Plan {
    /// Files are relative to `folder`, and refused if there is none. `chosen` names the studies to
    /// run, or is empty for all.
    pub(super) fn read(
        name: &str,
        text: &str,
        folder: Option<&Path>,
        library: &Library,
        chosen: &[String],
        control: &Control,
    ) -> Result<Plan> {
        let document = whole(name, text)?;
        // A later format may have fields that this one does not know.
        let fields = document
            .typed::<ExperimentFields>()
            .map_err(|error| check_version(document.top_field("version")).err().unwrap_or(error))?;
        let place = |raw: Unread| raw.map(|raw| document.of(raw));
        check_version(place(fields.version))?;
        let mut library = library.clone();
        let paths = fields.files.iter().map(|raw| piece_file(&document.of(raw), folder));
        library.load_files(&paths.collect::<Result<Vec<_>>>()?)?;
        if let Some(definitions) = place(fields.definitions) {
            // Blank lines first, so that a fault has its line in this file.
            let text = "\n".repeat(definitions.line() - 1) + &definitions.text()?;
            library.load_text(name, &text)?;
        }
        let time_limit = place(fields.time_limit).map(|place| seconds(&place)).transpose()?;
        let names = study_names(&document, &fields.studies, chosen)?;
        let (jobs, numbers, spent, drawings, mut studies): (_, _, _, _, Vec<_>) =
            Default::default();
        let outlines = Outlines { folder, drawings };
        let mut jobs = QueryJobs { jobs, numbers, spent, outlines, control };
        for (name, fields) in names.into_iter().zip(&fields.studies) {
            if chosen.is_empty() || chosen.contains(&name) {
                studies.push(jobs.study(name, fields, &document, &library)?);
            }
        }
        let files =
            library.files().iter().cloned().chain(jobs.outlines.drawings.into_keys()).collect();
        Ok(Plan { title: fields.title, library, time_limit, files, studies, jobs: jobs.jobs })
    }
}

fn check_version(place: Option<Place>) -> Result<()> {
    match place {
        Some(place) if place.datum()? != Datum::Integer(VERSION.into()) => {
            Err(place.fault(format!("this program reads experiments of version {VERSION}"), None))
        }
        _ => Ok(()),
    }
}

fn piece_file(place: &Place, folder: Option<&Path>) -> Result<PathBuf> {
    let folder = folder.ok_or_else(|| place.fault("only a file can name another", None))?;
    let path = folder.join(place.text()?.replace('\\', "/"));
    if !path.is_file() {
        let help = Some("the path is relative to the experiment's file".to_owned());
        return Err(place.fault(format!("there is no file {}", path.display()), help));
    }
    Ok(path)
}

fn seconds(place: &Place) -> Result<Duration> {
    read_seconds(&place.datum()?.to_string()).map_err(|error| place.fault(error.to_string(), None))
}

/// A study with no name has its number.
fn study_names(
    document: &Place,
    studies: &[StudyFields],
    chosen: &[String],
) -> Result<Vec<String>> {
    let (mut names, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for (number, study) in (1..).zip(studies) {
        let place = document.of(study.name.unwrap_or(study.query));
        let name = if study.name.is_some() { place.text()? } else { number.to_string() };
        if !seen.insert(name.clone()) {
            return Err(place.fault(format!("two studies are named `{}`", excerpt(&name)), None));
        }
        names.push(name);
    }
    if let Some(stranger) = chosen.iter().find(|name| !seen.contains(*name)) {
        let (message, help) =
            unknown("study", stranger, &Vec::from_iter(names.iter().map(String::as_str)));
        return Err(Error::new(format!("{message}: {}", help.unwrap_or_default())));
    }
    if names.is_empty() {
        return Err(document.fault("there are no studies", None));
    }
    Ok(names)
}

impl QueryJobs<'_> {
    fn study(
        &mut self,
        name: String,
        fields: &StudyFields,
        document: &Place,
        library: &Library,
    ) -> Result<Study> {
        let place = |raw: Unread| raw.map(|raw| document.of(raw));
        let sweep = Sweep::new(place(fields.sweep).as_ref(), place(fields.filter).as_ref())?;
        let query = document.of(fields.query);
        let points = sweep.points(&mut self.spent)?;
        if points.is_empty() {
            return Err(place(fields.sweep)
                .unwrap_or(query)
                .fault("this sweep has no points", None));
        }
        let expectations =
            fields.expect.iter().map(|expect| Expectation::new(expect, document, &query, &points));
        let expectations = expectations.collect::<Result<_>>()?;
        let columns =
            fields.columns.iter().map(|raw| column(&document.of(raw), &sweep.variables()));
        let columns = columns.collect::<Result<_>>()?;
        let only = place(fields.only).as_ref().map(Written::at).transpose()?;
        let template = query.datum()?;
        let cases = points.into_iter().map(|point| {
            if self.control.is_cancelled() {
                return Err(Stop::Cancelled.into());
            }
            let filled = point.fill(&template, &mut self.spent.held).and_then(|mut filled| {
                self.outlines.read_into(&mut filled)?;
                read::<Query>(&filled)
            });
            let asked = filled.map_err(|misfit| misfit.shown_in(&query, &point))?;
            let key = key_of(&asked, library).map_err(|error| blame(error, &query, &point))?;
            let number = *self.numbers.entry(key).or_insert_with_key(|key| {
                self.jobs.push(QueryJob { key: key.clone(), query: asked });
                self.jobs.len() - 1
            });
            Ok((point, number))
        });
        let cases = cases.collect::<Result<_>>()?;
        let variables = sweep.variables().into_iter().map(String::from).collect();
        Ok(Study { name, variables, cases, query, columns, only, expectations })
    }
}

/// A field, a formula, or `heading = formula`.
fn column(place: &Place, variables: &[&str]) -> Result<(String, Written)> {
    let text = place.text()?;
    let named =
        text.split_once('=').filter(|(name, rest)| is_name(name.trim()) && !rest.starts_with('='));
    let (heading, formula) = named.unwrap_or((&text, &text));
    if variables.contains(&heading.trim()) {
        let help = format!(
            "variables are always shown; the result's field is `result.{}`",
            heading.trim()
        );
        return Err(place.fault(format!("`{}` is a variable", heading.trim()), Some(help)));
    }
    Ok((heading.trim().to_owned(), Written::new(formula, place)?))
}

/// Shows a query's error at the query.
pub(super) fn blame(error: Error, query: &Place, point: &Point) -> Error {
    let Some(fault) = error.faults().first() else {
        return query.fault(error.to_string(), point.whereabouts());
    };
    let help = Vec::from_iter(fault.help.clone().into_iter().chain(point.whereabouts()));
    query.fault(&fault.message, (!help.is_empty()).then(|| help.join("\n")))
}
