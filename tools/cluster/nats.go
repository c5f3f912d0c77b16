package cluster

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"golang.org/x/sync/errgroup"
)

// Config is the NATS configuration that we ship.
//
//go:embed nats.conf
var Config string

const natsArgument = "cluster-nats-server"

// Any program that imports this package can stand in for nats-server, which so
// needs no installing and stays out of the synapse binary.
func init() {
	if len(os.Args) != 3 || os.Args[1] != natsArgument {
		return
	}
	if err := runNATS(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// runNATS prints a line once the server has joined JetStream's cluster.
func runNATS(configFile string) error {
	options, err := server.ProcessConfigFile(configFile)
	if err != nil {
		return err
	}
	options.Logtime = true
	nats, err := server.NewServer(options)
	if err != nil {
		return err
	}
	nats.ConfigureLogger()
	nats.Start()
	for !nats.JetStreamIsCurrent() {
		if !nats.Running() {
			return errors.New("stopped while waiting for the other servers")
		}
		time.Sleep(20 * time.Millisecond)
	}
	fmt.Println("ready")
	nats.WaitForShutdown()
	return nil
}

// NATSServer is one nats-server.
type NATSServer struct {
	*Process
	// Name is what JetStream calls it.
	Name    string
	address string
}

// Start runs the server, and returns once a majority of them is up.
func (s *NATSServer) Start(ctx context.Context) error {
	output, err := s.start()
	if err != nil {
		return err
	}
	child := s.running.Process
	defer context.AfterFunc(ctx, func() { _ = child.Kill() })()
	if !bufio.NewScanner(output).Scan() {
		return errors.Join(ctx.Err(), s.failure())
	}
	return nil
}

func (c *Cluster) startNATS(ctx context.Context, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	configFile := filepath.Join(dir, "nats.conf")
	if err := os.WriteFile(configFile, []byte(Config), 0o600); err != nil {
		return err
	}
	addresses, err := freeAddresses(2 * Size)
	if err != nil {
		return err
	}
	c.password = "p" + rand.Text()
	var routes []string
	for _, address := range addresses[Size:] {
		routes = append(routes, strconv.Quote("nats://route:"+c.password+"@"+address))
	}
	starting, ctx := errgroup.WithContext(ctx)
	for i := range Size {
		name := fmt.Sprint("nats", i+1)
		s := &NATSServer{Name: name, address: addresses[i], Process: &Process{
			command: []string{self, natsArgument, configFile},
			environment: []string{
				"NATS_NAME=" + name, "NATS_PASSWORD=" + c.password, "NATS_DATA=" + strconv.Quote(filepath.Join(dir, name)),
				"NATS_LISTEN=" + addresses[i], "NATS_ROUTE_LISTEN=" + addresses[Size+i], "NATS_ROUTES=[" + strings.Join(routes, ",") + "]",
			},
			logPath: filepath.Join(dir, name+".log"),
		}}
		c.NATS = append(c.NATS, s)
		starting.Go(func() error { return s.Start(ctx) })
	}
	return starting.Wait()
}

// NATSURL is the value of --nats for this cluster.
func (c *Cluster) NATSURL() string { return c.natsURLs(func(address string) string { return address }) }

func (c *Cluster) natsURLs(via func(address string) string) string {
	var urls []string
	for _, s := range c.NATS {
		urls = append(urls, "nats://synapse:"+c.password+"@"+via(s.address))
	}
	return strings.Join(urls, ",")
}

// freeAddresses finds ports beforehand, since each server must be told the others'.
func freeAddresses(n int) (addresses []string, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}
