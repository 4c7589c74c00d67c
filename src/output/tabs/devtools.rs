//! Chrome's DevTools protocol, which is the only way to put its windows in their places.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

pub(super) struct DevTools {
    transport: Transport,
    calls: u64,
}

impl DevTools {
    /// Starts a browser on a profile of its own.
    pub fn start(program: &Path, flags: &[&str], profile: &Path) -> io::Result<(Child, Self)> {
        let mut command = Transport::command(program);
        command.args(flags).arg(format!("--user-data-dir={}", profile.display()));
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let transport = Transport::open(&mut child, profile).inspect_err(|_| drop(child.kill()))?;
        Ok((child, Self { transport, calls: 0 }))
    }

    /// Calls a method of the browser, or of a page that has a session, and waits for its result.
    pub fn call(&mut self, session: Option<&Value>, method: &str, parameters: Value) -> io::Result<Value> {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": parameters });
        if let Some(session) = session {
            call["sessionId"] = session.clone();
        }
        self.transport.send(call.to_string())?;
        loop {
            let mut message: Value = serde_json::from_slice(&self.transport.receive()?)?;
            match message["error"]["message"].as_str() {
                _ if message["id"] != self.calls => {}
                Some(cause) => return Err(io::Error::other(format!("{method}: {cause}"))),
                None => return Ok(message["result"].take()),
            }
        }
    }
}

/// A pair of pipes. No other program can reach them, and the browser ends when they close, even if we are killed.
#[cfg(unix)]
struct Transport(std::process::ChildStdin, io::BufReader<std::process::ChildStdout>);

#[cfg(unix)]
impl Transport {
    fn command(program: &Path) -> Command {
        use std::os::unix::process::CommandExt;
        // The browser wants the pipes as descriptors 3 and 4. In a group of its own, Ctrl-C reaches only us.
        let mut command = Command::new("sh");
        command
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#])
            .arg(program)
            .arg("--remote-debugging-pipe");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        command
    }

    fn open(child: &mut Child, _: &Path) -> io::Result<Self> {
        let (to, from) = child.stdin.take().zip(child.stdout.take()).expect("they were piped");
        Ok(Self(to, io::BufReader::new(from)))
    }

    fn send(&mut self, text: String) -> io::Result<()> {
        io::Write::write_all(&mut self.0, (text + "\0").as_bytes()).map_err(|_| has_ended())
    }

    fn receive(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        io::BufRead::read_until(&mut self.1, 0, &mut bytes)?;
        if bytes.pop() == Some(0) { Ok(bytes) } else { Err(has_ended()) }
    }
}

/// A socket on loopback, whose port the browser writes in its profile.
#[cfg(windows)]
struct Transport {
    socket: tungstenite::WebSocket<tungstenite::stream::MaybeTlsStream<std::net::TcpStream>>,
    /// The browser would outlive the socket. Windows ends it when this closes, even if we are killed.
    _job: win32job::Job,
}

#[cfg(windows)]
impl Transport {
    fn command(program: &Path) -> Command {
        let mut command = Command::new(program);
        command.arg("--remote-debugging-port=0").stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    fn open(child: &mut Child, profile: &Path) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_process(child.as_raw_handle() as isize)?;
        let connect = |_| {
            std::thread::sleep(std::time::Duration::from_millis(100));
            let text = std::fs::read_to_string(profile.join("DevToolsActivePort")).ok()?;
            tungstenite::connect(format!("ws://127.0.0.1:{}", text.lines().collect::<String>())).ok()
        };
        (0..300).find_map(connect).map(|(socket, _)| Self { socket, _job: job }).ok_or_else(has_ended)
    }

    fn send(&mut self, text: String) -> io::Result<()> {
        self.socket.send(text.into()).map_err(|_| has_ended())
    }

    fn receive(&mut self) -> io::Result<Vec<u8>> {
        self.socket.read().map(|message| message.into_data().into()).map_err(|_| has_ended())
    }
}

fn has_ended() -> io::Error {
    io::Error::other("it ended or did not answer; it has to be Chrome or Chromium, with a display")
}
