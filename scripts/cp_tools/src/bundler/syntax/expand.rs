//! Expands one call of a `macro_rules!` macro, to see which items it gives. Fragments are
//! told apart by their look and not parsed, so a call that is not understood gives `None`.

use super::items::item_at;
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
    rules.windows(3).filter(|rule| rule.text(1) == "=>").find_map(|rule| {
        let mut captures = Vec::new();
        match_whole(&rule[0].inner, input, &[], &mut captures)?;
        Some(transcribe(&rule[2].inner, &[], &captures))
    })
}

fn match_whole<'a>(
    pattern: &'a [Token],
    input: &'a [Token],
    turns: &[usize],
    captures: &mut Vec<Capture<'a>>,
) -> Option<()> {
    let rest = match_start(pattern, input, turns, captures)?;
    (rest[0].kind == Kind::End).then_some(())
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
        } else if pattern.text(0) == "$" && pattern.text(2) == ":" {
            let (tokens, rest) = input.split_at(fragment_length(pattern.text(3), input)?);
            captures.push(Capture { name: pattern.text(1), turns: turns.into(), tokens });
            input = rest;
            pattern = pattern.get(4..).filter(|rest| !rest.is_empty())?;
        } else if pattern.text(0) == input.text(0) {
            if pattern[0].kind == Kind::Group {
                match_whole(&pattern[0].inner, &input[0].inner, turns, captures)?;
            }
            (pattern, input) = (&pattern[1..], &input[1..]);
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
        let ["$", "("] = [tokens.text(0), tokens.text(1)] else { return None };
        let end = (2..tokens.len()).find(|&at| matches!(tokens.text(at), "*" | "+" | "?"))?;
        let (body, separator, operator) = (&*tokens[1].inner, &tokens[2..end], tokens.text(end));
        Some((Repetition { body, separator, operator }, &tokens[end + 1..]))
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
            let (captured, turns) = (captures.len(), [outer_turns, &[turn]].concat());
            match match_start(self.body, &input[separator.len()..], &turns, captures) {
                Some(rest) if rest.len() < input.len() => input = rest,
                _ => {
                    captures.truncate(captured);
                    break;
                }
            }
            turn += 1;
        }
        (turn > 0 || self.operator != "+").then_some(input)
    }

    /// How often the variables in its body were matched.
    fn count(&self, outer_turns: &[usize], captures: &[Capture]) -> usize {
        let variables = walk(self.body).filter(|&(list, index)| list.text(index) == "$");
        let names = Vec::from_iter(variables.map(|(list, index)| list.text(index + 1)));
        let named = captures.iter().filter(|capture| names.contains(&capture.name));
        let turns = named.filter_map(|it| it.turns.strip_prefix(outer_turns)?.first());
        turns.max().map_or(0, |last| last + 1)
    }
}

fn fragment_length(kind: &str, input: &[Token]) -> Option<usize> {
    let first = &input[0];
    let is_literal = first.kind == Kind::Literal || matches!(&*first.text, "-" | "true" | "false");
    match kind {
        "vis" if first.text != "pub" => Some(0),
        "vis" => Some(if input.text(1) == "(" { 2 } else { 1 }),
        _ if first.kind == Kind::End => None,
        "ident" => first.is_word().then_some(1),
        "lifetime" => (first.kind == Kind::Lifetime).then_some(1),
        "block" => (first.text == "{").then_some(1),
        "item" => Some(item_at(input, 0)?.range.end),
        "tt" => Some(tt_length(input)),
        "literal" if !is_literal => None,
        _ => phrase_length(kind, input).filter(|&length| length > 0),
    }
}

fn tt_length(input: &[Token]) -> usize {
    let is_operator = |&length: &usize| {
        let text: String = input.iter().take(length).map(|token| &*token.text).collect();
        input.get(1..length).is_some_and(|rest| rest.iter().all(|it| it.before.is_empty()))
            && length < input.len()
            && OPERATORS.split(' ').any(|operator| operator == text)
    };
    [3, 2].into_iter().find(is_operator).unwrap_or(1)
}

/// A type, a pattern or an expression ends at a separator, or where another begins. A comma
/// between angle brackets or among a closure's parameters is no separator.
fn phrase_length(kind: &str, input: &[Token]) -> Option<usize> {
    let is_type = matches!(kind, "ty" | "path");
    let is_operand = |token: &Token| is_name(token) || token.kind == Kind::Literal;
    // After an operand, `|` and `<` are operators, unless that operand is the name of a type.
    let (mut index, mut follows_operand, mut in_type) = (0, false, is_type);
    loop {
        let (token, rest) = (&input[index], &input[index..]);
        let (length, ends_operand) = match &*token.text {
            _ if token.kind == Kind::End => return Some(index),
            "," | ";" | "=>" => return Some(index),
            "=" | "|" | ":" | ">" | "{" | "as" | "where" if is_type => return Some(index),
            _ if follows_operand && is_operand(token) && !token.before.is_empty() => {
                return Some(index)
            }
            "<" if !follows_operand || in_type && rest.text(1) != "=" => {
                (angles_length(rest)?, input.text_before(index, 1) != "for")
            }
            "|" if !follows_operand && !kind.starts_with("pat") => {
                (2 + rest[1..].iter().position(|it| it.text == "|")?, false)
            }
            "|" | "<" => (tt_length(rest), false),
            "?" | "true" | "false" | "await" => (1, !is_type),
            _ => (1, is_operand(token) || token.kind == Kind::Group),
        };
        let starts_type = matches!(&*token.text, "as" | "->" | ":");
        in_type = is_type || starts_type || in_type && (!follows_operand || token.text == "::");
        (index, follows_operand) = (index + length, ends_operand);
    }
}

fn transcribe(mut template: &[Token], turns: &[usize], captures: &[Capture]) -> Vec<Token> {
    let mut output = Vec::new();
    while let Some(token) = template.first() {
        let is_meant = |it: &&Capture| it.name == template.text(1) && turns.starts_with(&it.turns);
        if let Some((repetition, rest)) = Repetition::at(template) {
            for turn in 0..repetition.count(turns, captures) {
                output.extend_from_slice(if turn == 0 { &[] } else { repetition.separator });
                output.extend(transcribe(repetition.body, &[turns, &[turn]].concat(), captures));
                output.pop();
            }
            template = rest;
        } else if let Some(capture) = captures.iter().filter(|_| token.text == "$").find(is_meant) {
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
