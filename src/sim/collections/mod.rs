//! Two containers that keep a world cheap to copy and the wasm small.
//!
//! The standard B-tree and the persistent-collection crates each add kilobytes per element type.

mod shared_vec;
mod vec_map;

pub use shared_vec::SharedVec;
pub use vec_map::VecMap;
