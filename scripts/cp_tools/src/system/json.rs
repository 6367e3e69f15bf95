//! Reads JSON, as cargo, rustc and the browser write it.

use crate::Result;
use std::ops::Index;

/// Bounds the parser's recursion.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Json> {
        let mut parser = Parser { rest: text };
        let cause = match parser.value(0) {
            Ok(value) if parser.rest.trim_ascii().is_empty() => return Ok(value),
            Ok(_) => "text after the end",
            Err(cause) => cause,
        };
        let offset = text.len() - parser.rest.len();
        Err(format!("invalid JSON at byte {offset}: {cause}"))
    }

    pub fn text(&self) -> Option<&str> {
        let Json::Text(text) = self else { return None };
        Some(text)
    }

    pub fn number(&self) -> Option<f64> {
        let Json::Number(number) = self else { return None };
        Some(*number)
    }

    pub fn is_true(&self) -> bool {
        *self == Json::Bool(true)
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Json] {
        let Json::List(items) = self else { return &[] };
        items
    }

    /// Empty unless this is an object.
    pub fn fields(&self) -> &[(String, Json)] {
        let Json::Object(fields) = self else { return &[] };
        fields
    }
}

/// A missing field reads as null, so that look-ups can be chained.
impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, wanted: &str) -> &Json {
        match self.fields().iter().find(|(name, _)| name == wanted) {
            Some((_, value)) => value,
            None => &Json::Null,
        }
    }
}

type Parsed<T> = Result<T, &'static str>;

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    /// Skips blanks, and then the mark if it comes next.
    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        let Some(rest) = self.rest.strip_prefix(mark) else { return false };
        self.rest = rest;
        true
    }

    fn value(&mut self, depth: usize) -> Parsed<Json> {
        if depth > MAX_DEPTH {
            Err("nested too deeply")
        } else if self.eat("{") {
            self.sequence("}", |parser| parser.field(depth + 1)).map(Json::Object)
        } else if self.eat("[") {
            self.sequence("]", |parser| parser.value(depth + 1)).map(Json::List)
        } else if self.eat("\"") {
            self.string().map(Json::Text)
        } else if self.eat("true") {
            Ok(Json::Bool(true))
        } else if self.eat("false") {
            Ok(Json::Bool(false))
        } else if self.eat("null") {
            Ok(Json::Null)
        } else {
            self.number().map(Json::Number)
        }
    }

    fn number(&mut self) -> Parsed<f64> {
        let rest = self.rest.trim_start_matches(|c| "+-.0123456789eE".contains(c));
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        digits.parse().map_err(|_| "expected a value")
    }

    fn sequence<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() && !self.eat(",") {
                return Err("expected a comma or a closing bracket");
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn field(&mut self, depth: usize) -> Parsed<(String, Json)> {
        if !self.eat("\"") {
            return Err("expected a field's name");
        }
        let name = self.string()?;
        if !self.eat(":") {
            return Err("expected a colon");
        }
        Ok((name, self.value(depth)?))
    }

    /// The rest of a string, after its opening quote.
    fn string(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            let length = self.rest.find(['"', '\\']).ok_or("unclosed string")?;
            let (plain, rest) = self.rest.split_at(length);
            text += plain;
            self.rest = rest;
            if self.eat("\"") {
                return Ok(text);
            }
            // Escapes in a row are decoded together, because one character can take two escapes.
            let mut units = Vec::new();
            while self.rest.starts_with('\\') {
                units.push(self.escape().ok_or("invalid escape")?);
            }
            text += &String::from_utf16_lossy(&units);
        }
    }

    fn escape(&mut self) -> Option<u16> {
        let (unit, length) = match *self.rest.as_bytes().get(1)? {
            b'u' => (u16::from_str_radix(self.rest.get(2..6)?, 16).ok()?, 6),
            b'b' => (0x08, 2),
            b't' => (0x09, 2),
            b'n' => (0x0a, 2),
            b'f' => (0x0c, 2),
            b'r' => (0x0d, 2),
            itself @ (b'"' | b'\\' | b'/') => (itself.into(), 2),
            _ => return None,
        };
        self.rest = &self.rest[length..];
        Some(unit)
    }
}

#[cfg(test)]
mod tests {
    use super::Json;

    #[test]
    fn reads_every_kind_of_value() {
        let text = r#" {"a": [1, -2.5e-3, true, false, null, {}, []], "b": {"c": " é"}} "#;
        let json = Json::parse(text).unwrap();
        let expected =
            "[Number(1.0), Number(-0.0025), Bool(true), Bool(false), Null, Object([]), List([])]";
        assert_eq!(format!("{:?}", json["a"].items()), expected);
        assert_eq!(json["b"]["c"].text(), Some(" é"));
        assert_eq!(json["missing"]["deeper"], Json::Null);
    }

    #[test]
    fn decodes_escapes() {
        let json = Json::parse(r#""\"\\\/\b\f\n\r\t \u00e9\ud83d\ude00 \ud83d \\n""#).unwrap();
        assert_eq!(json.text(), Some("\"\\/\x08\x0c\n\r\t é😀 \u{fffd} \\n"));
    }

    #[test]
    fn refuses_what_is_not_json() {
        let deep = "[".repeat(100_000);
        for text in [
            "",
            "[1,]",
            "[,1]",
            "[1 2]",
            "{a:1}",
            "{\"a\" 1}",
            "\"a",
            "\"\\é\"",
            "\"\\u1é\"",
            "1 1",
            "NaN",
            &deep,
        ] {
            assert!(Json::parse(text).unwrap_err().starts_with("invalid JSON at byte"), "{text}");
        }
    }
}
