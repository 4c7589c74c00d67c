//! A peer in Python: it is sent a count of steps, runs them, and prints a line of figures.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub struct Taichi(Child);

impl Taichi {
    /// Starts a script of this folder. None unless `GLYPHRAY_TAICHI_PYTHON` names a Python.
    pub fn start(script: &str, arguments: impl IntoIterator<Item = String>) -> Option<Self> {
        let mut command = Command::new(std::env::var_os("GLYPHRAY_TAICHI_PYTHON")?);
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/physics").join(script)).args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Some(Self(command.spawn().expect("GLYPHRAY_TAICHI_PYTHON names a program")))
    }

    /// The first line that `parse` takes. Taichi prints lines of its own before it.
    pub fn run<T>(&mut self, steps: u32, parse: impl Fn(&str) -> Option<T>) -> T {
        writeln!(self.0.stdin.as_mut().expect("it is piped"), "{steps}").expect("Taichi is running");
        let mut lines = BufReader::new(self.0.stdout.as_mut().expect("it is piped")).lines().map_while(Result::ok);
        lines.find_map(|line| parse(&line)).expect("the script prints its figures")
    }
}

impl Drop for Taichi {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        let _ = self.0.wait();
    }
}
