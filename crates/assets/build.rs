//! Builds `ui` for wasm, so that one `cargo build` or `cargo install` makes the whole app.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";
/// What the UI is built from.
const SOURCES: [&str; 7] =
    ["ui", "crates/domain", "crates/protocol", "crates/words", "icons/icon.svg", "Cargo.toml", "Cargo.lock"];

/// The wasm is compiled while its bindings load. This is a file because the content policy allows no inline script.
const START: &str = "const compiled = WebAssembly.compileStreaming(fetch('evenkeel_ui_bg.wasm'));
import('./evenkeel_ui.js').then(ui => ui.default({ module_or_path: compiled }));
";

fn main() -> Result<()> {
    let workspace = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    for source in SOURCES {
        println!("cargo:rerun-if-changed={}", workspace.join(source).display());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let site = out.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(compile(&workspace, &out)?)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&site)?;
    fs::write(site.join("start.js"), START)?;
    fs::copy(workspace.join("icons/icon.svg"), site.join("icon.svg"))?;

    let mut table = String::new();
    for file in fs::read_dir(&site)?.chain(fs::read_dir(workspace.join("ui/static"))?) {
        let file = file?;
        if file.path().is_file() {
            writeln!(table, "({:?}, include_bytes!({:?})),", file.file_name(), file.path())?;
        }
    }
    Ok(fs::write(out.join("files.rs"), format!("&[{table}]"))?)
}

fn compile(workspace: &Path, out: &Path) -> Result<PathBuf> {
    let libraries = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).exists(),
        "Rust's {TARGET} target is missing. Add it with `rustup target add {TARGET}`, or build with scripts/run."
    );
    // The outer build holds the lock on its own target folder. This one is shared by `build`, `check` and `clippy`.
    let target_dir = out.ancestors().skip_while(|folder| !folder.ends_with("build")).nth(2);
    let target_dir = target_dir.context("OUT_DIR is not inside a target folder")?.join("ui");
    let (profile, folder) =
        if env::var("PROFILE")? == "release" { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
    let status = Command::new(env::var("CARGO")?)
        .current_dir(workspace)
        .args([
            "build",
            "--locked",
            "--package",
            "evenkeel-ui",
            "--target",
            TARGET,
            "--profile",
            profile,
            "--target-dir",
        ])
        .arg(&target_dir)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the UI did not build");
    Ok(target_dir.join(TARGET).join(folder).join("evenkeel_ui.wasm"))
}
