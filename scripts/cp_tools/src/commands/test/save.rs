//! `test.sh --save`: stores standard input as a case.

use crate::commands::reference::Reference;
use crate::judge::Judge;
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::{console, files};
use crate::Result;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// The input is written first, so that nothing later can lose it. The judge that has tried the
/// reference is returned too, and it knows the new case.
pub fn save<'a>(problem: &'a Problem, name: &str) -> Result<(Case, Judge<'a>)> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    // A hidden file is no case, and a name with a dash in front is a forgotten name.
    if !files::is_plain_name(name) || name.starts_with(['.', '-']) {
        return Err(format!("--save takes a plain name such as edge-1, not {name:?}"));
    }
    let stored = cases::find(problem)?;
    let file = save_input(problem, name, &stored)?;
    console::note(&format!("Saved {}", problem.as_typed(&file)));
    let answer_file = file.with_extension("out");
    let mut case = Case::new(name.into(), file, None);
    // A faulty checker is reported only after the answer has been asked for.
    let judge = Judge::new(problem, stored);
    let mut answer = None;
    if let Ok(judge) = &judge {
        match from_reference(problem, judge, &case) {
            Ok(found) => answer = found,
            Err(cause) => console::warn(&cause),
        }
    }
    if answer.is_none() && io::stdin().is_terminal() {
        let advice = format!("write the answer to {} instead", problem.as_typed(&answer_file));
        answer = Some(console::read("answer, or nothing if you do not know it", &advice)?);
    }
    let answer = answer.unwrap_or_default();
    if !answer.trim_ascii().is_empty() {
        case = case.with_answer(&answer)?;
        console::note(&format!("Saved {}", problem.as_typed(&answer_file)));
    }
    let mut judge = judge?;
    // For a problem that had cases, `cases::find` has given this warning already.
    if judge.stored.is_empty() && problem.settings.lacks_interactor() {
        console::warn(&cases::none_yet(problem));
    }
    judge.stored.push(case.clone());
    Ok((case, judge))
}

/// Returns the path of the new file.
fn save_input(problem: &Problem, name: &str, stored: &[Case]) -> Result<PathBuf> {
    let dir = problem.case_dir();
    if stored.iter().any(|case| case.name.eq_ignore_ascii_case(name)) {
        return Err(format!("{} already has a case {name}", problem.as_typed(&dir)));
    }
    let input = console::read_input()?;
    if input.trim_ascii().is_empty() {
        return Err("the input is empty, so nothing is saved".into());
    }
    Ok(cases::write(&dir, name, &input, None)?.input)
}

fn from_reference(problem: &Problem, judge: &Judge, case: &Case) -> Result<Option<Vec<u8>>> {
    let Some(reference) = Reference::trusted(problem, judge)? else { return Ok(None) };
    console::note(&format!("Asking {} for the answer", reference.program.title));
    let run = reference.ask(case)?;
    Ok(Some(reference.answer_in(run)?))
}
