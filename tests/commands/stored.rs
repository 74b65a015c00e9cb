//! Files that an earlier version wrote must go on opening. Never rewrite those in tests/data/stored.

use std::fs;

use serde_json::json;

use crate::support::{folder, run, run_in};

#[test]
fn shards_of_format_1_merge() {
    let merged = run(&["merge", "tests/data/stored/shards-1.jsonl", "--json"]).json();
    let counts = ["pieces", "total", "distinct", "classes"].map(|field| merged[field].clone());
    assert_eq!(counts, [json!(8), json!(92), json!(12), json!({"rotary": 1, "asymmetric": 11})]);
}

#[test]
fn an_experiment_and_results_of_format_1_open_and_lose_nothing() {
    let stored = |name| (name, fs::read_to_string(format!("tests/data/stored/{name}")).unwrap());
    let files = ["study-1.ron", "pieces-1.fairy", "results-1.jsonl"].map(stored);
    let scratch = folder(&files);
    let ran = run_in(scratch.path(), &["run", "study-1.ron", "--results", "results-1.jsonl"], b"");
    assert!(ran.status == 0 && ran.stderr.contains("4 expectations met"), "{ran:?}");
    let results = fs::read_to_string(scratch.path().join("results-1.jsonl")).unwrap();
    assert!(results.starts_with(&files[2].1));
}
