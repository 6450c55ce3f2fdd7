//! A worker that does to each shader what the name of its entry point says.
//!
//! `faults=off` makes it behave, `extra=N` adds instructions (or takes them away, on the `large`
//! target), and `log=FILE` gets a line with the process id and entry point of each request.
//! The variable `EXTRA` adds to `extra`. `CPU_NS` replaces the time of each reply, and marks the log.
//! With `QUEUES`, it takes requests ahead of their turn.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{hint, thread};

use serde_json::{Value, json};

pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let hello = read(&mut input)?.expect("the harness speaks first");
    let defaults = [("extra", "0"), ("faults", "on"), ("log", "/dev/null"), ("target", "small")];
    let mut options = BTreeMap::from(defaults);
    for setting in hello["settings"].as_array().unwrap() {
        let [key, value] = [0, 1].map(|index| setting[index].as_str().unwrap());
        if options.insert(key, value).is_none() {
            let error = format!("unknown option `{key}`; the options are: extra, faults, log");
            return writeln!(output, "{}", json!({"protocol": 1, "error": error}));
        }
    }
    let version = match options["faults"] {
        "new-version-each-time" => process::id(),
        _ => 7,
    };
    let greeting = json!({
        "protocol": 1, "compiler": "mock", "version": version.to_string(),
        "target": options["target"], "options": options, "stages": {"fragment": "FS"},
        "queues": std::env::var_os("QUEUES").is_some(),
    });
    writeln!(output, "{greeting}")?;

    let mut log = File::options().append(true).create(true).open(options["log"])?;
    let time = std::env::var("CPU_NS").ok();
    let mark = if time.is_some() { " timed" } else { "" };
    let cpu_ns = time.map_or(Some(10_000_000), |time| time.parse::<u64>().ok());
    let mut has_panicked = false;
    while let Some(request) = read(&mut input)? {
        let (entry, size) = (request["entry"].as_str().unwrap(), request["size"].as_u64().unwrap());
        log.write_all(format!("{} {entry}{mark}\n", process::id()).as_bytes())?;
        let action = if options["faults"] == "off" { "" } else { entry };
        match action {
            "never-read" => hang(),
            "answer-early" => {
                writeln!(output, r#"{{"rows":[{{"stage":"FS","outcome":"compiled"}}]}}"#)?;
                hang();
            }
            _ => input.read_exact(&mut vec![0; size as usize])?,
        }
        if action == "await-next" {
            input.fill_buf()?;
        }
        misbehave(action, &mut output, &mut log)?;

        let from_environment = std::env::var("EXTRA").map_or(0, |extra| extra.parse().unwrap());
        let extra =
            options["extra"].parse::<u64>().unwrap() + u64::from(has_panicked) + from_environment;
        let instructions = match options["target"] {
            "large" => 10 * size - extra,
            _ => size + extra,
        };
        let rows = rows(action, instructions, hello["verify"] == true);
        let reply = format!("{}\n", json!({"cpu_ns": cpu_ns, "rows": rows}));
        let times = if action == "answer-twice" { 2 } else { 1 };
        output.write_all(reply.repeat(times).as_bytes())?;
        has_panicked |= action == "panic";
    }
    Ok(())
}

fn read(input: &mut impl BufRead) -> io::Result<Option<Value>> {
    let line = input.lines().next().transpose()?;
    Ok(line.map(|line| serde_json::from_str(&line).unwrap()))
}

fn misbehave(action: &str, output: &mut impl Write, log: &mut File) -> io::Result<()> {
    let touch = |mebibytes: usize| hint::black_box(vec![1_u8; mebibytes << 20]);
    match action {
        "exit" => {
            eprintln!("first words\nlast words\nnote: a hint\nstack backtrace:\n  0: main");
            process::exit(3);
        }
        "killed" => {
            rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)?
        }
        "hang" => hang(),
        "exit-with-child" | "hang-with-child" => {
            let child = Command::new("sleep").arg("600").spawn()?;
            log.write_all(format!("{} child\n", child.id()).as_bytes())?;
            if action == "exit-with-child" {
                process::exit(4);
            }
            hang();
        }
        "grow" => {
            let _held = touch(80);
            hang();
        }
        "spike" => drop(touch(80)),
        "leak" => std::mem::forget(touch(20)),
        "reserve" => drop(hint::black_box(Vec::<u8>::with_capacity(1 << 30))),
        "dawdle" => thread::sleep(Duration::from_millis(20)),
        "await-go" => {
            while !std::fs::exists("go")? {
                thread::sleep(Duration::from_millis(5));
            }
        }
        "go" => std::fs::write("go", "")?,
        "chatter" => println!("debugging"),
        "garbage" => {
            writeln!(output, "not JSON")?;
            hang();
        }
        "flood" => loop {
            output.write_all(&[b'x'; 1 << 16])?;
        },
        "flood-stderr" => loop {
            io::stderr().write_all(&[b'x'; 1 << 16])?;
        },
        _ => {}
    }
    Ok(())
}

fn rows(action: &str, instructions: u64, verify: bool) -> Vec<Value> {
    let mut row = json!({
        "stage": "FS", "outcome": "compiled", "metrics": [["inst", instructions]],
        "code_hash": format!("{instructions:016x}"),
    });
    if verify && action != "silent-on-checks" {
        row["verification"] = match action {
            "unchecked" => json!({"checked": false, "reason": "it discards", "blocks": 10}),
            _ => json!({"checked": true, "blocks": 10, "blocks_executed": 9}),
        };
    }
    let failure =
        |outcome, reason| vec![json!({"stage": "FS", "outcome": outcome, "reason": reason})];
    match action {
        "panic" => return failure("crashed", "index out of bounds"),
        "unsupported" => return failure("unsupported", "ray queries\n\u{1b}[31m"),
        "miscompile" if verify => return failure("miscompiled", "output 0 differs"),
        "out-of-range" => row["metrics"] = json!([["inst", 1e300]]),
        "widths" => {
            row["metrics"] = json!([["inst", instructions], ["cycles", 1.5]]);
            let mut rows = vec![row.clone(), row];
            rows[0]["variant"] = json!("SIMD8");
            rows[1]["variant"] = json!("SIMD16");
            return rows;
        }
        _ => {}
    }
    vec![row]
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}
