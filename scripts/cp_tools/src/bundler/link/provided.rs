//! The crates that the judge provides stay crates, so the paths to them need no change.

use super::paths::take_macro_use;
use crate::bundler::read::Crate;
use crate::bundler::syntax::token::Tokens;

/// `#[macro_use] extern crate` is allowed only at the root of a file. This takes the attribute off
/// each such item of a library, and returns the items that the root needs instead.
pub fn take_macro_uses(Crate { tokens, provided, .. }: &mut Crate) -> String {
    let mut items = String::new();
    for index in 0..tokens.len() {
        let name = tokens.text(index + 2).to_string();
        if tokens.text(index) == "extern" && provided.contains_key(&name) {
            if let Some(attribute) = take_macro_use(tokens, index) {
                let heading = format!("#[allow(unused_imports)]\n#[{attribute}");
                items += &format!("\n{heading}\nextern crate {name} as _;\n");
            }
        }
    }
    items
}
