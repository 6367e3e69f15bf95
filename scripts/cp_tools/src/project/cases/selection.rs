//! The cases that the words on a command line stand for.

use super::{naming, none_yet, Case};
use crate::project::{problem::Problem, suggestions::suggest};
use crate::system::files;
use crate::Result;
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};

pub struct Selector<'a> {
    problem: &'a Problem,
    stored: &'a [Case],
    /// For each folder that was looked at, the case of each of its files.
    paired: HashMap<PathBuf, HashMap<PathBuf, Case>>,
    /// The files of the selected folders that belong to no case.
    pub strays: Vec<PathBuf>,
}

impl<'a> Selector<'a> {
    pub fn new(problem: &'a Problem, stored: &'a [Case]) -> Self {
        Selector { problem, stored, paired: HashMap::new(), strays: Vec::new() }
    }

    pub fn select(&mut self, word: &str) -> Result<Vec<Case>> {
        let path = Path::new(word);
        let is_stored_name =
            !word.contains(['/', '.']) && self.stored.iter().any(|case| case.name == word);
        if path.is_file() && !is_stored_name {
            return Ok(vec![self.case_of_file(path)?]);
        }
        if let Some(cases) = self.stored_cases(word) {
            return Ok(cases);
        }
        if path.is_dir() {
            return self.cases_in_folder(word);
        }
        if self.stored.is_empty() {
            return Err(format!("no file {word:?}, and {}", none_yet(self.problem)));
        }
        let names = Vec::from_iter(self.stored.iter().map(|case| case.name.clone()));
        Err(format!("no case {word:?}, and no such file{}", suggest(word, "cases", &names)))
    }

    /// A word can be read in several ways. The first that fits any stored case counts.
    fn stored_cases(&self, word: &str) -> Option<Vec<Case>> {
        let path = Path::new(word);
        let case_dir = self.problem.case_dir();
        let readings: &[&dyn Fn(&Case) -> bool] = &[
            &|case| case.name == word,
            &|case| Path::new(&case.name).starts_with(path),
            &|case| case.name == format!("sample-{word}"),
            &|case| {
                case_dir.join(&case.name).ends_with(path)
                    || case.files().any(|file| file.ends_with(path))
            },
            &|case| ends_in_number(&case.name, word),
        ];
        let is_meant = readings.iter().find(|is_meant| self.stored.iter().any(is_meant))?;
        Some(self.stored.iter().filter(|case| is_meant(case)).cloned().collect())
    }

    /// Each is named by the path of its file, so that the name can be typed in turn.
    fn cases_in_folder(&mut self, word: &str) -> Result<Vec<Case>> {
        let typed = Path::new(word);
        let dir = files::absolute(typed)?;
        let mut found = Vec::new();
        for partner in naming::folders_of_partners(&dir) {
            found.extend(files::list_deeply(&partner)?);
        }
        // The folder's own name may be `in`, and then tells what its files are.
        let (paired, strays) = naming::pair_up(found, dir.parent().unwrap_or(&dir));
        let mut cases = Vec::new();
        for case in paired {
            let inside = case.files().find_map(|file| file.strip_prefix(&dir).ok());
            let Some(file) = inside else { continue };
            cases.push(Case { name: typed.join(file).display().to_string(), ..case });
        }
        if cases.is_empty() {
            return Err(format!(
                "no case {word:?}, and that folder has none under the names in testdata/README.md"
            ));
        }
        self.strays.extend(strays);
        Ok(cases)
    }

    /// The case that this very file belongs to, wherever it lies.
    fn case_of_file(&mut self, file: &Path) -> Result<Case> {
        let path = files::absolute(file)?;
        let by_file = match self.paired.entry(path.with_file_name("")) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(pair_up_around(&path)?),
        };
        let mut case = by_file.get(&path).cloned().unwrap_or_default();
        // Lying in a folder such as `out` does not make a file an answer, unless it has an input.
        let is_named_as_answer = matches!(&*files::extension(file), "out" | "ans");
        if case.inputs.is_empty() && !is_named_as_answer {
            case.answers.clear();
        }
        if !case.answers.contains(&path) {
            case.inputs = vec![path];
        }
        Ok(Case { name: file.display().to_string(), ..case })
    }
}

/// Zeros in front count on neither side.
fn ends_in_number(name: &str, number: &str) -> bool {
    let digits = name.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    !digits.is_empty() && digits.trim_start_matches('0') == number.trim_start_matches('0')
}

/// The case of each file that lies near this one.
fn pair_up_around(file: &Path) -> Result<HashMap<PathBuf, Case>> {
    let mut nearby = Vec::new();
    for dir in naming::folders_of_partners(&file.with_file_name("")) {
        nearby.extend(files::list(&dir)?.into_iter().filter(|file| file.is_file()));
    }
    let (cases, _) = naming::pair_up(nearby, "".as_ref());
    let mut by_file = HashMap::new();
    for case in &cases {
        for file in case.files() {
            by_file.insert(file.clone(), case.clone());
        }
    }
    Ok(by_file)
}
