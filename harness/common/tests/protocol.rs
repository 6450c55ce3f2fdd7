//! The messages of the worker protocol.
#![cfg(feature = "worker")]

use shaderstat_common::protocol::{Greeting, Hello, Reply, VERSION, line};
use shaderstat_common::row::Value;

#[test]
fn the_hello_keeps_the_order_of_settings() {
    let settings = vec![("b".into(), "1".into()), ("a".into(), "2".into())];
    let hello = Hello { protocol: VERSION, settings, verify: true, ..Hello::default() };
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&line(&hello)).unwrap(),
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
    assert_eq!(row.code_hash.unwrap(), 0x9f3c_1a5e_0b7d_2c48);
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
