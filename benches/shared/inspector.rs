//! A look inside the pages of the Chromium that glyphray opens.

use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use tungstenite::WebSocket;
use tungstenite::stream::MaybeTlsStream;

use super::desktop::{Desktop, PATIENCE};

/// Adds a port for us to the browser's flags.
const WRAPPER: &str = "#!/bin/sh\nexec \"$(command -v chromium || command -v chromium-browser || command -v google-chrome)\" \"$@\" --remote-debugging-port=0\n";

pub struct Inspector(WebSocket<MaybeTlsStream<TcpStream>>);

impl Inspector {
    /// Starts glyphray with these arguments, and joins its browser.
    pub fn start(desktop: &mut Desktop, arguments: &str) -> Self {
        let wrapper = desktop.folder.path().join("browser");
        std::fs::write(&wrapper, WRAPPER).unwrap();
        std::fs::set_permissions(&wrapper, std::fs::Permissions::from_mode(0o755)).unwrap();
        desktop.run(&format!("{arguments} --browser {}", wrapper.display()), "1");
        let mut socket = None;
        desktop.until("the browser", |desktop| {
            let mut entries = std::fs::read_dir(&desktop.folder).unwrap().flatten();
            let text = entries.find_map(|entry| std::fs::read_to_string(entry.path().join("DevToolsActivePort")).ok());
            socket =
                text.and_then(|text| tungstenite::connect(format!("ws://127.0.0.1:{}", text.replace('\n', ""))).ok());
            socket.is_some()
        });
        let (socket, _) = socket.unwrap();
        if let MaybeTlsStream::Plain(stream) = socket.get_ref() {
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
        }
        Self(socket)
    }

    fn call(&mut self, mut call: Value) -> Value {
        call["id"] = 1.into();
        self.0.send(call.to_string().into()).unwrap();
        let messages =
            std::iter::repeat_with(|| serde_json::from_slice::<Value>(&self.0.read().unwrap().into_data()).unwrap());
        messages.into_iter().find(|message| message["id"] == 1).unwrap()["result"].take()
    }

    /// Opens a tab, and gives what `close` needs.
    pub fn open(&mut self, url: &Value) -> Value {
        self.call(json!({ "method": "Target.createTarget", "params": { "url": url } }))
    }

    pub fn close(&mut self, tab: &Value) {
        self.call(json!({ "method": "Target.closeTarget", "params": tab }));
    }

    /// What a script comes to in a tab; null if there is no such tab yet, or if the script fails.
    pub fn ask(&mut self, window: u32, tab: u32, script: &str) -> Value {
        let targets = self.call(json!({ "method": "Target.getTargets" }));
        let is_it = |target: &&Value| {
            target["type"] == "page" && target["url"].as_str().unwrap().ends_with(&format!("window={window}&tab={tab}"))
        };
        let Some(target) = targets["targetInfos"].as_array().unwrap().iter().find(is_it) else { return Value::Null };
        let session = self.call(
            json!({ "method": "Target.attachToTarget", "params": { "targetId": target["targetId"], "flatten": true } }),
        );
        let parameters = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut answer =
            self.call(json!({ "method": "Runtime.evaluate", "params": parameters, "sessionId": session["sessionId"] }));
        self.call(json!({ "method": "Target.detachFromTarget", "params": session }));
        answer["result"]["value"].take()
    }
}
