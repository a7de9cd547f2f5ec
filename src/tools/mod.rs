//! The world as people's own tools print it.
