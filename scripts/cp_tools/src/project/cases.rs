//! The cases of a problem: `testdata/<problem>/<case>.in` with `.out` or `.ans`.

use crate::project::problem::Problem;
use crate::system::files::{self, cannot};
use crate::Result;
use std::collections::BTreeSet;
use std::path::PathBuf;

const EXTENSIONS: [&str; 3] = ["in", "out", "ans"];

pub struct Case {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

fn case_file(problem: &Problem, name: &str, extension: &str) -> PathBuf {
    problem.case_dir().join(format!("{name}.{extension}"))
}

/// Samples first. Half a pair counts too, so that it is reported and not skipped.
pub fn case_names(problem: &Problem) -> Result<Vec<String>> {
    let names: BTreeSet<String> = files::list(&problem.case_dir())?
        .iter()
        .filter(|path| EXTENSIONS.iter().any(|&end| path.extension() == Some(end.as_ref())))
        .filter_map(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
        .filter(|name| !name.starts_with('.'))
        .collect();
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|name| !name.starts_with("sample"));
    Ok(names)
}

pub fn no_cases(problem: &Problem) -> String {
    format!("no cases: save one as testdata/{}/sample-1.in and sample-1.out", problem.name)
}

pub fn case(problem: &Problem, name: &str) -> Result<Case> {
    let [input, out, ans] = EXTENSIONS.map(|extension| {
        let path = case_file(problem, name, extension);
        path.exists().then(|| files::read(&path)).transpose()
    });
    let broken = |cause: &str| Err(format!("testdata/{}/{name} {cause}", problem.name));
    match (input?, out?, ans?) {
        (None, _, _) => broken("has no input (.in)"),
        (_, None, None) => broken("has no answer (.out or .ans)"),
        (_, Some(out), Some(ans)) if out != ans => broken("has .out and .ans that differ"),
        (Some(input), Some(answer), _) | (Some(input), _, Some(answer)) => {
            Ok(Case { name: name.into(), input, answer })
        }
    }
}

/// Stores the case, under a numbered name if its own is taken, and returns the name.
/// A case that is stored already is not stored twice.
pub fn save_case(problem: &Problem, case: &Case) -> Result<String> {
    let taken = case_names(problem)?;
    let is_same = |old: Case| old.input == case.input && old.answer == case.answer;
    if let Some(name) = taken.iter().find(|name| self::case(problem, name).is_ok_and(is_same)) {
        return Ok(name.clone());
    }
    let (mut name, mut number) = (case.name.clone(), 1);
    while taken.contains(&name) {
        number += 1;
        name = format!("{}-{number}", case.name);
    }
    let dir = problem.case_dir();
    std::fs::create_dir_all(&dir).map_err(cannot("create", &dir))?;
    let input = case_file(problem, &name, "in");
    files::create(&input, &case.input)?;
    files::create(&case_file(problem, &name, "out"), &case.answer).inspect_err(|_| {
        let _ = std::fs::remove_file(&input);
    })?;
    Ok(name)
}
