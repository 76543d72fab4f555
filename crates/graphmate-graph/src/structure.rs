//! Components and triangles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use graphmate_linalg::{Rows, prefetch};

use crate::Graph;

/// A graph's connected components, numbered in the order of their lowest nodes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Components {
    /// Each node's component.
    pub of_node: Vec<u32>,
    /// Each component's nodes, in breadth-first order.
    pub members: Rows<u32>,
}

impl Components {
    /// The components of symmetric neighbour lists.
    ///
    /// # Panics
    /// If a neighbour has no list.
    pub fn of(neighbors: &Rows<u32>) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut of_node = vec![UNSEEN; neighbors.len()];
        let (mut members, mut queue) = (Rows::default(), Vec::new());
        for root in 0..neighbors.len() as u32 {
            if of_node[root as usize] != UNSEEN {
                continue;
            }
            let component = members.len() as u32;
            of_node[root as usize] = component;
            queue.push(root);
            let mut visited = 0;
            while let Some(&node) = queue.get(visited) {
                visited += 1;
                for &other in neighbors.row(node as usize) {
                    if std::mem::replace(&mut of_node[other as usize], component) == UNSEEN {
                        queue.push(other);
                    }
                }
            }
            members.push(queue.drain(..));
        }
        Self { of_node, members }
    }

    /// The nodes of the largest component.
    pub fn largest(&self) -> &[u32] {
        self.members.iter().max_by_key(|nodes| nodes.len()).unwrap_or(&[])
    }
}

impl Graph {
    /// The connected components, in O(nodes + edges).
    pub fn components(&self) -> Components {
        Components::of(self.neighbor_rows())
    }

    /// How many triangles each node is in, in O(edges^1.5) at worst.
    pub fn triangles(&self) -> Vec<u64> {
        let nodes = self.node_count();
        // Pointing each edge at its end of higher degree leaves hubs with short lists.
        let rank = |node: u32| (self.degree(node), std::cmp::Reverse(node));
        let upward = Rows::build(nodes, |node, row: &mut Vec<u32>| {
            let own = rank(node as u32);
            row.extend(self.neighbors(node as u32).iter().filter(|&&other| rank(other) > own));
        });
        let counts: Vec<AtomicU64> = (0..nodes).map(|_| AtomicU64::new(0)).collect();
        // A marked node holds 1 plus the triangles found with it as their highest corner.
        let count_from = |marks: &mut Vec<u32>, low: usize, _: &mut Vec<()>| {
            let above = upward.row(low);
            if low + 2 < nodes {
                upward.row(low + 2).iter().for_each(|&node| prefetch::start(&upward, node));
                upward.row(low + 1).iter().for_each(|&node| prefetch::row(&upward, node));
            }
            above.iter().for_each(|&node| marks[node as usize] = 1);
            let mut total = 0;
            for &middle in above {
                let mut found = 0;
                for &high in upward.row(middle as usize) {
                    let closes = u32::from(marks[high as usize] > 0);
                    marks[high as usize] += closes;
                    found += closes;
                }
                marks[middle as usize] += found;
                total += u64::from(found);
            }
            let add = |node: usize, found: u64| {
                if found > 0 {
                    counts[node].fetch_add(found, Relaxed);
                }
            };
            add(low, total);
            for &node in above {
                add(node as usize, u64::from(std::mem::take(&mut marks[node as usize]) - 1));
            }
        };
        Rows::build_with(nodes, || vec![0; nodes], count_from);
        counts.into_iter().map(AtomicU64::into_inner).collect()
    }

    /// Each node's clustering coefficient, from the counts of [`triangles`](Self::triangles): the share of
    /// its pairs of neighbours that are joined, or 0 if it has no such pair.
    ///
    /// ```
    /// let kite = graphmate_graph::Graph::from_edges(4, [(0, 1), (1, 2), (0, 2), (2, 3)])?;
    /// assert_eq!(kite.clustering(&kite.triangles()), [1.0, 1.0, 1.0 / 3.0, 0.0]);
    /// # Ok::<(), graphmate_graph::GraphError>(())
    /// ```
    pub fn clustering(&self, triangles: &[u64]) -> Vec<f32> {
        let share = |(node, &triangles): (u32, &u64)| {
            let degree = self.degree(node) as f32;
            2.0 * triangles as f32 / (degree * (degree - 1.0)).max(1.0)
        };
        self.nodes().zip(triangles).map(share).collect()
    }
}
