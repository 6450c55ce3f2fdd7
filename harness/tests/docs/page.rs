//! What a page of the manual shows.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    /// From every block of code but those marked `text`, such as a synopsis.
    pub commands: Vec<String>,
    pub toml: Vec<String>,
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let paths = docs.chain([root.join("README.md"), root.join("reports/examples/README.md")]);
        paths.filter(|path| path.extension() == Some("md".as_ref())).map(Self::read).collect()
    }

    pub fn read(path: PathBuf) -> Self {
        let source = fs::read_to_string(&path).unwrap();
        let mut page = Self { path, ..Self::default() };
        let (mut text, mut language) = (String::new(), String::new());
        for event in Parser::new(&source) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) => {
                    (text, language) = (String::new(), label.into_string());
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) if language == "toml" => page.toml.push(text.clone()),
                Event::End(TagEnd::CodeBlock) if language != "text" => {
                    page.commands.extend(text.replace("\\\n", "").lines().filter_map(command));
                }
                _ => {}
            }
        }
        page
    }
}

fn anchor(heading: &str) -> String {
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

fn command(line: &str) -> Option<String> {
    let line = line.trim_start_matches("$ ").replace("cargo run --release --", "shaderstat");
    let line = line.split(" # ").next()?.trim_end();
    (line.starts_with("shaderstat ") || line.contains("| shaderstat ")).then(|| line.to_owned())
}
