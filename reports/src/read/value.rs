//! The text of one value.

use crate::table::Cell;

/// The digits at the start of `bytes`: their value and how many they are. It stops at 19 digits,
/// which cannot overflow.
#[inline(always)]
pub fn leading_digits(bytes: &[u8]) -> (u64, usize) {
    let (mut value, mut length) = (0, 0);
    // Given a fixed length, the compiler unrolls the loop and drops its bounds checks.
    let mut read = |bytes: &[u8]| {
        for byte in bytes {
            let digit = byte.wrapping_sub(b'0');
            if digit > 9 {
                break;
            }
            value = value * 10 + u64::from(digit);
            length += 1;
        }
    };
    match bytes.first_chunk::<19>() {
        Some(start) => read(start),
        None => read(bytes),
    }
    (value, length)
}

/// Reads an integer, a `0x` hash, a decimal or a truth value.
pub fn number(text: &str) -> Option<Cell> {
    let (value, digits) = leading_digits(text.as_bytes());
    if digits == text.len() {
        return (digits > 0).then_some(Cell::Unsigned(value));
    }
    if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        return u64::from_str_radix(digits, 16).ok().map(Cell::Unsigned);
    }
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
        // An integer past 64 bits is refused, because a decimal would lose its last digits.
        return text.parse().map(Cell::Unsigned).or_else(|_| text.parse().map(Cell::signed)).ok();
    }
    if let Ok(value) = text.parse() {
        return Cell::decimal(value);
    }
    let truth = ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word));
    truth.map(|value| Cell::Unsigned(value as u64))
}
