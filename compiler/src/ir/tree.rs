//! The blocks as an owned tree, for code that builds or rearranges control flow.

use super::{Block, BlockId, Condition, End, Inst, Operand, UnrollHint, Value};

/// Names a construct.
pub type Label = usize;

#[derive(Clone, Debug)]
pub struct Region {
    pub items: Vec<Item>,
    pub exit: Exit,
}

#[derive(Clone, Debug)]
pub enum Item {
    Code(Vec<Inst>),
    Construct(Box<Construct>),
}

#[derive(Clone, Debug)]
pub struct Construct {
    pub label: Label,
    /// The parameters of the block after the construct.
    pub results: Vec<Value>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    If { condition: Condition, arms: [Region; 2] },
    Loop { params: Vec<Value>, args: Vec<Operand>, hint: UnrollHint, body: Region },
    Scope(Region),
}

#[derive(Clone, Debug)]
pub struct Exit {
    pub to: Destination,
    pub args: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    Break(Label),
    Continue(Label),
    Return,
    Discard,
    Unreachable,
}

impl From<Destination> for Exit {
    fn from(to: Destination) -> Self {
        Exit { to, args: Vec::new() }
    }
}

impl From<Destination> for Region {
    fn from(to: Destination) -> Self {
        Region { items: Vec::new(), exit: to.into() }
    }
}

impl Item {
    pub fn construct(label: Label, results: Vec<Value>, kind: Kind) -> Self {
        Item::Construct(Box::new(Construct { label, results, kind }))
    }

    /// Moves that give `params` the values of `args`, which must not be among `params`.
    pub fn bind(params: &[Value], args: &[Operand]) -> Self {
        Item::Code(params.iter().zip(args).map(|(&param, &arg)| Inst::mov(param, arg)).collect())
    }
}

impl Kind {
    pub fn regions(&self) -> &[Region] {
        match self {
            Kind::If { arms, .. } => arms,
            Kind::Loop { body, .. } | Kind::Scope(body) => std::slice::from_ref(body),
        }
    }

    pub fn regions_mut(&mut self) -> &mut [Region] {
        match self {
            Kind::If { arms, .. } => arms,
            Kind::Loop { body, .. } | Kind::Scope(body) => std::slice::from_mut(body),
        }
    }
}

impl Region {
    /// The tree of `blocks`. Each construct's label is the number of the block that opens it.
    pub fn from_blocks(mut blocks: Vec<Block>) -> Region {
        let mut destinations = vec![Destination::Unreachable; blocks.len()];
        take_region(&mut blocks, 0, &mut destinations)
    }

    pub fn into_blocks(self) -> Vec<Block> {
        let mut flattener = Flattener::default();
        flattener.region(self, Vec::new());
        flattener.blocks
    }

    /// Whether the region does nothing but leave.
    pub fn is_empty(&self) -> bool {
        self.items.iter().all(|item| matches!(item, Item::Code(code) if code.is_empty()))
    }

    /// Calls `visit` with this region and every region inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Region)) {
        visit(self);
        for item in &self.items {
            if let Item::Construct(construct) = item {
                construct.kind.regions().iter().for_each(|region| region.walk(visit));
            }
        }
    }

    /// The instructions of this region, less those inside its constructs.
    pub fn own_insts(&self) -> impl Iterator<Item = &Inst> {
        self.items.iter().flat_map(|item| match item {
            Item::Code(code) => code.as_slice(),
            Item::Construct(_) => &[],
        })
    }
}

fn take_region(blocks: &mut [Block], mut id: BlockId, destinations: &mut [Destination]) -> Region {
    let mut items = Vec::new();
    loop {
        if !blocks[id].insts.is_empty() {
            items.push(Item::Code(std::mem::take(&mut blocks[id].insts)));
        }
        let end = std::mem::replace(&mut blocks[id].end, End::Unreachable);
        if let Some(after) = end.after() {
            destinations[after] = Destination::Break(id);
        }
        let (kind, after) = match end {
            End::If { condition, otherwise, after } => {
                let arms = [id + 1, otherwise].map(|arm| take_region(blocks, arm, destinations));
                (Kind::If { condition, arms }, after)
            }
            End::Loop { args, after, hint } => {
                destinations[id + 1] = Destination::Continue(id);
                let params = std::mem::take(&mut blocks[id + 1].params);
                let body = take_region(blocks, id + 1, destinations);
                (Kind::Loop { params, args, hint, body }, after)
            }
            End::Scope { after } => (Kind::Scope(take_region(blocks, id + 1, destinations)), after),
            End::Jump { target, args } => {
                return Region { items, exit: Exit { to: destinations[target], args } };
            }
            End::Return => return Region { items, exit: Destination::Return.into() },
            End::Discard => return Region { items, exit: Destination::Discard.into() },
            End::Unreachable => return Region { items, exit: Destination::Unreachable.into() },
        };
        items.push(Item::construct(id, std::mem::take(&mut blocks[after].params), kind));
        id = after;
    }
}

#[derive(Default)]
struct Flattener {
    blocks: Vec<Block>,
    /// For each open label, its opening block and the blocks that break out of it.
    open: rustc_hash::FxHashMap<Label, (BlockId, Vec<BlockId>)>,
}

impl Flattener {
    fn region(&mut self, region: Region, params: Vec<Value>) {
        let mut block = Block { params, insts: Vec::new(), end: End::Unreachable };
        for item in region.items {
            match item {
                Item::Code(code) if block.insts.is_empty() => block.insts = code,
                Item::Code(code) => block.insts.extend(code),
                Item::Construct(construct) => {
                    self.blocks.push(block);
                    self.construct(construct.label, construct.kind);
                    let params = construct.results;
                    block = Block { params, insts: Vec::new(), end: End::Unreachable };
                }
            }
        }
        let args = region.exit.args;
        block.end = match region.exit.to {
            Destination::Break(label) => {
                let (_, breaks) = self.open.get_mut(&label).expect("a break is inside its label");
                breaks.push(self.blocks.len());
                End::Jump { target: 0, args }
            }
            Destination::Continue(label) => End::Jump { target: self.open[&label].0 + 1, args },
            Destination::Return => End::Return,
            Destination::Discard => End::Discard,
            Destination::Unreachable => End::Unreachable,
        };
        self.blocks.push(block);
    }

    fn construct(&mut self, label: Label, kind: Kind) {
        let opener = self.blocks.len() - 1;
        self.open.insert(label, (opener, Vec::new()));
        self.blocks[opener].end = match kind {
            Kind::If { condition, arms: [first, second] } => {
                self.region(first, Vec::new());
                let otherwise = self.blocks.len();
                self.region(second, Vec::new());
                End::If { condition, otherwise, after: self.blocks.len() }
            }
            Kind::Loop { params, args, hint, body } => {
                self.region(body, params);
                End::Loop { args, after: self.blocks.len(), hint }
            }
            Kind::Scope(body) => {
                self.region(body, Vec::new());
                End::Scope { after: self.blocks.len() }
            }
        };
        let after = self.blocks.len();
        for jump in self.open.remove(&label).into_iter().flat_map(|(_, breaks)| breaks) {
            if let End::Jump { target, .. } = &mut self.blocks[jump].end {
                *target = after;
            }
        }
    }
}
