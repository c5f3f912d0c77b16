package syncd

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"

	"golang.org/x/time/rate"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// A person may choose the server key, so guesses at it are limited. Each client may
// try this many wrong keys, and all the clients behind one proxy ten times as many.
const (
	guessesPerSecond = 1
	guessBurst       = 100
	proxyGuessFactor = 10
)

// limitGuesses counts a token that could be the server key against the client's
// allowance, if it is wrong. With the allowance spent it refuses the right key
// too, or the answer would still tell the two apart.
func (s *Server) limitGuesses(r *http.Request, token string) error {
	if token == "" || hasIssuedForm(token) && !hasIssuedForm(s.config.Key) {
		return nil
	}
	right := equalSecrets(token, s.config.Key)
	host, client := remoteNetwork(r), forwardedNetwork(r)
	var allowances []*rate.Limiter
	// A client can write any forwarded address, so the host's allowance bounds them all.
	// It is looked at first, so that made-up addresses cannot push it out of the cache.
	if client != "" {
		if allowances = append(allowances, s.callers.get(host).forwardedGuesses); allowances[0].Tokens() < 1 {
			return errTooManyGuesses
		}
	}
	own := s.callers.get(host + client).guesses
	if own.Tokens() < 1 {
		return errTooManyGuesses
	}
	if !right {
		// Reserve may overdraw an allowance, so guesses that race are paid for later.
		for _, allowance := range append(allowances, own) {
			allowance.Reserve()
		}
	}
	return nil
}

// hasIssuedForm reports whether a token looks like a room's, an app's or a team link's. Those
// are long and random, and keep working for a client that has guessed too often.
func hasIssuedForm(token string) bool {
	prefix, _, dotted := strings.Cut(token, ".")
	return dotted && (prefix == "app" || prefix == "team" || docid.ID(prefix).IsRoom())
}

func equalSecrets(a, b string) bool {
	sumA, sumB := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(sumA[:], sumB[:]) == 1
}

// remoteNetwork names the host at the other end of the request's connection.
func remoteNetwork(r *http.Request) string {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	return network(remote.Addr())
}

// forwardedNetwork names the client that the nearest proxy gives, after a space.
// It returns "" if no proxy gives one.
func forwardedNetwork(r *http.Request) string {
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	client, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	if err != nil {
		return ""
	}
	return " " + network(client)
}

// network counts a whole IPv6 subnet as one client, since one machine can use all of it.
func network(address netip.Addr) string {
	const subnetBits = 64
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, subnetBits).Masked().String()
	}
	return address.String()
}
