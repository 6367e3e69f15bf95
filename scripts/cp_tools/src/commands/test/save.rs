//! `test.sh --save`: stores standard input as a case.

use crate::build::helper;
use crate::commands::reference;
use crate::judge::execution::{execute, Stdin};
use crate::judge::Judge;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::{console, files};
use crate::Result;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// Returns the file of the input. That is written first, so that nothing later can lose it.
pub fn save(problem: &Problem, name: &str) -> Result<PathBuf> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    // A hidden file is no case, and a name with a dash in front is a forgotten name.
    if !files::is_plain_name(name) || name.starts_with(['.', '-']) {
        return Err(format!("--save takes a plain name such as edge-1, not {name:?}"));
    }
    let (dir, stored) = (problem.case_dir(), cases::find(problem)?);
    if stored.iter().any(|case| case.name.eq_ignore_ascii_case(name)) {
        return Err(format!("{} already has a case {name}", problem.shown(&dir)));
    }
    let input = console::read_input("input")?;
    if input.trim_ascii().is_empty() {
        return Err("the input is empty, so nothing is saved".into());
    }
    let file = cases::write(&dir, name, &input, None)?.input;
    console::note(&format!("Saved {}", problem.shown(&file)));
    let mut answer = from_reference(problem, &stored, &file).unwrap_or_else(|cause| {
        console::warn(&cause);
        None
    });
    if answer.is_none() && io::stdin().is_terminal() {
        answer = Some(console::read_input("answer, or nothing if you do not know it")?);
    }
    if let Some(answer) = answer.filter(|it| !it.trim_ascii().is_empty()) {
        let answer_file = file.with_extension("out");
        files::create(&answer_file, &answer)?;
        console::note(&format!("Saved {}", problem.shown(&answer_file)));
    }
    Ok(file)
}

fn from_reference(problem: &Problem, stored: &[Case], input: &Path) -> Result<Option<Vec<u8>>> {
    let Some(program) = helper::reference(problem)? else { return Ok(None) };
    let (settings, title) = (&problem.settings, &program.title);
    console::note(&format!("Asking {title} for the answer"));
    if let Some(doubt) = reference::check(&program, settings, &Judge::new(problem)?, stored)? {
        return Err(doubt);
    }
    let run = execute(settings, program.command(), input, settings.helper_limits(), Stdin::File);
    let answer = reference::output_of(&program, run.map(|it| it.run))?;
    if answer.trim_ascii().is_empty() {
        return Err(format!("{title} printed nothing"));
    }
    Ok(Some(answer))
}
