//! One part of a count as a line of JSON, and the merging of all the parts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answering::solve;
use super::outcome::Outcome;
use super::problem::Problem;
use super::report::{Findings, SolveReport, Timing};
use super::subject::Subject;
use crate::arrange::{self, Statement, Stop};
use crate::error::{Error, Result};
use crate::formats::json_line;
use crate::request::{BUILD, Control};
use crate::text::{counted, digest, excerpt};

/// The version of a shard's fields and their meaning.
const FORMAT: u64 = 1;
const MAX_SHARDS: usize = 1_000_000;
const MOST_RUNS_NAMED: usize = 20;

/// One part of a count. It displays as the line of JSON that `--shard` writes, which is what
/// [`Problem::merge`] and `leaprider merge` read.
///
/// ```
/// use leaprider::{Board, Control, Library, Problem};
///
/// let problem = Problem::unguard(&Library::standard().piece("queen")?, &Board::new(8, 8)?);
/// let mut lines = Vec::new();
/// for number in 1..=3 {
///     lines.push(problem.shard(number, 3, &Control::new())?.to_string());
/// }
/// assert_eq!(problem.merge(&lines)?.report().total(), Some(&92u32.into()));
/// assert!(problem.merge(&lines[..2]).is_err());
/// # Ok::<(), leaprider::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Shard {
    #[serde(flatten)]
    content: Content,
    /// The checksum of the content.
    checksum: String,
    #[serde(flatten)]
    timing: Option<Timing>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Content {
    format: u64,
    /// The shard's number, counted from 1.
    shard: usize,
    shards: usize,
    exact: bool,
    version: String,
    /// A digest of the pieces' definitions, the board, the options, the engine and the build.
    fingerprint: String,
    /// For each subgroup of the symmetries, this shard's part of the arrangements that it fixes.
    /// They are text, since many readers of JSON round a long number.
    counts: Vec<Vec<String>>,
    subject: Subject,
    findings: Findings,
}

impl Shard {
    /// The limit that stopped it. Such a shard cannot be merged.
    pub fn stopped(&self) -> Option<Stop> {
        self.content.findings.stop
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&json_line(self))
    }
}

/// Reads `K/N`, where K runs from 1 to N.
pub(crate) fn read_shard(text: &str) -> Result<(usize, usize)> {
    let numbers = text.split_once('/').and_then(|(number, count)| {
        Some((number.trim().parse().ok()?, count.trim().parse().ok()?))
    });
    numbers.ok_or_else(|| {
        Error::new(format!("`{}` is not a shard: write K/N, as in 3/64", excerpt(text)))
    })
}

impl Problem {
    /// Does part `number`, from 1 to `count`, of the counting. [`Shard`] has an example.
    pub fn shard(&self, number: usize, count: usize, control: &Control) -> Result<Shard> {
        if number == 0 || number > count || count > MAX_SHARDS {
            return Err(Error::new(format!(
                "there is no shard {number}/{count}: K runs from 1 to N, and N up to {MAX_SHARDS}"
            )));
        }
        if !self.counts {
            return Err(Error::new("shards share out the counting, so they need it"));
        }
        let shard = arrange::Shard { index: number - 1, count };
        let worked = self.work(&control.allowance()?, shard, &mut solve)?;
        let digits = |counts: &Vec<BigUint>| counts.iter().map(BigUint::to_string).collect();
        let content = Content {
            format: FORMAT,
            shard: number,
            shards: count,
            exact: worked.findings.stop.is_none(),
            version: BUILD.to_owned(),
            fingerprint: self.fingerprint()?,
            counts: worked.fixed.iter().map(digits).collect(),
            subject: Arc::unwrap_or_clone(worked.subject),
            findings: worked.findings,
        };
        Ok(Shard { checksum: digest(json_line(&content)), content, timing: worked.timing })
    }

    /// The outcome of the whole search, from the texts of all its shards. A text may hold several,
    /// one a line. Shards that are of another problem, repeated, missing or damaged are refused.
    pub fn merge(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Outcome> {
        let named = (1..).zip(texts).map(|(number, text)| (format!("item {number}"), text));
        let (mut content, counts) = added(read_all(named)?)?;
        if content.fingerprint != self.fingerprint()? {
            return Err(Error::new(format!(
                "these shards are of {}: the problem, an option, a piece's definition or the \
                 program differs",
                excerpt(&content.subject.title())
            )));
        }
        content.subject = Subject::new(self, &self.outline()?.0);
        SolveReport::new(Arc::new(content.subject), content.findings, &counts).map(Outcome::from)
    }

    /// Text that changes whenever the answer may have.
    pub(super) fn fingerprint(&self) -> Result<String> {
        let (statement, query) = self.outline()?;
        // Every field is named, so that a new one cannot be left out.
        let Statement {
            board,
            squads,
            occupied,
            vacant,
            sides,
            ties,
            minimal,
            connected,
            opposite_colours,
            goal,
            given,
            forbidden,
            arbiter,
        } = statement;
        let pieces =
            self.army.members().iter().map(|(piece, _)| Ok(piece.fitted(&board)?.fingerprint()));
        let pieces = pieces.collect::<Result<Vec<String>>>()?;
        let board = (board.in_words(), board.holes().collect::<Vec<_>>());
        let cells = (BTreeSet::from_iter(given), BTreeSet::from_iter(forbidden));
        let rules = (occupied, vacant, sides, ties, minimal, connected, opposite_colours, goal);
        let laws = arbiter.map(|arbiter| arbiter.fingerprint()).unwrap_or_default();
        Ok(digest(format!("{BUILD} {:?}{laws}", (pieces, squads, board, cells, rules, query))))
    }
}

/// A shard that has been read, and where it came from.
struct ReadShard {
    place: String,
    content: Content,
    counts: Vec<Vec<BigUint>>,
}

/// The report that the search would give unsharded, from the names and texts of all its shards.
/// A text may hold several, one a line. Only the example may differ, since an engine that need not
/// count the whole may reach the best score another way.
///
/// If another build made the shards, a caveat comes with the report.
pub(crate) fn merge(
    texts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<(SolveReport, Option<String>)> {
    let (Content { subject, findings, version, .. }, counts) = added(read_all(texts)?)?;
    let caveat = (version != BUILD).then(|| {
        let version = excerpt(&version);
        format!("these shards are from version {version}, so they lack any correction made since")
    });
    Ok((SolveReport::new(Arc::new(subject), findings, &counts)?, caveat))
}

fn read_all(
    texts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> Result<Vec<ReadShard>> {
    let mut parts = Vec::new();
    for (name, text) in texts {
        parts.extend(read_parts(name.as_ref(), text.as_ref())?);
    }
    Ok(parts)
}

/// What all the shards of one search found, and the sums of their counts.
fn added(mut parts: Vec<ReadShard>) -> Result<(Content, Vec<Vec<BigUint>>)> {
    check_alike(&parts)?;
    check_complete(&parts)?;
    parts.sort_by_cached_key(|part| part.content.shard);
    let mut parts = parts.into_iter();
    let ReadShard { place, mut content, mut counts } = parts.next().expect("none is missing");
    let findings = &mut content.findings;
    let shape = |counts: &[Vec<BigUint>]| counts.iter().map(Vec::len).collect::<Vec<_>>();
    for part in parts {
        let theirs = part.content.findings;
        // With a set size, a shard whose share is nothing does not learn whether there is any.
        let scores_differ = findings.score.zip(theirs.score).is_some_and(|(a, b)| a != b);
        if scores_differ
            || findings.formula != theirs.formula
            || shape(&counts) != shape(&part.counts)
        {
            return Err(Error::new(format!("{} and {place} disagree on the answer", part.place)));
        }
        let shares = part.counts.into_iter().flatten();
        counts.iter_mut().flatten().zip(shares).for_each(|(sum, share)| *sum += share);
        if findings.example.is_none() && theirs.score.is_some() {
            *findings = theirs;
        }
    }
    Ok((content, counts))
}

fn read_parts(name: &str, text: &str) -> Result<Vec<ReadShard>> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(Error::new(format!("{name} is empty: its shard may not have finished")));
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut parts, mut line, mut read) = (Vec::new(), 1, 0);
    while let Some(value) = values.next() {
        let value = value.map_err(|cause| Error::new(format!("{name} is damaged: {cause}")))?;
        line += text[read..values.byte_offset()].matches('\n').count();
        read = values.byte_offset();
        let is_alone = parts.is_empty() && text[read..].trim().is_empty();
        let place = if is_alone { name.to_owned() } else { format!("{name}:{line}") };
        parts.push(read_part(place, value)?);
    }
    Ok(parts)
}

fn read_part(place: String, value: Value) -> Result<ReadShard> {
    let fault = |cause: &str| Error::new(format!("{place} {cause}"));
    match value.get("format").and_then(Value::as_u64) {
        Some(FORMAT) => {}
        Some(format) => {
            return Err(fault(&format!("has format {format}, and this version reads {FORMAT}")));
        }
        None => return Err(fault("is not a shard: write one with --shard K/N")),
    }
    let content = Content::deserialize(&value);
    let content = content.map_err(|cause| fault(&format!("is damaged: {cause}")))?;
    if value.get("checksum").and_then(Value::as_str) != Some(&digest(json_line(&content))) {
        return Err(fault("is damaged: it does not match its checksum"));
    }
    let read = |counts: &Vec<String>| counts.iter().map(|count| count.parse().ok()).collect();
    let counts = content.counts.iter().map(read).collect::<Option<_>>();
    let (Some(counts), true) = (counts, is_sound(&content)) else {
        return Err(fault("is damaged: its fields do not fit together"));
    };
    if !content.exact {
        let Content { shard, shards, .. } = content;
        return Err(fault(&format!("is shard {shard}/{shards}, which was stopped: run it again")));
    }
    Ok(ReadShard { place, content, counts })
}

/// Whether its numbers and cells can be used without further checks.
fn is_sound(content: &Content) -> bool {
    let Content { shard, shards, subject, findings, .. } = content;
    let is_on_board = |cell| subject.board.checked_index(cell).is_ok();
    (1..=*shards).contains(shard)
        && *shards <= MAX_SHARDS
        && findings.example.iter().all(|example| {
            example.pieces.iter().all(|&(at, kind)| is_on_board(at) && kind < subject.kinds.len())
                && example.guarded.iter().chain(&example.safe).all(|&at| is_on_board(at))
        })
}

/// Takes the problem that most of the shards share as the right one.
fn check_alike(parts: &[ReadShard]) -> Result<()> {
    let mut alike: BTreeMap<_, Vec<&ReadShard>> = BTreeMap::new();
    for part in parts {
        alike.entry((&part.content.fingerprint, part.content.shards)).or_default().push(part);
    }
    let key = |part: &ReadShard| alike[&(&part.content.fingerprint, part.content.shards)].len();
    let Some(usual) = parts.iter().rev().max_by_key(|part| key(part)) else {
        return Err(Error::new("there are no shards to merge"));
    };
    let ours = &usual.content;
    for ReadShard { place, content: theirs, .. } in parts {
        let (our_title, their_title) = (ours.subject.title(), theirs.subject.title());
        let cause = if theirs.fingerprint == ours.fingerprint && theirs.shards == ours.shards {
            continue;
        } else if theirs.version != ours.version {
            format!(
                "it is from version {}, not {}",
                excerpt(&theirs.version),
                excerpt(&ours.version)
            )
        } else if their_title != our_title {
            format!("it is for {}, not {}", excerpt(&their_title), excerpt(&our_title))
        } else if theirs.shards != ours.shards {
            format!("it is one of {}, not of {}", counted(theirs.shards, "shard"), ours.shards)
        } else {
            "the problem, an option, the engine or a piece's definition differs".to_owned()
        };
        return Err(Error::new(format!("{place} does not match {}: {cause}", usual.place)));
    }
    Ok(())
}

fn check_complete(parts: &[ReadShard]) -> Result<()> {
    let shards = parts.first().map_or(0, |part| part.content.shards);
    let mut places: Vec<Option<&str>> = vec![None; shards];
    for ReadShard { place, content: Content { shard, .. }, .. } in parts {
        if let Some(earlier) = places[shard - 1].replace(place) {
            let cause = format!("shard {shard}/{shards} is repeated: in {earlier} and in {place}");
            return Err(Error::new(cause));
        }
    }
    let missing: Vec<usize> = (1..=shards).filter(|shard| places[shard - 1].is_none()).collect();
    let runs = missing.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, .., last] => format!("{first}/{shards} to {last}/{shards}"),
        _ => run.iter().map(|shard| format!("{shard}/{shards}")).collect::<Vec<_>>().join(", "),
    });
    let mut runs: Vec<String> = runs.take(MOST_RUNS_NAMED + 1).collect();
    if let Some(further) = runs.get_mut(MOST_RUNS_NAMED) {
        *further = format!("and more ({} in all)", missing.len());
    }
    match missing.len() {
        0 => Ok(()),
        1 => Err(Error::new(format!("shard {} is missing", runs[0]))),
        _ => Err(Error::new(format!("shards are missing: {}", runs.join(", ")))),
    }
}
