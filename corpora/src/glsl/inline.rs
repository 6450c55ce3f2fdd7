//! Puts included files in their places, for a compiler that cannot include.

use super::{Program, numbering::BREAK};
use crate::{Problem, files, translate::glslang::Job};

const MAX_DEPTH: usize = 64;
/// These only turn `#include` on, and drivers do not know them.
const INCLUDE_EXTENSIONS: [&str; 2] =
    ["GL_GOOGLE_include_directive", "GL_GOOGLE_cpp_style_line_directive"];

impl Program {
    /// The source of its first unit as one text.
    pub fn with_includes_inlined(&self) -> Result<String, Problem> {
        let mut text = String::new();
        self.append(&self.units[0].code, &mut Vec::new(), &mut text)?;
        Ok(text)
    }

    /// `open` holds the headers that are being included. To reach one again is left to its guard.
    fn append(&self, code: &str, open: &mut Vec<usize>, text: &mut String) -> Result<(), Problem> {
        if open.len() > MAX_DEPTH {
            return Err(Problem::failed(format!("includes nest more than {MAX_DEPTH} deep")));
        }
        for line in code.replace(BREAK, "\n").lines() {
            let file = line.trim().strip_prefix("#include ").map(|quoted| quoted.trim_matches('"'));
            let header = file.and_then(|file| {
                (0..self.headers.len()).find(|&index| Job::header_file(index) == file)
            });
            match header {
                Some(index) if open.contains(&index) => {}
                Some(index) => {
                    open.push(index);
                    self.append(&self.headers[index].code, open, text)?;
                    open.pop();
                }
                None if line.contains("extension")
                    && INCLUDE_EXTENSIONS.iter().any(|name| line.contains(name)) =>
                {
                    text.push('\n')
                }
                None => text.extend([line, "\n"]),
            }
            files::check_size(text.len() as u64, files::MAX_SOURCE_BYTES)?;
        }
        Ok(())
    }
}
