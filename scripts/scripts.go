// Package scripts holds the Lua scripts and sample files that are embedded in
// the binary, and pairs each built-in game with its folder of them. The scripts
// use only the public Lua API.
package scripts

import "embed"

// FS holds every bundled file. Scripts reach its modules through require.
//
//go:embed */*
var FS embed.FS
