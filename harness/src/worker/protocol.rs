//! The messages of `docs/worker-protocol.md`, as the harness and its Vulkan worker use them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shaderstat_corpora::Module;
use shaderstat_reports::{Outcome, Value};

use super::fault::{Fault, excerpt};

/// The newest version that the harness speaks. It speaks every earlier one too.
pub const VERSION: u32 = 1;

/// The first message to a worker.
pub fn hello(settings: &[(&str, &str)], verify: bool) -> Vec<u8> {
    line(&serde_json::json!({ "protocol": VERSION, "settings": settings, "verify": verify }))
}

/// The message that asks for a module to be compiled.
pub fn request(module: &Module) -> Vec<u8> {
    request_with(module, None)
}

/// Asks also for the code as text, and for the steps that led to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Inspect {
    /// The step whose text is wanted, counted from zero.
    pub step: Option<usize>,
}

/// The line before a module's bytes.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub entry: Cow<'a, str>,
    pub stage: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub specialization: Cow<'a, [(u32, u64)]>,
    pub size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inspect: Option<Inspect>,
}

pub fn request_with(module: &Module, inspect: Option<Inspect>) -> Vec<u8> {
    let mut message = line(&Request {
        entry: module.entry().into(),
        stage: module.stage().name().into(),
        specialization: module.specialization().into(),
        size: module.spirv().len() as u64,
        inspect,
    });
    message.extend_from_slice(module.spirv());
    message
}

/// A worker's answer to [`hello`].
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct Greeting {
    protocol: u32,
    /// Why the worker refuses its settings.
    pub error: Option<String>,
    pub compiler: Option<String>,
    pub version: Option<String>,
    pub target: Option<String>,
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// The target's name for each of the protocol's stages.
    #[serde(default)]
    pub stages: BTreeMap<String, String>,
    /// Files that its results depend on, such as a driver that it has loaded.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    /// False if there may be others.
    pub cacheable: Option<bool>,
}

impl Greeting {
    pub fn parse(line: &[u8]) -> Result<Self, Fault> {
        let greeting: Self = parse(line)?;
        if !(1..=VERSION).contains(&greeting.protocol) {
            return Err(Fault::Protocol(format!(
                "it speaks version {}, and the newest known here is {VERSION}",
                greeting.protocol
            )));
        }
        Ok(greeting)
    }
}

/// A worker's answer to a [`request`].
#[derive(Deserialize)]
pub struct Reply {
    pub cpu_ns: Option<u64>,
    pub rows: Vec<ReplyRow>,
    /// When inspecting, the name of each step and a hash of the code after it.
    #[serde(default)]
    pub steps: Vec<(String, String)>,
    pub step_text: Option<String>,
}

impl Reply {
    pub fn parse(line: &[u8]) -> Result<Self, Fault> {
        let reply: Self = parse(line)?;
        if reply.rows.is_empty() {
            return Err(Fault::Protocol("a reply with no row".to_owned()));
        }
        Ok(reply)
    }
}

#[derive(Deserialize)]
pub struct ReplyRow {
    pub stage: String,
    pub variant: Option<String>,
    pub outcome: Outcome,
    pub reason: Option<String>,
    #[serde(default)]
    pub metrics: Vec<(String, Value)>,
    pub code_hash: Option<CodeHash>,
    pub verification: Option<Verification>,
    /// When inspecting, the final code as text.
    pub code: Option<String>,
    /// Lines for the user.
    #[serde(default)]
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct CodeHash(pub u64);

impl TryFrom<String> for CodeHash {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&digits, 16)
            .map(Self)
            .map_err(|_| "a code hash must be 16 hexadecimal digits")
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Verification {
    pub checked: bool,
    /// Why the row is not checked.
    pub reason: Option<String>,
    pub blocks: u32,
    pub blocks_executed: u32,
}

fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message has no map with odd keys");
    line.push(b'\n');
    line
}

fn parse<'a, Message: Deserialize<'a>>(line: &'a [u8]) -> Result<Message, Fault> {
    serde_json::from_slice(line).map_err(|cause| {
        let (cause, line) = (cause.to_string(), String::from_utf8_lossy(line));
        Fault::Protocol(format!("{}, in `{}`", excerpt(&cause), excerpt(&line)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hello_keeps_the_order_of_settings() {
        assert_eq!(
            serde_json::from_slice::<serde_json::Value>(&hello(&[("b", "1"), ("a", "2")], true))
                .unwrap(),
            serde_json::json!({"protocol": 1, "settings": [["b", "1"], ["a", "2"]], "verify": true})
        );
    }

    #[test]
    fn a_greeting_needs_only_a_known_version() {
        assert!(Greeting::parse(br#"{"protocol":1,"from-the-future":[]}"#).is_ok());
        for line in [r#"{"protocol":2}"#, r#"{"protocol":0}"#, "{}", "hello"] {
            assert!(Greeting::parse(line.as_bytes()).is_err(), "{line}");
        }
    }

    #[test]
    fn a_reply_keeps_every_digit_and_no_part_of_it_is_a_reply() {
        let line = br#"{"cpu_ns":8,"new":1,"rows":[{"stage":"FS","outcome":"compiled","metrics":[["inst",18446744073709551615],["cycles",0.041665999999999315]],"code_hash":"9f3c1a5e0b7d2c48"}]}"#;
        let row = Reply::parse(line).unwrap().rows.remove(0);
        assert_eq!(row.metrics[0].1, Value::Unsigned(u64::MAX));
        assert_eq!(row.metrics[1].1, Value::Decimal(0.041665999999999315));
        assert_eq!(row.code_hash.unwrap().0, 0x9f3c_1a5e_0b7d_2c48);
        for length in 0..line.len() {
            assert!(Reply::parse(&line[..length]).is_err());
        }
    }

    #[test]
    fn a_reply_that_would_lose_a_row_or_a_change_is_refused() {
        for line in [
            r#"{"rows":[]}"#,
            r#"{"rows":[{"stage":"FS"}]}"#,
            r#"{"rows":[{"stage":"FS","outcome":"fine"}]}"#,
            r#"{"rows":[{"stage":"FS","outcome":"compiled","code_hash":"none"}]}"#,
            r#"{"rows":[{"stage":"FS","outcome":"compiled","metrics":[["inst",null]]}]}"#,
        ] {
            assert!(Reply::parse(line.as_bytes()).is_err(), "{line}");
        }
    }
}
