//! The text form of a shader, which `docs/ir.md` describes.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::modifiers::{CLAMP_HIGH, CLAMP_LOW, SourceModifier};
use super::{End, Inst, Operand, Place, Shader, Space, UniformWord, UnrollHint};

pub(super) const SPACES: [(Space, &str); 7] = [
    (Space::Uniform, "uniform"),
    (Space::ReadOnly, "read_only"),
    (Space::Storage, "storage"),
    (Space::Shared, "shared"),
    (Space::Local, "local"),
    (Space::Table, "table"),
    (Space::Texture, "texture"),
];

pub(super) const CLAMPS: [(u16, &str); 2] =
    [(CLAMP_LOW, "positive"), (CLAMP_LOW | CLAMP_HIGH, "saturate")];

pub(super) const HALVES: [&str; 2] = [".l", ".h"];

impl<P: Place> Display for Operand<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Operand::Var(place) => write!(f, "{}{}", P::PREFIX, place.index()),
            Operand::Uniform(index) => write!(f, "u{index}"),
            // Values have no types, so this guesses what reads best. Every form is exact.
            Operand::Imm(bits) => match (bits as i32, f32::from_bits(bits)) {
                (integer @ -0xffff..=0xffff, _) => write!(f, "{integer}"),
                (_, float) if (1e-4..1e7).contains(&float.abs()) => write!(f, "{float:?}"),
                _ => write!(f, "{bits:#x}"),
            },
        }
    }
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn places<P: Place>(places: &[P]) -> String {
    list(places.iter().map(|&place| Operand::Var(place)))
}

fn in_brackets(text: String) -> String {
    if text.is_empty() { text } else { format!("({text})") }
}

impl<P: Place> Display for Inst<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.control.joins_previous {
            f.write_str("& ")?;
        }
        if !self.dests.is_empty() {
            write!(f, "{} = ", places(&self.dests))?;
        }
        f.write_str(self.op.name())?;
        if self.op.has_combiner() {
            write!(f, ".{}", self.combiner().name())?;
        } else if self.op.reads_floats() {
            let clamp =
                CLAMPS.iter().find(|(bits, _)| *bits == self.mode & (CLAMP_LOW | CLAMP_HIGH));
            clamp.iter().try_for_each(|(_, name)| write!(f, ".{name}"))?;
        } else if self.mode != 0 && !self.op.reads_halves() {
            write!(f, ".{:x}", self.mode)?;
        }
        if self.op.has_resource() {
            write!(f, " @{}", self.resource.0)?;
        }
        if self.offset != 0 {
            write!(f, " #{}", self.offset)?;
        }
        for (mark, set) in [('!', self.control.signals), ('?', self.control.read_signals)] {
            if set != 0 {
                write!(f, " {mark}{set:x}")?;
            }
        }
        if !self.srcs.is_empty() {
            let source = |(at, src): (usize, &Operand<P>)| {
                let SourceModifier { absolute, negated } = self.modifier(at);
                let (sign, bar) = (if negated { "-" } else { "" }, if absolute { "|" } else { "" });
                let half = self.half(at).map_or("", |half| HALVES[half as usize]);
                format!("{sign}{bar}{src}{half}{bar}")
            };
            write!(f, " {}", list(self.srcs.iter().enumerate().map(source)))?;
        }
        Ok(())
    }
}

impl<P: Place> Display for End<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            End::If { condition, otherwise, after } => {
                let word = if condition.inverted { "unless" } else { "if" };
                write!(f, "{word} {} else b{otherwise} after b{after}", condition.value)
            }
            End::Loop { args, after, hint } => {
                let word = match hint {
                    UnrollHint::None => "loop",
                    UnrollHint::Always => "loop.unroll",
                    UnrollHint::Never => "loop.keep",
                };
                write!(f, "{word}{} after b{after}", in_brackets(list(args)))
            }
            End::Scope { after } => write!(f, "scope after b{after}"),
            End::Jump { target, args } => write!(f, "jump b{target}{}", in_brackets(list(args))),
            End::Return => f.write_str("return"),
            End::Discard => f.write_str("discard"),
            End::Unreachable => f.write_str("unreachable"),
        }
    }
}

impl<P: Place> Shader<P> {
    fn print_declarations(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let named = self.insts().filter(|inst| inst.op.has_resource()).map(|inst| inst.resource);
        let mut used: BTreeSet<_> = named.collect();
        used.extend(self.uniforms.iter().filter_map(|word| match word {
            UniformWord::Buffer { resource, .. } => Some(resource),
            UniformWord::Constant(_) => None,
        }));
        for id in used {
            let resource = self.resource(id);
            let space = SPACES.iter().find(|(space, _)| *space == resource.space);
            write!(f, "@{} = {}", id.0, space.ok_or(fmt::Error)?.1)?;
            match &resource.data {
                Some(data) => write!(f, " {}", list(data.iter().map(|&w| Operand::<P>::Imm(w))))?,
                None if resource.words != 0 => write!(f, " {}", resource.words)?,
                None => {}
            }
            writeln!(f)?;
        }
        for (index, word) in self.uniforms.iter().enumerate() {
            match *word {
                UniformWord::Constant(bits) => {
                    writeln!(f, "u{index} = {}", Operand::<P>::Imm(bits))
                }
                UniformWord::Buffer { resource, offset } => {
                    writeln!(f, "u{index} = @{} #{offset}", resource.0)
                }
            }?;
        }
        Ok(())
    }
}

impl<P: Place> Display for Shader<P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.stage.name())?;
        self.print_declarations(f)?;
        let mut open = Vec::new();
        for (id, block) in self.blocks.iter().enumerate() {
            open.pop_if(|after| *after == id);
            let indent = "  ".repeat(open.len());
            writeln!(f, "{indent}b{id}{}:", in_brackets(places(&block.params)))?;
            for inst in &block.insts {
                writeln!(f, "{indent}  {inst}")?;
            }
            writeln!(f, "{indent}  {}", block.end)?;
            open.extend(block.end.after());
        }
        Ok(())
    }
}
