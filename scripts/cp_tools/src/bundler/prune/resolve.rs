//! Follows a path through modules and imports. It knows no shadowing, so where rustc picks
//! one meaning it may give several.

use super::index::{Entry, EntryId, Index, Role, Scope, ScopeId};
use crate::bundler::read::Crate;
use crate::bundler::syntax::imports::{Name, Segment};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// The modules and the imports on the way, which have to stay for a path to work.
type Route = Vec<EntryId>;

pub struct Meaning {
    /// `None` for what no crate of the bundle defines.
    pub entry: Option<EntryId>,
    pub route: Route,
}

/// `use to::*` in the scope `from`.
struct Glob {
    from: ScopeId,
    to: ScopeId,
    is_public: bool,
    route: Route,
}

#[derive(Default)]
pub struct Resolver<'a> {
    entries: &'a [Entry],
    scopes: &'a [Scope],
    /// For each crate, the crates that it can name anywhere.
    externs: Vec<BTreeMap<String, ScopeId>>,
    /// For each name, the scopes that offer it to a glob.
    offers: HashMap<Name<'a>, Vec<ScopeId>>,
    macros: HashMap<&'a str, Vec<EntryId>>,
    globs_from: HashMap<ScopeId, Vec<Rc<Glob>>>,
    globs_to: HashMap<ScopeId, Vec<Rc<Glob>>>,
    /// The globs that take from an enum or from std, for each scope. `Name::Glob` finds them.
    other_globs: HashMap<ScopeId, Vec<EntryId>>,
    seen_from: RefCell<HashMap<ScopeId, Rc<HashMap<ScopeId, Route>>>>,
    /// The imports being followed, as they can form a circle.
    following: RefCell<Vec<EntryId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(Index { entries, scopes, .. }: &'a Index, crates: &[Crate]) -> Self {
        let mut resolver = Resolver { entries, scopes, ..Resolver::default() };
        for (id, scope) in scopes.iter().enumerate() {
            for (name, bound) in &scope.names {
                if bound.iter().any(|&entry| entries[entry].is_public) {
                    resolver.offers.entry(Name::Word(name)).or_default().push(id);
                }
            }
        }
        let mut globs = Vec::new();
        for (id, entry) in entries.iter().enumerate() {
            match (&entry.role, &entry.name) {
                (Role::Macro, Some(name)) => resolver.macros.entry(name).or_default().push(id),
                (Role::Import(import), _) if import.is_glob() => globs.push(id),
                _ => {}
            }
        }
        for (root, each) in crates.iter().enumerate() {
            let mut externs = each.externs.clone();
            externs.extend(each.aliases(root));
            resolver.externs.push(externs);
        }
        resolver.settle(globs);
        resolver
    }

    /// Finds the module of each glob, which may take the help of other globs.
    fn settle(&mut self, globs: Vec<EntryId>) {
        let mut targets = vec![Vec::new(); globs.len()];
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for (&id, known) in globs.iter().zip(&mut targets) {
                for meaning in self.follow(id) {
                    let Some(to) = self.module(&meaning) else { continue };
                    if !known.contains(&to) {
                        self.add_glob(id, to, meaning.route);
                        known.push(to);
                        has_grown = true;
                    }
                }
            }
            self.seen_from.get_mut().clear();
        }
        for (id, known) in globs.into_iter().zip(targets) {
            if known.is_empty() {
                let scope = self.entries[id].scope;
                self.other_globs.entry(scope).or_default().push(id);
                self.offers.entry(Name::Glob).or_default().push(scope);
            }
        }
    }

    fn add_glob(&mut self, id: EntryId, to: ScopeId, mut route: Route) {
        let Entry { scope: from, is_public, .. } = self.entries[id];
        route.push(self.scopes[to].entry);
        let glob = Rc::new(Glob { from, to, is_public, route });
        self.globs_from.entry(from).or_default().push(glob.clone());
        self.globs_to.entry(to).or_default().push(glob);
    }

    pub fn module(&self, meaning: &Meaning) -> Option<ScopeId> {
        let Role::Module(scope) = self.entries[meaning.entry?].role else { return None };
        Some(scope)
    }

    pub fn resolve<'p>(
        &self,
        scope: ScopeId,
        path: impl IntoIterator<Item = &'p Segment>,
    ) -> Vec<Meaning> {
        let mut path = path.into_iter().peekable();
        let Some(first) = path.next() else { return Vec::new() };
        let mut meanings = self.look_up(scope, Name::Word(first.name()));
        let root = self.scopes[scope].root;
        let as_crate = match (first, first.name()) {
            (Segment::DollarCrate(author), _) => Some(*author),
            (_, "crate") => Some(root),
            (_, name) => self.externs[root].get(name).copied(),
        };
        meanings.extend(as_crate.map(|root| self.directly(self.scopes[root].entry)));
        if path.peek().is_none() {
            meanings.extend(self.macros_without_import(scope, first.name()));
        }
        for segment in path {
            let step = |outer| self.step(outer, segment.name());
            meanings = meanings.into_iter().flat_map(step).collect();
        }
        meanings
    }

    /// What an import imports.
    pub fn follow(&self, id: EntryId) -> Vec<Meaning> {
        let entry = &self.entries[id];
        let Some(import) = entry.import() else { return vec![self.directly(id)] };
        if self.following.borrow().contains(&id) {
            return Vec::new();
        }
        self.following.borrow_mut().push(id);
        let mut meanings = self.resolve(entry.scope, import.path());
        self.following.borrow_mut().pop();
        if meanings.is_empty() || import.is_from_std() {
            meanings.push(Meaning { entry: None, route: Vec::new() });
        }
        for meaning in &mut meanings {
            meaning.route.push(id);
        }
        meanings
    }

    pub fn imports_only_values(&self, id: EntryId) -> bool {
        self.follow(id).iter().all(|meaning| self.is_value(meaning))
    }

    /// Whether it is a function, a constant or a macro, from which no path goes on.
    fn is_value(&self, meaning: &Meaning) -> bool {
        let role = meaning.entry.map(|id| &self.entries[id].role);
        matches!(role, Some(Role::Value | Role::Macro))
    }

    fn directly(&self, entry: EntryId) -> Meaning {
        Meaning { entry: Some(entry), route: Vec::new() }
    }

    /// Goes on from a module to a name in it. From a type, the rest of a path is a member.
    fn step(&self, outer: Meaning, name: &str) -> Vec<Meaning> {
        let Some(module) = self.module(&outer) else {
            return if self.is_value(&outer) { Vec::new() } else { vec![outer] };
        };
        let mut meanings = self.look_up(module, Name::Word(name));
        if meanings.is_empty() {
            // It may come from a glob whose names we do not know, such as `pub use std::io::*`.
            meanings = self.look_up(module, Name::Glob);
            meanings.push(Meaning { entry: None, route: Vec::new() });
        }
        for meaning in &mut meanings {
            meaning.route.extend(&outer.route);
            meaning.route.extend(outer.entry);
        }
        meanings
    }

    /// The crate's nearest macro of that name, or else those that `#[macro_use]` may bring in.
    fn macros_without_import(&self, scope: ScopeId, name: &str) -> Vec<Meaning> {
        let Resolver { entries, scopes, .. } = self;
        let root = scopes[scope].root;
        let Some(all) = self.macros.get(name) else { return Vec::new() };
        let mut own =
            Vec::from_iter(all.iter().filter(|&&id| scopes[entries[id].scope].root == root));
        let is_near = |id: &&EntryId| self.is_within(scope, entries[**id].scope);
        if own.iter().any(is_near) {
            own.retain(is_near);
        } else if own.is_empty() {
            let libraries = self.externs[root].values();
            let offered = libraries.flat_map(|&library| self.look_up(library, Name::Word(name)));
            let is_macro = |meaning: &Meaning| meaning.entry.is_some_and(|id| all.contains(&id));
            return offered.filter(is_macro).collect();
        }
        own.into_iter().map(|&id| self.directly(id)).collect()
    }

    /// What a name means in a scope, by the items and imports there.
    pub fn look_up(&self, scope: ScopeId, name: Name) -> Vec<Meaning> {
        let here = &self.scopes[scope];
        let mut meanings = match here.parent {
            Some(parent) if !here.is_module => self.look_up(parent, name),
            _ => Vec::new(),
        };
        if let Name::Word(name @ ("self" | "super")) = name {
            // The inside of an item may hold a module that is not indexed, in which `super` means
            // the module around the item.
            let module = if name == "super" || !here.is_module { here.parent } else { Some(scope) };
            meanings.extend(module.map(|module| self.directly(self.scopes[module].entry)));
            return meanings;
        }
        for (holder, route) in self.holders(scope, name) {
            let bound = match name {
                Name::Glob => self.other_globs.get(&holder),
                Name::Word(name) => self.scopes[holder].names.get(name),
            };
            for &id in bound.into_iter().flatten() {
                if self.entries[id].is_public || self.is_within(scope, holder) {
                    for mut meaning in self.follow(id) {
                        meaning.route.extend(&route);
                        meanings.push(meaning);
                    }
                }
            }
        }
        meanings
    }

    /// The scopes from which this one may get a name, each with the route of globs to it.
    fn holders(&self, scope: ScopeId, name: Name) -> Vec<(ScopeId, Route)> {
        let seen = self.seen_from(scope);
        let mut holders = Vec::new();
        for outer in self.outwards(scope) {
            if let Some(route) = seen.get(&outer) {
                holders.push((outer, route.clone()));
            }
        }
        // This works backwards from the few modules that have the name, which is much faster than
        // following every glob forwards.
        for &holder in self.offers.get(&name).into_iter().flatten() {
            let is_listed = seen.contains_key(&holder) && self.is_within(scope, holder);
            if is_listed {
                continue;
            }
            let mut routes = Vec::new();
            let passers =
                spread(holder, &self.globs_to, |glob| glob.is_public.then_some(glob.from));
            for (passer, onwards) in passers {
                if let Some(to_passer) = seen.get(&passer) {
                    routes.push([&to_passer[..], &onwards].concat());
                }
            }
            // A tie must not be left to the order of a hash map, or bundles would differ.
            if let Some(route) = routes.into_iter().min_by_key(|route| (route.len(), route.clone()))
            {
                holders.push((holder, route));
            }
        }
        holders
    }

    /// The scopes whose private names this scope may get through globs, each with its route. An
    /// example is the parent of a module that has `use super::*`. The scope itself is included.
    fn seen_from(&self, scope: ScopeId) -> Rc<HashMap<ScopeId, Route>> {
        let across = |glob: &Glob| {
            let is_for_insiders = !glob.is_public || self.is_within(scope, glob.to);
            let is_usable = is_for_insiders && self.is_within(scope, glob.from);
            is_usable.then_some(glob.to)
        };
        let mut known = self.seen_from.borrow_mut();
        let find = || Rc::new(spread(scope, &self.globs_from, across));
        known.entry(scope).or_insert_with(find).clone()
    }

    fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    fn is_within(&self, scope: ScopeId, outer: ScopeId) -> bool {
        self.outwards(scope).any(|each| each == outer)
    }
}

/// The scopes that a chain of globs leads to from `start`, each with a shortest route.
fn spread(
    start: ScopeId,
    globs: &HashMap<ScopeId, Vec<Rc<Glob>>>,
    across: impl Fn(&Glob) -> Option<ScopeId>,
) -> HashMap<ScopeId, Route> {
    let mut routes = HashMap::from([(start, Route::new())]);
    let mut queue = std::collections::VecDeque::from([start]);
    while let Some(scope) = queue.pop_front() {
        for glob in globs.get(&scope).into_iter().flatten() {
            let Some(next) = across(glob) else { continue };
            if !routes.contains_key(&next) {
                routes.insert(next, [&routes[&scope][..], &glob.route].concat());
                queue.push_back(next);
            }
        }
    }
    routes
}
