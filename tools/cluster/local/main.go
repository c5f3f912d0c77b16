// Command local runs a cluster on this machine until it is interrupted.
package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/tools/cluster"
)

func main() {
	var o cluster.Options
	flag.StringVar(&o.Synapse, "synapse", "bin/synapse", "the synapse binary")
	flag.StringVar(&o.Listen, "listen", "127.0.0.1:3030", "the load balancer's address")
	flag.StringVar(&o.Dir, "data", "", "a folder for the data and logs (default: a temporary one, removed at the end)")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o cluster.Options) (err error) {
	if o.Dir == "" {
		if o.Dir, err = os.MkdirTemp("", "synapse-cluster-"); err != nil {
			return err
		}
		defer os.RemoveAll(o.Dir)
	}
	// The folder may be that of an earlier run, which had another key.
	o.Key, o.ServeArgs = cmp.Or(os.Getenv("SYNAPSE_KEY"), rand.Text()), []string{"--replace-key"}
	c, err := cluster.Start(ctx, o)
	if err != nil {
		return err
	}
	defer c.Close()
	for _, server := range c.NATS {
		fmt.Printf("%s  process %d\n", server.Name, server.PID())
	}
	for i, node := range c.Nodes {
		fmt.Printf("node%d  process %d  %s\n", i+1, node.PID(), node.URL())
	}
	fmt.Printf("Logs are in %s. Kill a process to see what it costs; Ctrl-C stops them all.\n\n    %s\n\n", o.Dir, invite.KeyLink(c.URL, o.Key))
	<-ctx.Done()
	return nil
}
