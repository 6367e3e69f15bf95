//! Finds and builds a problem's checker, interactor, generator and reference.

use super::{cpp, Failure, Program, Recipe};
use crate::project::metadata::{Target, TargetKind};
use crate::project::problem::Problem;
use crate::project::settings::Defines;
use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};

pub const SOURCE_EXTENSIONS: &[&str] = &["rs", "py", "cpp", "cc", "cxx"];
const REFERENCE: &str = "reference";

/// `file` is a source file or an executable, from the problem's folder.
pub fn build(problem: &Problem, role: &str, file: impl AsRef<Path>) -> Result<Program> {
    let source = problem.package.dir.join(file);
    let title = format!("the {role} {}", problem.shown(&source));
    if !source.is_file() {
        return Err(format!("{title} is missing{}", alternatives(problem, role, &source)));
    }
    // A reference is often an old submission, which reads a local file unless ONLINE_JUDGE is set.
    let judges = &problem.settings.defines;
    let defines = if role == REFERENCE { judges.for_any_judge() } else { Defines::default() };
    let built = match &*files::extension(&source) {
        "rs" => build_rust(problem, source, &defines),
        "cpp" | "cc" | "cxx" => cpp::build(problem, &source, &defines).map_err(Failure::Other),
        _ => Ok(Program::at(source)),
    };
    let mut program = built.map_err(|failure| match failure {
        Failure::Compiler { errors, .. } => {
            format!("{title} does not build:\n{}", errors.trim_end())
        }
        other => format!("{title} does not build: {other}"),
    })?;
    program.title = title;
    program.defines = defines;
    Ok(program)
}

/// What can take the place of a helper that is missing.
fn alternatives(problem: &Problem, role: &str, source: &Path) -> String {
    let mut advice = String::new();
    if role == "checker" {
        advice += "; the built-in ones are \"tokens\", \"any-case\" and \"by-eye\"";
    }
    let skeleton = problem.root.join("scripts/skeletons").join(files::name(source));
    if skeleton.is_file() {
        let [from, to] = [&skeleton, source].map(|path| for_shell(problem.as_typed(path)));
        advice += &format!("; to write it, start with: cp {from} {to}");
    }
    advice
}

fn for_shell(path: String) -> String {
    if path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        return path;
    }
    format!("'{}'", path.replace('\'', r"'\''"))
}

pub fn generator(problem: &Problem) -> Result<Program> {
    let job = "takes the arguments SEED SIZE and prints one input";
    match find(problem, "generator", &problem.settings.generator, "gen")? {
        Some(program) => Ok(program),
        None => Err(how_to_add(problem, "generator", "gen", job)),
    }
}

pub fn reference(problem: &Problem) -> Result<Option<Program>> {
    find(problem, REFERENCE, &problem.settings.reference, "brute")
}

pub fn how_to_add_a_reference(problem: &Problem) -> String {
    how_to_add(problem, REFERENCE, "brute", "reads an input and prints the right answer")
}

/// The files `STEM.*` in the problem's folder. If some of them are sources, the others are left
/// out.
pub fn named(problem: &Problem, stem: &str) -> Result<Vec<PathBuf>> {
    let mut found = files::list(&problem.package.dir)?;
    found.retain(|file| file.is_file() && file.file_stem() == Some(stem.as_ref()));
    let is_source = |file: &PathBuf| SOURCE_EXTENSIONS.contains(&&*files::extension(file));
    if found.iter().any(is_source) {
        found.retain(is_source);
    }
    Ok(found)
}

/// The file that the setting names, or else the example `<problem>_<role>`, or else `STEM.*`.
fn find(
    problem: &Problem,
    role: &str,
    setting: &Option<String>,
    stem: &str,
) -> Result<Option<Program>> {
    let names = problem.names().map(|name| format!("{name}_{role}"));
    let mut examples = problem.package.targets_of(TargetKind::Example);
    let candidates = if let Some(file) = setting {
        vec![file.into()]
    } else if let Some(example) = examples.find(|example| names.contains(&example.name)) {
        vec![example.source.clone()]
    } else {
        named(problem, stem)?
    };
    match &candidates[..] {
        [] => Ok(None),
        [file] => build(problem, role, file).map(Some),
        [first, second, ..] => {
            let first = files::name(first);
            let second = files::name(second);
            let place = problem.settings_place();
            Err(format!(
                "both {first} and {second} could be the {role}; put {role} = \"{first}\" {place}"
            ))
        }
    }
}

fn how_to_add(problem: &Problem, role: &str, stem: &str, job: &str) -> String {
    format!("no {role}, a program that {job}: write {}/{stem}.py, .rs or .cpp", problem.name)
}

/// Bundled like a solution, so that it can use the problem's libraries.
fn build_rust(problem: &Problem, source: PathBuf, defines: &Defines) -> Result<Program, Failure> {
    let mut examples = problem.package.targets_of(TargetKind::Example);
    let target = match examples.find(|example| files::is_same(&example.source, &source)) {
        Some(example) => example,
        // Cargo does not know the file, so it gets the solution's edition.
        None => &Target { source, kind: TargetKind::Example, ..problem.binary.clone() },
    };
    let edition = &target.edition;
    Recipe { target, edition, defines, opt_level: None, ..Recipe::of(problem) }.build_program()
}
