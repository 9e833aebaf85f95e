//! Probes on the caller's device.
