package main

import "runtime/debug"

// release is set by the package task, through the linker.
var release string

func version() string {
	if release != "" {
		return "synapse " + release
	}
	info, _ := debug.ReadBuildInfo()
	return "synapse " + info.Main.Version
}
