//! Gives the workers' code an identity: a hash of this crate and of the common one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A packaged crate has no neighbour. The version in its manifest then stands for the common crate.
    for path in
        ["Cargo.toml", "src", "../common/src"].map(Path::new).iter().filter(|it| it.exists())
    {
        println!("cargo::rerun-if-changed={}", path.display());
        hash(path, &mut hasher)?;
    }
    println!("cargo::rustc-env=WORKERS_IDENTITY={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| (path, bytes).hash(hasher));
    }
    let mut paths: Vec<PathBuf> = fs::read_dir(path)?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().try_for_each(|path| hash(path, hasher))
}
