//! Splits Rust source into token trees.

use super::token::{render, Kind, Token, Tokens};
use crate::Result;
use std::rc::Rc;

/// Far beyond real code, and well within the stack of the passes that recurse.
const MAX_DEPTH: usize = 500;

pub fn lex(source: &str, file: &str) -> Result<Vec<Token>> {
    // rustc also drops these, and turns CRLF into LF even inside strings.
    let source = source.strip_prefix('\u{feff}').unwrap_or(source).replace("\r\n", "\n");
    let shebang = source.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
    let start = if shebang { line_length(&source) } else { 0 };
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
                let call = [2, 1].map(|distance| tokens.text_before(tokens.len(), distance));
                if call == ["stringify", "!"] {
                    token.text += &render(&std::mem::take(&mut token.inner));
                    token.kind = Kind::Literal;
                }
            } else if token.kind == Kind::End {
                match (opener, [opener.map_or("", |opener| &opener.text), &token.text]) {
                    (_, ["(", ")"] | ["[", "]"] | ["{", "}"] | ["", ""]) => {}
                    (Some(opener), [_, ""]) => return Err(opener.error("unclosed bracket")),
                    _ => return Err(token.error(&format!("unexpected `{}`", token.text))),
                }
                tokens.push(token);
                return Ok(tokens);
            }
            tokens.push(token);
        }
    }

    fn token(&mut self) -> Result<Token> {
        let mut before = String::new();
        loop {
            let (file, line) = (self.file.clone(), self.line);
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

/// The kind and length of what `text` starts with. Blanks and plain comments have no kind.
fn measure(text: &str) -> Option<(Option<Kind>, usize)> {
    let (kind, length) = match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'/', b'/', ..] => return Some((doc_kind(text), line_length(text))),
        [b'/', b'*', ..] => return Some((doc_kind(text), block_comment_length(text)?)),
        _ if text.starts_with(char::is_whitespace) => {
            return Some((None, text.len() - text.trim_start().len()))
        }
        [b'(' | b'[' | b'{', ..] => (Kind::Group, 1),
        [b')' | b']' | b'}', ..] => (Kind::End, 1),
        [b'"', ..] | [b'\'', b'\\', ..] => (Kind::Literal, quoted_length(text)?),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => (Kind::Literal, quoted_length(text)?),
        [b'\'', ..] => (Kind::Lifetime, 1 + word_length(&text[1..])),
        [b':', b':', ..] | [b'-' | b'=', b'>', ..] | [b'.', b'.', ..] => (Kind::Mark, 2),
        [b'0'..=b'9', ..] => (Kind::Literal, word_length(text)),
        _ if word_length(text) == 0 => (Kind::Mark, 1),
        _ => word_or_raw_string(text)?,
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
    let (mut end, mut depth) = (2, 1);
    while depth > 0 {
        (end, depth) = match text.as_bytes().get(end..end + 2)? {
            b"/*" => (end + 2, depth + 1),
            b"*/" => (end + 2, depth - 1),
            _ => (end + 1, depth),
        };
    }
    Some(end)
}

fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut end) = (text.as_bytes(), 1);
    while *bytes.get(end)? != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(end + 1)
}

/// The prefix of a plain `b"..."` can stay a word of its own, but a raw one changes the rules.
fn word_or_raw_string(text: &str) -> Option<(Kind, usize)> {
    let (word, rest) = text.split_at(word_length(text));
    let hashes = rest.len() - rest.trim_start_matches('#').len();
    Some(match (word, rest[hashes..].strip_prefix('"')) {
        ("r" | "br" | "cr", Some(body)) => {
            let closer = format!("\"{}", &rest[..hashes]);
            (Kind::Literal, text.len() - body.len() + body.find(&closer)? + closer.len())
        }
        ("r", None) if hashes == 1 => (Kind::Word, 2 + word_length(&text[2..])),
        _ => (Kind::Word, word.len()),
    })
}
