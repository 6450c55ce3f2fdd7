//! Downloads packages with their registries' own clients, so that the user's mirrors, proxies and
//! credentials apply. Each command only downloads.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use sha2::{Digest, Sha256};
use shaderstat_common::system::write_atomically;

use super::{
    Fault, apt,
    manifest::{Package, Registry},
};
use crate::files;

const MAX_ARCHIVE_BYTES: u64 = 1 << 30;

/// Puts the package's archive at `destination`, if it has the manifest's checksum.
pub(super) fn download(package: &Package, scratch: &Path, destination: &Path) -> Result<(), Fault> {
    let exact = format!("{}@{}", package.name, package.version);
    let candidates = match package.registry {
        Registry::Crates => {
            // Unlike `cargo fetch`, this leaves the crate's dependencies alone.
            run(Command::new("cargo").args(["info", "--registry", "crates-io", &exact]), scratch)?;
            let file = format!("{}-{}.crate", package.name, package.version);
            let registries = entries(&cargo_home()?.join("registry/cache")).unwrap_or_default();
            registries
                .into_iter()
                .map(|registry| registry.join(&file))
                .filter(|path| path.is_file())
                .collect()
        }
        Registry::Npm => {
            run(
                Command::new("npm").args([
                    "pack",
                    "--ignore-scripts",
                    "--no-update-notifier",
                    &exact,
                ]),
                scratch,
            )?;
            entries(scratch)?
        }
        Registry::Debian => {
            apt::download(package, scratch)?;
            entries(scratch)?
                .into_iter()
                .filter(|path| path.to_string_lossy().ends_with(".orig.tar.gz"))
                .collect()
        }
    };
    let mut found = None;
    for candidate in candidates {
        let checksum = checksum(&candidate)?;
        if checksum == package.sha256 {
            let folder = destination.parent().expect("it is inside the cache");
            fs::create_dir_all(folder)?;
            let mut archive = fs::File::open(candidate)?;
            return Ok(write_atomically(destination, |file| {
                io::copy(&mut archive, file).map(drop)
            })?);
        }
        found = Some(checksum);
    }
    Err(match found {
        Some(found) => format!(
            "{package} has the wrong checksum: the manifest says {}, and the download has {found}",
            package.sha256
        )
        .into(),
        None => format!("the client left no archive of {package}").into(),
    })
}

fn cargo_home() -> Result<PathBuf, Fault> {
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cargo")));
    Ok(home.ok_or("cannot find cargo's folder; set CARGO_HOME")?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

pub(super) fn checksum(path: &Path) -> Result<String, Fault> {
    let mut file = File::open(path)?;
    files::check_size(file.metadata()?.len(), MAX_ARCHIVE_BYTES)
        .map_err(|problem| format!("{} is {problem}", path.display()))?;
    let (mut hasher, mut block) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut block)? {
        hasher.update(&block[..length]);
    }
    Ok(hex::encode(hasher.finalize()))
}

/// Gives what a client printed or, if it failed, the end of its complaint.
pub(super) fn run(command: &mut Command, folder: &Path) -> Result<String, Fault> {
    let program = command.get_program().display().to_string();
    let output = command.current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| {
        format!("it needs the `{program}` program, which does not run: {cause}")
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let lines: Vec<_> = complaint.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    Err(format!(
        "`{program}` failed ({}): {}",
        output.status,
        lines[lines.len().saturating_sub(8)..].join(" / ")
    )
    .into())
}
