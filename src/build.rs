//! Gives the program a digest of its own source, which saved results and shards are keyed on.
//!
//! A version number changes only when someone remembers to change it. This changes with any edit
//! that could alter an answer, or the way that a search is cut into shards.

use std::path::{Path, PathBuf};
use std::{fs, io};

const SOURCES: [&str; 4] = ["src", "grammar", "pieces", "Cargo.lock"];
/// Folders and files that ask questions or test the answers, and work out none.
const LEFT_OUT: [&str; 6] = ["cli", "web", "python", "tests", "tests.rs", "oracles"];

/// The constants of the 64-bit FNV-1a hash, which is the same on every machine and compiler.
const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x0100_0000_01b3;

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for source in SOURCES.map(Path::new).into_iter().filter(|source| source.exists()) {
        println!("cargo::rerun-if-changed={}", source.display());
        gather(source, &mut files)?;
    }
    files.sort();
    let mut digest = OFFSET;
    for file in files {
        // A checkout on Windows may have other line ends.
        let bytes = fs::read(file)?.into_iter().filter(|&byte| byte != b'\r');
        digest = bytes.fold(digest, |digest, byte| (digest ^ u64::from(byte)).wrapping_mul(PRIME));
    }
    println!("cargo::rustc-env=LEAPRIDER_SOURCE_DIGEST={digest:016x}");
    Ok(())
}

fn gather(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if LEFT_OUT.iter().any(|name| path.ends_with(name)) {
        return Ok(());
    }
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| gather(&entry?.path(), files));
    }
    let extension = path.extension().unwrap_or_default();
    // An editor's backups and the like are no part of the source.
    if ["rs", "pest", "fairy", "lock"].iter().any(|known| extension == *known) && path.is_file() {
        files.push(path.to_owned());
    }
    Ok(())
}
