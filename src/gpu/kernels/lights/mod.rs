//! Statistics, the sun, median cut and sampling tables.
