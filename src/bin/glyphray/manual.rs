//! `glyphray completions` and `glyphray man`, both made from the arguments' own help.

use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, Resettable};
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use glyphray::app::options::values::GLYPHS;
use glyphray::app::{Result, games};

use crate::args::Cli;

const ENDING: &str = r".SH KEYS
With no command, INPUT is shown live. Drag or the arrows orbit, the wheel or + and \- zoom, ? lists the other keys, and q quits.
In a level that has a player, w a s d walk and Esc opens the menu.
.SH EXAMPLES
.nf
glyphray model.glb
glyphray render model.glb \-\-turntable \-o turn.gif
gunzip \-c scan.ply.gz | glyphray \-
.fi
.SH EXIT STATUS
0 if all went well, 2 for a fault in the arguments, and 1 for any other.
";

pub fn completions(shell: Shell) -> Result {
    let whole = Cli::command();
    // zsh's script would take the first word for an INPUT, even where it is a command.
    let arguments = whole.get_arguments().filter(|argument| shell != Shell::Zsh || !argument.is_positional());
    let mut command = Command::new("glyphray").args(arguments).subcommands(whole.get_subcommands().cloned());
    let offer_sets = |argument: Arg| {
        if argument.get_id() == "glyphs" {
            argument.value_parser(PossibleValuesParser::new(GLYPHS.iter().map(|set| set.0)))
        } else {
            argument
        }
    };
    command = command.mut_args(offer_sets).mut_subcommands(|subcommand| subcommand.mut_args(offer_sets));

    // Given standard output itself, the generator would panic if that were closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "glyphray", &mut script);
    let mut script = String::from_utf8(script)?.replace(":: :_glyphray_commands", ":: :{_glyphray_commands; _files}");
    if shell == Shell::Fish {
        script += &format!(
            "complete -c glyphray -n '__fish_glyphray_using_subcommand play' -f -a '{}'\n",
            games::NAMES.join(" ")
        );
    }
    Ok(io::stdout().write_all(script.as_bytes())?)
}

/// One page, with a section for each command that has arguments of its own.
pub fn man() -> Result {
    let (command, mut out) = (Cli::command(), io::stdout().lock());
    let page = Man::new(command.clone().about(env!("CARGO_PKG_DESCRIPTION")));
    page.render_title(&mut out)?;
    page.render_name_section(&mut out)?;
    writeln!(
        out,
        ".SH SYNOPSIS\n\\fBglyphray\\fR [\\fIOPTIONS\\fR] [\\fIINPUT\\fR]\n.br\n\\fBglyphray\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIINPUT\\fR]"
    )?;
    page.render_options_section(&mut out)?;
    for subcommand in command.get_subcommands() {
        let is_shared =
            |argument: &&Arg| command.get_arguments().any(|shared| shared.get_help() == argument.get_help());
        let own = subcommand.get_arguments().filter(|argument| !is_shared(argument));
        let own = own.map(|argument| argument.clone().conflicts_with(Resettable::<clap::Id>::Reset));
        let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
        let mut section = Vec::new();
        Man::new(Command::new("").disable_help_flag(true).args(own)).render_options_section(&mut section)?;
        let section = String::from_utf8_lossy(&section).replace(".SH OPTIONS\n", "");
        write!(out, ".SH \"glyphray {name}\"\n{about}.\n{section}")?;
    }
    Ok(out.write_all(ENDING.as_bytes())?)
}
