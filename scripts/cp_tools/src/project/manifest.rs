//! Reads a Cargo.toml as a flat list of dotted keys and values.

use crate::system::files;
use crate::Result;
use std::iter::Peekable;
use std::path::Path;

pub struct Manifest {
    pub text: String,
    pub entries: Vec<Entry>,
}

/// An array is an entry with the value `[`, and then one entry per element.
pub struct Entry {
    pub key: String,
    pub value: String,
    /// Where the value starts in the text.
    pub offset: usize,
}

impl Manifest {
    pub fn load(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let entries = parse(&text).ok_or(format!("{} is not valid TOML", path.display()))?;
        Ok(Manifest { text, entries })
    }

    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }
}

/// A word, a quoted string or a punctuation mark, with its offset.
type Piece<'a> = (usize, &'a str);

fn split(text: &str) -> Option<Vec<Piece<'_>>> {
    let is_mark = |c: char| "[]{}=,".contains(c);
    let mut pieces = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let triple = rest.starts_with(&first.to_string().repeat(3));
                let quote = &rest.as_bytes()[..if triple { 3 } else { 1 }];
                let mut end = quote.len();
                while !rest.as_bytes().get(end..)?.starts_with(quote) {
                    end += if first == '"' && rest.as_bytes().get(end)? == &b'\\' { 2 } else { 1 };
                }
                end + quote.len()
            }
            _ if is_mark(first) => 1,
            _ => rest
                .find(|c: char| is_mark(c) || c.is_whitespace() || "#\"'".contains(c))
                .unwrap_or(rest.len()),
        };
        if first != '#' {
            pieces.push((text.len() - rest.len(), &rest[..length]));
        }
        rest = rest[length..].trim_start();
    }
    Some(pieces)
}

struct Parser<'a> {
    pieces: Peekable<std::vec::IntoIter<Piece<'a>>>,
    entries: Vec<Entry>,
}

fn parse(text: &str) -> Option<Vec<Entry>> {
    let mut parser = Parser { pieces: split(text)?.into_iter().peekable(), entries: Vec::new() };
    let mut table = String::new();
    while parser.pieces.peek().is_some() {
        if parser.eat("[") {
            parser.eat("[");
            table = parser.key_until("]")? + ".";
            parser.eat("]");
        } else {
            let key = parser.key_until("=")?;
            parser.value(&format!("{table}{key}"))?;
        }
    }
    Some(parser.entries)
}

fn unquote(piece: &str) -> &str {
    piece.trim_matches(['"', '\''])
}

impl Parser<'_> {
    fn eat(&mut self, mark: &str) -> bool {
        self.pieces.next_if(|piece| piece.1 == mark).is_some()
    }

    fn key_until(&mut self, mark: &str) -> Option<String> {
        let mut key = String::new();
        while !self.eat(mark) {
            let (_, piece) = self.pieces.next()?;
            let joined = key.is_empty() || key.ends_with('.') || piece.starts_with('.');
            key += unquote(joined.then_some(piece)?);
        }
        Some(key)
    }

    fn value(&mut self, key: &str) -> Option<()> {
        let (offset, piece) = self.pieces.next()?;
        if piece != "{" {
            self.entries.push(Entry { key: key.into(), value: unquote(piece).into(), offset });
        }
        while piece == "[" && !self.eat("]") {
            self.value(key)?;
            self.eat(",");
        }
        while piece == "{" && !self.eat("}") {
            let inner = self.key_until("=")?;
            self.value(&format!("{key}.{inner}"))?;
            self.eat(",");
        }
        Some(())
    }
}
