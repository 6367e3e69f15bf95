//! The programs that come with a problem: checker, interactor, generator and reference.

use crate::bundler::{Bundle, Libraries};
use crate::project::build::Builder;
use crate::project::metadata::TargetKind;
use crate::project::problem::Problem;
use crate::system::files::{self, cannot, Scratch};
use crate::system::{os, process};
use crate::Result;
use std::env::consts::EXE_SUFFIX;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Helper {
    /// Such as "the checker p/check.py".
    pub title: String,
    program: PathBuf,
    pub is_python: bool,
}

impl Helper {
    /// `file` is a source file or an executable, from the problem's folder.
    pub fn build(problem: &Problem, role: &str, file: &Path) -> Result<Self> {
        let source = problem.package.dir.join(file);
        let title = format!("the {role} {}", problem.shown(&source));
        let builder = Builder { problem, online_judge: false };
        let mut examples = problem.package.targets_of(TargetKind::Example);
        let example = examples.find(|example| files::is_same(&example.source, &source));
        let extension = files::extension(&source);
        let program = match (example, &*extension) {
            _ if !source.is_file() => Err("is missing".into()),
            (Some(example), _) => builder.example(example),
            (_, "rs") => build_rust(&builder, &source),
            (_, "cpp" | "cc" | "cxx") => build_cpp(problem, &source),
            _ => Ok(source),
        };
        let program = program.map_err(|cause| format!("{title} {cause}"))?;
        Ok(Helper { title, program, is_python: extension == "py" })
    }

    pub fn generator(problem: &Problem) -> Result<Self> {
        let job = "takes the arguments SEED SIZE and prints one input";
        Self::find(problem, "generator", &problem.settings.generator)?
            .ok_or_else(|| how_to_add(problem, "generator", "gen.py", job))
    }

    /// It is optional where a program gives the verdict.
    pub fn reference(problem: &Problem) -> Result<Option<Self>> {
        let found = Self::find(problem, "reference", &problem.settings.reference)?;
        if found.is_none() && problem.settings.compares() {
            return Err(how_to_add(
                problem,
                "reference",
                "brute.py",
                "reads an input and prints the right answer",
            ));
        }
        Ok(found)
    }

    /// The file that the setting names, or else the example `<problem>_<role>`.
    fn find(problem: &Problem, role: &str, setting: &Option<String>) -> Result<Option<Self>> {
        let names = problem.names().map(|name| format!("{name}_{role}"));
        let example =
            problem.package.targets_of(TargetKind::Example).find(|it| names.contains(&it.name));
        let file = setting.as_ref().map(Path::new).or(example.map(|example| &*example.source));
        file.map(|file| Self::build(problem, role, file)).transpose()
    }

    pub fn command(&self) -> Command {
        if !self.is_python {
            return Command::new(&self.program);
        }
        let mut command = Command::new(os::PYTHON);
        // No __pycache__ in the problem's folder, and one encoding on every platform.
        command.args(["-B", "-X", "utf8"]).arg(&self.program);
        command
    }
}

fn how_to_add(problem: &Problem, role: &str, usual_file: &str, job: &str) -> String {
    let name = &problem.name;
    format!(
        "no {role}, a program that {job}: add {name}/examples/{name}_{role}.rs, or write \
         {name}/{usual_file} and put {role} = \"{usual_file}\" under [package.metadata.judge] in {name}/Cargo.toml"
    )
}

/// Bundled like a solution, so that it can use the problem's libraries.
fn build_rust(builder: &Builder, source: &Path) -> Result<PathBuf> {
    let problem = builder.problem;
    let bundle = Bundle::of(problem, source, Libraries::Whole)
        .map_err(|cause| format!("does not build: {cause}"))?;
    let program = cache_entry(problem, (&bundle.text, &problem.binary.edition), EXE_SUFFIX);
    if !program.exists() {
        let built = builder.compile(&bundle.text, &problem.binary.edition);
        let named = |cause: String| cause.replace("bundle.rs", &problem.shown(source));
        store(&built.map_err(named)?.path(), &program)?;
    }
    Ok(program)
}

/// Compiles again only when the source, or a header that it read last time, has changed.
fn build_cpp(problem: &Problem, source: &Path) -> Result<PathBuf> {
    let rule_file = cache_entry(problem, source, ".d");
    let program_for_rule = || -> Result<PathBuf> {
        let inputs = prerequisites(&files::read_text(&rule_file)?);
        let contents: Result<Vec<Vec<u8>>> = inputs.iter().map(|file| files::read(file)).collect();
        Ok(cache_entry(problem, contents?, EXE_SUFFIX))
    };
    if let Some(program) = program_for_rule().ok().filter(|program| program.exists()) {
        return Ok(program);
    }
    let scratch = Scratch::new()?;
    let [built, rule] = ["helper.exe", "helper.d"].map(|name| scratch.path().join(name));
    let mut compiler = process::tool("CXX", "g++");
    compiler.args(["-O2", "-std=c++20", "-MMD", "-MT", "helper", "-MF"]).arg(&rule);
    compiler.arg("-I").arg(&problem.package.dir).arg(source).arg("-o").arg(&built);
    let output =
        process::output_of(&mut compiler).map_err(|cause| format!("does not build: {cause}"))?;
    if !output.status.success() {
        return Err(format!("does not build:\n{}", String::from_utf8_lossy(&output.stderr)));
    }
    store(&rule, &rule_file)?;
    let program = program_for_rule()?;
    store(&built, &program)?;
    Ok(program)
}

/// The files that a rule in make's syntax depends on.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let protected = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = protected.split_ascii_whitespace().skip(1).filter(|&word| word != "\\");
    words.map(|word| word.replace('\0', " ").into()).collect()
}

fn cache_entry(problem: &Problem, key: impl Hash, suffix: &str) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    problem.workspace.target_dir.join(format!("cp_tools/helpers/{:016x}{suffix}", hasher.finish()))
}

/// In one step, as another script may be looking for the same entry.
fn store(file: &Path, entry: &Path) -> Result<()> {
    let dir = entry.with_file_name("");
    files::create_dir(&dir)?;
    let beside = Scratch::inside(&dir)?;
    let draft = beside.path().join("draft");
    let stored = std::fs::copy(file, &draft).and_then(|_| std::fs::rename(&draft, entry));
    stored.map_err(cannot("write", entry))
}
