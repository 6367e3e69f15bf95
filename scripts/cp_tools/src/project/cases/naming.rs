//! Pairs inputs with answers, under the names that judges give their downloads.

use super::Case;
use crate::system::files;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What problem packages keep beside their cases, and nobody means as one.
const NOT_CASES: &str = "md yaml yml desc hint png jpg jpeg svg pdf";

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Role {
    Input,
    Answer,
}

/// For the path of each file that belongs to a case, its role and the name of that case.
type Places<'a> = BTreeMap<&'a str, (Role, String)>;

/// The cases in the order to run them, and the files that might have been meant as one.
pub fn pair_up(found: Vec<PathBuf>, base: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let paths = Vec::from_iter(found.iter().map(|file| files::shown(file, base)));
    let mut places = by_judges_names(&paths);
    pair_by_words(&paths, &mut places);
    let (mut by_name, mut strays) = (BTreeMap::<String, Case>::new(), Vec::new());
    for (file, path) in found.into_iter().zip(&paths) {
        match places.remove(path.as_str()) {
            Some((role, name)) => by_name.entry(name).or_default().add(role, file),
            None if is_no_case(&file) => {}
            None => strays.push(file),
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
    let (shape, roles) = take_role_words(&files::name(&dir));
    let is_alike = |it: &PathBuf| it.is_dir() && take_role_words(&files::name(it)).0 == shape;
    match dir.parent().map(files::list) {
        Some(Ok(siblings)) if !roles.is_empty() => siblings.into_iter().filter(is_alike).collect(),
        _ => vec![dir],
    }
}

/// Places the files whose names tell their role even when the other half is missing.
fn by_judges_names(paths: &[String]) -> Places<'_> {
    let mut places = Places::from_iter(paths.iter().filter_map(|it| Some((&**it, identify(it)?))));
    let halves = BTreeSet::from_iter(places.values().cloned());
    for path in paths {
        // Polygon's `NAME` beside `NAME.a`.
        let has = |role: Role| halves.contains(&(role, path.clone()));
        if has(Role::Answer) && !has(Role::Input) {
            places.entry(path).or_insert((Role::Input, path.clone()));
        }
    }
    places
}

/// Makes one case of the paths that differ only in words such as `in` and `ans`. It sees
/// every file, whether or not that has a place already.
fn pair_by_words<'a>(paths: &'a [String], places: &mut Places<'a>) {
    let halves = BTreeSet::from_iter(places.values().cloned());
    let mut by_shape = BTreeMap::<String, Vec<(&str, Vec<Role>)>>::new();
    let has_word = |path: &str| !take_role_words(path).1.is_empty();
    for path in paths.iter().filter(|path| has_word(path) && !is_no_case(path.as_ref())) {
        let (shape, roles) = shape_of(path);
        by_shape.entry(shape).or_default().push((path, roles));
    }
    for group in by_shape.values() {
        let Some((inputs, answers)) = split_by_role(group) else { continue };
        let is_paired = |path: &&str| {
            let has = |role: Role, name: &String| halves.contains(&(role, name.clone()));
            places.get(path).is_some_and(|(_, it)| has(Role::Input, it) && has(Role::Answer, it))
        };
        // Words may add an answer to a whole case, but never merge it with another:
        // `no-input.in` and `no-answer.in` have one shape.
        let only_adds_answers = inputs.len() == 1 && is_paired(&inputs[0]);
        if inputs.iter().chain(&answers).any(is_paired) && !only_adds_answers {
            continue;
        }
        let name = match places.get(inputs[0]) {
            Some((_, name)) => name.clone(),
            None => take_role_words(inputs[0].strip_suffix(".txt").unwrap_or(inputs[0])).0,
        };
        places.extend(inputs.into_iter().map(|path| (path, (Role::Input, name.clone()))));
        places.extend(answers.into_iter().map(|path| (path, (Role::Answer, name.clone()))));
    }
}

/// The inputs and the answers among paths of one shape, if there are both. The last word
/// in which they differ decides, so a word that they share means nothing.
fn split_by_role<'a>(group: &[(&'a str, Vec<Role>)]) -> Option<(Vec<&'a str>, Vec<&'a str>)> {
    let first = &group[0].1;
    let differs = |&index: &usize| group.iter().any(|(_, roles)| roles[index] != first[index]);
    let deciding = (0..first.len()).rfind(differs)?;
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    for (path, roles) in group {
        // `large-output.in` is an input, but `output/1.in` is not.
        let folder = path.rsplit('/').nth(1).and_then(word_role);
        let is_marked_input =
            files::extension(without_txt(path).as_ref()) == "in" && folder != Some(Role::Answer);
        if roles[deciding] == Role::Input || is_marked_input {
            inputs.push(*path);
        } else {
            answers.push(*path);
        }
    }
    (!answers.is_empty()).then_some((inputs, answers))
}

/// What the files of one case share, and the role of each word in which they may differ.
/// The last role is that of the extension, and a file without one counts as an input there.
fn shape_of(path: &str) -> (String, Vec<Role>) {
    let path = without_txt(path);
    let extension_role = |extension: &str| match extension {
        "a" | "A" => Some(Role::Answer),
        word => word_role(word),
    };
    let marked = path.rsplit_once('.').and_then(|(stem, end)| Some((stem, extension_role(end)?)));
    let (stem, last_role) = marked.unwrap_or((path, Role::Input));
    let (shape, mut roles) = take_role_words(stem);
    roles.push(last_role);
    (shape, roles)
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
    let without_txt = without_txt(file);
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

/// The text with every word such as `input` or `ans` spelled `in`, and the roles of those.
fn take_role_words(text: &str) -> (String, Vec<Role>) {
    let characters = Vec::from_iter(text.chars());
    let (mut shape, mut roles) = (String::new(), Vec::new());
    for run in characters.chunk_by(|left, right| left.is_alphabetic() == right.is_alphabetic()) {
        let word = String::from_iter(run);
        let role = word_role(&word);
        shape += if role.is_some() { "in" } else { &word };
        roles.extend(role);
    }
    (shape, roles)
}

fn without_txt(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((start, end)) if end.eq_ignore_ascii_case("txt") => start,
        _ => path,
    }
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
