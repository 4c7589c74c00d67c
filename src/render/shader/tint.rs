//! The shaders against Tint, Chromium's compiler, for a second opinion. `scripts/test` installs Chromium.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use super::tests::stages;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(600);

const FLAGS: &str = "--headless --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --no-first-run --no-proxy-server \
    --disable-background-networking --disable-component-update --disable-sync --disable-quic";

/// Posts one line of JSON: the errors in each shader, or why there is no compiler.
const PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,"><script type="module">
async function compileAll() {
    const adapter = await navigator.gpu.requestAdapter();
    const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
    const errors = [];
    for (const code of await (await fetch("/shaders")).json()) {
        const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
        const quote = ({ message, lineNum }) => `${message}\n${code.split("\n")[lineNum - 1] ?? ""}\n`;
        errors.push(messages.some(({ type }) => type == "error") ? messages.map(quote).join("") : "");
    }
    return errors;
}
const outcome = await compileAll().then((Ok) => ({ Ok }), (error) => ({ Err: `${error}` }));
fetch("/errors", { method: "POST", body: JSON.stringify(outcome) + "\n" });
</script>"#;

struct Browser(Child);

impl Browser {
    fn open(url: &str, profile: &Path) -> Self {
        // As root, Chromium will not start in its sandbox.
        let is_root = std::os::unix::fs::MetadataExt::uid(&profile.metadata().unwrap()) == 0;
        let start = |program| {
            let mut command = Command::new(program);
            command.args(FLAGS.split(' ')).args(is_root.then_some("--no-sandbox"));
            command.arg(format!("--user-data-dir={}", profile.display())).arg(url).env("TMPDIR", profile);
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        Self(["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(start).expect("no Chromium"))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Answers one of the page's requests.
fn serve(mut stream: &TcpStream, shaders: &str, posts: &Sender<String>) -> io::Result<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    let body = match head.first().and_then(|request| request.split(' ').nth(1)) {
        Some("/errors") => return posts.send(lines.next().unwrap_or_default()).map_err(io::Error::other),
        Some("/shaders") => shaders,
        _ => PAGE,
    };
    write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{body}")
}

/// Tint's errors in each shader, with the lines that they are about. A valid one has an empty string.
fn compile(shaders: &[&str]) -> Vec<String> {
    // WebGPU is only for secure pages, which those on loopback are.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let (shaders, (posts, posted)) = (serde_json::to_string(shaders).unwrap(), channel());
    thread::spawn(move || {
        // A browser opens connections that it may never use, so each has a thread.
        thread::scope(|scope| {
            for stream in listener.incoming().flatten() {
                let (shaders, posts) = (&shaders, &posts);
                scope.spawn(move || serve(&stream, shaders, posts));
            }
        });
    });
    let profile = tempfile::tempdir().unwrap();
    let _browser = Browser::open(&url, profile.path());
    let outcome = posted.recv_timeout(PATIENCE).expect("Chromium never answered");
    serde_json::from_str::<Result<_, String>>(&outcome).unwrap().expect("Chromium has no WebGPU")
}

/// It parses, but only one thread reaches its barrier.
const DIVERGENT: &str = "@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u { workgroupBarrier(); }
}";

#[test]
fn tint_accepts_every_stage_and_refuses_a_wrong_one() {
    let stages = stages();
    // The wrong one goes last, because a device that was lost on the way would find no more errors.
    let shaders: Vec<_> = stages.iter().map(|(_, text)| text.as_str()).chain([DIVERGENT]).collect();
    let mut errors = compile(&shaders);
    assert_eq!(errors.len(), shaders.len());
    let control = errors.pop().unwrap();
    assert!(control.contains("uniform control flow") && control.contains("if thread == 0u"), "{control:?}");

    let refused = stages.iter().zip(errors).filter(|(_, errors)| !errors.is_empty());
    let refusals: Vec<_> = refused.map(|((label, _), errors)| format!("{label}: {errors}")).collect();
    assert!(
        refusals.is_empty(),
        "Tint refuses {} of {} stages:\n{}",
        refusals.len(),
        stages.len(),
        refusals.join("\n")
    );
}
