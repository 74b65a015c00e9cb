//! Saved results: a file of JSON lines that only grows, and that several runs may share.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::formats::json_line;
use crate::lang::Library;
use crate::request::{BUILD, Query};

const FORMAT: &str = "leaprider-results";
const VERSION: u32 = 1;
/// A write survives the death of the process at once. This bounds what a power cut can lose.
const SYNC_EVERY: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedResult<'a> {
    key: &'a str,
    /// The query, for people to read; only the key is looked up.
    #[serde(borrow)]
    query: &'a RawValue,
    #[serde(borrow)]
    result: &'a RawValue,
    check: &'a str,
}

/// The key of a saved result. It changes if the query, a definition that it uses or the build does,
/// and not otherwise. Working it out finds most faults that answering would.
pub(super) fn key_of(query: &Query, library: &Library) -> Result<String> {
    Ok(digest(&[BUILD, &json_line(query), &query.meaning(library)?]))
}

/// Each part comes after its length, so that no two lists run together alike.
fn digest(parts: &[&str]) -> String {
    let framed = |part: &&str| [&(part.len() as u64).to_le_bytes(), part.as_bytes()].concat();
    crate::text::digest(Vec::from_iter(parts.iter().flat_map(framed)))
}

fn header() -> String {
    json_line(&Header { format: FORMAT.to_owned(), version: VERSION }) + "\n"
}

fn entry(line: &[u8]) -> Option<SavedResult<'_>> {
    let entry: SavedResult = serde_json::from_slice(line).ok()?;
    (entry.check == digest(&[entry.key, entry.query.get(), entry.result.get()])).then_some(entry)
}

pub(super) struct Store {
    file: File,
    path: PathBuf,
    synced: Instant,
}

impl Store {
    /// Creates the file if need be, and gives each key and result that it holds to `found`.
    pub(super) fn open(path: &Path, mut found: impl FnMut(&str, &str)) -> Result<Store> {
        // Appending keeps lines whole where there are no locks. Windows always has locks, and will
        // not cut a torn line off a file that is open to append.
        let mut options = File::options();
        let file = options.read(true).write(true).append(!cfg!(windows)).create(true).open(path);
        let file = file.map_err(|error| unwritable(path, &error))?;
        if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Err(Error::new(format!("{} is not a file to keep results in", path.display())));
        }
        let mut store = Store { file, path: path.to_owned(), synced: Instant::now() };
        let damage = store.locked(|mut file| {
            let damage = scan(file, &mut found)?;
            if damage.is_none() && mend_end(file)? == 0 {
                file.write_all(header().as_bytes())?;
            }
            Ok(damage)
        })?;
        match damage {
            Some((line, cause)) => {
                Err(Error::new(cause).at_line(&path.display().to_string(), line, None))
            }
            None => Ok(store),
        }
    }

    /// Both the query and the result are JSON.
    pub(super) fn append(&mut self, key: &str, query: &str, result: &str) -> Result<()> {
        let raw = |json| serde_json::from_str(json).map_err(|error| Error::new(error.to_string()));
        let (query, result): (&RawValue, &RawValue) = (raw(query)?, raw(result)?);
        let check = &digest(&[key, query.get(), result.get()]);
        let line = json_line(&SavedResult { key, query, result, check }) + "\n";
        self.locked(|mut file| {
            let start = if mend_end(file)? == 0 { header() } else { String::new() };
            file.write_all((start + &line).as_bytes())
        })?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.sync_data().map_err(|error| unwritable(&self.path, &error))?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    fn locked<T>(&mut self, work: impl FnOnce(&File) -> io::Result<T>) -> Result<T> {
        // Some cluster file systems have no locks. Each line is still one appending write.
        let is_locked = self.file.lock().is_ok();
        let outcome = work(&self.file);
        let unlocked = if is_locked { self.file.unlock() } else { Ok(()) };
        unlocked.and(outcome).map_err(|error| unwritable(&self.path, &error))
    }
}

/// Reads the whole file, as far as the first damaged line: its number, and what is wrong.
fn scan(file: &File, found: &mut impl FnMut(&str, &str)) -> io::Result<Option<(usize, String)>> {
    const LONGEST_HEADER: u64 = 1000;
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    reader.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)?;
    let first = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
    match serde_json::from_slice::<Header>(first).ok().filter(|header| header.format == FORMAT) {
        Some(Header { version: VERSION, .. }) => {}
        Some(Header { version, .. }) => {
            let cause =
                format!("these results have format {version}, and this program reads {VERSION}");
            return Ok(Some((1, cause)));
        }
        None if header().as_bytes().starts_with(&line) => return Ok(None),
        None => return Ok(Some((1, "this is not a file of saved results".to_owned()))),
    }
    for number in 2.. {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        match entry(&line) {
            Some(entry) => found(entry.key, entry.result.get()),
            // The end of the file, or a last line that was torn.
            None if !line.ends_with(b"\n") => break,
            // Files may be joined end to end.
            None if line.trim_ascii().is_empty()
                || line.trim_ascii() == header().trim().as_bytes() => {}
            None => {
                let cause =
                    "this saved result is damaged; delete the line, and it is worked out again";
                return Ok(Some((number, cause.to_owned())));
            }
        }
    }
    Ok(None)
}

/// Ends a last line that is whole, or cuts off one that is torn. Goes to the file's end, and gives
/// its length.
fn mend_end(mut file: &File) -> io::Result<u64> {
    let length = file.metadata()?.len();
    let (mut start, mut tail, mut reach) = (length, Vec::new(), 1);
    while start > 0 && !tail.contains(&b'\n') {
        start = length.saturating_sub(reach);
        tail.clear();
        file.seek(SeekFrom::Start(start))?;
        file.take(length - start).read_to_end(&mut tail)?;
        reach *= 16;
    }
    let last = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if last.is_empty() {
        file.seek(SeekFrom::End(0))
    } else if entry(last).is_some() {
        file.write_all(b"\n").map(|()| length + 1)
    } else {
        let kept = length - last.len() as u64;
        file.set_len(kept).and_then(|()| file.seek(SeekFrom::End(0)))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::io(format_args!("cannot save results in {}", path.display()), error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(path: &Path) -> Result<Vec<String>> {
        let mut keys = Vec::new();
        Store::open(path, |key, _| keys.push(key.to_owned())).map(|_| keys)
    }

    #[test]
    fn a_file_cut_at_any_byte_keeps_its_whole_lines_and_can_grow() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let mut store = Store::open(&path, |_, _| {}).unwrap();
        for key in ["a", "b"] {
            store.append(key, "{}", "{\"total\":123456789012345678901234567890}").unwrap();
        }
        let whole = std::fs::read(&path).unwrap();
        for cut in 0..=whole.len() {
            let lines = whole.iter().take(cut + 1).filter(|&&byte| byte == b'\n').count();
            let kept = &["a", "b"][..lines.saturating_sub(1)];
            std::fs::write(&path, &whole[..cut]).unwrap();
            assert_eq!(keys(&path).unwrap(), kept);
            // Another run may die while this one has the file open.
            std::fs::write(&path, &whole[..cut]).unwrap();
            store.append("c", "{}", "{}").unwrap();
            assert_eq!(keys(&path).unwrap(), [kept, &["c"]].concat());
        }
    }
}
