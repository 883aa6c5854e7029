//! The files of the user interface, built to wasm and embedded.

/// Each file's name and contents. The page is `index.html`.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
