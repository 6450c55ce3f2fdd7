//! Drives Chromium over its debugging pipe, which carries JSON messages that end in a zero byte.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    events: Vec<Value>,
    folder: TempDir,
}

impl Page {
    pub fn open(html: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("page.html"), html).unwrap();
        // The browser reads descriptor 3 and writes 4. Its sandbox cannot start as root, as in CI.
        let mut browser = Command::new("sh")
            .args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"])
            .args(["--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu"])
            .args(["--disable-background-networking", "--no-proxy-server"])
            .arg("--host-resolver-rules=MAP * ~NOTFOUND")
            .arg(format!("--user-data-dir={}/profile", folder.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut page = Self {
            replies: BufReader::new(browser.stdout.take().unwrap()),
            browser,
            session: None,
            events: Vec::new(),
            folder,
        };
        let target = page.call("Target.createTarget", json!({"url": "about:blank"}));
        let target = json!({"targetId": target["targetId"], "flatten": true});
        page.session = Some(page.call("Target.attachToTarget", target)["sessionId"].take());
        for domain in ["Network", "Log", "Runtime", "Page"] {
            page.call(&format!("{domain}.enable"), json!({}));
        }
        page.events.clear();
        page.call("Page.navigate", json!({"url": page.address()}));
        page.wait_for("location.protocol + document.readyState == 'file:complete'");
        page
    }

    pub fn reload(&mut self) {
        self.evaluate("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.wait_for("!window.isOld && document.readyState == 'complete'");
    }

    /// Waits until a condition holds. It cannot be evaluated while a page is being replaced.
    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        let request = json!({"expression": format!("Boolean({condition})")});
        while self.call("Runtime.evaluate", request.clone())["result"]["value"] != true {
            assert!(start.elapsed() < Duration::from_secs(60), "it never came true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let request = json!({"expression": script, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Console messages, exceptions, and requests for anything but the page.
    pub fn problems(&self) -> Vec<&Value> {
        let is_problem = |event: &&Value| match event["method"].as_str() {
            Some("Network.requestWillBeSent") => {
                let url = event["params"]["request"]["url"].as_str().unwrap();
                !url.starts_with(&self.address()) && !url.starts_with("data:")
            }
            Some("Log.entryAdded" | "Runtime.exceptionThrown" | "Runtime.consoleAPICalled") => true,
            _ => false,
        };
        self.events.iter().filter(is_problem).collect()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let pipe = self.browser.stdin.as_mut().unwrap();
        pipe.write_all(format!("{request}\0").as_bytes()).expect("chromium is installed");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect("chromium is installed and running");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert_ne!(message["method"], "Page.javascriptDialogOpening");
            if message["id"] == 1 {
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    pub fn address(&self) -> String {
        format!("file://{}/page.html", self.folder.path().display())
    }
}

impl Drop for Page {
    /// Waiting closes the pipe, at which the browser ends.
    fn drop(&mut self) {
        let _ = self.browser.wait();
    }
}
