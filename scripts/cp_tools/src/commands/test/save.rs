//! `test.sh --save`: stores standard input as a case.

use crate::build::helper;
use crate::commands::reference;
use crate::judge::Judge;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::{console, files};
use crate::Result;
use std::io::{self, IsTerminal};

/// The input is written first, so that nothing later can lose it.
pub fn save(problem: &Problem, name: &str) -> Result<Case> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    // A hidden file is no case, and a name with a dash in front is a forgotten name.
    if !files::is_plain_name(name) || name.starts_with(['.', '-']) {
        return Err(format!("--save takes a plain name such as edge-1, not {name:?}"));
    }
    let (dir, stored) = (problem.case_dir(), cases::find(problem)?);
    if stored.iter().any(|case| case.name.eq_ignore_ascii_case(name)) {
        return Err(format!("{} already has a case {name}", problem.shown(&dir)));
    }
    let input = console::read_input()?;
    if input.trim_ascii().is_empty() {
        return Err("the input is empty, so nothing is saved".into());
    }
    let file = cases::write(&dir, name, &input, None)?.input;
    console::note(&format!("Saved {}", problem.shown(&file)));
    let (answer_file, case) = (file.with_extension("out"), Case::new(name.into(), file, None));
    let mut answer = from_reference(problem, &stored, &case).unwrap_or_else(|cause| {
        console::warn(&cause);
        None
    });
    if answer.is_none() && io::stdin().is_terminal() {
        let advice = format!("write the answer to {} instead", problem.shown(&answer_file));
        answer = Some(console::read("answer, or nothing if you do not know it", &advice)?);
    }
    if let Some(answer) = answer.filter(|it| !it.trim_ascii().is_empty()) {
        files::create(&answer_file, &answer)?;
        console::note(&format!("Saved {}", problem.shown(&answer_file)));
    }
    Ok(case)
}

fn from_reference(problem: &Problem, stored: &[Case], case: &Case) -> Result<Option<Vec<u8>>> {
    let Some(program) = helper::reference(problem)? else { return Ok(None) };
    console::note(&format!("Asking {} for the answer", program.title));
    let program = reference::trusted(program, &Judge::new(problem)?, stored)?;
    reference::answer(&program, reference::run(&program, problem, case)).map(Some)
}
