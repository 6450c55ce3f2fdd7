//! Tells the files that shaderstat writes into a user's checkout from new sources of the compiler.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// Extensions of results and reports, each with a pattern for the start of such a file.
const MARKS: [(&str, &str); 6] = [
    ("json jsonl", r#"^\{\s*"format": ?"shaderstat-"#),
    ("html htm", r#"'unsafe-inline'; img-src data:">\s<link rel="icon" href="data:,">"#),
    ("xml", r#"<testsuites name="shaderstat""#),
    ("md", r"^## Shader (statistics|gate)"),
    (
        "csv",
        r"^(Database,Pipeline type,|platform,scope,application,|platform,revision,time,|platform,settings,)",
    ),
    (
        "txt log",
        r"(?m)^(\S.* - \S.* shader: \d|total .+ in shared programs|.+ (helped|HURT): +\S|Totals:$|gate: [A-Z]|Sweep of .+, against )",
    ),
];

/// The marks are within this many bytes of a file's start.
const START_BYTES: u64 = 4096;

/// The cache, this run's outputs, and the results and reports of earlier runs.
pub struct OwnFiles {
    cache: PathBuf,
    is_output: fn(&Path) -> bool,
    /// The devices and inodes of standard output and standard error.
    streams: Vec<(u64, u64)>,
    marks: [(&'static str, Regex); MARKS.len()],
}

impl OwnFiles {
    pub fn new(cache: PathBuf, is_output: fn(&Path) -> bool) -> Self {
        Self {
            cache,
            is_output,
            streams: ["/dev/stdout", "/dev/stderr"].iter().filter_map(inode).collect(),
            marks: MARKS
                .map(|(extensions, mark)| (extensions, Regex::new(mark).expect("it is valid"))),
        }
    }

    /// Whether a file of the checkout at `top` is one of them.
    pub(super) fn contains(&self, top: &Path, path: &Path) -> bool {
        // A cache that holds the whole checkout says nothing of its files.
        self.cache
            .canonicalize()
            .is_ok_and(|cache| path.starts_with(&cache) && !top.starts_with(cache))
            || (self.is_output)(path)
            || inode(path).is_some_and(|inode| self.streams.contains(&inode))
            || self.has_mark(path).unwrap_or(false)
    }

    fn has_mark(&self, path: &Path) -> Option<bool> {
        let extension = path.extension().filter(|_| path.is_file())?;
        let is_listed =
            |list: &str| list.split(' ').any(|known| extension.eq_ignore_ascii_case(known));
        let (_, mark) = self.marks.iter().find(|(extensions, _)| is_listed(extensions))?;
        let mut start = Vec::new();
        File::open(path).ok()?.take(START_BYTES).read_to_end(&mut start).ok()?;
        Some(mark.is_match(&String::from_utf8_lossy(&start)))
    }
}

fn inode(path: impl AsRef<Path>) -> Option<(u64, u64)> {
    fs::metadata(path).ok().map(|found| (found.dev(), found.ino()))
}
