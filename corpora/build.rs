//! Rebuilds the crate when a file is added to a folder that is built into it.

fn main() {
    println!("cargo::rerun-if-changed=starter");
    println!("cargo::rerun-if-changed=manifests");
}
