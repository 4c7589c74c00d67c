//! The layout of the source: which part may import which, no import cycles, and no crowded folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Token, UseTree, Visibility};

const MOST_FILES: usize = 20;
/// Each may import only those before it.
const RENDER_LAYERS: [&str; 10] =
    ["shader", "device", "build", "store", "simulate", "sprites", "trace", "transport", "post", "cells"];

/// A module or an item, from the root of its crate.
type ItemPath = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What `use` brings into scope, by its name there.
    aliases: BTreeMap<String, ItemPath>,
    /// The paths that it uses, as they are written. A re-export alone is no use.
    paths: Vec<ItemPath>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let conditions = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    conditions.filter(|list| list.path.is_ident("cfg")).any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}

impl Module {
    fn add_use(&mut self, mut path: ItemPath, tree: &UseTree, is_reexport: bool) {
        let (item, name) = match tree {
            UseTree::Path(tree) => {
                path.push(tree.ident.to_string());
                return self.add_use(path, &tree.tree, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree, is_reexport));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(tree) => (tree.ident.to_string(), None),
            UseTree::Rename(tree) => (tree.ident.to_string(), Some(tree.rename.to_string())),
        };
        if item != "self" {
            path.push(item);
        }
        self.aliases.insert(name.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        if !is_reexport {
            self.paths.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(syn::ItemMod { attrs, .. })
            | Item::Use(syn::ItemUse { attrs, .. })
            | Item::Fn(syn::ItemFn { attrs, .. })
            | Item::Impl(syn::ItemImpl { attrs, .. })
                if is_for_tests(attrs) => {}
            Item::Mod(child) if child.content.is_none() => self.children.push(child.ident.to_string()),
            Item::Use(item) => self.add_use(Vec::new(), &item.tree, !matches!(item.vis, Visibility::Inherited)),
            Item::Mod(inline) => {
                // Its `super` is this file.
                let mut inner = Self::default();
                visit::visit_item_mod(&mut inner, inline);
                inner.paths.iter_mut().filter(|path| path[0] == "super").for_each(|path| path[0] = "self".to_owned());
                self.paths.extend(inner.paths);
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.unwrap_or_default().iter().for_each(|argument| self.visit_expr(argument));
    }
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn parse(source_of: impl Fn(&[String]) -> String) -> Self {
        let (mut modules, mut waiting) = (BTreeMap::new(), vec![ItemPath::new()]);
        while let Some(path) = waiting.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&source_of(&path)).unwrap());
            waiting.extend(module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()));
            modules.insert(path, module);
        }
        Self(modules)
    }

    fn read(root: &str) -> Self {
        Self::parse(|path| {
            let stem = Path::new(root).with_file_name(path.join("/"));
            let files =
                if path.is_empty() { vec![root.into()] } else { vec![stem.with_extension("rs"), stem.join("mod.rs")] };
            files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap()
        })
    }

    /// The module that defines what `path` names in the module `from`, through any re-exports; and whether it names
    /// that module itself.
    fn resolve(&self, from: &[String], path: &[String]) -> (ItemPath, bool) {
        let Some((first, rest)) = path.split_first() else { return (from.to_vec(), true) };
        let module = &self.0[from];
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "self" => self.resolve(from, rest),
            "super" => self.resolve(&from[..from.len() - 1], rest),
            // A function may have the name of the module that it comes from.
            _ if module.children.contains(first) && !(rest.is_empty() && module.aliases.contains_key(first)) => {
                self.resolve(&[from, &path[..1]].concat(), rest)
            }
            _ => match module.aliases.get(first) {
                Some(target) if self.is_ours(from, target) => self.resolve(from, &[target, rest].concat()),
                _ => (from.to_vec(), false),
            },
        }
    }

    fn is_ours(&self, from: &[String], path: &[String]) -> bool {
        ["crate", "self", "super"].contains(&path[0].as_str()) || self.0[from].children.contains(&path[0])
    }

    /// Each pair of a module and another that it imports from, with an item that it takes.
    fn imports(&self) -> BTreeMap<(ItemPath, ItemPath), String> {
        let mut imports = BTreeMap::new();
        for (from, module) in &self.0 {
            for path in &module.paths {
                let (to, is_module) = self.resolve(from, path);
                if !is_module && to != *from {
                    imports.insert((from.clone(), to), path.join("::"));
                }
            }
        }
        imports
    }

    /// The imports that are part of a cycle among the files and subfolders of one folder. A cycle of files in several
    /// folders shows in the folder that holds them all.
    fn cycles(&self) -> Vec<String> {
        let mut edges = Vec::new();
        for ((from, to), item) in self.imports() {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            // A folder's `mod.rs` is one of its files.
            let sibling = |path: &ItemPath| (path[..shared].to_vec(), path.get(shared).cloned());
            edges.push((sibling(&from), sibling(&to), format!("{} uses {item} of {}", from.join("/"), to.join("/"))));
        }
        let leads_back = |start, goal| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
            while let Some(node) = waiting.pop() {
                if seen.insert(node) {
                    waiting.extend(edges.iter().filter(|(from, ..)| from == node).map(|(_, to, _)| to));
                }
            }
            seen.contains(goal)
        };
        edges.iter().filter(|(from, to, _)| leads_back(to, from)).map(|(.., text)| text.clone()).collect()
    }
}

/// Each folder of `src`, with those that the table in `docs/architecture.md` lets it import.
fn table() -> BTreeMap<String, Vec<String>> {
    let mut table = BTreeMap::<String, _>::new();
    for row in fs::read_to_string("docs/architecture.md").unwrap().lines() {
        let Some((part, rest)) = row.strip_prefix("| `src/").and_then(|rest| rest.split_once("/` |")) else { continue };
        let allowed = match rest.rsplit('|').nth(1).unwrap().trim() {
            "all above" => table.keys().cloned().collect(),
            "all above but output" => table.keys().filter(|part| *part != "output").cloned().collect(),
            list => list.split(", ").map(str::to_owned).collect(),
        };
        table.insert(part.to_owned(), allowed);
    }
    table
}

fn sources_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { sources_in(path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs" || extension == "wgsl")).collect()
}

#[test]
fn a_cycle_is_found_however_its_paths_are_written() {
    let cycles = |in_b: &str| {
        let source_of = |path: &[String]| match path.join("/").as_str() {
            "" => "mod a; mod b; pub use a::A;".to_owned(),
            "a" => "mod inner; pub use inner::A;".to_owned(),
            "a/inner" => "pub struct A(super::super::b::B);".to_owned(),
            _ => format!("pub struct B; {in_b}"),
        };
        Crate::parse(source_of).cycles().len()
    };
    assert_eq!(cycles("use crate::A;"), 2);
    assert_eq!(cycles("use crate::{a::{self as other}}; fn f() { other::A::new(); }"), 2);
    assert_eq!(cycles("fn f() { assert!(super::a::A::is_fine()); }"), 2);
    assert_eq!(cycles("mod inline { use super::super::A; }"), 2);
    assert_eq!(cycles("/// [`crate::A`]\n#[cfg(test)] mod tests { use crate::A; }"), 0);
}

#[test]
fn no_import_runs_in_a_cycle() {
    for root in ["src/lib.rs", "src/bin/glyphray/main.rs"] {
        let cycles = Crate::read(root).cycles();
        assert!(cycles.is_empty(), "in {root}:\n{}", cycles.join("\n"));
    }
}

#[test]
fn no_import_runs_against_the_table_or_the_layers_of_the_renderer() {
    let (table, library) = (table(), Crate::read("src/lib.rs"));
    // What is in no layer is on top of them all.
    let layer = |path: &ItemPath| {
        RENDER_LAYERS.iter().position(|layer| path.get(1).is_some_and(|name| name == layer)).unwrap_or(usize::MAX)
    };
    let mut faults = Vec::new();
    for ((from, to), item) in library.imports() {
        let (Some(part), Some(imported)) = (from.first(), to.first()) else { continue };
        let is_allowed = match part == imported {
            true => part != "render" || layer(&to) <= layer(&from),
            false => table.get(part).is_some_and(|allowed| allowed.contains(imported)),
        };
        if !is_allowed {
            faults.push(format!("{} uses {item} of {}", from.join("/"), to.join("/")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_the_renderer_uses_the_device() {
    for path in sources_in("src").into_iter().filter(|path| !path.starts_with("src/render")) {
        assert!(!fs::read_to_string(&path).unwrap().contains("wgpu::"), "{}", path.display());
    }
}

#[test]
fn no_folder_is_crowded() {
    let mut counts = BTreeMap::<PathBuf, usize>::new();
    for path in ["src", "shaders", "tests", "benches"].into_iter().flat_map(sources_in) {
        *counts.entry(path.parent().unwrap().to_owned()).or_default() += 1;
    }
    counts.retain(|_, count| *count > MOST_FILES);
    assert!(counts.is_empty(), "{counts:?}");
}

#[test]
fn the_binary_is_under_a_tenth_of_the_source() {
    let size = |folder| sources_in(folder).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>();
    assert!(10 * size("src/bin") < size("src"));
}

#[test]
fn no_benchmark_includes_a_file_by_its_path() {
    for path in sources_in("benches") {
        assert!(!fs::read_to_string(&path).unwrap().contains("#[path"), "{}", path.display());
    }
}
