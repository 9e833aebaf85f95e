//! Parallel building blocks for any wgpu program.
