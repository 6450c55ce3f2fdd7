//! The control-flow graph and the nesting of blocks, derived from the tree.

use smallvec::SmallVec;

use super::{Block, BlockId, End, Place};

pub struct Cfg {
    /// In program order, so a loop's entry comes before its back edges.
    pub predecessors: Vec<SmallVec<[BlockId; 2]>>,
    /// The last block in which a value that a block defines can be used.
    pub region_end: Vec<BlockId>,
    /// The block that opens the innermost loop around a block.
    pub enclosing_loop: Vec<Option<BlockId>>,
    pub loop_depth: Vec<u32>,
}

impl Cfg {
    pub fn new<P: Place>(blocks: &[Block<P>]) -> Self {
        let count = blocks.len();
        let mut cfg = Cfg {
            predecessors: vec![SmallVec::new(); count],
            region_end: vec![count - 1; count],
            enclosing_loop: vec![None; count],
            loop_depth: vec![0; count],
        };
        for (id, block) in blocks.iter().enumerate() {
            for successor in block.end.successors(id) {
                cfg.predecessors[successor].push(id);
            }
            let Some(after) = block.end.after() else { continue };
            cfg.nest(after, id, cfg.region_end[id]);
            cfg.nest(id + 1, id, after - 1);
            match block.end {
                End::If { otherwise, .. } => {
                    cfg.region_end[id + 1] = otherwise - 1;
                    cfg.nest(otherwise, id, after - 1);
                }
                End::Loop { .. } => {
                    cfg.enclosing_loop[id + 1] = Some(id);
                    cfg.loop_depth[id + 1] += 1;
                }
                _ => {}
            }
        }
        cfg
    }

    fn nest(&mut self, block: BlockId, opener: BlockId, region_end: BlockId) {
        self.region_end[block] = region_end;
        self.enclosing_loop[block] = self.enclosing_loop[opener];
        self.loop_depth[block] = self.loop_depth[opener];
    }

    /// Whether `user` can use what `definer` defines.
    pub fn can_see(&self, user: BlockId, definer: BlockId) -> bool {
        (definer..=self.region_end[definer]).contains(&user)
    }

    /// The last block up to which something written in `definer` must be kept for a read in
    /// `user`: the end of any loop that repeats the read without repeating the write.
    pub fn needed_until(&self, user: BlockId, definer: BlockId) -> BlockId {
        let (mut last, mut inner) = (user, user);
        while let Some(opener) = self.enclosing_loop[inner].filter(|&opener| opener >= definer) {
            last = self.region_end[opener + 1];
            inner = opener;
        }
        last
    }
}
