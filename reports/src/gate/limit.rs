//! How much worse a number may get. A change of exactly the limit is allowed.

use crate::number::Number;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use std::fmt;
use std::str::FromStr;

/// An amount or a percentage. It is kept in decimal, so that binary rounding decides no verdict.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    digits: u64,
    decimals: u32,
    is_percentage: bool,
}

const MAX_DECIMALS: usize = 12;

impl Limit {
    /// Whether `base` getting worse by `harm` is over the limit. If `base` is zero, any harm is
    /// over any percentage.
    pub fn is_exceeded(self, harm: Number, base: Number) -> bool {
        let (unit, scale) = match self.is_percentage {
            true => (base.abs(), 10_i128.pow(self.decimals + 2)),
            false => (Number::Integer(1), 10_i128.pow(self.decimals)),
        };
        if let (Number::Integer(harm), Number::Integer(unit)) = (harm, unit)
            && let Some(harm) = harm.checked_mul(scale)
            && let Some(allowed) = unit.checked_mul(self.digits.into())
        {
            return harm > allowed;
        }
        // Sums of decimals differ by this much when they are added in another order.
        let rounding = base.to_f64().abs() * 1e-11;
        harm.to_f64() > unit.to_f64() * self.digits as f64 / scale as f64 + rounding
    }
}

impl FromStr for Limit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let percentage = text.trim().strip_suffix('%');
        let number = percentage.unwrap_or(text).trim();
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        match [whole, fraction].concat().parse() {
            Ok(digits) if fraction.len() <= MAX_DECIMALS && !fraction.starts_with('+') => {
                Ok(Self {
                    digits,
                    decimals: fraction.len() as u32,
                    is_percentage: percentage.is_some(),
                })
            }
            _ => Err(format!(
                "`{text}` is not a limit: give how much worse the number may get, as \"0.5%\" or \
                 20, with no minus sign and up to {MAX_DECIMALS} decimals after a point"
            )),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scale, width) = (10_u64.pow(self.decimals), self.decimals as usize);
        write!(f, "{}", self.digits / scale)?;
        if width > 0 {
            write!(f, ".{:0width$}", self.digits % scale)?;
        }
        f.write_str(if self.is_percentage { "%" } else { "" })
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NumberOrText)
    }
}

struct NumberOrText;

impl Visitor<'_> for NumberOrText {
    type Value = Limit;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a percentage in quotes, or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Limit, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Limit, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Limit, E> {
        self.visit_str(&value.to_string())
    }
}
