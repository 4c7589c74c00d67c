//! Choosing the nodes that get a body of their own.

use super::hull::Hull;
use super::model::Model;

pub(super) const MOST_BONES: usize = 24;
/// A shorter bone is merged, as a share of the model's length. Fingers, toes, a neck and collar bones are.
const SHORTEST: f32 = 0.09;

/// A node, with the flesh of all that were merged into it.
#[derive(Clone)]
pub(super) struct Piece {
    pub node: usize,
    pub hull: Hull,
    /// The index of an earlier piece. Only the first has none.
    pub parent: Option<usize>,
}

/// A piece while it may still be merged.
#[derive(Clone)]
struct Branch {
    node: usize,
    hull: Hull,
    children: Vec<Branch>,
}

impl Branch {
    fn volume(&self) -> f32 {
        self.hull.volume() + self.children.iter().map(Self::volume).sum::<f32>()
    }

    fn flatten(self, parent: Option<usize>, pieces: &mut Vec<Piece>) {
        let index = pieces.len();
        pieces.push(Piece { node: self.node, hull: self.hull, parent });
        self.children.into_iter().for_each(|child| child.flatten(Some(index), pieces));
    }
}

/// `flesh` is by node, and `length` is the model's.
pub(super) fn merge(model: &Model, flesh: &[Hull], length: f32) -> Vec<Piece> {
    let ever_longer = std::iter::successors(Some(SHORTEST * length), |shortest| Some(1.2 * shortest));
    // Once no bone is long enough, there is one piece.
    ever_longer.filter_map(|shortest| merge_shorter_than(model, flesh, shortest)).next().unwrap_or_default()
}

/// None if that leaves too many.
fn merge_shorter_than(model: &Model, flesh: &[Hull], shortest: f32) -> Option<Vec<Piece>> {
    let rig = &model.rig;
    let mut is_under_flesh = vec![false; flesh.len()];
    for &node in &rig.order {
        is_under_flesh[node] = rig.nodes[node].parent.is_some_and(|up| is_under_flesh[up] || !flesh[up].is_empty());
    }
    // From the tips inward, so that a chain of short bones adds up to one that is long enough.
    let mut branches: Vec<_> = flesh
        .iter()
        .enumerate()
        .map(|(node, hull)| Branch { node, hull: hull.clone(), children: Vec::new() })
        .collect();
    let (mut roots, mut kept) = (Vec::new(), 0);
    for &node in rig.order.iter().rev() {
        let branch =
            std::mem::replace(&mut branches[node], Branch { node, hull: Hull::default(), children: Vec::new() });
        let is_short = branch.hull.is_empty() || length_of(&branch, model) < shortest;
        match rig.nodes[node].parent.filter(|_| is_under_flesh[node]) {
            None if branch.hull.is_empty() => {}
            None => roots.push(branch),
            Some(parent) if is_short => {
                branches[parent].hull.absorb(&branch.hull);
                branches[parent].children.extend(branch.children);
            }
            Some(parent) => {
                branches[parent].children.push(branch);
                kept += 1;
            }
        }
        if kept >= MOST_BONES {
            return None;
        }
    }
    Some(join(roots, model, shortest)).filter(|pieces| pieces.len() <= MOST_BONES)
}

/// To the farthest joint that hangs on it, or with none to its tip.
fn length_of(branch: &Branch, model: &Model) -> f32 {
    let pivot = model.pivot(branch.node);
    let to_joints = branch.children.iter().map(|child| model.pivot(child.node).distance(pivot));
    // An eye or a tooth may turn about a point far away.
    let to_tip = || branch.hull.reach_from(pivot).min(2.0 * branch.hull.reach_from(branch.hull.center()));
    to_joints.reduce(f32::max).unwrap_or_else(to_tip)
}

/// Makes one tree of those that no flesh connects, as when the legs and the spine hang on a bare root. The largest
/// leads, and each other hangs on the nearest piece.
fn join(roots: Vec<Branch>, model: &Model, shortest: f32) -> Vec<Piece> {
    let mut roots: Vec<_> = roots.into_iter().map(|root| (root.volume(), root)).collect();
    roots.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut pieces = Vec::<Piece>::new();
    for (_, root) in roots {
        let distance = |index: &usize| pieces[*index].hull.distance_from(model.pivot(root.node));
        match (0..pieces.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) if root.children.is_empty() && length_of(&root, model) < shortest => {
                pieces[nearest].hull.absorb(&root.hull);
            }
            nearest => root.flatten(nearest, &mut pieces),
        }
    }
    pieces
}
