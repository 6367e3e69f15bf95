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

impl Problem {
    fn case_file(&self, name: &str, extension: &str) -> PathBuf {
        self.case_dir().join(format!("{name}.{extension}"))
    }

    /// Samples first. Half a pair counts too, so that it is reported and not skipped.
    pub fn case_names(&self) -> Result<Vec<String>> {
        let names: BTreeSet<String> = files::list(&self.case_dir())?
            .iter()
            .filter(|path| EXTENSIONS.iter().any(|&end| path.extension() == Some(end.as_ref())))
            .filter_map(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
            .filter(|name| !name.starts_with('.'))
            .collect();
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|name| !name.starts_with("sample"));
        Ok(names)
    }

    pub fn no_cases(&self) -> String {
        format!("no cases: save one as testdata/{}/sample-1.in and sample-1.out", self.name)
    }

    pub fn case(&self, name: &str) -> Result<Case> {
        let [input, out, ans] = EXTENSIONS.map(|extension| {
            let path = self.case_file(name, extension);
            path.exists().then(|| files::read(&path)).transpose()
        });
        let broken = |cause: &str| Err(format!("testdata/{}/{name} {cause}", self.name));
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
    pub fn save_case(&self, case: &Case) -> Result<String> {
        let taken = self.case_names()?;
        let is_same = |old: Case| old.input == case.input && old.answer == case.answer;
        if let Some(name) = taken.iter().find(|name| self.case(name).is_ok_and(is_same)) {
            return Ok(name.clone());
        }
        let (mut name, mut number) = (case.name.clone(), 1);
        while taken.contains(&name) {
            number += 1;
            name = format!("{}-{number}", case.name);
        }
        let dir = self.case_dir();
        std::fs::create_dir_all(&dir).map_err(cannot("create", &dir))?;
        let input = self.case_file(&name, "in");
        files::create(&input, &case.input)?;
        files::create(&self.case_file(&name, "out"), &case.answer).inspect_err(|_| {
            let _ = std::fs::remove_file(&input);
        })?;
        Ok(name)
    }
}
