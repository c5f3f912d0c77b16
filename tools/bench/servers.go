package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/synapse-rooms/synapse/tools/cluster"
)

// The servers, by the names that flags and tables use.
const (
	synapseName  = "synapse"
	baselineName = "baseline"
	stockName    = "stock"
	samodName    = "samod"
	floorName    = "floor"
	clusterName  = "cluster"
)

// server is a kind of server, built and ready to start.
type server struct {
	name    string
	dialect func(*replica) dialect
	// key is set for Synapse, which makes rooms itself and wants tokens.
	key string
	// Only Synapse has an agent to start.
	start func(ctx context.Context, dir string, withAgent bool) (*running, error)
}

// running is a server at work. Its processes are the only children of this one.
type running struct {
	addresses []string
	stop      func()
}

// builder builds servers from the repository at root, into a folder that later
// runs reuse.
type builder struct {
	root, cache string
	// bin takes the Go binaries, which differ between checkouts.
	bin string
	// synapse is a binary to use in place of a fresh build.
	synapse string
	// baseline is a second Synapse binary, such as the last release.
	baseline string
}

var errNoCargo = errors.New("cargo is not installed")

func (b *builder) build(ctx context.Context, name string) (*server, error) {
	s := &server{name: name, dialect: newStockDialect}
	peers := filepath.Join(b.root, "tools", "bench", "peers", name)
	switch name {
	case synapseName, baselineName, clusterName:
		binary, err := b.synapseBinary(ctx, name)
		s.key = rand.Text()
		s.start = func(ctx context.Context, dir string, withAgent bool) (*running, error) {
			agent := "--no-agent=" + strconv.FormatBool(!withAgent)
			if name == clusterName {
				return startCluster(ctx, cluster.Options{Dir: dir, Synapse: binary, Key: s.key, ServeArgs: []string{agent}})
			}
			return startProcess(ctx, dir, func(port string) []string {
				return []string{"env", "SYNAPSE_KEY=" + s.key, binary, "serve", agent, "--listen", "127.0.0.1:" + port, "--data", dir}
			})
		}
		return s, err
	case floorName:
		binary := filepath.Join(b.bin, floorName)
		s.dialect, s.start = newBareDialect, startWithPortAndFolder(binary)
		return s, command(ctx, b.root, "go", "-C", "tools", "build", "-o", binary, "./bench/floor")
	case stockName:
		s.start = startWithPortAndFolder("node", filepath.Join(peers, "server.js"))
		return s, command(ctx, peers, "npm", "install", "--no-save", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error")
	case samodName:
		if _, err := exec.LookPath("cargo"); err != nil {
			return nil, errNoCargo
		}
		target := filepath.Join(b.cache, samodName)
		s.start = startWithPortAndFolder(filepath.Join(target, "release", "samod-server"))
		return s, command(ctx, peers, "cargo", "build", "--release", "--locked", "--target-dir", target)
	}
	return nil, fmt.Errorf("there is no server %q: see -help", name)
}

func (b *builder) synapseBinary(ctx context.Context, name string) (string, error) {
	if name == baselineName && b.baseline == "" {
		return "", errors.New("the baseline server needs -baseline, the path of a synapse binary")
	} else if name == baselineName {
		return b.baseline, nil
	}
	if b.synapse != "" {
		return b.synapse, nil
	}
	b.synapse = filepath.Join(b.bin, synapseName)
	return b.synapse, command(ctx, b.root, "go", "build", "-o", b.synapse, "./cmd/synapse")
}

func command(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return nil
}

func startWithPortAndFolder(args ...string) func(context.Context, string, bool) (*running, error) {
	return func(ctx context.Context, dir string, _ bool) (*running, error) {
		return startProcess(ctx, dir, func(port string) []string { return append(args[:len(args):len(args)], port, dir) })
	}
}

// startProcess returns once the server answers HTTP. Stopping it gives it time
// to save, unless ctx has ended.
func startProcess(ctx context.Context, dir string, args func(port string) []string) (*running, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address, line := listener.Addr().String(), args(strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	if err := errors.Join(listener.Close(), os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	var output strings.Builder
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	for !answers(ctx, address) {
		select {
		case <-ended:
			return nil, errors.Join(context.Cause(ctx), fmt.Errorf("the server did not start: %.2000s", &output))
		case <-time.After(2 * time.Millisecond):
		}
	}
	return &running{addresses: []string{address}, stop: func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		<-ended
	}}, nil
}

func answers(ctx context.Context, address string) bool {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/healthz", nil)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return err == nil
}

// startCluster gives the nodes' own addresses: peers are dealt to them in turn,
// so each message crosses nodes, and no balancer's cost is counted.
func startCluster(ctx context.Context, options cluster.Options) (*running, error) {
	c, err := cluster.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	r := &running{stop: c.Close}
	for _, node := range c.Nodes {
		r.addresses = append(r.addresses, strings.TrimPrefix(node.URL(), "http://"))
	}
	return r, nil
}
