//! A file of finished work, from which a long run resumes.
//!
//! A resumed run starts from the beginning, and looks up each long piece of work before it does it.
//! A piece is found by a hash of all that its result depends on, never by its place in the run. So
//! a run that takes another course, as with less memory, may repeat work but cannot misread any.
//!
//! The file has a line of JSON, which says what it is for, and then the entries in postcard.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Limited, Stop, locked};
use crate::error::{Error, Result};
use crate::text::{AtomicFile, digest, excerpt};

/// The version of the file's layout.
const FORMAT: u64 = 1;
/// The time between writes. A job may take twice this, so a kill loses half a minute at most.
const PERIOD: Duration = Duration::from_secs(10);

/// Names a piece of work by all that its result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key(u64);

impl Key {
    pub(crate) fn of(work: impl Hash) -> Key {
        let mut hasher = DefaultHasher::new();
        work.hash(&mut hasher);
        Key(hasher.finish())
    }
}

type Entries = BTreeMap<Key, Vec<u8>>;

#[derive(Serialize, Deserialize)]
struct Header {
    /// The format.
    leaprider_checkpoint: u64,
    /// The problem in words, for messages.
    title: String,
    fingerprint: String,
    /// The checksum of the entries.
    checksum: String,
}

#[derive(Debug)]
pub(crate) struct Checkpoint {
    path: PathBuf,
    title: String,
    fingerprint: String,
    pub period: Duration,
    entries: Mutex<Entries>,
    written_at: Mutex<Instant>,
    /// Why a write failed, which stopped the run.
    failure: OnceLock<Error>,
}

impl Checkpoint {
    /// Reads the file, or starts it if it is missing or empty. Any other file is left as it is.
    pub(crate) fn open(path: &Path, title: String, fingerprint: String) -> Result<Checkpoint> {
        let fault = |cause: String| Error::new(format!("{} {cause}", path.display()));
        let bytes = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|cause| fault(format!("cannot be read: {cause}")))?,
        };
        let entries = match bytes.is_empty() {
            true => BTreeMap::new(),
            false => read(&bytes, &title, &fingerprint).map_err(fault)?,
        };
        let checkpoint = Checkpoint {
            path: path.to_owned(),
            title,
            fingerprint,
            period: PERIOD,
            entries: Mutex::new(entries),
            written_at: Mutex::new(Instant::now()),
            failure: OnceLock::new(),
        };
        checkpoint.write().map(|()| checkpoint)
    }

    pub(crate) fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(locked(&self.entries).get(&key)?).ok()
    }

    /// Keeps a result, and writes the file if that is due. A write that fails stops the run, which
    /// would otherwise go on unsaved.
    pub(crate) fn note(&self, key: Key, result: &impl Serialize) -> Limited<()> {
        let bytes = postcard::to_stdvec(result).expect("a result is plain data");
        locked(&self.entries).insert(key, bytes);
        if self.is_due()
            && let Err(error) = self.write()
        {
            self.failure.get_or_init(|| error);
            return Err(Stop::Cancelled);
        }
        Ok(())
    }

    pub(crate) fn forget(&self, key: Key) {
        locked(&self.entries).remove(&key);
    }

    pub(crate) fn is_due(&self) -> bool {
        locked(&self.written_at).elapsed() >= self.period
    }

    /// Replaces the file, whole or not at all.
    pub(crate) fn write(&self) -> Result<()> {
        if let Some(error) = self.failure.get() {
            return Err(error.clone());
        }
        let mut written_at = locked(&self.written_at);
        let body = postcard::to_stdvec(&*locked(&self.entries)).expect("the entries are bytes");
        let header = Header {
            leaprider_checkpoint: FORMAT,
            title: self.title.clone(),
            fingerprint: self.fingerprint.clone(),
            checksum: digest(&body),
        };
        let line = serde_json::to_string(&header).expect("the header is plain data");
        let mut file = AtomicFile::create(&self.path)?;
        let written = writeln!(file, "{line}").and_then(|()| file.write_all(&body));
        written.map_err(|cause| Error::new(format!("cannot write {cause}")))?;
        file.finish()?;
        *written_at = Instant::now();
        Ok(())
    }
}

/// The entries, or what is wrong with the file.
fn read(bytes: &[u8], title: &str, fingerprint: &str) -> std::result::Result<Entries, String> {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let (line, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let header: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
    match header["leaprider_checkpoint"].as_u64() {
        Some(FORMAT) => {}
        Some(format) => {
            return Err(format!("has format {format}, and this version reads {FORMAT}"));
        }
        None => return Err("is not a checkpoint: name a new file".to_owned()),
    }
    let header = Header::deserialize(header).map_err(|cause| format!("is damaged: {cause}"))?;
    if header.title != title {
        return Err(format!("is the checkpoint of {}, not of {title}", excerpt(&header.title)));
    }
    if header.fingerprint != fingerprint {
        return Err("is the checkpoint of another problem: an option, a piece's definition, the \
                    shard or the version of the program differs"
            .to_owned());
    }
    let entries = postcard::from_bytes(body).ok().filter(|_| digest(body) == header.checksum);
    entries.ok_or_else(|| "is damaged: it does not match its checksum".to_owned())
}
