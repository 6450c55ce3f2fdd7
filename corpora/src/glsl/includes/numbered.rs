//! Gives a translator each included file as a numbered header.
//!
//! The cache key then covers every header, and the translator opens no path of the user's. A fault
//! becomes an `#error` in the place of its `#include`.

use super::{ENDLESS, SourceFile, Sources};
use crate::{
    Define,
    glsl::Text,
    tokens::{BREAK, Rewriter},
    translate::Job,
};

impl Sources {
    /// The shader's file, whose first line also holds the defines, and its headers.
    pub fn numbered(&self, defines: &[Define]) -> (Text, Vec<Text>) {
        let mut sites = 0;
        let mut unit = redirect(&self.0[0], &mut sites);
        let defines: String = defines.iter().map(|define| format!("{define}{BREAK}")).collect();
        unit.code.insert_str(0, &defines);
        let header = |(number, file): (usize, &SourceFile)| {
            let mut text = redirect(file, &mut sites);
            if file.has_pragma_once {
                let (guard, code) = (format!("shaderstat_once_{number}"), &text.code);
                text.code = format!("#ifndef {guard}{BREAK}#define {guard}{BREAK}{code}#endif\n");
            }
            text
        };
        (unit, self.0[1..].iter().enumerate().map(header).collect())
    }
}

/// `sites` counts the `#include` lines that have been redirected.
fn redirect(file: &SourceFile, sites: &mut usize) -> Text {
    let mut rewriter = Rewriter::new(&file.code);
    for include in &file.includes {
        let text = match include.target {
            Ok(index) => {
                *sites += 1;
                include_header(index - 1, *sites)
            }
            Err(_) => "#error the included file was not found".to_owned(),
        };
        rewriter.replace(include.span.clone(), &text);
    }
    Text { missing_includes: file.missing().collect(), ..Text::new(&file.name, rewriter.finish()) }
}

/// To reach an `#include` again from inside itself is a cycle that no guard stops.
fn include_header(number: usize, site: usize) -> String {
    let inside = format!("shaderstat_inside_{site}");
    let directives = [
        &format!("#ifdef {inside}"),
        ENDLESS,
        "#else",
        &format!("#define {inside}"),
        &format!("#include \"{}\"", Job::header_file(number)),
        &format!("#undef {inside}"),
        "#endif",
        "",
    ];
    directives.join(BREAK)
}
