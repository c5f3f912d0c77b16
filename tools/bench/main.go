// Command bench runs the same loads against Synapse and other sync servers, and
// prints the figures as markdown. docs/benchmark.md gives the method.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

type options struct {
	settings
	builder
	servers string
	// skip lists the trials that are left out, as SERVER:LOAD.
	skip        string
	chart, json string
	out         io.Writer
}

func main() {
	var names []string
	for _, l := range loads {
		names = append(names, l.name)
	}
	o := options{settings: settings{pause: 200 * time.Millisecond}, out: os.Stdout}
	loadNames := flag.String("loads", strings.Join(names, ","), "the loads to run")
	flag.StringVar(&o.servers, "servers", "synapse,stock,samod,floor", "the servers to run them on; there is also cluster")
	flag.StringVar(&o.skip, "skip", "", "trials to leave out, as in samod:rooms-200,stock:rooms-2000")
	talkFolder := flag.String("talk", "", "a folder of real discussions, for the meetings load and -interfaces (default: gold/debates/dev)")
	flag.DurationVar(&o.duration, "duration", 2*time.Second, "how long each load sends messages")
	flag.DurationVar(&o.budget, "budget", time.Minute, "time for one load on one server, set-up included")
	flag.StringVar(&o.synapse, "synapse", "", "a synapse binary (default: build one)")
	flag.StringVar(&o.baseline, "baseline", "", "a second synapse binary, such as the last release, to run as the server baseline")
	flag.StringVar(&o.dir, "dir", "", "where servers keep their data, which should be a real disk (default: the user's cache folder)")
	flag.StringVar(&o.chart, "chart", "", "write an SVG chart to this file")
	flag.StringVar(&o.json, "json", "", "write the raw figures to this file")
	interfaces := flag.Bool("interfaces", false, "time the commands and the HTTP API instead")
	messages := flag.Int("messages", 100_000, "the size of the largest room, for -interfaces")
	rooms := flag.Int("rooms", 10_000, "how many rooms are stored, for -interfaces")
	flag.Parse()

	// The generator's collections would otherwise show in every server's p99.
	debug.SetGCPercent(400)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	chosen, err := chooseLoads(strings.Split(*loadNames, ","))
	switch err = errors.Join(err, o.prepare(*talkFolder)); {
	case err != nil:
	case *interfaces:
		err = o.timeInterfaces(ctx, []int{40, *messages / 10, *messages}, *rooms)
	default:
		err = o.compare(ctx, chosen)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (o *options) prepare(talkFolder string) error {
	// Servers run with their defaults.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "SYNAPSE_") || strings.HasPrefix(name, "GROQ_") {
			_ = os.Unsetenv(name)
		}
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	o.root, o.cache = filepath.Dir(filepath.Dir(strings.TrimSpace(string(module)))), filepath.Join(cache, "synapse-bench")
	o.bin = filepath.Join(o.root, "bin")
	if o.dir == "" {
		o.dir = o.cache
	}
	o.talk, err = readTalk(o.root, talkFolder)
	return errors.Join(err, os.MkdirAll(o.cache, 0o700), os.MkdirAll(o.dir, 0o700), os.MkdirAll(filepath.Dir(o.chart), 0o777), prepareMachine())
}

func (o *options) compare(ctx context.Context, chosen []load) error {
	var servers []*server
	var names []string
	wanted := strings.Split(o.servers, ",")
	if o.baseline != "" && !slices.Contains(wanted, baselineName) {
		wanted = slices.Insert(wanted, 1, baselineName)
	}
	for _, name := range wanted {
		s, err := o.build(ctx, name)
		if errors.Is(err, errNoCargo) {
			fmt.Fprintf(o.out, "%s is left out: %v.\n\n", name, err)
			continue
		} else if err != nil {
			return err
		}
		servers, names = append(servers, s), append(names, name)
	}

	var all results
	var failed error
	for _, l := range chosen {
		for _, s := range servers {
			if l.withAgent && s.key == "" {
				continue
			}
			if slices.Contains(strings.Split(o.skip, ","), s.name+":"+l.name) {
				all = append(all, result{Load: l.name, Server: s.name, Failure: leftOut})
				continue
			}
			started := time.Now()
			r := runTrial(ctx, o.settings, s, l)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			outcome := r.Failure
			if outcome == "" {
				outcome = fmt.Sprintf("%s CPU a %s, over %d", seconds(r.cpuEach()), l.unit, r.Units)
			} else if s.key != "" {
				failed = errors.New("one of Synapse's own trials did not finish")
			}
			fmt.Fprintf(os.Stderr, "%-13s %-8s %4.1f s  %s\n", l.name, s.name, time.Since(started).Seconds(), outcome)
			all = append(all, r)
			debug.FreeOSMemory()
		}
	}

	fmt.Fprintf(o.out, "%s\n\n", machine())
	writeTable(o.out, chosen, all)
	fmt.Fprintln(o.out)
	writeTargets(o.out, chosen, all)
	if o.chart != "" {
		failed = errors.Join(failed, os.WriteFile(o.chart, []byte(chart(chosen, names, all)), 0o666))
	}
	if o.json != "" {
		raw, _ := json.MarshalIndent(all, "", "  ")
		failed = errors.Join(failed, os.WriteFile(o.json, raw, 0o666))
	}
	return failed
}

func machine() string {
	model := runtime.GOARCH
	if proc, err := procfs.NewDefaultFS(); err == nil {
		if cpus, err := proc.CPUInfo(); err == nil && len(cpus) > 0 && cpus[0].ModelName != "" {
			model = cpus[0].ModelName
		}
	}
	return fmt.Sprintf("Measured on %d cores (%s), Linux, %s.", runtime.NumCPU(), model, runtime.Version())
}
