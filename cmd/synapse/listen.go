package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
)

const defaultListen = "127.0.0.1:3030"

// listenFlags say where a server listens.
type listenFlags struct {
	Listen  string `placeholder:"ADDR" help:"Address to listen on (default: 127.0.0.1:3030, or every interface on PORT if that is set)."`
	TLSCert string `name:"tls-cert" type:"path" placeholder:"FILE" and:"tls" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey  string `name:"tls-key" type:"path" placeholder:"FILE" and:"tls" help:"The certificate's PEM private key."`
}

// listeners are a server's open ports, with the URL that people use and the one
// that programs on this machine do.
type listeners struct {
	all           []net.Listener
	public, local string
}

func (l listeners) close() {
	for _, listener := range l.all {
		_ = listener.Close()
	}
}

func (f listenFlags) listen() (listeners, error) {
	address := f.Listen
	if port := os.Getenv("PORT"); address == "" && port != "" {
		address = ":" + port
	} else if address == "" {
		address = defaultListen
	}
	var secure *tls.Config
	if f.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return listeners{}, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	}
	// The server pings its sockets and times its requests, so TCP's keep-alive would only add four system calls to each connection.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return listeners{}, fmt.Errorf("%s is in use: stop the program that has it, or choose another with --listen 127.0.0.1:PORT", address)
	} else if err != nil {
		return listeners{}, fmt.Errorf("cannot listen on %s (--listen takes HOST:PORT): %w", address, err)
	}
	host := reachable(listener)
	if secure == nil {
		return listeners{all: []net.Listener{listener}, public: "http://" + host, local: "http://" + host}, nil
	}
	// The certificate will not name this machine's own address, so the agent gets
	// a plain port on loopback.
	plain, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return listeners{}, errors.Join(err, listener.Close())
	}
	return listeners{all: []net.Listener{tls.NewListener(listener, secure), plain}, public: "https://" + host, local: "http://" + reachable(plain)}, nil
}

// reachable is a listener's address as this machine dials it.
func reachable(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", strconv.Itoa(address.Port))
	}
	return address.String()
}
