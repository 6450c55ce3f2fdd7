//! A worker that reads each request and compiles nothing. An entry point such as `20ms-a` makes it sleep.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

/// As long as a real reply, since the harness pays for each metric.
const REPLY: &str = concat!(
    r#"{"cpu_ns":812000,"rows":[{"stage":"MESA_SHADER_FRAGMENT","outcome":"compiled","metrics":["#,
    r#"["inst",141],["threads",4],["loops",0],["uniforms",22],["max-temps",14],["spills",0],"#,
    r#"["fills",0],["sfu-stalls",1],["inst-and-stalls",142],["nops",6]],"#,
    r#""code_hash":"9f3c1a5e0b7d2c48"}]}"#,
    "\n"
);

#[derive(serde::Deserialize)]
struct Request {
    entry: String,
    size: u64,
}

pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    input.skip_until(b'\n')?;
    output.write_all(b"{\"protocol\":1,\"queues\":true}\n")?;
    while let Some(line) = input.by_ref().lines().next() {
        let Request { entry, size } = serde_json::from_str(&line?)?;
        io::copy(&mut input.by_ref().take(size), &mut io::sink())?;
        if let Some(milliseconds) = entry.split_once("ms-").and_then(|it| it.0.parse().ok()) {
            std::thread::sleep(Duration::from_millis(milliseconds));
        }
        output.write_all(REPLY.as_bytes())?;
    }
    Ok(())
}
