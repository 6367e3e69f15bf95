//! Lists the items of all crates, with those that macros give and those inside functions.

use super::mentions::{subjects, Mentions, Path};
use crate::bundler::read::Crate;
use crate::bundler::syntax::expand::expand;
use crate::bundler::syntax::imports::{declared_at, Import, Name};
use crate::bundler::syntax::items::{self, item_at, Item};
use crate::bundler::syntax::token::{edit_lists, words, Kind, Token, Tokens};
use crate::bundler::syntax::{
    calls_macro, cfg, enclosing_macro, find_attribute, has_global_attribute, lexer,
    macro_definitions, reachable, with_angles, MacroDefinition,
};
use std::collections::HashMap;
use std::rc::Rc;

/// Bounds the work on a macro that calls itself without end.
const MAX_EXPANSIONS_PER_CALL: usize = 256;
/// The keywords of the items that matter to pruning even inside a function.
const MATTER_INSIDE: &[&str] = &["use", "extern", "impl", "struct", "enum", "trait"];

pub type EntryId = usize;
/// The roots of the crates come first, so a crate's index is that of its root.
pub type ScopeId = usize;

/// A module, or the inside of an item that has items of its own.
#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub root: ScopeId,
    pub entry: EntryId,
    pub is_module: bool,
    pub names: HashMap<String, Vec<EntryId>>,
}

#[derive(Default)]
pub enum Role {
    Value,
    Type,
    Trait,
    Alias {
        subjects: Vec<Path>,
    },
    Macro,
    Module(ScopeId),
    /// A declaration, whose children are its imports.
    Use,
    Import(Import),
    Impl {
        subjects: Vec<Path>,
        is_of_trait: bool,
    },
    /// A method or a constant of a trait or of an `impl`.
    Member {
        holder: EntryId,
    },
    /// A call of a macro, whose children are what it gives.
    Call,
    /// Code that is not understood.
    #[default]
    Unknown,
    /// It has an effect though nothing names it.
    Active,
}

#[derive(Default)]
pub struct Entry {
    pub role: Role,
    /// A trait's `impl` has the name of the trait.
    pub name: Option<String>,
    pub is_public: bool,
    pub scope: ScopeId,
    /// The scope in which its own paths start. That is `scope`, unless it holds items and so has a
    /// scope of its own.
    pub inside: ScopeId,
    pub mentions: Mentions,
    /// It cannot stay without its owner.
    pub owner: Option<EntryId>,
    pub children: Vec<EntryId>,
    /// Whether it stays whenever its owner does.
    pub is_fixed: bool,
    /// Its place among its owner's tokens, if it can be cut out as an item.
    pub removable: Option<Item>,
    /// For an import, the first word of its declaration.
    pub keyword: Option<Token>,
}

impl Entry {
    fn new(role: Role, name: Option<&str>, scope: ScopeId) -> Self {
        Entry { role, name: name.map(String::from), scope, inside: scope, ..Entry::default() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }

    pub fn import(&self) -> Option<&Import> {
        let Role::Import(import) = &self.role else { return None };
        Some(import)
    }
}

#[derive(Default)]
pub struct Index {
    pub entries: Vec<Entry>,
    pub scopes: Vec<Scope>,
    /// For each macro's name, its definitions: the crate, the file and the rules.
    macros: HashMap<String, Vec<Definition>>,
    expansions_left: usize,
}

struct Definition {
    root: ScopeId,
    file: Rc<str>,
    rules: Vec<Token>,
}

/// Where an item stands.
#[derive(Clone, Copy, Default)]
struct Place {
    scope: ScopeId,
    owner: EntryId,
    /// The trait or the `impl` that it is a member of.
    holder: Option<EntryId>,
    is_fixed: bool,
    is_expanded: bool,
}

impl Index {
    pub fn of(crates: &[Crate]) -> Self {
        let mut index = Index::default();
        for (root, each) in crates.iter().enumerate() {
            index.entries.push(Entry::new(Role::Module(root), Some(&each.name), root));
            index.scopes.push(Scope { root, entry: root, is_module: true, ..Scope::default() });
            for MacroDefinition { name, rules } in macro_definitions(&each.tokens) {
                let definitions = index.macros.entry(name.name().into()).or_default();
                let rules = with_crate(rules, root);
                definitions.push(Definition { root, file: name.file.clone(), rules });
            }
        }
        for (root, each) in crates.iter().enumerate() {
            let place = Place { scope: root, owner: root, is_fixed: root == 0, ..Place::default() };
            index.add_items(&each.tokens, place);
        }
        index
    }

    fn bind(&mut self, scope: ScopeId, name: &str, id: EntryId) {
        self.scopes[scope].names.entry(name.into()).or_default().push(id);
    }

    fn push(&mut self, role: Role, name: Option<&str>, place: Place) -> EntryId {
        let id = self.entries.len();
        let entry = Entry::new(role, name, place.scope);
        self.entries.push(Entry { owner: Some(place.owner), is_fixed: place.is_fixed, ..entry });
        self.entries[place.owner].children.push(id);
        id
    }

    fn push_scope(&mut self, parent: ScopeId, entry: EntryId, is_module: bool) -> ScopeId {
        let root = self.scopes[parent].root;
        self.scopes.push(Scope {
            parent: Some(parent),
            root,
            entry,
            is_module,
            names: HashMap::new(),
        });
        self.scopes.len() - 1
    }

    fn add_items(&mut self, tokens: &[Token], place: Place) {
        let (items, unknown) = items::split(tokens);
        for item in items {
            if !item.attributes(tokens).any(|inside| cfg::is_off(inside, "cfg")) {
                self.add_item(tokens, item, place);
            }
        }
        if !unknown.is_empty() {
            self.add_unknown(unknown, words(unknown).contains(&"impl"), place);
        }
    }

    fn add_item(&mut self, tokens: &[Token], item: Item, mut place: Place) {
        let keyword = tokens.text(item.keyword);
        if let Some(holder) = place.holder {
            let is_inherent =
                matches!(self.entries[holder].role, Role::Impl { is_of_trait: false, .. });
            // Only a function can be left out of a trait, and then out of its `impl`s.
            if !is_inherent && keyword != "fn" {
                place.is_fixed = true;
            }
        }
        let (role, name) = self.role_of(tokens, &item, place);
        // No path leads to these by their name.
        let is_unbound = matches!(role, Role::Use | Role::Impl { .. } | Role::Member { .. });
        let id = self.push(role, name, place);
        match name {
            Some(name) if !is_unbound => self.bind(place.scope, name, id),
            _ => {}
        }
        self.entries[id].is_public = item.is_public;
        let within = Place { owner: id, ..place };
        let can_act = !matches!(keyword, "mod" | "macro_rules");
        if can_act && has_global_attribute(&tokens[item.range.clone()]) {
            self.push(Role::Active, None, within);
        }
        self.entries[id].mentions = self.add_contents(tokens, &item, within);
        if keyword == "fn" {
            // An `impl` inside it has an entry of its own.
            self.entries[id].mentions.defined.clear();
        }
        self.entries[id].removable = if place.is_fixed { None } else { Some(item) };
    }

    /// Adds the children of an item, whose entry is the owner in `within`. Returns what the item
    /// mentions itself, and not just through them.
    fn add_contents(&mut self, tokens: &[Token], item: &Item, within: Place) -> Mentions {
        let id = within.owner;
        let body = item.body(tokens);
        let whole = &tokens[item.range.clone()];
        let inner = &tokens[body].inner;
        match self.entries[id].role {
            Role::Module(scope) => {
                self.add_items(inner, Place { scope, ..within });
                return Mentions::default();
            }
            Role::Use => {
                self.add_imports(tokens, item, within);
                return Mentions::default();
            }
            Role::Macro => {
                let root = self.scopes[within.scope].root;
                if find_attribute(tokens, item.keyword, "macro_export").is_some() {
                    self.entries[id].is_public = true;
                    self.bind(root, item.name(tokens), id);
                }
                return Mentions::of(&with_crate(inner, root));
            }
            // This `impl` cannot be split, so its trait must keep every function that it defines.
            Role::Impl { is_of_trait: true, .. } if within.is_fixed || !is_plain_body(inner) => {
                self.add_nested(inner, id, within.is_expanded)
            }
            Role::Trait | Role::Impl { .. } => {
                self.add_items(inner, Place { holder: Some(id), ..within });
                return Mentions::of(&tokens[item.range.start..body]);
            }
            Role::Call => self.add_call(tokens, item, Place { is_fixed: true, ..within }),
            Role::Value if tokens.text(item.keyword) == "extern" => {
                self.add_unknown(whole, false, within)
            }
            _ => self.add_nested(&tokens[item.keyword + 1..item.range.end], id, within.is_expanded),
        }
        Mentions::of(whole)
    }

    fn add_imports(&mut self, tokens: &[Token], item: &Item, mut within: Place) {
        // What `extern crate` says holds beyond its module, and cannot be split.
        within.is_fixed |= tokens.text(item.keyword) == "extern";
        for import in declared_at(tokens, item.keyword) {
            let name = match import.name() {
                Name::Word(name) => Some(name.to_string()),
                Name::Glob => None,
            };
            let id = self.push(Role::Import(import), name.as_deref(), within);
            self.entries[id].is_public = item.is_public;
            self.entries[id].keyword = Some(tokens[item.keyword].clone());
            if let Some(name) = &name {
                self.bind(within.scope, name, id);
            }
        }
    }

    /// The role and the name of the next entry. A module gets its scope here.
    fn role_of<'a>(
        &mut self,
        tokens: &'a [Token],
        item: &Item,
        place: Place,
    ) -> (Role, Option<&'a str>) {
        if item.is_macro_call {
            return (Role::Call, None);
        }
        let keyword = item.keyword;
        let name = item.name(tokens);
        if let Some(holder) = place.holder {
            return (Role::Member { holder }, Some(name));
        }
        let role = match tokens.text(keyword) {
            "impl" => {
                let header = &tokens[keyword + 1..item.body(tokens)];
                let implemented = implemented_trait(header);
                let role =
                    Role::Impl { subjects: subjects(header), is_of_trait: implemented.is_some() };
                return (role, implemented);
            }
            "extern" if name == "crate" => Role::Use,
            "use" => Role::Use,
            "mod" => Role::Module(self.push_scope(place.scope, self.entries.len(), true)),
            "struct" | "enum" | "union" => Role::Type,
            "trait" => Role::Trait,
            "type" => Role::Alias { subjects: subjects(&tokens[keyword + 2..item.range.end]) },
            "macro_rules" => Role::Macro,
            _ => Role::Value,
        };
        (role, Some(name))
    }

    fn add_call(&mut self, tokens: &[Token], item: &Item, place: Place) {
        let expansions = self.expansions(tokens, item.keyword, place);
        for expansion in &expansions {
            self.add_items(expansion, Place { is_expanded: true, ..place });
        }
        if expansions.is_empty() {
            let is_known = self.macros.contains_key(tokens.text(item.keyword));
            self.add_unknown(&tokens[item.range.clone()], is_known, place);
        }
    }

    /// Adds code that is not understood. To be safe, each of its words counts as a name that it
    /// defines.
    fn add_unknown(&mut self, tokens: &[Token], may_implement: bool, place: Place) {
        let id = self.push(Role::Unknown, None, place);
        self.entries[id].is_public = true;
        self.entries[id].mentions = Mentions::of(tokens);
        for word in words(tokens) {
            self.bind(place.scope, word, id);
        }
        if may_implement {
            self.push(Role::Active, None, place);
        }
    }

    /// Adds the items inside a function that matter to pruning. An `impl` there applies everywhere,
    /// and a `use` there changes what the function's paths mean.
    fn add_nested(&mut self, tokens: &[Token], owner: EntryId, is_expanded: bool) {
        let mut index = 0;
        while index < tokens.len() {
            let starts_statement = index == 0 || matches!(tokens.text_before(index, 1), ";" | "{");
            let item = if starts_statement { item_at(tokens, index) } else { None };
            let Entry { scope, inside, .. } = self.entries[owner];
            let place = Place { scope: inside, owner, holder: None, is_fixed: true, is_expanded };
            let matters = |item: &Item| MATTER_INSIDE.contains(&tokens.text(item.keyword));
            if let Some(item) = item.filter(matters) {
                // The owner gets a scope of its own with its first such item.
                if inside == scope {
                    self.entries[owner].inside = self.push_scope(scope, owner, false);
                }
                index = item.range.end;
                self.add_item(tokens, item, Place { scope: self.entries[owner].inside, ..place });
                continue;
            }
            if calls_macro(tokens, index) && self.may_give_items(tokens.text(index)) {
                for expansion in self.expansions(tokens, index, place) {
                    self.add_nested(&expansion, owner, true);
                }
            }
            if enclosing_macro(tokens, index) != Some("macro_rules") {
                self.add_nested(&tokens[index].inner, owner, is_expanded);
            }
            index += 1;
        }
    }

    /// Whether a macro, or one that it calls, holds an `impl` or a `use`.
    fn may_give_items(&self, name: &str) -> bool {
        let is_impl_or_use = |word: &str| matches!(word, "impl" | "use");
        let words_of = |name: &&str| {
            let definitions = self.macros.get(*name).into_iter().flatten();
            let all = definitions.flat_map(|definition| words(&definition.rules));
            all.filter(|word| is_impl_or_use(word) || self.macros.contains_key(*word)).collect()
        };
        reachable(&[name], words_of).into_iter().any(is_impl_or_use)
    }

    /// Expands the call whose name is at the index `name`, once for each macro that it may refer
    /// to.
    fn expansions(&mut self, tokens: &[Token], name: usize, place: Place) -> Vec<Vec<Token>> {
        if !place.is_expanded {
            self.expansions_left = MAX_EXPANSIONS_PER_CALL;
        }
        let Some(left) = self.expansions_left.checked_sub(1) else { return Vec::new() };
        self.expansions_left = left;
        let called = &tokens[name];
        let input = &tokens[name + 2].inner;
        if called.text == "thread_local" {
            return vec![statics_in(input, called)];
        }
        // A bare name prefers a macro of its own crate, and among those one of its own file.
        let is_bare = tokens.text_before(name, 1) != "::";
        let nearness = |definition: &Definition| {
            let is_same_crate = definition.root == self.scopes[place.scope].root;
            (is_bare && is_same_crate, is_bare && definition.file == called.file)
        };
        let Some(all) = self.macros.get(called.name()) else { return Vec::new() };
        let nearest = all.iter().map(nearness).max();
        let meant = all.iter().filter(|definition| Some(nearness(definition)) == nearest);
        meant.filter_map(|definition| expand(&definition.rules, input)).collect()
    }
}

/// The input of `thread_local!` is a list of items, but its last one may lack the semicolon.
fn statics_in(input: &[Token], call: &Token) -> Vec<Token> {
    let mut statics = input.to_vec();
    let closing_bracket = input.len() - 1;
    if input.text_before(closing_bracket, 1) != ";" {
        lexer::append(&mut statics, lexer::invent(";", call));
    }
    statics
}

/// Whether it has only items that are understood, and no call of a macro.
fn is_plain_body(body: &[Token]) -> bool {
    let (items, unknown) = items::split(body);
    unknown.is_empty() && !items.iter().any(|item| item.is_macro_call)
}

/// The last name before `for`, outside angle brackets.
fn implemented_trait(header: &[Token]) -> Option<&str> {
    let outside = with_angles(header).filter(|(token, open)| *open <= 0 && token.text != ">");
    let names = Vec::from_iter(outside.map(|(token, _)| token.name()));
    let end = names.iter().position(|name| matches!(*name, "for" | "where" | "dyn"))?;
    if names[end] != "for" {
        return None;
    }
    names[..end].last().copied()
}

/// A macro's rules, with each `$crate` as one token that says which crate it is.
fn with_crate(rules: &[Token], root: ScopeId) -> Vec<Token> {
    let is_dollar_crate = |pair: &[Token]| pair.text(0) == "$" && pair.text(1) == "crate";
    let mut rules = rules.to_vec();
    edit_lists(&mut rules, &mut |list| {
        while let Some(at) = list.windows(2).position(is_dollar_crate) {
            list.remove(at);
            list[at].kind = Kind::DollarCrate(root);
            list[at].text = "$crate".into();
        }
    });
    rules
}
