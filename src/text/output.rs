//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

/// Output that replaces the file at a path only when it is finished. On Linux it has no name
/// until then, so not even `kill -9` leaves a part of it behind.
pub(crate) struct AtomicFile {
    writer: BufWriter<File>,
    path: PathBuf,
    /// The file that will take the path's place. `None` for a device, a pipe or an open stream,
    /// which is written in place.
    draft: Option<AtomicWriteFile>,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> Result<AtomicFile> {
        AtomicFile::open(path).map_err(|error| unwritable(path, &error))
    }

    fn open(path: &Path) -> io::Result<AtomicFile> {
        // Renaming would replace even a file that we may not write.
        let earlier = path.exists().then(|| File::options().append(true).open(path)).transpose()?;
        let target = destination(path)?;
        let (file, draft) = match earlier {
            Some(file) if is_descriptor(&target) || !file.metadata()?.is_file() => (file, None),
            _ => {
                let draft = AtomicWriteFile::options().read(true).open(target)?;
                (draft.as_file().try_clone()?, Some(draft))
            }
        };
        Ok(AtomicFile { writer: BufWriter::new(file), path: path.to_owned(), draft })
    }

    /// The path of the file that `finish` would replace.
    pub(crate) fn replaces(&self) -> Option<&Path> {
        self.draft.as_ref().map(|_| self.path.as_path())
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let finished =
            self.writer.flush().and_then(|()| self.draft.map_or(Ok(()), |draft| draft.commit()));
        finished.map_err(|error| unwritable(&self.path, &error))
    }

    /// Replaces nothing, and gives back what was written, unless that is over so many bytes.
    pub(crate) fn abandon(mut self, most: u64) -> io::Result<Vec<u8>> {
        let mut written = Vec::new();
        if self.writer.stream_position()? <= most {
            self.writer.rewind()?;
            self.writer.get_mut().read_to_end(&mut written)?;
        }
        Ok(written)
    }

    fn named(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.path.display()))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(&error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(&error))
    }
}

/// Where a path leads through its links, whether or not a file is there yet. A link must go on
/// pointing at the new text.
pub(crate) fn destination(path: &Path) -> io::Result<PathBuf> {
    // This refuses a loop of links, so the walk below ends.
    path.try_exists()?;
    let mut path = std::path::absolute(path)?;
    while let Some((folder, name)) = path.parent().zip(path.file_name()) {
        let folder = fs::canonicalize(folder)?;
        let place = folder.join(name);
        match fs::read_link(&place) {
            Ok(target) if !is_descriptor(&place) => path = folder.join(target),
            _ => return Ok(place),
        }
    }
    Ok(path)
}

/// Whether it stands for a stream that is already open, as `/dev/fd/3` does. What a shell has put
/// in such a stream must stay.
fn is_descriptor(path: &Path) -> bool {
    let is_special = path.starts_with("/proc") || path.starts_with("/dev");
    is_special && path.parent().is_some_and(|folder| folder.ends_with("fd"))
}

pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.writer.write_all(text.as_bytes()).map_err(|error| unwritable(path, &error))?;
    file.finish()
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::io(format_args!("cannot write {}", path.display()), error)
}
