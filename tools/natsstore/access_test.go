package natsstore_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/synapse-rooms/synapse/syncd/store/natsstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tempFile(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	st.Must(t, os.WriteFile(path, data, 0o600))
	return path
}

func wantRefusal(t *testing.T, url string, o natsstore.Options) error {
	t.Helper()
	s, err := natsstore.Open(t.Context(), url, o)
	if err == nil {
		s.Close()
		t.Fatal("NATS let the node in")
	}
	return err
}

func TestAPasswordInTheURLIsUsedAndNeverShown(t *testing.T) {
	n := startNATS(t, server.Options{Username: "synapse", Password: "right"})
	as := func(password string) string {
		return strings.Replace(n.ClientURL(), "//", "//synapse:"+password+"@", 1)
	}
	for _, password := range []string{"s3cret", "s3cret%zz", "s3cret/ x"} {
		if err := wantRefusal(t, as(password), natsstore.Options{}); strings.Contains(err.Error(), "s3cret") {
			t.Error(err)
		}
	}
	st.Must(t, must(natsstore.Open(t.Context(), as("right"), natsstore.Options{})).Close())
}

func TestTLSChecksBothSides(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		IsCA: true, BasicConstraintsValid: true, NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	cert := tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}))
	key := tempFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	config := must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true}))
	n := startNATS(t, server.Options{TLSConfig: config, TLSVerify: true, TLSTimeout: 60})

	_ = wantRefusal(t, n.ClientURL(), natsstore.Options{Cert: cert, Key: key})
	_ = wantRefusal(t, n.ClientURL(), natsstore.Options{CA: cert})
	st.Write(t, n.open(natsstore.Options{CA: cert, Cert: cert, Key: key}), "a", "private")
}

func TestACredentialsFileOpensItsAccount(t *testing.T) {
	operator, system, account, user := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount()), must(nkeys.CreateUser())
	resolver := &server.MemAccResolver{}
	for _, keys := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(keys.PublicKey()))
		if keys == account {
			claims.Limits.DiskStorage = jwt.NoLimit
		}
		st.Must(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	credentials := tempFile(t, must(jwt.FormatUserConfig(token, must(user.Seed()))))
	n := startNATS(t, server.Options{
		TrustedKeys: []string{must(operator.PublicKey())}, SystemAccount: must(system.PublicKey()), AccountResolver: resolver,
	})

	_ = wantRefusal(t, n.ClientURL(), natsstore.Options{})
	st.Write(t, n.open(natsstore.Options{Credentials: credentials}), "a", "private")
}
