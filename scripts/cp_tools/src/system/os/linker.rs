//! What each linker must be told for a program to get a large stack.

use super::stack_ceiling;

/// Apple's linker refuses more on its own processors.
const APPLE_STACK_BYTES: u64 = 512 << 20;

/// The ways in which a program gets its stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Linker {
    /// It leaves the stack to `set_stack`.
    Unix,
    Apple,
    Msvc,
    MinGw,
}

impl Linker {
    pub const OF_RUSTC: Linker =
        if cfg!(target_env = "msvc") { Linker::Msvc } else { Linker::OF_GCC };
    pub const OF_GCC: Linker = if cfg!(windows) {
        Linker::MinGw
    } else if cfg!(target_os = "macos") {
        Linker::Apple
    } else {
        Linker::Unix
    };

    pub fn largest_stack(self) -> u64 {
        match self {
            Linker::Apple => APPLE_STACK_BYTES,
            _ => stack_ceiling(),
        }
    }

    /// MinGW links statically, because Git Bash puts other C++ libraries first in PATH.
    pub fn cpp_arguments(self, stack_bytes: u64) -> Vec<String> {
        let mut arguments = Vec::from_iter(self.stack_argument(stack_bytes));
        if self == Linker::MinGw {
            arguments.push("-static".into());
        }
        arguments
    }

    pub fn stack_argument(self, bytes: u64) -> Option<String> {
        let bytes = bytes.min(self.largest_stack());
        match self {
            Linker::Unix => None,
            Linker::Apple => Some(format!("-Wl,-stack_size,{bytes:#x}")),
            Linker::Msvc => Some(format!("/STACK:{bytes}")),
            Linker::MinGw => Some(format!("-Wl,--stack,{bytes}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Linker;

    #[test]
    fn only_mingw_links_cpp_statically() {
        let is_static = |linker: Linker| linker.cpp_arguments(1).contains(&"-static".into());
        assert_eq!(
            [Linker::MinGw, Linker::Apple, Linker::Unix].map(is_static),
            [true, false, false]
        );
    }

    #[test]
    fn a_stack_is_lowered_to_what_apple_links() {
        let argument = |mebibytes: u64| Linker::Apple.stack_argument(mebibytes << 20).unwrap();
        assert_eq!(argument(256), "-Wl,-stack_size,0x10000000");
        assert_eq!(argument(513), "-Wl,-stack_size,0x20000000");
    }
}
