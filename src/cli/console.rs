//! Where a command's output goes, and how it ends.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use serde::Serialize;

use super::files::{Outputs, is_stderr, is_stdout};
use super::progress::Watcher;
use crate::error::Error;
use crate::formats::datum::Datum;
use crate::formats::diagram::{Diagram, TextStyle};
use crate::lang::Library;
use crate::limits::Stop;
use crate::request::{Answer, Control, Query, Report};
use crate::text::{AtomicFile, write_file};

/// The most of an interrupted run's output that is shown instead of being saved.
const MOST_BYTES_SHOWN: u64 = 1 << 20;

/// The exit status of a command that ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done = 0,
    /// The answer is no.
    No = 1,
    /// Part of the input was refused, and the rest answered.
    Refused = 2,
    /// A limit stopped the search.
    Stopped = 3,
}

pub(super) enum Failure {
    Input(Error),
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

pub(super) type Outcome<T = Status> = Result<T, Failure>;

enum Sink {
    Stream(BufWriter<Box<dyn Write + Send>>),
    File(AtomicFile),
}

/// Buffered, so flush after a result that was slow to come.
pub(super) struct Console {
    /// The limits of the whole command. A signal cancels it.
    pub control: Control,
    pub outputs: Outputs,
    pub json: bool,
    pub quotes_big: bool,
    pub style: TextStyle,
    /// The width of the output, in columns.
    pub width: usize,
    sink: Sink,
    /// Whether the output has been cut short, and does not say so itself.
    is_interrupted: bool,
}

impl Console {
    pub(super) fn new(
        json: bool,
        output: Option<&Path>,
        control: Control,
        outputs: Outputs,
    ) -> Outcome<Console> {
        let output = output.filter(|path| !is_stdout(path));
        let is_terminal = output.is_none() && io::stdout().is_terminal();
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let style = if is_terminal && !is_set("NO_COLOR") && !is_dumb {
            TextStyle::Colour
        } else {
            TextStyle::Plain
        };
        let width = terminal_size::terminal_size()
            .filter(|_| is_terminal)
            .map_or(100, |(width, _)| width.0.into());
        let sink = match output {
            Some(path) if is_stderr(path) => Sink::Stream(BufWriter::new(Box::new(io::stderr()))),
            Some(path) => Sink::File(AtomicFile::create(path)?),
            None => Sink::Stream(BufWriter::new(Box::new(io::stdout()))),
        };
        Ok(Console {
            control,
            outputs,
            json,
            quotes_big: false,
            style,
            width,
            sink,
            is_interrupted: false,
        })
    }

    /// Answers a query, with progress on a terminal, and writes its report.
    pub(super) fn ask(&mut self, query: &Query, library: &Library) -> Outcome<(Answer, Status)> {
        let answer = query.answer(library, &Watcher::start(self.control.clone()).control)?;
        if self.json {
            self.write_json(&answer.to_json())?;
        } else {
            self.write_all(answer.to_text().as_bytes())?;
        }
        let verdict = if answer.says_no() { Status::No } else { Status::Done };
        let status = verdict.max(self.heed(answer.stop()));
        Ok((answer, status))
    }

    /// Writes a report as JSON or as text, whichever was asked for.
    pub(super) fn report(&mut self, report: &impl Report) -> io::Result<()> {
        if self.json { self.json_line(report) } else { self.write_all(report.text().as_bytes()) }
    }

    pub(super) fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        if self.quotes_big {
            return self.write_json(&serde_json::to_string(value)?);
        }
        serde_json::to_writer(&mut *self, value)?;
        writeln!(self)
    }

    /// Writes one object that is already in JSON, and ends its line.
    pub(super) fn write_json(&mut self, json: &str) -> io::Result<()> {
        if !self.quotes_big {
            return writeln!(self, "{json}");
        }
        let mut datum = Datum::from_json(json)?;
        datum.quote_big();
        writeln!(self, "{}", datum.json())
    }

    /// Writes nothing among JSON.
    pub(super) fn draw(&mut self, diagram: &Diagram) -> io::Result<()> {
        if self.json {
            Ok(())
        } else {
            self.write_all(diagram.text(self.style, self.width).as_bytes())
        }
    }

    /// The status of a search that ended so.
    pub(super) fn heed(&mut self, stop: Option<Stop>) -> Status {
        self.is_interrupted |= stop == Some(Stop::Cancelled);
        stop.map_or(Status::Done, |_| Status::Stopped)
    }

    /// Marks the output as of no use, as a stopped shard's is: it may make a file but replace none.
    pub(super) fn spare_earlier_file(&mut self) {
        let replaced = if let Sink::File(file) = &self.sink { file.replaces() } else { None };
        self.is_interrupted |= replaced.is_some_and(Path::exists);
    }

    /// Writes a file beside the output, unless that has been cut short.
    pub(super) fn save(&mut self, path: &Path, text: &str) -> Outcome<()> {
        // The file may be the stream that the output is going to.
        self.flush()?;
        match path {
            _ if self.is_interrupted => note_not_written(path),
            _ if is_stdout(path) => io::stdout().write_all(text.as_bytes())?,
            _ if is_stderr(path) => io::stderr().write_all(text.as_bytes())?,
            _ => write_file(path, text)?,
        }
        Ok(())
    }

    /// Ends the output of a command that came out so.
    pub(super) fn finish(mut self, outcome: Outcome) -> Outcome {
        let status = match outcome {
            Err(Failure::Input(error)) if error.stop().is_some() => {
                self.flush()?;
                note(&error.to_string());
                self.is_interrupted = true;
                Status::Stopped
            }
            outcome => outcome?,
        };
        match self.sink {
            Sink::Stream(mut stream) => stream.flush()?,
            Sink::File(file) => match file.replaces().filter(|_| self.is_interrupted) {
                Some(path) => {
                    note_not_written(path);
                    io::stdout().write_all(&file.abandon(MOST_BYTES_SHOWN)?)?;
                }
                None => file.finish()?,
            },
        }
        Ok(status)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stream(stream) => stream,
            Sink::File(file) => file,
        }
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    /// JSON comes a few bytes at a time, which a dynamic call would slow.
    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(bytes),
            Sink::File(file) => file.write_all(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Tells the user something that is not part of the output.
pub(super) fn note(text: &str) {
    _ = writeln!(io::stderr(), "note: {text}");
}

fn note_not_written(path: &Path) {
    note(&format!("the run was cut short, so {} is not written", path.display()));
}
