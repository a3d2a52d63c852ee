//! Builds the window (`ui`) for wasm and bundles its styles, so that a plain `cargo build` makes the whole app.

use std::{
    env,
    error::Error,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

const WASM: &str = "wasm32-unknown-unknown";
/// Everything that ends up in the wasm. Styles are watched too, but cost no compile.
const INPUTS: [&str; 5] = ["ui/src", "ui/styles", "ui/Cargo.toml", "crates/model", "crates/assistloop"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for input in INPUTS {
        println!("cargo:rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(compile_ui(&out)?)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(&out)?;
    // The shared styles come first, so that a screen's own can override them.
    fs::write(out.join("ui.css"), styles_in("ui/styles/base")? + &styles_in("ui/styles")?)?;
    tauri_build::build();
    Ok(())
}

/// Compiles into a target folder of its own, since the cargo that runs this script holds the lock on the usual one.
fn compile_ui(out: &Path) -> Result<PathBuf> {
    // OUT_DIR is <target>/<profile>/build/<package>/out.
    let target = out.ancestors().nth(4).ok_or("OUT_DIR is not inside a target folder")?.join("ui");
    let profile = if env::var("PROFILE")? == "release" { "wasm" } else { "wasm-dev" };
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--package", "ui", "--profile", profile, "--target", WASM, "--target-dir"])
        .arg(&target)
        // Type-erased views compile several times faster.
        .env("CARGO_ENCODED_RUSTFLAGS", "--cfg=erase_components")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err(
            format!("the window did not build; if the target is missing, run `rustup target add {WASM}`").into()
        );
    }
    Ok(target.join(WASM).join(profile).join("ui.wasm"))
}

fn styles_in(folder: &str) -> io::Result<String> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "css"));
    files.sort();
    files.iter().map(fs::read_to_string).collect()
}
