//! Token trees that keep every byte of their source.

use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// `$crate` in a macro of the crate with this index. Only the pruner makes these.
    DollarCrate(usize),
    Lifetime,
    Literal,
    Mark,
    OuterDoc,
    InnerDoc,
    /// A comment that stays whatever else goes, such as a licence.
    Notice,
    /// An opening bracket. What it encloses is in `inner`.
    Group,
    /// Ends every list of tokens: a closing bracket, or no text at the end of a file.
    End,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    /// The white space and plain comments in front of the token.
    pub before: String,
    /// This can be several of Rust's tokens. The lexer makes one literal of all that
    /// `stringify!` is given, and later stages edit the text in place: `crate` becomes
    /// `crate::algo`, `a` becomes `a as b`, and a test for a feature becomes `all()`.
    pub text: String,
    pub inner: Vec<Token>,
    pub file: Rc<str>,
    pub line: usize,
}

impl Token {
    pub fn error(&self, cause: &str) -> String {
        format!("{}:{}: {cause}", self.file, self.line)
    }

    /// A copy that encloses other tokens.
    pub fn around(&self, inner: Vec<Token>) -> Token {
        Token {
            before: self.before.clone(),
            text: self.text.clone(),
            inner,
            file: self.file.clone(),
            ..*self
        }
    }

    /// Whether it is a word, or stands where one can.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::DollarCrate(_))
    }

    /// A word without the `r#` that lets it be a keyword.
    pub fn name(&self) -> &str {
        self.text.strip_prefix("r#").unwrap_or(&self.text)
    }
}

/// Look-ups that give `""` out of range, even below 0, to keep patterns short.
pub trait Tokens {
    fn text(&self, index: usize) -> &str;

    fn text_before(&self, index: usize, distance: usize) -> &str {
        self.text(index.wrapping_sub(distance))
    }

    /// The texts of several tokens in a row, to be matched against a pattern.
    fn texts<const COUNT: usize>(&self, start: usize) -> [&str; COUNT] {
        std::array::from_fn(|offset| self.text(start.wrapping_add(offset)))
    }

    /// The same for the tokens that end just before `index`.
    fn texts_before<const COUNT: usize>(&self, index: usize) -> [&str; COUNT] {
        self.texts(index.wrapping_sub(COUNT))
    }
}

impl Tokens for [Token] {
    fn text(&self, index: usize) -> &str {
        self.get(index).map_or("", |token| &token.text)
    }
}

/// Every token, as its list and its index there. A group comes before the tokens in it.
pub fn walk(tokens: &[Token]) -> impl Iterator<Item = (&[Token], usize)> {
    walk_skipping(tokens, |_, _| None)
}

/// Like `walk`, but where `skip` gives a later index of the list, it goes on from there.
pub fn walk_skipping(
    tokens: &[Token],
    skip: impl Fn(&[Token], usize) -> Option<usize>,
) -> impl Iterator<Item = (&[Token], usize)> {
    let mut pending = vec![(tokens, 0)];
    std::iter::from_fn(move || loop {
        let (list, index) = pending.pop()?;
        if let Some(later) = skip(list, index) {
            pending.push((list, later));
        } else if index < list.len() {
            pending.push((list, index + 1));
            pending.push((&list[index].inner, 0));
            return Some((list, index));
        }
    })
}

/// Calls `edit` with every list of tokens, outer ones first.
pub fn edit_lists(tokens: &mut Vec<Token>, edit: &mut impl FnMut(&mut Vec<Token>)) {
    edit(tokens);
    for group in tokens.iter_mut().filter(|token| token.kind == Kind::Group) {
        edit_lists(&mut group.inner, edit);
    }
}

pub fn words(tokens: &[Token]) -> Vec<&str> {
    let all = walk(tokens).map(|(list, index)| &list[index]);
    all.filter(|token| token.kind == Kind::Word).map(Token::name).collect()
}

pub fn render(tokens: &[Token]) -> String {
    walk(tokens).flat_map(|(list, index)| [&*list[index].before, &list[index].text]).collect()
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

/// Removes an item with the comments above it, and the one after it on its last line.
pub fn remove_with_comments(tokens: &mut Vec<Token>, range: Range<usize>) {
    let start = range.start;
    let Some(first) = tokens.drain(range).next() else { return };
    // The remark on the line of the previous item is that item's, and stays.
    let (remark, _) = split_remark(if start == 0 { "" } else { &first.before });
    let (_, rest) = split_remark(&tokens[start].before);
    let gap = if rest.starts_with('\n') { "" } else { "\n" };
    let would_start_blank = start == 0 && rest.starts_with("\n\n");
    let rest = if would_start_blank { &rest[1..] } else { rest };
    tokens[start].before = format!("{remark}{gap}{rest}");
}

/// Splits the gap before a token into the end of the previous token's line, and the rest.
fn split_remark(before: &str) -> (&str, &str) {
    match before.find('\n') {
        // A block comment may go on past that line, and must not be cut in two.
        Some(end) if !before[..end].contains("/*") => before.split_at(end),
        _ => ("", before),
    }
}
