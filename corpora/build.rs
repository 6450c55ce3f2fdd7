//! Rebuilds the crate when a file is added to a folder that is built into it, and sets
//! `CORPORA_CODE_HASH`, by which a fetched corpus is known to come from other code.

use std::{fs, io, path::Path};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

fn main() -> io::Result<()> {
    let mut hash = FNV_OFFSET;
    for path in ["starter", "manifests", "src", "Cargo.toml"] {
        println!("cargo::rerun-if-changed={path}");
    }
    // `Cargo.toml` pins naga.
    for path in ["src", "Cargo.toml"] {
        add(Path::new(path), &mut hash)?;
    }
    println!("cargo::rustc-env=CORPORA_CODE_HASH={hash:016x}");
    Ok(())
}

/// Adds a file, or the files below a folder in the order of their names.
fn add(path: &Path, hash: &mut u64) -> io::Result<()> {
    if path.is_dir() {
        let children = fs::read_dir(path)?.map(|child| Ok(child?.path()));
        let mut children = children.collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children.iter().try_for_each(|child| add(child, hash));
    }
    for byte in fs::read(path)? {
        *hash = (*hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    Ok(())
}
