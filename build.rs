//! The built-in suites, wordings and Python package are embedded, so a change to one must trigger a build.

fn main() {
    // Said here, because a `compile_error!` would be lost among the errors about Unix's modules.
    if std::env::var_os("CARGO_CFG_UNIX").is_none() {
        println!("cargo::error=yesman needs Linux or macOS. On Windows, install it inside WSL 2.");
    }
    for folder in ["scenarios", "editions", "wordings", "python/src/yesman"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
