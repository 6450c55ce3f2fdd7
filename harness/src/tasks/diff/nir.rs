//! Reads what Mesa prints under `NIR_DEBUG=print`: each pass's name, and the shader if the pass changed it.
//!
//! A trace has tens of megabytes, so only the latest text of each stage is kept.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, Read};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};
use shaderstat_common::protocol::JOB_MARK;

use super::divergence::Divergence;

const MAX_SHADER_BYTES: usize = 64 << 20;
const SHADER_START: &str = "shader: ";

pub struct Trace<R> {
    input: R,
    line: String,
    /// Whether `line` is yet to be taken.
    is_held: bool,
    /// Whether the driver's own shaders are over.
    has_started: bool,
    /// By the line that names the stage.
    latest: HashMap<String, Rc<str>>,
    /// The name of each pass so far, and how often it ran.
    pub runs: BTreeMap<String, usize>,
}

/// A pass that changed a shader.
struct Step {
    /// The passes before it that changed nothing, then its own name.
    passes: Vec<String>,
    stage: String,
    text: Rc<str>,
    previous: Rc<str>,
}

impl Step {
    fn name(&self) -> &String {
        self.passes.last().expect("a step has a pass")
    }
}

impl<R: BufRead> Trace<R> {
    pub fn new(input: R) -> Self {
        let (line, latest, runs) = Default::default();
        Self { input, line, is_held: false, has_started: false, latest, runs }
    }

    fn advance(&mut self) -> Result<bool> {
        if !std::mem::take(&mut self.is_held) {
            let mut bytes = std::mem::take(&mut self.line).into_bytes();
            bytes.clear();
            self.input.by_ref().take(MAX_SHADER_BYTES as u64).read_until(b'\n', &mut bytes)?;
            self.line = String::from_utf8(bytes)
                .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
        }
        Ok(!self.line.is_empty())
    }

    fn next(&mut self) -> Result<Option<Step>> {
        let mut passes: Vec<String> = Vec::new();
        while self.advance()? {
            let line = self.line.trim_end();
            if !self.has_started {
                self.has_started = line == JOB_MARK;
            } else if let Some(name) = pass_name(line) {
                *self.runs.entry(name.to_owned()).or_default() += usize::from(name == line);
                passes.push(name.to_owned());
            } else if line.starts_with(SHADER_START) && !passes.is_empty() {
                let (stage, text) = (line.to_owned(), Rc::from(self.shader()?));
                let previous =
                    self.latest.insert(stage.clone(), Rc::clone(&text)).unwrap_or_default();
                if previous != text {
                    return Ok(Some(Step { passes, stage, text, previous }));
                }
            }
        }
        Ok(None)
    }

    /// Its declarations and functions. What precedes them is derived, or a hash of the source.
    fn shader(&mut self) -> Result<String> {
        let (mut text, mut is_inside) = (self.line.clone(), false);
        while self.advance()? {
            let line = &self.line;
            is_inside |= line.starts_with("impl ");
            if is_inside || line.starts_with("decl_") {
                // A line that is only a comment lists a block's successors.
                text += if line.trim_start().starts_with("//") { "" } else { line };
                is_inside &= !line.starts_with('}');
            } else if pass_name(line.trim_end()).is_some() || line.starts_with(SHADER_START) {
                self.is_held = true;
                break;
            }
            ensure!(text.len() <= MAX_SHADER_BYTES, "its NIR has over 64 MiB");
        }
        Ok(text)
    }

    /// The text of each stage after the last run of a pass.
    pub fn after_last(&mut self, pass: &str) -> Result<String> {
        let mut texts = BTreeMap::new();
        while let Some(step) = self.next()? {
            if let Some(run) = step.passes.iter().rposition(|name| name.eq_ignore_ascii_case(pass))
            {
                texts.insert(
                    step.stage,
                    if run + 1 == step.passes.len() { step.text } else { step.previous },
                );
            }
        }
        Ok(texts.values().map(|text| renumbered(text)).collect())
    }
}

/// A pass that runs others is named again as it ends.
fn pass_name(line: &str) -> Option<&str> {
    let name = line.strip_suffix(" (finished)").unwrap_or(line);
    let is_name = name.bytes().all(|it| it.is_ascii_alphanumeric() || matches!(it, b'_' | b':'));
    (is_name && name.ends_with(|last| last != ':')).then_some(name)
}

/// Reads two traces side by side, and no further than their first difference.
pub fn first_difference<R: BufRead>(traces: &mut [Trace<R>; 2]) -> Result<Option<Divergence>> {
    let steps = loop {
        match [traces[0].next()?, traces[1].next()?] {
            [None, None] => return Ok(None),
            [Some(old), Some(new)]
                if old.text == new.text || renumbered(&old.text) == renumbered(&new.text) => {}
            steps => break steps,
        }
    };
    let runs = traces.each_ref().map(|trace| trace.runs.clone());
    // Whether each side's pass is among those that the other has just run.
    let mut is_shared = [false; 2];
    let side = match &steps {
        [Some(old), Some(new)] => {
            is_shared = [new.passes.contains(old.name()), old.passes.contains(new.name())];
            match old.passes.len().cmp(&new.passes.len()) {
                _ if is_shared[0] != is_shared[1] => usize::from(is_shared[1]),
                // The extra pass is the one that is followed by the other side's.
                std::cmp::Ordering::Equal if !is_shared[0] => {
                    usize::from(traces[0].next()?.is_none_or(|next| next.passes[0] != *new.name()))
                }
                order => usize::from(order.is_ge()),
            }
        }
        [old, _] => usize::from(old.is_none()),
    };
    let step = steps[side].as_ref().expect("that side took a step");
    let other = steps[1 - side].as_ref().filter(|it| {
        it.name() == step.name() && it.stage == step.stage && it.passes.len() == step.passes.len()
    });
    let mut texts =
        [other.map_or(&step.previous, |it| &it.text), &step.text].map(|text| renumbered(text));
    texts.rotate_left(1 - side);
    let (run, only_on) = (
        runs[side][step.name()],
        (!is_shared[side] && runs[1 - side].get(step.name()) < runs[side].get(step.name()))
            .then_some(side),
    );
    Ok(Some(Divergence { step: step.name().clone(), run, only_on, is_in_back_end: false, texts }))
}

/// Numbers values and blocks in the order in which they appear, and takes out the padding.
fn renumbered(text: &str) -> String {
    static PARTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(%|\bb)\d+\b|(\S)  +").expect("the pattern is valid"));
    let mut numbers: [HashMap<String, usize>; 2] = Default::default();
    let replace = |found: &Captures| match found.get(1) {
        Some(kind) => {
            let known = &mut numbers[usize::from(kind.as_str() == "b")];
            let next = known.len();
            format!("{}{}", kind.as_str(), known.entry(found[0].to_owned()).or_insert(next))
        }
        None => format!("{} ", &found[2]),
    };
    PARTS.replace_all(text, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a pass, or `PASS=OPERATION` for one that leaves a shader of that operation.
    fn trace(words: &str, number: usize) -> Trace<std::io::Cursor<String>> {
        let pass = |word: &str| match word.split_once('=') {
            Some((name, operation)) => format!(
                "{name}\nshader: MESA_SHADER_FRAGMENT\nname: GLSL{number}\n\nimpl main {{\n    32 %{number} = {operation}\n}}\n\n"
            ),
            None => format!("{word}\n"),
        };
        let own = pass(&format!("clear=own{number}"));
        Trace::new(std::io::Cursor::new(format!(
            "{own}{JOB_MARK}\n{}",
            String::from_iter(words.split(' ').map(pass))
        )))
    }

    #[test]
    fn the_pass_to_blame_is_the_first_whose_shader_differs() {
        for (after, expected) in [
            ("read=a cse fold=b dce=c cse fold=d", None),
            ("read=a idle cse renamed=b dce=c cse=c fold=d", None),
            ("read=a cse fold=b dce=c cse fold=x", Some(("fold", 2, None, "d x"))),
            ("read=a cse=x fold=y", Some(("cse", 1, None, "a x"))),
            ("read=a cse fold dce=x", Some(("fold", 1, None, "b a"))),
            ("read=a cse new=x fold=y", Some(("new", 1, Some(1), "a x"))),
            ("read=a cse dce=x cse", Some(("fold", 1, Some(0), "b a"))),
            ("read=a cse fold=b cse fold=x", Some(("dce", 1, Some(0), "c b"))),
            ("read=a cse fold=b dce=c cse fold=d late=x", Some(("late", 1, Some(1), "d x"))),
        ] {
            let mut traces = [trace("read=a cse fold=b dce=c cse fold=d", 7), trace(after, 12)];
            let found = first_difference(&mut traces).unwrap().map(|it| {
                let operations =
                    it.texts.map(|text| text.split("%0 = ").nth(1).unwrap()[..1].to_owned());
                (it.step, it.run, it.only_on, operations.join(" "))
            });
            assert_eq!(
                found,
                expected.map(|it| (it.0.to_owned(), it.1, it.2, it.3.to_owned())),
                "{after}"
            );
        }
    }

    #[test]
    fn a_pass_that_changes_nothing_shows_what_it_was_given() {
        let words = "read=a cse=b fold=c cse dce=d";
        assert!(trace(words, 3).after_last("cse").unwrap().contains("%0 = c\n"));
        assert!(trace(words, 3).after_last("FOLD").unwrap().contains("%0 = c\n"));
        assert_eq!(trace(words, 3).after_last("clear").unwrap(), "");
    }
}
