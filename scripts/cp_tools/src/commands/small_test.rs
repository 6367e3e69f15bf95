//! Keeps the one test that a search has found. It goes into `target`, and not among the problem's
//! cases, since a part of an input may break the problem's rules.

use super::reference::Reference;
use crate::judge::excerpt;
use crate::judge::follow_up::wrong_test::{Symptom, WrongTest};
use crate::project::cases::{self, Case};
use crate::project::problem::Problem;
use crate::system::console::{print, warn, with_progress};
use crate::Result;

/// Its answer can only be the reference's.
pub fn keep(problem: &Problem, test: &WrongTest, reference: Option<&Reference>) -> Result<()> {
    let mut answer = None;
    if let Some(reference) = reference {
        let case = Case::of_text("test", &test.input)?;
        let run = with_progress("Asking the reference", || reference.ask(&case));
        let has_crashed = run.as_ref().is_ok_and(|it| it.ending.is_crash());
        match run.and_then(|run| reference.answer_in(run)) {
            Err(cause) if has_crashed => {
                return print(&format!("  not kept, as it may be an invalid input: {cause}"));
            }
            Err(cause) => warn(&cause),
            // The input runs on, and a reference that ignores the count would answer all of it.
            Ok(_) if matches!(test.symptom, Symptom::Crash) => {}
            Ok(text) => {
                let title = format!("{} prints", reference.program.title);
                print(&excerpt::whole_or_start(&title, &text))?;
                answer = Some(text);
            }
        }
    }
    let dir = problem.kept_files("tests")?;
    let name = format!("test-{}", test.number);
    let saved = cases::store(&dir, &name, &test.input, answer.as_deref())?;
    let path = problem.as_typed(&saved.input);
    let with = if answer.is_some() { "with the reference's answer" } else { "without an answer" };
    print(&format!("  kept {with} as {path}\n"))
}
