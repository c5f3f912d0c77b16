// Package natsstore holds the tests of the server's package of the same name. They
// need a real nats-server, which would otherwise be a dependency of the server's
// module.
package natsstore
