//! Files, the console, JSON, and every call that differs between platforms.

pub mod clipboard;
pub mod console;
pub mod errors;
pub mod files;
pub mod inbox;
pub mod json;
pub mod os;
pub mod process;
#[cfg(test)]
mod process_tests;
pub mod text;
