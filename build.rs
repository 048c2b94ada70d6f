//! The built-in suites are embedded, so a new or changed scenario must trigger a build.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
