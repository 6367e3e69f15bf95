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
        if let Some((place, rest)) = original_place(piece, origins) {
            drop_compilers_folder(&mut relocated);
            relocated.extend([&place, rest]);
        } else {
            relocated.extend([PLACE, piece]);
        }
    }
    relocated
}

/// A backtrace puts the folder in which the compiler ran before the file's name.
fn drop_compilers_folder(text: &mut String) {
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    let folder = last_line.trim_start().strip_prefix("at ").unwrap_or_default();
    if folder.ends_with(['/', '\\']) {
        text.truncate(text.len() - folder.len());
    }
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
    let mut renumbered = String::new();
    let mut quotes_bundle = false;
    for line in messages.split_inclusive('\n') {
        // Such a line names the file that the next ones quote.
        if matches!(line.trim_start().get(..4), Some("--> " | "::: ")) {
            quotes_bundle = line.contains(PLACE);
        }
        match renumber(line, origins) {
            Some(changed) if quotes_bundle => renumbered += &changed,
            _ => renumbered += line,
        }
    }
    relocate_places(&renumbered, origins)
}

/// The number keeps its width, so that rustc's marks stay below the right code.
fn renumber(quoted_line: &str, origins: &Origins) -> Option<String> {
    let (in_bundle, rest) = leading_number(quoted_line.trim_start())?;
    let (_, in_source) = origins.of(in_bundle)?;
    let width = quoted_line.len() - rest.len();
    Some(format!("{in_source:width$}{rest}"))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok()?;
    Some((number, rest))
}
