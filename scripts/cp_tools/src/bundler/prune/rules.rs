//! Gives each item of a library its rule for when it is needed.

use super::census::Census;
use super::expansion::{has_active_attribute, Expansion};
use super::mentions::Mentions;
use crate::bundler::imports::{declared_at, Import};
use crate::bundler::items::{self, item_at, Item};
use crate::bundler::syntax::{enclosing_macro, is_name};
use crate::bundler::token::{walk, words, Kind, Token, Tokens};

pub enum Rule {
    Always,
    /// If one of these names is mentioned.
    AnyOf(Vec<String>),
    /// If all are: a trait's `impl` cannot apply without both its trait and its type.
    AllOf(Vec<String>),
    Macro(String),
    /// A call of a method does not name the trait.
    Trait {
        name: String,
        members: Vec<String>,
    },
    Import {
        import: Import,
        is_public: bool,
    },
    /// A `use` or an inherent `impl`: if a child is needed, which takes all of these names.
    Container {
        needs: Vec<String>,
    },
    Module {
        names: Vec<String>,
    },
}

pub struct Node {
    pub rule: Rule,
    /// `None` for what cannot be removed as an item: a crate, a part of a `use`, or unknown syntax.
    pub item: Option<Item>,
    /// Without those of its children.
    pub mentions: Mentions,
    pub children: Vec<Node>,
    pub is_kept: bool,
}

impl Node {
    pub fn module(names: Vec<String>, tokens: &[Token], census: &Census) -> Node {
        Node::parent(Rule::Module { names }, &[], children_of(tokens, census, false))
    }

    fn leaf(rule: Rule, mentions: Mentions) -> Node {
        Node { rule, item: None, mentions, children: Vec::new(), is_kept: false }
    }

    fn parent(rule: Rule, header: &[Token], children: Vec<Node>) -> Node {
        Node { children, ..Node::leaf(rule, Mentions::of(header)) }
    }
}

fn children_of(tokens: &[Token], census: &Census, in_impl: bool) -> Vec<Node> {
    let (items, unknown) = items::split(tokens);
    let is_type =
        |item: &&Item| matches!(tokens.text(item.keyword), "struct" | "enum" | "union" | "trait");
    let local_types = items.iter().filter(is_type).map(|item| item.name(tokens)).collect();
    let surroundings = Surroundings { tokens, census, local_types, in_impl };
    let nodes = Vec::from_iter(items.iter().map(|item| surroundings.node(item)));
    let mut nodes = Vec::from_iter(
        nodes.into_iter().zip(items).map(|(node, item)| Node { item: Some(item), ..node }),
    );
    if !unknown.is_empty() {
        nodes.push(Node::leaf(Rule::Always, Mentions::of(unknown)));
    }
    nodes
}

/// The module or the `impl` that holds an item.
struct Surroundings<'a> {
    tokens: &'a [Token],
    census: &'a Census<'a>,
    local_types: Vec<&'a str>,
    in_impl: bool,
}

impl Surroundings<'_> {
    fn node(&self, item: &Item) -> Node {
        let Surroundings { tokens, census, .. } = *self;
        let (text, body) = (&tokens[item.range.clone()], &tokens[item.body(tokens)].inner);
        let name = item.name(tokens).to_string();
        let rule = match tokens.text(item.keyword) {
            _ if item.is_macro_call && self.in_impl => Rule::Always,
            called if item.is_macro_call => self.rule_for_call(called, body),
            "mod" => return Node::module(vec![name], body, census),
            "use" => {
                let as_node = |import: Import| {
                    let mentions = Mentions::of_import(&import);
                    Node::leaf(Rule::Import { import, is_public: item.is_public }, mentions)
                };
                let imports = declared_at(tokens, item.keyword).into_iter().map(as_node).collect();
                return Node::parent(Rule::Container { needs: Vec::new() }, &[], imports);
            }
            "macro_rules" => Rule::Macro(name),
            _ if has_active_attribute(text) || name == "_" => Rule::Always,
            "extern" => Rule::Always,
            "impl" => return self.node_for_impl(item),
            "trait" => {
                let (members, unknown) = items::split(body);
                let callable = members.iter().filter(|member| body.text(member.keyword) != "type");
                if !unknown.is_empty() || members.iter().any(|member| member.is_macro_call) {
                    Rule::Always
                } else {
                    Rule::Trait {
                        name,
                        members: callable.map(|member| member.name(body).into()).collect(),
                    }
                }
            }
            _ => Rule::AnyOf([vec![name], self.implemented_within(text)].concat()),
        };
        Node::leaf(rule, Mentions::of(text))
    }

    /// Rust lets a crate implement only what involves a type or a trait of its own, so
    /// an `impl` from a macro cannot matter until one of those in its text does.
    fn rule_for_call(&self, called: &str, input: &[Token]) -> Rule {
        let Expansion { defined, implemented, is_opaque, .. } =
            Expansion::of(called, input, self.census);
        if is_opaque || implemented.iter().any(|word| self.census.aliases.contains(word)) {
            return Rule::Always;
        }
        Rule::AnyOf(
            implemented
                .into_iter()
                .filter(|word| self.is_a_librarys(word))
                .chain(defined)
                .collect(),
        )
    }

    /// An `impl` inside a function or a constant applies even if nothing uses that.
    fn implemented_within(&self, text: &[Token]) -> Vec<String> {
        let mut subjects = Vec::new();
        walk(text, &mut |list, index| {
            let starts_item =
                index == 0 || matches!(list.text_before(index, 1), ";" | "{" | "[" | "unsafe");
            if list.text(index) == "impl" && starts_item {
                subjects.extend(
                    item_at(list, index)
                        .map_or(Vec::new(), |item| words(&list[index..item.body(list)])),
                );
            } else if let Some(called) =
                enclosing_macro(list, index).filter(|it| self.census.macros.contains_key(it))
            {
                if !Expansion::of(called, &list[index].inner, self.census).implemented.is_empty() {
                    subjects.extend(words(&list[index].inner));
                }
            }
        });
        subjects.into_iter().filter(|word| self.is_a_librarys(word)).map(String::from).collect()
    }

    fn is_a_librarys(&self, name: &str) -> bool {
        [&self.census.types, &self.census.traits, &self.census.generated]
            .iter()
            .any(|names| names.contains(name))
    }

    fn node_for_impl(&self, item: &Item) -> Node {
        let (tokens, body) = (self.tokens, item.body(self.tokens));
        let Header { parameters, implemented, subject } =
            Header::read(&tokens[item.keyword + 1..body]);
        let sure_name = |path: &[Token], is_trait: bool| {
            self.sure_name(path, is_trait).filter(|name| !parameters.contains(&name.as_str()))
        };
        let subject_name =
            sure_name(subject, subject.iter().take(3).any(|token| token.text == "dyn"));
        let Some(implemented) = implemented else {
            let needs = Vec::from_iter(subject_name);
            let members = children_of(&tokens[body].inner, self.census, true);
            return Node::parent(
                Rule::Container { needs },
                &tokens[item.range.start..body],
                members,
            );
        };
        let mut needs =
            Vec::from_iter(subject_name.into_iter().chain(sure_name(implemented, true)));
        let is_primitive = subject.len() == 1 && subject.text(0).starts_with(char::is_lowercase);
        if let Some(bracket) = implemented
            .iter()
            .position(|token| token.text == "<")
            .filter(|_| needs.is_empty() && is_primitive)
        {
            // As in `impl From<ModInt> for u32`. Elsewhere an argument can be inferred without being named.
            needs.extend(sure_name(&implemented[bracket + 1..], false));
        }
        Node::leaf(Rule::AllOf(needs), Mentions::of(&tokens[item.range.clone()]))
    }

    /// The name of the library's type or trait that `tokens` start with, if it surely is one.
    fn sure_name(&self, tokens: &[Token], is_trait: bool) -> Option<String> {
        let is_prefix = |token: &&Token| {
            token.kind == Kind::Lifetime || matches!(&*token.text, "&" | "mut" | "dyn")
        };
        let path = tokens
            .iter()
            .skip_while(is_prefix)
            .take_while(|token| is_name(token) || token.text == "::");
        let path = Vec::from_iter(path.map(Token::name));
        let (name, census) = (*path.last()?, self.census);
        let is_defined = if is_trait { &census.traits } else { &census.types }.contains(name);
        let is_sure = match path[..] {
            [_] if self.local_types.contains(&name) => true,
            [_] | ["crate" | "self" | "super", ..] => {
                !census.may_be_foreign(name) && !census.aliases.contains(name)
            }
            _ => false,
        };
        (is_defined && is_sure).then(|| name.into())
    }
}

/// `impl<parameters> implemented for subject`.
struct Header<'a> {
    parameters: Vec<&'a str>,
    implemented: Option<&'a [Token]>,
    subject: &'a [Token],
}

impl<'a> Header<'a> {
    /// `tokens` lie between `impl` and the body.
    fn read(tokens: &'a [Token]) -> Self {
        let (mut angles, mut start) = (0, 0);
        let mut header = Header { parameters: Vec::new(), implemented: None, subject: tokens };
        let mut in_parameters = tokens.text(0) == "<";
        for (index, token) in tokens.iter().enumerate() {
            match &*token.text {
                "<" => angles += 1,
                ">" => angles -= 1,
                name if in_parameters
                    && angles == 1
                    && matches!(tokens.text_before(index, 1), "<" | ",") =>
                {
                    header.parameters.push(name);
                }
                "for"
                    if angles == 0
                        && header.implemented.is_none()
                        && index > start
                        && tokens.text_before(index, 1) != "dyn" =>
                {
                    header.implemented = Some(&tokens[start..index]);
                    start = index + 1;
                }
                "where" if angles == 0 => {
                    return Header { subject: &tokens[start..index], ..header }
                }
                _ => {}
            }
            if in_parameters && angles == 0 {
                (in_parameters, start) = (false, index + 1);
            }
        }
        Header { subject: &tokens[start..], ..header }
    }
}
