use std::{
    env,
    path::{Path, PathBuf},
};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ is inside the repository")
}

/// The folder that holds the built programs. The benchmark lies in it, and a test binary in its `deps`.
pub(crate) fn build_folder() -> PathBuf {
    let program = env::current_exe().unwrap();
    program.ancestors().skip(1).find(|folder| !folder.ends_with("deps")).expect("it runs from a folder").to_owned()
}

/// `loopdesk` or `loopdesk-app`, as built beside this test.
pub fn program(name: &str) -> PathBuf {
    let path = build_folder().join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing: run `cargo build` first", path.display());
    path
}

/// Outside data kept in `shared/` beside the checkout. Where it is absent this says so, and the test should return.
pub fn shared_file(name: &str) -> Option<PathBuf> {
    let path = repository().with_file_name("shared").join(name);
    if !path.exists() {
        eprintln!("skipped: {} is not there", path.display());
    }
    path.exists().then_some(path)
}
