//! Reads the text form back, so that a test can be a text file.

use std::str::FromStr;

use super::modifiers::{Half, SourceModifier};
use super::print::{CLAMPS, HALVES, SPACES};
use super::{
    Block, Condition, End, Inst, Op, Operand, Place, Resource, ResourceId, Shader, Space, Stage,
    UniformWord, UnrollHint,
};

type Parsed<T> = Result<T, String>;

impl<P: Place> FromStr for Shader<P> {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let lines = text.lines().map(words).zip(1..).filter(|(words, _)| !words.is_empty());
        let mut shader: Option<Shader<P>> = None;
        for (words, number) in lines {
            match &mut shader {
                Some(shader) => line(shader, &words),
                None => header(&words).map(|empty| shader = Some(empty)),
            }
            .map_err(|problem| format!("line {number}: {problem}"))?;
        }
        let mut shader = shader.ok_or("no stage")?;
        let named = shader.blocks.iter().flat_map(|block| block.writes().chain(block.reads()));
        shader.places = named.map(|place| place.index() + 1).max().unwrap_or(0);
        Ok(shader)
    }
}

/// Commas and brackets are only for the eye, and `;` starts a comment.
fn words(line: &str) -> Vec<&str> {
    let code = line.split(';').next().unwrap_or_default();
    code.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty()).collect()
}

fn header<P>(words: &[&str]) -> Parsed<Shader<P>> {
    let stage = Stage::ALL.into_iter().find(|stage| words == [stage.name()]);
    let stage = stage.ok_or("expected a stage")?;
    Ok(Shader { stage, resources: Vec::new(), uniforms: Vec::new(), blocks: Vec::new(), places: 0 })
}

fn line<P: Place>(shader: &mut Shader<P>, words: &[&str]) -> Parsed<()> {
    let label = match words {
        [label] => label.strip_suffix(':').map(|label| (label, &[][..])),
        [label, params @ .., ":"] => Some((*label, params)),
        _ => None,
    };
    if let Some((label, params)) = label {
        if numbered::<usize>('b', label)? != shader.blocks.len() {
            return Err(format!("expected b{}", shader.blocks.len()));
        }
        let params = params.iter().map(|word| place(word)).collect::<Parsed<_>>()?;
        shader.blocks.push(Block { params, insts: Vec::new(), end: End::Unreachable });
    } else if let Some(block) = shader.blocks.last_mut() {
        match end(words)? {
            Some(end) => block.end = end,
            None => block.insts.push(inst(words)?),
        }
    } else {
        declaration(shader, words)?;
    }
    Ok(())
}

fn declaration<P: Place>(shader: &mut Shader<P>, words: &[&str]) -> Parsed<()> {
    match *words {
        [name, "=", space, ref rest @ ..] if name.starts_with('@') => {
            let space = SPACES.iter().find(|(_, name)| *name == space).ok_or("unknown space")?.0;
            let numbers = rest.iter().map(|word| immediate(word)).collect::<Parsed<Vec<_>>>()?;
            let resource = if space == Space::Table {
                Resource {
                    data: Some(numbers[..].into()),
                    ..Resource::new(space, numbers.len() as u32)
                }
            } else {
                Resource::new(space, numbers.first().copied().unwrap_or(0))
            };
            let id: usize = numbered('@', name)?;
            let count = shader.resources.len().max(id + 1);
            shader.resources.resize(count, Resource::new(Space::Local, 0));
            shader.resources[id] = resource;
        }
        [_, "=", bits] => shader.uniforms.push(UniformWord::Constant(immediate(bits)?)),
        [_, "=", resource, offset] => shader.uniforms.push(UniformWord::Buffer {
            resource: ResourceId(numbered('@', resource)?),
            offset: numbered('#', offset)?,
        }),
        _ => return Err("expected a resource, a uniform or a block".into()),
    }
    Ok(())
}

fn end<P: Place>(words: &[&str]) -> Parsed<Option<End<P>>> {
    let operands = |words: &[&str]| words.iter().map(|w| operand(w)).collect::<Parsed<Vec<_>>>();
    let block = |word| numbered('b', word);
    Ok(Some(match *words {
        [word @ ("if" | "unless"), value, "else", otherwise, "after", after] => End::If {
            condition: Condition { value: operand(value)?, inverted: word == "unless" },
            otherwise: block(otherwise)?,
            after: block(after)?,
        },
        [word @ ("loop" | "loop.unroll" | "loop.keep"), ref args @ .., "after", after] => {
            let hint = match word {
                "loop" => UnrollHint::None,
                "loop.unroll" => UnrollHint::Always,
                _ => UnrollHint::Never,
            };
            End::Loop { args: operands(args)?, after: block(after)?, hint }
        }
        ["scope", "after", after] => End::Scope { after: block(after)? },
        ["jump", target, ref args @ ..] => {
            End::Jump { target: block(target)?, args: operands(args)? }
        }
        ["return"] => End::Return,
        ["discard"] => End::Discard,
        ["unreachable"] => End::Unreachable,
        _ => return Ok(None),
    }))
}

fn inst<P: Place>(words: &[&str]) -> Parsed<Inst<P>> {
    let joined = words.strip_prefix(&["&"]);
    let words = joined.unwrap_or(words);
    let (dests, rest) = match words.iter().position(|&word| word == "=") {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (&[][..], words),
    };
    let (name, rest) = rest.split_first().ok_or("expected an operation")?;
    let (name, mode) = name.split_once('.').unwrap_or((name, "0"));
    let mut inst = Inst::new(opcode(name)?, &[], &[]);
    inst.dests = dests.iter().map(|word| place(word)).collect::<Parsed<_>>()?;
    inst.control.joins_previous = joined.is_some();
    inst.mode = if inst.op.has_combiner() {
        opcode(mode)? as u16
    } else if let Some(&(bits, _)) = CLAMPS.iter().find(|(_, name)| *name == mode) {
        bits
    } else {
        u16::from_str_radix(mode, 16).map_err(|_| format!("bad mode `{mode}`"))?
    };
    for word in rest {
        match word.chars().next() {
            Some('@') => inst.resource = ResourceId(numbered('@', word)?),
            Some('#') => inst.offset = numbered('#', word)?,
            Some('!') => inst.control.signals = barriers(word)?,
            Some('?') => inst.control.read_signals = barriers(word)?,
            _ => {
                // A minus sign before a digit belongs to the constant.
                let negated =
                    word.strip_prefix('-').filter(|rest| rest.starts_with(['|', 'u', P::PREFIX]));
                let rest = negated.unwrap_or(word);
                let modifier =
                    SourceModifier { absolute: rest.starts_with('|'), negated: negated.is_some() };
                if inst.op.reads_floats() {
                    inst.set_modifier(inst.srcs.len(), modifier);
                }
                let mut rest = rest.trim_matches('|');
                for (half, suffix) in Half::ALL.into_iter().zip(HALVES) {
                    if let Some(word) = rest.strip_suffix(suffix).filter(|_| inst.srcs.len() < 3) {
                        inst.set_half(inst.srcs.len(), half);
                        rest = word;
                    }
                }
                inst.srcs.push(operand(rest)?);
            }
        }
    }
    Ok(inst)
}

fn barriers(word: &str) -> Parsed<u8> {
    u8::from_str_radix(&word[1..], 16).map_err(|_| format!("bad set of barriers `{word}`"))
}

fn opcode(name: &str) -> Parsed<Op> {
    let found = Op::ALL.iter().copied().find(|op| op.name() == name);
    found.ok_or_else(|| format!("unknown operation `{name}`"))
}

fn operand<P: Place>(word: &str) -> Parsed<Operand<P>> {
    match word.chars().next() {
        Some('u') => numbered('u', word).map(Operand::Uniform),
        Some(letter) if letter == P::PREFIX => place(word).map(Operand::Var),
        _ => immediate(word).map(Operand::Imm),
    }
}

fn place<P: Place>(word: &str) -> Parsed<P> {
    numbered(P::PREFIX, word).map(P::new)
}

fn numbered<T: FromStr>(prefix: char, word: &str) -> Parsed<T> {
    let number = word.strip_prefix(prefix).and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| format!("expected `{prefix}` and a number, found `{word}`"))
}

fn immediate(word: &str) -> Parsed<u32> {
    let bits = match word.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None if word.contains('.') => word.parse().ok().map(f32::to_bits),
        None => word.parse::<i32>().ok().map(i32::cast_unsigned),
    };
    bits.ok_or_else(|| format!("expected a number, found `{word}`"))
}
