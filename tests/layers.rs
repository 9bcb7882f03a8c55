//! Holds the layers of `src` that docs/architecture.md describes. It reads the sources, and links no Bevy.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};

/// From the bottom up.
const LAYERS: [&str; 12] = [
    "version",
    "base",
    "library",
    "settings",
    "render",
    "input",
    "kinds",
    "authoring",
    "effects",
    "props",
    "panel",
    "guide",
];

/// A module or an item, from the crate's root.
type Name = Vec<String>;

/// What each module names through `crate::`, `super::` or one of its own submodules.
#[derive(Default)]
struct Sources {
    names: BTreeMap<Name, Vec<Name>>,
}

impl Sources {
    fn read() -> Self {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let mut sources = Self::default();
        sources.read_folder(&package.join(if cfg!(bevy_0_20) { "../src" } else { "src" }), &[]);
        sources
    }

    fn read_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = path.file_stem().unwrap().display().to_string();
            let own = if stem == "mod" { module.to_vec() } else { [module, &[stem]].concat() };
            if path.is_dir() {
                self.read_folder(&path, &own);
            } else if path.extension().is_some_and(|extension| extension == "rs") && own != ["lib"] {
                self.add(own, &fs::read_to_string(path).unwrap());
            }
        }
    }

    fn add(&mut self, module: Name, text: &str) {
        let mut names = Vec::new();
        find_names(text.parse().unwrap(), &module, &mut names);
        self.names.insert(module, names);
    }

    /// The file that defines `name`, through any `use` in the `mod.rs` that it seems to come from.
    fn home(&self, name: &[String]) -> Option<&Name> {
        let (module, used) =
            (0..=name.len()).rev().find_map(|length| self.names.get_key_value(&name[..length]))?;
        let source = used
            .iter()
            .filter(|used| used.starts_with(module) && used.len() > module.len() + 1)
            .find(|used| {
                used.last() == name.get(module.len()) && self.names.contains_key(&used[..=module.len()])
            });
        source.map_or(Some(module), |source| self.home(source))
    }

    /// For each use of one module by another: the two siblings that they are, or lie in. A module and its
    /// own submodules are one whole, and may use each other.
    fn uses(&self) -> BTreeSet<(Name, Name)> {
        let mut uses = BTreeSet::new();
        for (user, names) in &self.names {
            for name in names {
                let used = self.home(name).unwrap_or(name);
                if let Some(fork) = user.iter().zip(used).position(|(user, used)| user != used) {
                    uses.insert((user[..=fork].to_vec(), used[..=fork].to_vec()));
                }
            }
        }
        uses
    }
}

fn find_names(tokens: TokenStream, module: &[String], names: &mut Vec<Name>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let text = |index: usize| tokens.get(index).map(ToString::to_string).unwrap_or_default();
    for (index, token) in tokens.iter().enumerate() {
        let [before, earlier] = [1, 2].map(|back| text(index.wrapping_sub(back)));
        match token {
            TokenTree::Group(group) if earlier == "mod" => {
                find_names(group.stream(), &[module, &[before]].concat(), names);
            }
            TokenTree::Group(group) => find_names(group.stream(), module, names),
            // `$crate` is expanded in a game's crate.
            TokenTree::Ident(word)
                if (word == "crate" || word == "super" || before == "use")
                    && text(index + 1) == ":"
                    && before != "$"
                    && earlier != ":" =>
            {
                follow(&tokens[index..], module.to_vec(), names);
            }
            _ => {}
        }
    }
}

/// Reads a path, or a tree of them, from the start of `tokens`.
fn follow(tokens: &[TokenTree], mut name: Name, names: &mut Vec<Name>) {
    let is = |token: &TokenTree, mark| matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark);
    match tokens.first() {
        Some(TokenTree::Ident(word)) if word == "crate" => name.clear(),
        Some(TokenTree::Ident(word)) if word == "super" => _ = name.pop(),
        Some(TokenTree::Ident(word)) if word != "self" => name.push(word.to_string()),
        Some(TokenTree::Group(group)) => {
            let inner: Vec<_> = group.stream().into_iter().collect();
            return inner
                .split(|token| is(token, ','))
                .for_each(|branch| follow(branch, name.clone(), names));
        }
        _ => {}
    }
    match tokens {
        [_, first, second, rest @ ..] if is(first, ':') && is(second, ':') => follow(rest, name, names),
        // Exported macros lie at the root, wherever they are written.
        [_, ..] if name.first().is_some_and(|first| !first.starts_with("__")) => names.push(name),
        _ => {}
    }
}

/// The uses that are left when every module that uses nothing, or that nothing uses, is taken away.
fn cycles(mut uses: BTreeSet<(Name, Name)>) -> Vec<String> {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(user, other)| used.contains(user) && users.contains(other));
        if uses.len() == before {
            return uses.iter().map(describe).collect();
        }
    }
}

fn describe((user, used): &(Name, Name)) -> String {
    format!("{} uses {}", user.join("::"), used.join("::"))
}

#[test]
fn no_layer_uses_one_above_it() {
    let sources = Sources::read();
    let folders: BTreeSet<_> = sources.names.keys().map(|module| module[0].as_str()).collect();
    assert_eq!(folders, LAYERS.into());
    // What only lib.rs has, such as the prelude, is above them all. The guide's links need that.
    let height = |name: &Name| LAYERS.iter().position(|layer| *layer == name[0]).unwrap_or(LAYERS.len() - 1);
    let upwards: Vec<_> =
        sources.uses().iter().filter(|(user, used)| height(used) > height(user)).map(describe).collect();
    assert_eq!(upwards, [""; 0]);
}

#[test]
fn no_effect_uses_another_but_for_the_lines_of_a_page() {
    let uses = Sources::read().uses();
    let between: Vec<_> =
        uses.iter().filter(|(user, _)| user.len() == 2 && user[0] == "effects").map(describe).collect();
    assert_eq!(between, ["effects::halftone uses effects::ink_lines"]);
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    assert_eq!(cycles(Sources::read().uses()), [""; 0]);
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let mut sources = Sources::default();
    for (module, text) in [
        ("a", "pub use first::Thing;"),
        ("a::first", "fn f() { super::second::g() }"),
        ("a::second", "use crate::{a::{self, Thing}, b::Other};"),
        ("b", "/// [`crate::a`]\nstruct Other;"),
    ] {
        sources.add(module.split("::").map(String::from).collect(), text);
    }
    assert_eq!(cycles(sources.uses()), ["a::first uses a::second", "a::second uses a::first"]);
}
