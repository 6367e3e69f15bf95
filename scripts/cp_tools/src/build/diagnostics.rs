//! Reads what rustc and a panic say about a bundle, and points it at the user's own files.

use crate::bundler::Origins;

/// The name under which a bundle is compiled.
pub const FILE: &str = "bundle.rs";
const PLACE: &str = "bundle.rs:";

/// Replaces each `bundle.rs:LINE`.
pub fn relocate_places(text: &str, origins: &Origins) -> String {
    let mut pieces = text.split(PLACE);
    let mut relocated = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        match leading_number(piece).and_then(|(line, rest)| Some((origins.of(line)?, rest))) {
            Some(((file, line), rest)) => relocated += &format!("{file}:{line}{rest}"),
            None => relocated.extend([PLACE, piece]),
        }
    }
    relocated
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

/// The line of the bundle at which each error lies, unless that is in a macro's text.
pub fn error_lines(messages: &str) -> impl Iterator<Item = usize> + '_ {
    errors(messages).filter(|error| !error.contains("in this macro invocation")).filter_map(
        |error| {
            let place = error.lines().nth(1)?.split_once(PLACE)?.1;
            Some(leading_number(place)?.0)
        },
    )
}

/// The names that an error quotes in its first line, or as a trait.
pub fn missing_names(messages: &str) -> impl Iterator<Item = &str> {
    let quotations = errors(messages).flat_map(|error| {
        let in_headline = error.lines().take(1).flat_map(|line| line.split('`').skip(1).step_by(2));
        let traits =
            error.split("trait `").skip(1).filter_map(|rest| rest.split(['`', '<']).next());
        in_headline.chain(traits)
    });
    quotations.filter_map(|path| path.rsplit("::").next())
}

fn errors(messages: &str) -> impl Iterator<Item = &str> {
    messages.split("\n\n").filter(|message| message.starts_with("error"))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
