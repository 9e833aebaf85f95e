//! GPU texture containers.
