//! `glyphray completions` and `glyphray man`, both made from the arguments' own help.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::Result;
use crate::args::Cli;

const ENDING: &str = r".SH EXAMPLES
.nf
glyphray model.glb
glyphray render model.glb \-\-turntable \-o turn.gif
gunzip \-c scan.ply.gz | glyphray \-
.fi
.SH EXIT STATUS
0 if all went well, 2 for a fault in the arguments, and 1 for any other.
";

pub fn completions(shell: Shell) -> Result {
    // Given standard output itself, the generator would panic if that were closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "glyphray", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// One page, with a section for each command that has arguments of its own.
pub fn man() -> Result {
    let (command, mut out) = (Cli::command(), io::stdout().lock());
    let page = Man::new(command.clone());
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    writeln!(
        out,
        ".SH SYNOPSIS\n\\fBglyphray\\fR [\\fIOPTIONS\\fR] [\\fIINPUT\\fR]\n.br\n\\fBglyphray\\fR \\fICOMMAND\\fR ..."
    )?;
    page.render_options_section(&mut out)?;
    for subcommand in command.get_subcommands() {
        let is_shared =
            |argument: &&clap::Arg| command.get_arguments().any(|shared| shared.get_help() == argument.get_help());
        let own = subcommand.get_arguments().filter(|argument| argument.is_positional() || !is_shared(argument));
        let own = own.map(|argument| argument.clone().conflicts_with(clap::builder::Resettable::<clap::Id>::Reset));
        let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
        let mut section = Vec::new();
        Man::new(clap::Command::new("").disable_help_flag(true).args(own)).render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH OPTIONS\n", "");
        write!(out, ".SH \"glyphray {name}\"\n{about}.\n{section}")?;
    }
    Ok(out.write_all(ENDING.as_bytes())?)
}
