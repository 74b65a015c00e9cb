//! What a command takes from outside its flags.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::Path;

use crate::error::Result;
use crate::text::Lines;

pub(super) fn stdin_lines() -> Result<Lines<'static>> {
    Lines::new("stdin", io::stdin().lock())
}

/// The lines of stdin for `-`, of the file that the argument names, or of the argument itself. One
/// with the extension of a file is taken for a file, so that a message can say that it is missing.
pub(super) fn lines_of<'a>(
    argument: &'a str,
    noun: &str,
    is_of_file: impl Fn(&str) -> bool,
) -> Result<Lines<'a>> {
    let path = Path::new(argument);
    let extension = path.extension().and_then(|extension| extension.to_str());
    match argument {
        "-" => stdin_lines(),
        _ if extension.is_some_and(is_of_file) || path.exists() && !path.is_dir() => {
            Lines::open(path)
        }
        _ => Lines::new(noun, argument.as_bytes()),
    }
}

/// Whether someone is typing the input, and waits for each answer.
pub(super) fn is_typed(argument: &str) -> bool {
    argument == "-" && io::stdin().is_terminal()
}

/// Small enough to survive any reader of JSON.
pub(super) fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
