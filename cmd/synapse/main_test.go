package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this binary on PATH as synapse, for scripts and other tests.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"synapse": main})
}

// TestCommands runs each script in testdata. Beside testscript's own commands:
//
//	await FILE VARIABLE    waits for a file, and sets a variable to its text
//	keep VARIABLE          sets a variable to the last standard output
//
// So a script starts a server, which is interrupted when the script ends, with:
//
//	exec synapse serve --listen 127.0.0.1:0 --data data &
//	await data/address SERVER
func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			// Under the race detector a process otherwise sleeps for a second as it ends.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": func(ts *testscript.TestScript, _ bool, args []string) {
				for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
					if text, _ := os.ReadFile(ts.MkAbs(args[0])); len(text) > 0 {
						ts.Setenv(args[1], strings.TrimSpace(string(text)))
						return
					}
				}
				ts.Fatalf("%s never appeared", args[0])
			},
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			},
		},
	})
}
