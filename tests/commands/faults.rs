//! Output that cannot be written, or that is cut short.
#![cfg(unix)]

use std::fs;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{PROGRAM, folder, run, run_in, run_limited};

#[test]
fn a_closed_pipe_ends_quietly() {
    let arguments = ["safe", "--board", "1000", "--white", "king a1", "--json"];
    let mut child = Command::new(PROGRAM)
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_failed_run_keeps_the_earlier_file_and_leaves_no_other() {
    let files = folder(&[("out.txt", "earlier")]);
    let arguments = ["safe", "-", "--output", "out.txt"];
    let text = || fs::read_to_string(files.path().join("out.txt")).unwrap();
    run_in(files.path(), &arguments, b"UU/UU\nUU/U?\n").error();
    assert_eq!((text().as_str(), fs::read_dir(files.path()).unwrap().count()), ("earlier", 1));
    run_in(files.path(), &arguments, b"UU/UU\n").text();
    assert_eq!(text(), "4 safe cells (2x2, legend chesscover)\n");
}

#[test]
fn a_write_that_fails_half_way_keeps_the_earlier_file() {
    let files = folder(&[("out.txt", "earlier")]);
    // A limit on the size of files fails a write as a full disk does.
    let ran = run_limited(files.path(), "trap '' XFSZ; ulimit -f 1", &["list", "-o", "out.txt"]);
    assert!(ran.error().contains("out.txt"));
    assert_eq!(fs::read_to_string(files.path().join("out.txt")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(files.path()).unwrap().count(), 1);
}

#[test]
fn an_unwritable_path_is_named() {
    assert!(
        run(&["safe", "UU", "--svg", "no/such/folder.svg"])
            .error()
            .contains("cannot write no/such/folder.svg")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    assert!(run(&["list", "-o", "/dev/full"]).error().contains("/dev/full: No space left"));
}

/// Signals the program once it has written something to a file in the folder.
#[cfg(target_os = "linux")]
fn signalled(folder: &std::path::Path, command: &str, signal: &str) -> std::process::Output {
    let mut program = Command::new(PROGRAM);
    program.args(command.split(' ')).args(["-o", "out.txt"]).current_dir(folder);
    let child = program.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_begun = |file: fs::DirEntry| {
        fs::read_link(file.path())
            .is_ok_and(|path| path.starts_with(folder) && !path.ends_with("out.txt"))
            && fs::metadata(file.path()).is_ok_and(|draft| draft.is_file() && draft.len() > 0)
    };
    while !fs::read_dir(format!("/proc/{}/fd", child.id())).unwrap().flatten().any(is_begun) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    child.wait_with_output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_keeps_the_earlier_files_and_leaves_no_other() {
    let files = folder(&[("out.txt", "earlier"), ("out.svg", "earlier")]);
    let range = "unguard queen --board 4..60 --svg out.svg";
    // Only a search handles INT. Other commands inherit it as ignored if the tests run in the background.
    let commands = [
        (range, "INT"),
        ("unguard fers --board 30 --list", "INT"),
        ("setup random --count 999999999", "TERM"),
    ];
    for (command, gentle) in commands {
        for signal in [gentle, "KILL"] {
            let output = signalled(files.path(), command, signal);
            let texts =
                fs::read_dir(files.path()).unwrap().map(|file| fs::read(file.unwrap().path()));
            assert_eq!(Vec::from_iter(texts.flatten()), [b"earlier"; 2], "{command}: {signal}");
            assert!(!output.status.success());
            if (command, signal) == (range, "INT") {
                assert!(String::from_utf8(output.stdout).unwrap().contains("\n4x4 "));
                assert!(
                    String::from_utf8(output.stderr).unwrap().contains("out.txt is not written")
                );
            }
        }
    }
}
