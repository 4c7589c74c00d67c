//! Wide BVHs, collapsed from the binary ones that obvhs builds.

use std::ops::{Range, RangeInclusive};

use glam::Vec3;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};

use super::nodes::NodeFormat;
use crate::render::shader::records::Texel;
use crate::scene::Bounds;

/// How many primitives go in a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Leaves {
    Single,
    /// Up to four, wherever that is quicker to trace.
    Quickest,
    /// Up to four wherever they fit, which spares a third to two thirds of the nodes.
    Fullest,
}

impl Leaves {
    fn size(self) -> u32 {
        if self == Self::Single { 1 } else { 4 }
    }

    /// The time to visit a binary node, over the time to test a triangle.
    fn node_cost(self) -> f32 {
        if self == Self::Fullest { 1000.0 } else { 1.5 }
    }
}

/// Below this level, spans are cut in half instead of where the binary tree cuts them. It bounds
/// the kernels' stack, whatever the geometry.
fn deepest_free_level(format: NodeFormat) -> u32 {
    80 / format.width() as u32
}

pub(crate) struct Bvh {
    /// The primitives, in the order of the leaves.
    pub order: Vec<u32>,
    pub summary: TreeSummary,
    format: NodeFormat,
    root: NodeRef,
    nodes: Nodes,
}

/// Each node is a range of the children. A list for each would scatter a large mesh over the heap.
#[derive(Default)]
struct Nodes {
    ranges: Vec<Range<u32>>,
    children: Vec<(Bounds, NodeRef)>,
}

impl Nodes {
    fn children_of(&self, index: u32) -> &[(Bounds, NodeRef)] {
        let Range { start, end } = self.ranges[index as usize];
        &self.children[start as usize..end as usize]
    }

    /// Where the primitives under a node reference are, in the order of the leaves.
    fn places_under(&self, node_ref: NodeRef) -> Range<usize> {
        let end = |pick: fn(&[(Bounds, NodeRef)]) -> NodeRef| {
            let mut node_ref = node_ref;
            loop {
                match node_ref {
                    NodeRef::Node(index) => node_ref = pick(self.children_of(index)),
                    NodeRef::Leaf { first, count } => return first as usize..(first + count) as usize,
                }
            }
        };
        end(|children| children[0].1).start..end(|children| children[children.len() - 1].1).end
    }
}

/// What the tree above needs to know of a tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeSummary {
    pub bounds: Bounds,
    /// The most entries that a traversal can have on its stack.
    pub stack_depth: u32,
    /// The loop iterations that a traversal of the whole tree takes.
    pub iterations: u64,
}

pub(crate) struct Subtree {
    pub bounds: Bounds,
    /// From the address of the whole tree to that of this one's root.
    pub offset: u32,
}

#[derive(Clone, Copy)]
enum NodeRef {
    Node(u32),
    Leaf { first: u32, count: u32 },
}

impl Bvh {
    /// Builds over the primitives' boxes, if there are any.
    pub fn build(boxes: &[Bounds], leaves: Leaves, format: NodeFormat) -> Option<Self> {
        let whole = boxes.iter().copied().reduce(Bounds::union)?;
        let binary = build_binary(boxes, whole, leaves);
        let (order, spans) = lay_out(&binary);
        let mut collapser =
            Collapser { boxes, binary, order, spans, leaf_size: leaves.size(), format, nodes: Nodes::default() };
        let (root, summary) = collapser.collapse(collapser.span_of(0), 0);
        Some(Self { order: collapser.order, summary, format, root, nodes: collapser.nodes })
    }

    /// Builds over other trees, one to a leaf. The summary includes them.
    pub fn over(below: &[TreeSummary], format: NodeFormat) -> Option<(Self, TreeSummary)> {
        let bvh = Self::build(&below.iter().map(|summary| summary.bounds).collect::<Vec<_>>(), Leaves::Single, format)?;
        let (deepest, own) = (below.iter().map(|summary| summary.stack_depth).max()?, bvh.summary);
        let iterations = own.iterations + below.iter().map(|summary| summary.iterations).sum::<u64>();
        Some((bvh, TreeSummary { stack_depth: own.stack_depth + deepest, iterations, ..own }))
    }

    pub fn node_count(&self) -> usize {
        self.nodes.ranges.len()
    }

    pub fn node_texels(&self) -> usize {
        self.node_count() * self.format.texels() as usize
    }

    /// The indices of the nodes at each depth, from the top down.
    pub fn levels(&self) -> Vec<Vec<u32>> {
        let as_node = |node_ref| if let NodeRef::Node(index) = node_ref { Some(index) } else { None };
        let below = |level: &Vec<u32>| {
            let children = level.iter().flat_map(|&index| self.nodes.children_of(index));
            Some(children.filter_map(|&(_, node_ref)| as_node(node_ref)).collect())
        };
        std::iter::successors(Some(as_node(self.root).into_iter().collect()), below)
            .take_while(|level| !level.is_empty())
            .collect()
    }

    /// Cuts off the largest subtrees that have a number of primitives in `sizes`, and for whose primitives `describe` gives
    /// something. Each becomes a leaf with a new primitive, numbered on from the last. Its nodes stay where they are.
    pub fn cut_subtrees<T>(
        &mut self,
        sizes: RangeInclusive<usize>,
        describe: impl Fn(&[u32]) -> Option<T>,
    ) -> Vec<(Subtree, T)> {
        let (mut cut, mut waiting) = (Vec::new(), vec![self.root]);
        while let Some(node_ref) = waiting.pop() {
            let NodeRef::Node(parent) = node_ref else { continue };
            for slot in self.nodes.ranges[parent as usize].clone() {
                let (bounds, child @ NodeRef::Node(index)) = self.nodes.children[slot as usize] else { continue };
                let places = self.nodes.places_under(child);
                match sizes.contains(&places.len()).then(|| describe(&self.order[places])).flatten() {
                    Some(description) => {
                        let first = self.order.len() as u32;
                        self.order.push(first);
                        self.nodes.children[slot as usize].1 = NodeRef::Leaf { first, count: 1 };
                        cut.push((Subtree { bounds, offset: index * self.format.texels() }, description));
                    }
                    None => waiting.push(child),
                }
            }
        }
        cut
    }

    /// The root's node reference, and the nodes as they are to be stored from `address`.
    /// `leaf` makes a node reference from the place of a leaf's first primitive in `order`, and their count.
    pub fn pack(&self, address: u32, leaf: impl Fn(u32, u32) -> u32) -> (u32, Vec<Texel>) {
        debug_assert_eq!(self.format.align(address as usize), address as usize);
        let packed_ref = |node_ref| match node_ref {
            NodeRef::Node(index) => address + index * self.format.texels(),
            NodeRef::Leaf { first, count } => leaf(first, count),
        };
        let (mut texels, mut packed) = (Vec::with_capacity(self.node_texels()), Vec::new());
        for index in 0..self.node_count() as u32 {
            packed.clear();
            packed.extend(self.nodes.children_of(index).iter().map(|&(bounds, child)| (bounds, packed_ref(child))));
            self.format.pack(&packed, &mut texels);
        }
        (packed_ref(self.root), texels)
    }
}

fn build_binary(boxes: &[Bounds], whole: Bounds, leaves: Leaves) -> Bvh2 {
    // In the unit cube, areas neither overflow nor vanish. Boxes with the same centre would be clustered
    // one pair a pass, in quadratic time, so each is nudged by its own tiny amount.
    let scale = 1.0 / whole.size().max_element().max(f32::MIN_POSITIVE);
    let unit_boxes: Vec<_> = (0_u32..)
        .zip(boxes)
        .map(|(index, bounds)| {
            let [min, max] = [bounds.min, bounds.max].map(|corner| (corner - whole.min) * scale);
            let spread = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7]
                .map(|step| index.wrapping_mul(step) as f32 / u32::MAX as f32 - 0.5);
            let nudge = Vec3::from(spread) * ((max - min).max_element() * 1e-3 + 1e-6);
            // As arrays, since another program's build may give obvhs a later glam than ours.
            Aabb::new((min + nudge).to_array().into(), (max + nudge).to_array().into())
        })
        .collect();

    // The steps of obvhs's `medium_build`, less a debug check that deep trees fail. Ours are made shallower later.
    let indices = (0..boxes.len() as u32).collect();
    let mut binary = PlocBuilder::with_capacity(boxes.len()).build(
        PlocSearchDistance::Medium,
        &unit_boxes,
        indices,
        SortPrecision::U64,
        3,
    );
    drop(unit_boxes);
    let mut reinsertion = ReinsertionOptimizer::default();
    // The slower search takes some 6% off a frame of architecture. A TLAS may be built in every frame.
    for &share in if leaves == Leaves::Quickest { &[0.1, 0.1][..] } else { &[0.05] } {
        reinsertion.run(&mut binary, share, None);
    }
    collapse(&mut binary, leaves.size(), leaves.node_cost());
    reinsertion.run(&mut binary, 0.1, None);
    binary
}

/// Orders the primitives so that each node's are together, and says where each node's are.
fn lay_out(binary: &Bvh2) -> (Vec<u32>, Vec<Range<u32>>) {
    let mut order = Vec::with_capacity(binary.primitive_indices.len());
    let mut spans = vec![0..0; binary.nodes.len()];
    let mut waiting = vec![(0, false)];
    while let Some((index, is_done)) = waiting.pop() {
        let node = &binary.nodes[index];
        let first = node.first_index as usize;
        if is_done {
            spans[index].end = order.len() as u32;
            continue;
        }
        spans[index].start = order.len() as u32;
        waiting.push((index, true));
        if node.is_leaf() {
            order.extend(&binary.primitive_indices[first..first + node.prim_count as usize]);
        } else {
            waiting.extend([(first + 1, false), (first, false)]);
        }
    }
    (order, spans)
}

/// Neighbours in the order, and the binary node that holds just them, if one does.
#[derive(Clone)]
struct Span {
    places: Range<u32>,
    node: Option<usize>,
}

struct Collapser<'a> {
    boxes: &'a [Bounds],
    binary: Bvh2,
    order: Vec<u32>,
    spans: Vec<Range<u32>>,
    leaf_size: u32,
    format: NodeFormat,
    nodes: Nodes,
}

impl Collapser<'_> {
    fn span_of(&self, node: usize) -> Span {
        Span { places: self.spans[node].clone(), node: Some(node) }
    }

    /// The two halves of a span that is not a leaf.
    fn split(&self, span: &Span, level: u32) -> Option<[Span; 2]> {
        let Range { start, end } = span.places;
        match span.node.map(|node| &self.binary.nodes[node]) {
            Some(node) if !node.is_leaf() && level < deepest_free_level(self.format) => {
                Some([0, 1].map(|side| self.span_of(node.first_index as usize + side)))
            }
            _ if end - start > self.leaf_size => {
                let middle = start.midpoint(end);
                Some([start..middle, middle..end].map(|places| Span { places, node: None }))
            }
            _ => None,
        }
    }

    /// Opens the largest child until a node is full.
    fn children(&self, span: Span, level: u32) -> Vec<Span> {
        let size =
            |span: &Span| span.node.map_or(span.places.len() as f32, |node| self.binary.nodes[node].aabb().half_area());
        let mut children = vec![span];
        while children.len() < self.format.width() {
            let open =
                children.iter().enumerate().filter_map(|(i, child)| Some((i, size(child), self.split(child, level)?)));
            let Some((index, _, halves)) = open.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            children.splice(index..=index, halves);
        }
        children
    }

    fn collapse(&mut self, span: Span, level: u32) -> (NodeRef, TreeSummary) {
        let Range { start: first, end } = span.places;
        let spans = self.children(span, level);
        if spans.len() == 1 {
            let boxes = (first..end).map(|place| self.boxes[self.order[place as usize] as usize]);
            let bounds = boxes.reduce(Bounds::union).expect("no leaf is empty");
            let count = end - first;
            return (NodeRef::Leaf { first, count }, TreeSummary { bounds, stack_depth: 0, iterations: count.into() });
        }

        let index = self.nodes.ranges.len();
        self.nodes.ranges.push(0..0);
        let children: Vec<_> = spans.into_iter().map(|span| self.collapse(span, level + 1)).collect();
        let first_child = self.nodes.children.len() as u32;
        self.nodes.children.extend(children.iter().map(|&(node_ref, child)| (child.bounds, node_ref)));
        self.nodes.ranges[index] = first_child..self.nodes.children.len() as u32;
        let summaries = || children.iter().map(|(_, summary)| summary);
        let bounds = summaries().map(|child| child.bounds).reduce(Bounds::union).expect("a node has children");
        let deepest = summaries().map(|child| child.stack_depth).max().unwrap_or(0);
        let iterations = 1 + summaries().map(|child| 1 + child.iterations).sum::<u64>();
        (
            NodeRef::Node(index as u32),
            TreeSummary { bounds, stack_depth: deepest + self.format.stack_entries(children.len()), iterations },
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FORMATS: [NodeFormat; 2] = [NodeFormat::FourWide, NodeFormat::EightWide];
    const ADDRESS: u32 = 8;
    const LEAF: u32 = 1 << 28;

    /// The primitives under a node reference, having checked that each box on the way holds those under it.
    fn walk(bvh: &Bvh, texels: &[Texel], node_ref: u32, boxes: &[Bounds]) -> Vec<u32> {
        if node_ref >= LEAF {
            return bvh.order[(node_ref % LEAF) as usize..][..(node_ref / LEAF) as usize].to_vec();
        }
        let under = |(outer, child): (Bounds, u32)| {
            let inside = walk(bvh, texels, child, boxes);
            assert!(inside.iter().all(|&primitive| outer.union(boxes[primitive as usize]) == outer));
            inside
        };
        bvh.format.unpack(&texels[(node_ref - ADDRESS) as usize..]).into_iter().flat_map(under).collect()
    }

    fn check(boxes: &[Bounds], leaves: Leaves, format: NodeFormat) -> TreeSummary {
        let bvh = Bvh::build(boxes, leaves, format).unwrap();
        let (root, texels) = bvh.pack(ADDRESS, |first, count| count * LEAF + first);
        let mut found = walk(&bvh, &texels, root, boxes);
        found.sort_unstable();
        assert!(found.into_iter().eq(0..boxes.len() as u32));
        bvh.summary
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_primitive_is_in_one_leaf_and_inside_every_box_above_it(
            corners in prop::collection::vec(prop::array::uniform2(prop::array::uniform3(-1.0_f32..1.0)), 1..200),
            exponent in -12..12,
            leaves in prop::sample::select(&[Leaves::Single, Leaves::Quickest, Leaves::Fullest][..]),
        ) {
            let scaled = |corner: [f32; 3]| Vec3::from(corner) * 10_f32.powi(exponent);
            let boxes: Vec<_> = corners.into_iter().filter_map(|pair| Bounds::around(pair.map(scaled))).collect();
            for format in FORMATS {
                check(&boxes, leaves, format);
            }
        }
    }

    #[test]
    fn nothing_makes_no_tree() {
        assert!(Bvh::build(&[], Leaves::Single, NodeFormat::FourWide).is_none());
    }

    #[test]
    fn identical_and_nested_boxes_need_only_a_small_stack() {
        let cube = |half: f32| Bounds { min: Vec3::splat(-half), max: Vec3::splat(half) };
        let identical = vec![cube(1.0); 5000];
        let nested: Vec<_> = (0..2000).map(|i| cube(1.005_f32.powi(i))).collect();
        for boxes in [identical, nested, vec![cube(0.0); 100]] {
            let [four, eight] = FORMATS.map(|format| check(&boxes, Leaves::Quickest, format).stack_depth);
            assert!(four <= 84 && eight <= 14, "{four}, {eight}");
        }
    }
}
