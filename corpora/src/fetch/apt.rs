//! Debian source packages.

use std::{fs, path::Path, process::Command};

use super::{Fault, clients::run, manifest::Package};

/// Leaves the files of the source package in `folder`.
///
/// Most systems list no `deb-src` line, or none for this release. Then the user's own Debian mirror
/// is asked through a source list in `folder`, which needs no root and changes nothing of the system.
pub(super) fn download(package: &Package, folder: &Path) -> Result<(), Fault> {
    let source = [
        "source",
        "--download-only",
        "--only-source",
        &format!("{}={}", package.name, package.version),
    ];
    let Err(refusal) = run(Command::new("apt-get").args(source), folder) else {
        return Ok(());
    };
    let query =
        ["indextargets", "--format", "$(REPO_URI)", "Identifier: Packages", "Label: Debian"];
    let mirrors = run(Command::new("apt-get").args(query), folder).unwrap_or_default();
    let (Some(mirror), Some(suite)) = (mirrors.lines().next(), &package.suite) else {
        return Err(format!(
            "{refusal}; apt needs a `deb-src` line that offers {package}, then `apt-get update`"
        )
        .into());
    };
    let state = folder.join("apt");
    fs::create_dir_all(state.join("lists/partial"))?;
    fs::create_dir(state.join("parts"))?;
    fs::write(state.join("sources.list"), format!("deb-src {mirror} {suite} main\n"))?;
    let places = [
        ("Dir::Etc::SourceList", "sources.list"),
        ("Dir::Etc::SourceParts", "parts"),
        ("Dir::State::Lists", "lists"),
        ("Dir::Cache", ""),
    ];
    let options =
        places.map(|(option, place)| format!("-o={option}={}", state.join(place).display()));
    run(Command::new("apt-get").args(&options).arg("update"), folder)?;
    run(Command::new("apt-get").args(&options).args(source), folder).map(|_| ())
}
