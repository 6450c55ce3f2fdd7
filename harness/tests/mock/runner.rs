//! An outside command that does to each file what the text of that file says.
//!
//! A file has as many instructions as bytes, plus `$EXTRA`, plus the number in the file `$ADD`.
//! `$LOG` gets a line for each file. As with C's `printf`, output is lost in a crash.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode};
use std::time::Duration;
use std::{env, thread};

pub fn main() -> ExitCode {
    run().unwrap();
    ExitCode::SUCCESS
}

fn run() -> io::Result<()> {
    let variable = |name| env::var(name).ok();
    let added = variable("ADD").map(|file| fs::read_to_string(file).unwrap());
    let numbers = variable("EXTRA").into_iter().chain(added);
    let extra: usize = numbers.map(|text| text.trim().parse::<usize>().unwrap()).sum();
    let log = variable("LOG").unwrap_or("/dev/null".into());
    let mut log = File::options().append(true).create(true).open(log)?;
    let mut out = BufWriter::new(io::stdout());
    let mut csv = None;
    for path in env::args_os().skip(2).map(PathBuf::from) {
        if let Some(file) = path.to_str().and_then(|word| word.strip_prefix("--csv=")) {
            let file = csv.insert(File::create(file)?);
            writeln!(file, "Database,Pipeline type,Pipeline hash,Executable name,Instructions")?;
            continue;
        }
        assert!(!path.to_string_lossy().starts_with('-'), "unknown option");
        log.write_all(format!("{} file\n", process::id()).as_bytes())?;
        let text = fs::read_to_string(&path)?;
        let extra = if text.starts_with("steady") { 0 } else { extra };
        let (name, size) = (path.display(), text.len() + extra);
        if let Some(csv) = &mut csv {
            writeln!(csv, "{name},COMPUTE,00000000000000a1,compute,{size}")?;
            writeln!(csv, "{name},COMPUTE,00000000000000a2,compute,1")?;
        } else if prepare(text.trim(), &path, &mut out, &mut log)? {
            writeln!(out, "{name} - VS shader: {size} inst, 0 loops")?;
            misbehave(text.trim(), &path, &mut out)?;
            writeln!(out, "{name} - FS shader: 1 inst, 0 loops\n")?;
        }
    }
    out.flush()
}

/// Tells whether the file gets the usual lines.
fn prepare(action: &str, path: &Path, out: &mut impl Write, log: &mut File) -> io::Result<bool> {
    let name = path.display();
    match action {
        "skip" => eprintln!("SKIP: {name} requires GLSL 460"),
        "error" => {
            eprintln!("ERROR: {name} failed to compile:\nsyntax\nERROR: {name} failed to compile:")
        }
        "error-and-exit" => {
            eprintln!("ERROR: {name} failed to compile");
            process::exit(1);
        }
        "link-error" => eprintln!("ERROR: failed to link program:\nno main"),
        "exit-quietly" => process::exit(0),
        "garbled" => writeln!(out, "{name} - FS shader: 1 inst, 2x3 loops")?,
        "base-name" => {
            writeln!(out, "{} - FS shader: 9 inst", path.file_name().unwrap().display())?
        }
        "environment" => {
            let (flags, cache) = (env::var("V3D_DEBUG"), env::var("MESA_SHADER_CACHE_DISABLE"));
            eprintln!("SKIP: {name} requires {} {}", flags.unwrap(), cache.unwrap());
        }
        "dummy" => {
            eprintln!("r300 FP: Compiler Error: Using a dummy shader instead.");
            return Ok(true);
        }
        "child" => {
            let child = Command::new("sleep").arg("600").spawn()?;
            log.write_all(format!("{} child\n", child.id()).as_bytes())?;
            return Ok(true);
        }
        _ => return Ok(true),
    }
    Ok(false)
}

fn misbehave(action: &str, path: &Path, out: &mut impl Write) -> io::Result<()> {
    match action {
        "crash" => {
            out.flush()?;
            eprintln!("assertion failed");
            process::exit(3);
        }
        "crash-and-tell" => {
            let name = path.display();
            eprintln!(
                "out of registers\n => CRASHED <= while processing these shaders:\n\n    {name}\n"
            );
            process::exit(255);
        }
        "hang" => thread::sleep(Duration::from_secs(600)),
        "dawdle" => thread::sleep(Duration::from_millis(5)),
        "flood" => loop {
            out.write_all(&[b'x'; 1 << 16])?;
        },
        "edit-itself" => fs::write(path, "edited")?,
        _ => {}
    }
    Ok(())
}
