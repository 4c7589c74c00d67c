//! The tree of named parts that a model's file has.

use std::ops::Range;

use super::keys::printable;

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are for the viewer and for `info`"))]
pub(crate) struct ModelNode {
    /// It is safe to print.
    pub name: String,
    /// How many ancestors it has.
    pub depth: usize,
    /// What it shows itself, without its descendants.
    pub parts: Vec<NodePart>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "they are for the viewer and for `info`"))]
pub(crate) struct NodePart {
    pub object: usize,
    /// Those of the object's mesh, unless it is the whole object.
    pub triangles: Option<Range<usize>>,
}

impl ModelNode {
    /// One that has no name is called by its `index` in the file.
    pub fn new(name: Option<&str>, index: usize, depth: usize, objects: Range<usize>) -> Self {
        let name = name.filter(|name| !name.is_empty()).map_or_else(|| format!("node {index}"), printable);
        Self { name, depth, parts: objects.map(|object| NodePart { object, triangles: None }).collect() }
    }
}
