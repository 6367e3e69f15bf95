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
    let mut by_name = BTreeMap::<String, Case>::new();
    let mut strays = Vec::new();
    for (file, clues) in found.into_iter().zip(&clues) {
        let place = places.remove(&*clues.path).or(clues.own_place.clone());
        if let Some((role, name)) = place {
            by_name.entry(name).or_default().add(role, file);
        } else if !is_no_case(&file) {
            strays.push(file);
        }
    }
    let mut cases = Vec::from_iter(by_name.into_iter().map(|(name, case)| Case { name, ..case }));
    cases.sort_by_cached_key(|case| (!case.is_sample(), numeric_key(&case.name)));
    (cases, strays)
}

/// Where the other halves of a folder's cases can be, as `output` is for `input`.
pub fn folders_of_partners(dir: &Path) -> Vec<PathBuf> {
    let name = files::name(dir);
    if roles_in(&name).is_empty() {
        return vec![dir.into()];
    }
    let Some(Ok(mut siblings)) = dir.parent().map(files::list) else { return vec![dir.into()] };
    let shape = shape_of(&name);
    siblings.retain(|sibling| sibling.is_dir() && shape_of(&files::name(sibling)) == shape);
    siblings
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
        for (input, answer) in possible_pairs(group) {
            let is_input_free = match places.get(&*input.path) {
                // Beside a whole case, `in/x-out` is another input and not a further answer.
                Some((role, _)) => *role == Role::Input && !answer.is_filed_as_input(),
                None => true,
            };
            if is_input_free && !places.contains_key(&*answer.path) {
                let name = answer.name_of_case_with(input);
                places.insert(&*input.path, (Role::Input, name.clone()));
                places.insert(&*answer.path, (Role::Answer, name));
            }
        }
    }
    places
}

/// Each input with each file that may be its answer. The likeliest pairs come first.
fn possible_pairs<'a>(group: &[&'a Clues]) -> Vec<(&'a Clues, &'a Clues)> {
    let mut pairs = Vec::new();
    for &input in group {
        for &answer in group {
            if answer.may_answer(input) {
                pairs.push((input, answer));
            }
        }
    }
    pairs.sort_by_key(|(input, answer)| answer.distance_from(input));
    pairs
}

impl Clues {
    fn of(path: String) -> Self {
        let bare = without_txt(&path);
        let (stem, extension) = bare.rsplit_once('.').unwrap_or((bare, ""));
        // Polygon's `.a` marks an answer, but the word `a` elsewhere in a name does not.
        let is_polygon_answer = extension.eq_ignore_ascii_case("a");
        let last_word = if is_polygon_answer { Some(Role::Answer) } else { word_role(extension) };
        let stem = if last_word.is_some() { stem } else { bare };
        let mut words = roles_in(stem);
        words.push(last_word.unwrap_or(Role::Input));
        // USACO's `I.1` and `O.1` must have one shape too.
        let shape = format!("/{}", shape_of(stem)).replace("/O.", "/I.").replace("/o.", "/i.");
        Clues { own_place: identify(&path), path, shape, words }
    }

    /// The last word in which two paths differ decides, so a word that they share means nothing.
    fn may_answer(&self, input: &Clues) -> bool {
        if self.is_named_for(input) {
            return true;
        }
        let deciding = self.words.iter().zip(&input.words).rfind(|(ours, theirs)| ours != theirs);
        let Some((Role::Answer, _)) = deciding else { return false };
        // `large-output.in` is an input, but `output/1.in` is not.
        let folder = self.path.rsplit('/').nth(1).unwrap_or_default();
        let is_marked_input = files::extension(without_txt(&self.path).as_ref()) == "in"
            && word_role(folder) != Some(Role::Answer);
        !is_marked_input && !roles_in(&input.path).is_empty()
    }

    /// Whether a judge would call this the input's answer. Polygon's `NAME` goes with `NAME.a`.
    fn is_named_for(&self, input: &Clues) -> bool {
        let Some((Role::Answer, name)) = &self.own_place else { return false };
        match &input.own_place {
            Some((role, inputs_name)) => *role == Role::Input && inputs_name == name,
            None => input.path == *name,
        }
    }

    fn is_filed_as_input(&self) -> bool {
        self.words.last() == Some(&Role::Input)
            && self.path.rsplit('/').find_map(folder_role) == Some(Role::Input)
    }

    /// Of the ways in which two files are unlike, the first in the result weighs most.
    fn distance_from(&self, input: &Clues) -> impl Ord {
        let unlike_words = self.words.iter().zip(&input.words).filter(|(a, b)| a != b).count();
        let is_unlike_style = self.own_place.is_some() != input.own_place.is_some();
        let looks_like_answer = input.words.last() == Some(&Role::Answer);
        (!self.is_named_for(input), looks_like_answer, is_unlike_style, unlike_words)
    }

    fn name_of_case_with(&self, input: &Clues) -> String {
        if let Some((_, name)) = &input.own_place {
            name.clone()
        } else if self.is_named_for(input) {
            input.path.clone()
        } else {
            shape_of(input.path.strip_suffix(".txt").unwrap_or(&input.path))
        }
    }
}

/// A file's role and its case's name, from a path with `/` between its parts.
fn identify(path: &str) -> Option<Place> {
    let mut parts = Vec::from_iter(path.split('/'));
    let file = parts.pop()?;
    let mut by_folder = None;
    // The innermost `in` or `out` counts, and `in/1` and `out/1` must get one name.
    if let Some(folder) = parts.iter_mut().rfind(|part| folder_role(part).is_some()) {
        by_folder = folder_role(folder);
        *folder = "in";
    }
    let (role, name) = identify_file(file, by_folder)?;
    parts.push(&name);
    Some((role, parts.join("/")))
}

/// `by_folder` is the role that the file's folders give it, which its own name overrules.
fn identify_file(file: &str, by_folder: Option<Role>) -> Option<Place> {
    let bare = without_txt(file);
    let (stem, extension) = bare.rsplit_once('.').unwrap_or((bare, ""));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match (&*stem.to_lowercase(), &*extension.to_lowercase()) {
        (_, "in") => return Some((Role::Input, stem.into())),
        (_, "out" | "ans" | "a") => return Some((Role::Answer, stem.into())),
        ("i", number) if is_number(number) => return Some((Role::Input, format!("I.{number}"))),
        ("o", number) if is_number(number) => return Some((Role::Answer, format!("I.{number}"))),
        _ => {}
    }
    if is_no_case(file.as_ref()) {
        None
    } else if let Some(role) = by_folder {
        Some((role, bare.into()))
    } else if is_number(file) {
        Some((Role::Input, file.into()))
    } else {
        None
    }
}

/// The text with every word such as `input` or `ans` spelled `in`.
fn shape_of(text: &str) -> String {
    let characters = Vec::from_iter(text.chars());
    let mut shape = String::new();
    for run in characters.chunk_by(|left, right| left.is_alphabetic() == right.is_alphabetic()) {
        let word = String::from_iter(run);
        shape += if word_role(&word).is_some() { "in" } else { &word };
    }
    shape
}

/// The role of each such word in the text.
fn roles_in(text: &str) -> Vec<Role> {
    text.split(|c: char| !c.is_alphabetic()).filter_map(word_role).collect()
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
    const WIDTH: usize = 20;
    let mut key = Vec::new();
    let is_alike = |left: &u8, right: &u8| left.is_ascii_digit() == right.is_ascii_digit();
    for run in name.as_bytes().chunk_by(is_alike) {
        if run[0].is_ascii_digit() {
            let padding = WIDTH.saturating_sub(run.len());
            key.extend(std::iter::repeat_n(b'0', padding));
        }
        key.extend(run);
    }
    key
}
