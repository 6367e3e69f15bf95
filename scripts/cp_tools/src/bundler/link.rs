//! Joins crates into one text: the program, and after it each library as a module.

use super::crates::Crate;
use super::imports::{bindings, declared_at};
use super::macros::{self, Exports};
use super::paths::{point_at_libraries, Home};
use super::token::{render, words, Token, Tokens};
use super::{library, prune, refusals, Libraries};
use crate::Result;
use std::collections::BTreeSet;

/// The start of the line above each library. No library is written to be linted as a module.
pub const MARK: &str = "\n#[allow(dead_code, missing_docs";
const END_OF_MARK: &str = ", unused, warnings)]\n";

pub struct Linked {
    pub program: String,
    pub libraries: Vec<Library>,
    /// What stands before and after the libraries.
    pub frame: [String; 2],
}

pub struct Library {
    pub name: String,
    pub edition: String,
    pub module: String,
    pub text: String,
    /// The modules of the libraries that it names.
    pub needs: Vec<String>,
}

impl Linked {
    pub fn text(&self) -> String {
        let libraries: String = self.libraries.iter().map(|library| &*library.text).collect();
        format!("{}{}{libraries}{}", self.program, self.frame[0], self.frame[1])
    }
}

/// The program is the first of `crates`.
pub fn link(mut crates: Vec<Crate>, libraries: Libraries) -> Result<Linked> {
    crates[1..].iter_mut().for_each(|each| library::tidy(&mut each.tokens));
    if libraries == Libraries::Pruned {
        prune::prune(&mut crates);
    }
    crates.iter().try_for_each(|each| refusals::check_macros(&each.tokens))?;

    let mut taken = BTreeSet::from_iter(words(&crates[0].tokens).into_iter().map(String::from));
    let modules = module_names(&crates);
    let wrapper = is_root_crowded(&crates[0], &modules).then(|| fresh_name("bundled", &mut taken));
    let inside_wrapper = wrapper.as_ref().map_or(String::new(), |wrapper| format!("{wrapper}::"));
    let home = |index: usize| Home {
        parent: format!("crate::{inside_wrapper}"),
        module: modules[index].clone(),
    };

    let (mut exports, mut endings) = (vec![Exports::new()], vec![String::new()]);
    for (each, module) in crates.iter_mut().zip(&modules).skip(1) {
        library::point_at_own_module(&mut each.tokens, &format!("{inside_wrapper}{module}"));
        let (renamed, declarations) = macros::export(&mut each.tokens, |name| {
            fresh_name(&format!("{module}_{name}"), &mut taken)
        });
        exports.push(renamed);
        endings.push(declarations);
    }
    macros::resolve_calls(&mut crates, &exports);
    let mut needs: Vec<Vec<usize>> = Vec::new();
    for (index, each) in crates.iter_mut().enumerate() {
        let homes =
            each.externs.iter().map(|(name, &library)| (name.clone(), home(library))).collect();
        let own = (index > 0).then(|| (each.name.clone(), home(index)));
        let used = point_at_libraries(&mut each.tokens, homes, own);
        needs.push(used.iter().filter_map(|name| each.externs.get(name).copied()).collect());
    }

    let included = reachable(0, |&index| needs[index].clone());
    let as_library = |index: usize| {
        let (Crate { name, edition, tokens, .. }, module) =
            (&crates[index], modules[index].clone());
        let body = format!("{}\n{}", render(tokens).trim(), endings[index]);
        let text = format!("{MARK}{END_OF_MARK}pub mod {module} {{\n{}\n}}\n", body.trim());
        let needs = needs[index].iter().map(|&library| modules[library].clone()).collect();
        Library { name: name.clone(), edition: edition.clone(), module, text, needs }
    };
    let libraries: Vec<Library> = included[1..].iter().copied().map(as_library).collect();
    let mut frame = match wrapper.filter(|_| !libraries.is_empty()) {
        Some(wrapper) => [format!("\nmod {wrapper} {{"), "}\n".into()],
        None => Default::default(),
    };
    // Only at the root does this make `alloc` known in every module.
    if included.iter().any(|&index| declares_alloc(&crates[index].tokens))
        && !declares_alloc(&crates[0].tokens)
    {
        frame[1] += "\nextern crate alloc;\n";
    }
    Ok(Linked {
        program: render(&crates[0].tokens).trim_end().to_string() + "\n",
        libraries,
        frame,
    })
}

/// `start` and all that can be reached from it, each once.
pub fn reachable<T: PartialEq>(start: T, neighbours: impl Fn(&T) -> Vec<T>) -> Vec<T> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(each) = found.get(next) {
        for neighbour in neighbours(each) {
            if !found.contains(&neighbour) {
                found.push(neighbour);
            }
        }
        next += 1;
    }
    found
}

/// For each crate a name of its own: the program's name for it, if there is one.
fn module_names(crates: &[Crate]) -> Vec<String> {
    let direct = &crates[0].externs;
    let mut taken = BTreeSet::from_iter(direct.keys().cloned());
    let name = |(index, each): (usize, &Crate)| match direct.iter().find(|entry| *entry.1 == index)
    {
        _ if index == 0 => String::new(),
        Some((name, _)) => name.clone(),
        None => fresh_name(&each.name, &mut taken),
    };
    crates.iter().enumerate().map(name).collect()
}

/// Whether the program may mean something else by the name of one of the modules.
fn is_root_crowded(program: &Crate, modules: &[String]) -> bool {
    let (root, mentioned) = (&program.tokens, words(&program.tokens));
    let bound = bindings(root);
    modules[1..].iter().any(|module| {
        if !program.externs.contains_key(module) {
            return mentioned.contains(&module.as_str());
        }
        let is_extern_crate =
            |list: &&[Token]| [1, 2, 3].map(|at| list.text(at)) == ["crate", module, ";"];
        bound.iter().filter(|it| it.name == *module).count()
            > root.windows(4).filter(is_extern_crate).count()
    })
}

fn fresh_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = wanted.to_string();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

fn declares_alloc(root: &[Token]) -> bool {
    (0..root.len()).any(|at| {
        root.text(at) == "extern" && declared_at(root, at).iter().any(|it| it.name() == "alloc")
    })
}
