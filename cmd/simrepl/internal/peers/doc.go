// Package peers holds the benchmarks that race the built command against the
// programs that a user could pick instead. Each reports a ratio from one run,
// in which the two take turns; see docs/performance.md.
package peers
