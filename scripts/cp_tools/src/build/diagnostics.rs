//! Points what rustc and a panic say about a bundle at the user's own files.

use crate::bundler::Origins;

/// The name under which a bundle is compiled.
pub const FILE: &str = "bundle.rs";
const PLACE: &str = "bundle.rs:";

/// Replaces each `bundle.rs:LINE`, with its `:COLUMN` if it has one.
pub fn relocate_places(text: &str, origins: &Origins) -> String {
    let mut pieces = text.split(PLACE);
    let mut relocated = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        match original_place(piece, origins) {
            Some((place, rest)) => {
                // A backtrace puts the folder in which the compiler ran before the file's name.
                let last_line = relocated.rsplit('\n').next().unwrap_or_default();
                let folder = last_line.trim_start().strip_prefix("at ");
                let folder = folder.filter(|it| it.ends_with(['/', '\\'])).unwrap_or_default();
                relocated.truncate(relocated.len() - folder.len());
                relocated.extend([&place, rest]);
            }
            None => relocated.extend([PLACE, piece]),
        }
    }
    relocated
}

/// Gives the user's place for the numbers at the start of the text, and the rest of the text.
fn original_place<'a>(text: &'a str, origins: &Origins) -> Option<(String, &'a str)> {
    let (number, rest) = leading_number(text)?;
    let (file, line) = origins.of(number)?;
    Some(match rest.strip_prefix(':').and_then(leading_number) {
        Some((column, rest)) => (format!("{file}:{line}:{}", origins.column(number, column)), rest),
        None => (format!("{file}:{line}"), rest),
    })
}

/// Also renumbers the lines that rustc quotes.
pub fn relocate(messages: &str, origins: &Origins) -> String {
    let mut quotes_bundle = false;
    let renumber = |line: &str| {
        if matches!(line.trim_start().get(..4), Some("--> " | "::: ")) {
            quotes_bundle = line.contains(PLACE);
        }
        let quoted = leading_number(line.trim_start()).filter(|_| quotes_bundle);
        match quoted.and_then(|(number, rest)| Some((origins.of(number)?.1, rest))) {
            Some((number, rest)) => format!("{number:0$}{rest}", line.len() - rest.len()),
            None => line.into(),
        }
    };
    relocate_places(&String::from_iter(messages.split_inclusive('\n').map(renumber)), origins)
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
