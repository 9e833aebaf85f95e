//! Maps in other layouts.
