//! The small preprocessor that WGSL projects use, since the language has none.
//!
//! It knows `#import NAME` (each name once), `#ifdef NAME`, `#ifndef NAME`, `#else` and `#endif`.

use std::collections::HashSet;

/// How deeply conditions, and imports, may nest.
const MAX_DEPTH: usize = 64;

/// Finds the text of an import.
pub(crate) type Imports<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// Expands `source`. The error names the line at fault.
pub(crate) fn expand(source: &str, defined: &[&str], imports: Imports) -> Result<String, String> {
    let mut expansion =
        Expansion { defined, imports, imported: HashSet::new(), output: String::new() };
    expansion.append(source, 0)?;
    Ok(expansion.output)
}

struct Expansion<'a> {
    defined: &'a [&'a str],
    imports: Imports<'a>,
    imported: HashSet<String>,
    output: String,
}

impl Expansion<'_> {
    fn append(&mut self, source: &str, depth: usize) -> Result<(), String> {
        let mut conditions: Vec<bool> = Vec::new();
        for (line, number) in source.lines().zip(1..) {
            let fault = |message: &str| format!("line {number}: {message}");
            if conditions.len() > MAX_DEPTH || depth > MAX_DEPTH {
                return Err(fault(&format!("nested more than {MAX_DEPTH} deep")));
            }
            let active = !conditions.contains(&false);
            let mut words = line.split_whitespace();
            match (words.next(), words.next()) {
                (Some("#ifdef"), Some(name)) => conditions.push(self.defined.contains(&name)),
                (Some("#ifndef"), Some(name)) => conditions.push(!self.defined.contains(&name)),
                (Some("#else"), _) => {
                    *conditions.last_mut().ok_or_else(|| fault("#else without #ifdef"))? ^= true
                }
                (Some("#endif"), _) => {
                    _ = conditions.pop().ok_or_else(|| fault("#endif without #ifdef"))?
                }
                _ if !active => {}
                (Some("#import"), Some(name)) => {
                    let name = name.trim_end_matches(';');
                    if self.imported.insert(name.to_owned()) {
                        let text = (self.imports)(name).map_err(|message| fault(&message))?;
                        self.append(&text, depth + 1)
                            .map_err(|message| fault(&format!("in {name}, {message}")))?;
                    }
                }
                _ => self.output.extend([line, "\n"]),
            }
        }
        if conditions.is_empty() { Ok(()) } else { Err("#ifdef without #endif".to_owned()) }
    }
}
