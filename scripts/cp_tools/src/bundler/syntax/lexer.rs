//! Splits Rust source into token trees.

use super::token::{render, Kind, Token, Tokens};
use crate::Result;
use std::rc::Rc;

/// Far beyond real code, and well within the stack of the passes that recurse.
const MAX_DEPTH: usize = 500;

pub fn lex(source: &str, file: &str) -> Result<Vec<Token>> {
    // rustc also drops these, and turns CRLF into LF even inside strings.
    let source = source.strip_prefix('\u{feff}').unwrap_or(source).replace("\r\n", "\n");
    let is_attribute = |rest: &str| rest.trim_start().starts_with('[');
    let has_shebang = source.strip_prefix("#!").is_some_and(|rest| !is_attribute(rest));
    let start = if has_shebang { line_length(&source) } else { 0 };
    Lexer { rest: &source[start..], file: file.into(), line: 1 }.list(None, 0)
}

/// Makes tokens of a well-formed text of our own, and gives them the file and line of `place`.
pub fn invent(text: &str, place: &Token) -> Vec<Token> {
    let mut lexer = Lexer { rest: text, file: place.file.clone(), line: place.line };
    let mut tokens = lexer.list(None, 0).unwrap_or_default();
    tokens.pop();
    tokens
}

/// Adds items at the end of a module.
pub fn append(module: &mut Vec<Token>, items: Vec<Token>) {
    let end = module.len() - 1;
    module.splice(end..end, items);
}

struct Lexer<'a> {
    rest: &'a str,
    file: Rc<str>,
    line: usize,
}

impl Lexer<'_> {
    fn list(&mut self, opener: Option<&Token>, depth: usize) -> Result<Vec<Token>> {
        let mut tokens: Vec<Token> = Vec::new();
        loop {
            let mut token = self.token()?;
            if token.kind == Kind::Group {
                if depth == MAX_DEPTH {
                    return Err(token.error("brackets are nested too deeply"));
                }
                token.inner = self.list(Some(&token), depth + 1)?;
                // What `stringify!` is given is text, and no pass must take it for code.
                if tokens.texts_before(tokens.len()) == ["stringify", "!"] {
                    token.text += &render(&std::mem::take(&mut token.inner));
                    token.kind = Kind::Literal;
                }
            } else if token.kind == Kind::End {
                check_closer(opener, &token)?;
                tokens.push(token);
                return Ok(tokens);
            }
            tokens.push(token);
        }
    }

    fn token(&mut self) -> Result<Token> {
        let mut before = String::new();
        loop {
            let file = self.file.clone();
            let line = self.line;
            let unclosed = || format!("{file}:{line}: unclosed string or comment");
            let (kind, length) = measure(self.rest).ok_or_else(unclosed)?;
            let (text, rest) = self.rest.split_at(length);
            self.rest = rest;
            self.line += text.matches('\n').count();
            let Some(kind) = kind else {
                before += text;
                continue;
            };
            return Ok(Token { kind, before, text: text.into(), inner: Vec::new(), file, line });
        }
    }
}

/// Only the end of the file, which has no text, closes a list without an opener.
fn check_closer(opener: Option<&Token>, closer: &Token) -> Result<()> {
    let opening = opener.map_or("", |opener| &opener.text);
    if matches!((opening, &*closer.text), ("(", ")") | ("[", "]") | ("{", "}") | ("", "")) {
        return Ok(());
    }
    match opener {
        Some(opener) if closer.text.is_empty() => Err(opener.error("unclosed bracket")),
        _ => Err(closer.error(&format!("unexpected `{}`", closer.text))),
    }
}

/// The kind and length of what `text` starts with. Blanks and plain comments have no kind.
fn measure(text: &str) -> Option<(Option<Kind>, usize)> {
    if text.starts_with(char::is_whitespace) {
        return Some((None, text.len() - text.trim_start().len()));
    }
    let (kind, length) = match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'/', b'/', ..] => return Some((doc_kind(text), line_length(text))),
        [b'/', b'*', ..] => return Some((doc_kind(text), block_comment_length(text)?)),
        [b'(' | b'[' | b'{', ..] => (Kind::Group, 1),
        [b')' | b']' | b'}', ..] => (Kind::End, 1),
        [b'"', ..] | [b'\'', b'\\', ..] => (Kind::Literal, quoted_length(text)?),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => (Kind::Literal, quoted_length(text)?),
        [b'\'', ..] => (Kind::Lifetime, 1 + word_length(&text[1..])),
        [b':', b':', ..] | [b'-' | b'=', b'>', ..] | [b'.', b'.', ..] => (Kind::Mark, 2),
        [b'0'..=b'9', ..] => (Kind::Literal, word_length(text)),
        _ => word_or_mark(text)?,
    };
    Some((Some(kind), length))
}

fn doc_kind(comment: &str) -> Option<Kind> {
    match &comment.as_bytes()[1..] {
        [_, b'!', ..] => Some(Kind::InnerDoc),
        [b'/', b'/', b'/', ..] | [b'*', b'*', b'*' | b'/', ..] => None,
        [b'/', b'/', ..] | [b'*', b'*', ..] => Some(Kind::OuterDoc),
        _ => None,
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    let in_word = |c: char| c == '_' || c.is_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
    text.len() - text.trim_start_matches(in_word).len()
}

fn block_comment_length(text: &str) -> Option<usize> {
    let mut end = 2;
    let mut depth = 1;
    while depth > 0 {
        match text.as_bytes().get(end..end + 2)? {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                end += 1;
                continue;
            }
        }
        end += 2;
    }
    Some(end)
}

fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut end = 1;
    while *bytes.get(end)? != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(end + 1)
}

/// The prefix of a plain `b"..."` can stay a word of its own, but a raw one changes the rules.
fn word_or_mark(text: &str) -> Option<(Kind, usize)> {
    let (word, rest) = text.split_at(word_length(text));
    if word.is_empty() {
        return Some((Kind::Mark, 1));
    }
    let hashes = rest.len() - rest.trim_start_matches('#').len();
    Some(match (word, rest[hashes..].strip_prefix('"')) {
        ("r" | "br" | "cr", Some(body)) => {
            let closer = format!("\"{}", &rest[..hashes]);
            let body_start = text.len() - body.len();
            (Kind::Literal, body_start + body.find(&closer)? + closer.len())
        }
        ("r", None) if hashes == 1 => (Kind::Word, 2 + word_length(&text[2..])),
        _ => (Kind::Word, word.len()),
    })
}
