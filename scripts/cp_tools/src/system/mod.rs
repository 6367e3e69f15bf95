//! Files, the console, and every call that differs between platforms.

pub mod clipboard;
pub mod console;
pub mod files;
pub mod process;
