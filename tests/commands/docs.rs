//! The examples in the manual.

use std::fs;
use std::path::Path;

use crate::support::{run, run_with};

#[test]
fn commands_in_the_manual_print_what_it_shows() {
    let pages = trycmd::TestCases::new();
    pages.default_bin_name("leaprider").case("README.md").case("docs/*.md");
}

#[test]
fn piece_files_in_the_manual_pass_their_assertions() {
    let pages = fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain(["README.md".into()]);
    let mut checked = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks: Vec<&str> =
            text.split("```fairy\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        let ran = run_with("page.fairy", blocks.join("\n"), &["check", "page.fairy"]);
        assert_eq!(ran.status, 0, "{}: {}", page.display(), ran.stderr);
        checked += blocks.len();
    }
    assert!(checked >= 4);
}

#[test]
fn the_source_files_that_the_manual_names_exist() {
    let mut checked = 0;
    for page in ["code", "engines", "engines-unguard", "engines-cover", "engines-general"] {
        let text = fs::read_to_string(format!("docs/{page}.md")).unwrap();
        let table = text.split_once("| Job | In `").and_then(|(_, rest)| rest.split('`').next());
        let quoted = text.split('`').skip(1).step_by(2);
        for path in quoted.filter(|word| word.ends_with(".rs") || word.ends_with('/')) {
            let is_in = |folder: &str| Path::new(folder).join(path).exists();
            assert!(is_in(".") || is_in(table.unwrap_or("src")), "{page}: {path}");
            checked += 1;
        }
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn the_catalogue_is_current() {
    let is_current =
        run(&["list", "--markdown"]).text() == fs::read_to_string("docs/catalogue.md").unwrap();
    assert!(is_current, "run: leaprider list --markdown -o docs/catalogue.md");
}

#[test]
fn every_help_has_examples() {
    let help = run(&["--help"]).text();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 8);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&[command, "--help"]).text();
        let examples = help.split_once("Examples:").map(|(_, examples)| examples);
        assert!(
            examples.is_some_and(|text| text.contains(&format!("leaprider {command}"))),
            "{command}"
        );
    }
    assert!(run(&["completions", "bash"]).text().contains("--topology"));
}
