//! `shaderstat completions` and `shaderstat man`: files made from the command line's definition.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use super::Command;
use crate::output::{self, Status};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat completions bash > ~/.local/share/bash-completion/completions/shaderstat"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat man > ~/.local/share/man/man1/shaderstat.1")]
pub struct ManPage {}

/// The commands that users type. The generators would offer the hidden ones too.
fn visible() -> clap::Command {
    let all = Command::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    clap::Command::new("shaderstat")
        .version(env!("CARGO_PKG_VERSION"))
        .about(all.get_about().cloned().unwrap_or_default())
        .subcommands(shown)
}

pub fn completions(args: Completions) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut visible(), "shaderstat", &mut script);
    output::write(None, |out| out.write_all(&script))?;
    Ok(Status::Done)
}

pub fn man() -> Result<Status> {
    let mut root = visible().disable_help_subcommand(true);
    root.build();
    output::write(None, |out| {
        let page = Man::new(root.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        root.get_subcommands().try_for_each(|command| chapter(command, out))
    })?;
    Ok(Status::Done)
}

/// One command's own page, with its headings a level down, and then those of its subcommands.
fn chapter(command: &clap::Command, out: &mut dyn Write) -> io::Result<()> {
    let (page, mut text) = (Man::new(command.clone()), Vec::new());
    page.render_synopsis_section(&mut text)?;
    page.render_description_section(&mut text)?;
    page.render_options_section(&mut text)?;
    page.render_extra_section(&mut text)?;
    let text =
        String::from_utf8_lossy(&text).replace("\n.SH EXTRA", "\n.PP").replace("\n.SH ", "\n.SS ");
    let name = command.get_bin_name().unwrap_or_default().to_uppercase();
    write!(out, ".SH {name}\n{text}")?;
    command.get_subcommands().try_for_each(|inner| chapter(inner, out))
}
