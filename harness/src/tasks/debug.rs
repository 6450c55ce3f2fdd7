//! Starts a side's compiler by itself on one shader, or says how to.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::{note, secret};

use super::one_shader::OneShader;
use crate::backend::Alone;
use crate::cache::CacheFolder;
use crate::output::{self, Status};
use crate::serve::this_program;
use crate::side::inherited;

/// With a `tool`, this process becomes it, so the tool has the terminal and gives the exit status.
pub fn run(shader: &OneShader<1>, tool: &[OsString]) -> Result<Status> {
    let ([backend], shaders) = (shader.backends(0), shader.shaders(0, 0)?);
    let inputs = backend.unit().jobs(&shaders)?.into_iter().map(|job| job.load());
    let inputs =
        inputs.collect::<Result<Vec<_>, _>>().map_err(|failure| anyhow!(failure.reason))?;
    let folder = CacheFolder::Results.path()?.join("debug");
    fs::create_dir_all(&folder)?;
    let new = tempfile::NamedTempFile::new_in(&folder)?;
    backend.alone(&inputs, new.path())?;
    // A line that was printed stays true when another shader or other options are debugged.
    let file = folder.join(digest::short(digest([fs::read(new.path())?])));
    let Alone { mut program, input } = backend.alone(&inputs, &file)?;
    if program.words[0] == this_program()? {
        program.words[0] = std::env::current_exe()?.into();
    }
    let Some((name, arguments)) = tool.split_first() else {
        let line = pasted(&Alone { program, input });
        return output::write(None, |out| writeln!(out, "{line}")).map(|()| Status::Done);
    };
    let mut command = Command::new(name);
    command.args(arguments).args(&program.words).current_dir(&program.folder);
    command.env_clear().envs(&program.variables);
    if let Some(input) = input {
        note!("note: the compiler reads its job from standard input, which is {}", input.display());
        command.stdin(File::open(input)?);
    }
    Err(command.exec()).with_context(|| format!("cannot start {}", name.display()))
}

/// A line for a shell whose variables are those of this process.
fn pasted(Alone { program, input }: &Alone) -> String {
    let quoted = |word: &OsStr| shell_words::quote(&word.to_string_lossy()).into_owned();
    let own = inherited(true);
    let mut words = vec!["env".to_owned(), "-C".to_owned(), quoted(program.folder.as_ref())];
    let dropped = own.keys().filter(|name| !program.variables.contains_key(*name));
    words.extend(dropped.map(|name| format!("-u {}", quoted(name))));
    for (name, value) in
        program.variables.iter().filter(|&(name, value)| own.get(name) != Some(value))
    {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        words.push(format!("{name}={}", quoted(secret::shown(&name, &value).as_ref())));
    }
    words.extend(program.words.iter().map(|word| quoted(word)));
    words.extend(input.iter().map(|file| format!("< {}", quoted(file.as_ref()))));
    words.join(" ")
}
