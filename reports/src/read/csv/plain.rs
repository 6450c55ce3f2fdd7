//! The fast path: a row of whole numbers exactly as Fossilize writes it.

use super::Key;
use super::layout::{Layout, Role};
use crate::read::value::leading_digits;

/// Reads the key, and the values in the order of their columns, in one pass.
/// Gives up on anything unusual, and leaves it to the general path.
#[inline]
pub fn row<'a>(line: &'a str, layout: &Layout, values: &mut Vec<u64>) -> Option<Key<'a>> {
    let bytes = line.as_bytes();
    let mut key = Key::default();
    let mut at = 0;
    values.clear();
    for role in &layout.roles {
        let rest = bytes.get(at..)?;
        let length = if let Role::Metric(_) = role {
            let (value, length) = match rest {
                [b'0', b'x', digits @ ..] => (hexadecimal(digits)?, 18),
                _ => leading_digits(rest),
            };
            if length == 0
                || rest
                    .get(length)
                    .is_some_and(|&next| next != layout.delimiter)
            {
                return None;
            }
            values.push(value);
            length
        } else {
            let length = memchr::memchr(layout.delimiter, rest).unwrap_or(rest.len());
            let text = &line[at..at + length];
            let (first, last) = (*rest.first()?, *text.as_bytes().last()?);
            if matches!(first, b'"' | b'\'' | b' ') || last == b' ' {
                return None;
            }
            match role {
                Role::Database => key.database = text,
                Role::PipelineHash => {
                    key.pipeline = hexadecimal(rest).filter(|_| length == 16).map(|_| text)?
                }
                Role::Executable => key.executable = text,
                _ => {}
            }
            length
        };
        at += length + 1;
    }
    (at == bytes.len() + 1).then_some(key)
}

/// The value of 16 hexadecimal digits in lower case. A table avoids branches, which random digits
/// would defeat.
#[inline]
fn hexadecimal(bytes: &[u8]) -> Option<u64> {
    const NOT_A_DIGIT: u8 = 0x10;
    const DIGITS: [u8; 256] = {
        let (mut table, mut digit) = ([NOT_A_DIGIT; 256], 0);
        while digit < 16 {
            table[b"0123456789abcdef"[digit] as usize] = digit as u8;
            digit += 1;
        }
        table
    };
    let (mut value, mut seen) = (0, 0);
    for &byte in bytes.first_chunk::<16>()? {
        let digit = DIGITS[usize::from(byte)];
        value = value << 4 | u64::from(digit);
        seen |= digit;
    }
    (seen < NOT_A_DIGIT).then_some(value)
}
