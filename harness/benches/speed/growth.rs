//! How compile time grows with the size of a shader, for the shapes that strain different passes.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Catalogue, Table};

const STATEMENTS: [usize; 2] = [400, 4000];

/// A name, the `n`th statement, and whether all results stay live to the end.
type Shape = (&'static str, fn(usize) -> String, bool);

const SHAPES: [Shape; 4] = [
    ("arithmetic", |n| format!("x = sin(x.yzwx) * x + {n}.5;"), false),
    ("branches", |n| format!("if x.x > {n}.5 {{ x = x.yzwx * data[{n}]; }}"), false),
    ("loops", |n| format!("while x.x < {n}.5 {{ x = x.yzwx + data[{n}]; }}"), false),
    ("spills", |n| format!("x = x.yzwx * x + {n}.5; let kept{n} = x.x;"), true),
];

fn source((_, statement, keeps): Shape, count: usize) -> String {
    let body = (0..count).map(statement);
    let uses = (0..count).rev().filter(|_| keeps).map(|n| format!("x.x = x.x * x.y + kept{n};"));
    format!(
        "@group(0) @binding(0) var<storage> data: array<vec4f>;
         @fragment fn main(@location(0) start: vec4f) -> @location(0) vec4f {{
             var x = start;\n{}\nreturn x;\n}}",
        Vec::from_iter(body.chain(uses)).join("\n")
    )
}

pub fn print(rounds: u8, scratch: &Path) -> Result<()> {
    let milliseconds = |shape: Shape, count: usize| -> Result<f64> {
        std::fs::write(scratch.join("grown.wgsl"), source(shape, count))?;
        let mut fastest = u64::MAX;
        for _ in 0..rounds {
            let mut run = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
            run.args(["run", "grown.wgsl", "-o", "grown.jsonl", "--no-cache"]).current_dir(scratch);
            ensure!(run.status()?.success(), "{run:?} failed");
            let table = Table::read(&scratch.join("grown.jsonl"), &Catalogue::builtin())?;
            fastest = fastest.min(table.rows().find_map(|row| row.cpu_ns).context("no time")?);
        }
        Ok(fastest as f64 / 1e6)
    };
    let [few, many] = STATEMENTS;
    println!("Growth: {few} statements against {many}");
    for shape in SHAPES {
        let (small, large) = (milliseconds(shape, few)?, milliseconds(shape, many)?);
        println!("  {:18} {small:.1} ms -> {large:.1} ms, {:.1} times", shape.0, large / small);
    }
    Ok(())
}
