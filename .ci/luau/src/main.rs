//! Runs Luau's own type checker, in strict mode, and its linter: `check-luau DEFINITIONS SCRIPT...`.

use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(&read_to_string(paths.next().ok_or("name the definitions, and then the scripts")?)?)?;
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        for fault in checker.check(&read_to_string(&path)?)?.diagnostics {
            eprintln!("{path}:{}:{}: {}", fault.line + 1, fault.col + 1, fault.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
