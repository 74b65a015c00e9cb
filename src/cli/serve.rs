//! `serve`.

use std::io::{self, IsTerminal, Write};
use std::process::{self, Stdio};
use std::thread;

use clap::Subcommand;

use super::console::{Console, Outcome};

use crate::lang::Library;
use crate::web::Playground;

/// A steady port keeps bookmarks working.
const USUAL_PORT: u16 = 8064;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Open the playground in a browser: define pieces, move them about, and solve
    #[command(after_help = "\
Examples:
  leaprider serve
  leaprider serve --port 9000 --no-open
  leaprider serve --pieces mine.fairy")]
    Serve {
        /// The port on 127.0.0.1, or 0 for any [default: 8064, or any if that is taken]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Print the address, but do not open a browser
        #[arg(long)]
        no_open: bool,
    },
}

impl Command {
    pub(super) fn run(self, library: &Library, console: &mut Console) -> Outcome {
        let Command::Serve { port, no_open } = self;
        let playground = match port {
            Some(port) => Playground::bind(port),
            None => Playground::bind(USUAL_PORT).or_else(|_| Playground::bind(0)),
        }?;
        let url = playground.url();
        if console.json {
            console.json_line(&serde_json::json!({ "url": url }))?;
        } else {
            writeln!(console, "The playground is at {url} (Ctrl-C stops it)")?;
        }
        console.flush()?;
        if !no_open && io::stdout().is_terminal() {
            thread::spawn(move || open_browser(&url));
        }
        Err(playground.run(library.clone()).into())
    }
}

/// Failure is harmless, since the address has been printed.
fn open_browser(url: &str) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = process::Command::new(opener);
    _ = command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
}
