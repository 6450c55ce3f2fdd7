//! The parts of a `.shader_test` file that are not shaders: window size, vertices and commands.

use std::{collections::BTreeMap, str::FromStr};

use crate::{Outcome, Stop, skip};

pub type Colour = [f32; 4];
/// The words of each attribute, by name.
pub type Vertex = BTreeMap<String, Vec<u32>>;

pub struct Script {
    pub size: [u32; 2],
    pub vertices: Vec<Vertex>,
    /// Each with the number of its line, for messages.
    pub commands: Vec<(Command, usize)>,
    /// Whether the shaders choose locations of their own.
    pub has_locations: bool,
}

pub enum Command {
    ClearColour(Vec<f32>),
    Clear,
    Tolerance(Vec<f32>),
    /// Left, right, bottom and top; by default those of the window.
    Ortho(Option<[f32; 4]>),
    Uniform(String, Vec<u32>),
    BlockElement(u32),
    /// Left, bottom, width and height.
    DrawRect([f32; 4], Units),
    DrawTriangles(Vec<[usize; 3]>),
    Compute([u32; 3]),
    /// The size of the texture that a compute shader writes.
    Texture([u32; 2]),
    ProbeTheTexture,
    Probe([f32; 4], Units, Vec<f32>),
    BufferData {
        binding: u32,
        offset: u32,
        words: Vec<u32>,
    },
    ProbeBuffer {
        binding: u32,
        offset: u32,
        words: Vec<u32>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    Pixels,
    /// Fractions of the window for a probe, and object coordinates for a draw.
    Relative,
}

impl Script {
    pub fn parse(text: &str) -> Outcome<Self> {
        let mut script = Self {
            size: [250; 2],
            vertices: Vec::new(),
            commands: Vec::new(),
            has_locations: text.contains("location"),
        };
        let (mut section, mut columns) = ("", Vec::new());
        for (line, number) in text.lines().zip(1..) {
            let code = line.split('#').next().unwrap_or_default();
            let words = code.split([' ', '\t', '(', ')', ',', ';']);
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            match (section, &words[..]) {
                _ if line.starts_with('[') => section = line.trim_end(),
                (_, []) => {}
                ("[require]", ["SIZE", size @ ..]) => script.size = array(size)?,
                ("[vertex data]", _) if columns.is_empty() => columns = words,
                ("[vertex data]", _) => script.vertices.push(vertex(&columns, &words)?),
                ("[test]", _) => {
                    let command = command(&words)?.map(|command| (command, number));
                    script.commands.extend(command);
                }
                _ => {}
            }
        }
        let probes = |(command, _): &(Command, usize)| {
            matches!(command, Command::Probe(..) | Command::ProbeBuffer { .. })
        };
        if !script.commands.iter().any(probes) {
            return skip("runner: tests that probe nothing");
        }
        Ok(script)
    }
}

/// `None` for a command that changes nothing here.
fn command(words: &[&str]) -> Outcome<Option<Command>> {
    use Command::*;
    use Units::*;
    Ok(Some(match *words {
        ["link", "success"] | ["memory", "barrier", _] => return Ok(None),
        ["image", "texture", "0", "GL_RGBA8"] => return Ok(None),
        ["clear", "color", ref colour @ ..] => ClearColour(numbers(colour)?),
        ["clear"] => Clear,
        ["tolerance", ref channels @ ..] => Tolerance(numbers(channels)?),
        ["ortho"] => Ortho(None),
        ["ortho", ref sides @ ..] => Ortho(Some(array(sides)?)),
        ["uniform", ty, name, ref values @ ..] => Uniform(name.into(), typed(ty, values)?),
        ["ubo", "array", "index", index] => BlockElement(number(index)?),
        ["draw", "rect", "ortho", x, y, w, h] => DrawRect(array(&[x, y, w, h])?, Pixels),
        ["draw", "rect", x, y, w, h] => DrawRect(array(&[x, y, w, h])?, Relative),
        ["draw", "arrays", mode, first, count] => {
            DrawTriangles(triangles(mode, number(first)?, number(count)?)?)
        }
        ["compute", x, y, z] => Compute(array(&[x, y, z])?),
        ["texture", "rgbw", "0", w, h, "GL_RGBA8"] => Texture(array(&[w, h])?),
        ["fb", "tex", "2d", "0"] => ProbeTheTexture,
        ["relative", "probe", ref rest @ ..] => probe(rest, Relative)?,
        ["probe", "ssbo", ty, binding, offset, "==", ref values @ ..] => ProbeBuffer {
            binding: number(binding)?,
            offset: number(offset)?,
            words: typed(ty, values)?,
        },
        ["probe", ref rest @ ..] => probe(rest, Pixels)?,
        ["ssbo", _binding, _size] => return Ok(None),
        ["ssbo", binding, "subdata", ty, offset, ref values @ ..] => BufferData {
            binding: number(binding)?,
            offset: number(offset)?,
            words: typed(ty, values)?,
        },
        ["atomic", ..] => return skip("runner: atomic counters"),
        _ => return other_state(),
    }))
}

fn other_state<T>() -> Outcome<T> {
    skip("runner: other OpenGL commands and state")
}

fn probe(words: &[&str], units: Units) -> Outcome<Command> {
    let (area, units, format, colour) = match *words {
        ["all", format, ref colour @ ..] => ([0.0, 0.0, 1.0, 1.0], Units::Relative, format, colour),
        ["rect", format, x, y, w, h, ref colour @ ..] => {
            (array(&[x, y, w, h])?, units, format, colour)
        }
        [format @ ("rgb" | "rgba"), x, y, ref colour @ ..] => {
            (array(&[x, y, "0", "0"])?, units, format, colour)
        }
        _ => return other_state(),
    };
    match (format, colour.get(..format.len())) {
        ("rgb" | "rgba", Some(colour)) => Ok(Command::Probe(area, units, numbers(colour)?)),
        _ => other_state(),
    }
}

/// The last vertex of each is the one that flat outputs come from.
fn triangles(mode: &str, first: usize, count: usize) -> Outcome<Vec<[usize; 3]>> {
    let lasts = first + 2..first + count;
    Ok(match mode {
        "GL_TRIANGLES" => lasts.step_by(3).map(|at| [at - 2, at - 1, at]).collect(),
        "GL_TRIANGLE_FAN" => lasts.map(|at| [first, at - 1, at]).collect(),
        "GL_TRIANGLE_STRIP" => {
            let odd = |at: usize| (at - first) % 2;
            lasts.map(|at| [at - 2 + odd(at), at - 1 - odd(at), at]).collect()
        }
        _ => return other_state(),
    })
}

/// Each column is headed `name/type/count`.
fn vertex(columns: &[&str], mut values: &[&str]) -> Outcome<Vertex> {
    let attribute = |column: &&str| {
        let [name, ty, count] = column.split('/').collect::<Vec<_>>()[..] else {
            return other_state();
        };
        let Some(own) = values.split_off(..number::<usize>(count)?) else {
            return other_state();
        };
        Ok((name.to_owned(), typed(ty, own)?))
    };
    columns.iter().map(attribute).collect()
}

/// The words of values of a GLSL type. A float in hexadecimal gives its bits.
fn typed(ty: &str, values: &[&str]) -> Outcome<Vec<u32>> {
    let is_float = ["float", "vec", "mat"].iter().any(|start| ty.starts_with(start));
    let mut words = Vec::new();
    for value in values {
        let bits = match value.strip_prefix("0x") {
            Some(digits) => i128::from_str_radix(digits, 16).map_err(|_| unreadable())?,
            None if is_float => number::<f32>(value)?.to_bits().into(),
            None => number(value)?,
        };
        words.push(bits as u32);
        words.extend(ty.contains("64").then_some((bits >> 32) as u32));
    }
    Ok(words)
}

fn unreadable() -> Stop {
    Stop::Skipped("runner: numbers in other forms".into())
}

fn number<T: FromStr>(word: &str) -> Outcome<T> {
    word.parse().map_err(|_| unreadable())
}

fn numbers<T: FromStr>(words: &[&str]) -> Outcome<Vec<T>> {
    words.iter().map(|word| number(word)).collect()
}

fn array<T: FromStr, const N: usize>(words: &[&str]) -> Outcome<[T; N]> {
    numbers(words)?.try_into().map_err(|_| unreadable())
}
