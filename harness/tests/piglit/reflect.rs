//! Finds the names and places of a module's variables. It shares no code with the compiler's
//! reader, so that the two cannot be wrong about a layout together.

use std::collections::BTreeMap;

use shaderstat_compiler::simulator::Slot;
use spirv::{Decoration, Op, StorageClass};

/// An id, or one member of a structure type.
type Subject = (u32, Option<u32>);

#[derive(Default)]
pub struct Reflection {
    names: BTreeMap<Subject, String>,
    decorations: BTreeMap<(Subject, Decoration), u32>,
    /// Types and constants, with the operands after their id.
    definitions: BTreeMap<u32, (Op, Vec<u32>)>,
    /// The id, class and type of each variable that some function names.
    pub variables: Vec<(u32, StorageClass, u32)>,
    pub local_size: [u32; 3],
}

/// One word of a stage's inputs or outputs.
pub struct Port {
    /// The path down to a scalar or a vector.
    pub name: String,
    pub component: u32,
    pub slot: Slot,
    pub is_flat: bool,
    pub is_float: bool,
    pub has_perspective: bool,
}

impl Reflection {
    pub fn new(spirv: &[u8]) -> Self {
        let words: Vec<u32> = spirv.as_chunks().0.iter().map(|&b| u32::from_le_bytes(b)).collect();
        let (mut this, mut rest) = (Self::default(), &words[5..]);
        let (mut variables, mut used) = (Vec::new(), Vec::new());
        while let Some(first) = rest.first() {
            let operands = &rest.split_off(..*first as usize >> 16).unwrap()[1..];
            let op = Op::from_u32(first & 0xffff).unwrap();
            match (op, operands) {
                (Op::Name, [id, text @ ..]) => this.add_name((*id, None), text),
                (Op::MemberName, [id, at, text @ ..]) => this.add_name((*id, Some(*at)), text),
                (Op::Decorate, [id, rest @ ..]) => this.decorate((*id, None), rest),
                (Op::MemberDecorate, [id, at, rest @ ..]) => this.decorate((*id, Some(*at)), rest),
                (Op::ExecutionMode, &[_, _, x, y, z]) => this.local_size = [x, y, z],
                (Op::Variable, &[pointer, id, class, ..]) => {
                    let class = StorageClass::from_u32(class).unwrap();
                    variables.push((id, class, this.definitions[&pointer].1[1]));
                }
                (Op::Constant, [_, id, value @ ..]) => this.define(*id, op, value),
                (_, [id, rest @ ..]) if op.is_type() => this.define(*id, op, rest),
                (Op::EntryPoint, _) => {}
                _ => used.extend(operands),
            }
        }
        variables.retain(|(id, ..)| used.contains(id));
        Self { variables, ..this }
    }

    fn add_name(&mut self, subject: Subject, text: &[u32]) {
        let bytes = text.iter().flat_map(|word| word.to_le_bytes());
        let name: String = bytes.take_while(|&byte| byte != 0).map(char::from).collect();
        // The translator adds this to the names that Vulkan's GLSL lacks or reserves.
        self.names.insert(subject, name.trim_start_matches("legacy_").into());
    }

    fn decorate(&mut self, subject: Subject, words: &[u32]) {
        let kind = Decoration::from_u32(words[0]).unwrap();
        self.decorations.insert((subject, kind), *words.get(1).unwrap_or(&0));
    }

    fn define(&mut self, id: u32, op: Op, operands: &[u32]) {
        self.definitions.insert(id, (op, operands.to_vec()));
    }

    pub fn name(&self, subject: Subject) -> &str {
        self.names.get(&subject).map_or("", String::as_str)
    }

    pub fn decoration(&self, subject: Subject, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, kind)).copied()
    }

    pub fn definition(&self, id: u32) -> (Op, &[u32]) {
        let (op, operands) = &self.definitions[&id];
        (*op, operands)
    }

    pub fn constant(&self, id: u32) -> u32 {
        self.definition(id).1[0]
    }

    pub fn without_arrays(&self, ty: u32) -> u32 {
        match self.definition(ty) {
            (Op::TypeArray, &[element, _]) => self.without_arrays(element),
            _ => ty,
        }
    }

    /// The words in a scalar or a vector.
    pub fn words(&self, ty: u32) -> u32 {
        match self.definition(ty) {
            (Op::TypeVector, &[scalar, count]) => self.words(scalar) * count,
            (_, [64, ..]) => 2,
            _ => 1,
        }
    }

    pub fn ports(&self, class: StorageClass) -> Vec<Port> {
        let mut ports = Vec::new();
        for &(id, _, ty) in self.variables.iter().filter(|variable| variable.1 == class) {
            // Blocks are matched by their own name, not by that of the instance.
            let block = (self.without_arrays(ty), None);
            let is_block = self.decoration(block, Decoration::Block).is_some();
            let name = self.name(if is_block { block } else { (id, None) });
            let mut location = self.decoration((id, None), Decoration::Location).unwrap_or(0);
            self.add_ports(&mut ports, name, ty, &[(id, None)], &mut location);
        }
        ports
    }

    /// `owners` are the variable and the members on the way here, whose decorations all apply.
    fn add_ports(
        &self,
        ports: &mut Vec<Port>,
        name: &str,
        ty: u32,
        owners: &[Subject],
        location: &mut u32,
    ) {
        let find = |kind| owners.iter().find_map(|&owner| self.decoration(owner, kind));
        match self.definition(ty) {
            (op @ (Op::TypeArray | Op::TypeMatrix), &[part, count]) => {
                for index in 0..if op == Op::TypeArray { self.constant(count) } else { count } {
                    self.add_ports(ports, &format!("{name}[{index}]"), part, owners, location);
                }
            }
            (Op::TypeStruct, members) => {
                for (&part, index) in members.iter().zip(0..) {
                    let member = (ty, Some(index));
                    *location = self.decoration(member, Decoration::Location).unwrap_or(*location);
                    let name = format!("{name}.{}", self.name(member));
                    self.add_ports(ports, &name, part, &[owners, &[member]].concat(), location);
                }
            }
            (op, operands) => {
                let scalar = if op == Op::TypeVector { self.definition(operands[0]).0 } else { op };
                let first = *location * 4 + find(Decoration::Component).unwrap_or(0);
                ports.extend((0..self.words(ty)).map(|component| Port {
                    name: name.into(),
                    component,
                    slot: match (find(Decoration::BuiltIn), first + component) {
                        (Some(built_in), _) => Slot::BuiltIn(built_in, component),
                        (None, word) => Slot::Location(word / 4, word % 4),
                    },
                    is_flat: find(Decoration::Flat).is_some(),
                    is_float: scalar == Op::TypeFloat,
                    has_perspective: find(Decoration::NoPerspective).is_none(),
                }));
                *location += self.words(ty).div_ceil(4);
            }
        }
    }
}
