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

/// A role, and the name of a case.
type Place = (Role, String);

/// What the path of a file says about it.
struct Clues {
    path: String,
    /// The place that it has even when the other half of its case is missing.
    own_place: Option<Place>,
    /// What the files of one case share.
    shape: String,
    /// The role of each word in which those files may differ. The last is that of the extension,
    /// and a file without one counts as an input there.
    words: Vec<Role>,
}

/// The cases in the order to run them, and the files that might have been meant as one.
pub fn pair_up(found: Vec<PathBuf>, base: &Path) -> (Vec<Case>, Vec<PathBuf>) {
    let clues = Vec::from_iter(found.iter().map(|file| Clues::of(files::shown(file, base))));
    let mut places = match_closest_first(&clues);
    let (mut by_name, mut strays) = (BTreeMap::<String, Case>::new(), Vec::new());
    for (file, clues) in found.into_iter().zip(&clues) {
        match places.remove(&*clues.path).or(clues.own_place.clone()) {
            Some((role, name)) => by_name.entry(name).or_default().add(role, file),
            None if is_no_case(&file) => {}
            None => strays.push(file),
        }
    }
    let mut cases = Vec::from_iter(by_name.into_iter().map(|(name, case)| Case { name, ..case }));
    cases.sort_by_cached_key(|case| (!case.is_sample(), numeric_key(&case.name)));
    (cases, strays)
}

/// Where the other halves of a folder's cases can be.
pub fn folders_of_partners(dir: &Path) -> Vec<PathBuf> {
    let (shape, roles) = take_role_words(&files::name(dir));
    let is_alike = |it: &PathBuf| it.is_dir() && take_role_words(&files::name(it)).0 == shape;
    match dir.parent().map(files::list) {
        Some(Ok(siblings)) if !roles.is_empty() => siblings.into_iter().filter(is_alike).collect(),
        _ => vec![dir.into()],
    }
}

/// The place of each file that has a partner. Each answer goes to the input that it is most like,
/// so cases of one shape, such as `no-input` and `no-answer`, stay apart.
fn match_closest_first(all: &[Clues]) -> BTreeMap<&str, Place> {
    let mut by_shape = BTreeMap::<&str, Vec<&Clues>>::new();
    for file in all.iter().filter(|file| !is_no_case(file.path.as_ref())) {
        by_shape.entry(&file.shape).or_default().push(file);
    }
    let mut places = BTreeMap::new();
    for group in by_shape.values() {
        let pairs = group.iter().flat_map(|input| group.iter().map(move |answer| (input, answer)));
        let mut pairs = Vec::from_iter(pairs.filter(|(input, answer)| answer.may_answer(input)));
        pairs.sort_by_key(|(input, answer)| answer.distance_from(input));
        for (input, answer) in pairs {
            let is_free = !places.contains_key(&*answer.path)
                && match places.get(&*input.path) {
                    // Beside a whole case, `in/x-out` is another input and not a further answer.
                    Some((role, _)) => *role == Role::Input && !answer.is_filed_as_input(),
                    None => true,
                };
            if is_free {
                let name = answer.name_of_case_with(input);
                places.insert(&*input.path, (Role::Input, name.clone()));
                places.insert(&*answer.path, (Role::Answer, name));
            }
        }
    }
    places
}

impl Clues {
    fn of(path: String) -> Self {
        let (own_place, bare) = (identify(&path), without_txt(&path));
        let (stem, extension) = bare.rsplit_once('.').unwrap_or((bare, ""));
        let (stem, last_word) = match word_role(extension) {
            Some(role) => (stem, role),
            None if extension.eq_ignore_ascii_case("a") => (stem, Role::Answer),
            None => (bare, Role::Input),
        };
        let (shape, mut words) = take_role_words(stem);
        words.push(last_word);
        // USACO's `I.1` and `O.1` must have one shape too.
        let shape = format!("/{shape}").replace("/O.", "/I.").replace("/o.", "/i.");
        Clues { path, own_place, shape, words }
    }

    /// The last word in which two paths differ decides, so a word that they share means nothing.
    fn may_answer(&self, input: &Clues) -> bool {
        let deciding = self.words.iter().zip(&input.words).rfind(|(ours, theirs)| ours != theirs);
        // `large-output.in` is an input, but `output/1.in` is not.
        let is_marked_input = files::extension(without_txt(&self.path).as_ref()) == "in"
            && self.path.rsplit('/').nth(1).and_then(word_role) != Some(Role::Answer);
        let is_worded = !take_role_words(&input.path).1.is_empty();
        self.is_named_for(input)
            || deciding.is_some_and(|it| *it.0 == Role::Answer) && is_worded && !is_marked_input
    }

    /// Whether a judge would call this the input's answer. Polygon's `NAME` goes with `NAME.a`.
    fn is_named_for(&self, input: &Clues) -> bool {
        let Some((Role::Answer, name)) = &self.own_place else { return false };
        let place = input.own_place.as_ref();
        place.map_or(*name == input.path, |it| *it == (Role::Input, name.clone()))
    }

    fn is_filed_as_input(&self) -> bool {
        self.words.last() == Some(&Role::Input)
            && self.path.rsplit('/').find_map(folder_role) == Some(Role::Input)
    }

    fn distance_from(&self, input: &Clues) -> impl Ord {
        let unlike_words = self.words.iter().zip(&input.words).filter(|(a, b)| a != b).count();
        let is_unlike_style = self.own_place.is_some() != input.own_place.is_some();
        let looks_like_answer = input.words.last() == Some(&Role::Answer);
        (!self.is_named_for(input), looks_like_answer, is_unlike_style, unlike_words)
    }

    fn name_of_case_with(&self, input: &Clues) -> String {
        match &input.own_place {
            Some((_, name)) => name.clone(),
            None if self.is_named_for(input) => input.path.clone(),
            None => take_role_words(input.path.strip_suffix(".txt").unwrap_or(&input.path)).0,
        }
    }
}

/// A file's role and its case's name, from a path with `/` between its parts.
fn identify(path: &str) -> Option<Place> {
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
    let is_alike = |left: &u8, right: &u8| left.is_ascii_digit() == right.is_ascii_digit();
    for run in name.as_bytes().chunk_by(is_alike) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n(b'0', 20_usize.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}
