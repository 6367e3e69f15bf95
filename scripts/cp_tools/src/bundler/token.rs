//! Token trees that keep every byte of their source.

use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Lifetime,
    Literal,
    Mark,
    OuterDoc,
    InnerDoc,
    /// An opening bracket. What it encloses is in `inner`.
    Group,
    /// Ends every list of tokens: a closing bracket, or no text at the end of a file.
    End,
}

pub struct Token {
    pub kind: Kind,
    /// The white space and plain comments in front of the token.
    pub before: String,
    pub text: String,
    pub inner: Vec<Token>,
    pub file: Rc<str>,
    pub line: usize,
}

impl Token {
    pub fn error(&self, cause: &str) -> String {
        format!("{}:{}: {cause}", self.file, self.line)
    }
}

/// Look-ups that give `""` out of range, even below 0, to keep patterns short.
pub trait Tokens {
    fn text(&self, index: usize) -> &str;

    fn text_before(&self, index: usize, distance: usize) -> &str {
        self.text(index.wrapping_sub(distance))
    }
}

impl Tokens for [Token] {
    fn text(&self, index: usize) -> &str {
        self.get(index).map_or("", |token| &token.text)
    }
}

/// Calls `visit` with every token, as its list and its index there.
pub fn walk<'a>(tokens: &'a [Token], visit: &mut impl FnMut(&'a [Token], usize)) {
    for (index, token) in tokens.iter().enumerate() {
        visit(tokens, index);
        walk(&token.inner, visit);
    }
}

pub fn render(tokens: &[Token]) -> String {
    let mut text = String::new();
    walk(tokens, &mut |list, index| text.extend([&*list[index].before, &list[index].text]));
    text
}

/// Removes tokens and closes the gap, keeping the comments around them.
pub fn remove(tokens: &mut Vec<Token>, range: Range<usize>) {
    let start = range.start;
    let Some(first) = tokens.drain(range).next() else { return };
    let next = &mut tokens[start];
    if next.kind != Kind::End || !first.before.trim().is_empty() {
        next.before = first.before + next.before.trim_start();
    }
}
