//! The cases of a problem, which lie in `testdata/<problem>/`.

pub mod counts;
pub mod folders;
mod naming;
#[cfg(test)]
mod naming_tests;
pub mod selection;

use super::problem::Problem;
use crate::system::console;
use crate::system::files::{self, Scratch};
use crate::Result;
use naming::Role;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Enough for the samples and the usual corner cases, and few enough to cost little time.
const FEW_CASES: usize = 20;
const SMALL_BYTES: u64 = 4096;

/// Half a pair is a case too, so that it is reported and not skipped.
#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    /// Its files are gone when the script ends, so no report gives their path.
    pub is_temporary: bool,
    /// Whether the solution gets its input with CRLF line ends. Helpers still get it as it is.
    pub is_sent_with_crlf: bool,
    /// Several files of one role are fine as long as they agree.
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
    /// Holds the files of a case that was made from text, for as long as a copy of it lives.
    _scratch: Option<Rc<Scratch>>,
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Case { name, inputs: vec![input], answers: Vec::from_iter(answer), ..Case::default() }
    }

    /// A temporary case without an answer.
    pub fn of_text(name: &str, input: &[u8]) -> Result<Self> {
        let scratch = Rc::new(Scratch::new()?);
        let file = scratch.path().join("input");
        files::create(&file, input)?;
        let case = Case::new(name.into(), file, None);
        Ok(Case { is_temporary: true, _scratch: Some(scratch), ..case })
    }

    /// Writes the answer beside the input.
    pub fn with_answer(self, answer: &[u8]) -> Result<Self> {
        let file = self.input()?.with_extension("out");
        files::create(&file, answer)?;
        Ok(Case { answers: vec![file], ..self })
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.answers)
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample") || self.name.contains("/sample")
    }

    pub fn has_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn without_answer(&self) -> Self {
        Case { answers: Vec::new(), ..self.clone() }
    }

    pub fn sent_with_crlf(&self) -> Self {
        Case { is_sent_with_crlf: true, ..self.clone() }
    }

    pub fn is_small(&self) -> bool {
        let mut inputs = self.inputs.iter().flat_map(|file| file.metadata());
        inputs.any(|input| input.len() <= SMALL_BYTES)
    }

    pub fn input(&self) -> Result<&Path> {
        agreed(&self.inputs)?.ok_or("has no input (.in)".into())
    }

    /// In a Kattis package, which is judged `by_program`, a `.out` beside a `.ans` is
    /// only what the statement shows.
    pub fn answer(&self, by_program: bool) -> Result<Option<&Path>> {
        let ans_file = self.answers.iter().find(|file| files::extension(file) == "ans");
        match ans_file {
            Some(file) if by_program => Ok(Some(file)),
            _ => agreed(&self.answers),
        }
    }

    fn add(&mut self, role: Role, file: PathBuf) {
        match role {
            Role::Input => self.inputs.push(file),
            Role::Answer => self.answers.push(file),
        }
    }
}

/// The first of a case's inputs or answers. It is an error if another has different contents.
fn agreed(versions: &[PathBuf]) -> Result<Option<&Path>> {
    let Some((first, others)) = versions.split_first() else { return Ok(None) };
    for other in others {
        if files::read(other)? != files::read(first)? {
            return Err(format!(
                "has {} and {} that differ",
                files::name(first),
                files::name(other)
            ));
        }
    }
    Ok(Some(first))
}

/// Samples first, and then in numeric order. Warns of files that belong to no case.
pub fn find(problem: &Problem) -> Result<Vec<Case>> {
    let (mut cases, mut strays) = scan(&problem.case_dir())?;
    for dir in problem.case_dirs.iter().skip(1) {
        let (older, more_strays) = scan(dir)?;
        let prefix = files::name(dir);
        console::note(&format!(
            "note: the cases in testdata/{prefix} count too, as {} also goes by that name",
            problem.name
        ));
        for case in older {
            cases.push(Case { name: format!("{prefix}/{}", case.name), ..case });
        }
        strays.extend(more_strays);
    }
    warn_of_strays(problem, &strays);
    if problem.settings.lacks_interactor() && !cases.is_empty() {
        console::warn(&none_yet(problem));
    }
    Ok(cases)
}

pub fn warn_of_strays(problem: &Problem, strays: &[PathBuf]) {
    if !strays.is_empty() {
        let names = Vec::from_iter(strays.iter().map(|file| problem.as_typed(file)));
        console::warn(&format!(
            "not run, as testdata/README.md lists no such name: {}",
            names.join(", ")
        ));
    }
}

/// The first few cases that have an answer and a small input, to try a program out on.
pub fn small_ones(cases: &[Case]) -> impl Iterator<Item = &Case> {
    cases.iter().filter(|case| case.has_answer() && case.is_small()).take(FEW_CASES)
}

pub fn none_yet(problem: &Problem) -> String {
    if problem.settings.lacks_interactor() {
        return format!(
            "{} is interactive, so flush the output after every question; to test it, put \
             interactor = \"interactor.rs\" {}: a program that reads the case's input, talks to the \
             solution, and gives the verdict (scripts/judging.md)",
            problem.name,
            problem.settings_place()
        );
    }
    let rest = if problem.settings.interactor.is_none() {
        " and sample-1.out"
    } else {
        "; that input is the interactor's secret, which the solution never sees"
    };
    format!("no cases: save one as {}/sample-1.in{rest}", problem.shown(&problem.case_dir()))
}

/// The cases in a folder, and the files there that belong to none.
fn scan(dir: &Path) -> Result<(Vec<Case>, Vec<PathBuf>)> {
    Ok(naming::pair_up(files::list_deeply(dir)?, dir))
}

pub struct Saved {
    pub input: PathBuf,
    /// Whether its files were written now, rather than found there.
    is_new: bool,
}

/// Stores the case, under a numbered name if its own is taken. A case that is stored already is
/// not stored twice.
pub fn save(problem: &Problem, case: &Case) -> Result<Saved> {
    let (input, answer) = contents(case)?;
    store(&problem.case_dir(), &case.name, &input, answer.as_deref())
}

/// Removes the files that `save` has written for a case, unless somebody has edited them since.
pub fn undo_save(saved: &Saved, case: &Case) -> Result<()> {
    let answer = case.has_answer().then(|| saved.input.with_extension("out"));
    let on_disk = Case::new(String::new(), saved.input.clone(), answer);
    if !saved.is_new || contents(&on_disk) != contents(case) {
        return Ok(());
    }
    for file in on_disk.files() {
        std::fs::remove_file(file).map_err(files::cannot("remove", file))?;
    }
    Ok(())
}

/// Like `save`, for a case that is in memory.
pub fn store(dir: &Path, wanted_name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<Saved> {
    let (stored, _) = scan(dir)?;
    for old in &stored {
        let Ok((old_input, old_answer)) = contents(old) else { continue };
        if old_input == input && old_answer.as_deref() == answer {
            return Ok(Saved { input: old.input()?.into(), is_new: false });
        }
    }
    let mut name = wanted_name.to_string();
    let mut number = 1;
    while stored.iter().any(|old| old.name == name) {
        number += 1;
        name = format!("{wanted_name}-{number}");
    }
    write(dir, &name, input, answer)
}

/// Its input and its answer.
fn contents(case: &Case) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let input = files::read(case.input()?)?;
    let answer = case.answer(false)?.map(files::read).transpose()?;
    Ok((input, answer))
}

/// Writes both files or neither.
pub fn write(dir: &Path, name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<Saved> {
    files::create_dir(dir)?;
    let input_file = dir.join(format!("{name}.in"));
    files::create(&input_file, input)?;
    if let Some(answer) = answer {
        if let Err(cause) = files::create(&dir.join(format!("{name}.out")), answer) {
            let _ = std::fs::remove_file(&input_file);
            return Err(cause);
        }
    }
    Ok(Saved { input: input_file, is_new: true })
}
