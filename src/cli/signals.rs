//! Ctrl-C, SIGTERM and SIGHUP, each of which stops the work and lets it report what it has.

use std::time::{Duration, Instant};

use crate::request::Control;

/// One interruption may arrive twice, as from `timeout`, which signals the group too.
const ECHO: Duration = Duration::from_millis(700);
/// The exit status that a shell gives a process that Ctrl-C killed.
const INTERRUPTED: i32 = 130;

/// The first signal cancels the work, and a later one ends the program at once.
pub(super) fn cancel_on_signal(control: Control) {
    let mut first = None;
    let handler = move || {
        control.cancel();
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED);
        }
    };
    // Without a handler a signal still ends the program, only with no report.
    sparing_nohup(|| _ = ctrlc::set_handler(handler));
}

/// `nohup` ignores SIGHUP so that a run outlives its terminal, and a handler would undo that.
#[cfg(unix)]
fn sparing_nohup(set_handlers: impl FnOnce()) {
    // SAFETY: ignoring a signal installs no code of ours.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    set_handlers();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn sparing_nohup(set_handlers: impl FnOnce()) {
    set_handlers();
}
