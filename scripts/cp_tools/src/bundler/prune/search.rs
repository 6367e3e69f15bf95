//! Finds the entries that the program needs.

use super::index::{Entry, EntryId, Index, Role, Scope, ScopeId};
use super::mentions::{Call, Mentions, Path};
use super::resolve::{Meaning, Resolver};
use crate::bundler::read::Crate;
use crate::bundler::syntax::imports::{Import, Name, Segment};
use std::collections::{BTreeSet, HashMap, HashSet};

/// `write!` and `writeln!` call this method on their first argument, whatever its type. It
/// counts as said everywhere, since those macros can be renamed or handed to another. All else
/// that std's macros and the language call without a name belongs to a trait of std, and an
/// `impl` of such a trait stays whole.
const METHOD_OF_WRITE: &str = "write_fmt";

/// Some entries, such as an `impl`, are never named by a path. They are kept once certain events
/// have happened, which are of these kinds.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Event<'a> {
    Kept(EntryId),
    MemberSaid(&'a str),
    MemberDefined(&'a str),
}

/// It is met when any of the events has happened.
type Condition<'a> = Vec<Event<'a>>;

#[derive(Default)]
struct Search<'a> {
    entries: &'a [Entry],
    scopes: &'a [Scope],
    resolver: Resolver<'a>,
    /// For each member's name, the traits that have it.
    traits: HashMap<&'a str, Vec<EntryId>>,
    /// For each name, the names under which it is imported, as in `use Trait as Other`.
    renames: HashMap<&'a str, BTreeSet<Name<'a>>>,
    /// Imports of things that the bundle does not define, such as a trait of std. Code may need
    /// them without naming them.
    foreign_imports: BTreeSet<EntryId>,
    /// Imports from a crate that can be no part of the file, each with the refusal that it causes.
    refusals: HashMap<EntryId, String>,
    /// Those of them that kept code may need without naming them. To keep one would refuse a
    /// program that can do without it, so they go, and the compiler decides.
    withheld: BTreeSet<EntryId>,
    happened: HashSet<Event<'a>>,
    pending: Vec<Event<'a>>,
    waiting: HashMap<Event<'a>, Vec<EntryId>>,
    /// The scopes that have kept code.
    entered: HashSet<ScopeId>,
    /// The members that have been said in each of those.
    said: HashSet<(ScopeId, &'a str)>,
    called: HashSet<(ScopeId, EntryId)>,
}

pub struct Reached {
    /// For each entry, whether it stays.
    pub is_kept: Vec<bool>,
    /// The refusal for each import that was withheld.
    pub withheld: BTreeSet<String>,
}

pub fn reached(index: &Index, crates: &[Crate]) -> Reached {
    let Index { entries, scopes, .. } = index;
    let resolver = Resolver::new(index, crates);
    let mut search = Search { entries, scopes, resolver, ..Search::default() };
    for id in 0..entries.len() {
        search.survey(id, crates);
        search.keep_if_due(id);
    }
    search.keep(scopes[0].entry);
    // The entry point may come from a library, through a glob.
    for meaning in search.resolver.look_up(0, Name::Word("main")) {
        search.keep_meaning(meaning);
    }
    while let Some(event) = search.pending.pop() {
        if let Event::Kept(id) = event {
            search.keep_needs_of(id);
        }
        for id in search.waiting.remove(&event).unwrap_or_default() {
            search.keep_if_due(id);
        }
    }
    let is_kept = |id: EntryId| search.happened.contains(&Event::Kept(id));
    Reached {
        is_kept: (0..entries.len()).map(is_kept).collect(),
        withheld: search.withheld.iter().map(|id| search.refusals[id].clone()).collect(),
    }
}

impl<'a> Search<'a> {
    /// Fills the tables that the search needs before it starts.
    fn survey(&mut self, id: EntryId, crates: &[Crate]) {
        let entry = &self.entries[id];
        let is_trait = |id: EntryId| matches!(self.entries[id].role, Role::Trait);
        match (&entry.role, &entry.name) {
            (&Role::Member { holder }, Some(name)) if is_trait(holder) => {
                self.traits.entry(name).or_default().push(holder);
            }
            (Role::Import(import), _) => self.survey_import(id, import, crates),
            _ => {}
        }
    }

    fn survey_import(&mut self, id: EntryId, import: &'a Import, crates: &[Crate]) {
        let entry = &self.entries[id];
        self.renames.entry(import.target()).or_default().insert(import.name());
        let is_foreign = || self.resolver.follow(id).iter().any(|meaning| meaning.entry.is_none());
        let user = &crates[self.scopes[entry.scope].root];
        if let Some(cause) = user.unavailable.get(import.origin()) {
            if is_foreign() {
                let keyword = entry.keyword.as_ref().expect("an import has its keyword");
                self.refusals.insert(id, keyword.error(cause));
            }
        }
        let may_be_trait = import.target().starts_with(char::is_uppercase);
        if import.is_glob() || (may_be_trait && is_foreign()) {
            self.foreign_imports.insert(id);
        }
        // Only the import of an `extern crate` is fixed while its declaration is not. It has an
        // effect in other modules too, so it always stays.
        let is_extern_crate =
            entry.is_fixed && entry.owner.is_some_and(|owner| !self.entries[owner].is_fixed);
        if is_extern_crate {
            self.keep_in_case(Meaning { entry: None, route: vec![id] });
        }
    }

    fn happen(&mut self, event: Event<'a>) {
        if self.happened.insert(event.clone()) {
            self.pending.push(event);
        }
    }

    fn keep(&mut self, id: EntryId) {
        self.happen(Event::Kept(id));
    }

    fn keep_meaning(&mut self, meaning: Meaning) {
        let is_glob = |id: &EntryId| self.entries[*id].import().is_some_and(Import::is_glob);
        if let Some(glob) = self.refused_in(&meaning).filter(is_glob) {
            // The name may as well come from another glob.
            self.withheld.insert(glob);
            return;
        }
        for id in meaning.route.into_iter().chain(meaning.entry) {
            self.keep(id);
        }
    }

    /// For what nothing names, but code may need.
    fn keep_in_case(&mut self, meaning: Meaning) {
        if let Some(id) = self.refused_in(&meaning) {
            self.withheld.insert(id);
        } else {
            self.keep_meaning(meaning);
        }
    }

    fn refused_in(&self, meaning: &Meaning) -> Option<EntryId> {
        meaning.route.iter().copied().find(|id| self.refusals.contains_key(id))
    }

    /// Keeps an entry whose conditions are all met, or lets it wait for the first that is not.
    fn keep_if_due(&mut self, id: EntryId) {
        let Some(conditions) = self.conditions(id) else { return };
        for condition in conditions {
            let is_met = condition.iter().any(|event| self.happened.contains(event));
            if !is_met {
                for event in condition {
                    self.waiting.entry(event).or_default().push(id);
                }
                return;
            }
        }
        self.keep(id);
    }

    /// `None` if only a path can lead to it.
    fn conditions(&self, id: EntryId) -> Option<Vec<Condition<'a>>> {
        let entry = &self.entries[id];
        match &entry.role {
            Role::Active => Some(Vec::new()),
            Role::Unknown => Some(vec![vec![Event::Kept(self.scopes[entry.scope].entry)]]),
            Role::Impl { subjects, is_of_trait: true } => {
                Some(self.all_exist(entry.scope, subjects, 0))
            }
            Role::Member { holder } => {
                Some(self.conditions_of_member(entry.name.as_ref()?, *holder))
            }
            _ => None,
        }
    }

    fn conditions_of_member(&self, name: &'a str, holder: EntryId) -> Vec<Condition<'a>> {
        let Entry { role, scope, name: trait_name, .. } = &self.entries[holder];
        let holder_stays = vec![Event::Kept(holder)];
        match role {
            // The `impl` of a trait must have what the trait has.
            Role::Impl { subjects, is_of_trait: true } => {
                let is_the_trait =
                    |path: &&Path| path.last().map(Segment::name) == trait_name.as_deref();
                let mut conditions = vec![holder_stays];
                if let Some(trait_path) = subjects.iter().find(is_the_trait) {
                    conditions.extend(self.declarations(*scope, trait_path, name));
                }
                conditions
            }
            // A type's own member stays if the type does and the name is said.
            Role::Impl { subjects, .. } => {
                let mut conditions = self.all_exist(*scope, subjects, 0);
                conditions.push(vec![Event::MemberSaid(name)]);
                conditions
            }
            // A trait must also keep what an `impl` that cannot be split defines.
            _ => vec![holder_stays, vec![Event::MemberSaid(name), Event::MemberDefined(name)]],
        }
    }

    /// The condition that the trait keeps its own member of this name. It is `None` if the trait
    /// may come from outside the bundle.
    fn declarations(&self, scope: ScopeId, trait_path: &Path, name: &str) -> Option<Condition<'a>> {
        let mut condition = Vec::new();
        for meaning in self.resolver.resolve(scope, trait_path) {
            let members = &self.entries[meaning.entry?].children;
            let member = members.iter().find(|&&id| self.entries[id].is_named(name))?;
            condition.push(Event::Kept(*member));
        }
        if condition.is_empty() {
            return None;
        }
        Some(condition)
    }

    /// An `impl` cannot apply without every type and trait of ours that its header names.
    /// `aliases` counts the type aliases that have been passed on the way.
    fn all_exist(&self, scope: ScopeId, paths: &[Path], aliases: usize) -> Vec<Condition<'a>> {
        // Valid code has no circle of aliases, but our guess at what a name means could make one.
        const MAX_ALIASES: usize = 16;
        let role = |id: &Option<EntryId>| id.map(|id| &self.entries[id].role);
        let is_no_type =
            |id: &_| matches!(role(id), Some(Role::Value | Role::Macro | Role::Module(_)));
        let is_defined = |id: &_| matches!(role(id), Some(Role::Type | Role::Trait));
        let mut conditions = Vec::new();
        for path in paths {
            let meanings = self.resolver.resolve(scope, path).into_iter().map(|it| it.entry);
            let types = BTreeSet::from_iter(meanings.filter(|id| !is_no_type(id)));
            let only = match types.first() {
                Some(&Some(id)) if types.len() == 1 && aliases < MAX_ALIASES => {
                    Some(&self.entries[id])
                }
                _ => None,
            };
            if let Some(Entry { role: Role::Alias { subjects }, scope, .. }) = only {
                conditions.extend(self.all_exist(*scope, subjects, aliases + 1));
            } else if !types.is_empty() && types.iter().all(is_defined) {
                conditions.push(types.into_iter().flatten().map(Event::Kept).collect());
            }
        }
        conditions
    }

    fn keep_needs_of(&mut self, id: EntryId) {
        let entry = &self.entries[id];
        let fixed = entry.children.iter().filter(|&&child| self.entries[child].is_fixed);
        for &other in fixed.chain(&entry.owner) {
            self.keep(other);
        }
        match entry.role {
            // An import that is not fixed was kept for some path, and what that path leads to is
            // kept already.
            Role::Import(_) if entry.is_fixed => {
                for meaning in self.resolver.follow(id) {
                    self.keep_meaning(meaning);
                }
            }
            // The paths of a macro start where it is called.
            Role::Import(_) | Role::Use | Role::Module(_) | Role::Macro => {}
            _ => self.read(&entry.mentions, entry.inside),
        }
    }

    fn read(&mut self, code: &'a Mentions, scope: ScopeId) {
        if self.entered.insert(scope) {
            self.keep_foreign_imports(scope);
            self.say_member(METHOD_OF_WRITE, scope);
        }
        for path in &code.paths {
            for meaning in self.resolver.resolve(scope, path) {
                if !self.is_macro(&meaning) {
                    self.keep_meaning(meaning);
                }
            }
        }
        for member in &code.members {
            self.say_member(member, scope);
        }
        for name in &code.defined {
            self.happen(Event::MemberDefined(name));
        }
        for call in &code.calls {
            self.read_call(call, scope);
        }
    }

    fn is_macro(&self, meaning: &Meaning) -> bool {
        meaning.entry.is_some_and(|id| matches!(self.entries[id].role, Role::Macro))
    }

    /// Code in this scope may call the methods of any foreign trait that it can see.
    fn keep_foreign_imports(&mut self, scope: ScopeId) {
        let name_of = |id: &EntryId| Some(self.entries[*id].import()?.name());
        for name in BTreeSet::from_iter(self.foreign_imports.iter().filter_map(name_of)) {
            for meaning in self.resolver.look_up(scope, name) {
                let is_foreign = name == Name::Glob || meaning.entry.is_none();
                let is_available =
                    |id: &EntryId| self.foreign_imports.contains(id) && name_of(id) == Some(name);
                if is_foreign && meaning.route.iter().any(is_available) {
                    self.keep_in_case(meaning);
                }
            }
        }
    }

    /// A call of a method does not name its trait, which only has to be in scope.
    fn say_member(&mut self, member: &'a str, scope: ScopeId) {
        if !self.said.insert((scope, member)) {
            return;
        }
        self.happen(Event::MemberSaid(member));
        for id in self.traits.get(member).cloned().unwrap_or_default() {
            let Some(name) = self.entries[id].name.as_deref() else { continue };
            let mut names = self.renames.get(name).cloned().unwrap_or_default();
            names.insert(Name::Word(name));
            let meanings = names.iter().flat_map(|&name| self.resolver.look_up(scope, name));
            for meaning in Vec::from_iter(meanings.filter(|it| it.entry == Some(id))) {
                self.keep_meaning(meaning);
            }
        }
    }

    /// A word that is passed to a macro may be used there as a method, as another macro, or as the
    /// module in which a path starts. All three are assumed.
    fn read_call(&mut self, call: &'a Call, scope: ScopeId) {
        let mut called = self.resolver.resolve(scope, &call.path);
        let mut scopes = vec![scope];
        if called.iter().any(|it| self.is_macro(it)) {
            for word in call.passed.iter().flatten() {
                self.say_member(word.name(), scope);
            }
            let passed = call.passed.iter().flat_map(|path| self.resolver.resolve(scope, path));
            let passed = Vec::from_iter(passed);
            scopes.extend(passed.iter().filter_map(|it| self.resolver.module(it)));
            called.extend(passed);
        }
        for meaning in called {
            match meaning.entry {
                Some(id) if self.is_macro(&meaning) => self.read_macro(id, &scopes),
                _ => {}
            }
            self.keep_meaning(meaning);
        }
    }

    /// The paths in a macro start where it is called, so it is read once for each such scope.
    fn read_macro(&mut self, id: EntryId, scopes: &[ScopeId]) {
        for &scope in scopes {
            if self.called.insert((scope, id)) {
                self.read(&self.entries[id].mentions, scope);
            }
        }
    }
}
