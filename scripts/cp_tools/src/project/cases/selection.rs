//! The cases that the words on a command line stand for.

use super::{naming, none_yet, Case};
use crate::project::problem::Problem;
use crate::system::files;
use crate::Result;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

pub struct Selector<'a> {
    problem: &'a Problem,
    stored: &'a [Case],
    /// For each folder that was looked at, the case of each of its files.
    paired: HashMap<PathBuf, HashMap<PathBuf, Case>>,
}

impl<'a> Selector<'a> {
    pub fn new(problem: &'a Problem, stored: &'a [Case]) -> Self {
        Selector { problem, stored, paired: HashMap::new() }
    }

    pub fn select(&mut self, word: &str) -> Result<Vec<Case>> {
        let path = Path::new(word);
        let is_stored_name =
            !word.contains(['/', '.']) && self.stored.iter().any(|case| case.name == word);
        if path.is_file() && !is_stored_name {
            return Ok(vec![self.case_of_file(path)?]);
        }
        let case_dir = self.problem.case_dir();
        let is_end_of_path = |case: &Case| {
            case_dir.join(&case.name).ends_with(path)
                || case.files().any(|file| file.ends_with(path))
        };
        let ends_in_number = |case: &Case| {
            let digits = case.name.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            let [theirs, wanted] = [digits, word].map(|it| it.trim_start_matches('0'));
            !digits.is_empty() && theirs == wanted
        };
        let readings: [&dyn Fn(&Case) -> bool; 5] = [
            &|case| case.name == word,
            &|case| Path::new(&case.name).starts_with(path),
            &|case| case.name == format!("sample-{word}"),
            &is_end_of_path,
            &ends_in_number,
        ];
        for is_meant in readings {
            let meant = Vec::from_iter(self.stored.iter().filter(|case| is_meant(case)).cloned());
            if !meant.is_empty() {
                return Ok(meant);
            }
        }
        if self.stored.is_empty() {
            return Err(format!("no file {word:?}, and {}", none_yet(self.problem)));
        }
        let names = Vec::from_iter(self.stored.iter().map(|case| &*case.name));
        Err(format!("no case {word:?}, and no such file; the cases are: {}", names.join(", ")))
    }

    /// The case that this very file belongs to, wherever it lies.
    fn case_of_file(&mut self, file: &Path) -> Result<Case> {
        let path = std::path::absolute(file).map_err(files::cannot("find", file))?;
        let by_file = match self.paired.entry(path.with_file_name("")) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(pair_up_around(&path)?),
        };
        let mut case = by_file.get(&path).cloned().unwrap_or_default();
        // Lying in a folder such as `out` does not make a file an answer, unless it has an input.
        if case.inputs.is_empty() && !["out", "ans"].contains(&&*files::extension(file)) {
            case.answers.clear();
        }
        if !case.answers.contains(&path) {
            case.inputs = vec![path];
        }
        Ok(Case { name: file.display().to_string(), ..case })
    }
}

fn pair_up_around(file: &Path) -> Result<HashMap<PathBuf, Case>> {
    let mut nearby = Vec::new();
    for dir in naming::folders_of_partners(file) {
        nearby.extend(files::list(&dir)?.into_iter().filter(|file| file.is_file()));
    }
    let (cases, _) = naming::pair_up(nearby, "".as_ref());
    let by_file = cases.iter().flat_map(|it| it.files().map(|file| (file.clone(), it.clone())));
    Ok(by_file.collect())
}
