//! Counts the operations in a listing of NIR or of any GPU's code.

use std::sync::LazyLock;

use regex_lite::Regex;
use shaderstat_reports::Operations;

use super::registers::without_encoding;

/// An instruction's name. Before it may stand an address, results, and flags in brackets.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:[^(]*? = )?(?:\s|@|\([^)]*\)|[\d:\[]\S*\s|\S+:\s)*([a-zA-Z_][\w.]*)(:?)")
        .expect("the pattern is valid")
});

/// How many more of each operation the second text has.
pub fn difference(texts: [&str; 2]) -> Operations {
    let mut counts = Operations::new();
    for (text, sign) in texts.into_iter().zip([-1, 1]) {
        for (name, count) in text.lines().flat_map(of_line) {
            *counts.entry(name.to_owned()).or_default() += sign * count;
        }
    }
    counts.retain(|name, change| {
        *change != 0 && !["block", "impl"].contains(&&**name) && !name.starts_with("decl_")
    });
    counts
}

/// V3D has several operations on a line, and Adreno repeats one.
fn of_line(line: &str) -> impl Iterator<Item = (&str, i64)> {
    let line = without_encoding(line.split("//").next().unwrap_or(line));
    let repeats =
        line.split_once("(rpt").and_then(|(_, rest)| rest.split(')').next()?.parse().ok());
    let parts = line.split([';', '|']).take_while(|part| !part.trim().is_empty());
    let names =
        parts.filter_map(|part| NAME.captures(part).filter(|found| found[2].is_empty())?.get(1));
    names.map(move |name| (name.as_str(), 1 + repeats.unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_are_found_in_each_compiler_s_text() {
        for (line, expected) in [
            ("    con 32x4   %12 = @load_input (%3) (base=0, range=1)  // in_uv", "load_input 1"),
            ("    32x4  %9 = (float32)tex %1 (coord)", "tex 1"),
            ("               @store_output (%4, %5 (0x0)) (base=0)", "store_output 1"),
            ("    if %3 {  // don't flatten", "if 1"),
            ("    block b1:  // preds: b0", ""),
            (":1:0002:0004[20244000x_00000000x] (sy)(rpt2)mul.f r0.x, r1.x, c2.x", "mul.f 3"),
            ("; VERT: outputs: r1.x", ""),
            ("\tv_add_f32_e32 v0, v1, v2      ; 06000501", "v_add_f32_e32 1"),
            ("BB3:", ""),
            (
                "0x3d003186bb800000 fadd rf1, r0, r1 ; fmul r2, r3, r4 ; ldunif",
                "fadd 1 fmul 1 ldunif 1",
            ),
        ] {
            let found =
                difference(["", line]).into_iter().map(|(name, count)| format!("{name} {count}"));
            assert_eq!(Vec::from_iter(found).join(" "), expected, "{line}");
        }
    }
}
