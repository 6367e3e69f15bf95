//! Expands one call of a `macro_rules!` macro, to see which items it gives. Fragments are
//! told apart by their look and not parsed, so a call that is not understood gives `None`.

use super::items::{self, item_at};
use super::token::{walk, Kind, Token, Tokens};
use super::{angles_length, is_name};

/// Operators that the lexer leaves in pieces, and that are one `tt`.
const OPERATORS: &str = "<<= >>= ..= == != <= >= && || << >> += -= *= /= %= ^= &= |=";

/// What a variable matched, and in which turn of each repetition around it.
struct Capture<'a> {
    name: &'a str,
    turns: Vec<usize>,
    tokens: &'a [Token],
}

/// `rules` is the body of the definition.
pub fn expand(rules: &[Token], input: &[Token]) -> Option<Vec<Token>> {
    for rule in rules.windows(3).filter(|rule| rule.text(1) == "=>") {
        let mut captures = Vec::new();
        if matches_whole(&rule[0].inner, input, &[], &mut captures) {
            return Some(transcribe(&rule[2].inner, &[], &captures));
        }
    }
    None
}

fn matches_whole<'a>(
    pattern: &'a [Token],
    input: &'a [Token],
    turns: &[usize],
    captures: &mut Vec<Capture<'a>>,
) -> bool {
    match_start(pattern, input, turns, captures).is_some_and(|rest| rest[0].kind == Kind::End)
}

/// Returns the input that is left, which always includes its end.
fn match_start<'a>(
    mut pattern: &'a [Token],
    mut input: &'a [Token],
    turns: &[usize],
    captures: &mut Vec<Capture<'a>>,
) -> Option<&'a [Token]> {
    while pattern[0].kind != Kind::End {
        if let Some((repetition, rest)) = Repetition::at(pattern) {
            input = repetition.match_start(input, turns, captures)?;
            pattern = rest;
        } else if let ["$", name, ":", kind] = pattern.texts::<4>(0) {
            let (tokens, rest) = input.split_at(fragment_length(kind, input)?);
            captures.push(Capture { name, turns: turns.into(), tokens });
            input = rest;
            pattern = pattern.get(4..).filter(|rest| !rest.is_empty())?;
        } else if pattern.text(0) == input.text(0) {
            let is_group = pattern[0].kind == Kind::Group;
            if is_group && !matches_whole(&pattern[0].inner, &input[0].inner, turns, captures) {
                return None;
            }
            pattern = &pattern[1..];
            input = &input[1..];
        } else {
            return None;
        }
    }
    Some(input)
}

/// `$(body) separator operator`.
struct Repetition<'a> {
    body: &'a [Token],
    separator: &'a [Token],
    operator: &'a str,
}

impl<'a> Repetition<'a> {
    /// The repetition that `tokens` start with, and what follows it.
    fn at(tokens: &'a [Token]) -> Option<(Self, &'a [Token])> {
        if tokens.texts(0) != ["$", "("] {
            return None;
        }
        let end = (2..tokens.len()).find(|&at| matches!(tokens.text(at), "*" | "+" | "?"))?;
        let repetition = Repetition {
            body: &tokens[1].inner,
            separator: &tokens[2..end],
            operator: tokens.text(end),
        };
        Some((repetition, &tokens[end + 1..]))
    }

    fn match_start(
        &self,
        mut input: &'a [Token],
        outer_turns: &[usize],
        captures: &mut Vec<Capture<'a>>,
    ) -> Option<&'a [Token]> {
        let mut turn = 0;
        while turn == 0 || self.operator != "?" {
            let separator = if turn == 0 { &[] } else { self.separator };
            if !(0..separator.len()).all(|at| separator.text(at) == input.text(at)) {
                break;
            }
            let captured = captures.len();
            let turns = [outer_turns, &[turn]].concat();
            match match_start(self.body, &input[separator.len()..], &turns, captures) {
                Some(rest) if rest.len() < input.len() => input = rest,
                _ => {
                    captures.truncate(captured);
                    break;
                }
            }
            turn += 1;
        }
        if turn == 0 && self.operator == "+" {
            return None;
        }
        Some(input)
    }

    /// How often the variables in its body were matched.
    fn count(&self, outer_turns: &[usize], captures: &[Capture]) -> usize {
        let variables = walk(self.body).filter(|&(list, index)| list.text(index) == "$");
        let names = Vec::from_iter(variables.map(|(list, index)| list.text(index + 1)));
        let named = captures.iter().filter(|capture| names.contains(&capture.name));
        let turns = named.filter_map(|capture| capture.turns.strip_prefix(outer_turns)?.first());
        turns.max().map_or(0, |last| last + 1)
    }
}

fn fragment_length(kind: &str, input: &[Token]) -> Option<usize> {
    if kind == "vis" {
        // A visibility is the only fragment that can be empty.
        return Some(items::visibility_length(input));
    }
    let first = &input[0];
    if first.kind == Kind::End {
        return None;
    }
    let is_literal = first.kind == Kind::Literal || matches!(&*first.text, "-" | "true" | "false");
    match kind {
        "ident" if first.is_word() => Some(1),
        "lifetime" if first.kind == Kind::Lifetime => Some(1),
        "block" if first.text == "{" => Some(1),
        "ident" | "lifetime" | "block" => None,
        "item" => Some(item_at(input, 0)?.range.end),
        "tt" => Some(tt_length(input)),
        "literal" if !is_literal => None,
        _ => phrase_length(kind, input).filter(|&length| length > 0),
    }
}

fn tt_length(input: &[Token]) -> usize {
    for length in [3, 2] {
        if length >= input.len() {
            continue;
        }
        let is_joined = input[1..length].iter().all(|token| token.before.is_empty());
        let text: String = input[..length].iter().map(|token| &*token.text).collect();
        if is_joined && OPERATORS.split(' ').any(|operator| operator == text) {
            return length;
        }
    }
    1
}

/// A type, a pattern or an expression ends at a separator, or where another begins. A comma
/// between angle brackets or among a closure's parameters is no separator.
fn phrase_length(kind: &str, input: &[Token]) -> Option<usize> {
    let is_type = matches!(kind, "ty" | "path");
    let mut index = 0;
    // After an operand, `|` and `<` are operators, unless that operand is the name of a type.
    let mut follows_operand = false;
    let mut in_type = is_type;
    loop {
        let token = &input[index];
        let text = &*token.text;
        let is_operand = is_name(token) || token.kind == Kind::Literal;
        let is_separator = token.kind == Kind::End || matches!(text, "," | ";" | "=>");
        let ends_type = is_type && matches!(text, "=" | "|" | ":" | ">" | "{" | "as" | "where");
        let starts_another = follows_operand && is_operand && !token.before.is_empty();
        if is_separator || ends_type || starts_another {
            return Some(index);
        }
        let rest = &input[index..];
        let (length, ends_operand) = match text {
            "<" if !follows_operand || (in_type && rest.text(1) != "=") => {
                // In `for<'a> Fn(&'a T)`, the type is still to come.
                (angles_length(rest)?, input.text_before(index, 1) != "for")
            }
            "|" if !follows_operand && !kind.starts_with("pat") => {
                let parameters = rest[1..].iter().position(|token| token.text == "|")?;
                (parameters + 2, false)
            }
            "|" | "<" => (tt_length(rest), false),
            "?" | "true" | "false" | "await" => (1, !is_type),
            _ => (1, is_operand || token.kind == Kind::Group),
        };
        let starts_type = matches!(text, "as" | "->" | ":");
        let continues_type = in_type && (!follows_operand || text == "::");
        in_type = is_type || starts_type || continues_type;
        follows_operand = ends_operand;
        index += length;
    }
}

/// Fills in a rule's right side. `turns` says which turn each repetition around it is in.
fn transcribe(mut template: &[Token], turns: &[usize], captures: &[Capture]) -> Vec<Token> {
    let mut output = Vec::new();
    while let Some(token) = template.first() {
        if let Some((repetition, rest)) = Repetition::at(template) {
            for turn in 0..repetition.count(turns, captures) {
                if turn > 0 {
                    output.extend_from_slice(repetition.separator);
                }
                output.extend(transcribe(repetition.body, &[turns, &[turn]].concat(), captures));
                // That has copied the body's closing bracket too.
                output.pop();
            }
            template = rest;
        } else if let Some(capture) = variable_at(template, turns, captures) {
            let spaced = |token: &Token| Token { before: " ".into(), ..token.clone() };
            output.extend(capture.tokens.iter().map(spaced));
            template = &template[2..];
        } else {
            output.push(token.around(transcribe(&token.inner, turns, captures)));
            template = &template[1..];
        }
    }
    output
}

/// What the variable at the start of the template has matched in these turns, if there is one.
fn variable_at<'a>(
    template: &[Token],
    turns: &[usize],
    captures: &'a [Capture],
) -> Option<&'a Capture<'a>> {
    let ["$", name] = template.texts::<2>(0) else { return None };
    captures.iter().find(|capture| capture.name == name && turns.starts_with(&capture.turns))
}

#[cfg(test)]
mod tests {
    use crate::bundler::syntax::{lexer::lex, token::render};

    fn expanded(rules: &str, input: &str) -> Option<String> {
        let tokens = super::expand(&lex(rules, "").unwrap(), &lex(input, "").unwrap())?;
        Some(render(&tokens[..tokens.len() - 1]).replace(' ', ""))
    }

    #[test]
    fn a_fragment_takes_its_own_tokens_and_no_more() {
        for (kind, input, first) in [
            ("ident", "a b", Some("a")),
            ("ident", "1", None),
            ("lifetime", "'a b", Some("'a")),
            ("lifetime", "a", None),
            ("block", "{ a } b", Some("{a}")),
            ("block", "(a)", None),
            ("vis", "a", Some("")),
            ("vis", "pub a", Some("pub")),
            ("vis", "pub(crate) a", Some("pub(crate)")),
            ("item", "fn a() {} b", Some("fna(){}")),
            ("item", "struct A; b", Some("structA;")),
            ("tt", "(a b) c", Some("(ab)")),
            ("tt", "<<= a", Some("<<=")),
            ("tt", "+=", Some("+=")),
            ("tt", "+ =", Some("+")),
            ("tt", "+-", Some("+")),
            ("tt", "", None),
            ("literal", "-1.5 2", Some("-1.5")),
            ("literal", "7, 8", Some("7")),
            ("literal", "a", None),
            ("ty", "Map<u8, Vec<u8>> u16", Some("Map<u8,Vec<u8>>")),
            ("ty", "&mut [u8] u16", Some("&mut[u8]")),
            ("ty", "u32 = 7", Some("u32")),
            ("ty", "u32>", Some("u32")),
            ("ty", ", a", None),
            ("expr", "a < b, c", Some("a<b")),
            ("expr", "a > b == c; d", Some("a>b==c")),
            ("expr", "f::<A, B>(b\"c\") => d", Some("f::<A,B>(b\"c\")")),
            ("expr", "b\"c\" d", Some("b\"c\"")),
        ] {
            let rules = format!("($first:{kind} $($rest:tt)*) => {{ $first }}");
            assert_eq!(expanded(&rules, input).as_deref(), first, "{kind}: {input}");
        }
    }

    #[test]
    fn a_phrase_may_hold_a_comma_and_still_ends_at_the_next() {
        let expressions = [
            "|a, b| a + b",
            "move |a: Map<A, B>, b| |c, d| a | c",
            "&|| -> Map<A, B> { f() }",
            "a as *const x::Map<A, B>",
            "1 + <Map<A, B> as Pair<A, B>>::new()",
            "a || b",
            "a? | b",
            "true | b",
            "a << b",
            "a as u8 <= b",
            "a as u8 * b < c",
            "None::<u8> < b",
        ];
        let others = [
            ("ty", "&dyn for<'a, 'b> Fn(&'a u8) -> Map<A, B>"),
            ("ty", "<Map<A, B> as Pair<A, B>>::Key"),
            ("stmt", "let a: Map<A, B> = |b, c| b"),
            ("pat", "| Pair::<A, B>(a)"),
        ];
        for (kind, phrase) in expressions.map(|it| ("expr", it)).into_iter().chain(others) {
            let rules = format!("($first:{kind}, $($rest:tt)*) => {{ $first }}");
            let first = expanded(&rules, &format!("{phrase}, x > y | z"));
            assert_eq!(first, Some(phrase.replace(' ', "")));
        }
    }

    #[test]
    fn a_colon_may_be_plain_and_a_repetition_that_takes_nothing_ends() {
        assert_eq!(expanded("(a b: $()* $x:tt) => { $x }", "a b: c").as_deref(), Some("c"));
    }

    #[test]
    fn repetitions_nest_and_the_first_rule_that_fits_wins() {
        let nested =
            "($($name:ident [$($part:tt)*]),+ $(,)?) => { $($($name $part);*)|* }; () => { none }";
        for (input, output) in [
            ("a [1 2], b [3],", Some("a1;a2|b3")),
            ("", Some("none")),
            ("a [1] b [2]", None),
            ("a [1],,", None),
            ("a (1)", None),
        ] {
            assert_eq!(expanded(nested, input).as_deref(), output, "{input}");
        }
    }
}
