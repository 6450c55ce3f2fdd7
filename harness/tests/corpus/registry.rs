//! Registries of one package each, on this machine, for the real clients to download from.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use flate2::{Compression, write::GzEncoder};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::user::{User, fragment};

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Version 1.0.0 of `demo`, as a crate and an npm package at once. Its scripts would leave `ran`.
pub fn package(user: &User, top: &str) -> Vec<u8> {
    let ran = user.path("ran");
    let touch = format!("touch {ran:?}");
    let files = [
        ("Cargo.toml", "[package]\nname = 'demo'\nversion = '1.0.0'\nedition = '2021'".to_owned()),
        ("src/lib.rs", String::new()),
        ("build.rs", format!("fn main() {{ std::fs::write({ran:?}, []).unwrap() }}")),
        ("package.json", json!({ "name": "demo", "version": "1.0.0", "scripts": { "prepack": touch, "prepare": touch, "install": touch } }).to_string()),
        ("shaders/a.wgsl", fragment(0.25)),
        ("shaders/b.wgsl", fragment(0.5)),
    ];
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        builder.append_data(&mut header, format!("{top}/{path}"), text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap().finish().unwrap()
}

/// Serves pages by path until the test ends.
#[derive(Clone)]
pub struct Server {
    address: String,
    pub pages: Arc<Mutex<HashMap<&'static str, Vec<u8>>>>,
    pub requests: Arc<Mutex<usize>>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            pages: Arc::default(),
            requests: Arc::default(),
        };
        let Self { pages, requests, .. } = server.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let path =
                    request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
                *requests.lock().unwrap() += 1;
                let page = pages.lock().unwrap().get(path).cloned();
                let (status, body) = page.map_or((404, Vec::new()), |body| (200, body));
                let head = format!(
                    "HTTP/1.1 {status} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                let _ = stream.write_all(&[head.as_bytes(), &body].concat());
            }
        });
        server
    }

    /// Becomes the user's mirror of crates.
    pub fn crates(user: &User, archive: &[u8]) -> Self {
        let server = Self::start();
        let address = &server.address;
        let index = json!({ "name": "demo", "vers": "1.0.0", "deps": [], "cksum": sha256(archive), "features": {}, "yanked": false });
        server.pages.lock().unwrap().extend([
            ("/config.json", json!({ "dl": format!("{address}/files") }).to_string().into()),
            ("/de/mo/demo", index.to_string().into()),
            ("/files/demo/1.0.0/download", archive.to_vec()),
        ]);
        user.write(".cargo/config.toml", format!("[source.crates-io]\nreplace-with = 'mirror'\n[source.mirror]\nregistry = 'sparse+{address}/'"));
        server
    }

    /// Becomes the user's npm registry.
    pub fn npm(user: &User, archive: &[u8]) -> Self {
        let server = Self::start();
        let address = &server.address;
        let version = json!({ "name": "demo", "version": "1.0.0", "dist": { "tarball": format!("{address}/demo.tgz") } });
        let about = json!({ "name": "demo", "versions": { "1.0.0": version } });
        server
            .pages
            .lock()
            .unwrap()
            .extend([("/demo", about.to_string().into()), ("/demo.tgz", archive.to_vec())]);
        user.write(".npmrc", format!("registry={address}/"));
        server
    }
}

/// Makes a folder the user's only Debian mirror, listed for binary packages alone.
pub fn debian(user: &User, archive: &[u8]) {
    let line = |name: &str, bytes: &[u8]| format!(" {} {} {name}\n", sha256(bytes), bytes.len());
    let sources = format!(
        "Package: demo\nBinary: demo\nVersion: 1.0.0\nDirectory: pool\nChecksums-Sha256:\n{}",
        line("demo_1.0.0.orig.tar.gz", archive)
    );
    let mut release = "Label: Debian\nSuite: test\nDate: Thu, 01 Jan 2015 00:00:00 UTC\nComponents: main\nArchitectures: amd64\nSHA256:\n".to_owned();
    for (name, text) in [
        ("main/source/Sources", sources.as_str()),
        ("main/binary-amd64/Packages", "Package: demo\nVersion: 1.0.0\nArchitecture: all\n"),
    ] {
        user.write(&format!("mirror/dists/test/{name}"), text);
        release += &line(name, text.as_bytes());
    }
    user.write("mirror/dists/test/Release", release);
    user.write("mirror/pool/demo_1.0.0.orig.tar.gz", archive);
    user.write(
        "root/etc/apt/sources.list",
        format!("deb copy:{} test main\n", user.path("mirror").display()),
    );
    user.write("root/var/lib/dpkg/status", "");
    std::fs::create_dir_all(user.path("root/var/lib/apt/lists/partial")).unwrap();
    let unsigned = "Acquire::AllowInsecureRepositories true; APT::Get::AllowUnauthenticated true;";
    user.write(
        "apt.conf",
        format!(
            "Dir {:?}; APT::Architecture amd64; APT::Architectures {{ amd64; }}; {unsigned}",
            user.path("root")
        ),
    );
    let update = user.command("apt-get", "update").output().unwrap();
    assert!(update.status.success(), "{update:?}");
}
