package headless

import (
	"crypto/subtle"
	"io"
	"net"
	"time"
)

// proofLimit is how long a connection may take to send its first line.
const proofLimit = 10 * time.Second

// A provingListener is a port on loopback, which any local user can reach. It accepts only a connection that begins with a secret.
type provingListener struct {
	*net.TCPListener
	secret string
}

func listenOnLoopback(secret string) (provingListener, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	return provingListener{listener, secret}, err
}

func (l provingListener) port() int { return l.Addr().(*net.TCPAddr).Port }

// Accept can succeed once. It hears all callers at the same time, so that a silent one holds up nobody.
func (l provingListener) Accept() (net.Conn, error) {
	proven := make(chan net.Conn, 1)
	for {
		connection, err := l.TCPListener.Accept()
		if err != nil {
			select {
			case connection = <-proven:
				return connection, nil
			default:
				return nil, err
			}
		}
		go func() {
			if l.proves(connection) {
				select {
				case proven <- connection:
					_ = l.Close()
					return
				default:
				}
			}
			_ = connection.Close()
		}()
	}
}

func (l provingListener) proves(connection net.Conn) bool {
	_ = connection.SetReadDeadline(time.Now().Add(proofLimit))
	sent := make([]byte, len(l.secret))
	_, err := io.ReadFull(connection, sent)
	return err == nil && subtle.ConstantTimeCompare(sent, []byte(l.secret)) == 1 && connection.SetReadDeadline(time.Time{}) == nil
}
