//! Each part of the library uses only the parts that the table in `docs/architecture.md` allows it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources_in(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each part, with those that it may use.
fn table() -> BTreeMap<String, Vec<String>> {
    let mut table = BTreeMap::new();
    for row in fs::read_to_string("docs/architecture.md").unwrap().lines() {
        let Some((part, rest)) = row.strip_prefix("| `src/").and_then(|rest| rest.split_once("/` |")) else { continue };
        let uses = match rest.rsplit('|').nth(1).unwrap().trim() {
            "all the above" => table.keys().cloned().collect(),
            list => list.split(", ").map(str::to_owned).collect(),
        };
        if !part.contains('/') {
            table.insert(part.to_owned(), uses);
        }
    }
    table
}

/// What the code names from the crate's root: by `crate::`, or by as many `super::` as its `depth`.
fn named_from_root(text: &str, depth: usize) -> Vec<String> {
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    // A module of tests is one deeper than its file.
    let code = code.join("\n");
    let outside_tests = code.split("\nmod tests {").next().unwrap();
    let climb = "super::".repeat(depth);
    let rests = code.split("crate::").skip(1).chain(outside_tests.split(&climb).skip(1));
    rests.map(|rest| rest.chars().take_while(|&letter| letter.is_alphanumeric() || letter == '_').collect()).collect()
}

#[test]
fn a_path_to_the_root_is_found_however_it_is_written() {
    let text = "/// [`crate::Scene`]\nuse crate::grid::Cell;\nuse super::super::render;\nuse super::sibling;\nuse crate::{a, b};";
    assert_eq!(named_from_root(text, 2), ["grid", "", "render"]);
}

#[test]
fn no_import_runs_against_the_table() {
    let table = table();
    let folders = fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for folder in folders.filter(|folder| !folder.ends_with("bin")) {
        let part = folder.file_name().unwrap().to_str().unwrap();
        let allowed = table.get(part).unwrap_or_else(|| panic!("the table lacks {part}"));
        // A test may load a file to have something to test with.
        for path in sources_in(&folder).into_iter().filter(|path| !path.ends_with("tests.rs")) {
            let text = fs::read_to_string(&path).unwrap();
            let depth = path.components().count() - 1 - usize::from(path.ends_with("mod.rs"));
            for name in named_from_root(&text, depth) {
                assert!(name == part || allowed.contains(&name), "{} uses `crate::{name}`", path.display());
            }
            assert!(part == "render" || !text.contains("wgpu::"), "{} uses the device", path.display());
        }
    }
}
