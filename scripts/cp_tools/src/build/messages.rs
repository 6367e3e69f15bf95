//! Reads rustc's messages from its JSON. Decisions go by codes and spans, as its wording changes.

use super::diagnostics::FILE;
use crate::system::json::Json;

pub const AS_JSON: &str = "--error-format=json";

pub struct Message {
    pub is_error: bool,
    /// Such as `E0425` or the name of a lint. Some messages have none.
    pub code: Option<String>,
    pub headline: String,
    /// All of it, as rustc would print it.
    pub rendered: String,
    /// Where it lies in the bundle. In a macro's text, the calls that led there follow.
    pub spans: Vec<Span>,
    /// Whether one of its notes points into the bundle, rather than into std or nowhere.
    pub has_note_in_bundle: bool,
}

pub struct Span {
    pub line: usize,
    pub text_of_line: String,
    /// The part of that line which rustc underlines.
    pub marked: String,
}

/// A line that is not JSON, such as a complaint of rustup, is a message of no kind.
pub fn read(stderr: &[u8]) -> Vec<Message> {
    String::from_utf8_lossy(stderr).lines().map(Message::of).collect()
}

pub fn rendered(messages: &[Message]) -> String {
    messages.iter().map(|message| &*message.rendered).collect()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Message {
    fn of(line: &str) -> Self {
        let json = Json::parse(line).unwrap_or(Json::Null);
        let primary = json["spans"].items().iter().find(|span| span["is_primary"].is_true());
        let mut span = primary.unwrap_or(&Json::Null);
        let mut spans = Vec::new();
        while *span != Json::Null {
            spans.extend(Span::of(span));
            span = &span["expansion"]["span"];
        }
        let children = json["children"].items().iter();
        let notes = children.filter(|child| child["level"].text() == Some("note"));
        let mut spans_of_notes = notes.flat_map(|note| note["spans"].items());
        let rendered = match json["rendered"].text() {
            Some(text) => text.into(),
            None => format!("{line}\n"),
        };
        Message {
            is_error: json["level"].text() == Some("error"),
            code: json["code"]["code"].text().map(String::from),
            headline: json["message"].text().unwrap_or(line).into(),
            rendered,
            spans,
            has_note_in_bundle: spans_of_notes.any(|span| Span::of(span).is_some()),
        }
    }

    pub fn has_code_in(&self, codes: &[&str]) -> bool {
        self.code.as_deref().is_some_and(|code| codes.contains(&code))
    }

    /// The line on which it lies, or on which the outermost macro is called.
    pub fn outer_line(&self) -> Option<usize> {
        Some(self.spans.last()?.line)
    }

    /// The words that it underlines.
    pub fn marked_words(&self) -> impl Iterator<Item = &str> {
        words(self.spans.first().map(|span| &*span.marked).unwrap_or_default())
    }
}

impl Span {
    /// `None` outside the bundle.
    fn of(json: &Json) -> Option<Self> {
        if json["file_name"].text() != Some(FILE) {
            return None;
        }
        let quoted = json["text"].items().first()?;
        let text_of_line = quoted["text"].text()?.to_string();
        // rustc counts characters, and starts at 1.
        let offset =
            |field: &str| (quoted[field].number().unwrap_or(1.0) as usize).saturating_sub(1);
        let (start, end) = (offset("highlight_start"), offset("highlight_end"));
        let marked = text_of_line.chars().take(end).skip(start).collect();
        Some(Span { line: json["line_start"].number()? as usize, text_of_line, marked })
    }
}
