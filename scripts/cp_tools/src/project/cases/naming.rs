//! Pairs inputs with answers, under the names that judges give their downloads.

use super::Case;
use crate::system::files;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What problem packages keep beside their cases, and nobody means as one.
const NOT_CASES: &str = "md yaml yml desc hint png jpg jpeg svg pdf";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

/// The cases in the order to run them, and the files that might have been meant as one.
pub fn pair_up(found: Vec<PathBuf>, base: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let (mut by_name, mut unknown) = (BTreeMap::<String, Case>::new(), Vec::new());
    for file in found {
        match identify(&files::shown(&file, base)) {
            Some((role, name)) => by_name.entry(name).or_default().add(role, file),
            None => unknown.push(file),
        }
    }
    let mut by_word = BTreeMap::<String, Case>::new();
    let mut strays = Vec::new();
    for file in unknown {
        let path = files::shown(&file, base);
        match (by_name.get_mut(&path), by_role_word(&path)) {
            // Polygon's `NAME` beside `NAME.a`.
            (Some(case), _) if case.inputs.is_empty() => case.add(Role::Input, file),
            _ if is_no_case(&file) => {}
            (_, Some((role, name))) => by_word.entry(name).or_default().add(role, file),
            (_, None) => strays.push(file),
        }
    }
    // A word is weaker evidence than an extension: `out.txt` alone may be anything.
    for (name, case) in by_word {
        if case.inputs.is_empty() || case.answers.is_empty() || by_name.contains_key(&name) {
            strays.extend(case.files().cloned());
        } else {
            by_name.insert(name, case);
        }
    }
    let mut cases = Vec::from_iter(by_name.into_iter().map(|(name, case)| Case { name, ..case }));
    cases.sort_by_cached_key(|case| {
        (
            !case.name.starts_with("sample") && !case.name.contains("/sample"),
            numeric_key(&case.name),
        )
    });
    (cases, strays)
}

/// Where the other half of a file's case can be.
pub fn folders_of_partners(file: &Path) -> Vec<PathBuf> {
    let dir = file.with_file_name("");
    let has_role = |dir: &Path| word_role(&files::name(dir)).is_some();
    match dir.parent().map(files::list) {
        Some(Ok(siblings)) if has_role(&dir) => {
            siblings.into_iter().filter(|it| it.is_dir() && has_role(it)).collect()
        }
        _ => vec![dir],
    }
}

/// A file's role and its case's name, from a path with `/` between its parts.
fn identify(path: &str) -> Option<(Role, String)> {
    let mut parts = Vec::from_iter(path.split('/'));
    let file = parts.pop()?;
    let by_folder = parts.iter_mut().rev().find_map(|part| {
        let role = folder_role(part)?;
        *part = "in";
        Some(role)
    });
    let without_txt = match file.rsplit_once('.') {
        Some((start, end)) if end.eq_ignore_ascii_case("txt") => start,
        _ => file,
    };
    let (stem, extension) = without_txt.rsplit_once('.').unwrap_or((without_txt, ""));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (role, name) = match (&*stem.to_lowercase(), &*extension.to_lowercase()) {
        (_, "in") => (Role::Input, stem.to_string()),
        (_, "out" | "ans" | "a") => (Role::Answer, stem.to_string()),
        ("i", number) if is_number(number) => (Role::Input, format!("I.{number}")),
        ("o", number) if is_number(number) => (Role::Answer, format!("I.{number}")),
        _ if is_no_case(file.as_ref()) => return None,
        _ if by_folder.is_none() && is_number(file) => (Role::Input, file.to_string()),
        _ => (by_folder?, without_txt.to_string()),
    };
    parts.push(&name);
    Some((role, parts.join("/")))
}

/// The last word such as `in` or `ans` anywhere in a path gives the role. With each of
/// them spelled `in`, the path is the case's name.
fn by_role_word(path: &str) -> Option<(Role, String)> {
    let characters = Vec::from_iter(path.strip_suffix(".txt").unwrap_or(path).chars());
    let (mut role, mut name) = (None, String::new());
    for run in characters.chunk_by(|left, right| left.is_alphabetic() == right.is_alphabetic()) {
        let word = String::from_iter(run);
        role = word_role(&word).or(role);
        name += if word_role(&word).is_some() { "in" } else { &word };
    }
    Some((role?, name))
}

fn word_role(word: &str) -> Option<Role> {
    match &*word.to_lowercase() {
        "in" | "input" => Some(Role::Input),
        "out" | "output" | "ans" | "answer" | "expected" => Some(Role::Answer),
        _ => None,
    }
}

fn folder_role(name: &str) -> Option<Role> {
    match &*name.to_lowercase() {
        "in" => Some(Role::Input),
        "out" => Some(Role::Answer),
        _ => None,
    }
}

fn is_no_case(file: &Path) -> bool {
    NOT_CASES.split(' ').any(|extension| files::extension(file) == extension)
}

/// Pads every number, so that 2 sorts before 10.
fn numeric_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in
        name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n(b'0', 20_usize.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}

#[cfg(test)]
mod tests {
    /// Each case as `name=input>answer`, and then each stray as `?file`.
    fn paired(files: &str) -> String {
        let (cases, strays) =
            super::pair_up(files.split(' ').map(Into::into).collect(), "".as_ref());
        let list = |files: &[std::path::PathBuf]| {
            Vec::from_iter(files.iter().map(|file| file.to_str().unwrap())).join("+")
        };
        let cases = cases
            .iter()
            .map(|case| format!("{}={}>{}", case.name, list(&case.inputs), list(&case.answers)));
        Vec::from_iter(cases.chain(strays.iter().map(|file| format!("?{}", file.display()))))
            .join(" ")
    }

    #[test]
    fn every_judges_names_are_paired() {
        for (files, cases) in [
            ("a/b/1.IN a/b/1.Ans", "a/b/1=a/b/1.IN>a/b/1.Ans"),
            ("01 01.a big big.A", "01=01>01.a big=big>big.A"),
            ("I.1 O.1 1.in 1.out", "1=1.in>1.out I.1=I.1>O.1"),
            ("in/x.txt out/x.txt in/7 out/7", "in/7=in/7>out/7 in/x=in/x.txt>out/x.txt"),
            ("in/e_0.in out/e_0.out", "in/e_0=in/e_0.in>out/e_0.out"),
            ("w.in.txt w.out.TXT", "w=w.in.txt>w.out.TXT"),
            ("a.b.in a.b.out a.b.ans", "a.b=a.b.in>a.b.out+a.b.ans"),
            ("in_1.txt out_1.txt", "in_1=in_1.txt>out_1.txt"),
            ("in1.txt ans1.txt", "in1=in1.txt>ans1.txt"),
            ("A.in1 A.ans1", "A.in1=A.in1>A.ans1"),
            ("input/input0.txt output/output0.txt", "in/in0=input/input0.txt>output/output0.txt"),
        ] {
            assert_eq!(paired(files), cases);
        }
    }

    #[test]
    fn nothing_that_could_be_a_case_is_dropped() {
        let files = "02 x.out input1.txt 1.interaction main.txt README.md in/a.yaml 1.desc";
        assert_eq!(paired(files), "02=02> x=>x.out ?1.interaction ?main.txt ?input1.txt");
    }

    #[test]
    fn samples_come_first_and_numbers_count() {
        let order = paired("10.in 2.in g10/1.in g9/1.in sample-10.in sample-9.in");
        let names = Vec::from_iter(order.split(' ').map(|case| case.split('=').next().unwrap()));
        assert_eq!(names, ["sample-9", "sample-10", "2", "10", "g9/1", "g10/1"]);
    }
}
